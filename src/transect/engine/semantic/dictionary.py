"""Dictionary and morphological analysis: the entry that each source word starts with."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.semantic.actions import Action, Planned, SourceText, is_number
from transect.engine.semantic.rule_usage import Record
from transect.engine.semantic.rulebase import RuleBase
from transect.engine.semantic.statements import FORM, HEADWORD, OTHER_READINGS, word_key
from transect.engine.semantic.tree import Attribute, Fill

_REMEMBERED_WORDS = 1 << 17
_SHORTEST_STEM = 3
# Where a tokeniser may cut: at the edges of words, and before the n't of don't.
_CUTS = re.compile(r"\b|(?=\w')|(?<=\W)")
# A word that has no entry for its part of speech takes one for a like part of speech.
_KIN = {
    "PROPN": ("PROPN", "NOUN", "ADJ"),
    "NOUN": ("NOUN", "PROPN", "VERB", "ADJ"),
    "ADJ": ("ADJ", "ADV", "VERB", "NOUN"),
    "ADV": ("ADV", "ADJ", "ADP"),
    "ADP": ("ADP", "SCONJ", "ADV"),
    "SCONJ": ("SCONJ", "ADP", "ADV"),
    "AUX": ("AUX", "VERB"),
    "VERB": ("VERB", "AUX", "ADJ"),
    "PRON": ("PRON", "DET"),
    "DET": ("DET", "PRON"),
}


class Entry(NamedTuple):
    number: RuleNumber
    word: str
    """Its mark: a lemma, or a form as written."""
    pos: str
    action: Action


class Reading(NamedTuple):
    """What the entries of one word say of it."""

    head: str | Attribute | None = None
    fills: dict[int, Fill] | None = None
    slot: int | None = None
    marks: frozenset[str] = frozenset()
    attributes: dict[str, str] = {}  # noqa: RUF012 (never changed in place)
    entry: RuleNumber | None = None
    others: tuple[RuleNumber, ...] = ()
    """Entries that gave only classes, features or attributes."""
    consulted: tuple[RuleNumber, ...] = ()
    beaten: tuple[RuleNumber, ...] = ()
    pos: str = ""
    exact: bool = False
    """Whether the entry fits in capitals and part of speech, or is only the nearest there is."""


class Dictionary:
    def __init__(self, base: RuleBase, kind: str = "entry") -> None:
        self._base = base
        self.any_form = kind == "glossary"  # users list "glasses" whatever its lemma is
        self._numbers: dict[str, list[RuleNumber]] = defaultdict(list)
        self._derivations: list[tuple[str, str, str, Entry]] = []
        for number, source in enumerate(base.sources):
            if source.line.kind == kind:
                self._numbers[source.line.key].append(number)
            elif source.line.kind == "derive" and kind == "entry":
                statement = base.statement(number)
                prefix, suffix = statement.arguments[0].split("*")
                entry = Entry(number, "", "", Action(statement, base.slots, {HEADWORD: 0}))
                self._derivations.append((prefix, suffix, statement.arguments[1], entry))
        self._derivations.sort(key=lambda d: (len(d[0] + d[1]), d[3].number), reverse=True)
        self.beginnings = {
            key[: cut.start()].rstrip()
            for key in self._numbers
            if not key.isalpha()
            for cut in _CUTS.finditer(key)
            if 0 < cut.start() < len(key)
        }
        """Each run of tokens that starts a longer entry."""
        self.entries = lru_cache(_REMEMBERED_WORDS)(self._entries)
        self._usual = lru_cache(_REMEMBERED_WORDS)(self._with_all_rules)

    def __contains__(self, key: str) -> bool:
        return key in self._numbers

    def __bool__(self) -> bool:
        return bool(self._numbers)

    def read(self, form: str, lemma: str, pos: str, record: Record) -> Reading:
        reading = self._usual(form, lemma, pos)
        off = record.off
        if off is not None:
            for rule in reading.consulted:
                if rule in off:
                    reading = self._read(form, lemma, pos, Record(off))
                    break
        record.consulted.update(reading.consulted)
        if reading.beaten and reading.entry is not None:
            record.shadowed += [(rule, reading.entry) for rule in reading.beaten]
        return reading

    def parts_of_speech(self, key: str) -> list[str]:
        return [entry.pos for entry in self.entries(key)]

    def stems(self, word: str) -> Iterator[tuple[str, Entry]]:
        """What the word may be derived from, longest affix first."""
        for prefix, suffix, shape, derivation in self._derivations:
            if word.startswith(prefix) and word.endswith(suffix):
                stem = word[len(prefix) : len(word) - len(suffix)]
                if is_number(stem) or (
                    len(stem) >= _SHORTEST_STEM and not derivation.action.scaled
                ):
                    yield shape.replace("*", stem), derivation

    def _entries(self, key: str) -> list[Entry]:
        entries = []
        for number in self._numbers.get(key, ()):
            statement = self._base.statement(number)
            word, pos, *_ = [*(test.marks[0] for test in statement.pattern.tests), ""]
            action = Action(statement, self._base.slots, {HEADWORD: 0})
            entries.append(Entry(number, word, pos, action))
        return entries

    def _with_all_rules(self, form: str, lemma: str, pos: str) -> Reading:
        return self._read(form, lemma, pos, Record(frozenset()))

    def _read(self, form: str, lemma: str, pos: str, record: Record) -> Reading:
        reading = self._look_up(form, lemma, pos, record)
        if reading.entry is None:
            for stem, derivation in self.stems(form.lower()):
                source = (
                    Reading(stem) if is_number(stem) else self._look_up(stem, stem, pos, record)
                )
                is_misread_name = pos == "PROPN" and form.istitle() and form[:-1].lower() != stem
                if (
                    isinstance(source.head, str)
                    and not is_misread_name
                    and record.use(derivation.number)
                ):
                    whole = _spelled_out(source, self._base.slots["*"])
                    reading = _combine([derivation], whole)
                    used = () if source.entry is None else (source.entry,)
                    reading = reading._replace(others=used)
                    break
        if reading.entry is None:
            reading = reading._replace(marks=reading.marks | {"+unknown"})
        others = self._other_readings(form, lemma, pos, record)
        return reading._replace(marks=reading.marks | others, consulted=tuple(record.consulted))

    def _other_readings(self, form: str, lemma: str, pos: str, record: Record) -> set[str]:
        """What else the word could be, if the parser is wrong."""
        keys = {form.lower()} if pos == "VERB" else {form.lower(), lemma.lower()}
        return {
            OTHER_READINGS[entry.pos]
            for key in keys
            for entry in self.entries(key)
            if entry.pos != pos and entry.pos in OTHER_READINGS and record.use(entry.number)
        }

    def _look_up(self, form: str, lemma: str, pos: str, record: Record) -> Reading:
        form = form.replace("’", "'")
        keys = dict.fromkeys((form.lower(), lemma.lower()))
        sources = self._base.sources
        fitting = [
            (fit, -sources[entry.number].layer, not entry.pos, -entry.number, entry)
            for key in keys
            for entry in self.entries(key)
            if (fit := _fit(entry, form, lemma, pos, self.any_form))
        ]
        chosen: list[Entry] = []
        beaten = []
        for fit, equals in groupby(sorted(fitting), key=itemgetter(0)):
            translated = False
            for *_, entry in equals:
                if translated and not entry.action.changes:
                    beaten.append(entry.number)
                elif record.use(entry.number):
                    chosen.append(entry)
                    translated = translated or entry.action.head is not None
            if translated:
                return _combine(chosen, form)._replace(
                    beaten=tuple(beaten), pos=chosen[0].pos, exact=fit[0] == 0
                )
        return _combine(chosen, form)


def _fit(entry: Entry, form: str, lemma: str, pos: str, any_form: bool) -> tuple[int, int] | None:
    """How far an entry is from the word; the nearest is used."""
    written, key = entry.word.removeprefix(FORM), word_key(entry.word)
    if written != key:  # it has capitals
        capitals_agree = form.startswith(written) or form.isupper()
        if written.isupper() and not capitals_agree:
            return None
        distance = 0 if capitals_agree else 4
    elif entry.word[0] == FORM:
        distance = 1 if key == form.lower() else 2 if not key.isalpha() else 3
    elif any_form and key == form.lower():
        distance = 1
    else:
        distance = 2 if key == lemma.lower() else 3
    if distance < 3 and (entry.pos in ("", pos) or not pos):
        return 0, distance
    kin = _KIN.get(pos, (pos,))
    return 1 + (kin.index(entry.pos) if entry.pos in kin else len(kin)), distance


def _combine(entries: Sequence[Entry], source_text: str) -> Reading:
    """The first translation, with the classes, features and attributes of all the entries."""

    def written(item: Planned) -> str | Attribute:
        assert isinstance(item, str | Attribute | SourceText)  # an entry has no variables
        return item.spell(source_text) if isinstance(item, SourceText) else item

    marks: set[str] = set()
    attributes = {}
    head, main, slot = None, None, None
    fills: dict[int, Fill] = {}
    for number, _, _, action in reversed(entries):
        if action.head is not None:
            head, main = written(action.head), number
            fills = {s: Fill([*map(written, items)], number) for s, items in action.own_fills}
        fills |= {s: Fill([*map(written, items)], number) for _, s, items in action.fills}
        slot = next((place for _, place in action.places), slot)
        for _, kind, name, value in action.changes:
            if kind == "set":
                attributes[name] = value
            elif kind == "remove":
                marks.discard(name)
            else:
                marks.add(name)
    others = tuple(entry.number for entry in entries if entry.number != main)
    return Reading(head, fills or None, slot, frozenset(marks), attributes, main, others)


def _spelled_out(reading: Reading, head_slot: int) -> str:
    slots = {slot: fill.items for slot, fill in (reading.fills or {}).items()}
    items = [
        item for _, each in sorted({**slots, head_slot: [reading.head]}.items()) for item in each
    ]
    return "".join(item for item in items if isinstance(item, str))
