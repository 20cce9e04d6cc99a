"""Tests and intervals for a mean that hold however often one looks, and whenever one stops.

A gambler stakes part of their wealth on each difference being above a bar. If the true mean is not
above it, the chance that their wealth ever grows `n`-fold is at most `1 / n` (Ville's inequality).
That needs only bounded differences, so it holds for skewed ratings with rare, large losses too.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

STAKES = np.array([0.98, 0.8, 0.55, 0.3, 0.12])
"""The wealth is shared among gamblers who risk these parts of it. Fixed stakes make the result
independent of the order in which answers arrive."""

_HALVINGS = 24


def log_gains(differences: Floats, bar: float, span: float) -> Floats:
    """Each stake's gain on each difference, along a new last axis. NaN gains nothing.

    A difference counts for at most `span` either way.
    """
    odds = (np.clip(differences, -span, span) - bar) / (span + bar)
    return np.asarray(np.log1p(np.where(np.isnan(odds), 0, odds)[..., None] * STAKES))


def is_shown(total_gains: Floats, risk: float) -> NDArray[np.bool_]:
    """Whether summed gains show that the mean is above the bar, with this chance of error."""
    return np.asarray(np.exp(np.minimum(total_gains, 100)).sum(axis=-1) >= len(STAKES) / risk)


def lower_bound(differences: Floats, span: float, risk: float) -> float:
    """The highest bar that the mean is shown to be above."""
    low, high = -span, span
    for _ in range(_HALVINGS):
        bar = (low + high) / 2
        if is_shown(log_gains(differences, bar, span).sum(axis=0), risk):
            low = bar
        else:
            high = bar
    return low
