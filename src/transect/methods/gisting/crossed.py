"""Estimate differences in success, with crossed random effects of informant and sentence.

The model is linear, with one row for each problem, weighted by its gaps. An effect for each
informant and each sentence takes out their ability and difficulty. The variance is clustered on
both (Cameron, Gelbach and Miller's two-way estimator), and so also covers a hint that helps some
readers or sentences more than others. Satterthwaite's rule gives the degrees of freedom.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

_TOLERANCE = 1e-8
_MOST_STEPS = 2000


class Fit(NamedTuple):
    """A row for each contrast, and a column for each outcome. NaN stands for too few data."""

    value: Floats
    error: Floats
    freedom: Floats

    @property
    def p(self) -> Floats:
        return np.asarray(2 * special.stdtr(self.freedom, -np.abs(self.value) / self.error))

    @property
    def margin(self) -> Floats:
        """Half of the 95% interval."""
        return np.asarray(special.stdtrit(self.freedom, 0.975) * self.error)


def mean(successes: Floats, gaps: Floats, clusters: Sequence[Codes]) -> Fit:
    """The share of gaps filled. `successes` has a row for each problem, and a column an outcome."""
    ones = np.ones((len(gaps), 1))
    return _fit(successes, gaps, list(map(_indicators, clusters)), [], ones, np.ones((1, 1)))


def differences(
    successes: Floats,
    gaps: Floats,
    clusters: Sequence[Codes],
    groups: Codes,
    pairs: Sequence[tuple[int, int]],
    strata: Codes | None = None,
) -> Fit:
    """The first group of each pair minus the second, within `strata` such as densities.

    Where informants, or sentences, each keep to one group, their effects cannot be taken out,
    and count as noise instead.
    """
    factors = list(map(_indicators, clusters))
    columns = np.eye(groups.max() + 1)[groups]
    if strata is not None:
        columns = np.hstack([columns, np.eye(strata.max() + 1)[strata]])
    unit = np.eye(columns.shape[1])
    contrasts = np.array([unit[first] - unit[second] for first, second in pairs])
    every = list(range(len(factors)))
    found = _fit(successes, gaps, factors, every, columns, contrasts)
    for absorbed in [[n] for n in reversed(every) if len(every) > 1] + [[]]:
        if not (missing := np.isnan(found.error[:, 0])).any():
            break
        simpler = _fit(successes, gaps, factors, absorbed, columns, contrasts[missing])
        for part, replacement in zip(found, simpler, strict=True):
            part[missing] = replacement
    return found


def _fit(
    successes: Floats,
    gaps: Floats,
    factors: Sequence[Any],
    absorbed: Sequence[int],
    columns: Floats,
    contrasts: Floats,
) -> Fit:
    weights, rows = gaps[:, None], len(gaps)
    both = np.hstack([columns, successes / weights])
    if absorbed:
        both = _residuals(both, weights, sparse.vstack([factors[n] for n in absorbed]).tocsr())
    design, outcomes = np.hsplit(both, [columns.shape[1]])
    information = design.T @ (weights * design)
    sizes, axes = np.linalg.eigh(information)
    kept = sizes > _TOLERANCE * gaps.sum()
    inverse = (axes[:, kept] / sizes[kept]) @ axes[:, kept].T
    solver = inverse @ (weights * design).T
    residuals = outcomes - design @ (solver @ outcomes)
    levels = [factor.shape[0] if n in absorbed else 0 for n, factor in enumerate(factors)]
    spare = rows - kept.sum() - sum(levels) + (len(absorbed) > 1)

    found = Fit(*np.full((3, len(contrasts), outcomes.shape[1]), np.nan))
    for row, contrast in enumerate(contrasts):
        if not np.allclose(contrast @ inverse @ information, contrast, atol=1e-5):
            continue
        influence = contrast @ solver
        found.value[row] = influence @ outcomes
        if spare < 2 or any(factor.shape[0] < 2 for factor in factors):
            continue
        scores, leverage = influence[:, None] * residuals, influence**2 / gaps
        # Were every answer alike, the data would claim certainty. One gap's worth of doubt stays.
        doubt = leverage.sum() / gaps[np.abs(influence) > _TOLERANCE / rows].sum()
        noise = np.maximum((scores**2).sum(axis=0) * rows / spare, doubt)
        variance, wobble = noise.copy(), noise**2 / spare
        for n, factor in enumerate(factors):
            shares = factor @ leverage
            count = shares.sum() ** 2 / (shares**2).sum()  # fewer, where a few clusters dominate
            freedom = max(count - (1 if n in absorbed else np.count_nonzero(contrast)), 0.5)
            # Fitting the other factor has shrunk the residuals.
            shrinkage = freedom / max(count, 1) * (1 - (sum(levels) - levels[n]) / rows)
            clustered = ((factor @ scores) ** 2).sum(axis=0) / shrinkage
            variance += clustered - noise
            # A factor that shows no variance of its own costs no degrees of freedom.
            wobble += np.where(clustered > noise, clustered**2 / freedom, 0)
        variance = np.maximum(variance, noise)
        found.error[row] = np.sqrt(variance)
        found.freedom[row] = np.maximum(variance**2 / wobble, 1)
    return found


def _indicators(codes: Codes) -> Any:
    """A sparse row for each value that occurs."""
    _, dense = np.unique(codes, return_inverse=True)
    return sparse.csr_array((np.ones(len(codes)), (dense, np.arange(len(codes)))))


def _residuals(values: Floats, weights: Floats, indicators: Any) -> Floats:
    """What the effects leave unexplained, by conjugate gradients on all columns at once."""
    totals, spread = indicators @ weights, indicators.T.tocsr()
    left = values.copy()
    gradient = indicators @ (weights * left)
    direction = gradient / totals
    size = (gradient * direction).sum(axis=0)
    for _ in range(_MOST_STEPS):
        if not (active := size > _TOLERANCE**2 * len(values)).any():
            break
        change = spread @ direction
        curvature = np.einsum("ij,ij->j", change, weights * change)
        left -= change * np.divide(size, curvature, out=np.zeros_like(size), where=active)
        gradient = indicators @ (weights * left)
        previous, size = size, (gradient**2 / totals).sum(axis=0)
        momentum = np.divide(size, previous, out=np.zeros_like(size), where=active)
        direction = gradient / totals + direction * momentum
    return left
