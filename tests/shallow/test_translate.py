"""The command and the Python API, on the tiny pair."""

import gc
import os
import pickle
import select
import shutil
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import transect as api
from transect.engine.collection import collection_paused
from transect.engine.rules import Analysis
from transect.engine.shallow.memo import Memo
from transect.errors import TransectError

SENTENCES = {
    "Katuak ogia jan du.": "The cat has eaten the bread.",
    "Katuak etxean daude.": "The cats are in the house.",
    "Umeak sagar bat jan du.": "The child has eaten an apple.",
    "Buru berria herrira etorri da.": "The new boss has come to the town.",
    "Burua handia da.": "The head is big.",
    "Auto gorria oso zaharra da.": "The red car is very old.",
}


@pytest.fixture
def translate(transect, tiny_built):
    return lambda text, *options, **how: transect(
        "translate", tiny_built, *options, stdin=text, **how
    )


def test_every_native_stage_runs_with_no_program_installed(translate):
    done = translate("\n".join(SENTENCES), env={"PATH": ""})
    assert done.stdout.splitlines() == list(SENTENCES.values())


def test_sources_and_compiled_files_agree(tiny, tiny_sources):
    lines = (tiny_sources / "text.eus").read_text().splitlines()
    assert api.translate(tiny_sources, lines, marks=True) == tiny.translate(lines, marks=True)


def test_marks_only_when_asked(translate):
    assert translate("Miren zuhaitza ur bat urak\n").stdout.split() == [
        *("Miren", "the", "zuhaitz", "a", "water", "the", "water")
    ]
    marked = translate("Miren\nzuhaitza\nurak etxean daude\n", "--marks").stdout
    assert marked == "*Miren\nthe @zuhaitz\nthe #water are in the house\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("  kaixo\t\tgaur ~ eta  \n\n\nkaixo", "  hello\t\ttoday ~ and  \n\n\nhello\n"),
        ("[^kaixo$] \\ / @ <eta> {gaur} .[]\n", "[^hello$] \\ / @ <and> {today} .[]\n"),
        ("kaixo\0gaur\n", "hello today\n"),
        ("\ufeffkaixo\r\ngaur\r\n", "hello\ntoday\n"),
        ("kaixo\u2028gaur\x0ceta\rgaur\n", "hello\u2028today\x0cand\rtoday\n"),
        ("kaixo 🙂 漢字\n", "hello 🙂 漢字\n"),
        ("", ""),
    ],
)
def test_spacing_and_symbols_are_kept(translate, source, expected):
    assert translate(source).stdout == expected


def test_decomposed_letters_read_as_composed(tiny):
    assert tiny.translate([unicodedata.normalize("NFD", "Iñaki")], marks=True) == ["*Iñaki"]


def test_invalid_byte_names_its_line(translate):
    assert "standard input:2: " in translate(b"kaixo\nga\xffur\n", status=2).stderr


@pytest.mark.parametrize("half", ["\ud800", "\ud801", "\udce9"])
def test_a_surrogate_is_refused(tiny, half):
    with pytest.raises(TransectError, match="not valid Unicode"):
        tiny.translate([f"kaixo {half} a/b"])


def test_lines_are_independent(tiny):
    assert tiny.translate(["etxe", "handia"]) == ["house", "big"]
    assert tiny.translate(["etxe handia"]) == ["the big house"]


@pytest.mark.parametrize("options", [(), ("--jobs", "2"), ("--to", "reformat")])
def test_a_line_is_answered_before_the_next_is_sent(tiny_built, options):
    command = [sys.executable, "-m", "transect", "translate", tiny_built, *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for source, expected in SENTENCES.items():
            os.write(process.stdin.fileno(), f"{source}\n".encode())
            assert select.select([process.stdout], [], [], 60)[0]
            assert os.read(process.stdout.fileno(), 4096).decode() == f"{expected}\n"
    assert process.returncode == 0


def test_jobs_change_nothing(translate, tiny, write):
    lines = [f"{n} {source}" for n in range(300) for source in SENTENCES]
    expected = tiny.translate(lines)
    assert translate("", write("in.txt", lines), "--jobs", 2).stdout.splitlines() == expected
    assert translate("\n".join(lines), "--jobs", 2).stdout.splitlines() == expected
    assert api.translate(tiny, lines, jobs=2) == expected


def test_threads_may_share_a_pair(tiny_built):
    pair = api.load_pair(tiny_built)
    with ThreadPoolExecutor(4) as pool:
        outputs = list(pool.map(lambda source: pair.translate([source])[0], [*SENTENCES] * 20))
    assert outputs == [*SENTENCES.values()] * 20


def test_a_pickle_carries_its_files(tiny_copy):
    carried = pickle.dumps(api.load_pair(tiny_copy))
    shutil.rmtree(tiny_copy)
    assert pickle.loads(carried).translate(list(SENTENCES)) == list(SENTENCES.values())


def test_a_string_is_translated_line_for_line(tiny):
    assert api.translate(tiny, "kaixo\r\n\ngaur\n") == "hello\n\ntoday\n"
    with pytest.raises(api.TransectError, match="list of segments"):
        tiny.translate("kaixo")


def test_lexicon(tiny):
    assert tiny.analyse("etxean") == [Analysis("etxe", ("n",))]
    assert tiny.analyse("egun on") == [Analysis("egun on", ("ij",))]
    assert tiny.analyse("Miren") == []
    words = ["etxean", "zuhaitza", "Miren", ""]
    assert [tiny.knows(word) for word in words] == [True, False, False, False]


class TestStages:
    def test_to_writes_apertiums_format(self, translate):
        written = translate("etxean\n", "--to", "bilingual").stdout
        assert written == (
            "^etxe<n>/house<n>$ ^a<det><sg>/the<det><sg>$ ^n<post>/in<pr>$^.<sent>/.<sent>$[][\n]"
        )

    def test_a_cut_after_any_stage_changes_nothing(self, tiny):
        from transect.engine.shallow.stage_range import StageRange, stream_pieces

        lines = [*SENTENCES, "", " [a] \\ ^kaixo$  ", "etxe", "handia"]
        names = ["deformat", *tiny.stage_names, "reformat"]
        for last, first in zip(names, names[1:], strict=False):  # noqa: RUF007
            stream = "".join(StageRange(tiny, last=last)(lines))
            (pieces,) = stream_pieces([stream.split("\n")], "stream")
            assert StageRange(tiny, first)(pieces) == [f"{x}\n" for x in tiny.translate(lines)]

    @pytest.mark.parametrize("flush", [(), ("-z",)])
    def test_a_real_program_takes_a_stages_place(self, translate, run, tiny_built, flush):
        stream = translate("\n".join(SENTENCES), "--to", "pretransfer", *flush).stdout
        stream = run("lt-proc", *flush, "-b", tiny_built / "eus-eng.autobil.bin", stdin=stream)
        assert translate(stream, "--from", "selection").stdout.splitlines() == [*SENTENCES.values()]

    def test_a_typed_stream(self, translate):
        assert translate("^child<n><pl>$\n", "--from", "generation").stdout == "children\n"

    def test_an_at_sign_is_not_taken_for_a_mark(self, translate):
        assert translate("a^\\@<sign>$b\n", "--from", "generation").stdout == "a@b\n"

    def test_a_broken_stream_names_its_line(self, translate):
        done = translate("^a<n>$\n^child<n\n", "--from", "generation", status=2)
        assert "standard input:2: not in Apertium's stream format" in done.stderr

    def test_an_unknown_stage_lists_the_others(self, translate):
        assert "analysis, tagger, pretransfer" in translate("", "--to", "tag", status=2).stderr
        done = translate("", "--from", "generation", "--to", "tagger", status=2)
        assert "tagger comes before generation" in done.stderr


class TestFinding:
    MODE = "lt-proc '{0}/eus-eng.automorf.bin' | apertium-tagger -g $2 '{0}/eus-eng.prob'\n"

    def test_a_moved_mode_file_finds_its_files(self, tiny_copy):
        (tiny_copy / "modes").mkdir()
        (mode := tiny_copy / "modes/eus-tags.mode").write_text(self.MODE.format("/built/elsewhere"))
        assert api.translate(mode, "gaur").startswith("^gaur<adv>$")

    def test_several_directions_need_a_choice(self, tiny_copy):
        (tiny_copy / "modes.xml").unlink()
        for name in ("eus-aaa", "eus-bbb"):
            (tiny_copy / f"{name}.mode").write_text(self.MODE.format(tiny_copy))
        with pytest.raises(api.InputError, match="`direction`: eus-aaa, eus-bbb"):
            api.load_pair(tiny_copy)
        assert api.load_pair(tiny_copy, direction="eus-bbb").name == "eus-bbb"

    def test_list_says_what_each_needs(self, transect, tiny_built, write, tmp_path):
        mode = self.MODE.format(tiny_built)
        write("modes/eus-eng.mode", mode)
        write("modes/eus-spa.mode", f"{mode} | cg-proc -d {tiny_built}/eus-eng.prob")
        write("modes/eus-fra.mode", "lt-proc gone.bin")
        env = {"APERTIUM_DATADIR": str(tmp_path), "PATH": ""}
        pairs = {p["name"]: p for p in transect("pair", "list", "--json", env=env).json["pairs"]}
        assert pairs["eus-eng"]["stages"] == ["analysis", "tagger"]
        assert pairs["eus-spa"]["missing_packages"] == ["cg3"]
        assert "gone.bin is missing" in pairs["eus-fra"]["problem"]
        table = transect("pair", "list", env=env).stdout
        assert "Basque to Spanish" in table
        assert "apt install cg3" in table
        assert "Did you mean eus-eng?" in transect("translate", "eus-en", env=env, status=2).stderr

    def test_list_looks_inside_grammars(self, transect, run, write, tmp_path):
        for name, rule in (("aaa", "SELECT (n) ;"), ("bbb", "IFF (n) ;")):
            run("cg-comp", write(f"{name}.rlx", f"{rule}\n"), tmp_path / f"{name}.bin")
        write("ccc.bin", "garbage")
        for name in ("aaa", "bbb", "ccc"):
            write(f"modes/eus-{name}.mode", f"cg-proc -w {tmp_path}/{name}.bin")
        env = {"APERTIUM_DATADIR": str(tmp_path), "PATH": ""}
        pairs = {p["name"]: p for p in transect("pair", "list", "--json", env=env).json["pairs"]}
        assert pairs["eus-aaa"]["programs"] == pairs["eus-aaa"]["missing_packages"] == []
        assert pairs["eus-bbb"]["programs"] == ["cg-proc"]
        assert pairs["eus-bbb"]["missing_packages"] == ["cg3"]
        assert "ccc.bin: this is not a grammar" in pairs["eus-ccc"]["problem"]


def test_words_foreseen_past_the_limit_are_still_answered():
    memo = Memo(str.upper, limit=4)
    for keys in ("ba", "abc", "cde", "abcdefg"):
        memo.foresee(keys)
        assert len(memo) <= 4
        assert "".join(memo[key] for key in keys) == keys.upper()


def test_full_tables_leave_nothing_for_the_collector(tiny_built, monkeypatch):
    """The command runs with the collector off, so a cycle would make memory grow with the input."""
    for limit in (
        "transducer._STEP_LIMIT",
        "matching._NODE_LIMIT",
        "transfer.patterns._NODE_LIMIT",
    ):
        monkeypatch.setattr(f"transect.engine.shallow.{limit}", 12)
    pair = api.load_pair(tiny_built)
    pair.translate([])
    with collection_paused():
        gc.collect()
        outputs = pair.translate([f"{n} {source}" for n in range(50) for source in SENTENCES])
        assert gc.collect() == 0
    assert outputs == [f"{n} {target}" for n in range(50) for target in SENTENCES.values()]
