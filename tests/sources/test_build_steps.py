"""Newer kinds of source, and the steps by which a build prepares them."""

import os
import random
import shlex
import time

import pytest

import transect as api
from tests.shallow.random_rules import anaphora_rules, random_units, separable_entries
from tests.sources.test_against_lt_comp import run
from transect import TransectError, load_pair
from transect.engine.pairs import find_mode
from transect.engine.rule_ids import rules_named
from transect.engine.shallow.modes import mode_from_argv
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.plan import plan_sources
from transect.engine.shallow.stream import parse_stream, write_stream
from transect.engine.shallow.tracing.switches import Switches

SEEDS = range(int(os.environ.get("TRANSECT_EXAMPLES", "8")))
NEW_BOSS = ["Buru berria etorri da.", "Burua handia da."]


def second_stage(folder, *command):
    """A pair with this command after an empty analyser, and the command's traced form."""
    (folder / "aa.dix").write_text("<dictionary/>")
    mode = mode_from_argv("aa-bb", [["lt-proc", "aa-bb.automorf.bin"], command])
    pair = ShallowPair(*plan_sources(mode, [folder]))
    return pair, pair.traced_stages()[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_separable_entries_that_are_off_are_as_good_as_deleted(program, tmp_path, seed):
    chance = random.Random(seed)
    lines, text = separable_entries(chance), random_units(chance, 150)
    (tmp_path / "aa-bb.lsx").write_text("\n".join(lines))
    pair, traced = second_stage(tmp_path, "lsx-proc", "aa-bb.autoseq.bin")
    off = set(chance.sample([n for n, rule in enumerate(pair.rules) if not rule.basic], 3))

    def by_apertium(deleted):
        kept = [line for number, line in enumerate(lines, 1) if number not in deleted]
        (tmp_path / "kept.xml").write_text("\n".join(kept))
        run(program("lsx-comp"), "lr", tmp_path / "kept.xml", tmp_path / "kept.bin")
        return run("lsx-proc", tmp_path / "kept.bin", text=text)

    assert write_stream(traced.run_plain(parse_stream(text))) == by_apertium(set())
    ours = write_stream(traced.run(parse_stream(text), Switches(off)).stream)
    assert ours == by_apertium({pair.rules[number].line for number in off})


def test_a_markable_that_is_off_is_as_good_as_deleted(program, tmp_path):
    chance = random.Random(1)
    lines = anaphora_rules(chance).split("\n")
    (tmp_path / "a.arx").write_text("\n".join(lines))
    tags = ["n", "n", "det", "pr", "prn", "sent"]
    text = " ".join(f"^w<{chance.choice(tags)}>/t{n}$" for n in range(200))
    pair, traced = second_stage(tmp_path, "apertium-anaphora", "a.arx")
    (tmp_path / "kept.xml").write_text("\n".join(lines[:9] + lines[10:]))
    ours = traced.run(parse_stream(text), Switches(rules_named(pair, ["a.arx:10"]))).stream
    assert write_stream(ours) == run(program("apertium-anaphora"), tmp_path / "kept.xml", text=text)
    assert ours != traced.run_plain(parse_stream(text))


def add_stage(folder, program, file, before):
    modes, anchor = folder.path / "modes.xml", f'<program name="{before}'
    step = f'<program name="{program}"><file name="{file}"/></program>'
    modes.write_text(modes.read_text().replace(anchor, step + anchor, 1))


@pytest.fixture
def separable(folder):
    """Its one entry reads "etxe ... handi" as "buru", across a word."""
    folder.file("eus-eng.lsx").write_text(
        '<dictionary type="separable"><sdefs><sdef n="n"/><sdef n="adj"/></sdefs>\n'
        '<section id="main" type="standard">\n'
        '<e><p><l>etxe</l><r>katu</r></p><i><s n="n"/><d/><w/><s n="adj"/><d/></i>'
        '<p><l>handi<s n="adj"/><d/></l><r/></p></e>\n</section></dictionary>'
    )
    add_stage(folder, "lsx-proc", "eus-eng.autoseq.bin", "lt-proc -b")
    return folder


def test_separable_entries_are_explained_and_priced(separable):
    source, rule = "etxe berri handia", "apertium-eus-eng.eus-eng.lsx:3"
    (explained,) = api.explain(separable.path, source)
    cat = next(word for word in explained.words if word.text == "cat")
    assert cat.source == ("etxe", "handia")
    assert [r.summary for r in cat.rules if r.id == rule] == [
        "etxe<n> *<adj> handi<adj> -> katu<n> *<adj>"
    ]
    (without,) = api.explain(separable.path, source, without=[rule])
    assert "house" in without.output
    blamed = api.blame(separable.path, [source], [without.output], metric="chrf")
    assert [(r.kind, r.gain < 0) for r in blamed.rules if r.id == rule] == [("separable", True)]


METALRX = """<metalrx><def-macros><def-macro name="sense">
<rule weight="0.5"><match lemma="{{p1}}"><select lemma="{{p2}}"/></match></rule>
<rule><match lemma="{{p1}}"><select lemma="{{p3}}"/></match>
  <repeat from="0" upto="2"><match tags="adv"/></repeat><match lemma="berri"/></rule>
</def-macro></def-macros><rules>
<macro name="sense" p1="buru" p2="head" p3="boss"/>
</rules></metalrx>"""


def test_a_macro_call_and_each_rule_of_its_definition_can_be_left_out(folder):
    folder.file("eus-eng.metalrx").write_text(METALRX)  # the .lrx beside it is a build product
    pair = load_pair(folder.path)

    def without(*lines):
        off = rules_named(pair, [f"apertium-eus-eng.eus-eng.metalrx:{n}" for n in lines])
        return ["boss" in output for output in pair.translate(NEW_BOSS, off)]

    assert [rule.line for rule in pair.rules if rule.kind == "selection"] == [2, 3, 6]
    assert (without(), without(3), without(6)) == ([True, False], [False, False], [False, False])
    assert without(2) == [True, False]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('<macro name="sense"', '<macro name="nonsense"', ":6: there is no <def-macro>"),
        ('upto="2"', 'upto="two"', ":4: <repeat> needs `upto`"),
        ("<rules>", "<rules><garbage/>", ":5: <garbage> does not belong"),
        ("</rules>", "<<</rules>", ":7"),
    ],
)
def test_a_fault_in_a_metalrx_has_its_line(folder, old, new, fault):
    folder.file("eus-eng.metalrx").write_text(METALRX.replace(old, new))
    with pytest.raises(TransectError, match=f"metalrx{fault}"):
        load_pair(folder.path).translate(NEW_BOSS)


def test_a_metadix_has_prefixes_and_copies_called_by_name(folder):
    folder.replace(
        "eus.dix",
        "</pardefs>",
        '<pardef n="prefixes_n"><e><i>super</i></e><e><i/></e></pardef></pardefs>',
    )
    folder.replace("eus.dix", '<i>katu</i><par n="etxe__n"/>', '<i>kat</i><par n="any__u"/>')
    folder.replace(
        "eus.dix",
        "</pardefs>",
        '<pardef n="any"><e><i><prm/></i><par n="etxe__n"/></e></pardef></pardefs>',
    )
    folder.file("eus.dix").rename(folder.file("eus.metadix"))
    pair = load_pair(folder.path)
    lemmas = [
        [a.lemma for a in pair.analyse(word)] for word in ("superetxea", "katua", "supergaur")
    ]
    assert lemmas == [["superetxe"], ["katu"], []]


MAKEFILE = """BASE = apertium-eus-eng
eus-eng.autobil.bin: .deps/bilingual.dix
\tlt-comp lr $< $@
.deps/bilingual.dix: $(BASE).eus-eng.dix
\tapertium-validate-dictionary $< && \\
\t  {step} $< > $@
"""


def test_the_default_step_is_taken_where_the_makefile_has_it(folder):
    folder.file("eus-eng.lrx").write_text("<rules/>")
    folder.replace("eus-eng.dix", "<e><p><l>buru<", '<e slr="head"><p><l>buru<')
    folder.replace("eus-eng.dix", "<e><p><l>buru<", '<e slr="boss D"><p><l>buru<')
    assert load_pair(folder.path).translate(["burua"]) == ["the head"]
    step = "apertium-translate-to-default-equivalent"
    (folder.path / "Makefile.am").write_text(MAKEFILE.format(step=step))
    assert load_pair(folder.path).translate(["burua"]) == ["the boss"]


def test_varieties_follow_the_makefile(folder):
    folder.replace("eus-eng.dix", "<e><p><l>buru<", '<e vr="north"><p><l>buru<')
    folder.replace("eus-eng.dix", "<e><p><l>buru<", '<e vr="south"><p><l>buru<')
    for variety, expected in (("north", "the head"), ("south", "the boss")):
        text = MAKEFILE.format(step="cat").replace("lt-comp", "lt-comp --var-right=$(V)")
        (folder.path / "Makefile.am").write_text(f"V = {variety} # a comment\n{text}")
        assert load_pair(folder.path).translate(["burua"]) == [expected]


def test_of_one_rules_alternatives_the_first_by_name_counts(folder):
    options = (f'<match lemma="buru"><select lemma="{x}"/></match>' for x in ("head", "boss"))
    folder.file("eus-eng.lrx").write_text(
        f"<rules><rule><or>{''.join(options)}</or></rule></rules>"
    )
    assert load_pair(folder.path).translate(["burua"]) == ["the boss"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_newer_sources_as_windows_editors_save_them(separable, encoding):
    separable.file("eus-eng.metalrx").write_text(METALRX)
    sources = ["etxe berri handia", *NEW_BOSS]
    before = api.explain(separable.path, sources)
    for file in map(separable.file, ("eus-eng.lsx", "eus-eng.metalrx")):
        file.write_text(file.read_text(), encoding, newline="\r\n")
    assert api.explain(separable.path, sources) == before


def test_a_step_that_cannot_be_taken_is_named_on_every_run(folder, transect):
    assert transect("translate", folder.path, stdin="kaixo").stderr == ""
    (folder.path / "Makefile.am").write_text(MAKEFILE.format(step="gawk -f 'a|b.awk'"))
    for _ in range(2):
        done = transect("translate", folder.path, stdin="kaixo")
        assert "Makefile.am:5 runs gawk to make eus-eng.autobil.bin" in done.stderr
        assert done.stdout == "hello\n"


@pytest.fixture
def recursive(folder, program):
    """With a stage that runs as its installed program, and copies every word."""
    source = folder.file("eus-eng.rtx")
    source.write_text("x: _;\nX: _;\nX -> x {1};\n")
    run(program("rtx-comp"), source, folder.path / "eus-eng.rtx.bin")
    add_stage(folder, "rtx-proc", "eus-eng.rtx.bin", "lt-proc $1")
    return folder


def test_a_source_that_is_not_read_is_named_and_must_not_be_newer(recursive, transect):
    done = transect("translate", recursive.path, stdin="kaixo")
    assert "not read: apertium-eus-eng.eus-eng.rtx. What was built runs" in done.stderr
    built = (recursive.path / "eus-eng.rtx.bin").stat().st_mtime
    os.utime(recursive.file("eus-eng.rtx"), (built + 0.5, built + 0.5))
    done = transect("translate", recursive.path, stdin="kaixo", status=2)
    assert "eus-eng.rtx: Transect does not read this file, and it is newer than" in done.stderr


def test_a_mode_file_names_the_sources_beside_it(folder, program, caplog):
    built = folder.path / "eus-eng.automorf.bin"
    run(program("lt-comp"), "lr", folder.file("eus.dix"), built)
    (mode := folder.path / "eus-eng.mode").write_text(f"lt-proc {built.name}")
    load_pair(mode)
    assert "not read: apertium-eus-eng.eus.dix." in caplog.text
    os.utime(built, (0, 0))
    with pytest.raises(TransectError, match=r"eus\.dix: Transect does not read this file"):
        load_pair(mode)


def test_stages_that_only_modes_xml_has_are_named(folder, tmp_path, caplog):
    commands = find_mode(folder.path).commands
    mode = tmp_path / "eus-eng.mode"
    mode.write_text(" | ".join(shlex.join([c.program, *c.options, *c.files]) for c in commands))
    assert load_pair(mode, sources=[folder.path]).translate(["kaixo"]) == ["hello"]
    assert "other stages" not in caplog.text
    add_stage(folder, "cg-proc", "eus-eng.rlx.bin", "apertium-tagger")
    load_pair(mode, sources=[folder.path])
    assert f"modes.xml gives eus-eng other stages than {mode}, which runs" in caplog.text


def test_a_grammar_that_needs_its_program_is_named(folder, program, caplog):
    folder.file("eus-eng.rlx").write_text("SECTION\nIFF (post) IF (0 (nothing)) ;\n")
    run(program("cg-comp"), folder.file("eus-eng.rlx"), folder.path / "eus-eng.rlx.bin")
    add_stage(folder, "cg-proc", "eus-eng.rlx.bin", "apertium-tagger")
    assert load_pair(folder.path).translate(["kaixo"]) == ["hello"]
    assert "not read, as only cg-proc runs IFF (apertium-eus-eng.eus-eng.rlx:2): " in caplog.text


def test_blame_says_which_rules_it_did_not_price(recursive, transect):
    files = ("-s", recursive.path / "text.eus", "-r", recursive.path / "text.eng")
    said = " ".join(transect("blame", recursive.path, *files, "--kind", "selection").stdout.split())
    assert "Not priced: " in said
    assert "eus-eng.rtx.bin (run by rtx-proc)" in said
    assert "apertium-eus-eng.eus.dix" in said
    assert "apertium-eus-eng.eus-eng.t1x" in said


def commit(path, ignored="*.bin"):
    (path / ".gitignore").write_text(ignored)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        run("git", "-C", path, "-c", "user.name=a", "-c", "user.email=a@a", *arguments)


def test_edits_to_separable_and_macro_made_rules_are_named_by_line(separable):
    separable.file("eus-eng.metalrx").write_text(METALRX)
    commit(separable.path)
    separable.replace("eus-eng.lsx", "<r>katu<", "<r>ogi<")
    separable.replace("eus-eng.metalrx", 'lemma="berri"', 'lemma="handi"')
    changes = api.blame_since(separable.path, "HEAD", ["etxe berri handia", *NEW_BOSS])
    assert {(rule.id.partition("eus-eng.eus-eng.")[2], rule.lines) for rule in changes.rules} == {
        ("lsx:3", (1,)),
        ("metalrx:3", (2,)),
    }


def test_growth_adds_separable_rules(separable):
    lines = separable.file("eus-eng.lsx").read_text().split("\n")
    more = [lines[2].replace("etxe", noun) for noun in ("ogi", "buru", "mahai")]
    separable.file("eus-eng.lsx").write_text("\n".join([*lines[:3], *more, *lines[3:]]))
    sources = [f"{noun} berri handia" for noun in ("etxe", "ogi", "buru", "mahai")]
    references = load_pair(separable.path).translate(sources)
    grown = api.growth(
        separable.path, sources, references, metric="chrf", kinds=["separable"], steps=4
    )
    scores = [point.score for point in grown.points]
    assert scores[0] < scores[-1] == 100


@pytest.mark.parametrize("is_checkout", [True, False])
def test_an_edit_in_a_language_folder_cannot_pass_unseen(folder, is_checkout):
    (language := folder.path / "apertium-eng").mkdir()
    dictionary = folder.file("eng.dix").rename(language / "apertium-eng.eng.dix")
    if is_checkout:
        commit(language)
    commit(folder.path, ignored="apertium-eng/")
    assert api.blame_since(folder.path, "HEAD", ["etxeak"]).passes()
    dictionary.write_text(dictionary.read_text().replace("<i>house</i>", "<i>home</i>"))
    os.utime(dictionary, (later := time.time() + 5, later))
    changes = api.blame_since(folder.path, "HEAD", ["etxeak"])
    assert not changes.passes()
    assert bool(changes.moved) == is_checkout
    assert changes.changed_but_not_compared == (() if is_checkout else (dictionary.name,))


def test_a_gate_fails_on_a_changed_file_that_it_could_not_compare(recursive, transect):
    commit(recursive.path)
    gate = ("blame", recursive.path, "-s", recursive.path / "text.eus", "--since", "HEAD", "--gate")
    transect(*gate)
    with recursive.file("eus-eng.rtx").open("a") as file:
        file.write("X -> x x {2 _ 1};\n")
    run("rtx-comp", recursive.file("eus-eng.rtx"), recursive.path / "eus-eng.rtx.bin")
    assert "apertium-eus-eng.eus-eng.rtx" in transect(*gate, status=1).stderr


def test_a_language_folder_inside_the_pair_is_read(folder):
    (folder.path / "apertium-eng-1.0").mkdir()
    folder.replace("eng.dix", "<i>house</i>", "<i>home</i>")
    folder.file("eng.dix").rename(folder.path / "apertium-eng-1.0" / "apertium-eng.eng.dix")
    assert load_pair(folder.path).translate(["etxea"], marks=True) == ["the #house"]
