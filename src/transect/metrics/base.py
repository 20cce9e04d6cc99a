"""The one interface behind BLEU, learned metrics, people's ratings and users' functions."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from transect.corpus.testset import Segments, TestSet
from transect.errors import TransectError

Statistics = NDArray[np.float64]
MetricKind = Literal["people", "learned", "other", "overlap"]


@dataclass(frozen=True)
class MarkedError:
    """An error that a model labelled. A span is a start and an end, in characters."""

    category: str
    severity: str
    weight: float
    in_output: tuple[int, int] | None = None
    in_source: tuple[int, int] | None = None
    metric: str = ""
    system: str = ""
    segment: int = 0
    """Counted from 1."""


class Metric(ABC):
    """Turns outputs into rows of statistics that can be added up, and a sum of rows into a score.

    Creating one should be cheap and check its settings. `prepare` then binds it to a test set.
    """

    name: str
    variant = ""
    """Joins the name where two metrics would share it: `comet:wmt22-cometkiwi-da`."""
    higher_is_better = True
    needs_sources = False
    needs_references = True
    kind: MetricKind = "other"
    """What sort of evidence its scores are. A model judge is `learned`."""
    is_mean = False
    """Whether a row is a segment's score and then 1, or two zeros where it has no score."""

    _segment_count: int

    @property
    def signature(self) -> str:
        """The settings that a reader needs to reproduce the score."""
        return f"better:{'higher' if self.higher_is_better else 'lower'}"

    def check(self, test_set: TestSet) -> None:
        """Raise an error if the test set lacks something that the metric needs."""
        if self.needs_sources and test_set.sources is None:
            raise TransectError(f"{self.name} needs the source text, and none was given.")
        if self.needs_references and not test_set.references:
            raise TransectError(f"{self.name} needs a reference translation, and none was given.")

    def prepare(self, test_set: TestSet) -> Self:
        """Return a copy that scores translations of this test set."""
        self.check(test_set)
        prepared = copy.copy(self)
        prepared._segment_count = len(test_set)
        prepared.read(test_set)
        return prepared

    @abstractmethod
    def read(self, test_set: TestSet) -> None:
        """Keep what `statistics` needs of the test set. `prepare` calls this on its copy."""

    @abstractmethod
    def statistics(
        self, outputs: Sequence[str], segments: Sequence[int] | None = None
    ) -> Statistics:
        """One row for each output.

        `segments` says which segment each output translates, and may repeat. Without it there is
        one output for each segment. An output that cannot be scored gets a row of zeros.
        """

    @abstractmethod
    def score(self, totals: Statistics) -> Statistics:
        """The score of a sum of rows. Leading axes are kept, so many sums are scored at once."""

    def system_statistics(self, outputs: Mapping[str, Segments], jobs: int = 1) -> Statistics:
        """Rows by segment and system, for the named systems' translations of the whole test set."""
        return self._block_statistics((0, list(outputs.values())))

    def notes(self, totals: Mapping[str, Statistics]) -> list[str]:
        """Sentences that a reader needs beside the scores, given each system's sum of rows."""
        return []

    def marked_errors(self, outputs: Mapping[str, Segments]) -> Iterable[MarkedError]:
        """The errors behind the scores that it has given these systems, if it marks any."""
        return ()

    def _block_statistics(self, block: tuple[int, Sequence[Segments]]) -> Statistics:
        """Score every system in one call, so that the work on a segment is shared."""
        start, systems = block
        outputs = [output for row in zip(*systems, strict=True) for output in row]
        segments = np.arange(len(outputs)) // len(systems) + start
        rows = self.statistics(outputs, segments.tolist())
        return rows.reshape(len(systems[0]), len(systems), -1)

    def _segment_numbers(
        self, outputs: Sequence[str], segments: Sequence[int] | None
    ) -> NDArray[np.int64]:
        numbers = np.arange(self._segment_count) if segments is None else np.asarray(segments)
        if len(outputs) != len(numbers):
            raise TransectError(f"got {len(outputs):,} outputs for {len(numbers):,} segments.")
        return numbers.astype(np.int64)
