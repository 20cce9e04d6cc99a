"""Metrics whose score is the mean of segments' scores."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from transect.corpus.testset import Segments, TestSet
from transect.errors import TransectError
from transect.metrics.base import Metric, MetricKind, Statistics

Numbers = Sequence[float | None]
ScoreFunction = Callable[[list[str], list[str], list[str]], Numbers]
"""From sources, outputs and references to a score for each output."""


class MeanMetric(Metric):
    """A subclass sets `name` and writes `score_segments`."""

    is_mean = True

    @property
    def signature(self) -> str:
        return f"external|mean of segments|{super().signature}"

    @abstractmethod
    def score_segments(
        self, sources: list[str], outputs: list[str], references: list[str]
    ) -> Numbers:
        """A score for each output, or None where it has none.

        A reference is the segment's first. Text that the test set lacks is the empty string.
        """

    def read(self, test_set: TestSet) -> None:
        self.languages = test_set.source_language, test_set.target_language
        self._sources = test_set.sources or [""] * len(test_set)
        self._references = test_set.first_references()
        self._left_out = frozenset(test_set.unreferenced)

    def statistics(
        self, outputs: Sequence[str], segments: Sequence[int] | None = None
    ) -> Statistics:
        """Equal translations of a segment are scored once."""
        numbers = self._segment_numbers(outputs, segments).tolist()
        keys = list(zip(numbers, outputs, strict=True))
        distinct = [key for key in dict.fromkeys(keys) if key[0] not in self._left_out]
        scores = dict(zip(distinct, self._scores(distinct).tolist(), strict=True))
        return mean_rows(np.array([scores.get(key, np.nan) for key in keys], dtype=np.float64))

    def score(self, totals: Statistics) -> Statistics:
        return np.asarray(totals[..., 0] / np.where(totals[..., 1] > 0, totals[..., 1], np.nan))

    def _scores(self, translations: Sequence[tuple[int, str]]) -> Statistics:
        if not translations:
            return np.empty(0)
        scores = self.score_segments(
            [self._sources[segment] for segment, _ in translations],
            [output for _, output in translations],
            [self._references[segment] for segment, _ in translations],
        )
        return _checked(scores, len(translations), self.name)


class FunctionMetric(MeanMetric):
    """A function of three lists (sources, outputs, references) that scores each output."""

    needs_references = False

    def __init__(
        self, function: ScoreFunction, name: str | None = None, higher_is_better: bool = True
    ) -> None:
        own_name = getattr(function, "__name__", type(function).__name__)
        self.name = name or own_name.replace("<lambda>", "function")
        self.function, self.higher_is_better = function, higher_is_better
        try:
            inspect.signature(function).bind([], [], [])
        except TypeError:
            raise TransectError(
                f"the metric {self.name} must take three lists (sources, outputs, references), "
                "and return a score for each output."
            ) from None

    def score_segments(
        self, sources: list[str], outputs: list[str], references: list[str]
    ) -> Numbers:
        return self.function(sources, outputs, references)

    def system_statistics(self, outputs: Mapping[str, Segments], jobs: int = 1) -> Statistics:
        """The function sees one whole system at a time, in order, so that it can use context."""
        columns = [self._scores(list(enumerate(segments))) for segments in outputs.values()]
        return mean_rows(np.column_stack(columns))


class GivenScores(MeanMetric):
    """Scores that named systems' outputs already have, such as people's ratings."""

    needs_references = False

    def __init__(
        self,
        name: str,
        scores: Mapping[str, Numbers],
        higher_is_better: bool = True,
        kind: MetricKind = "other",
    ) -> None:
        self.name, self.scores = name, scores
        self.higher_is_better, self.kind = higher_is_better, kind

    def score_segments(
        self, sources: list[str], outputs: list[str], references: list[str]
    ) -> Numbers:
        raise TransectError(f"{self.name} holds scores made elsewhere, and cannot score new text.")

    def system_statistics(self, outputs: Mapping[str, Segments], jobs: int = 1) -> Statistics:
        return self.rows(list(outputs), self._segment_count)

    def rows(self, systems: Sequence[str], segments: int) -> Statistics:
        """Rows by segment and system. Raises an error unless every system has usable scores."""
        columns = []
        for system in systems:
            if system not in self.scores:
                raise TransectError(
                    f"{self.name} has no scores for {system}, only for: {', '.join(self.scores)}."
                )
            columns.append(_checked(self.scores[system], segments, self.name, f" for {system}"))
            if np.isnan(columns[-1]).all():
                raise TransectError(f"{self.name} has no finite mean for {system}.")
        return mean_rows(np.column_stack(columns))


def mean_rows(scores: Statistics) -> Statistics:
    """The rows of a mean, from scores that are NaN where there is none."""
    scored = ~np.isnan(scores)
    return np.stack([np.where(scored, scores, 0), scored], axis=-1)


def _checked(scores: Numbers, count: int, metric: str, whose: str = "") -> Statistics:
    try:
        values = np.array(scores, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise TransectError(f"{metric} must give numbers{whose}: {error}.") from None
    if values.shape != (count,):
        raise TransectError(
            f"{metric} has {values.size:,} scores{whose}, but there are {count:,} segments."
        )
    if np.isinf(values).any():
        raise TransectError(f"{metric} has no finite mean{whose}.")
    return values
