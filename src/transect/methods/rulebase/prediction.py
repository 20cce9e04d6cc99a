"""Fit a line to sizes and scores, check it on held-out points, and forecast."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from transect.errors import TransectError
from transect.methods.rulebase.settings import ForecastSettings
from transect.stats.forecasting import (
    FEWEST_POINTS,
    ROUNDING_ERROR,
    Forecast,
    forecast,
    is_flattening,
)
from transect.stats.regression import Floats, Line, fit_line

HOURS_PER_DAY = 8
_DEFAULT_HORIZONS = (0.1, 0.25, 0.5)
_FARTHEST_SEARCH = 1e4
_POINTS_TO_DRAW = 30


@dataclass(frozen=True)
class Point:
    rules: float
    score: float
    held_out: bool
    predicted: float | None
    low: float | None
    high: float | None
    paper_low: float
    paper_high: float


@dataclass(frozen=True)
class Model:
    curve: str
    backtest_errors: dict[str, float]


@dataclass(frozen=True)
class Check:
    """How a forecast from the fitted points alone fared on the held-out ones."""

    model: Model
    points: int
    within_band: int
    half_width: float
    within_paper_band: int
    paper_half_width: float


@dataclass(frozen=True)
class Outlook:
    more_rules: float
    rules: float
    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Range:
    """None where that edge of the band, or the curve itself, never reaches the target."""

    low: float | None
    expected: float | None
    high: float | None

    def times(self, factor: float) -> "Range":
        return Range(
            *(None if x is None else x * factor for x in (self.low, self.expected, self.high))
        )


@dataclass(frozen=True)
class Plan:
    score: float
    reachable: bool
    rules: Range
    cost: Range | None
    days: Range | None


@dataclass(frozen=True)
class Prediction:
    fit: Line
    level: float
    points: tuple[Point, ...]
    check: Check | None
    model: Model
    """The curve behind the forecasts, chosen on all the points."""
    flattening: bool
    forecasts: tuple[Outlook, ...]
    target: Plan | None
    path: tuple[Outlook, ...]
    """The forecast at enough sizes to draw it."""


def predict(
    sizes: Floats,
    scores: Floats,
    hold_out: int,
    higher_is_better: bool,
    question: ForecastSettings,
    limits: tuple[float, float],
    whole: bool,
) -> Prediction:
    """`sizes` rise strictly. If they are `whole`, no forecast is for a fraction of one."""
    fitted = len(sizes) - hold_out
    if fitted < FEWEST_POINTS:
        raise TransectError(
            f"a fit needs {FEWEST_POINTS} different sizes, but there are {len(sizes)}"
            + (f", and {hold_out} are held out." if hold_out else ".")
        )
    line = fit_line(sizes[:fitted], scores[:fitted])
    half_width = line.constant_half_width(question.level) + ROUNDING_ERROR
    limits = min(limits[0], scores.min()), max(limits[1], scores.max())
    future = trial = forecast(sizes, scores, question.level, limits)
    if hold_out:
        trial = forecast(sizes[:fitted], scores[:fitted], question.level, limits)
    ahead = [None] * fitted + list(_outlooks(trial, sizes[fitted:] - trial.last_size))
    points = tuple(
        Point(
            _tidy(size),
            score,
            held_out=outlook is not None,
            predicted=outlook.score if outlook else None,
            low=outlook.low if outlook else None,
            high=outlook.high if outlook else None,
            paper_low=centre - half_width,
            paper_high=centre + half_width,
        )
        for size, score, outlook, centre in zip(
            sizes.tolist(), scores.tolist(), ahead, line.at(sizes).tolist(), strict=True
        )
    )
    span = float(sizes[-1] - sizes[0])
    horizons = list(question.more_rules) or _default_horizons(span, whole)
    return Prediction(
        line,
        question.level,
        points,
        _check(trial, sizes[fitted:], scores[fitted:], line, half_width) if hold_out else None,
        Model(future.curve.shape, future.backtest_errors),
        is_flattening(sizes, scores if higher_is_better else -scores),
        _outlooks(future, np.array(horizons, dtype=float)),
        _plan(future, question, span, whole, 1 if higher_is_better else -1),
        _outlooks(future, np.linspace(0, 1, _POINTS_TO_DRAW) ** 2 * max(horizons)),
    )


def _default_horizons(span: float, whole: bool) -> list[float]:
    horizons = [float(f"{span * share:.2g}") for share in _DEFAULT_HORIZONS]
    return sorted({max(round(horizon), 1) for horizon in horizons}) if whole else horizons


def _outlooks(future: Forecast, more_rules: Floats) -> tuple[Outlook, ...]:
    sizes = future.last_size + more_rules
    table = np.column_stack([more_rules, sizes, future.expected(sizes), *future.band(sizes)])
    return tuple(Outlook(_tidy(more), _tidy(size), *rest) for more, size, *rest in table.tolist())


def _check(trial: Forecast, sizes: Floats, scores: Floats, line: Line, half_width: float) -> Check:
    low, high = trial.band(sizes)
    return Check(
        Model(trial.curve.shape, trial.backtest_errors),
        len(sizes),
        within_band=int(((low <= scores) & (scores <= high)).sum()),
        half_width=float((high - low).mean() / 2),
        within_paper_band=int((np.abs(scores - line.at(sizes)) <= half_width).sum()),
        paper_half_width=half_width,
    )


def _plan(
    future: Forecast, question: ForecastSettings, span: float, whole: bool, direction: int
) -> Plan | None:
    if (target := question.target) is None:
        return None

    unit = 1 if whole else span / _FARTHEST_SEARCH
    grid = np.append(0, np.geomspace(1, span / unit * _FARTHEST_SEARCH, 400)).astype(np.int64)

    def reached(path: int, units: ArrayLike) -> NDArray[np.bool_]:
        """Path 0 is the band's hopeful edge, 1 the curve and 2 the other edge."""
        sizes = future.last_size + unit * np.asarray(units, dtype=float)
        low, high = future.band(sizes)
        scores = [high, future.expected(sizes), low][::direction][path]
        return direction * (target - scores) <= ROUNDING_ERROR

    def first_crossing(path: int) -> float | None:
        if not len(crossings := np.flatnonzero(reached(path, grid))):
            return None
        between = range(grid[max(crossings[0] - 1, 0)], grid[crossings[0]] + 1)
        return unit * between[bisect_left(between, True, key=lambda n: bool(reached(path, n)))]

    rules = Range(*map(first_crossing, range(3)))
    cost, minutes = question.cost_per_rule, question.minutes_per_rule
    return Plan(
        target,
        rules.expected is not None,
        rules,
        None if cost is None else rules.times(cost),
        None if minutes is None else rules.times(minutes / 60 / HOURS_PER_DAY),
    )


def _tidy(size: float) -> float:
    return int(size) if size.is_integer() else size
