"""What every localisation format is read into: a catalogue of units, each with its forms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from transect.corpus.code_marks import with_codes, without_codes

Form = tuple[tuple[str, str], ...]
"""The way to one wording of a unit: each choice's variable, and the selector taken."""
ONLY_FORM: Form = ()

_STATED_LIMIT = re.compile(
    r"(?:char(?:acter)?[ _-]?limit|max(?:imum)?[ _.-]{0,2}(?:length|char(?:acter)?s))"
    r"[ :=]{1,3}(\d+)|\bmax(?:imum)?\.?(?: of)?:? (\d+) char",
    re.IGNORECASE,
)


def plural_form(selector: str) -> Form:
    return (("", selector),)


class Text(NamedTuple):
    marked: str
    """With its inline codes, as `code_marks` marks them."""
    line: int | None
    key: str | None = None
    """Where each plural form has a key of its own, as in JSON and YAML."""

    @property
    def plain(self) -> str:
        return without_codes(self.marked)

    @property
    def coded(self) -> str:
        return with_codes(self.marked)

    @property
    def is_blank(self) -> bool:
        return not self.marked.strip()


class Limit(NamedTuple):
    most: int
    in_bytes: bool = False
    is_binding: bool = True
    """False for one that is only mentioned in a comment."""


def limit_in(comment: str) -> Limit | None:
    """As in Android's `[CHAR LIMIT=20]`, or `max 20 characters`."""
    found = _STATED_LIMIT.search(comment)
    return Limit(int(found[1] or found[2]), is_binding=False) if found else None


class Cue(NamedTuple):
    """When a subtitle is shown, in milliseconds."""

    start: int
    end: int

    def overlap(self, other: "Cue") -> int:
        return min(self.end, other.end) - max(self.start, other.start)


@dataclass(slots=True)
class Unit:
    key: str
    line: int | None
    texts: Mapping[Form, Text]
    """In the catalogue's own language. Empty where there is no translation."""
    sources: Mapping[Form, Text] = field(default_factory=dict)
    """In a bilingual file."""
    segment: str = ""
    """CAT tools split one unit into several, which share a key."""
    is_fuzzy: bool = False
    is_translatable: bool = True
    limit: Limit | None = None
    cue: Cue | None = None
    plurals: Sequence[Sequence[str]] = ()
    """The selectors of each choice by count, other than those that `texts` show."""

    @property
    def has_text(self) -> bool:
        for text in self.texts.values():  # noqa: SIM110 (asked a dozen times for each unit)
            if text.marked and not text.marked.isspace():
                return True
        return False


@dataclass
class Catalogue:
    """One file's units in one language."""

    path: str
    units: Sequence[Unit]
    language: str | None = None
    source_language: str | None = None
    is_bilingual: bool = False
    has_keys_for_sources: bool = False
    counts: Mapping[str, Sequence[int]] | None = None
    """The counts that each plural form serves, where the file has its own rule, as PO does."""
    ships_fuzzy: bool = True
    """gettext shows the source in place of a fuzzy translation."""
    has_plural_fallback: bool = True
    """Whether a missing plural form is replaced by `other`."""

    @property
    def is_subtitles(self) -> bool:
        return bool(self.units) and self.units[0].cue is not None


class Slot(NamedTuple):
    """What a segment of a test set is in a catalogue, by which other files are matched to it."""

    key: str
    form: Form = ONLY_FORM
    cue: Cue | None = None
