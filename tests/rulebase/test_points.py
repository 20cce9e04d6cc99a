import numpy as np
import pytest

from transect.errors import InputError, TransectError
from transect.methods.rulebase.api import forecast_growth
from transect.methods.rulebase.points import read_points

NOISE = np.random.default_rng(0).normal(0, 0.004, 40).cumsum()
STRAIGHT = [(100 * step, 4 + 0.01 * step + NOISE[step]) for step in range(40)]
SATURATING = [(x, 4 + x / (x + 500)) for x in range(0, 4000, 100)]


def test_the_papers_arithmetic(transect, write):
    """Points with the paper's line and residual deviation give its band at 20,100 rules."""
    steps = np.arange(67)
    residuals = np.cos(steps * 2.0)
    residuals -= np.polyval(np.polyfit(steps, residuals, 1), steps)
    residuals *= 0.0847 / 2.5758 / np.sqrt(residuals @ residuals / 65)
    scores = [*(4.8064 + 0.0098 * steps + residuals), 5.46]
    table = write("paper.csv", ["rules,nist", *(f"{300 * n},{s}" for n, s in enumerate(scores))])
    result = transect("growth", "--points", table, "--hold-out", 1, "--json").json
    assert result["fit"]["intercept"] == pytest.approx(4.8064)
    assert result["fit"]["slope"] * 300 == pytest.approx(0.0098)
    last = result["points"][-1]
    assert (last["rules"], last["held_out"]) == (20100, True)
    assert (last["paper_low"], last["paper_high"]) == pytest.approx((5.3783, 5.5477), abs=1e-4)
    assert last["low"] < last["score"] < last["high"]


def test_held_out_scores_do_not_shape_their_own_band():
    spoiled = [*STRAIGHT[:30], *((size, 0.0) for size, _ in STRAIGHT[30:])]
    honest, other = (forecast_growth(points, hold_out=10) for points in (STRAIGHT, spoiled))
    assert honest.fit == other.fit
    assert [(p.low, p.high) for p in honest.points] == [(p.low, p.high) for p in other.points]
    assert (honest.check.within_band, other.check.within_band) == (10, 0)


def test_a_target_gives_rules_money_and_days():
    plan = forecast_growth(STRAIGHT, target=4.6, cost_per_rule=2, minutes_per_rule=12).target
    assert plan.rules.low < plan.rules.expected < plan.rules.high
    outlooks = forecast_growth(STRAIGHT, more_rules=list(vars(plan.rules).values())).forecasts
    reached = outlooks[0].high, outlooks[1].score, outlooks[2].low
    assert reached == pytest.approx((4.6, 4.6, 4.6), abs=2e-4)
    assert plan.cost.high == 2 * plan.rules.high
    assert plan.days.expected == pytest.approx(plan.rules.expected / 40)


def test_a_target_above_the_ceiling_or_below_the_score():
    result = forecast_growth(SATURATING, target=5.2)
    assert (result.model.curve, result.flattening) == ("saturating", True)
    assert (result.target.reachable, result.target.rules.expected) == (False, None)
    assert "never reaches" in result.to_text()
    assert "already reached" in forecast_growth(SATURATING, target=4.5).to_text()


def test_an_error_rate_falls_towards_its_target():
    errors = [(size, 100 - score) for size, score in STRAIGHT]
    plan = forecast_growth(errors, metric="TER", target=95.4).target
    assert plan.rules == forecast_growth(STRAIGHT, target=4.6).target.rules


def test_falling_scores_are_not_said_to_have_reached_a_lower_target(transect, write):
    rows = ["1000,60", "2000,50", "3000,40"]
    table = write("history.csv", ["rules,WER", *rows])
    result = transect("growth", "--points", table, "--target", 35, "--more", 9000, "--json").json
    assert (result["target"]["rules"]["expected"], result["forecasts"][0]["score"]) == (500, 0)
    table = write("history.csv", ["rules,Post-edit time", *rows])
    arguments = ("growth", "--points", table, "--target", 35, "-m", "Post-edit time")
    assert "add --lower-is-better" in transect(*arguments, status=2).stderr
    assert "takes 500 more rules" in transect(*arguments, "--lower-is-better").stdout


def test_the_headline_is_the_farthest_forecast():
    assert ": 500 more rules" in forecast_growth(STRAIGHT, more_rules=[500, 10]).to_text()
    assert ": 1 more rule may" in forecast_growth(STRAIGHT, more_rules=[1]).to_text()


@pytest.mark.parametrize("points", [dict(STRAIGHT), [(*point, 1) for point in STRAIGHT]])
def test_points_that_are_not_pairs_are_refused(points):
    with pytest.raises(TransectError, match="two numbers"):
        forecast_growth(points)


def test_an_exact_line_and_a_flat_one():
    exact = forecast_growth([(n * 10, 1 + n / 10) for n in range(12)], hold_out=3, target=3)
    assert (exact.model.curve, exact.flattening, exact.check.within_band) == ("line", False, 3)
    assert (exact.target.rules.expected, exact.check.within_paper_band) == (90, 3)
    flat = forecast_growth([(n, 2.0) for n in range(12)], target=3)
    assert (flat.fit.slope, flat.target.reachable) == (0, False)
    assert "nan" not in flat.to_text()


@pytest.mark.parametrize(
    "content",
    [
        "rules,score\n900,4.5\n1200,4.75\n",
        "System,Number of rules,BLEU score\nv1,900,4.5\nv2,1200,4.75\n",
        'My pair\n\nDate,NIST,Entries\nMay,4.5,900\nJune,4.75,"1,200"\n',
        "Score;Rules\r\n4,5;900\r\n;\r\n4,75;1.200\r\n",
        "size\tbleu\n900\t4.5\n1\N{NO-BREAK SPACE}200\t4.75",
    ],
)
def test_tables_as_people_save_them(write, content):
    assert read_points(write("history.csv", content))[0] == [(900, 4.5), (1200, 4.75)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("rules,score\n1,2\n2,n/a\n", r"history.csv:3: expected a number"),
        ("size,score\n1.200,2\n", r"history.csv:2: 1.200 is ambiguous"),
        ("rules,bleu,chrf\n1,2,3\n", "Choose one with `metric`"),
        ("rules,date\n1,May\n", "no column named score.* `metric` from: date"),
        ("system,rules,bleu\na,10,2\nb,10,30\n", "history.csv:3: a and b both have a score"),
    ],
)
def test_bad_tables(write, content, message):
    with pytest.raises(InputError, match=message):
        read_points(write("history.csv", content))


def test_too_few_points(transect, write):
    table = write("history.csv", "rules,score\n1,2\n1,3\n2,4\n")
    assert "needs 3 different sizes" in transect("growth", "--points", table, status=2).stderr


def test_a_stretch_without_change_is_no_certainty():
    history = [(100 * step, 4 + 0.01 * min(step, 20) + NOISE[min(step, 20)]) for step in range(40)]
    result = forecast_growth(history)
    assert result.forecasts[-1].high - result.forecasts[-1].low > 0.01
    assert "or change nothing" in result.to_text()
    assert "or change nothing" not in forecast_growth(STRAIGHT).to_text()


def test_a_band_that_failed_its_check_says_so():
    broken = [*STRAIGHT[:30], *((size, score - 1) for size, score in STRAIGHT[30:])]
    assert "missed 10 of 10" in forecast_growth(broken, hold_out=10).to_text()
    assert "missed" not in forecast_growth(STRAIGHT, hold_out=10).to_text()


def test_runs_are_counted_whole():
    result = forecast_growth([(1, 20.0), (2, 21.5), (3, 22.0), (4, 23.1)], unit="run")
    assert [outlook.more_rules for outlook in result.forecasts] == [1, 2]
