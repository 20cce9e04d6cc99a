from collections import Counter, defaultdict

import pytest

from tests.gisting.conftest import EXAMPLES
from tests.servers import ChatServer, chat_error
from transect import SystemOptions, TestSet, TransectError, gist_power, make_gist_study
from transect.cli.gist_summaries import new_study_text
from transect.judging.campaigns import Settings

SOURCES = [f"Source {'abcdefghij'[n // 10]}{'abcdefghij'[n % 10]}" for n in range(100)]
REFERENCES = [f"Grüne Vögel singen Lied{source[-2:]}." for source in SOURCES]


def test_gaps_are_the_same_under_every_hint_and_each_hint_shows_its_own(make):
    study = make(["careful", "literal"], density="20,50", problems=12, informants=12).study
    plan, sentences = study.plan(Settings()), {s.id: s for s in study.sentences}
    gaps = defaultdict(set)
    for task in plan.tasks:
        hint, system, density = task.secret["condition"]
        sentence = sentences[task.item]
        gaps[task.item, density].add(tuple(task.extra["pieces"]))
        assert task.source == (sentence.source if hint in ("source", "both") else "")
        assert task.output == (sentence.translations[system] if hint in ("mt", "both") else "")
        assert not task.reference
    assert {len(ways) for ways in gaps.values()} == {1}
    assert Counter(n for place in plan.places for n in place) == dict.fromkeys(range(144), 1)


def test_outputs_stay_in_line_with_their_references(make):
    lines = (EXAMPLES / "careful.de").read_text().splitlines()
    for sentence in make().study.sentences:
        assert sentence.translations == {"careful": lines[int(sentence.id) - 1]}


def test_the_seed_decides_the_study_but_never_the_links(make):
    first, again, other = make(), make(), make(seed=1)
    assert first.study == again.study
    assert first.study.sentences != other.study.sentences
    assert first.join_path != again.join_path


def test_only_the_drawn_sentences_are_translated(db):
    asked = []
    made = make_gist_study(
        {"echo": lambda texts: asked.extend(texts) or texts},
        REFERENCES,
        sources=SOURCES,
        langs="en-de",
        db=db,
    )
    assert asked == [sentence.source for sentence in made.study.sentences]
    design = made.study.design
    assert (len(asked), design.problems, design.informants) == (32, 32, 24)
    assert 0.05 < made.detectable < 0.3


def test_repeats_blanks_and_copies_are_passed_over(db):
    sources = [*SOURCES[:4], "Another source", "", "Blank", "Kleine Hunde bellen laut"]
    references = [*REFERENCES[:4], REFERENCES[0].upper(), REFERENCES[9], "", sources[-1]]
    study = make_gist_study([sources], references, sources=sources, langs="en-de", db=db).study
    assert sorted(s.reference.casefold() for s in study.sentences) == [
        reference.casefold() for reference in REFERENCES[:4]
    ]


def test_every_document_gives_a_sentence_before_any_gives_two(db):
    documents = ["long"] * 93 + list("abcdefg")
    test_set = TestSet("", SOURCES, {"r": REFERENCES}, {"own": SOURCES}, documents)
    study = make_gist_study([], test_set, langs="en-de", db=db, problems=8).study
    assert len({documents[int(sentence.id) - 1] for sentence in study.sentences}) == 8


def test_a_failed_request_never_becomes_an_empty_hint(db):
    def reply(prompt):
        return chat_error(400) if len(server.requests) == 3 else "Hallo"

    options = SystemOptions(retries=0, concurrency=1, languages="en-de")
    with ChatServer(reply) as server, pytest.raises(TransectError, match="No study was made"):
        make_gist_study([server.spec], REFERENCES, sources=SOURCES, db=db, options=options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"problems": 32}, "needs 32 sentences, but only"),
        ({"hints": "mt,gloss"}, "the hints are none, source, mt, both"),
        ({"gaps": "hard"}, "`gaps` is random"),
        ({"informants": 0}, "`informants` must be 1 or more"),
        ({"informants": ["ana", "ana"]}, "same name"),
        ({"density": 100, "non_adjacent": True}, "non-adjacent"),
        ({"analyser": "eu-en"}, "reads Basque, but the gaps are made in the references"),
    ],
)
def test_a_study_that_cannot_be_made_says_why(make, options, message):
    with pytest.raises(TransectError, match=message):
        make(**options)


def test_the_command_needs_no_languages_and_states_the_denominator(transect, db):
    files = "-s", EXAMPLES / "source.en", "-r", EXAMPLES / "reference.de"
    printed = transect("gist", "make", *files, "--system", EXAMPLES / "free.de", "--db", db).stdout
    assert "Density 20% of each sentence's content words" in printed
    assert "stopwords-iso (de)" in printed
    assert "http://127.0.0.1:8000/join/" in printed
    assert "no answers to score" in transect("gist", "score", "--db", db, status=2).stderr


def test_references_in_the_source_language_are_refused(make):
    with pytest.raises(TransectError, match="should be English, but look like German"):
        make(langs="de-en")
    assert make(langs="de-en", stop_words=["der"]).study.design.target_language == "en"
    # Luxembourgish has no list of stop words by which to tell it from German.
    assert make(langs="en-lb").study.design.target_language == "lb"


def test_a_tiny_study_promises_nothing(make):
    printed = new_study_text(make(problems=4), "")
    assert "too small" in printed
    assert "four times in five" not in printed


def test_power_simulates_the_study_that_would_be_made(db):
    design = {"density": range(10, 100, 10)}
    texts = {"sources": SOURCES, "langs": "en-de", "db": db}
    made = make_gist_study([SOURCES], REFERENCES, sentences=72, **texts, **design)
    simulated = gist_power(50, sentences=72, runs=10, **design).scenario
    assert made.study.design.problems == simulated.problems == 36
