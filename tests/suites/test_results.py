import math

import pytest
from scipy.stats import binomtest, hypergeom, pearsonr
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from tests.suites.helpers import findings_of, outputs_of, said, suite_of
from transect import TransectError, comprehension_score, run_suite
from transect.methods.suites.accuracy import Tally
from transect.methods.suites.scores import summarise, weakest_phenomena
from transect.methods.suites.verdicts import decide_all
from transect.stats.proportions import excess_p
from transect.stats.signs import sign_test_p

TREE = suite_of({"A > x": 4, "A > y > deep": 2, "B": 4})


def system_on_tree(marks, **settings):
    return run_suite(TREE, outputs=outputs_of(s=marks), **settings).systems[0]


def test_open_items_give_bounds_and_are_not_failures():
    system = system_on_tree("+++-+?--? ")
    assert system.tally == Tally(4, 3, 3)
    accuracy = system.tally.accuracy
    assert (accuracy.value, accuracy.at_least, accuracy.at_most) == (4 / 7, 0.4, 0.7)
    assert (accuracy.low, accuracy.high) == pytest.approx(proportion_confint(4, 7, method="wilson"))
    assert system.levels["A", "y", "deep"].tally == Tally(1, 0, 1)
    assert system.levels["A",].tally == Tally(4, 1, 1)


def test_macro_averages():
    overall = system_on_tree("+++-+?--? ").overall
    assert overall.macro.value == pytest.approx((3 / 4 + 1 + 0) / 3)
    assert overall.macro.at_least == pytest.approx((3 / 4 + 1 / 2 + 0) / 3)
    assert overall.macro.at_most == pytest.approx((3 / 4 + 1 + 1 / 2) / 3)
    assert overall.macro_of_children.value == pytest.approx((4 / 5 + 0) / 2)


def test_a_leaf_with_nothing_decided_widens_the_bounds_alone():
    macro = system_on_tree("++++??++++").overall.macro
    assert (macro.value, macro.at_least, macro.at_most) == pytest.approx((1, 2 / 3, 1))


def test_nothing_decided_is_no_accuracy():
    result = run_suite(TREE, outputs=outputs_of(s="?" * 10))
    assert math.isnan(result.systems[0].tally.accuracy.value)
    assert "Every item is open" in findings_of(result)[0]


def test_a_branch_shares_its_frequency_among_its_leaves():
    weighted = system_on_tree("+++-++----", weights={"a": 6, "B": 2}).overall.weighted
    assert weighted.value == pytest.approx((4 * 3 / 4 + 2 * 1 + 2 * 0) / 8)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ({"A": 1}, "B has no frequency"),
        ({"A": 1, "B": 1, "C": 1}, "no phenomenon"),
        ({"A": -1, "B": 1}, "0 or more"),
        ({"A": 0, "B": 0}, "every frequency is 0"),
        ({"A": 1, "x": 5, "B": 1}, "less than that of its parts"),
    ],
)
def test_faulty_weights_are_refused(weights, cause):
    with pytest.raises(TransectError, match=cause):
        system_on_tree("+" * 10, weights=weights)


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (0, 6), (7, 7), (3, 19), (5200, 5000)])
def test_the_sign_test_is_exact(wins, losses):
    assert sign_test_p(wins, losses) == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_large_levels_are_tested_with_holms_correction():
    outputs = outputs_of(
        old="-" * 12 + "+" * 13 + "+" * 22 + "---",
        new="+" * 23 + "-?" + "+" * 18 + "-" * 4 + "+++",
    )
    whole, *parts = run_suite(suite_of({"A": 25, "B": 22, "small": 3}), outputs=outputs).tests
    assert (whole.items, whole.wins, whole.losses) == (49, 15, 5)
    assert [(t.phenomenon, t.wins, t.losses) for t in parts] == [(("A",), 12, 1), (("B",), 0, 4)]
    raw = [mcnemar([[0, t.wins], [t.losses, 0]], exact=True).pvalue for t in parts]
    assert [t.p_adjusted for t in parts] == pytest.approx(multipletests(raw, method="holm")[1])


def test_what_broke_and_what_was_fixed():
    result = run_suite(TREE, outputs=outputs_of(old="+-+-??++++", new="-++-?+?+++"))
    changes = result.systems[1].changes
    assert (changes.broke, changes.fixed, changes.unsettled) == (("0",), ("1",), ("5", "6"))


def test_a_weakness_must_fail_more_than_chance_would_give():
    def weakest(marks):
        suite = suite_of({"A": 20, "B": 10, "C": 10})
        found = weakest_phenomena(run_suite(suite, outputs=outputs_of(s=marks)))["s"]
        return [level.phenomenon for level in found]

    assert weakest("+" * 18 + "--" + "+" * 7 + "---" + "+" * 9 + "-") == []
    assert weakest("+" * 18 + "--" + "+" * 3 + "-" * 7 + "+" * 9 + "-") == [("B",)]
    assert excess_p(7, 10, 10, 40) == pytest.approx(hypergeom.sf(6, 40, 10, 10))


def test_a_category_is_weak_where_its_leaves_are_too_small_to_show_it():
    sizes = {f"{category} > {leaf}": 5 for category in "ABC" for leaf in "uvwxyz"}
    result = run_suite(suite_of(sizes), outputs=outputs_of(s="--+++" * 6 + "+" * 60))
    assert [level.phenomenon for level in weakest_phenomena(result)["s"]] == [("A",)]


def test_missing_outputs_are_named():
    result = run_suite(TREE, outputs=outputs_of(s="++++++++  "))
    assert "Outputs are missing for s (2 items)." in " ".join(findings_of(result))


def test_accuracy_by_length(write):
    rows = [f"A,{'word ' * length},right" for length in (5, 6, 10, 31)]
    suite = write("s.csv", ["phenomenon,source,pass", *rows])
    (system,) = run_suite(suite, {"s": ["right", "right", "no", "right"]}).systems
    assert [(bucket.label, bucket.tally) for bucket in system.lengths] == [
        ("1–5 words", Tally(1, 0, 0)),
        ("6–10 words", Tally(1, 0, 1)),
        ("over 30 words", Tally(1, 0, 0)),
    ]


@pytest.mark.parametrize(("counts", "mean"), [((592, 732, 2107), 2.79), ((970, 996, 1465), 4.28)])
def test_the_papers_table_2(counts, mean):
    score = comprehension_score(*counts)
    assert round(score.mean, 2) == mean
    assert mean - 0.16 < score.low < score.mean < score.high < mean + 0.16


def test_comprehension_is_correlated_with_the_verdicts():
    outputs = outputs_of(s="+++--+-?++")
    points = [10, 10, 5, 0, 5, 10, 0, 5]
    answers = list(map(said, TREE.items, outputs["s"], points))
    answers.append(said(TREE.items[0], "right", 0))
    score = summarise(decide_all(TREE, "", outputs), comprehension=answers).systems[0].comprehension
    assert (score.good, score.middling, score.bad, score.pairs) == (2.5, 3, 2.5, 7)
    assert score.mean == pytest.approx(5)
    assert score.correlation == pytest.approx(pearsonr([1, 1, 1, 0, 0, 1, 0], [5, *points[1:7]])[0])
