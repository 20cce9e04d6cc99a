"""Update a dictionary's table after a small edit, without compiling the rest of the file.

Each function gives None where it cannot be sure of what compiling the whole file would give.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from transect.engine.shallow.sources.dix import Call, Dictionary, Paradigm, parse_dictionary
from transect.engine.shallow.sources.hunks import Hunk, hunks
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.prefixes import with_prefixes
from transect.engine.shallow.sources.table import CALL, FIRST_CODE, Span, Table, make_table
from transect.engine.shallow.sources.variants import Build, variety_marks

_SECTION = re.compile(r"<section\s[^<>]*(?<!/)>")
_PREFIXES = re.compile(r"<pardef\s[^<>]*?\bn\s*=\s*[\"'](prefixes_\w+)")
_NEXT_ENTRY = re.compile(r"<(?:e|/section)[\s/>]")
_NEXT_PARADIGM = re.compile(r"<(?:pardef|/pardefs)[\s/>]")
_END_OF_PARADIGMS = "</pardefs>"
_CALLED = re.compile(f"{CALL}.")
# Both forms of the edited stretch are compiled, so a long one saves nothing.
_MOST_EDITED, _MOST_HUNKS = 0.2, 20
# What a document's text has for bytes that are not in its encoding.
_UNDECODED = "\ufffd"


class Splice(NamedTuple):
    table: Table
    """Without its `first_uses`."""
    entries: Span | None
    """The new chains of a section. None if paradigms were edited."""


class _Stretch(NamedTuple):
    """Whole elements that hold all the difference, as they were and as they are."""

    was: Dictionary
    now: Dictionary
    first: int
    """The number of the first entry."""


class _Edit(NamedTuple):
    old: Document
    new: Document
    hunk: Hunk
    room: range
    """The places in the new text that no other hunk reaches."""


def spliced(table: Table, old: Document, new: Document, build: Build) -> Iterator[Splice | None]:
    """The table after each hunk in turn, where `table` is that of `old`. It stops at a None.

    An `InputError` may have a wrong line: compile the whole file for it.
    """
    found = list(islice(hunks(old.text, new.text), _MOST_HUNKS + 1))
    is_large = sum(hunk.end - hunk.start for hunk in found) > _MOST_EDITED * len(new.text)
    if table.separable or is_large or not 0 < len(found) <= _MOST_HUNKS:
        yield None
        return
    markup, ends = new.markup, [0, *(hunk.end for hunk in found)]
    starts = [*(hunk.start for hunk in found[1:]), len(markup)]
    end_of_paradigms = markup.find(_END_OF_PARADIGMS)
    is_plain = "<!--" not in markup and "<!ENTITY" not in new.text
    for hunk, before, after in zip(found, ends, starts, strict=False):
        splice_in = _paradigms if hunk.start <= end_of_paradigms else _entries
        edit = _Edit(old, new, hunk, range(before, after + 1))
        splice = splice_in(table, edit, build) if is_plain else None
        yield splice
        if splice is None:
            return
        table = splice.table


def _entries(table: Table, edit: _Edit, build: Build) -> Splice | None:
    new, head = edit.new, edit.hunk.start
    markup, names = new.markup, [name for name, _ in table.paradigms]
    section = _SECTION.match(markup, max(markup.rfind("<section", 0, head), 0))
    after = _NEXT_ENTRY.search(markup, edit.hunk.end)
    if not section or not after or section.end() > head or markup.find("<pardef", head) >= 0:
        return None
    # A prefix paradigm that is empty in this direction is not in the table, and yet drops entries.
    if {*_PREFIXES.findall(markup, 0, section.start())} - {*names}:
        return None
    offsets = new.offsets("e")
    previous = bisect_left(offsets, head - len("<e ") + 1) - 1
    start = max(offsets[previous] if previous >= 0 else 0, section.end())
    if "</section" in markup[section.end() : start] or "<group" in markup[section.end() : start]:
        return None
    stretch = _stretch(table, edit, start, after.start(), f"{section[0]}{{}}</section>")
    if not stretch or stretch.was.sections[1:] or stretch.now.sections[1:]:
        return None
    called = [Paradigm(name, 0, []) for name in names]
    gone, come = (
        make_table(
            replace(with_prefixes(replace(each, paradigms=called)), paradigms=[]),
            build.resolved_by(table.marks),
            names,
        )
        for each in (stretch.was, stretch.now)
    )
    first_chain = min((spans[0][0] for _, spans in table.sections), default=len(table.chains))
    a = bisect_left(table.entries, stretch.first, first_chain)
    b, end = a + len(gone.chains), a + len(come.chains)
    name = f"{stretch.now.sections[0].name}@{stretch.now.sections[0].type}"
    own = next((s for s in dict(table.sections).get(name, ()) if s[0] <= a and b <= s[1]), None)
    if a == b and markup.count(section[0]) > 1:  # the place may be in either section of this name
        return None
    result = _replaced(table, stretch, build, a, gone, come)
    if own is None or own[1] + end - b == own[0] or result is None:
        return None
    result.sections = [
        (each, [(s[0], s[1] + end - b) if s is own else _moved(s, b, end - b) for s in spans])
        for each, spans in table.sections
    ]
    return Splice(result, (a, end))


def _paradigms(table: Table, edit: _Edit, build: Build) -> Splice | None:
    new, head = edit.new, edit.hunk.start
    markup, offsets = new.markup, new.offsets("pardef")
    previous = bisect_left(offsets, head - len("<pardef ") + 1) - 1
    after = _NEXT_PARADIGM.search(markup, edit.hunk.end)
    if previous < 0 or not after or "<section" in markup[: after.start()]:
        return None
    start, end = offsets[previous], after.start()
    stretch = _stretch(table, edit, start, end, "<pardefs>{}</pardefs>")
    if not stretch or "<group" in markup[:start] or _END_OF_PARADIGMS in markup[:end]:
        return None
    at, names = _paradigms_before(table, stretch.first), [name for name, _ in table.paradigms]
    stated = build.resolved_by(table.marks)
    gone, come = (make_table(each, stated, names[:at]) for each in (stretch.was, stretch.now))
    was, now = ([name for name, _ in each.paradigms[at:]] for each in (gone, come))
    below = names[at + len(was) :]
    if not _leave_others_alone(
        stretch, was, now, names[:at] + below, edit.old.text[edit.hunk.old_end :]
    ):
        return None
    a = table.paradigms[at - 1][1][-1][1] if at else 0
    b, growth = a + len(gone.chains), len(come.chains) - len(gone.chains)
    numbers = range(stretch.first, stretch.first + sum(1 for _ in stretch.was.entries()))
    result = _replaced(table, stretch, build, a, gone, come)
    if result is None or any(map(numbers.__contains__, table.entries[b:])):
        return None
    result.paradigms = [
        *table.paradigms[:at],
        *((name, [_moved(s, 0, a) for s in spans]) for name, spans in come.paradigms[at:]),
        *_all_moved(table.paradigms[at + len(was) :], b, growth),
    ]
    result.sections = _all_moved(table.sections, b, growth)
    if was != now:
        places = [at + now.index(name) for name in was]
        places += range(at + len(now), len(result.paradigms))
        result.chains[b + growth :] = _renumbered(
            result.chains[b + growth :], dict(enumerate(places, at))
        )
    return Splice(result, None)


def _leave_others_alone(
    stretch: _Stretch, was: list[str], now: list[str], others: list[str], later_text: str
) -> bool:
    """Whether each call from elsewhere means what it did. The lists name paradigms with chains."""
    old, new = (Counter(p.name for p in each.paradigms) for each in (stretch.was, stretch.now))
    added = new.keys() - old.keys()
    is_called = any(
        name.startswith("prefixes_") or f'"{name}"' in later_text or f"'{name}'" in later_text
        for name in added
    )
    is_twice = any(count > 1 for count in (old | new).values()) or new.keys() & {*others}
    return not (is_called or is_twice or old - new) and {*was} == {*now} - added


def _paradigms_before(table: Table, entry: int) -> int:
    """Copies of a metadix's paradigms come last, and use the numbers of entries again."""
    last = -1
    for count, (_, spans) in enumerate(table.paradigms):
        if not last < (first := table.entries[spans[-1][0]]) < entry:
            return count
        last = first
    return len(table.paradigms)


def _renumbered(chains: list[str], places: Mapping[int, int]) -> list[str]:
    calls = {CALL + chr(FIRST_CODE + a): CALL + chr(FIRST_CODE + b) for a, b in places.items()}
    apart = "\x04"
    text = _CALLED.sub(lambda call: calls.get(call[0], call[0]), apart.join(chains))
    return text.split(apart) if chains else []


def _stretch(table: Table, edit: _Edit, start: int, end: int, frame: str) -> _Stretch | None:
    """`start` and `end` are places in the new text. `frame` has `{}` where the stretch goes."""
    old, new, hunk, room = edit
    if start not in room or end not in room:
        return None
    first, parts = bisect_left(new.offsets("e"), start), []
    before, _, after = frame.rpartition("{}")
    was = old.text[start - hunk.start + hunk.old_start : end - hunk.end + hunk.old_end]
    for document, text in ((old, was), (new, new.text[start:end])):
        part = parse_dictionary(
            document.with_text(f"<dictionary>{before}{text}{after}</dictionary>")
        )
        # A metadix gets a copy of a paradigm for each argument that any entry gives it.
        calls = (each for entry in part.entries() for each in entry.parts if type(each) is Call)
        if _UNDECODED in text or any(call.argument for call in calls):
            return None
        parts.append(replace(part, symbols=tuple(tag[1:-1] for tag in table.tags)))
    return _Stretch(parts[0], parts[1], first)


def _replaced(
    table: Table, stretch: _Stretch, build: Build, a: int, gone: Table, come: Table
) -> Table | None:
    """With the chains of `come` in place of those of `gone`, from `a` on. Spans are not moved."""
    b, growth = a + len(gone.chains), len(come.chains) - len(gone.chains)
    was, now = (list(each.entries()) for each in (stretch.was, stretch.now))
    # Only what the old entries compiled to may be cut out.
    cut = gone.chains, [stretch.first + n for n in gone.entries]
    if gone.patterns or come.patterns or (table.chains[a:b], table.entries[a:b]) != cut:
        return None
    marks = Counter(table.marks)
    marks.update(variety_marks(entry.attributes for entry in now))
    marks.subtract(variety_marks(entry.attributes for entry in was))
    # The variety that a build takes depends on all the entries, and perhaps on their order.
    orders = (table.marks, dict(+marks), dict(reversed((+marks).items())))
    if marks != Counter(table.marks) and len({*map(build.resolved_by, orders)}) > 1:
        return None
    more, later = len(now) - len(was), stretch.first + len(was)
    return replace(
        table,
        chains=[*table.chains[:a], *come.chains, *table.chains[b:]],
        entries=[
            *table.entries[:a],
            *(stretch.first + n for n in come.entries),
            *[n + more if n >= later else n for n in table.entries[b:]],
        ],
        weights=[
            *(each for each in table.weights if each[0] < a),
            *((n + a, weight) for n, weight in come.weights),
            *((n + growth, weight) for n, weight in table.weights if n >= b),
        ],
        patterns=[(n + growth if n >= b else n, text) for n, text in table.patterns],
        marks=orders[1],
        first_uses={},
    )


def _moved(span: Span, first: int, by: int) -> Span:
    return (span[0] + by, span[1] + by) if span[0] >= first else span


def _all_moved(
    groups: list[tuple[str, list[Span]]], first: int, by: int
) -> list[tuple[str, list[Span]]]:
    return [(name, [_moved(span, first, by) for span in spans]) for name, spans in groups]
