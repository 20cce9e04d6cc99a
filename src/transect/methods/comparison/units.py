"""Measurements summed by what is drawn whole (a segment or a document), and their resamples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from transect.methods.comparison.measurement import Measurement
from transect.stats import resampling
from transect.stats.estimate import Estimate
from transect.stats.resampling import Floats

Unit = Literal["segment", "document"]
Indexes = NDArray[np.intp]

# Beyond this, units are dealt at random into this many groups. Sums of independent units are
# independent too, so the intervals keep their width while time and memory stop growing.
_MOST_UNITS = 20_000
# Where one document is most of the text, the others cannot show how documents vary.
_FEWEST_EFFECTIVE_DOCUMENTS = 1.5


class Resampled:
    """One metric's score for every system in every resample."""

    def __init__(self, measurement: Measurement, drawn: Floats, swapped: Floats | None) -> None:
        self._measurement, self._swapped = measurement, swapped
        self._totals = measurement.rows.sum(axis=0)
        self._units = _effective_units(measurement)
        self._scores = measurement.score(drawn)
        self.values = measurement.score(self._totals)
        self.sign = 1 if measurement.higher_is_better else -1

    def score(self, system: int) -> Estimate:
        value = float(self.values[system])
        low, high = resampling.percentile_interval(self._scores[:, system], self._units[system])
        return Estimate(value, min(low, value), max(high, value))

    def difference(self, base: int, other: int) -> tuple[Estimate, float]:
        """The gain of `other` over `base`, and its p-value."""
        gain = float(self.sign * (self.values[other] - self.values[base])) + 0.0
        gains = self._scores[:, other] - self._scores[:, base]
        units = float(self._units[[base, other]].min())
        differing = _differing_units(self._measurement, base, other)
        estimate, p = resampling.paired_difference(gain, gains, units, differing)
        if self._swapped is not None:
            score, totals = self._measurement.score, self._totals
            moved = self._swapped[:, other] - self._swapped[:, base]
            under_null = score(totals[other] - moved) - score(totals[base] + moved)
            p = resampling.randomisation_p(gain, under_null, differing)
        return estimate, p


class Units:
    """The measurements of one comparison, each with a row for each unit."""

    def __init__(self, unit: Unit, kept: Indexes, unit_of: Indexes, seed: int) -> None:
        """`unit_of` numbers the unit of each of the `kept` segments."""
        self.unit = unit
        self.count = int(unit_of.max()) + 1
        self.measurements: list[Measurement] = []
        if self.count > _MOST_UNITS:
            groups = np.random.default_rng(seed).permutation(self.count) % _MOST_UNITS
            unit_of = groups[unit_of]
        self._kept, self._unit_of = kept, unit_of
        self._resampled: list[Resampled] = []

    def add(self, measurement: Measurement) -> None:
        self.measurements.append(replace(measurement, rows=self._sum(measurement.rows)))

    def is_testable(self, fewest: int) -> bool:
        largest = max(_effective_units(each).max() for each in self.measurements)
        return self.count >= fewest and largest >= _FEWEST_EFFECTIVE_DOCUMENTS

    def can_test(self, metric: int, base: int, other: int, fewest: int) -> bool:
        return _differing_units(self.measurements[metric], base, other) >= fewest

    def resampled(self, resamples: int, swaps: bool, seed: int) -> list[Resampled]:
        """Every measurement under the same draws, which are made on the first call."""
        if not self._resampled:
            tables = [measurement.rows for measurement in self.measurements]
            draws = len(tables[0]), resamples, seed
            drawn = resampling.weighted_totals(resampling.bootstrap_counts(*draws), tables)
            swapped: Sequence[Floats | None] = [None] * len(tables)
            if swaps:
                swapped = resampling.weighted_totals(resampling.random_swaps(*draws), tables)
            self._resampled = list(map(Resampled, self.measurements, drawn, swapped))
        return self._resampled

    def _sum(self, rows: Floats) -> Floats:
        if self.unit == "segment" and self.count <= _MOST_UNITS:
            return rows if self.count == len(rows) else rows[self._kept]
        columns = rows.reshape(len(rows), -1).T
        sums = [np.bincount(self._unit_of, column[self._kept]) for column in columns]
        return np.column_stack(sums).astype(np.float64).reshape(-1, *rows.shape[1:])


def documents_and_segments(
    segments: int, documents: Sequence[str] | None, left_out: Sequence[int], seed: int
) -> list[Units]:
    """Documents as units, if several are known, and then segments."""
    kept = np.delete(np.arange(segments), list(left_out))
    levels = [Units("segment", kept, np.arange(len(kept)), seed)]
    if documents is not None:
        numbers: dict[str | int, int] = {}
        # A segment that names no document stands alone.
        labels = (documents[segment] or segment for segment in kept.tolist())
        unit_of = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
        if len(numbers) > 1:
            levels.insert(0, Units("document", kept, unit_of, seed))
    return levels


def _effective_units(measurement: Measurement) -> Floats:
    """For each system. One that has five scores is a sample of five, however long the test set."""
    rows = measurement.rows
    if measurement.is_mean:
        return resampling.effective_units(rows[..., -1])
    # Counts of n-grams and words grow with a unit's length, and so does its say in the score.
    sizes = np.abs(rows).sum(axis=(1, 2))
    return np.full(rows.shape[1], resampling.effective_units(sizes))


def _differing_units(measurement: Measurement, base: int, other: int) -> int:
    first, second = measurement.rows[:, base], measurement.rows[:, other]
    differing = np.count_nonzero((first != second).any(axis=-1))
    if measurement.is_mean:
        differing = min(differing, np.count_nonzero(first[:, -1]), np.count_nonzero(second[:, -1]))
    return int(differing)
