"""Find entries on which the analyser, bilingual dictionary and generator disagree."""

from collections.abc import Iterator
from functools import lru_cache

from transect.authoring.checking.findings import Finding, Kind
from transect.authoring.dictionaries.expansion import Link
from transect.authoring.dictionaries.features import FEATURE, begins
from transect.authoring.dictionaries.fitting import kinds_in
from transect.authoring.dictionaries.patterns import PatternSet, example
from transect.authoring.dictionaries.units import PATTERN_MARK, Tags, Unit, readable, spell_tags
from transect.authoring.dictionaries.vocabulary import Forms, Vocabulary


class Bilingual:
    """Look-up as the engine does it, but giving the entries."""

    def __init__(self, path: str, links: list[Link]) -> None:
        self.path, self.links = path, links
        self._by_lemma: dict[str, list[Link]] = {}
        for link in links:
            self._by_lemma.setdefault(link.source.lemma, []).append(link)
        self._patterns = PatternSet(lemma for lemma in self._by_lemma if PATTERN_MARK in lemma)

    def of_lemma(self, lemma: str) -> list[Link]:
        text = example(lemma)
        spellings = (lemma, text, text[:1].lower() + text[1:], text.lower())
        found = dict.fromkeys((*spellings, *self._patterns.matching(text)))
        return [link for spelling in found for link in self._by_lemma.get(spelling, ())]

    def look_up(self, unit: Unit) -> list[Link]:
        fitting = [
            link for link in self.of_lemma(unit.lemma) if _starts(unit.tags, link.source.tags)
        ]
        longest = max((len(link.source.tags) for link in fitting), default=0)
        return [link for link in fitting if len(link.source.tags) == longest]


def untranslated(analyser: Vocabulary, bilingual: Bilingual) -> Iterator[tuple[Finding, Unit]]:
    reported = set()
    for lemma, pos, forms, line in analyser.lexemes():
        entries = bilingual.of_lemma(lemma)
        lacking = _uncovered(forms, frozenset(link.source.tags for link in entries))
        if lacking and (lemma, lacking) not in reported:
            reported.add((lemma, lacking))
            word = Unit(lemma, _common_start(lacking))
            cause = "has no bilingual entry"
            if entries:
                near = min(entries, key=lambda link: link.source.pos != pos)
                cause += f"; line {near.entry.line} there has {readable(near.source)}"
            yield Finding(Kind.UNTRANSLATED, analyser.path, line, readable(word), cause), word


def against_dictionaries(
    bilingual: Bilingual, analyser: Vocabulary | None, generator: Vocabulary | None
) -> Iterator[tuple[Finding, Link]]:
    """Entries that no word reaches, and the others whose translation has no form."""
    reached, reported = set(), set()
    tails = [_tails(analyser, link.source) for link in bilingual.links]
    for link, following in zip(bilingual.links, tails, strict=True):
        if following:
            reached.add(link.entry.number)
    for link, following in zip(bilingual.links, tails, strict=True):
        source, target, entry = link
        if entry.number in reported or not source.lemma:
            continue
        if entry.number not in reached:
            cause = "is not among the analyser's words"
            found = Finding(
                Kind.UNUSED_ENTRY, bilingual.path, entry.line, readable(source), cause, False
            )
        elif following and generator and (flaw := why_not_generated(generator, target, following)):
            cause = f"(for {readable(source)}) {flaw}"
            found = Finding(
                Kind.MAY_NOT_GENERATE, bilingual.path, entry.line, readable(target), cause, False
            )
        else:
            continue
        reported.add(entry.number)
        yield found, link


def why_not_generated(generator: Vocabulary, unit: Unit, tails: Forms) -> str | None:
    """What the dictionaries suggest. Rules may make up for it."""
    if not unit.lemma or not unit.tags:
        return None
    forms = generator.forms(unit.lemma, unit.pos)
    if not forms:
        others = [
            str(Unit(lemma, (pos,)))
            for lemma in generator.spellings(unit.lemma)
            for pos in generator.parts_of_speech(lemma)
        ]
        return "is not in the generator" + (f", which has {', '.join(others)}" if others else "")
    return _tag_flaw(forms, unit.tags, kinds_in(tails))


@lru_cache(maxsize=1 << 16)
def _tag_flaw(forms: Forms, tags: Tags, passed: frozenset[str]) -> str | None:
    known = f"the generator has {spell_tags(forms[0])}" + (" and others" if len(forms) > 1 else "")
    if fitting := [form for form in forms if begins(form, tags)]:
        following = {form[len(tags) : len(tags) + 1] for form in fitting}
        if all(tag and tag[0] not in FEATURE and tag[0] not in passed for tag in following):
            return f"lacks a tag: {known}"
        return None
    return f"has tags that do not generate: {known}"


def _tails(analyser: Vocabulary | None, source: Unit) -> Forms:
    if analyser is None or PATTERN_MARK in source.lemma:
        return ((),)
    if not source.tags:
        return ((),) if analyser.parts_of_speech(source.lemma) else ()
    forms = analyser.forms(source.lemma, source.pos)
    for spelling in () if forms else analyser.spellings(source.lemma):
        if spelling.lower() == source.lemma:
            forms += analyser.forms(spelling, source.pos)
    return _after(forms, source.tags)


@lru_cache(maxsize=1 << 16)
def _after(forms: Forms, tags: Tags) -> Forms:
    return tuple(form[len(tags) :] for form in forms if _starts(form, tags))


@lru_cache(maxsize=1 << 16)
def _uncovered(forms: Forms, entries: frozenset[Tags]) -> Forms:
    return tuple(form for form in forms if not any(_starts(form, tags) for tags in entries))


def _starts(form: Tags, tags: Tags) -> bool:
    return form[: len(tags)] == tags


def _common_start(forms: Forms) -> Tags:
    size = 0
    while all(len(form) > size and form[size] == forms[0][size] for form in forms):
        size += 1
    return forms[0][:size]
