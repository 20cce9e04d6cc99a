"""The bootstrap and approximate randomisation, on rows of statistics that can be added up.

A unit is what is drawn whole: a segment, a document, an informant.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from transect.stats.estimate import Estimate
from transect.stats.student import critical_t, two_sided_p

Floats = NDArray[np.float64]

ALPHA = 0.05
FEWEST_RESAMPLES = 1000
_Z = 1.959964
_CELLS_PER_BLOCK = 1 << 18
_FEWEST_ROWS_PER_BLOCK = 8
_TIE = 1e-9
_FEWEST_FOR_STUDENT = 10


def resamples_for(comparisons: int) -> int:
    """Enough that the smallest p-value, after Holm's correction, is under half of `ALPHA`."""
    return FEWEST_RESAMPLES * max(1, math.ceil(2 * comparisons / ALPHA / FEWEST_RESAMPLES))


def bootstrap_counts(units: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Blocks of rows. A row says how often one resample drew each unit."""
    random = np.random.default_rng(seed)
    for rows in _block_sizes(units, resamples):
        counts = np.empty((rows, units))
        for row, draws in enumerate(random.integers(units, size=(rows, units))):
            counts[row] = np.bincount(draws, minlength=units)
        yield counts


def random_swaps(units: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Blocks of rows. A row has 1 for each unit whose two outputs change places."""
    random = np.random.default_rng(seed)
    for rows in _block_sizes(units, resamples):
        yield random.integers(2, size=(rows, units), dtype=np.bool_).astype(np.float64)


def weighted_totals(weights: Iterable[Floats], tables: Sequence[Floats]) -> list[Floats]:
    """Each table, whose first axis is the units, summed under every row of weights."""
    flat = [table.reshape(len(table), -1) for table in tables]
    blocks = [[block @ table for table in flat] for block in weights]
    return [
        np.concatenate(totals).reshape(-1, *table.shape[1:])
        for table, totals in zip(tables, zip(*blocks, strict=True), strict=True)
    ]


def percentile_interval(resampled: Floats, units: float) -> tuple[float, float]:
    """A 95% interval from bootstrap values. Resamples that have no value are passed over."""
    values = np.sort(resampled[np.isfinite(resampled)])
    if not len(values):
        return math.nan, math.nan
    tail = math.erfc(_Z * small_sample_factor(units) / math.sqrt(2)) / 2
    outside = int(tail * len(values))
    return float(values[outside]), float(values[-1 - outside])


def effective_units(sizes: Floats) -> Floats:
    """Kish's count, along the first axis: as many equal units would be as precise as these."""
    return np.asarray(sizes.sum(axis=0) ** 2 / np.maximum((sizes**2).sum(axis=0), _TIE))


def paired_difference(
    observed: float, resampled: Floats, units: float, differing_units: int
) -> tuple[Estimate, float]:
    """A difference's 95% interval and two-sided p-value, from its value in each resample.

    The bootstrap gives the standard error and Student's t the tails, so the two always agree, and
    p can be as small as a correction for thousands of tests needs.
    """
    values = resampled[np.isfinite(resampled)]
    freedom = max(units - 1, 1)
    error = float(values.std()) * math.sqrt((freedom + 1) / freedom) if len(values) else math.nan
    margin = critical_t(ALPHA, freedom) * error
    p = 1.0
    if abs(observed) > _TIE and len(values):
        p = two_sided_p(observed / max(error, _TIE), freedom)
    if differing_units < _FEWEST_FOR_STUDENT:
        p = max(p, smallest_p(differing_units))
    return Estimate(observed, observed - margin, observed + margin), p


def randomisation_p(observed: float, under_null: Floats, differing_units: int) -> float:
    """How often chance gives a difference as large as the observed one, in either direction."""
    as_large = np.count_nonzero(~(np.abs(under_null) < abs(observed) - _TIE))
    return max((int(as_large) + 1) / (len(under_null) + 1), smallest_p(differing_units))


def smallest_p(differing_units: int) -> float:
    """No evidence is stronger than every differing unit falling the same way."""
    return 0.5 ** max(differing_units - 1, 0)


def fewest_testable_units(tests: int, by_randomisation: bool) -> int:
    """With fewer differing units, no difference stays significant among this many tests."""
    needed = math.floor(math.log2(max(tests, 1) / ALPHA)) + 2
    return needed if by_randomisation else min(needed, _FEWEST_FOR_STUDENT)


def small_sample_factor(units: float) -> float:
    """How much too narrow the bootstrap is: it has z where Student has t, and n for n - 1."""
    freedom = max(units - 1, 1)
    return critical_t(ALPHA, freedom) / _Z * math.sqrt((freedom + 1) / freedom)


def _block_sizes(units: int, resamples: int) -> Iterator[int]:
    rows = max(_FEWEST_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // units)
    return (min(rows, resamples - done) for done in range(0, resamples, rows))
