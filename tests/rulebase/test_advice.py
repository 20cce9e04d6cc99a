"""Problems, intentions and priced remedies."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.rulebase.toy import ToyEngine
from transect import TransectError, blame, translate
from transect.corpus.text import read_segments
from transect.methods.rulebase.effects import is_borne_out, rewordings

EXAMPLE = Path(__file__).parents[2] / "examples/apertium-eus-eng"
BILINGUAL, SELECTION, TRANSFER = (
    f"apertium-eus-eng.eus-eng.{end}" for end in ("dix", "lrx", "t1x")
)
NOUNS = {"etxe": "house", "katu": "cat", "mendi": "mountain", "ume": "child", "ogi": "bread"}


@pytest.fixture
def pair(tmp_path):
    return Path(shutil.copytree(EXAMPLE, tmp_path / "pair"))


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def check_price(pair, sources, references, result, remedy):
    """Make the edit as a user would. The score must move by just what was promised."""
    if remedy.replaces:
        old = next(rule.text for rule in result.rules if rule.id == remedy.replaces)
        replace(Path(remedy.file), old, remedy.text)
    else:
        replace(Path(remedy.file), "</rules>", f"{remedy.text}</rules>")
    after = blame(pair, sources, references, metric="chrf", remedies=0)
    assert after.score - result.score == pytest.approx(remedy.gain) and remedy.gain > 0
    outputs = translate(pair, sources)
    assert tuple(outputs[line - 1] for line in remedy.lines) == remedy.outputs


def times(tmp_path):
    hours = range(10, 16)
    rules = [f"bilingual {hour}:30 -> {hour}.30" for hour in hours] + ["bilingual x -> wrong"]
    texts = [f"at {hour}:30 day {day}" for hour in hours for day in "abcdefgh"] + ["so x it is"] * 2
    return ToyEngine("\n".join(rules), tmp_path / "toy.rules"), texts, texts


def test_one_convention_is_one_problem_until_it_is_intended(tmp_path):
    result = blame(*times(tmp_path), metric="chrf")
    convention, other = result.problems
    assert (len(convention.rules), convention.hurt, other.effect) == (6, 48, "x -> wrong")
    assert convention.effect.startswith("1") and convention.effect.endswith(".30")
    assert "6 rules do harm on this text, in 1 way." in result.to_text()
    intended = '[[intended]]\neffect = "at 9:05 -> at 9.05"\nwhy = "House style"\n'
    (tmp_path / "intended.toml").write_text(intended)
    result = blame(*times(tmp_path), metric="chrf")
    assert [each.effect for each in result.problems] == ["x -> wrong"]
    assert list(result.intended.values()) == ["House style"] * 6
    assert not result.with_verdict("harmful")
    (tmp_path / "intended.toml").write_text(f'{intended}[[intended]]\nrule = "{other.summary}"')
    assert blame(*times(tmp_path), metric="chrf").problems == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n[[intended]]\neffect = "12:00"', "intended.toml:2: an effect is one change"),
        ('[[intended]]\nefect = "a -> b"', "unknown key 'efect'"),
        ('effect = "a -> b"', r"must start with the line \[\[intended"),
        ("format = 2", "reads format 1"),
    ],
)
def test_a_bad_file_of_intentions_is_explained(tmp_path, text, message):
    (tmp_path / "intended.toml").write_text(text)
    with pytest.raises(TransectError, match=message):
        blame(*times(tmp_path))


def test_a_change_of_capitals_is_not_every_change_of_capitals():
    assert rewordings("the Ann", "the ann")[0].key != rewordings("a Bo", "a bo")[0].key


def test_an_added_word_is_told_with_its_neighbour_and_a_moved_one_not_at_all():
    assert list(map(str, rewordings("go per it", "go per a it"))) == ["per -> per a"]
    assert rewordings("red big house", "big house red") == []


def test_agreement_with_a_word_that_the_reference_lacks_is_not_borne_out():
    assert not is_borne_out("és un àrea gran", "és una àrea gran", "és un espai gran")
    assert is_borne_out("és a la part", "és en la part", "ara és a la banda")
    assert is_borne_out("the red house", "the house red", "see the red house")


def test_the_references_word_is_proposed_as_the_translation(pair):
    replace(pair / BILINGUAL, "<r>big<", "<r>white<")
    sources = [f"{noun}a handia da." for noun in NOUNS] + [f"{noun} handia" for noun in NOUNS]
    references = [f"the {n} is big." for n in NOUNS.values()] + [
        f"the big {n}" for n in NOUNS.values()
    ]
    references = [f"{text} handia" for text in references]  # so that the entry lowers the score
    result = blame(pair, sources, references, metric="chrf")
    (remedy,) = next(p for p in result.problems if "white" in p.summary).remedies
    assert remedy.advice == 'Translate "handi" as "big"'
    check_price(pair, sources, references, result, remedy)


def test_a_selection_rule_is_proposed_for_one_context(pair):
    sources = [f"buru {adjective}a {noun}an" for adjective in ("on", "handi") for noun in NOUNS]
    references = [
        f"the {phrase} in the {noun}"
        for phrase in ("good boss", "big head")
        for noun in NOUNS.values()
    ]
    sources, references = sources[:8], references[:8]
    result = blame(pair, sources, references, metric="chrf")
    remedy = result.problems[0].remedies[0]
    assert (remedy.kind, remedy.advice) == (
        "selection rule",
        'Translate "buru" as "boss" before "on"',
    )
    assert f"Try:         {remedy.advice}" in result.to_text()
    check_price(pair, sources, references, result, remedy)


def test_a_transfer_rule_gets_an_exception(pair):
    rule = """<rule><pattern><pattern-item n="any-adjective"/></pattern><action><out>
    <chunk name="x"><tags><tag><lit-tag v="x"/></tag></tags></chunk></out></action></rule>"""
    category = (
        '<def-cat n="any-adjective"><cat-item tags="adv"/><cat-item tags="cnjcoo"/></def-cat>'
    )
    replace(pair / TRANSFER, "</section-def-cats>", f"{category}</section-def-cats>")
    replace(pair / TRANSFER, "<section-rules>", f"<section-rules>{rule}")
    sources = [f"{noun}a eta katua" for noun in [*NOUNS, *NOUNS]] + ["oso etxea", "oso katua"]
    references = [f"the {n} and the cat" for n in [*NOUNS.values()] * 2] + ["the house", "the cat"]
    result = blame(pair, sources, references, metric="chrf")
    (remedy,) = next(p for p in result.problems if "any-adj" in p.summary).remedies
    assert (remedy.kind, remedy.hurt) == ("narrower pattern", 0)
    check_price(pair, sources, references, result, remedy)


def test_a_word_that_is_never_written_is_not_proposed(pair):
    """In the chosen entry's place, any word would make way for the better translation."""
    sources = [f"buru berria {noun}an" for noun in [*NOUNS, *NOUNS]]
    references = [f"the new head in the {noun} river" for noun in [*NOUNS.values()] * 2]
    result = blame(pair, sources, references, metric="chrf")
    advice = [remedy.advice for problem in result.problems for remedy in problem.remedies]
    assert advice == ['Select "head" for "buru" in this rule']


def test_a_translation_with_other_tags_may_become_the_default(pair):
    entries = "".join(
        f'<e><p><l>oso<s n="adv"/></l><r>cat<s n="n"/><s n="{number}"/></r></p></e>'
        for number in ("sg", "pl")
    )
    text = re.sub(r"<e>.*<l>oso<.*</e>", entries, (pair / BILINGUAL).read_text())
    (pair / BILINGUAL).write_text(text.replace("<sdefs>", '<sdefs><sdef n="sg"/><sdef n="pl"/>'))
    sources = [f"{noun}a oso" for noun in [*NOUNS, *NOUNS]]
    references = [f"the {noun} cats" for noun in [*NOUNS.values()] * 2]
    result = blame(pair, sources, references, metric="chrf")
    remedy = result.problems[0].remedies[0]
    assert remedy.advice == 'Make "cat<n><pl>" the default translation of "oso"'
    check_price(pair, sources, references, result, remedy)


CHUNK_STAGES = {
    "interchunk": ("t2x", '<cat-item tags="SN"/><cat-item tags="SN.*"/>', "chunk"),
    "postchunk": ("t3x", '<cat-item name="noun"/>', "lu"),
}


@pytest.mark.parametrize("stage", CHUNK_STAGES)
def test_a_chunk_rule_gets_an_exception(tmp_path, program, stage):
    """The rule drops plurals and singulars alike, and the references keep only the plurals."""
    folder = Path(shutil.copytree(EXAMPLE, tmp_path / "pair"))
    head = '<lit-tag v="SN"/></tag><tag><clip pos="2" side="tl" part="number"/>'
    (folder / TRANSFER).write_text(
        f"""<transfer default="chunk"><section-def-cats>
        <def-cat n="n"><cat-item tags="n"/></def-cat>
        <def-cat n="d"><cat-item tags="det.*"/></def-cat>
        </section-def-cats><section-def-attrs><def-attr n="number"><attr-item tags="sg"/>
        <attr-item tags="pl"/></def-attr></section-def-attrs><section-rules><rule><pattern>
        <pattern-item n="n"/><pattern-item n="d"/></pattern><action><out><chunk name="noun">
        <tags><tag>{head}</tag></tags><lu><clip pos="1" side="tl" part="whole"/>
        <clip pos="2" side="tl" part="number"/></lu></chunk></out></action></rule>
        </section-rules></transfer>"""
    )
    for name, (suffix, items, _) in CHUNK_STAGES.items():
        rule = (
            '<rule><pattern><pattern-item n="x"/></pattern><action><out><b/></out></action></rule>'
        )
        (folder / TRANSFER).with_suffix(f".{suffix}").write_text(
            f'<{name}><section-def-cats><def-cat n="x">{items}</def-cat></section-def-cats>'
            f"<section-rules>{rule if name == stage else ''}</section-rules></{name}>"
        )
    sources = [
        f"{noun}{end}" for noun in ("etxe", "mendi", "katu") for end in ("ak", "ak", "a")
    ] * 2
    plurals = {"etxeak": "houses", "mendiak": "mountains", "katuak": "cats"}
    references = [plurals.get(each, "x") for each in sources]
    result = blame(folder, sources, references, metric="chrf")
    (remedy,) = next(p for p in result.problems if p.summary == "x").remedies
    assert remedy.advice.startswith("Leave the chunk") and remedy.advice.endswith("has <pl>")
    check_price(folder, sources, references, result, remedy)
    program("apertium-preprocess-transfer")
    built = tmp_path / "rules.bin"
    subprocess.run(["apertium-preprocess-transfer", remedy.file, built], check=True)
    chunks = "^noun<SN><pl>{^cat<n><pl>$}$ ^noun<SN><sg>{^cat<n><sg>$}$"
    command = [f"apertium-{stage}", remedy.file, built]
    written = subprocess.run(command, input=chunks, capture_output=True, text=True).stdout
    assert "^cat<n><pl>$" in written and "<sg>" not in written


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("bank NOUN (ADJ) = 猴子", 'Write "河岸" for "猴子" in this rule'),
        ("NOUN (<old|new) = 猴子", 'Do not apply this rule after "old"'),
    ],
)
def test_a_semantic_rule_gets_a_remedy(write, rule, advice):
    folder = write("mine/pair.toml", 'extends = "eng-zho"').parent
    write("mine/my.rules", [rule, "zorb = 河岸"])
    if "bank" in rule:
        sources = [f"{who} saw the old bank." for who in ("I", "We", "He", "She", "They", "You")]
        references = [text.replace("猴子", "河岸银") for text in translate(folder, sources)]
    else:
        sources = [f"I saw the old {noun}." for noun in ("car", "house", "book", "dog", "road") * 2]
        references = translate("eng-zho", sources)
        sources += ["I saw the new car.", "I saw the new dog."]
        references += translate(folder, sources[-2:])
    result = blame(folder, sources, references, metric="chrf")
    remedy = next(p for p in result.problems if p.summary == rule).remedies[0]
    assert remedy.advice == advice
    check_price(folder, sources, references, result, remedy)


def test_a_grammar_rule_gets_an_exception(pair):
    grammar = '<program name="cg-proc"><file name="eus-eng.rlx.bin"/></program>'
    replace(
        pair / "modes.xml",
        '<program name="apertium-tagger',
        f'{grammar}<program name="apertium-tagger',
    )
    (pair / "apertium-eus-eng.eus-eng.rlx").write_text(
        'DELIMITERS = "<.>" ;\nSECTION\nSELECT SUB:* (pl) ;\n'
    )
    sources = [f"{noun}ak ogia jan du." for noun in ["Katu", "Ume"] * 5]
    references = [f"The {noun} has eaten the bread." for noun in ["cat", "child"] * 5]
    sources, references = sorted(sources), sorted(references)
    result = blame(pair, sources, references, metric="chrf")
    (remedy,) = next(p for p in result.problems if "SELECT" in p.summary).remedies
    assert "(NOT 0 (" in remedy.text
    check_price(pair, sources, references, result, remedy)


def test_a_rule_that_never_applies_is_not_called_harmful(pair):
    """An entry for another word decides, by its letters, which translation comes first."""
    unused = '<e><p><l>buruzagi<s n="n"/></l><r>bossy<s n="n"/></r></p></e>'
    replace(
        pair / BILINGUAL,
        '<section id="main" type="standard">',
        f'<section id="main" type="standard">{unused}',
    )
    (pair / SELECTION).write_text("<rules></rules>")
    sources, references = (
        read_segments(pair / f"text.{code}")[17:18] * 8 for code in ("eus", "eng")
    )
    result = blame(pair, sources, references, metric="chrf")
    (indirect,) = result.with_verdict("indirect")
    assert (indirect.headword, indirect.fired) == ("buruzagi", 0) and indirect.gain < 0
    assert all(indirect.id not in each.rules for each in result.problems)
    (problem,) = (each for each in result.problems if each.effect == "head -> boss")
    check_price(pair, sources, references, result, problem.remedies[0])
