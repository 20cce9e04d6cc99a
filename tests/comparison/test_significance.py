import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from benchmarks import significance
from benchmarks.rated import rated_set
from transect import score
from transect.methods.comparison.gates import Gates
from transect.methods.comparison.measurement import measure_given
from transect.methods.comparison.significance import compare
from transect.metrics.means import GivenScores
from transect.stats.corrections import holm
from transect.stats.proportions import wilson_interval
from transect.stats.student import critical_t, two_sided_p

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


@pytest.mark.parametrize("freedom", [1, 1.3, 2, 4.5, 29, 1000, 19_999])
def test_students_t_equals_scipys(freedom):
    for t in 0, 0.01, 0.5, 1, 1.7, 2, -3, 12, 1e9:
        assert two_sided_p(t, freedom) == pytest.approx(
            2 * stats.t.sf(abs(t), freedom), 1e-7, 1e-300
        )
    assert critical_t(0.05, freedom) == pytest.approx(stats.t.ppf(0.975, freedom))


@pytest.mark.parametrize("test", TESTS)
def test_p_agrees_with_the_paired_t_test(test):
    first, second = noise(2, 300, seed=4)
    second = second + first.mean() - second.mean() + 0.13
    p = scores_of([first, second], test=test, resamples=20_000)[1].p
    assert p == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.01)


@pytest.mark.parametrize("size", [200, 50_000])
def test_the_interval_agrees_with_the_t_interval(size):
    values = noise(size)
    found = scores_of([values], resamples=2000)[0]
    assert found.high - found.low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.06)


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
    assert [each.cluster for each in scores] == [2, 1, 2, 1]
    assert scores[1].gain_low < scores[1].gain == pytest.approx(5, abs=0.1)


def test_the_seed_alone_decides_the_draws():
    columns = noise(2, 80)
    assert compared(columns, seed=1) == compared(columns, seed=1) != compared(columns, seed=2)


def test_a_pair_has_one_adjusted_p_which_allows_for_every_pair_and_metric():
    names = ["a", "b", "c"]
    measurements = [
        measure_given(GivenScores(metric, dict(zip(names, columns, strict=True))))
        for metric, columns in zip("xy", noise(2, 3, 60) + np.c_[[0, 0.4, 0.5]], strict=True)
    ]
    comparison = compare(names, measurements)
    pairs = [*comparison.pairs["x"], *comparison.pairs["y"]]
    assert [pair.p_adjusted for pair in pairs] == pytest.approx(holm([pair.p for pair in pairs]))
    for system in comparison.systems[1:]:
        for metric, each in system.scores.items():
            assert each.p_adjusted == comparison.differences(metric, system.name)["a"].p_adjusted


def test_an_interval_leaves_out_zero_just_when_p_is_under_five_percent():
    pairs = compared(noise(12, 15) + np.arange(12)[:, None] / 8).pairs["m"]
    assert {(pair.low > 0 or pair.high < 0, pair.p < 0.05) for pair in pairs} == {
        (True, True),
        (False, False),
    }


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("sizes", [[40] * 5, [1000, *[1] * 20]])
def test_too_few_documents_are_tested_by_segment(test, sizes):
    documents = [str(number) for number, size in enumerate(sizes) for _ in range(size)]
    comparison = compared(noise(2, len(documents)) - [[0], [1]], documents=documents, test=test)
    assert comparison.resampling.unit == "segment"
    assert Gates({}, not_worse=True).failures(comparison)
    assert f"The {len(sizes)} documents are too few" in comparison.resampling_notes()[0]


def test_a_version_that_breaks_three_documents_of_fifty_fails_the_gate():
    old = noise(1000)
    new = np.where(np.arange(1000) < 60, old - 3, old)
    comparison = compared([old, new], documents=[str(at // 20) for at in range(1000)])
    assert (comparison.resampling.unit, comparison.pairs["m"][0].unit) == ("document", "segment")
    assert Gates({}, not_worse=True).failures(comparison)
    assert "s1 and s0 differ in too few documents" in comparison.resampling_notes()[0]


def test_untranslated_text_fails_the_gate_on_five_talks(data):
    talks = rated_set(data / "rated/ted21.en-de").test_set
    outputs = {"real": talks.outputs["Nemo"], "English": talks.sources}
    scores = score(outputs, talks.references, documents=talks.documents, fail_if_worse=True)
    assert sum("is worse than real" in failure for failure in scores.gate_failures) == 2
    assert "Segments were tested in their place" in scores.notes[0]


SHORT_AND_FULL = [150, pytest.param(2000, marks=pytest.mark.accept)]


@pytest.mark.parametrize("trials", SHORT_AND_FULL)
def test_intervals_hold_on_few_documents_of_uneven_size(data, trials):
    counts = (14, 20, 30)
    real = [significance.held_on_real_documents("chrf", count, trials) for count in counts]
    made = [significance.held_on_made_documents(count, trials) for count in counts]
    assert 0.93 <= np.mean(real) <= 0.98 and 0.93 <= np.mean(made) <= 0.98
    assert min(*real, *made) >= (0.93 if trials > 1000 else 0.9)


@pytest.mark.parametrize("trials", SHORT_AND_FULL)
def test_the_gate_seldom_fires_on_equal_systems_with_five_metrics(data, trials):
    rates = [significance.gate_fires(trials, 20), significance.gate_fires(trials, 10, False)]
    assert np.mean(rates) <= 0.025
