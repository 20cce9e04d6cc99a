from itertools import islice

import numpy as np
import pytest

from benchmarks.coverage import estimator, halves
from tests.sizes import short_and_long
from transect.methods.coverage.choosing_sentences import TestSentence, sentences_wanted
from transect.methods.coverage.database import Database, Entry
from transect.methods.coverage.grammatical import Design, Sample
from transect.methods.coverage.unfolding import Level

DRAWS = 300


@pytest.fixture(scope="module")
def study():
    """Zipf's law over 600 structures, of which the rare ones fail far more often."""
    entries = {str(rank): Entry(("active-voice",), 1 + 600 // rank) for rank in range(1, 601)}
    database = Database(Level.CLAUSE, structures=entries)
    names = [name for name, n in sentences_wanted(database, None).items() for _ in range(n)]
    design = Design(database, [TestSentence(name, str(at), ()) for at, name in enumerate(names)])
    chances = np.where(np.array(names, dtype=int) <= 40, 0.9, 0.35)
    return design, np.random.default_rng(0).binomial(2, chances) / 2


def estimates(study, signals=(), asked=100, answered=100):
    design, credits = study
    rng, found = np.random.default_rng(1), []
    for _ in range(DRAWS):
        chosen = design.order(rng)[:asked]
        drawn = np.isin(np.arange(len(credits)), chosen)
        seen = np.isin(np.arange(len(credits)), rng.permutation(chosen)[:answered])
        sample = Sample(drawn, np.zeros_like(drawn))
        found.append(design.estimate(np.where(seen, credits, np.nan), signals, sample))
    truth = design.estimate(credits).value
    assert np.mean([each.value for each in found]) == pytest.approx(truth, abs=0.012)
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.92
    return np.mean([each.high - each.low for each in found])


def test_a_good_signal_narrows_and_a_bad_one_does_no_harm(study):
    credits = study[1]
    noise = np.random.default_rng(2).normal(size=len(credits))
    plain = estimates(study)
    assert estimates(study, [40 + 10 * credits + noise]) < 0.7 * plain
    assert estimates(study, [-credits + noise / 10]) < 0.7 * plain
    assert estimates(study, [noise]) < 1.03 * plain


def test_a_campaign_that_is_partly_answered_is_weighted_as_it_was_drawn(study):
    assert estimates(study, asked=len(study[1]), answered=150) > estimates(study)


def test_a_larger_budget_keeps_the_sample(study):
    design, credits = study
    first = design.order(np.random.default_rng(0))[:50]
    later = design.order(np.random.default_rng(9), np.isin(np.arange(len(credits)), first))
    assert set(later[:50]) == set(first)
    assert sorted(later) == list(range(len(credits)))


def test_all_passes_do_not_give_certainty(study):
    design, credits = study
    seen = np.full(len(credits), np.nan)
    seen[design.order(np.random.default_rng(0))[:20]] = 1
    found = design.estimate(seen)
    assert found.value == pytest.approx(1)
    assert found.low < 0.9


@pytest.mark.parametrize("splits", [1, pytest.param(12, marks=pytest.mark.accept)])
def test_two_fully_judged_halves_of_a_text_agree(data, splits):
    found = list(halves.trials(splits))
    assert np.mean([halves.overlap(*pair) for pair in found]) >= (0.95 if splits > 1 else 0.9)
    assert max(each.high - each.low for pair in found for each in pair) < 0.2


@short_and_long("systems, draws, least", (1, 300, 0.91), (13, 4000, 0.93))
def test_intervals_hold_on_professionals_labels(data, systems, draws, least):
    populations = islice(estimator.populations(), systems)
    outcomes = [estimator.simulate(*population, draws) for _, *population in populations]
    assert len(outcomes) == systems
    assert all(each.held >= least and each.width <= each.plain_width for each in outcomes)
