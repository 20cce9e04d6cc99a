"""Expand the paradigms in a dictionary's entries."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from transect.authoring.dictionaries.units import Unit, embed_pattern, parse_unit
from transect.engine.shallow.sources.dix import PARAMETER, Call, Dictionary, Entry, Sides
from transect.engine.shallow.sources.variants import Build

MOST_EXPANSIONS = 20_000
"""Of one entry. Numerals built from paradigms can have billions."""

_WEIGHT = re.compile(r"-?(?:\d{1,9}\.?\d*|\.\d+)")


class Link(NamedTuple):
    """One translation that a bilingual dictionary gives in one direction."""

    source: Unit
    target: Unit
    entry: Entry


class TooManyError(Exception):
    pass


class Expander:
    """An undefined paradigm expands to nothing: reporting it is the caller's business."""

    def __init__(self, dictionary: Dictionary, build: Build, most: int = MOST_EXPANSIONS) -> None:
        self._dictionary, self._most = dictionary, most
        self._build = resolve(build, dictionary)
        self._paradigms = paradigm_entries(dictionary)
        self._expanded: dict[Call, list[tuple[str, str]] | None] = {}
        self.too_large: list[Entry] = []

    def entries(self) -> Iterator[Entry]:
        for section in self._dictionary.sections:
            yield from self._build.select(section.entries)

    def links(self, units: Mapping[str, Unit] | None = None) -> list[Link]:
        """`units` may remember the sides that another direction has parsed."""
        reads, writes = (1, 0) if self._build.reverse else (0, 1)
        unit = parse_unit if units is None else units.__getitem__
        new = tuple.__new__
        return [
            new(Link, (unit(sides[reads]), unit(sides[writes]), entry))
            for entry in self.entries()
            for sides in self.sides(entry)
        ]

    def sides(self, entry: Entry) -> list[tuple[str, str]]:
        """Each left and right side that the entry stands for."""
        if len(entry.parts) == 1 and type(part := entry.parts[0]) is Sides:
            return [part]
        try:
            return self._expand(entry, "")
        except TooManyError:
            self.too_large.append(entry)
            return []

    def _expand(self, entry: Entry, argument: str) -> list[tuple[str, str]]:
        found = [("", "")]
        for part in entry.parts:
            if isinstance(part, Call):
                endings = self._paradigm(part)
            elif isinstance(part, Sides):
                left, right = (side.replace(PARAMETER, argument) for side in part)
                endings = [(left, right)]
            else:
                endings = [(embed_pattern(part.expression),) * 2]
            if len(found) * len(endings) > self._most:
                raise TooManyError
            found = [(a + c, b + d) for a, b in found for c, d in endings]
        return found

    def _paradigm(self, call: Call) -> list[tuple[str, str]]:
        if call not in self._expanded:
            self._expanded[call] = None  # stays so if it is too large, or calls itself
            entries = self._build.select(self._paradigms.get(call.paradigm, []))
            found = [sides for entry in entries for sides in self._expand(entry, call.argument)]
            self._expanded[call] = found
        expanded = self._expanded[call]
        if expanded is None:
            raise TooManyError
        return expanded


def weight_of(entry: Entry) -> float:
    """Among rival entries, look-up gives the lightest first."""
    written = entry.attributes.get("w")
    return float(written) if written and _WEIGHT.fullmatch(written) else 0.0


def resolve(build: Build, dictionary: Dictionary) -> Build:
    return build.resolved([entry.attributes for entry in dictionary.entries() if entry.attributes])


def paradigm_entries(dictionary: Dictionary) -> dict[str, list[Entry]]:
    """Definitions of one name add up."""
    entries: dict[str, list[Entry]] = {}
    for paradigm in dictionary.paradigms:
        entries.setdefault(paradigm.name, []).extend(paradigm.entries)
    return entries
