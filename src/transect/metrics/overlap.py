"""What the metrics of overlap with references share: batching, tokenisers and signatures."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from transect import __version__
from transect.corpus.testset import Segments, TestSet
from transect.metrics.base import Metric, Statistics
from transect.metrics.tokenizers import Tokenizer, choose_tokenizer
from transect.metrics.tokens import Integers
from transect.parallel import parallel_map, worker_count

# Small enough for a batch's arrays to stay in the processor's cache.
_CHARACTERS_PER_BATCH = 1 << 17
_OUTPUTS_PER_TASK = 20_000


@dataclass(frozen=True)
class Batch:
    """Outputs in the order of their segments, with the references of those segments."""

    outputs: Sequence[str]
    references: Sequence[Sequence[str]]
    first_output: Integers
    """The references' segment `i` has the outputs from `first_output[i]` up to the next."""
    present: NDArray[np.bool_]
    """By reference and output: whether that reference has the segment."""

    def for_each_output(self, by_segment: Sequence[Integers]) -> Integers:
        """Values given by reference and segment, arranged by reference and output."""
        return np.repeat(np.array(by_segment), np.diff(self.first_output), axis=1)

    def mean_of_present(self, by_segment: Sequence[Integers]) -> Statistics:
        total = (self.for_each_output(by_segment) * self.present).sum(axis=0)
        return np.asarray(total / self.present.sum(axis=0))


class OverlapMetric(Metric):
    """A blank reference is a missing one. Text is scored as given: callers normalise it."""

    kind = "overlap"
    columns: int

    def __init__(self, tokenize: str | None = None) -> None:
        self._tokenize = tokenize

    def read(self, test_set: TestSet) -> None:
        references = list(test_set.references.values())
        chosen = choose_tokenizer(self._tokenize, test_set.target_language, references)
        self.tokenizer = self._own_tokenizer(chosen)
        self._present = np.array([[bool(s.strip()) for s in each] for each in references], bool)
        self._references = [self._prepare(reference) for reference in references]

    @property
    def signature(self) -> str:
        counts = set(self._present.sum(axis=0).tolist()) - {0}
        references = counts.pop() if len(counts) == 1 else "var"
        return f"nrefs:{references}|{self._settings()}|transect:{__version__}"

    def statistics(
        self, outputs: Sequence[str], segments: Sequence[int] | None = None
    ) -> Statistics:
        numbers = self._segment_numbers(outputs, segments)
        rows = np.zeros((len(outputs), self.columns))
        for positions, batch in self.batches(outputs, numbers):
            rows[positions] = self._statistics(batch)
        return rows

    def system_statistics(self, outputs: Mapping[str, Segments], jobs: int = 1) -> Statistics:
        segments, systems = self._segment_count, list(outputs.values())
        step = max(1, min(_OUTPUTS_PER_TASK // len(systems), -(-segments // worker_count(jobs))))
        starts = range(0, segments, step)
        tasks = ((start, [system[start : start + step] for system in systems]) for start in starts)
        blocks = parallel_map(self._block_statistics, tasks, jobs)
        rows = np.empty((segments, len(systems), self.columns))
        for start, block in zip(starts, blocks, strict=True):
            rows[start : start + step] = block
        return rows

    def batches(
        self, outputs: Sequence[str], segments: Integers
    ) -> Iterator[tuple[Integers, Batch]]:
        """The outputs that have a reference, a batch at a time, with their positions."""
        order = np.argsort(segments, kind="stable")
        order = order[self._present[:, segments[order]].any(axis=0)]
        sizes = np.fromiter(map(len, outputs), np.int64, len(outputs))[order]
        for start, end in batch_bounds(sizes):
            positions = order[start:end]
            numbers = segments[positions]
            first_output = np.flatnonzero(np.diff(numbers, prepend=-1, append=-1))
            distinct = numbers[first_output[:-1]].tolist()
            batch = Batch(
                self._prepare([outputs[position] for position in positions.tolist()]),
                [[reference[number] for number in distinct] for reference in self._references],
                first_output,
                self._present[:, numbers],
            )
            yield positions, batch

    def _prepare(self, segments: Sequence[str]) -> Sequence[str]:
        return self.tokenizer.prepare(segments)

    def _own_tokenizer(self, chosen: Tokenizer) -> Tokenizer:
        return chosen

    @abstractmethod
    def _statistics(self, batch: Batch) -> Statistics: ...

    @abstractmethod
    def _settings(self) -> str: ...


def batch_bounds(sizes: Integers) -> Iterator[tuple[int, int]]:
    """Cut segments of these lengths into batches."""
    batch_of = np.cumsum(sizes + 16) // _CHARACTERS_PER_BATCH  # empty outputs cost something too
    return pairwise(np.flatnonzero(np.diff(batch_of, prepend=-1, append=-1)).tolist())


def ratio(numerator: Statistics, denominator: Statistics) -> Statistics:
    """The quotient, or 0 where the denominator is."""
    return np.asarray(numerator / np.where(denominator == 0, np.inf, denominator))
