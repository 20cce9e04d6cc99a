"""The segments behind a report's claims, as its segment browser shows them.

Segments are numbered from 1, as in the JSON results.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, TypeVar

from transect.corpus.testset import Segments, TestSet

Span = tuple[int, int]
"""The start and end of marked characters."""

Item = TypeVar("Item")

TEST_SET = "Test set"


class Deferred(Sequence[Item]):
    """A list that is made when a page first reads it, so that printing a summary costs nothing."""

    def __init__(self, make: Callable[[], Iterable[Item]]) -> None:
        self._items = cache(lambda: list(make()))

    def __getitem__(self, index: Any) -> Any:
        return self._items()[index]

    def __len__(self) -> int:
        return len(self._items())

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items())


@dataclass(frozen=True)
class Annotation:
    """What a method says of one output, or of the source if it names no system."""

    segment: int
    system: str | None
    text: str = ""
    tone: Literal["good", "bad", "warning", "muted"] = "muted"
    in_source: Sequence[Span] = ()
    in_output: Sequence[Span] = ()
    alternative: str | None = None
    """Another output to set beside this one, with `text` as its label."""


@dataclass(frozen=True, eq=False)
class Selection:
    """The segments that a link leads to. Links may share one."""

    label: str
    segments: Sequence[int]
    words: Sequence[str] = ()
    """Phrases to mark, as whole words in this letter case."""
    annotations: Sequence[Annotation] = ()
    """Shown only in this selection."""
    listing: str = ""
    """Code to show above the segments, such as a rule."""
    texts: str = TEST_SET
    order: Literal["", "a", "b", "worst"] = ""
    """By score: the first or the second system's largest wins first, or the first's worst."""

    def narrowed(self, label: str, segments: Sequence[int]) -> "Selection":
        """Some of its segments, with the same marks."""
        kept = set(segments)
        annotations = [each for each in self.annotations if each.segment in kept]
        return replace(self, label=label, segments=segments, annotations=annotations)


@dataclass(frozen=True)
class SegmentScores:
    label: str
    higher_is_better: bool
    decimals: int
    by_system: Mapping[str, Sequence[float | None]]


@dataclass(frozen=True)
class Texts:
    """Aligned segments. The first two systems are those shown at first."""

    outputs: Mapping[str, Segments]
    sources: Segments | None = None
    references: Mapping[str, Segments] = field(default_factory=dict)
    """By the label to show."""
    languages: tuple[str | None, str | None] = (None, None)
    labels: Segments | None = None
    """Shown beside each segment's number, and searched."""
    scores: Sequence[SegmentScores] = ()
    annotations: Sequence[Annotation] = ()
    selections: Sequence[Selection] = ()
    """Offered in the browser's menu."""
    name: str = TEST_SET

    @classmethod
    def of(cls, test_set: TestSet, outputs: Mapping[str, Segments], **more: Any) -> "Texts":
        """`more` are the other fields."""
        given = list(test_set.references.values())
        names = [f"Reference {n + 1}" for n in range(len(given))] if given[1:] else ["Reference"]
        columns = [c for c in (test_set.ids, test_set.documents, test_set.domains) if c]
        labels = [" · ".join(filter(None, row)) for row in zip(*columns, strict=True)]
        languages = test_set.source_language, test_set.target_language
        references = dict(zip(names, given, strict=True)) if given else {}
        return cls(outputs, test_set.sources, references, languages, labels or None, **more)


def merged(texts: Sequence[Texts]) -> list[Texts]:
    """The first of each name, with what the later ones say of its segments."""
    by_name: dict[str, Texts] = {}
    for each in texts:
        if (first := by_name.setdefault(each.name, each)) is not each:
            by_name[each.name] = replace(
                first,
                scores=[*first.scores, *each.scores],
                annotations=[*first.annotations, *each.annotations],
                selections=[*first.selections, *each.selections],
            )
    return list(by_name.values())
