"""Stages that installed programs run, and modes that must not be run."""

import pytest

from transect import TransectError, load_pair


def insert(folder, program, file, before="apertium-tagger"):
    modes = folder / "modes.xml"
    anchor = f'<program name="{before}'
    step = f'<program name="{program}"><file name="{file}"/></program>'
    modes.write_text(modes.read_text().replace(anchor, step + anchor, 1))


@pytest.fixture
def with_grammar(tiny_copy, run, write):
    """Its constraint grammar never lets "-ak" be a subject, and only `cg-proc` runs IFF."""
    rules = 'DELIMITERS = "<.>" ;\nSECTION\nIFF (post) IF (0 (nothing)) ;\n'
    grammar = write("rules.rlx", rules)
    run("cg-comp", grammar, tiny_copy / "eus-eng.rlx.bin")
    insert(tiny_copy, "cg-proc", "eus-eng.rlx.bin")
    return tiny_copy


def test_constraint_grammar_runs_between_native_stages(with_grammar):
    pair = load_pair(with_grammar)
    sources = ["Katuak ogia jan du.", "", "kaixo " * 20_000, "gaur"]
    expected = ["The cats has eaten the bread.", "", "hello " * 20_000, "today"]
    assert pair.translate(sources) == expected
    assert pair.translate(sources[-1:]) == expected[-1:]


def test_workers_start_programs_of_their_own(with_grammar, transect):
    done = transect("translate", with_grammar, "--jobs", 2, stdin="kaixo\ngaur\n" * 400)
    assert done.stdout == "hello\ntoday\n" * 400


def test_a_missing_program_names_its_package(with_grammar, transect):
    done = transect("translate", with_grammar, env={"PATH": ""}, status=2)
    assert "cg-proc" in done.stderr
    assert "apt install cg3" in done.stderr


def test_a_program_that_fails_names_its_file(with_grammar):
    (with_grammar / "eus-eng.rlx.bin").write_bytes(b"CG3B of no revision that there is")
    with pytest.raises(TransectError, match=r"cg-proc .*eus-eng\.rlx\.bin stopped"):
        load_pair(with_grammar).translate(["kaixo"])


@pytest.mark.accept
def test_hfst_analyser(tiny_copy, run, write):
    run(
        "hfst-strings2fst",
        "-j",
        "-S",
        "-o",
        tiny_copy / "a",
        stdin="g a u r:g a u r <adv>\n.:. <sent>\n",
    )
    run("hfst-fst2fst", "-O", "-i", tiny_copy / "a", "-o", tiny_copy / "eus-eng.automorf.hfst")
    modes = tiny_copy / "modes.xml"
    text = modes.read_text().replace('"lt-proc"', '"hfst-proc"')
    modes.write_text(text.replace("automorf.bin", "automorf.hfst"))
    assert load_pair(tiny_copy).translate(["gaur", "gaur x"], marks=True) == ["today", "today *x"]


@pytest.mark.parametrize(
    ("mode", "cause"),
    [
        ("touch made", "not an Apertium program"),
        ("lt-proc a.bin; touch made", "needs a shell"),
        ("lt-proc a.bin > made", "needs a shell"),
        ("lt-proc $(touch made)", "needs a shell"),
        ("cg-proc a.bin a.bin made", "takes 1 file"),
        ("apertium-tagger -t 8 made", "does not run"),
        ("lt-proc 'a.bin", "not a mode file"),
        ("", "names no program"),
    ],
)
def test_a_mode_is_data(mode, cause, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TransectError, match=cause):
        load_pair(write("xx-yy.mode", mode)).translate(["kaixo"])
    assert not (tmp_path / "made").exists()


def test_a_dependency_set_in_one_line_leaves_no_tags(tiny_copy, run, write):
    rules = 'DELIMITERS = "<.>" ;\nSECTION\nSETPARENT (adj) TO (-1 (n)) ;\n'
    run("cg-comp", write("rules.rlx", rules), tiny_copy / "eus-eng.rlx.bin")
    insert(tiny_copy, "cg-proc", "eus-eng.rlx.bin")
    assert load_pair(tiny_copy).translate(["etxe handia", "gaur"]) == ["the big house", "today"]
