"""Score each class of structure by chrF against references. This is not coverage."""

from collections.abc import Sequence

import numpy as np

from transect.corpus.testset import TestSet
from transect.methods.coverage.skeletons import CLASSES
from transect.methods.coverage.survey import Segment
from transect.metrics.catalogue import prepare_metric


class ReferenceScores:
    def __init__(self, test_set: TestSet, segments: Sequence[Segment]) -> None:
        references = list(test_set.references.values())
        self._metric = prepare_metric("chrf", references, language=test_set.target_language)
        self._segments = segments
        self._referenced = np.ones(len(segments), dtype=np.bool_)
        self._referenced[test_set.unreferenced] = False

    def of(self, outputs: Sequence[str]) -> tuple[dict[str, float], dict[str, float]]:
        """chrF of all the segments that hold each class, and of each segment by its text."""
        rows = self._metric.statistics(outputs)
        by_class = {}
        for name in CLASSES:
            taken = self._referenced & [name in segment.classes for segment in self._segments]
            if taken.any():
                by_class[name] = float(self._metric.score(rows[taken].sum(axis=0)))
        scores = zip(self._segments, self._metric.score(rows), self._referenced, strict=True)
        by_text = [(segment.text, float(score)) for segment, score, has in scores if has]
        return by_class, dict(reversed(by_text))
