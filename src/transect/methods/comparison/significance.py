"""Scores with intervals, paired tests and rank clusters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from transect.errors import TransectError
from transect.methods.comparison.measurement import Measurement
from transect.stats import resampling
from transect.stats.corrections import holm
from transect.stats.estimate import Estimate
from transect.stats.resampling import ALPHA, Floats

PairedTest = Literal["bootstrap", "randomisation"]

# Beyond this, units are dealt at random into this many groups. Sums of independent units are
# independent too, so the intervals keep their width while time and memory stop growing.
_MOST_UNITS = 20_000


@dataclass(frozen=True)
class Score(Estimate):
    rank: int
    cluster: int
    """Every system of an earlier cluster is significantly better than every one of a later."""
    p: float | None = None
    """Against the first system, as are the rest. A positive gain always means better."""
    p_adjusted: float | None = None
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None


@dataclass(frozen=True)
class SystemScores:
    name: str
    scores: Mapping[str, Score]


@dataclass(frozen=True)
class Difference:
    """How much better `system` is than `against`. `p_adjusted` allows for all pairs."""

    system: str
    against: str
    gain: float
    low: float
    high: float
    p: float
    p_adjusted: float = 1.0

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.gain, self.low, self.high)

    def reversed(self) -> "Difference":
        gain, low, high = -self.gain, -self.high, -self.low
        return Difference(self.against, self.system, gain, low, high, self.p, self.p_adjusted)


@dataclass(frozen=True)
class Resampling:
    test: PairedTest
    unit: Literal["segment", "document"]
    units: int
    resamples: int
    seed: int


@dataclass(frozen=True)
class Comparison:
    systems: Sequence[SystemScores]
    signatures: Mapping[str, str]
    higher_is_better: Mapping[str, bool]
    pairs: Mapping[str, Sequence[Difference]]
    resampling: Resampling

    def ranking(self, metric: str) -> list[SystemScores]:
        return sorted(self.systems, key=lambda system: system.scores[metric].rank)

    def differences(self, metric: str, system: str) -> dict[str, Difference]:
        """How much better the system is than each other one."""
        both_ways = (way for pair in self.pairs[metric] for way in (pair, pair.reversed()))
        return {way.against: way for way in both_ways if way.system == system}


def compare(
    names: Sequence[str],
    measurements: Iterable[Measurement],
    *,
    documents: Sequence[str] | None = None,
    left_out: Sequence[int] = (),
    test: PairedTest = "bootstrap",
    resamples: int | None = None,
    seed: int = 0,
) -> Comparison:
    """Compare the systems, of which the first is the baseline, on every measurement.

    Whole documents are resampled where there are several. `left_out` segments count for nothing.
    """
    resamples = max(resamples or 0, resampling.resamples_for(len(names) * (len(names) - 1) // 2))
    by_unit, units = [], None
    for measurement in measurements:  # each is summed up before the next is made, to spare memory
        if test == "randomisation":
            _require_same_segments(measurement, left_out)
        units = units or _Units(len(measurement.rows), documents, left_out, seed)
        by_unit.append(replace(measurement, rows=units.sum(measurement.rows)))
        del measurement
    if units is None:
        raise TransectError("there is nothing to measure with: give a reference or segment scores.")
    plan = Resampling(test, units.kind, units.count, resamples, seed)
    tables = [measurement.rows for measurement in by_unit]
    size = len(tables[0])
    drawn = resampling.weighted_totals(resampling.bootstrap_counts(size, resamples, seed), tables)
    swapped: Sequence[Floats | None] = [None] * len(tables)
    if test == "randomisation":
        swapped = resampling.weighted_totals(resampling.random_swaps(size, resamples, seed), tables)

    scores, pairs = {}, {}
    for each, draws, swaps in zip(by_unit, drawn, swapped, strict=True):
        scores[each.name], pairs[each.name] = _compare_on(names, each, draws, swaps)
    return Comparison(
        [SystemScores(name, {m: scores[m][i] for m in scores}) for i, name in enumerate(names)],
        {each.name: each.signature for each in by_unit},
        {each.name: each.higher_is_better for each in by_unit},
        pairs,
        plan,
    )


def _require_same_segments(measurement: Measurement, left_out: Sequence[int]) -> None:
    """Swaps would even out the systems' numbers of scores, and make chance look too small."""
    if measurement.is_mean:
        scored = np.delete(measurement.rows[..., -1], list(left_out), axis=0)
        if (scored != scored[:, :1]).any():
            raise TransectError(
                f"{measurement.name} scores different segments for different systems, "
                "which randomisation cannot compare. Use --test bootstrap."
            )


class _Units:
    """Which segments are drawn together."""

    def __init__(
        self, segments: int, documents: Sequence[str] | None, left_out: Sequence[int], seed: int
    ) -> None:
        kept = np.ones(segments, bool)
        kept[list(left_out)] = False
        self._kept = np.flatnonzero(kept)
        self._unit_of: NDArray[np.int64] = np.arange(len(self._kept))
        self.kind: Literal["segment", "document"] = "segment"
        if documents is not None:
            numbers: dict[str | int, int] = {}
            # A segment that names no document stands alone.
            labels = (documents[segment] or segment for segment in self._kept.tolist())
            unit_of = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
            if len(numbers) > 1:
                self._unit_of, self.kind = unit_of, "document"
        self.count = int(self._unit_of.max()) + 1
        if self.count > _MOST_UNITS:
            groups = np.random.default_rng(seed).permutation(self.count) % _MOST_UNITS
            self._unit_of = groups[self._unit_of]

    def sum(self, rows: Floats) -> Floats:
        if self.kind == "segment" and self.count <= _MOST_UNITS:
            return rows[self._kept]
        columns = rows.reshape(len(rows), -1).T
        sums = [np.bincount(self._unit_of, column[self._kept]) for column in columns]
        return np.column_stack(sums).astype(np.float64).reshape(-1, *rows.shape[1:])


def _compare_on(
    names: Sequence[str], measurement: Measurement, drawn: Floats, swapped: Floats | None
) -> tuple[list[Score], list[Difference]]:
    rows, score = measurement.rows, measurement.score
    totals = rows.sum(axis=0)
    # A system that has five scores is a sample of five, however long the test set is.
    sizes = [len(rows)] * len(names)
    if measurement.is_mean:
        sizes = np.count_nonzero(rows[..., -1], axis=0).tolist()
    values, resampled = score(totals), score(drawn)
    sign = 1 if measurement.higher_is_better else -1

    def difference(base: int, other: int) -> Difference:
        gain = float(sign * (values[other] - values[base])) + 0.0
        gains = sign * (resampled[:, other] - resampled[:, base]) + 0.0
        units = min(sizes[base], sizes[other])
        differing = min(units, int((rows[:, other] != rows[:, base]).any(axis=-1).sum()))
        if swapped is None:
            p = resampling.paired_p(gain, gains, units, differing)
        else:
            moved = swapped[:, other] - swapped[:, base]
            under_null = score(totals[other] - moved) - score(totals[base] + moved)
            p = resampling.tail_p(gain, under_null, differing)
        low, high = resampling.percentile_interval(gains, units)
        return Difference(names[other], names[base], gain, low, high, p)

    pairs = _adjusted([difference(*pair) for pair in combinations(range(len(names)), 2)])
    against_baseline = [None, *_adjusted(pairs[: len(names) - 1])]
    merit = (sign * values).tolist()
    clusters = _clusters(sorted(names, key=lambda name: -merit[names.index(name)]), pairs)
    scores = []
    for index, (name, test) in enumerate(zip(names, against_baseline, strict=True)):
        low, high = resampling.percentile_interval(resampled[:, index], sizes[index])
        value, rank = float(values[index]), 1 + sum(other > merit[index] for other in merit)
        tested = (test.p, test.p_adjusted, test.gain, test.low, test.high) if test else ()
        scores.append(
            Score(value, min(low, value), max(high, value), rank, clusters[name], *tested)
        )
    return scores, pairs


def _adjusted(family: Sequence[Difference]) -> list[Difference]:
    adjusted = holm([pair.p for pair in family]).tolist()
    return [replace(pair, p_adjusted=p) for pair, p in zip(family, adjusted, strict=True)]


def _clusters(ranking: Sequence[str], pairs: Sequence[Difference]) -> dict[str, int]:
    """A line is drawn wherever every pair that crosses it differs significantly."""
    undecided = [{pair.system, pair.against} for pair in pairs if not pair.significant]
    clusters: dict[str, int] = {}
    cluster = 0
    for name in ranking:
        cluster += not any(len(pair & clusters.keys()) == 1 for pair in undecided)
        clusters[name] = cluster
    return clusters
