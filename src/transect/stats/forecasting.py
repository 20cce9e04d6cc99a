"""Forecasts of a score that accumulates, with a band that widens with distance.

Each score holds all earlier gains, so the gains are what vary independently, and the scores are
not. Curves are therefore fitted to the gains, and a forecast sets out from the last score.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LINE = "line"
RECENT_LINE = "recent line"
"""Rare words are all worth about the same, so a curve that has flattened may go on straight."""
FEWEST_POINTS = 3
UNLIMITED = (-math.inf, math.inf)
ROUNDING_ERROR = 1e-11

# A shape maps a size and a scale to a height. The larger the scale, the straighter the curve.
_SHAPES: dict[str, Callable[[Floats, Floats], Floats]] = {
    LINE: lambda x, scale: x / scale,
    RECENT_LINE: lambda x, scale: x / scale,
    "logarithmic": lambda x, scale: np.log1p(x / scale),
    "saturating": lambda x, scale: x / (x + scale),
}
_SCALES = np.geomspace(1e-3, 1e2, 61)[:, np.newaxis]
_FEWEST_POINTS_TO_BEND = 6
_MOST_BACKTESTS = 40
_FEWEST_RECENT_GAINS = 8
_FEWEST_MOVES = 5
# A curve has one parameter more than the line, so it wins some backtests by luck alone.
_CLEARLY_BETTER = 0.8
_FLATTENING_ALPHA = 0.01


@dataclass(frozen=True)
class Curve:
    shape: str
    origin: float
    scale: float
    height: float

    def rise(self, start: float | Floats, end: Floats) -> Floats:
        shape, scale = _SHAPES[self.shape], np.array(self.scale)
        before = shape(np.asarray(start - self.origin), scale)
        return self.height * (shape(end - self.origin, scale) - before)


@dataclass(frozen=True)
class _Path:
    """One curve's continuation, and how far chance may lead from it."""

    curve: Curve
    clock: Curve
    """Chance adds to the score's variance in step with this curve's rise."""
    variance: float
    """For each unit of that rise."""
    evidence: float
    """That rise over the sizes on which the pace of growth was measured."""
    quantile: float
    lean: float
    """The gains' `_skew`, times a sixth of the squared normal quantile."""

    def edges(self, start: float, sizes: Floats) -> tuple[Floats, Floats]:
        distance = self.clock.rise(start, sizes)
        ratio = distance / self.evidence
        spread = self.quantile * np.sqrt(self.variance * distance * (1 + ratio)) + ROUNDING_ERROR
        # Most steps gain little and a few gain much, so a quiet stretch understates both the
        # pace and its variance. This is the leading Edgeworth term for a studentised forecast.
        shift = np.clip(self.lean * (1 + 2 * ratio), -spread / 2, spread / 2)
        centre = self.curve.rise(start, sizes) + shift
        return centre - spread, centre + spread


@dataclass(frozen=True)
class Forecast:
    backtest_errors: dict[str, float]
    """By shape: the root mean square error of forecasts made within the known points."""
    last_size: float
    last_score: float
    paths: tuple[_Path, ...]
    """The best shape's comes first. The band takes in the others too."""
    limits: tuple[float, float]
    """No score lies outside these."""

    @property
    def curve(self) -> Curve:
        return self.paths[0].curve

    def expected(self, sizes: Floats) -> Floats:
        return np.clip(self.last_score + self.curve.rise(self.last_size, sizes), *self.limits)

    def band(self, sizes: Floats) -> tuple[Floats, Floats]:
        edges = np.concatenate([path.edges(self.last_size, sizes) for path in self.paths])
        rises = np.array([edges.min(axis=0), edges.max(axis=0)])
        low, high = np.clip(self.last_score + rises, *self.limits)
        return low, high


def forecast(
    sizes: Floats, scores: Floats, level: float, limits: tuple[float, float] = UNLIMITED
) -> Forecast:
    """Continue scores at rising sizes with the shape that best predicts their own later part."""
    errors = _backtest(sizes, scores) if len(sizes) >= _FEWEST_POINTS_TO_BEND else {}
    ranked = sorted(errors, key=lambda s: errors[s] * (_CLEARLY_BETTER if s == LINE else 1))
    shapes = ranked[:1] or [LINE]
    if shapes != [LINE]:
        # Growth that has slowed may slow further or keep its pace, and no backtest can tell which.
        bending = next(shape for shape in ranked if shape not in (LINE, RECENT_LINE))
        shapes = [shape for shape in ranked if shape in (bending, RECENT_LINE)]
    curves = [_fit(shape, sizes, scores) for shape in shapes]
    # Gains that shrink vary less too. Only beside the steady path is it safe to count on that.
    steady = Curve(LINE, 0, 1, 1)
    paths = tuple(
        _path(c, replace(c, height=1) if RECENT_LINE in shapes else steady, sizes, scores, level)
        for c in curves
    )
    return Forecast(errors, float(sizes[-1]), float(scores[-1]), paths, limits)


def _path(curve: Curve, clock: Curve, sizes: Floats, scores: Floats, level: float) -> _Path:
    from scipy.special import ndtri, stdtrit

    # A stretch in which nothing moved does not show that nothing can.
    moves = np.flatnonzero(np.abs(np.diff(scores)) > ROUNDING_ERROR)[-_FEWEST_MOVES:]
    points = max(
        _points_for_pace(curve.shape, len(sizes)), len(sizes) - moves.min(initial=len(sizes))
    )
    sizes, scores = sizes[-points:], scores[-points:]
    widths = clock.rise(sizes[:-1], sizes[1:])
    surprises = np.diff(scores) - curve.rise(sizes[:-1], sizes[1:])
    freedom = len(widths) - (1 if curve.shape in (LINE, RECENT_LINE) else 2)
    variance = float((surprises**2 / widths).sum() / freedom)
    tail = (1 + level) / 2
    lean = float(_skew(surprises) * ndtri(tail) ** 2 / 6)
    return _Path(curve, clock, variance, float(widths.sum()), float(stdtrit(freedom, tail)), lean)


def _skew(surprises: Floats) -> float:
    """The third moment over the second. A curve that fits badly must not pass for skew."""
    if len(surprises) < _FEWEST_RECENT_GAINS or not surprises.any():
        return 0
    # Less the mean of its neighbours, a gain keeps 3/4 of its third moment and none of a trend.
    peaks = np.convolve(surprises, [-0.5, 1, -0.5], "valid")
    return float(np.mean(peaks**3) / 0.75 / np.mean(surprises**2))


def _points_for_pace(shape: str, points: int) -> int:
    return points if shape == LINE else max((points - 1) // 3, _FEWEST_RECENT_GAINS) + 1


def _fit(shape: str, sizes: Floats, scores: Floats) -> Curve:
    """All the gains decide the bend, and the recent ones the pace: the first would dwarf them."""
    x, gains = sizes - sizes[0], np.diff(scores)
    scales = _SCALES * x[-1]
    steps = np.diff(_SHAPES[shape](x, scales))
    best = np.argmax(
        np.log(steps / steps.sum(axis=1, keepdims=True)) @ gains * np.sign(gains.sum())
    )
    recent = slice(1 - _points_for_pace(shape, len(sizes)), None)
    height = gains[recent].sum() / steps[best, recent].sum()
    return Curve(shape, float(sizes[0]), float(scales[best, 0]), float(height))


def _backtest(sizes: Floats, scores: Floats) -> dict[str, float]:
    count = len(sizes)
    cuts = np.unique(np.linspace(max(count // 2, 4), count - 1, _MOST_BACKTESTS).astype(int))
    errors = {}
    for shape in _SHAPES:
        if shape == RECENT_LINE and count <= 2 * _FEWEST_RECENT_GAINS:
            continue  # its stretch would reach back into the steep beginning
        misses = [
            scores[cut - 1]
            + _fit(shape, sizes[:cut], scores[:cut]).rise(sizes[cut - 1], sizes[cut:])
            - scores[cut:]
            for cut in cuts
        ]
        errors[shape] = math.sqrt(np.mean(np.concatenate(misses) ** 2))
    return errors


def is_flattening(sizes: Floats, scores: Floats) -> bool:
    """Whether the later gains fall short of the earlier ones by more than chance explains."""
    from scipy.special import stdtrit

    rates = np.diff(scores) / np.diff(sizes)
    if len(sizes) < _FEWEST_POINTS_TO_BEND or not np.ptp(rates.round(12)):
        return False
    # Ranks, since the first few gains may dwarf the rest.
    _, tie, ties = np.unique(rates.round(12), return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - (ties - 1) / 2)[tie]
    correlation = np.corrcoef(np.arange(len(rates)), ranks)[0, 1]
    critical = stdtrit(len(rates) - 2, 1 - _FLATTENING_ALPHA)
    return bool(correlation < -critical / math.sqrt(critical**2 + len(rates) - 2))
