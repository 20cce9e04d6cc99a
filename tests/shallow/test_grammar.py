"""The grammar stage beside `cg-proc`, from compiled files and from source."""

import pytest

from benchmarks import grammar as benchmark
from transect import InputError, load_pair
from transect.engine.shallow.grammar.describing import Describer
from transect.engine.shallow.grammar.loading import load_compiled, load_source, source_files
from transect.engine.shallow.grammar.readings import Format
from transect.engine.shallow.grammar.stage import Disambiguator
from transect.engine.shallow.grammar.tag_hashes import tag_hash
from transect.engine.shallow.grammar.tags import UnsupportedFeatureError
from transect.engine.shallow.stream import parse_stream, write_stream

HEADER = 'DELIMITERS = "<.>" ; SOFT-DELIMITERS = "<,>" ;\n'
THE = "^the/the<det><sg>/the<det><pl>$ "
WALKS = "^walks/walk<n><pl>/walk<v><sg>$ "
DOG = "^Dog/dog<n><sg>/dog<v><pl>/dog<adj>$ "
DEL = "^Del/de<pr>+el<det>/del<n>$ "
STOP = "^./.<sent>$ "


def from_source(path):
    return load_source(source_files(path, path.read_bytes()))


def through(grammar, stream, flags="", variables=()):
    stage = Disambiguator(grammar, Format(*(letter in flags for letter in "w1ng")), variables)
    return write_stream(stage(parse_stream(stream)))


@pytest.fixture
def agreed(run, write, tmp_path):
    """What `cg-proc` writes, once both forms of the grammar are found to write it too."""

    def check(rules, stream, flags=""):
        source, compiled = write("rules.rlx", f"{HEADER}{rules}\n"), tmp_path / "rules.bin"
        run("cg-comp", source, compiled)
        expected = run("cg-proc", *(f"-{letter}" for letter in flags), compiled, stdin=stream)
        assert through(load_compiled(compiled), stream, flags) == expected
        assert through(from_source(source), stream, flags) == expected
        return expected

    return check


@pytest.mark.parametrize(
    ("rules", "stream"),
    [
        ("SELECT (n) IF (-1C (det)) ;", THE + WALKS + WALKS),
        ("REMOVE (v) IF (*-3 (det) BARRIER (sent)) ;", THE + DOG * 2 + WALKS + STOP + WALKS),
        ("SECTION\nSELECT (n) IF (1C (n)) ;\nSELECT (n) IF (0 (<<<)) ;", WALKS * 4),
        ("SELECT (v) IF (**-1 (n) LINK -1 (det)) ;", THE + DOG + WALKS + WALKS),
        ("SELECT (v) IF (0* (det)) (NOT 0* (adj)) ;", WALKS + THE + WALKS + STOP + DOG + WALKS),
        ("REMOVE (n) ;\nSELECT (sg) IF (NOT 1C (adj)) ;", THE + DOG + THE + WALKS),
        ("LIST N = sg pl ; SELECT $$N IF (1 (n) + $$N) ;", THE + WALKS + THE + DOG),
        (
            "LIST A = n adj ; LIST B = v x ; SET K = A | B ; SELECT &&K (-1C &&K) ;",
            "^a/a<x>$ " + DOG,
        ),
        ("SELECT (v) IF (-1*< (det)) (@1 (n)) ;", THE + STOP + WALKS),
        ("SELECT (v) IF (1*O (det) LINK NOT *-1 (v)) ;", WALKS + THE + STOP),
        ("SELECT SUB:1 (pr) ; SELECT (n) IF (-1/* (pr det)) (-1/-1 (pr)) ;", DEL + WALKS),
        ("SUBREADINGS = LTR ; SELECT (pr) ; SELECT (n) IF (-1/1 (det)) ;", DEL + WALKS),
        ('SELECT ("<\\\\p{Lu}.*>"r n) ; "<WALKS>"i SELECT (v) ;', DOG + WALKS),
        ("SELECT (n) IF (0 (META:/-/r)) ;", WALKS.strip() + "-" + WALKS),
        ("SELECT (n) IF (0 (VAR:a)) ;", f"[<STREAMCMD:SETVAR:a,b>]{WALKS}"),
        ("TEMPLATE t = (1 (det)) OR (1 (n) LINK 1 (det)) ; SELECT (v) (T:t) ;", WALKS * 3 + THE),
        ("TEMPLATE t = [(det), (n)] ; SELECT (v) (1 T:t LINK 1 (sent)) ;", DOG + THE + DOG + STOP),
        ("SELECT (det) IF (1A (v)) ;", "^a/a<det>/a<n>$ " + DOG + THE + DOG),
        ("MAP (@a @b) (n) ; ADD (x) (*) ; SELECT (@a) ;", WALKS + DOG),
        ("REPLACE (np) (n) ; SUBSTITUTE (v sg) (x y) (v) ;", WALKS + DOG),
        ('SUBSTITUTE (".*"r) ("\\\\*$1"v) ("<(.*)>"r) IF (0 (adj)) ;', WALKS + DOG),
        ('SECTION\nREMOVE (n) ;\nAFTER-SECTIONS\nAPPEND ("x" y) (v) ;', WALKS + DOG),
        ('REMOVE (".*k"r n) IF (0 ("<(.*)s>"r) LINK 0T ("$1"v)) ;', WALKS),
        ('ADDCOHORT ("<a>" "a" det) AFTER (adj) ; REMCOHORT (det sg) ;', THE + DOG + WALKS),
        ("PROTECT (adj) ; SELECT (n) ; ADD (x) (*) ;", DOG),
        ("SELECT (n) IF (-1 (>>>)) ;", (WALKS * 150 + "^,/,<cm>$ ") * 2 + WALKS * 600),
    ],
)
def test_rules_do_what_they_do_in_cg_proc(agreed, rules, stream):
    assert agreed(rules, stream) != stream


@pytest.mark.parametrize("flags", ["", "w", "1", "n", "w1n", "1ng"])
def test_units_are_written_as_cg_proc_writes_them(agreed, flags):
    units = [
        "DEL/de<pr>+el<det>",
        "Del/de<pr>+el<det>",
        "Went up/go<v># up",
        "a/a<n><sg>/a<sg><n>/a<v>",
        "1\\/2/1\\/2<num>",
        "Zzz/*Zzz",
        "a<n>+b<v>/x<n>/y<v:k>",
        "cow<n>/@cow<n>",
        "\\@y<n>/@\\@y<n>",
    ]
    stream = "[a ^b$]" + " ".join(f"^{unit}$" for unit in units) + "[\n]"
    assert agreed("REMOVE (nothing) ;", stream, flags).startswith("[a ^b$]")


def test_random_grammars_give_what_cg_proc_gives(program, tmp_path):
    program("cg-comp")
    results = [benchmark.random_results(seed, tmp_path) for seed in range(1, 24)]
    assert all(theirs and theirs == compiled == source for theirs, compiled, source in results)


def test_hashes_are_those_of_compiled_files():
    assert [tag_hash(text) for text in ("n", "sg", '"casa"')] == [
        3592613645,
        3038976262,
        3317748300,
    ]


@pytest.mark.parametrize(
    ("rules", "stream", "expected"),
    [
        # `cg-proc` takes these two readings for one, as their hashes collide.
        ("REMOVE (x) ;", "^a/a<m>+b<f>/a<f>+b<m>$", "^a/a<m>+b<f>/a<f>+b<m>$"),
        # `cg-comp` takes this set for `(n sg)`, for the same reason.
        ("SELECT (n sg) OR (n) ;", WALKS, "^walks/walk<n><pl>$ "),
    ],
)
def test_a_rule_means_what_it_says(write, rules, stream, expected):
    assert through(from_source(write("rules.rlx", rules)), stream) == expected


@pytest.mark.parametrize(
    ("earlier", "selects"),
    [
        ("REMOVE (n) IF (1 (pr)) ;", False),
        ("REMOVE (n) IF (*1 (adj) BARRIER (pr)) ; ADD (x) (v) ;", False),
        ("REMOVE (n) IF (-1 (det)) (1 (pr)) ;", True),
        ("REMOVE (adj) IF (1 (pr)) ;", True),
        ("REMOVE (n) IF (1C (pr)) ;", True),
    ],
)
def test_a_set_that_failed_on_the_main_part_fails_on_sub_readings(agreed, earlier, selects):
    written = agreed(f"{earlier} SELECT (n) IF (1/1 (pr)) ;", WALKS + DEL)
    assert ("walk<v>" not in written) == selects


def test_variables_are_set_for_each_segment(write):
    grammar = from_source(write("rules.rlx", "SELECT (n) IF (0 (VAR:a)) ; SELECT (v) ;"))
    assert through(grammar, WALKS, variables=["a"]) == "^walks/walk<n><pl>$ "
    assert through(grammar, WALKS, variables=["b"]) == "^walks/walk<v><sg>$ "


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("LIST N = n ;\n\nthis is garbage", 3, '"this" starts no rule'),
        ("SELECT (n) IF\n  (1 Noun) ;", 2, "the set Noun is not defined"),
        ("SELECT (n) IF (1 (v))\nREMOVE (n) ;", 2, '"REMOVE" stands where a context'),
        ("\nSELECT (n) IF (1 (v) ;", 2, '";" stands where "\\)"'),
        ("SELECT (n) IF (one (v)) ;", 1, "a position such as"),
        ('\nLIST A = "open ;\n', 2, "quotation mark is not closed"),
        ('LIST A = ("[a"r) ;', 1, "not a valid pattern"),
        ("LIST A = a ;\nLIST A = b ;", 2, "already defined at rules.rlx:1"),
        ("SECTION SELECT (n) ;", 1, 'stands where ";"'),
        ("SELECT (n) IF (T:none) ;", 1, "template none is not defined"),
        ("\nINCLUDE gone.rlx ;", 2, "gone.rlx is not there"),
        ("INCLUDE rules.rlx ;", 1, "includes itself"),
        ("LIST A = a", 1, "the file ends"),
        ("SELECT (n) " + "(" * 5000, 1, "nested too deeply"),
        (b"# fine\nLIST A = \xe9 ;", 2, "not valid UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(write, text, line, cause):
    path = write("rules.rlx", text)
    with pytest.raises(InputError, match=cause) as caught:
        from_source(path)
    assert (caught.value.path, caught.value.line) == (str(path), line)


@pytest.mark.parametrize(
    "rule", ["IFF (n) ;", "SELECT (n) (p (v)) ;", "REMOVE UNSAFE (n) ;", "SELECT (<W>5>) ;"]
)
def test_what_only_cg_proc_runs_is_never_guessed_at(run, write, tmp_path, rule):
    source = write("rules.rlx", f"{HEADER}{rule}\n")
    run("cg-comp", source, tmp_path / "rules.bin")
    with pytest.raises(UnsupportedFeatureError):
        load_compiled(tmp_path / "rules.bin")
    with pytest.raises(UnsupportedFeatureError) as caught:
        from_source(source)
    assert caught.value.args[1:] == (source, 2)


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_a_source_reads_the_same_however_it_was_saved(write, encoding, line_end):
    text = 'LIST A = "e\u0301" ; # comment\nselect A\n ;'.replace("\n", line_end)
    grammar = from_source(write("rules.rlx", text.encode(encoding)))
    assert through(grammar, "^x/é<n>/e<n>$") == "^x/é<n>$"
    assert grammar.grammar.places[0].line == 2


def test_a_damaged_compiled_file_is_named(run, write, tmp_path):
    run("cg-comp", write("rules.rlx", "SELECT (n) IF (1 (v)) ;\n"), tmp_path / "rules.bin")
    content = (tmp_path / "rules.bin").read_bytes()
    for damaged in (b"", content[:-5], content[:60], content + b"x"):
        with pytest.raises(InputError, match=r"cut\.bin: this is not a grammar"):
            load_compiled(write("cut.bin", damaged))


def test_a_slow_pattern_is_named_with_its_file(run, write, tmp_path, monkeypatch):
    monkeypatch.setattr("transect.engine.shallow.grammar.patterns.TIME_LIMIT_SECONDS", 0.05)
    run("cg-comp", write("rules.rlx", 'SELECT ("(a|aa)+b?"r) ;\n'), tmp_path / "rules.bin")
    pair = load_pair(write("xx-yy.mode", f"cg-proc {tmp_path / 'rules.bin'}"))
    with pytest.raises(InputError, match=r"rules\.bin: the pattern .* takes too long"):
        pair.run([["", f"x/{'a' * 80}c<n>", ""]])


def test_real_sources_give_the_rules_that_were_compiled(data, installed):
    source = from_source(data / "apertium/apertium-spa-cat/apertium-spa-1.2.0/apertium-spa.spa.rlx")
    compiled = load_compiled(installed("spa-cat").mode.commands[1].files[0])
    described = [
        [(place.line, Describer(grammar).content(n)) for n, place in enumerate(grammar.places)][::9]
        for grammar in (source.grammar, compiled.grammar)
    ]
    assert described[0] == described[1]
    assert len(source.grammar.rules) == 971


@pytest.mark.parametrize("direction", ["spa-cat", "eng-cat"])
def test_real_grammars_give_what_cg_proc_gives(data, installed, direction):
    installed(direction)
    (result,) = benchmark.comparisons(direction, lines=150, skip=0, seen=set())
    assert (result.lines, result.differing) == (150, 0)
