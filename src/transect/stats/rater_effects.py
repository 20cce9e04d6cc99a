"""Allowing for raters' strictness, where systems were not rated by the same people.

A rating is fitted as segment + system + rater, by least squares. Each score then loses its raters'
effects, and a missing score is filled in from the fit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transect.stats.resampling import ALPHA
from transect.stats.student import critical_t

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_MOST_IMBALANCE = 0.05
"""The share of two systems' ratings that may be by different people, with nothing adjusted."""
_RIDGE = 0.05
_FEWEST_BRIDGES = 8
"""Two systems compare only as well as if one person had rated this many segments for both."""


class Votes(NamedTuple):
    """Parallel arrays, with an entry for each rating."""

    task: Indexes
    rater: Indexes
    value: Floats
    counts: NDArray[np.bool_]
    """Whether it is part of its task's score. The others only show how strict their raters are."""


class Adjusted(NamedTuple):
    table: Floats
    """By segment and system. A column's mean is the adjusted score. Each row also carries its
    segment's pull on the fit, so that resampling rows shows the doubt in the raters' effects."""
    comparable: NDArray[np.bool_]
    """By pair of systems: whether enough ratings link the people who rated them."""


def allow_for_raters(table: Floats, cells: Indexes, votes: Votes) -> Adjusted | None:
    """`cells` has the task behind each score. None where the same people rated every system."""
    segments, systems = table.shape
    tasks = 1 + max(cells.max(), votes.task.max(initial=0))
    row_of, system_of, holders = np.full(tasks, -1), np.zeros(tasks, np.intp), np.zeros(tasks)
    row_of[cells], system_of[cells] = np.indices(cells.shape)
    holders[cells] = (cells[:, :, None] == cells[:, None, :]).sum(axis=2)
    task, rater, value, counts = Votes._make(each[row_of[votes.task] >= 0] for each in votes)
    rater = systems + np.unique(rater, return_inverse=True)[1]
    size, is_missing = 1 + rater.max(initial=systems), np.isnan(table)
    weights = counts / np.maximum(np.bincount(task, counts, tasks), 1)[task]
    uses = np.array([np.bincount(column, minlength=tasks) for column in cells.T])
    # How much of each effect is in each system's mean.
    shares = np.array([np.bincount(rater, weights * own[task], size) for own in uses]) / segments
    imbalance = max(np.abs(shares - own).sum(axis=1).max() for own in shares) / 2
    if imbalance <= _MOST_IMBALANCE and not is_missing.any():
        return None

    from scipy import sparse

    def indicators(columns: Indexes, width: int, values: Floats | None = None) -> sparse.csr_array:
        values = np.ones(len(columns)) if values is None else values
        return sparse.csr_array((values, (np.arange(len(columns)), columns)), (len(columns), width))

    # An output that several systems gave says nothing of their difference, so it is a block alone.
    is_own = holders[task] == 1
    design = indicators(system_of[task], systems, 1.0 * is_own)
    design = sparse.hstack([design, indicators(rater - systems, size - systems)], format="csr")
    block = np.where(is_own, row_of[task], segments + task)
    averaging = indicators(block, segments + tasks, 1 / np.bincount(block)[block]).T.tocsr()
    block_design, block_value = averaging @ design, averaging @ value
    centred, centred_value = design - block_design[block], value - block_value[block]
    is_system = np.arange(size) < systems
    # The systems' effects sum to zero, and are otherwise as good as free.
    prior = np.outer(is_system, is_system) + np.diag(np.where(is_system, 1e-9, _RIDGE))
    covariance = np.linalg.inv((centred.T @ centred).toarray() + prior)
    effects = covariance @ (centred.T @ centred_value)

    strictness = np.bincount(task, weights * effects[rater], tasks)
    levels = (block_value - block_design @ effects)[:segments]
    scores = np.where(is_missing, levels[:, None] + effects[:systems], table - strictness[cells])
    filled = np.eye(systems, size) * is_missing.sum(axis=0)[:, None]
    slopes = (filled - 1.0 * is_missing.T @ block_design[:segments]) / segments - shares
    slopes -= slopes.mean(axis=0)
    residuals = centred_value - centred @ effects
    by_segment = indicators(row_of[task], segments, residuals).T @ centred
    pulls = segments * (by_segment @ (covariance @ slopes.T))
    sways = indicators(row_of[task], segments).T @ (centred @ (covariance @ slopes.T)) ** 2
    pulls *= _widening(sways)
    doubt = slopes @ covariance @ slopes.T
    variances = doubt.diagonal() + doubt.diagonal()[:, None] - 2 * doubt
    # The rated cells keep their mean. Counting filled ones would shift every system.
    scores += np.nanmean(table - scores) + pulls - pulls.mean(axis=0)
    return Adjusted(scores, variances <= 2 / _FEWEST_BRIDGES)


def _widening(sways: Floats) -> float:
    """Allow for a fit that rests on few segments, when a test will count them all.

    `sways` has each segment's share in the variance of each system's adjustment. The fit is as
    good as one on `1 / largest share` segments, and gets the jackknife's width for that number.
    """
    each = sways.sum(axis=1)
    if not each.any() or len(each) < 2:
        return 1.0
    few = max(float(each.sum() / each.max()), 2.0)
    few_width, all_width = (critical_t(ALPHA, n - 1) * n / (n - 1) for n in (few, len(each)))
    return float(few_width / all_width)
