"""Learning into a pair's own files, on the tiny pair laid out as the newer pairs are."""

import difflib
import itertools
import json
import re
import shutil
import subprocess

import pytest

from tests.learning.test_shallow import CORPUS, SUBJECTS, TINY, translations
from transect import TransectError, learn_rules, load_pair, run_pair_tests
from transect.authoring.learning.shallow.additions import Additions
from transect.authoring.learning.shallow.placing import with_entries
from transect.authoring.learning.shallow.regression_guard import without_breakers
from transect.corpus.text import read_segments
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.transducer import forget_paths

BILINGUAL = "apertium-eus-eng.eus-eng.dix"
ANALYSER = "apertium-eus/apertium-eus.eus.dix"
GRAMMAR = "apertium-eus/apertium-eus.eus.rlx"
TOWN = [(f"{a} kalean dago.", f"The {b} is in the town.") for a, b in SUBJECTS.items()]
CHAIRS = [
    *((f"{a} aulkian dago.", f"The {b} is in the chair.") for a, b in SUBJECTS.items()),
    ("Gizonak aulki bat ikusi du.", "The man has seen a chair."),
]
LEARNED = {
    "Katua aulkian dago.": "The cat is in the chair.",
    "Buru zaharrak ura edan du.": "The old boss has drunk the water.",
    "Buru gorria handia da.": "The red head is big.",
}


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def add_entry(path, entry):
    replace_in(path, "</section>", f"  {entry}\n  </section>")


def list_town(pair, attributes=' w="1"'):
    """As a translation of "kale" that comes after the present one."""
    sides = '<l>kale<s n="n"/></l><r>town<s n="n"/></r>'
    add_entry(pair / BILINGUAL, f"<e{attributes}><p>{sides}</p></e>")


def files_of(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def pair(tmp_path):
    """With a repository for Basque, a grammar, and a variety of English."""
    folder = shutil.copytree(TINY, tmp_path / "pair")
    chair = '<e lm="chair"><i>chair</i><par n="house__n"/></e>'
    add_entry(folder / "apertium-eus-eng.eng.dix", chair)
    (folder / "apertium-eus").mkdir()
    (folder / "apertium-eus-eng.eus.dix").rename(folder / ANALYSER)
    grammar = 'DELIMITERS = "<.>" ;\nLIST Adj = adj ;\nSECTION\nREMOVE (ij) IF (0 Adj) ;'
    (folder / GRAMMAR).write_text(grammar)
    modes = (folder / "modes.xml").read_text()
    program = '<program name="cg-proc -w"><file name="eus-eng.rlx.bin"/></program>'
    tagger = '<program name="apertium-tagger'
    modes = modes.replace(tagger, program + tagger, 1)
    mode = modes[modes.index("<mode ") : modes.index("</mode>")] + "</mode>"
    variety = mode.replace('"eus-eng"', '"eus-eng_US"').replace("eng.autobil", "eng_US.autobil")
    (folder / "modes.xml").write_text(modes.replace("</modes>", f"{variety}</modes>"))
    for value, word in (("eng", "street"), ("eng_US", "house")):
        sides = f'<l>zubi<s n="n"/></l><r>{word}<s n="n"/></r>'
        add_entry(folder / BILINGUAL, f'<e vr="{value}"><p>{sides}</p></e>')
    return folder


def learn(pair, corpus=CORPUS, **destinations):
    corpora = [corpus, CHAIRS] if corpus is CORPUS else [corpus]
    return learn_rules(pair, corpora=corpora, direction="eus-eng", **destinations)


def translated(folder, sources):
    outputs = load_pair(folder, direction="eus-eng").translate(list(sources), marks=True)
    return dict(zip(sources, outputs, strict=True))


@pytest.fixture
def git_apply(program):
    return lambda patch, folder: subprocess.run(
        [program("git"), "apply", patch], cwd=folder, check=True
    )


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_git_and_patch_take_it_and_it_only_adds_lines(
    pair, transect, program, git_apply, tmp_path, newline
):
    for path in (*pair.rglob("*.dix"), *pair.glob("*.lrx")):
        path.write_bytes(path.read_bytes().rstrip().replace(b"\n", newline))
    before, patch = files_of(pair), tmp_path / "learned.patch"
    corpus = tmp_path / "corpus.tsv"
    corpus.write_text(CORPUS.read_text() + "".join(f"{a}\t{b}\n" for a, b in CHAIRS))
    options = ["--direction", "eus-eng", "--corpus", corpus, "--patch", patch, "--json"]
    result = transect("pair", "learn", pair, *options).json
    assert files_of(pair) == before
    lines = patch.read_text().splitlines()
    assert not [line for line in lines if line.startswith("-") and not line.startswith("--- a/")]
    added = [line for line in lines if line.lstrip("+ ").startswith(("<e ", "<rule "))]
    added = [line for line in added if line.startswith("+")]
    assert len(added) == sum(result["files"].values())
    assert all('c="learned: helps ' in line for line in added)
    assert result["kept"][-1]["evidence"].startswith("helps 3, hurts 0; The old head")
    other = shutil.copytree(pair, tmp_path / "other")
    subprocess.run([program("patch"), "-p1", "-i", patch], cwd=other, check=True)
    git_apply(patch, pair)
    assert files_of(other) == files_of(pair)
    assert files_of(pair).keys() == before.keys()
    assert translated(pair, LEARNED) == LEARNED
    content = (pair / BILINGUAL).read_bytes()
    assert content.count(b"\n") == content.count(newline)


def test_a_copy_keeps_varieties_and_layout(pair, tmp_path):
    learn(pair, out=tmp_path / "out")
    old, new = files_of(pair), files_of(tmp_path / "out")
    assert old.keys() == new.keys()
    for name in (name for name in old if old[name] != new[name]):
        changes = difflib.ndiff(old[name].decode().splitlines(), new[name].decode().splitlines())
        assert not [line for line in changes if line.startswith("-")]
    american = load_pair(tmp_path / "out", direction="eus-eng_US")
    assert american.translate(list(LEARNED)) == list(LEARNED.values())


def test_a_language_beside_the_pair_gets_a_patch_of_its_own(pair, git_apply, tmp_path):
    basque = (pair / "apertium-eus").rename(tmp_path / "apertium-eus")
    result = learn(pair, sources=[basque], patch=tmp_path / "new.patch", out=tmp_path / "out")
    patches = {pair: tmp_path / "new.patch", basque: tmp_path / "new.apertium-eus.patch"}
    assert result.patches == {str(folder): str(path) for folder, path in patches.items()}
    for folder, path in patches.items():
        git_apply(path, folder)
    assert not learn(pair, TOWN[:1], sources=[basque], patch=tmp_path / "new.patch").patches
    assert not any(path.read_bytes() for path in patches.values())
    basque.rename(pair / "apertium-eus")
    assert files_of(pair) == files_of(tmp_path / "out")
    assert translated(pair, LEARNED) == LEARNED


def test_a_grammar_rule_selects_the_reading_that_the_references_translate(pair, program, tmp_path):
    add_entry(pair / ANALYSER, '<e><p><l>gaur</l><r>atzo<s n="adv"/></r></p></e>')
    add_entry(pair / BILINGUAL, '<e><p><l>atzo<s n="adv"/></l><r>then<s n="adv"/></r></p></e>')
    entry = '<e><p><l>then</l><r>then<s n="adv"/></r></p></e>'
    add_entry(pair / "apertium-eus-eng.eng.dix", entry)
    unseen = ["Laguna gaur joan da.", "Laguna gaur etorri da."]
    before = translated(pair, unseen)
    chosen, other = ("today", "then") if "today" in before[unseen[0]] else ("then", "today")
    sources = [f"{a} gaur {verb} da." for a in SUBJECTS for verb in ("joan", "etorri")]
    corpus = [
        (source, output.replace(chosen, other) if "joan" in source else output)
        for source, output in translated(pair, sources).items()
    ]
    result = learn(pair, corpus, out=tmp_path / "out")
    assert [each.kind for each in result.kept] == ["grammar"]
    assert (tmp_path / "out" / GRAMMAR).read_text().endswith('(1 ("<joan>"i)) ;\n')
    subprocess.run([program("cg-comp"), tmp_path / "out" / GRAMMAR, tmp_path / "bin"], check=True)
    wanted = before | {unseen[0]: before[unseen[0]].replace(chosen, other)}
    assert translated(tmp_path / "out", unseen) == wanted


@pytest.mark.parametrize("step", ["the last", "lex"])
def test_what_would_break_a_regression_test_is_left_out(pair, tmp_path, step):
    list_town(pair)
    (pair / "test").mkdir()
    entry = {"input": "input.txt", "mode": "eus-eng"}
    entry |= {"relevant": [step], "start-step": "pretransfer"} if step == "lex" else {}
    (pair / "test/tests.json").write_text(json.dumps({"own": entry}))
    text = "^kale<n>$" if step == "lex" else "Kalea polita da."
    (pair / "test/input.txt").write_text(f"{text}\n")
    run_pair_tests(pair, accept=True)
    result = learn(pair, TOWN + CHAIRS, out=tmp_path / "out")
    assert [each.rule for each in result.kept] == ["aulki<n> → chair<n>"]
    assert result.notes[0].startswith("Left out for changing a regression test")
    assert not any(corpus.changed for corpus in run_pair_tests(tmp_path / "out").corpora)


def test_only_the_additions_that_break_a_test_are_dropped():
    additions = Additions(words=tuple("abcd"), choices=tuple("efg"))

    def breaks(tried):
        return "b" in tried.words or ("c" in tried.words and "g" in tried.choices)

    assert without_breakers(additions, breaks) == Additions(tuple("acd"), (), tuple("ef"))


@pytest.mark.parametrize(
    "corpus",
    [
        TOWN[:4],
        [(f"{n}. Kalea handia da.", f"{n}. The town is big.") for n in range(10)],
        # The first half suggests it, and the second half has other words.
        TOWN[:4] + [(s, t.replace("town", w)) for (s, t), w in zip(TOWN[4:], "abcd", strict=True)],
        [
            (f"Gaur {a} oso handia eta polita kalean dago.", f"The pretty {b} is in the town.")
            for a, b in SUBJECTS.items()
        ],
        [
            *TOWN,
            *((f"{a} kalean dago!", f"The {b} is in the street!") for a, b in SUBJECTS.items()),
        ],
    ],
    ids=["too few", "numbered", "not confirmed", "near repeats", "right as often"],
)
def test_a_right_translation_is_not_replaced_on_weak_evidence(pair, tmp_path, corpus):
    list_town(pair)
    assert learn(pair, corpus, patch=tmp_path / "new.patch").rules == 0
    assert learn(pair, TOWN, patch=tmp_path / "new.patch").rules == 1


def rules(pair, corpus):
    return [each.rule for each in learn(pair, corpus, patch=pair.parent / "new.patch").kept]


def test_one_topics_word_becomes_the_default_only_if_a_dictionary_has_it(pair, write):
    list_town(pair, ' r="RL"')
    assert rules(pair, TOWN) == []
    words = write("words.csv", ["eus,eng", "kale,town"])
    assert learn(pair, TOWN, patch=pair.parent / "own.patch", dictionaries=words).rules == 1
    list_town(pair)
    assert rules(pair, TOWN) == ["kale<n> → town"]


def test_a_default_may_rest_on_the_corpus_alone_if_that_has_many_topics(pair):
    names = ["".join(each) for each in itertools.product("bdfg", "aeiou", "lmnprst", ["ko"])]
    nouns = "".join(f'<e><i>{name}</i><par n="etxe__n"/></e>' for name in names)
    add_entry(pair / ANALYSER, nouns)
    add_entry(pair / BILINGUAL, "".join(f'<e><i>{name}<s n="n"/></i></e>' for name in names))
    lists = [" eta ".join(names[n::8]) for n in range(8)]
    corpus = [(f"{each}, {s}", f"{each}, {t}") for each, (s, t) in zip(lists, TOWN, strict=True)]
    assert rules(pair, corpus) == ["kale<n> → town"]


def test_another_sense_holds_only_in_the_phrase_that_has_it(pair, tmp_path):
    corpus = [
        (f"{a} kale handian dago.", f"The {b} is in the big town.") for a, b in SUBJECTS.items()
    ]
    learn(pair, corpus, out=tmp_path / "out")
    expected = {
        "Kale handia polita da.": "The big town is pretty.",
        "Kalea polita da.": "The street is pretty.",
    }
    assert translated(tmp_path / "out", expected) == expected
    assert rules(pair, [(s, t.replace("town", "Town")) for s, t in corpus]) == []
    assert rules(pair, [(s, t.replace("town", "river town")) for s, t in corpus]) == []


def test_a_default_that_the_authors_wrote_or_that_varies_is_left_alone(pair):
    heads = [(f"{a} buruan dago.", f"The {b} is in the boss.") for a, b in SUBJECTS.items()]
    assert rules(pair, heads) == []
    replace_in(pair / "apertium-eus-eng.eus-eng.lrx", '"buru" tags="n"', '"ur" tags="n"')
    assert rules(pair, heads) == ["buru<n> → boss"]
    sides = '<l>buru<s n="n"/></l><r>man<s n="n"/></r>'
    add_entry(pair / BILINGUAL, f'<e vr="eng_US"><p>{sides}</p></e>')
    assert rules(pair, heads) == []


@pytest.mark.parametrize(
    "corpus",
    [
        [(re.sub(r"aulki\w*", r"«\g<0>»", source), target) for source, target in CHAIRS],
        [(source.replace("aulki", "Aulki"), target) for source, target in CHAIRS],
        [(source.replace("aulki", "/tmp/aulki"), target) for source, target in CHAIRS],
        [*CHAIRS, ("Umeak aulki bat du.", "The child has an aulki.")],
        [(source, target.replace("chair", "armchair")) for source, target in CHAIRS],
        [(source, target.replace("chair", "river chair")) for source, target in CHAIRS],
        [(source, target.replace("chair", "chair in the river")) for source, target in CHAIRS],
        [(s.replace("aulki", "liburru"), t.replace("chair", "book")) for s, t in CHAIRS],
        CHAIRS[:-1],
    ],
    ids=["quoted", "label", "path", "foreign", "no form", "half", "far half", "slip", "one form"],
)
def test_a_doubtful_word_gets_no_entry(pair, corpus):
    assert rules(pair, corpus) == []


def test_stages_that_forget_their_paths_translate_as_before(pair):
    sources = read_segments(TINY / "text.eus")
    loaded = load_pair(pair, direction="eus-eng")
    outputs = []
    for source in sources:
        outputs += loaded.translate([source], marks=True)
        for stage in loaded.stages(marks=True):
            forget_paths(stage.run)
    assert dict(zip(sources, outputs, strict=True)) == translated(pair, sources)


def test_an_entry_goes_among_its_kind_and_never_into_a_comment_or_a_group():
    def entry(lemma, pos="n"):
        return f'\t<e lm="{lemma}"><i>{lemma}</i><par n="a__{pos}"/></e>'

    head = ['<dictionary><sdefs><sdef n="n"/></sdefs>', '<section id="main" type="standard">']
    body = [
        entry("ant") + " <!--",
        entry("bee"),
        "-->",
        '<group alt="x">',
        entry("bug"),
        "</group>",
    ]
    tail = [entry("dog"), entry("big", "adj"), "</section></dictionary>"]
    document = Document("x.dix", "\n".join([*head, *body, *tail]).encode())
    written = with_entries(document, [entry("cat").strip()]).decode()
    assert written.split("\n") == [*head, *body, entry("cat"), *tail]


def test_a_patch_needs_sources_and_does_not_replace_a_strangers_file(pair, tmp_path):
    with pytest.raises(TransectError, match="`out`, `patch` or both"):
        learn(pair)
    with pytest.raises(TransectError, match="needs the source of eu-en's bilingual"):
        learn_rules("eu-en", patch=tmp_path / "new.patch", corpora=CORPUS)
    with pytest.raises(TransectError, match=r"already exists|is an input too"):
        learn(pair, patch=pair / BILINGUAL)
    assert translations(TINY, ["Kaixo!"]) == translated(pair, ["Kaixo!"])
