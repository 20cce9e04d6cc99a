"""Input past the limits is refused quickly, and damaged input never crashes a reader."""

import resource
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transect import TransectError, load_test_set
from transect.corpus import text
from transect.corpus.tables import write_table

LAUGHS = "".join(f'<!ENTITY a{n} "{f"&a{n - 1};" * 10}">' for n in range(1, 12))


def refusal(*arguments):
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    command = [sys.executable, "-m", "transect", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory)
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", f'<!DOCTYPE d [<!ENTITY a0 "x">{LAUGHS}]><dataset>&a11;</dataset>', "entity"),
        ("a.xml", "<dataset>" + "<a>" * 100_000, "depth"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"source": "a"}\n{"source": ' + "9" * 10_000 + "}", "a.jsonl:2: a number"),
    ],
    ids=["entities", "deep XML", "deep JSON", "digits"],
)
def test_nesting_and_expansion(write, name, content, message):
    assert message in refusal("score", "--testset", write(name, content))


def test_an_endless_line():
    assert "/dev/zero:1: this line holds a NUL" in refusal("score", "x", "-r", "/dev/zero")


def test_the_long_line_is_named(write):
    longest = "a" * text.LONGEST_LINE
    assert len(text.read_segments(write("fits.txt", ["b", longest, longest]))) == 3
    with pytest.raises(TransectError, match=r"over\.txt:3: this line"):
        text.read_segments(write("over.txt", ["b", longest, longest + "a", "c"]))


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2 * text.LARGEST_FILE)
    assert "huge.csv: holds more than 1 GB" in refusal("score", "--testset", file.name)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    write_table(path := tmp_path / "a.xlsx", ["source", "reference"], [["a", "b"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2_000_000)
    monkeypatch.setattr(text, "LARGEST_FILE", 1_000_000)
    with pytest.raises(TransectError, match="holds more than"):
        load_test_set(path)


PIECES = {
    ".sgm": "<refset |<srcset |<tstset |<doc |<seg |</seg>|</doc>|</refset>|>|/>|id=|docid=|sysid="
    '|"1"|2|&amp;|&#xD800;|&#0;|&|a|\n| ',
    ".csv": 'source|reference|system:a|,|;|\t|"|\n|\r|a| ',
    ".jsonl": '{|}|[|]|"source"|"references"|"systems"|"translation"|:|,|"a"|1|null|\n',
    ".xml": '<dataset>|</dataset>|<doc id="1">|</doc>|<src>|</src>|<ref>|</ref>|<seg id="1">'
    "|</seg>|a",
}


@pytest.mark.parametrize("ending", PIECES)
@given(data=st.data())
def test_any_file_gives_a_test_set_or_a_message(tmp_path_factory, ending, data):
    pieces = st.sampled_from(PIECES[ending].split("|")).map(str.encode) | st.binary(max_size=2)
    path = tmp_path_factory.getbasetemp() / f"fuzzed{ending}"
    path.write_bytes(b"".join(data.draw(st.lists(pieces, max_size=60))))
    try:
        assert len(load_test_set(path)) > 0
    except TransectError as error:
        assert path.name in str(error)
