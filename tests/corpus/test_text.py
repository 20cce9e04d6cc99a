import io
import unicodedata

import pytest

from transect.corpus.output import replacing, write_text
from transect.corpus.text import read_segments, stream_segments
from transect.errors import InputError

TEXT = "한국어 canción\n\nlast\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.rstrip().encode(),
        unicodedata.normalize("NFD", TEXT).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(write, content):
    assert read_segments(write("a.txt", content)) == ["한국어 canción", "", "last"]


@pytest.mark.parametrize("mark", "\r\u2028\u2029\x85\f\t\v\x1c")
def test_only_a_line_feed_ends_a_segment(write, mark):
    assert read_segments(write("a.txt", f"a{mark}b\n")) == [f"a{mark}b"]


def test_a_bad_byte_is_placed_on_its_line_far_into_a_file(write):
    path = write("a.txt", "é\n".encode() * 200_000 + b"caf\xe9\n")
    with pytest.raises(InputError, match=r"a\.txt:200001: .*\n.*`encoding="):
        read_segments(path)


def test_a_named_encoding_yields_to_a_byte_order_mark(write):
    assert read_segments(write("a.txt", b"caf\xe9"), "cp1252") == ["café"]
    assert read_segments(write("b.txt", "café".encode("utf-8-sig")), "cp1252") == ["café"]


def test_a_line_is_given_out_before_the_next_is_read():
    class Typist(io.BytesIO):
        def read1(self, size):
            return self.readline()

    stream = Typist(b"a\nb\n")
    assert next(stream_segments(stream, "typed")) == ["a"]
    assert stream.tell() == 2


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "report.html"
    write_text(path, "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
