import random
from collections import Counter
from pathlib import Path

import pytest

from tests.suites.helpers import findings_of
from transect import TransectError, check_suite, load_suite, run_suite
from transect.methods.suites.accuracy import Tally
from transect.methods.suites.verdicts import Verdict, decide

SUITE = load_suite("english")
WORDINGS = Path(__file__).with_name("wordings.tsv").read_text("utf-8").splitlines()[1:]
each_language = pytest.mark.parametrize("language", ["de", "es", "zh", "ko"])
with_wordings = pytest.mark.parametrize("language", ["zh", "ko"])


def verdicts(language, kind):
    items = {item.id: item for item in SUITE.items}
    return Counter(
        decide(items[item_id].targets[language], text)[0]
        for item_id, code, label, text in (row.split("\t") for row in WORDINGS)
        if (code, label) == (language, kind)
    )


def translations(language):
    return [item.targets[language].translation for item in SUITE.items]


def test_it_fills_the_papers_taxonomy():
    sizes = Counter(item.phenomenon[:-1] for item in SUITE.items)
    assert len(sizes) == 34
    assert min(sizes.values()) >= 30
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


@with_wordings
def test_other_right_wordings_never_fail(language):
    found = verdicts(language, "right")
    assert not found[Verdict.FAILED]
    assert found[Verdict.PASSED] > 0.9 * found.total()


@with_wordings
def test_wrong_translations_never_pass(language):
    found = verdicts(language, "wrong")
    assert not found[Verdict.PASSED]
    assert found[Verdict.FAILED] > 0.9 * found.total()


@each_language
def test_translations_of_other_sentences_hardly_pass(language):
    texts = translations(language)
    shifted = {str(by): texts[by:] + texts[:by] for by in range(1, len(texts), 200)}
    systems = run_suite("english", outputs=shifted).systems
    assert sum(system.tally.passed for system in systems) < 0.03 * len(shifted) * len(texts)


@each_language
def test_shuffled_words_hardly_pass_a_question_about_order(language):
    chance, found = random.Random(1), Counter()
    for target in (item.targets[language] for item in SUITE.items if "order" in item.extra):
        space = "" if language == "zh" else " "
        words = target.translation.split() if space else list(target.translation)
        for _ in range(5):
            if (mixed := chance.sample(words, len(words))) != words:
                found[decide(target, space.join(mixed))[0]] += 1
    assert found[Verdict.PASSED] < 0.08 * found.total()


@pytest.mark.parametrize("language", ["de", "zh", "fr"])
def test_copies_and_empty_outputs_fail(language):
    idle = {"copy": SUITE.sources, "silent": [""] * len(SUITE.items)}
    idle["refusing"] = ["I'm sorry, but I cannot translate this text."] * len(SUITE.items)
    for system in run_suite("english", idle, langs=f"en-{language}").systems:
        assert system.tally.failed >= 0.99 * len(SUITE.items)


@pytest.mark.parametrize(
    ("output", "langs"),
    [
        ("Voici une phrase écrite en français.", None),
        ("Voici une phrase.", "en-fr"),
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
