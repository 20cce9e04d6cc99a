"""The checks within `evaluate`: rates, paired tests, the gate and the report."""

import numpy as np
import pytest

import transect
from transect.stats.proportions import wilson_interval

SOURCES = [f"Room {100 + n} is free today." for n in range(60)]
GOOD = [f"Zimmer {100 + n} ist heute frei." for n in range(60)]


def with_wrong_numbers(positions):
    return [text.replace(" 1", " 7") if at in positions else text for at, text in enumerate(GOOD)]


def evaluate(systems, references=None, **more):
    return transect.evaluate(
        systems, references, sources=SOURCES, langs="en-de", skip=["coverage"], **more
    )


def test_with_no_references_the_checks_lead_the_report(tmp_path, page):
    found = evaluate({"old": GOOD, "new": with_wrong_numbers(range(12))}, out=tmp_path)
    assert found.findings[0] == "The checks found errors in 12 of 120 outputs, all from new."
    assert found.findings[1].startswith("new has significantly more errors than old.")
    rate = found.to_data()["checks"]["systems"][1]["per_1000"]["number"]
    low, high = wilson_interval(12, 60)
    assert [rate["value"], rate["low"], rate["high"]] == pytest.approx(
        [200, 1000 * low, 1000 * high]
    )
    assert found.to_data()["weak_points"]["new"]["errors"][0]["segments"] == list(range(1, 13))

    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("link", name="Wrong numbers").first.click()
    page.get_by_text("number: The number “100” became “700”.").wait_for()


def test_the_gate_fails_on_wrong_numbers_that_the_scores_reward():
    references = [f"Das Zimmer {100 + n} ist am heutigen Tag noch zu haben." for n in range(60)]
    wrong = [text.replace(" 1", " 7") for text in references]
    found = evaluate({"rival": GOOD, "new": wrong}, references, fail_if_worse=True)
    assert found.best_first[0] == "new"
    assert found.gate_failures == [
        "new has 1000.0 more number errors than rival for each 1,000 segments (adjusted p < 0.001)."
    ]


@pytest.mark.parametrize(
    ("old", "new"), [(range(12), ()), ((), range(3)), (range(9), range(9, 20))]
)
def test_the_gate_passes_fewer_errors_and_chance(old, new):
    systems = {"old": with_wrong_numbers(old), "new": with_wrong_numbers(new)}
    assert not evaluate(systems, fail_if_worse=True).gate_failures


def test_errors_in_one_document_are_one_piece_of_evidence():
    systems = {"old": GOOD, "new": with_wrong_numbers(range(10))}
    documents = [0] * 10 + list(range(1, 51))
    apart, together = (evaluate(systems, documents=each).checks.rates for each in (None, documents))
    assert apart.change("new").significant and not together.change("new").significant
    assert together.rates["new"]["any"].high > apart.rates["new"]["any"].high


def test_equal_systems_seldom_fail_the_gate():
    random = np.random.default_rng(0)

    def system():
        return with_wrong_numbers(set(np.flatnonzero(random.random(60) < 0.3).tolist()))

    runs = (transect.check([system(), system()], SOURCES, langs="en-de") for _ in range(100))
    assert sum(bool(checks.regressions()) for checks in runs) <= 5


def test_a_common_error_of_a_rival_comes_before_a_lone_one_of_the_first():
    refusing = ["I'm sorry, but I cannot translate that."] * 8 + GOOD[8:]
    fixes = evaluate({"first": with_wrong_numbers([0]), "rival": refusing}).document().fixes
    assert [(fix.system, fix.name) for fix in fixes] == [
        ("rival", "Refusals"),
        ("first", "Wrong numbers"),
    ]
