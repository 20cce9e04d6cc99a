"""Read the two dictionaries to cross, and find which side of each is the pivot."""

import math
from functools import cached_property
from pathlib import Path

from transect.authoring.dictionaries.expansion import Expander, Link, weight_of
from transect.authoring.dictionaries.language import named_languages, same_language
from transect.authoring.dictionaries.units import loosely, parse_unit
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.sources.dix import Call, Dictionary, Entry, Sides, read_dictionary
from transect.engine.shallow.sources.variants import Build
from transect.errors import InputError, TransectError
from transect.language.codes import LanguagePair

_DEFAULT_SENSE, _ONLY_SENSE, _OTHER_SENSE = 1.0, 0.9, 0.25


class PivotDictionary:
    def __init__(self, dictionary: Dictionary) -> None:
        self.path = Path(dictionary.path)
        self.names = named_languages(self.path)
        require_bilingual(dictionary)
        _require_paradigms(dictionary)
        expanders = [
            Expander(dictionary, Build(reverse, self.names[not reverse] if self.names else ""))
            for reverse in (False, True)
        ]
        units = Memo(parse_unit, 10**8)
        self._links = [expander.links(units) for expander in expanders]
        self.too_large = sorted({entry.line for each in expanders for entry in each.too_large})
        self.pivot_side = 1

    def lemmas(self, side: int) -> set[str]:
        return {link.source.lemma for link in self._links[side]} | {
            link.target.lemma for link in self._links[1 - side]
        }

    @property
    def language(self) -> str | None:
        return self.names[1 - self.pivot_side] if self.names else None

    @property
    def to_pivot(self) -> list[Link]:
        return self._links[1 - self.pivot_side]

    @property
    def from_pivot(self) -> list[Link]:
        return self._links[self.pivot_side]

    @cached_property
    def by_pivot(self) -> dict[str, list[Link]]:
        found: dict[str, list[Link]] = {}
        for link in self.from_pivot:
            found.setdefault(loosely(link.source.lemma), []).append(link)
        return found

    @cached_property
    def pivots(self) -> dict[str, set[str]]:
        """For each lemma, the pivots that it is linked with in either direction."""
        found: dict[str, set[str]] = {}
        for word, pivot, _ in self.to_pivot:
            found.setdefault(word.lemma, set()).add(pivot.lemma)
        for pivot, word, _ in self.from_pivot:
            found.setdefault(word.lemma, set()).add(pivot.lemma)
        return found

    def sense_weight(self, entry: Entry, to_pivot: bool) -> float:
        return preference(entry, reverse=to_pivot != bool(self.pivot_side))


def preference(entry: Entry, reverse: bool) -> float:
    """`slr` and `srl` name the alternatives of one direction, and a final D the default."""
    if not (attributes := entry.attributes):
        return _ONLY_SENSE
    found = _ONLY_SENSE
    if (sense := attributes.get("srl" if reverse else "slr")) is not None:
        found = _DEFAULT_SENSE if sense.endswith(" D") else _OTHER_SENSE
    return found * math.pow(_OTHER_SENSE, math.asinh(weight_of(entry)))


def read_pivot_dictionaries(
    first: Path, second: Path, languages: LanguagePair
) -> tuple[PivotDictionary, PivotDictionary]:
    """The one that holds the source language comes first. The shared words reveal the pivot."""
    one, other = PivotDictionary(read_dictionary(first)), PivotDictionary(read_dictionary(second))
    lemmas = [[each.lemmas(side) - {""} for side in (0, 1)] for each in (one, other)]

    def evidence(sides: tuple[int, int]) -> int:
        shared = len(lemmas[0][sides[0]] & lemmas[1][sides[1]])
        named = one.names and other.names
        return shared * (
            3 if named and same_language(one.names[sides[0]], other.names[sides[1]]) else 1  # type: ignore[index]
        )

    best, second_best, *_ = sorted(((1, 0), (1, 1), (0, 0), (0, 1)), key=evidence, reverse=True)
    if not evidence(best):
        raise TransectError(f"{first} and {second} share no word, so they have no pivot language.")
    if evidence(best) == evidence(second_best):
        raise TransectError(
            f"the words of {first} and {second} do not show which sides are the pivot.\n"
            "Name each file after its left and right languages, as in eu-es.dix."
        )
    one.pivot_side, other.pivot_side = best
    for inputs in ((one, other), (other, one)):
        if all(
            each.language is None or same_language(each.language, code)
            for each, code in zip(inputs, languages, strict=True)
        ):
            return inputs
    found = " and ".join(each.language or "?" for each in (one, other))
    raise TransectError(f"these dictionaries join {found}, but `langs` says {languages}.")


def require_bilingual(dictionary: Dictionary) -> None:
    """Only a monolingual dictionary has all its tags on the right."""

    def tagged(side: int) -> bool:
        parts = (part for entry in dictionary.entries() for part in entry.parts)
        return any(type(part) is Sides and "<" in part[side] for part in parts)

    if not tagged(0) and tagged(1):
        raise InputError(dictionary.path, "this dictionary is monolingual. Give a bilingual one.")


def _require_paradigms(dictionary: Dictionary) -> None:
    defined = {paradigm.name for paradigm in dictionary.paradigms}
    for entry in dictionary.entries():
        for part in entry.parts:
            if type(part) is Call and part.paradigm not in defined:
                cause = f"no paradigm {part.paradigm!r} is defined."
                raise InputError(dictionary.path, cause, entry.line)
