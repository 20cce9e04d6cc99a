"""The weighted mean of scores from 0 to 1, when only a sample of the units has been scored.

Units are drawn with a chance that follows their size. The unscored rest is estimated by
prediction-powered inference with fitted weights (Angelopoulos, Duchi and Zrnic's PPI++).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transect.stats.estimate import Estimate
from transect.stats.proportions import wilson_interval

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]

_BANDS = 3
_FEWEST_FOR_BANDS = 10
_FEWEST_A_SIGNAL = 10
# A few equal scores do not show that the rest are equal, so the variance starts at its largest
# possible value, with the weight of this many observations.
_PRIOR_OBSERVATIONS = 2.0
# Pulls a signal's weight towards zero as if this many more units had shown it to be useless.
_RIDGE = 15.0


@dataclass(frozen=True)
class SampledMean(Estimate):
    """The interval is for the whole, in which the unreached share may score anything."""

    value: float | None  # type: ignore[assignment]
    """Over the share that the sample can speak for. None if nothing was scored."""
    scored: int
    unreached: float
    """The share of the weight about which the sample says nothing."""


def draw_order(
    groups: Indexes, sizes: Floats, rng: np.random.Generator, drawn: Mask | None = None
) -> Indexes:
    """Order units so that every first few are a sample by size, spread evenly over the groups.

    `sizes` has one entry for each group, which its units share equally. Units already `drawn` come
    first, and take their groups' first turns.
    """
    starts = rng.random(len(sizes))
    waiting = np.ones(len(groups), dtype=np.bool_) if drawn is None else ~drawn
    shuffled = np.lexsort((rng.random(len(groups)), waiting, groups))
    in_order = groups[shuffled]
    turns = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
    return shuffled[np.lexsort(((turns + starts[in_order]) / sizes[in_order], waiting[shuffled]))]


def size_bands(group_sizes: Floats, sizes: Floats) -> Indexes:
    """Part the units into head, middle and tail by their group's size, a third of all in each."""
    _, rank = np.unique(-group_sizes, return_inverse=True)
    mass = np.bincount(rank, sizes)
    middles = (np.cumsum(mass) - mass / 2) / mass.sum()
    bands: Indexes = (middles * _BANDS).astype(np.intp)[rank]
    return bands


def estimate_mean(
    scores: Floats,
    weights: Floats,
    sizes: Floats,
    bands: Indexes,
    signals: Sequence[Floats] = (),
    unreached: float = 0.0,
    drawn: Mask | None = None,
    origins: Indexes | None = None,
) -> SampledMean:
    """Estimate the weighted mean of `scores`, in which NaN is a unit not scored.

    Within each of the `bands`, the scored units are taken to have been drawn by `sizes`. A band
    with none stays unreached, like the further weight `unreached` that no unit stands for.
    A signal is a guess at every unit's score, on any scale. It may be NaN outside a larger
    sample of the same kind. Where more units were `drawn` than scored, the scored ones are taken
    to be a plain random sample of those. Where the units are themselves a sample, `origins`
    numbers what each was drawn with, and the interval also allows for that draw.
    """
    scored = ~np.isnan(scores)
    total, count = float(weights.sum()) + unreached, int(scored.sum())
    if not count:
        return SampledMean(None, 0.0, 1.0, 0, 1.0)
    if count < _FEWEST_FOR_BANDS:
        bands = np.zeros_like(bands)
    proxy, reached = _stand_ins(
        scored, scored if drawn is None else scored | drawn, weights, sizes, bands
    )
    unreached += float(weights[~reached].sum())
    known = float(weights[scored] @ scores[scored])
    rest = float(proxy.sum())
    mean = low = high = 0.0
    if rest > 0:
        others = reached & ~scored
        contrasts = [_contrast(x, scored, others, weights, sizes, bands) for x in signals]
        usable = [contrast for contrast in contrasts if contrast is not None]
        usable = usable[: count // _FEWEST_A_SIGNAL]
        shares, own = proxy[scored] / rest, weights[scored] / rest
        mean, low, high = _estimate_rest(scores[scored], shares, own, usable)
    spoken_for = total - unreached
    value, low, high = ((known + rest * each) / spoken_for for each in (mean, low, high))
    value = min(1.0, value)
    if origins is not None:
        shares = np.bincount(origins[reached], weights[reached]) / spoken_for
        least, most = _interval_of_draw(value, scores[scored], float(shares @ shares))
        low = max(0.0, value - math.hypot(value - low, value - least))
        high = min(1.0, value + math.hypot(high - value, most - value))
    low, high = low * spoken_for / total, (high * spoken_for + unreached) / total
    return SampledMean(value, min(1.0, low), min(1.0, high), count, unreached / total)


def _interval_of_draw(mean: float, scores: Floats, leverage: float) -> tuple[float, float]:
    """Where the mean might have been, had other units been drawn and all of them scored."""
    largest, count = mean * (1 - mean), 1 / leverage
    if largest > 1e-9:
        squares = float(((scores - scores.mean()) ** 2).sum()) + _PRIOR_OBSERVATIONS * largest
        count *= largest / (squares / (len(scores) - 1 + _PRIOR_OBSERVATIONS))
    return wilson_interval(mean * count, count)


def _stand_ins(
    scored: Mask, drawn: Mask, weights: Floats, sizes: Floats, bands: Indexes
) -> tuple[Floats, Mask]:
    """How much unscored weight each scored unit stands for, and which units are spoken for."""
    proxy, reached = np.zeros(len(drawn)), np.zeros(len(drawn), dtype=np.bool_)
    for band in np.unique(bands[scored]):
        members = np.flatnonzero(bands == band)
        reached[members] = True
        taken, asked = scored[members], drawn[members]
        if taken.all():
            continue
        chances = _chances(sizes[members], int(asked.sum()))
        certain = chances >= 1
        if certain.any():  # chance, or a change of plan, may have left some of these out
            chances[certain] = asked[certain].mean()
        chances *= taken.sum() / asked.sum()
        odds = weights[members[taken]] * (1 / chances[taken] - 1)
        proxy[members[taken]] = odds * weights[members[~taken]].sum() / odds.sum()
    return proxy, reached


def _chances(sizes: Floats, draws: int) -> Floats:
    """Chances that follow the sizes, stop at 1, and add up to `draws`."""
    largest = np.sort(sizes)[::-1]
    scales = (draws - np.arange(draws)) / np.cumsum(largest[::-1])[::-1][:draws]
    return np.minimum(1.0, sizes * scales.max())  # type: ignore[no-any-return]


def _contrast(
    signal: Floats,
    scored: Mask,
    others: Mask,
    weights: Floats,
    sizes: Floats,
    bands: Indexes,
) -> tuple[Floats, float] | None:
    """The scored units' signal less the others' mean, in standard deviations, and its noise."""
    seen = ~np.isnan(signal[others])
    if not seen.any() or np.isnan(signal[scored]).any():
        return None
    values, own = signal[others][seen], weights[others][seen]
    spread = float(np.nanstd(signal))
    if spread < 1e-12:
        return None
    proxy = np.zeros(len(own))
    if not seen.all():
        proxy, reached = _stand_ins(seen, seen, weights[others], sizes[others], bands[others])
        if not reached.all():
            return None
        proxy = proxy[seen]
    total = own + proxy
    mean = float(total @ values / total.sum())
    variance = float((total * proxy) @ (values - mean) ** 2 / total.sum() ** 2)
    return (signal[scored] - mean) / spread, variance / spread**2


def _estimate_rest(
    scores: Floats, shares: Floats, own: Floats, contrasts: Sequence[tuple[Floats, float]]
) -> tuple[float, float, float]:
    """The unscored units' mean and its interval. `shares` of them fall to each scored unit."""
    leverage = shares * (shares + own)
    plain_count = 1 / float(leverage.sum())
    added_variance = 0.0
    if contrasts:
        signals = np.column_stack([values for values, _ in contrasts])
        noise = np.array([variance for _, variance in contrasts])
        slopes = _slopes_without_each(scores, signals, noise * plain_count)
        scores = scores - (slopes * signals).sum(axis=1)
        # Errors in the signals' means may all point the same way.
        added_variance = float(np.abs(slopes.mean(axis=0)) @ np.sqrt(noise)) ** 2
    mean = float(shares @ scores)
    squares = float(leverage @ (scores - mean) ** 2) * plain_count
    mean = min(1.0, max(0.0, mean))
    largest = mean * (1 - mean)
    observations = 1 / float(shares @ shares)
    variance = (observations * squares + _PRIOR_OBSERVATIONS * largest) / (
        observations - 1 + _PRIOR_OBSERVATIONS
    )
    # Wilson's interval for as many yes-or-no answers as would have this precision.
    count = plain_count
    if largest > 1e-9:
        count = largest / (variance / plain_count + added_variance)
    return mean, *wilson_interval(mean * count, count)


def _slopes_without_each(scores: Floats, signals: Floats, noise: Floats) -> Floats:
    """Ridge regressions that each leave one unit out, so no score fits its own correction."""
    count = len(scores)
    x, y = signals - signals.mean(axis=0), scores - scores.mean()
    removal = count / (count - 1)
    penalty = np.diag(_RIDGE + count * noise)
    products = x.T @ x + penalty - removal * x[:, :, None] * x[:, None, :]
    targets = x.T @ y - removal * x * y[:, None]
    return np.linalg.solve(products, targets[:, :, None])[:, :, 0]
