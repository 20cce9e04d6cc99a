"""One metric's statistics for every segment of every system."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from transect.corpus.testset import Segments, TestSet
from transect.errors import TransectError
from transect.metrics.base import Metric, MetricKind, Statistics
from transect.metrics.means import GivenScores


@dataclass(frozen=True)
class Measurement:
    name: str
    signature: str
    higher_is_better: bool
    rows: Statistics
    """By segment, system and column. A segment that is not scored has zeros."""
    score: Callable[[Statistics], Statistics]
    is_mean: bool = False
    """Its last column counts the scored segments, which may be few and differ by system."""
    kind: MetricKind = "other"

    def of_segments(self, segments: Sequence[int]) -> "Measurement":
        return replace(self, rows=self.rows[segments])

    def segment_merits(self) -> Statistics:
        """Each segment's score for each system, turned so that higher is better."""
        return self.score(self.rows) * (1 if self.higher_is_better else -1)


def measure(metric: Metric, outputs: Mapping[str, Segments], jobs: int = 1) -> Measurement:
    """Score the named systems' outputs with a prepared metric."""
    rows = metric.system_statistics(outputs, jobs)
    for system, value in zip(outputs, metric.score(rows.sum(axis=0)), strict=True):
        if not np.isfinite(value):
            raise TransectError(f"{metric.name} has no finite mean for {system}.")
    return Measurement(
        metric.name,
        metric.signature,
        metric.higher_is_better,
        rows,
        metric.score,
        metric.is_mean,
        metric.kind,
    )


def measure_given(scores: GivenScores) -> Measurement:
    """Measure every system that has scores, where no text is at hand."""
    blank = {system: [""] * len(numbers) for system, numbers in scores.scores.items()}
    return measure(scores.prepare(TestSet(outputs=blank)), blank)
