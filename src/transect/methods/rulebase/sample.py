"""The text on which rules are priced."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from transect.corpus.testset import TestSet
from transect.engine.rules import Engine
from transect.metrics.base import Metric
from transect.metrics.misalignment import require_aligned_references
from transect.report.segments import Texts


@dataclass(frozen=True)
class Sample:
    sources: Sequence[str]
    references: Sequence[Sequence[str]]
    """One list of segments for each reference translation."""
    metric: Metric
    """Prepared on those references."""

    def require_aligned(self, outputs: Sequence[str]) -> None:
        """Against a reference that slips, good rules would be called harmful."""
        require_aligned_references(self.references, outputs)

    def context(self, segment: int) -> tuple[int, str, str]:
        """The line number, source and reference with which an example is shown."""
        return segment + 1, self.sources[segment], self._reference(segment)

    @property
    def unreferenced(self) -> int:
        if not self.references:
            return 0
        return sum(not self._reference(segment) for segment in range(len(self.sources)))

    def perfect_score(self) -> float:
        """The score of the best reference, with its blanks filled from the others."""
        outputs = (
            [text if text.strip() else self._reference(n) for n, text in enumerate(reference)]
            for reference in self.references
        )
        scores = [float(self.metric.score(self.metric.statistics(o).sum(axis=0))) for o in outputs]
        return max(scores) if self.metric.higher_is_better else min(scores)

    def _reference(self, segment: int) -> str:
        return next((each[segment] for each in self.references if each[segment].strip()), "")


def texts_of(
    engine: Engine,
    sources: Sequence[str],
    references: Sequence[Sequence[str]],
    outputs: Mapping[str, Sequence[str]],
) -> Texts:
    """The segments as a report shows them."""
    source_language, target_language = engine.languages or (None, None)
    test_set = TestSet(
        sources=sources,
        references={str(number): each for number, each in enumerate(references)},
        source_language=source_language,
        target_language=target_language,
    )
    return Texts.of(test_set, outputs)
