"""How far judges agree beyond chance. Each coefficient is NaN where it is not defined."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from transect.judging.tasks import Level

Floats = NDArray[np.float64]
Groups = NDArray[np.intp]


@dataclass(frozen=True)
class Agreement:
    tasks: int
    """Those that two or more judges answered."""
    alpha: float
    kappa: float
    kappa_kind: str


def agreement(tasks: ArrayLike, judges: ArrayLike, values: ArrayLike, level: Level) -> Agreement:
    """Krippendorff's alpha, and Cohen's kappa for two judges or Fleiss's for more.

    The arguments are parallel, with one entry for each answer. Kappa has quadratic weights on an
    interval scale, where exact matches are rare, and none on the others.
    """
    _, groups, sizes = np.unique(tasks, return_inverse=True, return_counts=True)
    shared = sizes[groups] > 1
    _, groups, sizes = np.unique(groups[shared], return_inverse=True, return_counts=True)
    judges, values = np.asarray(judges)[shared], np.asarray(values, dtype=float)[shared]
    if not len(sizes):
        return Agreement(0, math.nan, math.nan, "")

    # The ordinal distance is the squared difference of mid-ranks.
    scores = mid_ranks(values) if level == "ordinal" else values
    within = _distances(scores, level != "nominal", groups) / (sizes - 1)
    alpha = _beyond_chance(within.sum(), _total(scores, level != "nominal") / (len(values) - 1))

    weighted = level == "interval"
    if len(np.unique(judges)) == 2:
        first, second = values[np.lexsort((groups, judges))].reshape(2, -1)
        kappa, kind = cohen_kappa(first, second, weighted), "Cohen's"
    else:
        observed = (_distances(values, weighted, groups) / (sizes * (sizes - 1))).mean()
        kappa = _beyond_chance(observed, _total(values, weighted) / len(values) ** 2)
        kind = "Fleiss's"
    return Agreement(len(sizes), alpha, kappa, kind + (" weighted" if weighted else ""))


def cohen_kappa(first: ArrayLike, second: ArrayLike, weighted: bool = False) -> float:
    """Two judges' answers to the same tasks, as numbers or truth values."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if not len(a):
        return math.nan
    across = _total(np.concatenate([a, b]), weighted) - _total(a, weighted) - _total(b, weighted)
    observed = np.mean((a - b) ** 2 if weighted else a != b)
    return _beyond_chance(float(observed), across / 2 / len(a) ** 2)


def _beyond_chance(observed: float, expected: float) -> float:
    return float(1 - observed / expected) if expected > 1e-12 else math.nan


def _distances(values: Floats, squared: bool, groups: Groups) -> Floats:
    """For each group, the sum over ordered pairs of squared differences, or of mismatches."""
    sizes = np.bincount(groups).astype(float)
    if squared:
        deviations = values - (np.bincount(groups, values) / sizes)[groups]
        return np.asarray(2 * sizes * np.bincount(groups, deviations**2))
    kinds, codes = np.unique(values, return_inverse=True)
    cells, counts = np.unique(groups * len(kinds) + codes, return_counts=True)
    return np.asarray(sizes**2 - np.bincount(cells // len(kinds), counts.astype(float) ** 2))


def _total(values: Floats, squared: bool) -> float:
    return float(_distances(values, squared, np.zeros(len(values), dtype=np.intp))[0])


def mid_ranks(values: Floats) -> Floats:
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[codes], dtype=float)
