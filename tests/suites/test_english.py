from collections import Counter

import pytest

from tests.suites.helpers import findings_of
from transect import TransectError, check_suite, load_suite, run_suite
from transect.methods.suites.accuracy import Tally
from transect.methods.suites.formats.english import english_entries
from transect.methods.suites.verdicts import Verdict, decide

SUITE = load_suite("english")
ENTRIES = [entry for _, _, entry in english_entries()]
each_language = pytest.mark.parametrize("language", ["zh", "ko"])


def verdicts(language, wordings):
    return Counter(
        decide(item.targets[language], text)[0]
        for item, entry in zip(SUITE.items, ENTRIES, strict=True)
        for text in wordings(entry[language])
    )


def translations(language):
    return [item.targets[language].translation for item in SUITE.items]


def test_it_fills_the_papers_taxonomy():
    sizes = Counter(item.phenomenon for item in SUITE.items)
    assert len(sizes) == 34
    assert min(sizes.values()) >= 12
    assert "model-written" in SUITE.description
    assert check_suite(SUITE) == []


def test_questions_suit_any_target_language():
    for item in SUITE.items:
        assert item.question.isascii()
        assert item.question.endswith("?")
        assert not {"Korean", "Chinese"} & set(item.question.split())


@each_language
def test_model_translations_pass_and_the_language_is_recognised(language):
    result = run_suite("english", {"model": translations(language)}, weights="english")
    assert result.verdicts.language == language
    assert result.systems[0].tally == Tally(len(SUITE.items), 0, 0)
    assert result.systems[0].overall.weighted.value == pytest.approx(1)


@each_language
def test_other_right_wordings_never_fail(language):
    found = verdicts(language, lambda fields: fields["right"])
    assert not found[Verdict.FAILED]
    assert found[Verdict.PASSED] > 0.9 * found.total()


@each_language
def test_wrong_translations_never_pass(language):
    found = verdicts(language, lambda fields: fields["wrong"])
    assert not found[Verdict.PASSED]
    assert found[Verdict.FAILED] > 0.9 * found.total()


@each_language
def test_translations_of_other_sentences_hardly_pass(language):
    texts = translations(language)
    shifted = {str(by): texts[by:] + texts[:by] for by in range(1, len(texts), 20)}
    systems = run_suite("english", outputs=shifted).systems
    assert sum(system.tally.passed for system in systems) < 0.01 * len(shifted) * len(texts)


@each_language
def test_copies_and_empty_outputs_fail(language):
    idle = {"copy": SUITE.sources, "silent": [""] * len(SUITE.items)}
    for system in run_suite("english", idle, langs=f"en-{language}").systems:
        assert system.tally.failed == len(SUITE.items)


@pytest.mark.parametrize(
    ("output", "langs"),
    [
        ("Das ist ein Satz.", None),
        ("Das ist ein Satz.", "en-de"),
        ("這種藥每天服用兩次。", None),
        ("这种药每天服用两次。", "en-zh_TW"),
        ("この薬を一日二回飲んでください。", None),
    ],
)
def test_other_languages_stay_open(output, langs):
    result = run_suite("english", {"s": [output] * len(SUITE.items)}, langs=langs)
    assert result.systems[0].tally.open == len(SUITE.items)
    assert "stay open" in findings_of(result)[-1]


def test_the_source_language_must_be_english():
    with pytest.raises(TransectError, match="are in en"):
        run_suite("english", {"s": SUITE.sources}, langs="de-zh")
