"""Scores with intervals, paired tests and rank clusters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import Literal

import numpy as np

from transect.errors import TransectError
from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.units import Resampled, Unit, Units, documents_and_segments
from transect.report.numbers import counted
from transect.stats import resampling
from transect.stats.corrections import family_count, holm
from transect.stats.estimate import Estimate
from transect.stats.resampling import ALPHA

PairedTest = Literal["bootstrap", "randomisation"]

_FEW_SEGMENTS = 10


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

    @property
    def significant(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < ALPHA


@dataclass(frozen=True)
class SystemScores:
    name: str
    scores: Mapping[str, Score]


@dataclass(frozen=True)
class Difference:
    """How much better `system` scores than `against`."""

    system: str
    against: str
    gain: float
    low: float
    high: float
    p: float
    p_adjusted: float = 1.0
    """It allows for every pair on every metric of the comparison."""
    unit: Unit = "segment"
    """What was resampled: segments, where too few documents differ to be tested."""

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.gain, self.low, self.high)

    def reversed(self) -> "Difference":
        turned = replace(self, system=self.against, against=self.system)
        return replace(turned, gain=-self.gain + 0.0, low=-self.high, high=-self.low)


@dataclass(frozen=True)
class Resampling:
    test: PairedTest
    unit: Unit
    units: int
    resamples: int
    seed: int
    too_few_documents: int = 0
    """The number of documents, where segments were resampled in their place."""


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

    def resampling_notes(self) -> list[str]:
        """What limits the tests, where there was too little to resample."""
        plan, notes = self.resampling, []
        limit = "so a finding holds for these documents, and may not for others."
        if plan.too_few_documents:
            notes.append(
                f"The {plan.too_few_documents} documents are too few, or too unequal in size, to "
                f"test. Segments were tested in their place, {limit}"
            )
        pairs = (pair for each in self.pairs.values() for pair in each if pair.unit != plan.unit)
        if named := list(dict.fromkeys(f"{pair.system} and {pair.against}" for pair in pairs)):
            which = named[0] if len(named) == 1 else f"{len(named)} pairs, such as {named[0]},"
            notes.append(
                f"The scores of {which} differ in too few documents to test. "
                f"Segments were tested in their place, {limit}"
            )
        if plan.unit == "segment" and plan.units < _FEW_SEGMENTS:
            notes.append(
                f"With only {counted(plan.units, 'segment')} to resample, the intervals are too "
                "narrow and the tests can show little."
            )
        return notes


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

    Whole documents are resampled where there are enough. `left_out` segments count for nothing.
    """
    levels: list[Units] = []
    for measurement in measurements:  # each is summed up before the next is made, to spare memory
        if test == "randomisation":
            _require_same_segments(measurement, left_out)
        levels = levels or documents_and_segments(len(measurement.rows), documents, left_out, seed)
        for level in levels:
            level.add(measurement)
        del measurement
    if not levels:
        raise TransectError("there is nothing to measure with: give a reference or segment scores.")
    level, by_segment = levels[0], levels[-1]
    pairs = list(combinations(range(len(names)), 2))
    tests = len(pairs) * len(level.measurements) * family_count()
    swaps = test == "randomisation"
    fewest = resampling.fewest_testable_units(tests, swaps)
    too_few_documents = 0
    if level is not by_segment and not level.is_testable(fewest):
        too_few_documents, level = level.count, by_segment
    resamples = max(resamples or 0, resampling.resamples_for(tests if swaps else 0))
    plan = Resampling(test, level.unit, level.count, resamples, seed, too_few_documents)

    def difference(metric: int, base: int, other: int) -> Difference:
        testable = (each for each in levels if each.can_test(metric, base, other, fewest))
        chosen = level if level is by_segment else next(testable, level)
        gain, p = chosen.resampled(resamples, swaps, seed)[metric].difference(base, other)
        return Difference(
            names[other], names[base], gain.value, gain.low, gain.high, p, unit=chosen.unit
        )

    metrics = level.measurements
    family = [difference(metric, *pair) for metric in range(len(metrics)) for pair in pairs]
    adjusted = holm([pair.p for pair in family]).tolist()
    corrected = (replace(pair, p_adjusted=p) for pair, p in zip(family, adjusted, strict=True))
    differences = {each.name: list(islice(corrected, len(pairs))) for each in metrics}
    scores = {
        each.name: _scores(names, resampled, differences[each.name])
        for each, resampled in zip(metrics, level.resampled(resamples, swaps, seed), strict=True)
    }
    return Comparison(
        [SystemScores(name, {m: scores[m][i] for m in scores}) for i, name in enumerate(names)],
        {each.name: each.signature for each in metrics},
        {each.name: each.higher_is_better for each in metrics},
        differences,
        plan,
    )


def _require_same_segments(measurement: Measurement, left_out: Sequence[int]) -> None:
    """Swaps would even out the systems' numbers of scores, and make chance look too small."""
    if measurement.is_mean:
        scored = np.delete(measurement.rows[..., -1], list(left_out), axis=0)
        if (scored != scored[:, :1]).any():
            raise TransectError(
                f"{measurement.name} scores different segments for different systems, "
                'which randomisation cannot compare. Use `test="bootstrap"`.'
            )


def _scores(names: Sequence[str], metric: Resampled, pairs: Sequence[Difference]) -> list[Score]:
    merit = (metric.sign * metric.values).tolist()
    clusters = _clusters(sorted(names, key=lambda name: -merit[names.index(name)]), pairs)
    against_baseline = [None, *pairs[: len(names) - 1]]
    scores = []
    for index, (name, test) in enumerate(zip(names, against_baseline, strict=True)):
        score, rank = metric.score(index), 1 + sum(other > merit[index] for other in merit)
        tested = (test.p, test.p_adjusted, test.gain, test.low, test.high) if test else ()
        scores.append(Score(score.value, score.low, score.high, rank, clusters[name], *tested))
    return scores


def _clusters(ranking: Sequence[str], pairs: Sequence[Difference]) -> dict[str, int]:
    """A line is drawn wherever every pair that crosses it differs significantly."""
    undecided = [{pair.system, pair.against} for pair in pairs if not pair.significant]
    clusters: dict[str, int] = {}
    cluster = 0
    for name in ranking:
        cluster += not any(len(pair & clusters.keys()) == 1 for pair in undecided)
        clusters[name] = cluster
    return clusters
