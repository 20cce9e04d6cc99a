"""The result of `cross_dictionaries`: the new dictionary, and its summary."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from transect.authoring.crossing.choosing import Choice
from transect.authoring.dictionaries.units import PATTERN_MARK, Unit, readable
from transect.authoring.dictionaries.writing import (
    dictionary_xml,
    entry_xml,
    parts_between,
    tags_in,
)
from transect.language.codes import LanguagePair
from transect.report.document import Document, Section, Table, numbers
from transect.report.jsondata import plain
from transect.report.result import Result


class CrossedEntry(NamedTuple):
    left: Unit
    right: Unit
    restriction: str
    choice: Choice


@dataclass(frozen=True)
class Crossing(Result):
    languages: LanguagePair
    dictionaries: tuple[Path, Path]
    monolingual: tuple[Path | None, Path | None]
    forward: list[Choice] = field(repr=False)
    backward: list[Choice] = field(repr=False)
    too_large: list[str]
    """The places of entries whose paradigms have too many expansions to be crossed."""

    def rows(self) -> list[dict[str, Any]]:
        source, target = self.languages
        directions = {f"{source}-{target}": self.forward, f"{target}-{source}": self.backward}
        return [
            {
                "direction": name,
                "entries": sum(choice.target is not None for choice in choices),
                "doubtful": sum(bool(c.doubt) and c.target is not None for c in choices),
                "fallback": sum(choice.fallback for choice in choices),
            }
            for name, choices in directions.items()
        ]

    def to_data(self) -> Any:
        summary = {
            "dictionaries": self.dictionaries,
            "monolingual": dict(zip(self.languages, self.monolingual, strict=True)),
            "directions": self.rows(),
            "untranslated": sum(choice.target is None for choice in self.forward),
            "not_crossed": self.too_large,
        }
        return plain(summary)

    def document(self) -> Document:
        summary = self.to_data()
        counts = (row.values() for row in summary["directions"])
        rows = [[name, *(f"{count:,}" for count in rest)] for name, *rest in counts]
        table = Table(["Direction", *numbers("Entries", "Doubtful", "Fallback")], rows)
        notes = [
            f"Words of {self.languages.source} with no translation: {summary['untranslated']:,}."
        ]
        notes += [
            f"Tags of {code} were fitted to {path}."
            if path
            else f"No monolingual dictionary of {code} was found among the sources to check tags."
            for code, path in summary["monolingual"].items()
        ]
        notes += [
            f"{place}: not crossed, as it has too many expansions." for place in self.too_large
        ]
        return Document(
            f"Crossing {self.languages}", [Section("entries", "Entries", [table])], notes=notes
        )

    def entries(self) -> Iterator[CrossedEntry]:
        """An entry that is the default in both directions is written once."""
        backward = {(c.target, c.source): c for c in self.backward if c.target is not None}
        for choice in self.forward:
            if choice.target is not None:
                sides = (choice.source, choice.target)
                mirror = backward.get(sides)
                both = mirror is not None and mirror.fallback == choice.fallback
                if both:
                    del backward[sides]
                yield CrossedEntry(*sides, "" if both else "LR", choice)
        for (left, right), choice in backward.items():
            yield CrossedEntry(left, right, "RL", choice)

    def to_xml(self) -> str:
        sections: dict[str, list[str]] = {"main": [], "fallback": [], "regexp": []}
        symbols: set[str] = set()
        for left, right, restriction, choice in sorted(self.entries(), key=_reading_order):
            symbols.update(left.tags, right.tags)
            if "<" in (lemmas := left.lemma + right.lemma):
                symbols.update(tags_in(lemmas))
            note = f"pivot={readable(choice.pivot.lemma)}; confidence={choice.confidence:.2f}"
            if choice.fallback:
                note += f"; fallback: {choice.doubt}"
            section, weight = "fallback" if choice.fallback else "main", ""
            if PATTERN_MARK in left.lemma:  # a word's own entry must win over a pattern
                section, weight = "regexp", "1"
            attributes = {"r": restriction, "w": weight, "c": note}
            sections[section].append(entry_xml(parts_between(left, right), attributes))
        first, second = (path.name for path in self.dictionaries)
        return dictionary_xml(
            sorted(symbols),
            [(name, "standard", entries) for name, entries in sections.items()],
            comment=f"{self.languages}, crossed from {first} and {second}, whose licences apply.",
        )


def _reading_order(entry: CrossedEntry) -> tuple[str, str, str]:
    return entry.left.pos, entry.left.lemma.casefold(), entry.restriction
