"""Aligned sources, references and outputs."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from typing import TypeVar

from transect.corpus.localisation.units import Slot
from transect.corpus.terms import Term
from transect.corpus.text import require_same_length

Segments = Sequence[str]
_Item = TypeVar("_Item")

NO_REFERENCE = "NO TRANSLATION AVAILABLE"
"""What WMT's files have in place of a reference that was never made."""


def without_missing_marks(references: Segments) -> Segments:
    """The references, blank wherever they are marked as missing."""
    if not any(NO_REFERENCE in text for text in references):
        return references
    return ["" if text.strip() == NO_REFERENCE else text for text in references]


@dataclass(frozen=True, repr=False)
class TestSet:
    """Every column has one entry for each segment. A blank reference is a missing one."""

    __test__ = False  # pytest would collect it by its name

    name: str = ""
    sources: Segments | None = None
    references: Mapping[str, Segments] = field(default_factory=dict)
    outputs: Mapping[str, Segments] = field(default_factory=dict)
    """The systems that came in the same file, by name."""
    documents: Segments | None = None
    domains: Segments | None = None
    ids: Segments | None = None
    """The file's own names for its segments. Two files that both have them align by them."""
    source_language: str | None = None
    target_language: str | None = None
    terms: Sequence[Sequence[Term]] | None = None
    """Those that each segment's translation must use."""
    lines: Sequence[int | None] | None = field(default=None, compare=False)
    """Where each segment is in the structured file `name`."""
    slots: Sequence[Slot] | None = field(default=None, compare=False)
    """Each segment's key, plural form or time, where it comes from a localisation file."""
    bilingual_file: str | None = field(default=None, compare=False)
    """A file whose own translation is the system, unless others are named."""
    ratings_file: str | None = field(default=None, compare=False)
    """A finished study that holds people's ratings of `outputs`."""
    notes: Sequence[str] = field(default=(), compare=False)
    """What was left out or made up for while the files were read."""

    def __post_init__(self) -> None:
        references = {name: without_missing_marks(each) for name, each in self.references.items()}
        object.__setattr__(self, "references", references)
        if columns := self._columns():
            require_same_length(columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns().values()), ()))

    def __repr__(self) -> str:
        return f"<TestSet {self.name!r}: {len(self):,} segments; {', '.join(self._columns())}>"

    @property
    def langs(self) -> tuple[str, str] | None:
        source, target = self.source_language, self.target_language
        return (source, target) if source and target else None

    @property
    def labels(self) -> Segments:
        """Each segment's id or, where ids could be mistaken for numbers, its number from 1."""
        ids = self.ids or ()
        if ids and len(set(ids)) == len(ids) and not any(map(str.isdecimal, ids)):
            return ids
        return [str(number) for number in range(1, len(self) + 1)]

    def select(self, positions: Sequence[int]) -> "TestSet":
        """The segments at these positions, in this order."""

        def chosen(column: Sequence[_Item] | None) -> list[_Item]:
            return [column[position] for position in positions] if column else []

        return replace(
            self,
            sources=chosen(self.sources) or None,
            references={name: chosen(column) for name, column in self.references.items()},
            outputs={name: chosen(column) for name, column in self.outputs.items()},
            documents=chosen(self.documents) or None,
            domains=chosen(self.domains) or None,
            ids=chosen(self.ids) or None,
            terms=chosen(self.terms) or None,
            lines=chosen(self.lines) or None,
            slots=chosen(self.slots) or None,
        )

    @property
    def unreferenced(self) -> list[int]:
        """The positions of the segments whose references are all blank."""
        rows = zip(*self.references.values(), strict=True)
        return [position for position, row in enumerate(rows) if not any(map(str.strip, row))]

    def first_references(self) -> list[str]:
        """Each segment's first reference that is not blank, if it has one."""
        rows = zip(*self.references.values(), [""] * len(self), strict=True)
        return [next(filter(str.strip, row), "") for row in rows]

    def _columns(self) -> dict[str, Sized]:
        columns = {
            "the source": self.sources,
            **{f"reference {name}": column for name, column in self.references.items()},
            **{f"system {name}": column for name, column in self.outputs.items()},
            "the list of documents": self.documents,
            "the list of domains": self.domains,
            "the list of ids": self.ids,
            "the list of terms": self.terms,
        }
        return {name: column for name, column in columns.items() if column is not None}
