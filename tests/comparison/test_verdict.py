import numpy as np
import pytest

from benchmarks import verdict as benchmark
from benchmarks.rated import rated_set
from transect import MeanMetric, TestSet, evaluate
from transect.methods.comparison.chosen_metrics import names_people
from transect.methods.comparison.people_chance import FITTED
from transect.methods.comparison.scoring import Scorer
from transect.methods.comparison.settings import Scoring
from transect.methods.comparison.verdict_rules import reach_verdict

_RNG = np.random.default_rng(0)
REFERENCES = [" ".join(f"{word:x}" for word in _RNG.integers(1 << 24, size=12)) for _ in range(200)]


def garbled(share, seed):
    """The references with about this share of their words wrong."""
    rng = np.random.default_rng(seed)
    return [
        " ".join("z" * len(word) if rng.random() < share else word for word in line.split())
        for line in REFERENCES
    ]


GOOD, NEARLY, POOR = garbled(0.2, 1), garbled(0.22, 2), garbled(0.5, 3)


def verdict_on(systems, segments=200, errors=None, **settings):
    outputs = {name: lines[:segments] for name, lines in systems.items()}
    scorer = Scorer(
        TestSet(references={"A": REFERENCES[:segments]}), [*outputs], Scoring(**settings)
    )
    measurements = {each.name: each for each in scorer.measurements(outputs)}
    scores = scorer.compare(outputs, measurements.values())
    return reach_verdict(scorer, outputs, measurements, scores, errors)


def test_a_clear_lead_is_called_and_a_close_one_is_left_to_people():
    evaluation = evaluate({"poor": POOR, "good": GOOD, "nearly": NEARLY}, REFERENCES)
    verdict = evaluation.to_data()["verdict"]
    assert (verdict["basis"], verdict["shortlist"]) == ("chrf", ["good", "nearly"])
    assert verdict["better"] == [["good", "poor"], ["nearly", "poor"]]
    assert (
        evaluation.findings[0] == "No clear winner: good or nearly could be people's first choice."
    )
    assert verdict["judgments"] == 400 and "about 400 judgments" in verdict["to_settle"]


def test_a_significant_lead_that_people_often_go_against_is_not_called():
    pair = verdict_on({"good": GOOD, "less": garbled(0.255, 4)}).pair("good", "less")
    assert pair.gain.low > 0 and 0.5 < pair.chance < 0.85
    assert pair.doubt == "people"


def test_a_smaller_test_set_gives_a_lower_chance_for_the_same_lead():
    chances = [verdict_on({"a": REFERENCES, "b": POOR}, n).pairs[0].chance for n in (2, 5, 200)]
    assert chances[0] < chances[1] < chances[2] == 0.99


def test_a_concise_system_does_not_lose_to_long_nonsense():
    concise = [line[: len(line) * 6 // 10] for line in REFERENCES]
    assert verdict_on({"nonsense": garbled(0.9, 5), "concise": concise}).winner == "concise"


def test_two_versions_get_their_changes_and_no_claim_about_people():
    new = [*POOR[:40], *GOOD[40:]]
    evaluation = evaluate({"old": GOOD, "new": new}, REFERENCES, fail_if_worse=True)
    verdict, [versions] = evaluation.verdict, evaluation.verdict.versions
    assert (verdict.better, verdict.pairs[0].chance) == ([], None)
    assert versions.changed == [*range(1, 41)] and len(versions.lower) > 30
    assert verdict.headline.startswith("new differs from old in 40 segments")
    assert evaluation.gate_failures and verdict.judgments == 80


def test_a_leader_with_more_errors_is_not_called_better():
    verdict = verdict_on({"good": GOOD, "poor": POOR}, errors={"good": range(1, 13), "poor": [1]})
    assert verdict.better == []
    assert verdict.how_sure.endswith("But it has errors in 12 segments, against 1.")


class Learned(MeanMetric):
    name, kind = "learned", "learned"

    def score_segments(self, sources, outputs, references):
        return [output.count("z") for output in outputs]


def test_a_learned_metric_comes_before_chrf_and_borrows_no_rate():
    verdict = verdict_on({"good": GOOD, "poor": POOR}, metrics=["chrf", Learned()])
    assert (verdict.basis, verdict.better) == ("learned", [("poor", "good")])
    assert verdict.pairs[0].chance is None
    assert verdict.headline == "poor scores better than good on learned."
    assert verdict.how_sure.endswith("people agree with learned has not been measured here.")


def test_people_come_first_and_each_metric_is_held_against_them():
    systems = {"good": GOOD, "poor": POOR}
    ratings = {name: [-line.count("z") for line in lines] for name, lines in systems.items()}
    verdict = verdict_on(systems, metrics=[Learned(), "chrf"], segment_scores={"human": ratings})
    assert verdict.headline == "People rate good above poor."
    contrary, chrf = verdict.metric_agreement
    assert (contrary.pairs_agreed, contrary.segments.value, contrary.same_first) == (0, 0, False)
    assert (chrf.clear_pairs_agreed, chrf.same_first) == (1, True) and chrf.segments.low > 0.9


def test_which_names_are_peoples():
    assert all(map(names_people, ["human", "MQM", "esa_scores", "human-DA", "ratings"]))
    assert not any(map(names_people, ["gemba-mqm", "wmt22-comet-da", "data", "llm_ratings"]))


def test_the_shortlist_holds_peoples_first_where_chrf_puts_it_second(data):
    rated = rated_set(data / "rated/wmt24.en-cs")
    verdict = benchmark.Scored(rated).verdict()
    assert verdict.shortlist[0] != rated.first in verdict.shortlist


@pytest.mark.parametrize("samples", [0, pytest.param(10, marks=pytest.mark.accept)])
def test_the_verdict_holds_on_sets_left_out(data, samples):
    sets = benchmark.scored_sets(with_checks=bool(samples))
    fitted = benchmark.fit([signals for each in sets for signals in each.signals()])
    assert (*FITTED.weights, FITTED.spread) == pytest.approx((*fitted.weights, fitted.spread), 0.01)
    trials = list(zip(sets, benchmark.models_without_each(sets), strict=True))
    whole = benchmark.outcome([(each.rated, each.verdict(model)) for each, model in trials])
    assert whole.called >= whole.pairs / 4 and whole.shortlist_share < 0.7
    rng, outcomes = np.random.default_rng(0), [whole]
    for size in benchmark.SIZES if samples else ():
        outcomes.append(benchmark.outcome(benchmark.on_samples(trials, size, samples, rng)))
    for outcome in outcomes:
        assert outcome.agreed >= 0.92 * outcome.called
        assert outcome.held_first >= 5 / 6 * outcome.sets
        assert all(abs(stated - observed) <= 0.08 for _, stated, observed in outcome.bands)


def test_an_open_verdict_says_what_a_winner_needs_and_what_would_settle_it(tmp_path):
    systems = {"good": GOOD, "less": garbled(0.255, 4)}
    sources = [f"Sentence {'x' * number}" for number in range(200)]
    evaluation = evaluate(systems, REFERENCES, sources=sources, skip="coverage", out=tmp_path)
    assert evaluation.findings[1].endswith("and a winner needs 85%.")
    assert '<a href="#next">a study of about 400 judgments</a>' in evaluation.to_html()


@pytest.mark.parametrize(("rated", "judgments"), [(20, 400), (200, None)])
def test_no_study_is_suggested_that_people_have_already_done(rated, judgments):
    def ratings(first):
        return [(first + number) % 2 if number < rated else None for number in range(200)]

    scores = {"human": {"good": ratings(0), "nearly": ratings(1)}}
    evaluation = evaluate({"good": GOOD, "nearly": NEARLY}, REFERENCES, segment_scores=scores)
    assert (evaluation.verdict.rated, evaluation.verdict.judgments) == (rated, judgments)
    assert ("already rated 200 segments" in evaluation.to_text()) == (judgments is None)


def test_a_report_without_references_says_that_it_ranks_nothing():
    outputs = {"a": ["Ja."], "b": ["Jawohl."]}
    evaluation = evaluate(outputs, sources=["Yes."], langs="en-de", skip="coverage")
    assert evaluation.verdict is None and "no system is called better" in evaluation.to_text()
