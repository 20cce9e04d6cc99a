"""Fit a translation's tags to those that the target generator accepts."""

from collections.abc import Iterable
from functools import lru_cache

from transect.authoring.dictionaries.features import (
    FEATURE,
    GENDER,
    NUMBER,
    PLACEHOLDERS,
    VALUES,
    akin,
    markedness,
)
from transect.authoring.dictionaries.units import Tags, Unit
from transect.authoring.dictionaries.vocabulary import Forms, Vocabulary

_EITHER_NUMBER = "sp"
_AGREEING = ("n", "adj")


class Fitter:
    def __init__(self, generator: Vocabulary | None, examples: Iterable[Unit]) -> None:
        """`examples` are translations into this language, and show how such entries are tagged."""
        self._generator = generator
        shapes = {unit.tags for unit in examples}
        self._kinds = {(tags[0], kind_of(tag)) for tags in shapes for tag in tags}
        self._open = {(tags[0], tag) for tags in shapes for tag in tags if tag in PLACEHOLDERS}
        self._fitted: dict[tuple[Tags, Tags, Tags, Forms, frozenset[str] | None], Tags] = {}
        self._known: dict[tuple[str, str], tuple[str, Forms]] = {}

    def fit(
        self, unit: Unit, extra: Tags = (), free: Tags = (), passed: frozenset[str] | None = None
    ) -> tuple[Unit, bool]:
        """The unit with whichever `extra` tags it can take, and whether it is generated.

        Its `free` tags are not the word's own, and may become placeholders. `passed` has the kinds
        of tag that look-up will copy from the source word, where that is known.
        """
        if not unit.tags:
            return unit, True
        lemma, forms = self._look_up(unit)
        key = (unit.tags, extra, free, forms, passed)
        if (tags := self._fitted.get(key)) is None:
            tags = self._follow(*key) if forms else self._guess(unit.tags, extra, free)
            self._fitted[key] = tags
        return Unit(lemma, tags), bool(forms) or self._generator is None

    def _look_up(self, unit: Unit) -> tuple[str, Forms]:
        generator, word = self._generator, (unit.lemma, unit.pos)
        if generator is None:
            return unit.lemma, ()
        if word not in self._known:
            found = (unit.lemma, generator.forms(*word))
            if not found[1]:
                others = (
                    (s, generator.forms(s, unit.pos)) for s in generator.spellings(unit.lemma)
                )
                found = next((other for other in others if other[1]), found)
            self._known[word] = found
        return self._known[word]

    def _guess(self, tags: Tags, extra: Tags, free: Tags) -> Tags:
        """For a word that the generator lacks: keep the features that words of its kind have."""
        if self._generator:
            kinds = kinds_in(self._generator.usual_forms[tags])
        else:
            kinds = frozenset(kind for pos, kind in self._kinds if pos == tags[0])
        own = (_placeholder(tag) if tag in free else tag for tag in tags)
        return (*own, *(tag for tag in extra if kind_of(tag) in kinds))

    def _follow(
        self, own: Tags, extra: Tags, free: Tags, forms: Forms, passed: frozenset[str] | None
    ) -> Tags:
        """Follow the forms from their first tag, taking at each step what comes nearest."""
        tags: list[str] = []
        waiting = [*own, *extra]
        while True:
            at = len(tags)
            following = sorted({form[at] for form in forms if len(form) > at}, key=_unmarked_first)
            kinds = {kind_of(tag) for tag in following}
            match = next((tag for tag in waiting if kind_of(tag) in kinds), None)
            if match is not None:
                waiting.remove(match)
                values = [tag for tag in following if kind_of(tag) == kind_of(match)]
                values = values if match in free else _nearest(match, values)
            elif passed is None or kinds & passed or any(len(form) == at for form in forms):
                return tuple(tags)
            elif len(following) == 1 or kinds in ({GENDER}, {NUMBER}):
                values = following
            else:
                return tuple(tags)
            held = _placeholder(values[0])
            # For other words, rules fill in only the placeholders that dictionaries leave.
            if len(values) > 1 and (own[0] in _AGREEING or (own[0], held) in self._open):
                tags.append(held)
            else:
                values = [_EITHER_NUMBER] if _EITHER_NUMBER in values else values[:1]
                tags.append(values[0])
            forms = tuple(form for form in forms if len(form) > at and form[at] in values)


def kind_of(tag: str) -> str:
    return FEATURE.get(tag, tag)


@lru_cache(maxsize=4096)
def kinds_in(tails: Forms) -> frozenset[str]:
    return frozenset(kind_of(tag) for tail in tails for tag in tail)


def _unmarked_first(tag: str) -> tuple[int, str]:
    return markedness((tag,)), tag


def _nearest(tag: str, values: list[str]) -> list[str]:
    if tag in values:
        return [tag]
    return [value for value in values if akin(tag, value)] or values[:1]


def _placeholder(tag: str) -> str:
    last = VALUES[FEATURE[tag]][-1] if tag in FEATURE else tag
    return last if last in PLACEHOLDERS else tag
