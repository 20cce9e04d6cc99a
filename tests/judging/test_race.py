"""The allocation's promises, on simulated judges and on replayed ratings."""

import numpy as np
import pytest

import transect
from benchmarks.find_best import NULL_STUDIES, false_winners
from transect import TestSet as Segments
from transect.judging.race import Course, Race


@pytest.mark.parametrize("study", NULL_STUDIES)
def test_equal_systems_seldom_get_a_winner_though_the_owner_always_looks(study):
    assert false_winners(study, systems=2, budget=150, runs=60) <= 0.05


def run(quality, hints, budget, seed):
    rng, count = np.random.default_rng(seed), len(quality)
    ones = np.ones(500, dtype=np.intp)
    race = Race(Course(np.tile(range(count), (500, 1)), ones, ones, budget, 100, np.array(hints)))
    while deal := race.deal():
        scores = np.full(count, np.nan)
        scores[deal.systems] = (quality + rng.normal(0, 10, count))[deal.systems]
        race.record([deal], scores[None] - rng.choice([0, 30]))
    return race


def test_a_metric_that_ranks_the_best_last_does_not_decide():
    quality, hints = np.array([70, 70, 70, 76]), [0.6, 0.6, 0.6, -1.7]
    assert (
        sum(run(quality, hints, 200, seed).standing().ranking[0] == 3 for seed in range(20)) >= 19
    )


def test_systems_that_are_plainly_out_leave_the_shortlist_while_two_stay_level():
    races = [run(np.array([80, 80, 55, 55]), [0] * 4, 400, seed) for seed in range(10)]
    assert all(sorted(race.standing().shortlist) == [0, 1] for race in races)


def test_intervals_hold_the_true_lead_where_the_race_stopped():
    leads = [run(np.array([80, 70]), [0, 0], 300, seed).lead(0, 1) for seed in range(20)]
    assert all(0 < lead.low < 10 < lead.high and count < 100 for lead, count in leads)


def study(write, quality, size=120):
    rng = np.random.default_rng(0)
    rows = [
        f"{name},{n + 1},{mean + rng.normal(0, 12):.0f}"
        for name, mean in quality.items()
        for n in range(size)
    ]
    systems = {name: [f"{name} {n}" for n in range(size)] for name in quality}
    sources = Segments(sources=[f"source {n}" for n in range(size)])
    return write("ratings.csv", ["system,segment,score", *rows]), sources, systems


def test_a_replay_beats_an_even_spread_within_its_budget(write):
    quality = {"best": 64, "near": 60, **{f"far{n}": 45 for n in range(8)}}
    given = study(write, quality)
    found = transect.replay(*given, budget=150, runs=80)
    assert sum(found.picks.values()) == sum(found.even.picks.values()) == 80
    assert found.picks["best"] > found.even.picks["best"] and found.regret < found.even.regret
    assert found.judgments <= 150 == found.even.judgments
    assert "With 150 judgments" in found.to_text()
    lowest = transect.replay(*given, budget=150, runs=5, lower_is_better=True)
    assert lowest.picks["best"] == lowest.picks["near"] == 0


def test_a_replay_sees_only_what_it_pays_for(write):
    """One rating in a hundred decides the study, so a run of five segments must mostly miss it."""
    rows = [f"a,{n},50\nb,{n},{1000 if n == 7 else 49}" for n in range(1, 101)]
    systems = {name: [f"{name} {n}" for n in range(100)] for name in "ab"}
    sources = Segments(sources=[f"source {n}" for n in range(100)])
    ratings = write("ratings.csv", ["system,segment,score", *rows])
    found = transect.replay(ratings, sources, systems, budget=10, runs=200)
    assert next(iter(found.means)) == "b" and 0 < found.picks["b"] < 25
