"""A corpus's structures and words, with their counts and example sentences."""

import zlib
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from transect.errors import TransectError
from transect.methods.coverage.skeletons import in_table_order
from transect.methods.coverage.unfolding import Level, Spans, looks_english

EXAMPLES_KEPT = 20

Word = tuple[str, str, str]
"""Form, lemma and part of speech."""


class Example(NamedTuple):
    """Sorts with the best test sentence first."""

    effort: int
    """The length in tokens, and more if the text is not a whole sentence."""
    checksum: int
    """Breaks ties the same way whatever the order of the corpus."""
    text: str
    marked: Spans
    words: tuple[Word, ...]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


@dataclass(slots=True)
class Entry:
    classes: tuple[str, ...]
    count: int = 0
    examples: list[Example] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Corpus:
    name: str
    digest: str
    """Of its text, so that the same corpus is not counted twice by mistake."""
    segments: int
    tokens: int
    parser: str
    """Empty for a treebank."""


@dataclass(repr=False)
class Database:
    level: Level
    language: str = ""
    """Empty if only treebanks went in."""
    corpora: list[Corpus] = field(default_factory=list)
    structures: dict[str, Entry] = field(default_factory=dict)
    words: Counter[Word] = field(default_factory=Counter)
    """Names, numbers and punctuation are left out."""

    def __repr__(self) -> str:
        return f"<Database: {len(self.structures):,} {self.level} structures>"

    @property
    def occurrences(self) -> int:
        return sum(entry.count for entry in self.structures.values())

    @property
    def may_be_english(self) -> bool:
        """A treebank does not name its language, so its examples must tell."""
        if self.language:
            return self.language == "en"
        examples = (each.text for entry in self.structures.values() for each in entry.examples[:1])
        return looks_english(list(examples))

    def ranked(self) -> list[tuple[str, Entry]]:
        """The commonest structure first."""
        return sorted(self.structures.items(), key=lambda item: (-item[1].count, item[0]))

    def weights(self) -> dict[str, float]:
        """Equation E2: each structure's share of all occurrences."""
        total = self.occurrences
        return {text: entry.count / total for text, entry in self.ranked()}

    def unseen_share(self) -> float:
        """Good and Turing's chance that the next occurrence has a structure not yet seen."""
        once = sum(entry.count == 1 for entry in self.structures.values())
        return once / self.occurrences if self.structures else 1.0

    def require_level(self, level: Level) -> None:
        if level != self.level:
            raise TransectError(
                f"the database is of the {self.level} level, not the {level} level."
            )

    def merge(self, other: "Database", allow_repeats: bool = False) -> None:
        """Add another database to this one, as if the corpora had been read together."""
        self.require_level(other.level)
        if self.language and other.language and self.language != other.language:
            raise TransectError(
                f"text in {other.language!r} cannot join a database of {self.language!r}."
            )
        if "en" in (self.language, other.language) and self.may_be_english != other.may_be_english:
            raise TransectError("English text and another language's treebank cannot be joined.")
        held = {corpus.digest: corpus.name for corpus in self.corpora}
        for corpus in other.corpora:
            if corpus.digest in held and not allow_repeats:
                raise TransectError(
                    f"the text of {corpus.name} is already in the database, as "
                    f"{held[corpus.digest]}.\nTo count it twice, use `allow_repeats=True`."
                )
        self.language = self.language or other.language
        self.corpora += other.corpora
        self.add_counts(other)

    def add_counts(self, other: "Database", keep: int = EXAMPLES_KEPT) -> None:
        self.words.update(other.words)
        for text, theirs in other.structures.items():
            self.add_structure(text, theirs, keep)

    def add_structure(self, text: str, theirs: Entry, keep: int = EXAMPLES_KEPT) -> None:
        ours = self.structures.get(text)
        if ours is None:
            ours = self.structures[text] = Entry(theirs.classes)
        elif ours.classes != theirs.classes:  # one row of words can be parsed in two ways
            ours.classes = in_table_order({*ours.classes, *theirs.classes})
        ours.count += theirs.count
        if theirs.examples:
            # A sentence that comes again keeps its first parse.
            by_rank = {example[:2]: example for example in (*theirs.examples, *ours.examples)}
            ours.examples = sorted(by_rank.values())[:keep]
