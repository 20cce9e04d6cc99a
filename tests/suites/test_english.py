from collections import Counter
from pathlib import Path

import pytest

from benchmarks.suites import other_wordings, shuffled_verdicts
from tests.suites.helpers import findings_of
from transect import TransectError, check_suite, evaluate, load_suite, run_suite, save_suite
from transect.methods.suites.accuracy import Tally
from transect.methods.suites.languages import choose_language
from transect.methods.suites.patterns import matched_spans
from transect.methods.suites.verdicts import Basis, Verdict, decide, decide_all

SUITE = load_suite("english")
WORDINGS = Path(__file__).with_name("wordings.tsv").read_text("utf-8").splitlines()[1:]
each_language = pytest.mark.parametrize("language", ["de", "es", "zh", "ko"])
FRENCH = "Nous avons acheté du pain et des pommes au marché ce matin."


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


@each_language
def test_other_right_wordings_never_fail(language):
    found = verdicts(language, "right")
    assert not found[Verdict.FAILED]
    assert found[Verdict.PASSED] > 0.9 * found.total()


@each_language
def test_wrong_translations_never_pass(language):
    found = verdicts(language, "wrong")
    assert not found[Verdict.PASSED]
    assert found[Verdict.FAILED] > 0.9 * found.total()


@each_language
def test_translations_of_other_sentences_hardly_pass(language):
    texts = translations(language)
    shifted = {str(by): texts[by:] + texts[:by] for by in range(1, len(texts), 200)}
    systems = run_suite("english", outputs=shifted).systems
    assert sum(system.tally.passed for system in systems) < 0.01 * len(shifted) * len(texts)


@each_language
def test_shuffled_words_fail_a_question_about_order(language):
    found = shuffled_verdicts(language, draws=2)
    about_order = found[:, [item.is_about_order for item in SUITE.items]]
    assert (about_order == Verdict.PASSED).mean() < 0.08
    assert (about_order == Verdict.FAILED).mean() > 0.75
    assert (found == Verdict.PASSED).mean() < 0.2


@each_language
def test_shuffled_words_do_not_pass_with_the_full_stop_in_place(language):
    about_order = [item.is_about_order for item in SUITE.items]
    found = shuffled_verdicts(language, 2, keeps_the_end=True)
    assert (found[:, about_order] == Verdict.PASSED).mean() < 0.01
    others = other_wordings(language)
    found = shuffled_verdicts(language, 2, True, others)
    tried = [is_order and bool(text) for is_order, text in zip(about_order, others, strict=True)]
    assert (found[:, tried] == Verdict.PASSED).mean() < 0.08


def test_a_lead_that_rests_on_listed_wordings_says_so():
    listed = translations("de")
    senses = [item.phenomenon[-2] == "Word sense ambiguity" for item in SUITE.items]
    free = [f"Anders gesagt {n}." if senses[n] else text for n, text in enumerate(listed)]
    silent = ["" if senses[n] else text for n, text in enumerate(listed)]
    result = run_suite("english", outputs={"listed": listed, "free": free})
    findings = " ".join(findings_of(result))
    assert "Its lead over free rests on outputs that only lack a listed wording" in findings
    assert "Word sense ambiguity, but that rests on outputs" in findings
    assert "beyond chance" not in findings.lower()
    assert "† Within chance" in result.to_text()
    assert result.to_data()["tests"][0]["rests_on_wordings"]

    result = run_suite("english", outputs={"listed": listed, "silent": silent})
    assert "it beats silent beyond chance" in " ".join(findings_of(result))
    assert "†" not in result.to_text()


def test_a_converted_copy_gives_the_same_verdicts(tmp_path):
    save_suite(SUITE, tmp_path / "copy.json")
    outputs = {"s": [text or "Etwas ganz anderes." for text in other_wordings("de")]}
    built_in, copy = (
        run_suite(suite, outputs=outputs, langs="en-de").verdicts
        for suite in ("english", tmp_path / "copy.json")
    )
    assert (built_in.bases == copy.bases).all()
    assert (built_in.verdicts == copy.verdicts).all()


@pytest.mark.parametrize(
    ("item", "output", "verdict", "basis"),
    [
        ("noun-01", "Ohne Brille kann ich nicht lesen", Verdict.PASSED, Basis.PATTERN),
        ("noun-01", "Brille lesen. nicht ich kann", Verdict.OPEN, Basis.SCATTERED),
        ("noun-01", "Ohne Brille kann ich es es es.", Verdict.FAILED, Basis.GARBLED),
        ("noun-01", "Ohne meine Gläser kann ich nicht lesen.", Verdict.FAILED, Basis.PATTERN),
        ("noun-01", "Ohne meine Becher kann ich nicht lesen.", Verdict.FAILED, Basis.NO_WORDING),
        ("voice-13", "Die Katze wurde von der Maus gemalt.", Verdict.OPEN, Basis.NO_EVIDENCE),
        ("voice-13", "Die Katze gejagt von der Maus wurde.", Verdict.OPEN, Basis.SCATTERED),
        ("voice-13", "Die Katze gejagt. wurde von der Maus", Verdict.FAILED, Basis.GARBLED),
        ("voice-13", "Die Maus wurde von der Katze gejagt.", Verdict.FAILED, Basis.PATTERN),
        ("symbol-06", "Dr. Lee wohnt in der Maple Street", Verdict.PASSED, Basis.PATTERN),
        ("idioms-01", "Die Prüfung war ein Stück Kuchen.", Verdict.FAILED, Basis.PATTERN),
        ("idioms-01", "Die Prüfung fiel mir in den Schoß.", Verdict.OPEN, Basis.NO_EVIDENCE),
        ("idioms-01", "Das exam fiel mir in den Schoß.", Verdict.FAILED, Basis.CHECK),
        ("idioms-01", "Die Prüfung war ein piece davon.", Verdict.OPEN, Basis.NO_EVIDENCE),
    ],
)
def test_each_verdict_says_what_it_rests_on(item, output, verdict, basis):
    at = SUITE.positions()[item]
    outputs = [output if n == at else None for n in range(len(SUITE.items))]
    found = decide_all(SUITE, "de", {"s": outputs})
    assert (found.verdicts[0, at], found.bases[0, at]) == (verdict, basis)


def test_failures_that_only_lack_a_wording_are_counted_apart():
    outputs = translations("de")
    outputs[SUITE.positions()["noun-01"]] = "Ohne meine Becher kann ich nicht lesen."
    outputs[SUITE.positions()["idioms-01"]] = "Die Prüfung war ein Stück Kuchen."
    findings = " ".join(findings_of(run_suite("english", {"s": outputs})))
    assert "Of the 2 failures of s, 1 failed only for lack" in findings


def test_a_weak_finer_phenomenon_is_named_with_its_category():
    is_idiom = [item.phenomenon[-2:] == ("Idioms", "Verb phrases") for item in SUITE.items]
    outputs = [
        "" if fails else text for fails, text in zip(is_idiom, translations("es"), strict=True)
    ]
    (fix,) = run_suite("english", {"s": outputs}).document().fixes
    assert fix.name.text == "Idioms > Verb phrases"


def test_the_words_that_decided_are_marked():
    target = SUITE.items[SUITE.positions()["idioms-01"]].targets["de"]
    output = "Die Prüfung war ein Kuchen."
    spans = matched_spans((target.pass_pattern, target.fail_pattern), output)
    assert [output[start:end] for start, end in spans] == ["Kuchen"]


def recommends_the_suite(language, **options):
    texts = translations(language)[:40] if language in SUITE.languages else [FRENCH] * 40
    result = evaluate({"s": texts}, texts, sources=SUITE.sources[:40], skip="coverage", **options)
    return any("suite sources english" in step.command for step in result.next_steps)


@pytest.mark.parametrize(("language", "expected"), [("es", True), ("ko", True), ("fr", False)])
def test_evaluate_recommends_it_only_for_its_languages(language, expected):
    assert recommends_the_suite(language, langs=f"en-{language}") == expected


def test_german_and_spanish_are_told_apart_by_their_words():
    for language in ("de", "es"):
        assert choose_language(SUITE, None, translations(language)[100:140]) == language
    assert choose_language(SUITE, None, [FRENCH] * 40) == "fr"


@pytest.mark.parametrize("language", ["de", "zh", "fr"])
def test_copies_and_empty_outputs_fail(language):
    idle = {"copy": SUITE.sources, "silent": [""] * len(SUITE.items)}
    idle["refusing"] = ["I'm sorry, but I cannot translate this text."] * len(SUITE.items)
    for system in run_suite("english", idle, langs=f"en-{language}").systems:
        assert system.tally.failed == len(SUITE.items)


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
