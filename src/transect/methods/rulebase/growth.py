"""Zhu and Wang's experiment: add rules segment by segment, score, fit and predict."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from transect.engine.rules import Engine, RuleNumber
from transect.errors import TransectError
from transect.methods.rulebase.curves import trace_curves
from transect.methods.rulebase.drops import Drop, find_drops
from transect.methods.rulebase.orders import Ordering, frequency_order, history_order, random_order
from transect.methods.rulebase.points import ERROR_RATES
from transect.methods.rulebase.prediction import Prediction, predict
from transect.methods.rulebase.rescoring import translate_all
from transect.methods.rulebase.sample import Sample
from transect.methods.rulebase.settings import ForecastSettings, GrowthSettings
from transect.methods.rulebase.switches import Order
from transect.metrics.catalogue import METRICS
from transect.report.jsondata import not_in_json
from transect.stats.forecasting import UNLIMITED
from transect.stats.regression import Floats, fit_line
from transect.stats.resampling import ALPHA

STEPS = 66
HOLD_OUT = 18
# Fewer gains say too little of their own spread for a band.
FEWEST_RULES = 10
_FEWEST_WHOLE_STEPS = 20
_SCALES = {
    **dict.fromkeys(("bleu", "chrf", "chrf++"), (0.0, 100.0)),
    **dict.fromkeys(("nist", *ERROR_RATES), (0.0, math.inf)),
}


@dataclass(frozen=True)
class OrderTest:
    """The paper's hypothesis that order does not matter, tried against random orders."""

    orders: int
    p: float
    matters: bool | None
    """None where the orders are too few for any difference to be significant."""
    mean_lead: float
    """How much better than the random orders the real one scores, on average over the steps."""
    r2: tuple[float, ...]
    scores: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Experiment:
    signature: str
    segments: int
    unreferenced: int
    basic_rules: int
    advanced_rules: int
    order: Ordering
    counted_on_test_set: bool
    optimistic: bool
    drops: tuple[Drop, ...]
    order_test: OrderTest | None
    languages: tuple[str | None, str | None] = not_in_json()


@dataclass(frozen=True)
class GrowthCurve(Prediction):
    name: str
    metric: str
    experiment: Experiment | None
    """Absent where the points were given."""
    unit: str = "rule"
    """What sizes count. The fields are named for rules all the same."""


def growth_from_points(
    name: str,
    metric: str,
    points: Iterable[tuple[float, float]],
    lower_is_better: bool,
    question: ForecastSettings,
    unit: str,
) -> GrowthCurve:
    """Scores at one size are averaged."""
    try:
        table = np.array([(size, score) for size, score in points], dtype=float).reshape(-1, 2)
    except (TypeError, ValueError):
        raise TransectError("each point must be two numbers: a size and a score.") from None
    if not np.isfinite(table).all():
        raise TransectError("every size and score must be a finite number.")
    sizes, group = np.unique(table[:, 0], return_inverse=True)
    scores = np.bincount(group, table[:, 1]) / np.bincount(group)
    known = metric.lower() in (*METRICS, *ERROR_RATES)
    metric = metric.lower() if known else metric
    higher_is_better = not (lower_is_better or metric in ERROR_RATES)
    hold_out = question.hold_out or 0
    # Small sizes may be thousands or millions, and then need finer steps than 1.
    span = float(np.ptp(sizes)) if len(sizes) else 0.0
    whole = unit == "run" or (span.is_integer() and span >= _FEWEST_WHOLE_STEPS)
    limits = _limits(metric)
    prediction = predict(sizes, scores, hold_out, higher_is_better, question, limits, whole)
    target = question.target
    if higher_is_better and not known and target is not None and target < scores[-1] < scores[0]:
        raise TransectError(
            f"the scores fall towards the target, {target:g}. "
            "If they count errors, add `lower_is_better=True`."
        )
    return GrowthCurve(**vars(prediction), name=name, metric=metric, experiment=None, unit=unit)


def grow(
    engine: Engine,
    sample: Sample,
    advanced: Sequence[RuleNumber],
    design: GrowthSettings,
    question: ForecastSettings,
) -> GrowthCurve:
    rules, metric = engine.rules, sample.metric
    steps, hold_out = _step_counts(len(advanced), design.steps, question.hold_out)
    sizes = [len(advanced) * step // (steps + hold_out) for step in range(steps + hold_out + 1)]

    ordering, added = Ordering(design.order) if design.order else None, None
    if ordering in (None, Ordering.HISTORY):
        added = history_order(rules, advanced, insist=ordering is not None)
    ordering = ordering or (Ordering.HISTORY if added else Ordering.FREQUENCY)
    text = engine.prepare(sample.sources, frozenset(advanced))
    if ordering == Ordering.FREQUENCY:
        other = design.frequency_text
        counted = engine.prepare(other, frozenset(advanced)) if other else text
        count = len(other or sample.sources)
        added = frequency_order(counted, count, advanced, design.seed, is_test_set=not other)
    orders = [Order(added or random_order(advanced, design.seed), len(rules))] + [
        Order(random_order(advanced, design.seed, draw + 1), len(rules))
        for draw in range(design.orders or 0)
    ]

    segments = range(len(sample.sources))
    sample.require_aligned([each.output for each in translate_all(text, segments)])
    curves = trace_curves(text, segments, metric, orders, sizes, design.jobs)
    x, scores = np.array(sizes, dtype=float), metric.score(curves.totals)
    experiment = Experiment(
        metric.signature,
        len(sample.sources),
        sample.unreferenced,
        len(rules) - len(advanced),
        len(advanced),
        ordering,
        counted_on_test_set=ordering == Ordering.FREQUENCY and not design.frequency_text,
        optimistic=ordering == Ordering.RANDOM,
        drops=find_drops(rules, text, sample, orders[0], sizes, curves),
        order_test=_test_order(x, scores, steps, metric.higher_is_better),
        languages=engine.languages or (None, None),
    )
    limits = _limits(metric.name)
    if metric.name == "nist":
        limits = 0, sample.perfect_score()
    prediction = predict(
        x, scores[0], hold_out, metric.higher_is_better, question, limits, whole=True
    )
    return GrowthCurve(
        **vars(prediction), name=engine.name, metric=metric.name, experiment=experiment
    )


def _limits(metric: str) -> tuple[float, float]:
    return _SCALES.get(metric, UNLIMITED)


def _step_counts(available: int, steps: int | None, hold_out: int | None) -> tuple[int, int]:
    """Counts that the user did not give shrink to suit a small rule base."""
    if not available:
        raise TransectError(
            "there are no advanced rules to add: every rule that can be seen is basic.\n"
            "Say which rules are basic or, for a compiled pair, name the folder of its sources "
            "with `sources`."
        )
    if available < FEWEST_RULES and steps is None:
        raise TransectError(
            f"too few rules to fit a curve: {available} can be added, "
            f"and it takes {FEWEST_RULES}.\n"
            "Hold fewer rules basic with `basic`, or give `steps` to score these few anyway."
        )
    if hold_out is None:
        spare = available * HOLD_OUT // (STEPS + HOLD_OUT) if steps is None else available - steps
        hold_out = max(min(HOLD_OUT, spare), 0)
    if steps is None:
        steps = max(min(STEPS, available - hold_out), 2)
    if steps + hold_out > available:
        raise TransectError(
            f"{steps + hold_out:,} steps need as many advanced rules; there are {available:,}.\n"
            "Ask for fewer steps, or say which rules are basic."
        )
    return steps, hold_out


def _test_order(
    sizes: Floats, scores: Floats, steps: int, higher_is_better: bool
) -> OrderTest | None:
    """If order does not matter, any curve is as likely as another to stray the farthest."""
    real, *others = scores
    if not others:
        return None
    distances = ((scores - scores.mean(axis=0)) ** 2).sum(axis=1)
    p = float(np.mean(distances >= distances[0] - 1e-12))
    return OrderTest(
        len(others),
        p,
        p <= ALPHA if len(scores) >= math.ceil(1 / ALPHA) else None,
        float((real - others).mean()) * (1 if higher_is_better else -1),
        tuple(fit_line(sizes[: steps + 1], curve[: steps + 1]).r2 for curve in others),
        tuple(tuple(curve.tolist()) for curve in others),
    )
