"""The generated stages that let two pairs' transfer rules work on a crossed dictionary."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transect.authoring.assembly.bridge_stage import Bridge
from transect.authoring.assembly.fitting_stage import fitting_rules
from transect.authoring.assembly.hyphen_stage import hyphen_rules
from transect.authoring.assembly.pivot_stage import pivot_rules
from transect.authoring.crossing.choosing import Choice
from transect.authoring.crossing.crosser import Crosser
from transect.authoring.crossing.pivot_dictionary import PivotDictionary
from transect.authoring.dictionaries.language import Language
from transect.authoring.dictionaries.units import PATTERN_MARK, Tags, Unit, lemma_of, parse_unit
from transect.corpus.xml import Element
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import readings

_LITERAL_WORD = re.compile(r"(?:^|[{^])([^{}^$<>]+)$")


class Adapters(NamedTuple):
    """The text of each `.t1x` file."""

    pivot: str
    bridge: str
    last: dict[str, str]
    """By name, those that come just before generation. They need the generator's source."""


def write_adapters(
    crosser: Crosser,
    choices: Sequence[Choice],
    rules: tuple[Sequence[Element], Sequence[Element]],
    pivot: Language | None,
) -> Adapters:
    """`rules` are each pair's transfer files, and `pivot` is the second pair's source language."""
    first, second = crosser.inputs
    named = {word.lemma.lower().partition("#")[0] for word in _words(rules[1])}
    pivots = _pivots(first, choices)
    targets = {choice.source: choice.target for choice in choices if choice.target}
    crossed = [(pivots[word], target) for word, target in targets.items() if word in pivots]
    bridge = Bridge(second, crossed, named)
    written = list(dict.fromkeys(_words(rules[0])))
    for lemma in dict.fromkeys(word.lemma for word in written):
        bridge.add_pivot_word(lemma, _readings(lemma, pivot) if pivot else ())
    for word, guess in crosser.from_pivot([word for word in written if word.tags]).items():
        bridge.add_synonym(word, guess)
    shapes = {link.target.tags for link in first.to_pivot} | set(_tags(rules[0]))
    in_use = {tag for shape in (*shapes, *_tags(rules[1])) for tag in shape}
    last = {}
    source, target = crosser.monolingual
    if target:
        generator = target.generated
        if source and not source.analysed.parts_of_speech("-"):
            forms = (f for pos in generator.parts_of_speech("-") for f in generator.forms("-", pos))
            last["hyphens"] = hyphen_rules(next(forms, None))
        translations = (link.target for link in second.from_pivot)
        last["fitting"] = fitting_rules(generator, in_use, translations)
    return Adapters(pivot_rules(pivots, targets, bridge.pivot_words), bridge.xml(shapes), last)


def _pivots(first: PivotDictionary, choices: Sequence[Choice]) -> dict[Unit, Unit]:
    """For each entry of the first dictionary, the pivot that was crossed, or else its first."""
    crossed = {(choice.source.lemma, choice.pivot) for choice in choices}
    found: dict[Unit, Unit] = {}
    for source, pivot, _ in first.to_pivot:
        is_word = source.lemma and PATTERN_MARK not in source.lemma and source.tags and pivot.tags
        if is_word and (source not in found or (source.lemma, pivot) in crossed):
            found[source] = pivot
    return found


def _words(roots: Sequence[Element]) -> Iterator[Unit]:
    """The words that rules write or look for, with their tags where those follow at once."""
    for item in (each for root in roots for each in root.iter("lit", "list-item", "cat-item")):
        if word := _LITERAL_WORD.search(item.get("v") or item.get("lemma", "")):
            after = item.getnext()
            tags = after.get("v", "") if after is not None and after.tag == "lit-tag" else ""
            yield Unit(lemma_of(word[1]), tuple(filter(None, tags.split("."))))


def _tags(roots: Sequence[Element]) -> Iterator[Tags]:
    for item in (each for root in roots for each in root.iter("lit-tag", "attr-item")):
        yield tuple((item.get("v") or item.get("tags", "")).split("."))


def _readings(lemma: str, language: Language) -> list[Unit]:
    """Pairs disagree on lemmas, but one pair's lemma is a form that the other can analyse."""
    unit, *others = language.analyser(deformat(lemma))[1::2]
    return list(map(parse_unit, readings(unit)[1:])) if len(others) == 1 else []
