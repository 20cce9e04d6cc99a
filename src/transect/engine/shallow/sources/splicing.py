"""Update a dictionary's table after an edit to a few entries, without compiling the others."""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from transect.engine.shallow.sources.dix import Dictionary, Paradigm, parse_dictionary
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.prefixes import with_prefixes
from transect.engine.shallow.sources.table import Span, Table, find_first_uses, make_table
from transect.engine.shallow.sources.variants import Build

_SECTION = re.compile(r"<section\s[^<>]*(?<!/)>")
_PREFIXES = re.compile(r"<pardef\s[^<>]*?\bn\s*=\s*[\"'](prefixes_\w+)")
_BOUNDARY = re.compile(r"<(?:e|/section)[\s/>]")
# The value that a build takes for each of these depends on all the entries.
_VARIETY_MARKS = frozenset(("alt", "v", "vl", "vr"))
# Both forms of the edited stretch are compiled, so a long one saves nothing.
_MOST_EDITED = 0.2
# What a document's text has for bytes that are not in its encoding.
_UNDECODED = "\ufffd"


class Splice(NamedTuple):
    table: Table
    edited: Dictionary
    """The new entries alone, numbered as in the file."""
    span: Span
    """Their chains."""


def spliced(table: Table, old: Document, new: Document, build: Build) -> Splice | None:
    """None unless the files differ only in plain entries of one section.

    `table` is that of `old`. An `InputError` may have a wrong line: compile the whole file for it.
    """
    head = _shared_length(old.text, new.text)
    tail = _shared_length(old.text[head:][::-1], new.text[head:][::-1])
    if len(new.text) - head - tail > _MOST_EDITED * len(new.text):
        return None
    markup = new.markup
    section = _SECTION.match(markup, max(markup.rfind("<section", 0, head), 0))
    after = _BOUNDARY.search(markup, len(markup) - tail)
    if table.separable or not section or not after or section.end() > head:
        return None
    # A prefix paradigm that is empty in this direction is not in the table, and yet drops entries.
    if {*_PREFIXES.findall(markup)} - {name for name, _ in table.paradigms}:
        return None
    if "<pardef" in markup[section.start() :] or "<!ENTITY" in new.text[: section.start()]:
        return None
    offsets = new.offsets("e")
    if bisect_left(offsets, markup.find("</sdefs>")):  # stray entries, which have no number
        return None
    previous = bisect_left(offsets, head - len("<e ") + 1) - 1
    start = max(offsets[previous] if previous >= 0 else 0, section.end())
    if "</section" in markup[section.end() : start] or "<group" in markup[section.end() : start]:
        return None
    first, kept = bisect_left(offsets, start), len(markup) - after.start()
    was, now = (_entries(each, table, section[0], start, kept, first) for each in (old, new))
    if was is None or now is None:
        return None
    gone, come = (make_table(each, build, table) for each in (was, now))
    if gone.patterns or come.patterns:
        return None
    first_chain = min((spans[0][0] for _, spans in table.sections), default=len(table.chains))
    a = bisect_left(table.entries, first, first_chain)
    b, growth = a + len(gone.chains), len(come.chains) - len(gone.chains)
    # Only what the old entries compiled to may be cut out.
    if (table.chains[a:b], table.entries[a:b]) != (gone.chains, gone.entries):
        return None
    name = f"{now.sections[0].name}@{now.sections[0].type}"
    own = next((s for s in dict(table.sections).get(name, ()) if s[0] <= a and b <= s[1]), None)
    if own is None or own[1] + growth == own[0] or any(a <= n < b for n, _ in table.patterns):
        return None

    def moved(span: Span) -> Span:
        if span is own:
            return span[0], span[1] + growth
        return (span[0] + growth, span[1] + growth) if span[0] >= b else span

    more = len(now.sections[0].entries) - len(was.sections[0].entries)
    result = replace(
        table,
        chains=[*table.chains[:a], *come.chains, *table.chains[b:]],
        entries=[*table.entries[:a], *come.entries, *(n + more for n in table.entries[b:])],
        weights=[
            *(each for each in table.weights if each[0] < a),
            *((n + a, weight) for n, weight in come.weights),
            *((n + growth, weight) for n, weight in table.weights if n >= b),
        ],
        sections=[(each, list(map(moved, spans))) for each, spans in table.sections],
        patterns=[(n + growth if n >= b else n, text) for n, text in table.patterns],
        first_uses={},
    )
    find_first_uses(result)
    return Splice(result, now, (a, a + len(come.chains)))


def _entries(
    document: Document, table: Table, section: str, start: int, kept: int, first: int
) -> Dictionary | None:
    """The text from `start` up to the last `kept` characters, as a dictionary of one section."""
    text = document.text[start : len(document.text) - kept]
    if _UNDECODED in text:
        return None
    part = parse_dictionary(
        document.with_text(f"<dictionary>{section}{text}</section></dictionary>")
    )
    entries = [entry._replace(number=first + entry.number) for entry in part.entries()]
    if (
        part.paradigms
        or part.sections[1:]
        or any(_VARIETY_MARKS & e.attributes.keys() for e in entries)
    ):
        return None
    return with_prefixes(
        replace(
            part,
            symbols=tuple(tag[1:-1] for tag in table.tags),
            paradigms=[Paradigm(name, 0, []) for name, _ in table.paradigms],
            sections=[replace(part.sections[0], entries=entries)],
        )
    )


def _shared_length(one: str, other: str) -> int:
    """Of their common beginning. Slices compare far faster than characters do."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
