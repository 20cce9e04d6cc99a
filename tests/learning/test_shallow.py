"""Learning for the tiny Basque-English pair, whose faults are known, and for Debian's pairs."""

import itertools
import json
import shlex
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

from transect import TransectError, learn_rules, load_pair, run_pair_tests, score
from transect.authoring.assembly.folder import MAKEFILE_HEADING
from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.result import HeldOutScores
from transect.authoring.learning.shallow.observation import Token
from transect.authoring.learning.shallow.rewrites import propose_rewrites, word_piece
from transect.corpus.text import read_segments
from transect.engine.shallow.stream import parse_stream

EXAMPLES = Path(__file__).parents[2] / "examples"
TINY = EXAMPLES / "apertium-eus-eng"
CORPUS = EXAMPLES / "apertium-learning/corpus.tsv"
WORDS = EXAMPLES / "apertium-learning/words.csv"
# The corpus has none of these sentences, and few of their forms.
FROM_THE_CORPUS = {
    "Umea zuhaitzetan dago.": "The child is in the trees.",
    "Katua aulkian dago.": "The cat is in the chair.",
    "Buru zaharrak ura edan du.": "The old boss has drunk the water.",
    "Buru gorria handia da.": "The red head is big.",
    "Buru berria mendian dago.": "The new boss is in the mountain.",
    "Ikaslea gaur etorri da.": "The student has come today.",
    "Gaur etorri da.": "Has come today.",
}
FROM_THE_DICTIONARY = {
    "Leihoak berdeak dira.": "The windows are green.",
    "Katua zubian dago.": "The cat is in the bridge.",
}
EXPECTED = FROM_THE_CORPUS | FROM_THE_DICTIONARY
SUBJECTS = {
    "Katua": "cat",
    "Gizona": "man",
    "Umea": "child",
    "Txakurra": "dog",
    "Ikaslea": "student",
    "Irakaslea": "teacher",
    "Autoa": "car",
    "Liburua": "book",
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def translations(folder, sources, marks=True):
    return dict(zip(sources, load_pair(folder).translate(list(sources), marks=marks), strict=True))


@pytest.fixture(scope="module")
def apertium(program, tmp_path_factory):
    """Validate and build a copy of a folder with Apertium's tools, and translate with them."""

    def run(folder, direction, sources, *options):
        copy = shutil.copytree(folder, tmp_path_factory.mktemp("built") / "pair")
        checks = [
            [program("apertium-validate-modes"), "modes.xml"],
            *([program("apertium-validate-lrx"), path.name] for path in copy.glob("*.lrx")),
            *([program("apertium-validate-transfer"), p.name] for p in copy.glob("*learned*.t1x")),
            *(
                [program("apertium-validate-interchunk"), p.name]
                for p in copy.glob("*learned*.t2x")
            ),
        ]
        for command in (*checks, [program("make")]):
            subprocess.run(command, cwd=copy, check=True, capture_output=True)
        command = [program("apertium"), *options, "-d", copy, direction]
        return {
            source: subprocess.check_output(command, input=f"{source}\n", text=True)[:-1]
            for source in sources
        }

    return run


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    out = tmp_path_factory.mktemp("learned") / "pair"
    return out, learn_rules(TINY, out, corpora=CORPUS, dictionaries=WORDS)


@pytest.fixture(scope="module")
def compiled(program, tmp_path_factory):
    """The tiny pair as a package would install it: with no dictionary's source."""
    folder = tmp_path_factory.mktemp("compiled") / "pair"
    learn_rules(TINY, folder, corpora=[[("Kaixo!", "Hello!")]])
    subprocess.run([program("make")], cwd=folder, check=True, capture_output=True)
    for path in (*folder.glob("*.dix"), *folder.glob("*.lrx")):
        path.unlink()
    return folder


def test_entries_senses_and_order_carry_over_to_new_sentences(learned):
    before = translations(TINY, EXPECTED)
    assert sum(before[source] == target for source, target in EXPECTED.items()) == 2
    assert translations(learned[0], EXPECTED) == EXPECTED


def test_what_the_pair_got_right_stays_right(learned):
    sources = read_segments(TINY / "text.eus")
    before, after = translations(TINY, sources), translations(learned[0], sources)
    assert [source for source in sources if before[source] != after[source]] == [
        "Zuhaitza handia da."
    ]


def test_the_result_says_what_each_file_gained(learned):
    assert learned[1].files == {
        "apertium-eus-eng.eus.dix": 4,
        "apertium-eus-eng.eus-eng.dix": 5,
        "apertium-eus-eng.eus-eng.lrx": 1,
        "apertium-eus-eng.learned1.t1x": 1,
        "apertium-eus-eng.eng.dix": 5,
    }
    assert learned[1].notes == ["The pair already translates 1 of the dictionary's words."]


def test_every_line_of_the_pairs_own_sources_survives(learned):
    for path in (*TINY.glob("*.dix"), *TINY.glob("*.lrx"), *TINY.glob("*.t?x")):
        lines = iter((learned[0] / path.name).read_text().splitlines())
        assert all(line in lines for line in path.read_text().splitlines()), path.name


def test_files_that_gain_nothing_keep_their_times(learned):
    for name in ("apertium-eus-eng.eus.tsx", "eus-eng.prob", "apertium-eus-eng.eus-eng.t1x"):
        assert (learned[0] / name).stat().st_mtime == (TINY / name).stat().st_mtime


def test_apertiums_tools_build_it_to_the_same_output(learned, apertium):
    assert apertium(learned[0], "eus-eng", EXPECTED) == EXPECTED


def test_a_metadix_keeps_its_varieties_and_the_folder_its_other_files(apertium, tmp_path, capsys):
    pair = shutil.copytree(TINY, tmp_path / "pair")
    english = pair / "apertium-eus-eng.eng.dix"
    street = '<e lm="street"><i>street</i><par n="house__n"/></e>'
    varieties = (
        '<e alt="eng"><i>street</i><par n="any" sa="n"/></e><group alt="eng_US"><e>'
        '<p><l>road</l><r>street</r></p><par n="any" sa="n"/></e></group>'
    )
    paradigm = '<pardef n="any"><e><p><l/><r><sa/><s n="sg"/></r></p></e></pardef>\n  </pardefs>'
    text = english.read_text().replace(street, varieties).replace("</pardefs>", paradigm)
    english.rename(english.with_suffix(".metadix")).write_text(text)
    modes = (pair / "modes.xml").read_text()
    for tag in ('      <program name="lt-proc $1">', "    </pipeline>"):
        modes = modes.replace(tag, f'      <!-- <program name="cat"/> -->\n{tag}')
    american = modes[modes.index("  <mode ") :].replace('"eus-eng"', '"eus-eng_US"')
    american = american.replace("eng.autogen", "eng_US.autogen")
    (pair / "modes.xml").write_text(modes.replace("</modes>\n", american))
    out = tmp_path / "out"
    result = learn_rules(pair, out, corpora=CORPUS, direction="eus-eng")
    assert {"apertium-eus-eng.eng.metadix", "apertium-eus-eng.learned1.t1x"} < set(result.files)
    for name, content in contents(pair).items():
        lines = iter((out / name).read_bytes().splitlines())
        assert all(line in lines for line in content.splitlines()), name
    expected = FROM_THE_CORPUS | {"Aulkia kalean dago.": "The chair is in the street."}
    assert apertium(out, "eus-eng", expected) == expected
    assert load_pair(out, direction="eus-eng").translate([*expected]) == [*expected.values()]
    other = load_pair(out, direction="eus-eng_US").translate(["Aulkia kalean dago."])
    assert other == ["The chair is in the road."]
    assert "note:" not in capsys.readouterr().err


@pytest.fixture
def two_ways(tmp_path):
    """The tiny pair, with a direction that only analyses English and looks it up."""
    pair = shutil.copytree(TINY, tmp_path / "pair")
    programs = [("lt-proc", "eng-eus.automorf.bin"), ("lt-proc -p", "eus-eng.autopgen.bin")]
    pipeline = "".join(f'<program name="{a}"><file name="{b}"/></program>' for a, b in programs)
    mode = f'<mode name="eng-eus" install="yes"><pipeline>{pipeline}</pipeline></mode></modes>'
    (pair / "modes.xml").write_text((pair / "modes.xml").read_text().replace("</modes>", mode))
    return pair


@pytest.mark.parametrize(
    ("test", "text", "refused"),
    [
        ({"mode": "eng-eus", "relevant": ["morph"]}, "chair", "aulki<n> → chair<n>"),
        (
            {"mode": "eus-eng", "relevant": ["lex"], "start-step": "pretransfer"},
            "^zuhaitz<n>$",
            "zuhaitz<n> → tree<n>",
        ),
    ],
    ids=["the other direction", "an inner step"],
)
def test_a_standalone_copy_passes_the_pairs_tests(two_ways, learned, tmp_path, test, text, refused):
    (two_ways / "test").mkdir()
    (two_ways / "test/tests.json").write_text(json.dumps({"own": {"input": "in.txt", **test}}))
    (two_ways / "test/in.txt").write_text(f"{text}\n")
    run_pair_tests(two_ways, accept=True)
    result = learn_rules(two_ways, tmp_path / "out", corpora=CORPUS, direction="eus-eng")
    assert refused in [each.rule for each in learned[1].kept]
    assert refused not in [each.rule for each in result.kept]
    assert result.rules == 3
    assert [corpus.passed for corpus in run_pair_tests(tmp_path / "out").corpora] == [1]


def test_a_copy_with_two_directions_says_how_to_use_it_and_builds_both(
    two_ways, transect, program, tmp_path
):
    recipe = "eng-eus.automorf.bin: apertium-eus-eng.eng.dix\n\tlt-comp lr $< $@\n"
    (two_ways / "Makefile").write_text(f"{MAKEFILE_HEADING}eng-eus.\n\n{recipe}")
    options = ["--direction", "eus-eng", "--corpus", CORPUS, "-o", tmp_path / "out"]
    printed = transect("pair", "learn", two_ways, *options).stdout
    words = shlex.split(next(line for line in printed.splitlines() if "transect translate" in line))
    assert transect(*words[1:], stdin="Aulkia.\n").stdout == "The chair.\n"
    subprocess.run([program("make")], cwd=tmp_path / "out", check=True, capture_output=True)
    assert {"eng-eus.automorf.bin", "eus-eng.learned1.t1x.bin"} < set(contents(tmp_path / "out"))


def test_the_command_leaves_the_pair_alone(transect, tmp_path):
    pair = shutil.copytree(TINY, tmp_path / "pair")
    result = transect("pair", "learn", pair, "--corpus", CORPUS, "-o", tmp_path / "out", "--json")
    assert result.json["rules"] == 4
    assert contents(pair) == contents(TINY)
    translated = transect("translate", tmp_path / "out", stdin="Aulkia zuhaitzean dago.\n")
    assert translated.stdout == "The chair is in the tree.\n"


def test_a_folder_in_use_is_refused(tmp_path):
    pair = shutil.copytree(TINY, tmp_path / "pair")
    with pytest.raises(TransectError, match="already exists"):
        learn_rules(pair, pair, corpora=CORPUS)
    assert contents(pair) == contents(TINY)


def test_any_number_of_jobs_gives_the_same_files(learned, tmp_path):
    pairs = [tuple(line.split("\t")) for line in read_segments(CORPUS)[1:]]
    pairs += [(f"{a} aulkian dago.", f"The {b} is in the chair.") for a, b in SUBJECTS.items()]
    for jobs in (1, 2):
        learn_rules(TINY, tmp_path / str(jobs), corpora=[pairs], jobs=jobs)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_without_sources_new_entries_go_beside_the_compiled_files(compiled, apertium, tmp_path):
    result = learn_rules(compiled, tmp_path / "first", corpora=CORPUS)
    assert "eus-eng.automorf.added.dix" in result.notes[-1]
    # The compiled selection rules choose first, and leave no other translation of "buru".
    expected = EXPECTED | {"Buru zaharrak ura edan du.": "The old head has drunk the water."}
    first = translations(tmp_path / "first", FROM_THE_CORPUS)
    assert first == {source: expected[source] for source in FROM_THE_CORPUS}
    learn_rules(tmp_path / "first", tmp_path / "second", dictionaries=WORDS)
    assert translations(tmp_path / "second", expected) == expected
    assert apertium(tmp_path / "second", "eus-eng", expected) == expected


def test_learning_goes_on_from_a_learned_pair(learned, tmp_path):
    corpus = [(f"{a} etxera joan da.", f"The {b} has gone the house.") for a, b in SUBJECTS.items()]
    result = learn_rules(learned[0], tmp_path / "out", corpora=[corpus])
    assert list(result.files) == ["apertium-eus-eng.learned2.t1x"]
    expected = EXPECTED | {"Laguna etxera joan da.": "The friend has gone the house."}
    assert translations(tmp_path / "out", expected) == expected


def test_a_new_translation_in_one_context_leaves_the_default_elsewhere(apertium, tmp_path):
    corpus = [
        (f"{a} kale {eus} dago.", f"The {b} is in the {eng}.")
        for (a, b), (eus, eng) in itertools.product(
            SUBJECTS.items(),
            [("handian", "big house"), ("txikian", "small street"), ("berrian", "new street")],
        )
    ]
    learn_rules(TINY, tmp_path / "out", corpora=[corpus])
    expected = {
        "Laguna kale handietan dago.": "The friend is in the big houses.",
        "Kalea polita da.": "The street is pretty.",
    }
    assert translations(tmp_path / "out", expected) == expected
    assert apertium(tmp_path / "out", "eus-eng", expected) == expected


def test_a_default_changes_where_the_corpus_always_has_another_word(tmp_path):
    corpus = [(f"{a} kalean dago.", f"The {b} is in the town.") for a, b in SUBJECTS.items()]
    learn_rules(TINY, tmp_path / "out", corpora=[corpus])
    expected = {"Kaleak handiak dira.": "The towns are big."}
    assert translations(tmp_path / "out", expected) == expected


def test_function_words_are_replaced_and_quotes_stay_in_place(apertium, tmp_path):
    corpus = [(f"{a} mendian dago.", f"The {b} is with the mountain.") for a, b in SUBJECTS.items()]
    corpus += [(f"{a} etxean dago.", f"The {b} is in house.") for a, b in SUBJECTS.items()]
    learn_rules(TINY, tmp_path / "out", corpora=[corpus])
    sources = ["Laguna mendian dago.", "Laguna etxean dago.", 'Laguna "etxean" dago.']
    ours = translations(tmp_path / "out", sources)
    assert [*ours.values()][:2] == ["The friend is with the mountain.", "The friend is in house."]
    assert ours[sources[2]].count('"') == 2
    assert apertium(tmp_path / "out", "eus-eng", sources) == ours


def test_whole_phrases_change_places_and_the_capital_stays_in_front(apertium, tmp_path):
    places = {"etxe handian": "big house", "kale txikian": "small street", "mendian": "mountain"}
    corpus = [
        (f"{a} {eus} dago.", f"In the {eng} is the {b}.")
        for (a, b), (eus, eng) in itertools.product(SUBJECTS.items(), places.items())
    ]
    result = learn_rules(TINY, tmp_path / "out", corpora=[corpus])
    assert list(result.files) == ["apertium-eus-eng.learned1.t2x"]
    expected = {"Lagun zaharra herrian dago.": "In the town is the old friend."}
    assert translations(tmp_path / "out", expected) == expected
    assert apertium(tmp_path / "out", "eus-eng", expected) == expected


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_new_default_needs_a_second_sentence(write, tmp_path, is_listed):
    words = [write("words.csv", ["eus,eng", "kale,town"])] if is_listed else []
    learn = partial(learn_rules, TINY, dictionaries=words)
    corpus = [("Katua kalean dago.", "The cat is in the town.")]
    assert learn(tmp_path / "none", corpora=[corpus]).rules == 0
    numbered = [tuple(f"{n}. {side}" for side in corpus[0]) for n in range(10)]
    assert learn(tmp_path / "numbered", corpora=[numbered]).rules == 0
    corpus.append(("Kalea handia da.", "The town is big."))
    learn(tmp_path / "out", corpora=[corpus])
    assert translations(tmp_path / "out", ["Kaleak."]) == {"Kaleak.": "The towns."}


def test_no_reordering_strands_a_preposition():
    def proposed(reference):
        stream = parse_stream("^head<n>$ ^of<pr>$ ^police<n>$")
        tokens = [Token(word, [], frozenset([word])) for word in reference.split()]
        read = partial(word_piece, lambda unit: unit.partition("<")[0])
        found = propose_rewrites([stream] * 8, [tokens] * 8, range(8), read, of_words=True)
        return {each.addition.output for each in found if len(each.addition.pattern) == 3}

    assert (2, 0) in proposed("police head")
    assert (2, 0, 1) not in proposed("police head of")


def test_one_sentence_teaches_nothing_even_where_the_words_are_alike(tmp_path):
    corpus = [
        ("Aulkia txikia da.", "The chair is small."),
        ("Kalea handia da.", "The town is big."),
        ("Hotela berria da.", "The hotel is new."),
    ]
    assert learn_rules(TINY, tmp_path / "none", corpora=[corpus]).rules == 0
    corpus.append(("Hotelak zaharrak dira.", "The hotels are old."))
    assert learn_rules(TINY, tmp_path / "out", corpora=[corpus]).rules == 1
    expected = {"Katua hotelean dago.": "The cat is in the hotel."}
    assert translations(tmp_path / "out", expected) == expected


def test_the_pairs_own_dictionary_vouches_for_words_that_it_could_not_use(tmp_path):
    pair = shutil.copytree(TINY, tmp_path / "pair")
    entry = '<e{}><p><l>{}<s n="n"/></l><r>{}<s n="n"/></r></p></e>'.format
    added = entry("", "zaldi", "dog") + entry("", "asto", "cat")
    path = pair / "apertium-eus-eng.eus-eng.dix"
    path.write_text(path.read_text().replace("</section>", f"{added}</section>", 1))
    corpus = [("Zaldia txikia da.", "The dog is small.")]
    learn_rules(pair, tmp_path / "out", corpora=[corpus])
    expected = {"Astoa kalean dago.": "The cat is in the street."}
    assert translations(tmp_path / "out", expected) == expected


def test_endings_after_a_hyphen_are_dropped_but_other_words_stay(apertium, tmp_path):
    pair = shutil.copytree(TINY, tmp_path / "pair")
    for name, left in (("eus", ""), ("eng", ""), ("eus-eng", '<s n="guio"/>')):
        path = pair / f"apertium-eus-eng.{name}.dix"
        entry = f'<e><p><l>-{left}</l><r>-<s n="guio"/></r></p></e>'
        section = f'<section id="hyphen" type="inconditional">{entry}</section></dictionary>'
        text = path.read_text().replace("</sdefs>", '<sdef n="guio"/></sdefs>')
        path.write_text(text.replace("</dictionary>", section))
    names = ("Ford", "Bush", "Lee", "May", "Kim", "Ross", "Vann", "Sims")
    corpus = [(f"Kaixo, {name}-ek!", f"Hello, {name}!") for name in names]
    learn_rules(pair, tmp_path / "out", corpora=[corpus])
    expected = {
        "Kaixo, “Jones-ek”!": "Hello, “Jones”!",
        "Kaixo, “Berners-Lee” hip-hop!": "Hello, “Berners-Lee” hip-hop!",
    }
    assert translations(tmp_path / "out", expected, marks=False) == expected
    assert apertium(tmp_path / "out", "eus-eng", expected, "-u") == expected


def test_reserved_characters_in_a_dictionary_stay_text(write, apertium, tmp_path):
    words = write(
        "words.tsv",
        ["eus\teng", "leiho\tb&b room", "zubi\ta/b", "ate$^\tdoor", "orri\tC++", "eta\tand"],
    )
    result = learn_rules(TINY, tmp_path / "out", dictionaries=words)
    assert "No entry could be made for 3 of the dictionary's words" in result.notes[1]
    expected = {"Leihoak handiak dira.": "The b&b rooms are big."}
    assert translations(tmp_path / "out", expected) == expected
    assert apertium(tmp_path / "out", "eus-eng", expected) == expected


def test_a_sentence_that_repeats_another_with_a_word_changed_counts_as_that_one():
    sources = [
        "Click the red button to close the window.",
        "Click here.",
        "Click the green button to close the window.",
        "Close the door to keep the cat in.",
    ]
    assert Corpus(sources, sources, "en", merges_near_repeats=True).sentences == [0, 1, 0, 2]


def test_a_round_is_discarded_for_clear_harm_but_not_for_chance():
    targets = [f"the cat number {n} is here" for n in range(20)]
    wrong = [target.replace("cat", "dog") for target in targets]
    progress = HeldOutScores(Corpus(targets, targets, "en"), [*targets[:11], *wrong[11:]])
    assert not progress.is_clearly_worse([*wrong[:11], *targets[11:]])
    assert progress.is_clearly_worse(wrong)


def test_a_mode_without_a_bilingual_dictionary_is_refused(compiled, write, tmp_path):
    mode = write("eus-eng.mode", f"lt-proc {compiled / 'eus-eng.automorf.bin'}\n")
    with pytest.raises(TransectError, match="needs a bilingual dictionary"):
        learn_rules(mode, tmp_path / "out", corpora=CORPUS)


def test_a_little_real_text_teaches_rules_that_help_on_other_text(data, tmp_path):
    sources, targets = (read_segments(data / f"tatoeba-eng-eus/test.{c}") for c in ("eus", "eng"))
    learn_rules(
        "eu-en", tmp_path / "out", corpora=[zip(sources[::4], targets[::4], strict=True)], rounds=1
    )
    outputs = (load_pair(pair).translate(sources[2::4]) for pair in ("eu-en", tmp_path / "out"))
    old, new = (score(each, targets[2::4], metrics=["chrf"]).systems[0] for each in outputs)
    assert new.scores["chrf"].value > old.scores["chrf"].value


@pytest.mark.accept
@pytest.mark.parametrize(
    ("direction", "source", "target", "least_gain"),
    [("eu-en", "ref.eus", "src.eng", 1.1), ("eng-spa", "src.eng", "ref.spa", 1.1)],
)
def test_ntrex_gains(data, apertium, tmp_path, direction, source, target, least_gain):
    sources, targets = (
        read_segments(data / f"ntrex/newstest2019-{n}.txt") for n in (source, target)
    )
    corpus = list(zip(sources[1000:], targets[1000:], strict=True))
    if direction == "eu-en":
        tatoeba = (read_segments(data / f"tatoeba-eng-eus/test.{code}") for code in ("eus", "eng"))
        corpus += zip(*tatoeba, strict=True)
    out = tmp_path / "out"
    learn_rules(direction, out, corpora=[corpus], sources=[data / f"apertium/apertium-{direction}"])
    pairs = [load_pair(pair, direction=direction) for pair in (direction, out)]
    outputs = (pair.translate(sources[:1000]) for pair in pairs)
    old, new = (score(each, targets[:1000], metrics=["chrf"]).systems[0] for each in outputs)
    assert new.scores["chrf"].value - old.scores["chrf"].value >= least_gain
    for path in out.glob("*.lrx"):  # a slip in eng-spa's own rules, which would not validate
        path.write_text(path.read_text().replace("lemmau=", "lemma="))
    sample = sources[:1000:10]
    ours = load_pair(out, direction=direction).translate(sample)
    assert apertium(out, direction, sample, "-u") == dict(zip(sample, ours, strict=True))
