"""`pair test`, on the example pair and beside Debian's apertium-regtest."""

import json
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest

from transect import TransectError, gold_outputs, load_pair, run_pair_tests
from transect.authoring.regression.corpora import read_corpora
from transect.authoring.regression.records import read_inputs
from transect.authoring.regression.running import failing_tests

BILINGUAL, RULES = (f"apertium-eus-eng.eus-eng.{end}" for end in ("dix", "lrx"))
INPUT = """\
Gizonak ibaia ikusi du.  # a comment
# only a comment

Buru berria herrira etorri da.
Zuhaitza handia da.
Etxea\\nhandia da \\#
Gizonak ibaia ikusi du.
"""


def edit(path, old, new):
    """Returns the line."""
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def commit(folder):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Edit"]):
        subprocess.run(["git", "-C", folder, *command], check=True)


def list_corpora(pair, **corpora):
    (pair / "test/tests.json").write_text(json.dumps(corpora, indent=1))


@pytest.fixture
def pair(tiny_pair):
    shutil.rmtree(tiny_pair / "test", ignore_errors=True)
    (tiny_pair / "test").mkdir()
    (tiny_pair / "test/in.txt").write_text(INPUT)
    list_corpora(tiny_pair, main={"input": "in.txt", "mode": "eus-eng"})
    run_pair_tests(tiny_pair, accept=True)
    return tiny_pair


def test_an_edit_fails_its_line_until_it_is_accepted(pair, transect):
    line = edit(pair / BILINGUAL, "<r>river<", "<r>town<")
    files = {path: path.read_bytes() for path in (pair / "test").iterdir()}
    (corpus,) = transect("pair", "test", pair, "--json", status=1).json["corpora"]
    (changed,) = corpus["changed"]
    assert (corpus["name"], corpus["passed"], corpus["tests"]) == ("main", 3, 4)
    assert (changed["line"], changed["stage"]) == (1, "biltrans")
    assert changed["output"] == "The man has seen the town."
    assert [rule["id"] for rule in changed["rules"]] == [f"{BILINGUAL}:{line}"]
    assert files == {path: path.read_bytes() for path in (pair / "test").iterdir()}
    shown = transect("pair", "test", "--accept", "--line", "1", cwd=pair).stdout
    assert "biltrans: ^ibai<n>/river<n>$ -> ^ibai<n>/town<n>$" in shown
    assert run_pair_tests(pair).share_passed == 100


@pytest.mark.parametrize("is_committed", [False, True])
def test_git_names_the_edit_even_if_the_rule_is_gone(pair, is_committed):
    commit(pair)
    edit(pair / BILINGUAL, "<r>apple<", "<r>book<")
    text = (pair / RULES).read_text()
    (pair / RULES).write_text(text[: text.index('  <rule weight="1.0">')] + "</rules>\n")
    if is_committed:
        commit(pair)
    (changed,) = run_pair_tests(pair).corpora[0].changed
    assert (changed.line, changed.stage) == (4, "lex")
    assert [(rule.id, rule.change) for rule in changed.rules] == [(f"{RULES}:7", "removed")]


def test_a_gold_output_passes_and_serves_blame(pair, transect):
    result = run_pair_tests(pair, gold=True)
    assert "did not become gold" in result.notes[0] and result.notes[0].endswith(": 5.")
    edit(pair / BILINGUAL, "<r>river<", "<r>town<")
    assert "worse: it was gold" in run_pair_tests(pair, accept=True).to_text()
    run_pair_tests(pair, gold=True)
    assert gold_outputs(pair)[1][0][0] == "The man has seen the river."
    assert len(gold_outputs(pair)[1]) == 1  # an output known to be worse is not made gold
    assert transect("blame", pair, "--json", "-m", "chrf").json["segments"] == 3
    edit(pair / BILINGUAL, "<r>town<", "<r>river<")
    (corpus,) = run_pair_tests(pair).corpora
    assert corpus.passed == 4 and corpus.changed[0].passed


def test_gold_for_all_lines_leaves_a_regression_failing(pair, transect):
    run_pair_tests(pair, gold=True)
    kept = {path: path.read_bytes() for path in (pair / "test").glob("*.txt")}
    edit(pair / BILINGUAL, "<r>river<", "<r>town<")
    done = transect("pair", "test", pair, "--gold", status=1)
    assert "except 1 test that no longer gave a gold output" in done.stdout
    assert {path: path.read_bytes() for path in kept} == kept
    run_pair_tests(pair, gold=True, lines=[1])
    assert [column[0] for column in gold_outputs(pair)[1]] == [
        "The man has seen the river.",
        "The man has seen the town.",
    ]


def test_rewritten_files_keep_their_line_endings(pair):
    run_pair_tests(pair, gold=True)
    for path in (pair / "test").glob("*.txt"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    edit(pair / BILINGUAL, "<r>river<", "<r>town<")
    written = [
        Path(each).read_bytes() for each in run_pair_tests(pair, gold=True, lines=[1]).written
    ]
    assert written and all(each.count(b"\n") == each.count(b"\r\n") > 0 for each in written)
    assert run_pair_tests(pair).share_passed == 100


def test_a_shell_command_is_never_run(pair):
    shell = {"input": None, "command": f"touch {pair / 'ran'}", "mode": "eus-eng"}
    list_corpora(pair, main={"input": "in.txt", "mode": "eus-eng"}, shell=shell)
    assert run_pair_tests(pair, accept=True).not_run == ("shell",)
    assert not (pair / "ran").exists()


def test_a_stale_step_is_neither_a_failure_nor_the_cause(pair):
    edit(pair / "test/main-morph-expected.txt", "ibai<n>", "ibai<adj>")
    (corpus,) = run_pair_tests(pair).corpora
    assert (corpus.passed, corpus.changed, corpus.changed_inside) == (4, (), (1,))
    edit(pair / BILINGUAL, "<r>river<", "<r>town<")
    assert run_pair_tests(pair).corpora[0].changed[0].stage == "biltrans"
    assert failing_tests(load_pair(pair), read_corpora(pair).runnable) == {("main", 1)}


@pytest.mark.parametrize(
    ("name", "entry", "message"),
    [
        ("a", {"input": "in.txt", "mode": "x"}, r'tests.json:2: .*"mode" of modes.xml: eus-eng'),
        ("a", {"input": "no.txt", "mode": "eus-eng"}, "names a file"),
        ("a", {"input": "in.txt", "mode": "eus-eng", "relevant": ["x"]}, "morph, tagger"),
        ("../a", {"input": "in.txt", "mode": "eus-eng"}, "part of a file's name"),
    ],
)
def test_a_bad_index_is_explained(pair, name, entry, message):
    list_corpora(pair, **{name: entry})
    with pytest.raises(TransectError, match=message):
        run_pair_tests(pair, accept=True)


def test_a_merge_conflict_is_named_by_its_line(pair):
    path = pair / "test/main-postgen-expected.txt"
    path.write_text(f"\n<<<<<<< HEAD\n{path.read_text()}")
    with pytest.raises(
        TransectError, match=r"expected.txt:2: '<<<<<<< HEAD' starts a merge conflict"
    ):
        run_pair_tests(pair)


def test_inputs_are_hashed_as_they_were_saved(write):
    assert read_inputs(write("a.txt", "red car\r\n"))[0].hash == "1Rop1p2femBb"
    tests = read_inputs(write("b.txt", ["café", unicodedata.normalize("NFD", "café")]))
    assert [test.text for test in tests] == ["café", "café"]


@pytest.mark.parametrize("structure", ["flat", "nested"])
def test_apertium_regtest_reads_and_would_write_the_same_files(data, program, tmp_path, structure):
    """Both run Debian's build of fra-cat, so every byte must agree."""
    regtest, ours, theirs = program("apertium-regtest"), tmp_path / "ours", tmp_path / "theirs"
    (ours / "test").mkdir(parents=True)
    shutil.copyfile(data / "apertium/apertium-fra-cat/modes.xml", ours / "modes.xml")
    for file in load_pair("fra-cat").mode.commands:
        for path in map(Path, file.files):
            (ours / path.name).symlink_to(path)
    (ours / "test/in.txt").write_text("Le chat dort. # c\nLe numéro \\#3 est\\nici\n5\\/6 zorb\n")
    (ours / "test/units.txt").write_text("^gat<n><m><pl>$\n")
    list_corpora(
        ours,
        settings={"structure": structure},
        text={"input": "in.txt", "mode": "fra-cat"},
        units={"input": "units.txt", "mode": "fra-cat", "start-step": "generator"},
    )
    shutil.copytree(ours, theirs, symlinks=True)
    subprocess.run([regtest, "test"], cwd=theirs, check=True, capture_output=True)
    written = [Path(path) for path in run_pair_tests(ours, gold=True).written]
    expected = [path for path in written if "expected" in str(path.relative_to(ours))]
    assert len(expected) == 15
    for path in expected:
        assert path.read_text() == (theirs / path.relative_to(ours)).read_text()
    shown = subprocess.check_output([regtest, "test"], cwd=ours, text=True)
    assert "3/3 (100.0%) tests pass (2/3" in shown and "All tests pass" in shown


def test_accepting_one_line_keeps_the_records_of_the_others(pair):
    edit(pair / "test/in.txt", "Buru berria", "# Buru berria")
    run_pair_tests(pair, accept=True, lines=[1])
    assert run_pair_tests(pair).corpora[0].removed == 1
    run_pair_tests(pair, accept=True)
    assert run_pair_tests(pair).corpora[0].removed == 0


def test_gold_outputs_survive_a_merge(pair):
    (corpus,) = read_corpora(pair).runnable
    gold, name = corpus.file(corpus.relevant[-1], "gold"), corpus.inputs[0].hash
    gold.write_text("".join(f"[{name}]\n{who} [/option]\n[/{name}]\n" for who in ("Ours", "Yours")))
    run_pair_tests(pair, gold=True, lines=[1])
    assert [column[0] for column in gold_outputs(pair)[1]][:2] == ["Ours", "Yours"]
    edit(gold, "Ours", "<<<<<<< HEAD\nOurs")
    with pytest.raises(TransectError, match=r"gold\.txt:2: .* merge conflict"):
        run_pair_tests(pair, gold=True)
