import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from transect.methods.comparison.measurement import measure_given
from transect.methods.comparison.significance import compare
from transect.metrics.means import GivenScores
from transect.stats.corrections import holm
from transect.stats.proportions import wilson_interval

TESTS = ["bootstrap", "randomisation"]


def compared(columns, higher_is_better=True, **options):
    scores = {f"s{index}": column for index, column in enumerate(columns)}
    measurement = measure_given(GivenScores("m", scores, higher_is_better))
    return compare(list(scores), [measurement], **options)


def scores_of(*arguments, **options):
    return [system.scores["m"] for system in compared(*arguments, **options).systems]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def test_holm_and_wilson_equal_statsmodels():
    p_values = [0.04, 0.001, 0.5, 0.04, 0.02, 1]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
    assert wilson_interval(3, 14) == pytest.approx(proportion_confint(3, 14, method="wilson"))


@pytest.mark.parametrize("test", TESTS)
def test_p_agrees_with_the_paired_t_test(test):
    first, second = noise(2, 300, seed=4)
    second = second + first.mean() - second.mean() + 0.13
    p = scores_of([first, second], test=test, resamples=20_000)[1].p
    assert p == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.01)


@pytest.mark.parametrize("size", [200, 50_000])
def test_the_interval_agrees_with_the_t_interval(size):
    values = noise(size)
    score = scores_of([values], resamples=2000)[0]
    assert score.high - score.low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.06)


@pytest.mark.parametrize("test", TESTS)
def test_a_copy_has_p_1_and_one_changed_segment_proves_nothing(test):
    values = noise(100)
    assert scores_of([values, values], test=test)[1].p == 1
    assert scores_of([values, values + np.eye(100)[0]], test=test)[1].p == 1
    assert scores_of([[1.0], [2.0]], test=test)[1].p == 1


@pytest.mark.parametrize("test", TESTS)
def test_whole_documents_keep_false_findings_near_five_percent(test):
    documents = [str(segment // 10) for segment in range(150)]

    def rate(**options):
        trials = (
            noise(2, 150, seed=s) + noise(2, 15, seed=s + 999).repeat(10, 1) for s in range(300)
        )
        return np.mean([scores_of(t, test=test, **options)[1].p < 0.05 for t in trials])

    assert 0.02 < rate(documents=documents) < 0.085
    assert rate() > 0.25


def test_a_single_document_is_resampled_by_segment():
    assert compared(noise(2, 50), documents=["d"] * 50).resampling.unit == "segment"


def test_26_systems_can_all_differ_after_correction():
    comparison = compared(noise(26, 60) + 3 * np.arange(26)[:, None])
    assert all(pair.significant for pair in comparison.pairs["m"])
    assert [system.scores["m"].cluster for system in comparison.ranking("m")] == [*range(1, 27)]


def test_clusters_and_gains_follow_the_metrics_direction():
    columns = noise(4, 200) * 0.1 + np.array([[5], [0], [5], [0]])
    scores = scores_of(columns, higher_is_better=False)
    assert [score.cluster for score in scores] == [2, 1, 2, 1]
    assert scores[1].gain_low < scores[1].gain == pytest.approx(5, abs=0.1)


def test_the_seed_alone_decides_the_draws():
    columns = noise(2, 80)
    assert compared(columns, seed=1) == compared(columns, seed=1) != compared(columns, seed=2)
