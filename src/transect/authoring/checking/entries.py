"""Find the faults within a single dictionary."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from transect.authoring.checking.findings import Finding, Kind
from transect.authoring.dictionaries.expansion import Expander, Link, weight_of
from transect.authoring.dictionaries.units import Unit, readable
from transect.authoring.dictionaries.vocabulary import Vocabulary
from transect.authoring.dictionaries.writing import tags_in
from transect.engine.shallow.sources.dix import (
    Call,
    Dictionary,
    Entry,
    Paradigm,
    Part,
    Section,
    Sides,
)
from transect.engine.shallow.sources.variants import Build

_MOST_FORMS_COMPARED = 2000


def undefined(dictionary: Dictionary) -> Iterator[Finding]:
    path, symbols, paradigms = str(dictionary.path), set(dictionary.symbols), set[str]()
    defined_at = {paradigm.name: paradigm.line for paradigm in dictionary.paradigms}
    groups: list[Paradigm | Section] = [*dictionary.paradigms, *dictionary.sections]
    for group in groups:
        for entry in (entry for entry in group.entries if entry.attributes.get("i") != "yes"):
            sides = "".join(side for part in entry.parts if type(part) is Sides for side in part)
            for tag in dict.fromkeys(tag for tag in tags_in(sides) if tag not in symbols):
                advice = f'is not defined. Add <sdef n="{tag}"/> to <sdefs>'
                yield Finding(Kind.UNDEFINED_SYMBOL, path, entry.line, f"<{tag}>", advice)
            for part in entry.parts:
                if type(part) is Call and part.paradigm not in paradigms:
                    later = defined_at.get(part.paradigm)
                    cause = (
                        f"is used before its definition at line {later}"
                        if later
                        else "is not defined"
                    )
                    yield Finding(Kind.UNDEFINED_PARADIGM, path, entry.line, part.paradigm, cause)
        if isinstance(group, Paradigm):
            paradigms.add(group.name)


def duplicates(dictionary: Dictionary, build: Build) -> Iterator[Finding]:
    """Entries that repeat another of the same paradigm, or of a section of the same type."""
    groups: dict[tuple[bool, str], list[Entry]] = {}
    for paradigm in dictionary.paradigms:
        groups.setdefault((True, paradigm.name), []).extend(paradigm.entries)
    for section in dictionary.sections:
        groups.setdefault((False, section.type), []).extend(section.entries)
    for entries in groups.values():
        first: dict[tuple[object, ...], int] = {}
        for entry in build.select(entries):
            key = (*_joined(entry.parts), weight_of(entry))
            if key in first:
                cause = f"repeats the entry at line {first[key]}"
                path = str(dictionary.path)
                yield Finding(Kind.DUPLICATE, path, entry.line, _name(entry), cause, False)
            first.setdefault(key, entry.line)


def competing_translations(
    path: str, links: list[Link], selected: set[str] | None
) -> Iterator[tuple[Finding, Unit]]:
    """`selected` has the lemmas of the selection rules, if the pair has such a stage."""
    first: dict[Unit, Link] = {}
    for link in links:
        earlier = first.setdefault(link.source, link)
        if earlier.target == link.target or not link.source.lemma:
            continue
        if weight_of(earlier.entry) != weight_of(link.entry):
            continue
        cause = (
            f"is {readable(link.target) or 'dropped'} here and "
            f"{readable(earlier.target) or 'dropped'} at line {earlier.entry.line}"
        )
        if selected is None:
            cause += ", and only one of them is ever used. Restrict the other with r"
        elif link.source.lemma.lower() in selected:
            continue
        else:
            cause += ", and no selection rule chooses"
        word, line = link.source, link.entry.line
        yield Finding(Kind.COMPETING, path, line, readable(word), cause, False), word


class Clash(NamedTuple):
    """An analysis for which the generator would write two forms with a slash between them."""

    finding: Finding
    tags: str
    lemmas: frozenset[str]
    """Of the words that inflect so."""


def competing_forms(dictionary: Dictionary, build: Build, words: Vocabulary) -> Iterator[Clash]:
    path, expander = str(dictionary.path), Expander(dictionary, build, _MOST_FORMS_COMPARED)
    at_line: dict[int, list[Entry]] = {}
    for entry in expander.entries():
        at_line.setdefault(entry.line, []).append(entry)
    lines: dict[tuple[str, str], list[int]] = {}
    for lemma, pos, _, line in words.lexemes():
        lines.setdefault((lemma, pos), []).append(line or 0)
    homonyms = {tuple(sorted(set(each))) for each in lines.values() if len(set(each)) > 1}
    called = _called(dictionary, list(expander.entries()))
    groups = chain(
        ((p.name, build.select(p.entries)) for p in dictionary.paradigms if p.name in called),
        (("", [e for line in each for e in at_line.get(line, ())]) for each in sorted(homonyms)),
    )

    @cache
    def lemmas_of(paradigm: str, line: int) -> frozenset[str]:
        names = _calling(dictionary, paradigm)
        using = {n for n, own in at_line.items() if _calls(own) & names} if paradigm else {line}
        return frozenset(lemma for (lemma, _), own in lines.items() if not using.isdisjoint(own))

    reported = set()
    for paradigm, entries in groups:
        first: dict[str, tuple[str, Entry]] = {}
        for entry in entries:
            for form, analysis in expander.sides(entry):
                other, earlier = first.setdefault(analysis, (form, entry))
                clash = other != form and earlier is not entry and "<" in analysis
                if clash and entry.number not in reported:
                    reported.add(entry.number)
                    cause = (
                        f'gives "{readable(form)}" here and "{readable(other)}" at line '
                        f'{earlier.line}. Mark one of them r="LR"'
                    )
                    yield Clash(
                        Finding(Kind.COMPETING, path, entry.line, readable(analysis), cause, False),
                        "".join(f"<{tag}>" for tag in tags_in(analysis.partition("+")[0])),
                        lemmas_of(paradigm, 0 if paradigm else entry.line),
                    )


def _called(dictionary: Dictionary, entries: list[Entry]) -> set[str]:
    """The paradigms that these entries use, directly or through others."""
    names = _calls(entries)
    for paradigm in reversed(dictionary.paradigms):
        if paradigm.name in names:
            names |= _calls(paradigm.entries)
    return names


def _calling(dictionary: Dictionary, name: str) -> set[str]:
    """This paradigm, and those that use it, directly or through others."""
    names = {name}
    for paradigm in dictionary.paradigms:
        if _calls(paradigm.entries) & names:
            names.add(paradigm.name)
    return names


def _calls(entries: list[Entry]) -> set[str]:
    return {part.paradigm for entry in entries for part in entry.parts if type(part) is Call}


def _joined(parts: list[Part]) -> list[Part]:
    """Where an entry is cut into <p> and <i> makes no difference."""
    joined = parts[:1]
    for part in parts[1:]:
        if type(part) is Sides and type(last := joined[-1]) is Sides:
            joined[-1] = Sides(last.left + part.left, last.right + part.right)
        else:
            joined.append(part)
    return joined


def _name(entry: Entry) -> str:
    left = "".join(part.left for part in entry.parts if type(part) is Sides)
    right = "".join(part.right for part in entry.parts if type(part) is Sides)
    return entry.attributes.get("lm") or (left if left == right else f"{left}:{right}") or "entry"
