"""A suite and its items."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from transect.corpus.text import normalise
from transect.errors import InputError

Phenomenon = tuple[str, ...]
"""A place in the tree, from the top down. The empty one is the whole suite."""

ANY_LANGUAGE = ""
"""The key of a target in a suite that does not say which language it is for."""

CHECKED = {"checks": "yes"}
"""An item with this among its extra columns is failed by an empty, copied or refused output."""

ABOUT_ORDER = {"order": "yes"}
"""A checked item with this too is failed by scattered words."""

ENGLISH = "english"
"""The built-in suite's name."""

LEVEL_SEPARATOR = " > "
_TYPED_SEPARATOR = re.compile("(?<![-=])>(?!=)")  # an arrow belongs to a name


def clean(text: str) -> str:
    """The form in which outputs are compared with judged ones."""
    return normalise(text.strip())


def one_line(text: str) -> str:
    """A line break typed inside a cell must not become a second segment."""
    return " ".join(filter(None, map(clean, text.split("\n"))))


def phenomenon_name(phenomenon: Phenomenon) -> str:
    return LEVEL_SEPARATOR.join(phenomenon) or "Whole suite"


def short_name(phenomenon: Phenomenon) -> str:
    """Deep in a tree, a name such as "After verbs" means little without the one above it."""
    return phenomenon_name(phenomenon[-2:] if len(phenomenon) > 3 else phenomenon[-1:])


def parse_phenomenon(text: str) -> Phenomenon:
    """Spacing must not turn one phenomenon into two."""
    names = (" ".join(clean(name).split()) for name in _TYPED_SEPARATOR.split(text))
    return tuple(filter(None, names))


@dataclass(frozen=True, slots=True)
class Target:
    """What an item knows of its translation into one language."""

    translation: str = ""
    pass_pattern: str = ""
    fail_pattern: str = ""
    passed: tuple[str, ...] = ()
    """Whole outputs that a person judged right."""
    failed: tuple[str, ...] = ()


NO_TARGET = Target()


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    phenomenon: Phenomenon
    source: str
    question: str = ""
    origin: str = ""
    targets: Mapping[str, Target] = field(default_factory=dict)
    extra: Mapping[str, str] = field(default_factory=dict)
    """The user's own columns, which are kept when the suite is written again."""
    line: int | None = field(default=None, compare=False)

    def target(self, language: str) -> Target:
        return self.targets.get(language) or self.targets.get(ANY_LANGUAGE, NO_TARGET)

    @property
    def is_checked(self) -> bool:
        return self._has(CHECKED)

    @property
    def is_about_order(self) -> bool:
        return self._has(ABOUT_ORDER)

    def _has(self, column: Mapping[str, str]) -> bool:
        return any(self.extra.get(key, "").lower() == value for key, value in column.items())

    @property
    def asked(self) -> str:
        """The question that a judge sees. Yes means that the output passes."""
        if self.question:
            return self.question
        return f"Is this translated correctly: {LEVEL_SEPARATOR.join(self.phenomenon[-2:])}?"


@dataclass(frozen=True)
class Sample:
    """The items that people are to judge in place of the whole suite."""

    chosen: tuple[str, ...]
    open_outputs: Mapping[str, tuple[str, ...]] | None = field(default=None, repr=False)
    """By item id, the outputs that were open at the draw. None if it was made from all items."""


@dataclass(frozen=True)
class Suite:
    name: str
    items: tuple[Item, ...] = field(repr=False)
    source_language: str = ""
    description: str = ""
    path: str = field(default="", compare=False)
    sample: Sample | None = None

    @property
    def is_built_in(self) -> bool:
        return self.path == self.name == ENGLISH

    @property
    def sources(self) -> list[str]:
        return [item.source for item in self.items]

    @property
    def languages(self) -> list[str]:
        """The target languages that some item names."""
        return sorted({code for item in self.items for code in item.targets} - {ANY_LANGUAGE})

    def error(self, item: Item, cause: str) -> InputError:
        return InputError(self.path or self.name, f"item {item.id}: {cause}", item.line)

    def positions(self) -> dict[str, int]:
        """Where each id stands. Results name items by id, so none may repeat."""
        found: dict[str, int] = {}
        for position, item in enumerate(self.items):
            if found.setdefault(item.id, position) != position:
                raise self.error(item, "an earlier item has the same id. Give each its own.")
        return found
