"""Scores where different people rated the systems."""

import numpy as np

from benchmarks.strictness import false_leads
from tests.judging.test_find_best import material, opinion
from transect import campaign_status, evaluate

QUALITY = {"old": 80, "new": 80}


def reuse(campaign, size, second):
    given = material(QUALITY, size)
    first = campaign(given["sources"], {"old": given["systems"]["old"]}, judges=["Ana"])
    first[0].finish(opinion(QUALITY))
    later = campaign(**given, judges=[second], name="later")
    later[0].finish(opinion(QUALITY, 25 if second != "Ana" else 0, seed=1))
    return later, campaign_status(later.db, "later")


def test_a_strict_judge_of_the_new_system_is_not_taken_for_a_poor_system(campaign):
    later, status = reuse(campaign, 48, "Bo")
    assert later.made.links[0].tasks == 48 + 12
    old, new = (each["scores"] for each in status.to_data()["results"]["systems"])
    assert old["unadjusted"]["value"] - new["unadjusted"]["value"] > 15
    assert abs(old["human"]["value"] - new["human"]["value"]) < 4
    assert status.to_data()["verdict"]["better"] == []

    given = material(QUALITY, 48)
    systems, sources = given["systems"], given["sources"]
    result = evaluate(
        systems,
        [*systems["old"][:24], *systems["new"][24:]],
        sources=sources,
        db=later.db,
        skip="coverage",
    )
    assert result.verdict.evidence == "people" and not result.verdict.better
    assert [each.metric for each in result.verdict.metric_agreement] == ["bleu", "chrf"]
    assert "later" in result.to_html()


def test_with_nothing_in_common_between_the_judges_no_winner_is_called(campaign):
    _, status = reuse(campaign, 15, "Bo")
    assert status.findings.verdict.better == []
    assert "rated by other people" in status.to_text()


def test_the_same_judge_is_asked_nothing_twice_and_needs_no_allowance(campaign):
    later, status = reuse(campaign, 40, "Ana")
    assert later.made.links[0].tasks == 40
    assert list(status.to_data()["results"]["signatures"]) == ["human"]


def test_the_intervals_allow_for_the_doubt_in_a_judges_strictness():
    plain, adjusted = false_leads(np.random.default_rng(0), segments=100, runs=40)
    assert plain > 0.9 and adjusted <= 0.1
