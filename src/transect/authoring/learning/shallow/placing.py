"""Put new entries and rules where a file's authors would, and touch no other line."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from transect.authoring.dictionaries.editing import appended, decoded, edited
from transect.authoring.learning.shallow.additions import Choice, Disambiguation
from transect.authoring.learning.shallow.writing import (
    grammar_rules,
    selection_rules,
    symbols_in,
)
from transect.engine.shallow.sources.places import Document

SECTION = "learned"

_LEMMA = re.compile(r'\slm="([^"]*)')
_SIDES = re.compile(r"<[il]>([^<]*)"), re.compile(r"<[ir]>([^<]*)")
_WORD_CLASS = re.compile(r'<s n="(\w+)"|<par n="[^"]*__(\w+)"')
_GROUP = re.compile(r"<(/?)group\b")
_SYMBOL_DEFINED = re.compile(r'<sdef\s+n\s*=\s*"([^"]*)"')
_RULE_AND_CHILD = re.compile(r"^([ \t]*)<rule\b[^>]*>\s*\n([ \t]*)<", re.M)
_LATER_SECTION = re.compile(r"^[ \t]*(?:AFTER-SECTIONS|NULL-SECTION|END)\b", re.M)
_SECTION = re.compile(r"^[ \t]*(?:SECTION|CONSTRAINTS)\b", re.M)
_PROGRAM = re.compile(r"(?:\s|<!--.*?-->)*+(<program\b(?:[^>]*/>|.*?</program\s*>))?", re.S)
_NAME = re.compile(r"""\sname\s*=\s*(["'])(.*?)\1""")
_ONE_TAG_LIST = re.compile(r"^LIST\s+(\w+)\s*=\s*\(?\s*(\w+)\s*\)?\s*;", re.M)


class _Anchor(NamedTuple):
    """An entry that begins its line, so that another can go on the line above."""

    word_class: str
    lemma: str
    line: int


def with_entries(
    document: Document, entries: Sequence[str], reverse: bool = False, together: bool = False
) -> bytes:
    """Each goes after the entry of its part of speech that precedes it in the alphabet.

    With `together` they all go at the end, where the rest need not be compiled again.
    """
    if not entries:
        return document.content
    document = Document(document.path, document.content)  # what it remembers is large
    text, encoding, newline = decoded(document)
    lines, above = text.split("\n"), defaultdict(list)
    in_order = _anchors(document, lines, reverse)
    by_lemma, starts = sorted(in_order), [anchor.line for anchor in in_order]
    for entry in sorted(entries, key=lambda each: _key(each, reverse)) if starts else ():
        previous = by_lemma[max(bisect_right(by_lemma, (*_key(entry, reverse), len(lines))) - 1, 0)]
        line = starts[min(bisect_right(starts, previous.line), len(starts) - 1)]
        line = starts[-1] if together else line
        above[line].append(lines[line].partition("<")[0] + entry + newline)
    for line, added in above.items():
        lines[line] = "".join(added) + lines[line]
    content = "\n".join(lines).encode(encoding, "xmlcharrefreplace")
    symbols = sorted(symbols_in(entries) - set(_SYMBOL_DEFINED.findall(text)))
    if starts and not symbols:
        return content
    return edited(Document(document.path, content), {}, SECTION, () if starts else entries, symbols)


def _anchors(document: Document, lines: Sequence[str], reverse: bool) -> list[_Anchor]:
    """Those of the largest standard section, outside any variety's `<group>`."""
    sections, entries = document.lines("section"), set(document.lines("e"))
    found: list[_Anchor] = []
    for start, end in zip(sections, [*sections[1:], len(lines) + 1], strict=False):
        anchors, in_group = [], False
        for number in range(start, end - 1) if "standard" in lines[start - 1] else ():
            line = lines[number]
            if number + 1 in entries and not in_group and line.lstrip().startswith("<e"):
                anchors.append(_Anchor(*_key(line, reverse), number))
            if "group" in line and (marks := _GROUP.findall(line)):
                in_group = not marks[-1]
        found = max(found, anchors, key=len)
    return found


def _key(entry: str, reverse: bool) -> tuple[str, str]:
    lemma = _LEMMA.search(entry) or _SIDES[reverse].search(entry)
    word_class = _WORD_CLASS.search(entry)
    return word_class[1] or word_class[2] if word_class else "", lemma[1].lower() if lemma else ""


def with_pipeline(modes: Document, direction: str, programs: Iterable[str]) -> bytes:
    """A `modes.xml` with other programs for one direction. Those that stay keep their lines."""
    text, encoding, newline = decoded(modes)
    mode = rf"""<!--.*?-->|<mode\s[^>]*name\s*=\s*["']{re.escape(direction)}["'].*?<pipeline\s*>"""
    found = [each for each in re.finditer(mode, text, re.S) if not each[0].startswith("<!--")]
    start = found[-1].end()
    old = _programs(text[start : text.index("</pipeline", start)])
    end = start + sum(map(len, old))
    indent = old[0][: old[0].index("<")].rpartition("\n")[2]
    kept = {_words(each): each for each in old}
    new = _programs("".join(f"{newline}{indent}{line}" for line in programs))
    pipeline = "".join(kept.get(_words(each), each) for each in new)
    return (text[:start] + pipeline + text[end:]).encode(encoding, "xmlcharrefreplace")


def _programs(pipeline: str) -> list[str]:
    """Each with the spaces and comments before it."""
    return [each[0] for each in _PROGRAM.finditer(pipeline) if each[1]]


def _words(program: str) -> tuple[str, ...]:
    program = re.sub(r"<!--.*?-->", "", program, flags=re.S)
    return tuple(word for _, name in _NAME.findall(program) for word in name.split())


def with_choices(document: Document, choices: Sequence[Choice]) -> bytes:
    """At the end of the rules, indented as most of the others are."""
    if not choices:
        return document.content
    indents = Counter(_RULE_AND_CHILD.findall(decoded(document)[0]))
    outer, inner = max(indents, key=indents.__getitem__, default=("  ", "    "))
    rules = selection_rules(choices, inner.removeprefix(outer) or "  ")
    return appended(document, "rules", rules, outer)


def with_disambiguations(document: Document, rules: Sequence[Disambiguation]) -> bytes:
    """At the end of the last section, so that they decide only what the other rules leave open."""
    if not rules:
        return document.content
    text, encoding, newline = decoded(document)
    last = max((found.end() for found in _SECTION.finditer(text)), default=0)
    later = _LATER_SECTION.search(text, last)
    place = later.start() if later else len(text)
    lists: Mapping[str, str] = {
        tag: name for name, tag in reversed(_ONE_TAG_LIST.findall(text, 0, place))
    }
    added = "".join(line + newline for line in grammar_rules(rules, lists))
    ending = "" if text[:place].endswith("\n") else newline
    return (text[:place] + ending + added + text[place:]).encode(encoding)
