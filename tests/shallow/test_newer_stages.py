"""Separable words, anaphora, the perceptron and the small stages, beside the real programs."""

import os
import random
import sys

import pytest

from benchmarks.texts import source_text
from tests.shallow.random_rules import anaphora_rules, random_units, separable_entries
from transect import TransectError, load_pair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import write_stream

SEEDS = range(int(os.environ.get("TRANSECT_EXAMPLES", "8")))


@pytest.mark.parametrize("option", ["-g", "-n"])
def test_generation_that_lists_forms(same, dictionary, option):
    compiled = dictionary(standard=[("ox.n.pl", "oxen"), ("ox.n.pl", "oxes.t1"), ("ox.n.sg", "ox")])
    stream = r"^Ox<n><pl>$ ^ox<n><sg><m>$ ^cow<n>$ ^*x$ ^@y<n>$ ^ ox<n><sg>$ ^a\/b<n>$ ^a/b<n>$"
    same(["lt-proc", option, "-b", compiled], stream + "[\n]")


@pytest.mark.parametrize("options", [["-N1"], ["-N", "2"]])
def test_first_forms_only(same, dictionary, options):
    compiled = dictionary(standard=[("ox.n", "oxen"), ("ox.n", "oxes"), ("ox.n", "ox")])
    same(["lt-proc", *options, "-g", compiled], "^Ox<n>$ ^cow<n>$[\n]")


@pytest.mark.parametrize("option", ["-x", "-t"])
def test_rewriting_that_keeps_marks(same, dictionary, option):
    compiled = dictionary(standard=[("és", "es"), ("~de el", "del")])
    same(["lt-proc", option, compiled], "~de el més ~a ~De[ \t]el ~de la.[][\n]")


def test_posttransfer(same):
    same(["apertium-posttransfer"], "^a$  ^b  c$[  ] ^d$ \\  [\n]")


SWAP = """<transfer><section-def-cats><def-cat n="a"><cat-item tags="a"/></def-cat>
<def-cat n="b"><cat-item tags="b"/></def-cat></section-def-cats><section-rules>
<rule><pattern><pattern-item n="a"/><pattern-item n="b"/></pattern><action><out>
<lu><clip pos="2" side="tl" part="whole"/></lu><b/><lu>
<clip pos="1" side="{side}" part="whole"/></lu>
</out></action></rule></section-rules></transfer>"""


@pytest.mark.parametrize(
    ("option", "side", "stream"),
    [
        ("-n", "tl", "^^x<c>$$ ^y<c>$ ^^x<a>$ ^y<b>$$ ^x<a>$ ^^y<b>$$ ^p<c> ^x<c>$ ab$"),
        ("-b", "ref", "^x<a>/p/q/r$ ^y<b>/s$ ^x<a>/p$ ^y<b>/s/t$ ^x<a>/p/$ ^y<b>/s/$"),
    ],
    ids=["doubled delimiters", "the antecedent is the last field"],
)
def test_what_transfer_reads(same, run, write, tmp_path, option, side, stream):
    rules = write("a.t1x", SWAP.format(side=side))
    run("apertium-preprocess-transfer", rules, tmp_path / "a.bin")
    same(["apertium-transfer", option, rules, tmp_path / "a.bin"], stream + "[\n]")


@pytest.mark.parametrize("seed", SEEDS)
def test_separable_words(same, run, write, tmp_path, seed):
    chance = random.Random(seed)
    source = write("a.lsx", "\n".join(separable_entries(chance)))
    run("lsx-comp", "lr", source, tmp_path / "a.bin")
    options = ["-w"] if seed % 4 == 3 else []
    same(["lsx-proc", *options, tmp_path / "a.bin"], random_units(chance, 300))


@pytest.mark.parametrize("seed", SEEDS)
def test_anaphora(same, write, seed):
    chance = random.Random(seed)
    tags = ["n", "n><pl", "n", "det", "pr", "prn", "sent", "adj"]
    units = [f"^w{n % 3}<{chance.choice(tags)}>/t{n}<x>$" for n in range(300)]
    units[7:7] = ["^gone<n>/$", "^two<n>/a<n>/b<n>$"]
    same(["apertium-anaphora", write("a.arx", anaphora_rules(chance))], " ".join(units) + "[\n]")


def test_a_fault_in_anaphora_rules_has_its_line(write):
    rules = anaphora_rules(random.Random(0)).replace('<def-cat n="det"', '<def-cat n="x"')
    line = next(n for n, text in enumerate(rules.split("\n"), 1) if '-item n="det"' in text)
    mode = write("xx-yy.mode", f"apertium-anaphora {write('a.arx', rules)}")
    with pytest.raises(TransectError, match=rf"a\.arx:{line}: there is no <def-cat> named 'det'"):
        load_pair(mode).translate(["a"])


def test_perceptron(installed, same, data):
    pair = installed("eng-cat")
    tagger = pair.stage_names.index("tagger")
    segments = [*source_text("eng-cat", 60, skip=900)[0], "I can't take it out; 1 + 1 = 2"]
    streams = pair.run(map(deformat, segments), span=slice(1))
    same(
        ["apertium-tagger", "-gx", *pair.mode.commands[tagger].files],
        "".join(map(write_stream, streams)),
    )


@pytest.mark.parametrize(
    ("direction", "source", "expected"),
    [
        ("fra-cat", "Il risque d'être là.", "S'arrisca a de ser allà."),
        ("spa-cat", "Los cristales y sus sueños.", "Els cristalls i els seus somnis."),
        ("eng-cat", "The woman gives him a book.", "La dona li dóna un llibre."),
    ],
)
def test_newer_pairs_need_no_program(installed, transect, direction, source, expected):
    installed(direction)
    done = transect("translate", direction, stdin=source, env={"PATH": ""})
    assert done.stdout == expected + "\n"


def test_preferences(installed, transect):
    installed("fra-cat")
    assert load_pair("fra-cat").translate(["ma maison"]) == ["la meva casa"]
    asked = transect("translate", "fra-cat", "--prefer", "v_u", stdin="ma maison\nta maison")
    assert asked.stdout == "la meua casa\nla teua casa\n"
    inherited = transect("translate", "fra-cat", stdin="ma maison", env={"AP_SETVAR": "other,v_u"})
    assert inherited.stdout == "la meua casa\n"
    with pytest.raises(TransectError, match=r"no preference 'vu'\. It has: .*v_u"):
        load_pair("fra-cat", prefer=["vu"])


def test_a_stage_also_goes_by_its_program(installed, transect):
    installed("fra-cat")
    by_stage, by_program = (
        transect("translate", "fra-cat", "--to", name, stdin="la maison").stdout
        for name in ("separable", "lsx-proc")
    )
    assert by_stage == by_program
    assert by_stage.startswith("^le<det>")


def test_stages_between_the_capitalisation_programs_run_as_installed(write, tmp_path, monkeypatch):
    """Debian 12 has no such programs, so stand-ins record how they were started."""
    for name in ("apertium-extract-caps", "apertium-pretransfer", "apertium-restore-caps"):
        script = write(
            name,
            f"#!{sys.executable}\nimport os, sys\n"
            "while block := os.read(0, 65536):\n"
            "    said = ' '.join(os.path.basename(word) for word in sys.argv)\n"
            "    os.write(1, block.replace(b'\\0', f'({said})\\0'.encode()))\n",
        )
        script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    programs = "apertium-extract-caps -s | apertium-pretransfer | apertium-restore-caps a.crx.bin"
    write("a.crx.bin", "")
    assert load_pair(write("xx-yy.mode", programs)).translate(["a"]) == [
        "a(apertium-extract-caps -z -s)(apertium-pretransfer -z)"
        "(apertium-restore-caps -z a.crx.bin)"
    ]
    with pytest.raises(TransectError, match=r"lt-merge.*\n.*lttoolbox 3\.8"):
        load_pair(write("xx-yy.mode", "lt-merge --unmerge")).translate(["a"])
    with pytest.raises(TransectError, match="takes 0 file"):
        load_pair(write("xx-yy.mode", "lt-merge in out")).translate(["a"])


def test_every_row_of_the_table_has_a_traced_form():
    from pkgutil import resolve_name

    from transect.engine.shallow.stage_table import STAGE_KINDS
    from transect.engine.shallow.tracing.traced_stage import TracedStage

    for kind in STAGE_KINDS:
        form = resolve_name(f"transect.engine.shallow.tracing.{kind.traced}")
        assert issubclass(form, TracedStage)


def test_a_long_word_in_capitals_beside_a_pattern_for_both_cases(same, run, write, tmp_path):
    entries = "".join(f"<e><i>{'a' * length}</i></e>" for length in (15, 20))
    pattern = "<e><re>[aA]+[0-9]</re></e>"
    section = f'<section id="main" type="standard">{entries}{pattern}</section>'
    run("lt-comp", "lr", write("a.dix", f"<dictionary>{section}</dictionary>"), tmp_path / "a.bin")
    same(["lt-proc", tmp_path / "a.bin"], f"{'A' * 15} {'A' * 20} [\n]")


@pytest.mark.parametrize("guess", ["el<det><def><f><sg>", "se<prn><pro><ref><p3><mf><sp>"])
def test_a_reading_guessed_for_an_unknown_word_is_context_for_the_tagger(installed, same, guess):
    pair = installed("spa-cat")
    (model,) = pair.mode.commands[pair.stage_names.index("tagger")].files
    stream = f"^x/*x/{guess}$ ^casa/casa<n><f><sg>/casar<vblex><pri><p3><sg>$^./.<sent>$[\n]"
    same(["apertium-tagger", "-g", model], stream)
