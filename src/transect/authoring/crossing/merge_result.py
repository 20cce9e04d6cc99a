"""The result of `merge_word_lists`."""

from dataclasses import dataclass, field

from transect.report.document import (
    Code,
    Document,
    Quote,
    Section,
    Table,
)
from transect.report.result import Result

_ROWS_AT_FIRST = 10


@dataclass(frozen=True, slots=True)
class Note:
    place: str
    word: str
    cause: str


@dataclass
class Merge(Result):
    added: int = 0
    replaced: int = 0
    removed: int = 0
    confirmed: int = 0
    kept: int = 0
    """Rows for words that already had their translation."""
    skipped: list[Note] = field(default_factory=list)
    not_generated: list[Note] = field(default_factory=list)
    turned: list[str] = field(default_factory=list)
    """The lists whose first language is the dictionary's second."""

    def rows(self) -> list[Note]:
        return [*self.skipped, *self.not_generated]

    def document(self) -> Document:
        findings = [
            f"Added {self.added:,}, replaced {self.replaced:,}, removed {self.removed:,}, "
            f"confirmed {self.confirmed:,}, unchanged {self.kept:,}, "
            f"skipped {len(self.skipped):,}.",
            *(f"{n} has its languages the other way round, and was read so." for n in self.turned),
        ]
        tables = [
            Table(
                ["Place", "Word", "Cause"],
                [[Code(note.place), Quote(note.word), note.cause] for note in notes],
                title,
                first=_ROWS_AT_FIRST,
            )
            for title, notes in (
                ("Skipped", self.skipped),
                ("Added, but not generated", self.not_generated),
            )
            if notes
        ]
        return Document("Merging", [Section("rows", "Rows to look at", tables)], findings=findings)
