"""A vocabulary from a monolingual dictionary's source, without listing its forms.

A Basque noun has thousands of forms, but transfer sees each as a few words cut apart at `+`. So a
paradigm is summed up by the pieces between its joins, which are few.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

from transect.authoring.dictionaries.analyses_only import read_analyses
from transect.authoring.dictionaries.expansion import MOST_EXPANSIONS, paradigm_entries
from transect.authoring.dictionaries.units import Tags, embed_pattern, parse_unit
from transect.authoring.dictionaries.vocabulary import Forms, FormSets, Vocabulary, Words
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.sources.dix import (
    PARAMETER,
    Call,
    Dictionary,
    Part,
    Pattern,
    Sides,
)
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.sources.variants import Build
from transect.engine.shallow.store import cached

_JOIN = re.compile(r"(?:(?<=>)|^)\+")
_QUEUE = re.compile(r"(?<=>)#[^<+]*")
_UNSEEN_BY_TRANSFER = re.compile(r"<compound-(?:only-L|R)>|(?<=>)~")
_NONE: frozenset[str] = frozenset()

Texts = frozenset[str] | set[str]
_Side = tuple[str | Call | Pattern, ...]
_Distinct = list[tuple[Mapping[str, str], set[_Side]]]


class _Pieces(NamedTuple):
    """A set of analyses, cut at their joins."""

    whole: Texts
    """Those that have no join."""
    heads: Texts = _NONE
    middles: Texts = _NONE
    tails: Texts = _NONE


def load_vocabularies(document: Document, builds: Sequence[Build]) -> list[Vocabulary]:
    """Each is the analyser's, or with `reverse` the generator's. Their lines are not the file's."""

    def summed_up(_: bytes) -> list[tuple[Words, list[Forms]]]:
        analyses = _Analyses(read_analyses(document))
        return [_Summary(analyses, build).tables() for build in builds]

    purpose = f"vocabulary-{crc32(repr(builds).encode()):08x}"
    tables = cached(document.path, purpose, summed_up, document.content)
    return [Vocabulary(str(document.path), *each) for each in tables]


def vocabulary_of(dictionary: Dictionary, build: Build) -> Vocabulary:
    return Vocabulary(str(dictionary.path), *_Summary(_Analyses(dictionary), build).tables())


class _Analyses:
    """A dictionary's right sides, which repeat a great deal, and what all its builds share."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.marked = [entry.attributes for entry in dictionary.entries() if entry.attributes]
        self.words = [
            (entry, *_stem_and_rest(_analysis_side(entry.parts)))
            for section in dictionary.sections
            for entry in section.entries
        ]
        self._entries = paradigm_entries(dictionary)
        self.paradigm: Memo[str, _Distinct] = Memo(self._distinct, 10**9)
        self.forms: Memo[frozenset[str], list[tuple[str, set[Tags]]]] = Memo(_by_lemma, 10**9)

    def _distinct(self, name: str) -> _Distinct:
        found: dict[int, tuple[Mapping[str, str], set[_Side]]] = {}
        for _, _, attributes, parts in self._entries.get(name, ()):
            if id(attributes) not in found:  # the reader shares equal ones
                found[id(attributes)] = (attributes, set())
            found[id(attributes)][1].add(_analysis_side(parts))
        return list(found.values())


class _Summary:
    def __init__(self, analyses: _Analyses, build: Build) -> None:
        self._analyses = analyses
        self._keeps = build.resolved(analyses.marked).keeps
        self._pieces: dict[str | Call | Pattern, _Pieces] = {}
        self._form_sets = FormSets()
        self._later_words: dict[str, int] = {}

    def tables(self) -> tuple[Words, list[Forms]]:
        words: Words = {}
        endings: dict[_Side, list[tuple[str, int]]] = {}
        for entry, stem, rest in self._analyses.words:
            if not self._keeps(entry.attributes):
                continue
            if rest not in endings:
                pieces = self._sequence(rest, "")
                endings[rest] = self._grouped(pieces.whole | pieces.heads)
                for later in (pieces.middles, pieces.tails):
                    for text in later.difference(self._later_words):
                        self._later_words[text] = entry.line
            for ending, number in endings[rest]:
                words.setdefault(stem + ending, []).append((number, entry.line))
        by_line: dict[int, set[str]] = {}
        for text, line in self._later_words.items():
            by_line.setdefault(line, set()).add(text)
        for line, texts in by_line.items():
            for lemma, number in self._grouped(texts):
                words.setdefault(lemma, []).append((number, line))
        return words, self._form_sets.listed()

    def _grouped(self, texts: Texts) -> list[tuple[str, int]]:
        by_lemma = self._analyses.forms[frozenset(texts)]
        return [(lemma, n) for lemma, forms in by_lemma for n in self._form_sets.numbers(forms)]

    def _sequence(self, parts: _Side, argument: str) -> _Pieces:
        found = None
        for part in parts:
            if type(part) is str:
                part = part.replace(PARAMETER, argument)
            pieces = self._pieces.get(part) or self._cut(part)
            found = pieces if found is None else _followed_by(found, pieces)
        return found or _Pieces({""})

    def _alternatives(self, sides: set[_Side], argument: str) -> Iterator[_Pieces]:
        """Most entries differ only in their first part, and are then continued all at once."""
        firsts: dict[_Side, list[_Side]] = {}
        for side in sides:
            firsts.setdefault(side[1:], []).append(side[:1])
        known = self._pieces.get
        for rest, group in firsts.items():
            each = [
                (first and known(first[0])) or self._sequence(first, argument) for first in group
            ]
            yield _followed_by(_together(each), self._sequence(rest, argument))

    def _cut(self, part: str | Call | Pattern) -> _Pieces:
        if isinstance(part, str):
            pieces = _cut_text(part)
        elif isinstance(part, Pattern):
            pieces = _Pieces({embed_pattern(part.expression)})
        else:
            self._pieces[part] = _Pieces(_NONE)  # for a paradigm that calls itself
            groups = self._analyses.paradigm[part.paradigm]
            distinct = set[_Side]().union(*(sides for marks, sides in groups if self._keeps(marks)))
            pieces = _together(list(self._alternatives(distinct, part.argument)))
        self._pieces[part] = pieces
        return pieces


def _analysis_side(parts: list[Part]) -> _Side:
    return tuple([part[1] if type(part) is Sides else part for part in parts])  # type: ignore[misc]


def _stem_and_rest(side: _Side) -> tuple[str, _Side]:
    if not side or type(side[0]) is not str or "\\" in side[0]:
        return "", side
    stem, bracket, tags = side[0].partition("<")
    return stem, (bracket + tags, *side[1:])


def _by_lemma(texts: frozenset[str]) -> list[tuple[str, set[Tags]]]:
    forms: dict[str, set[Tags]] = {}
    for lemma, tags in map(parse_unit, texts):
        if tags:
            forms.setdefault(lemma, set()).add(tags)
    return sorted(forms.items())


def _cut_text(text: str) -> _Pieces:
    text = _UNSEEN_BY_TRANSFER.sub("", text)
    if "+" not in text or len(_JOIN.split(text)) == 1:
        return _Pieces({text})
    queue = "".join(_QUEUE.findall(text))
    head, *middles, tail = _JOIN.split(_QUEUE.sub("", text))
    return _Pieces(_NONE, {head + queue}, set(middles), {tail})


def _together(each: list[_Pieces]) -> _Pieces:
    if not each:
        return _Pieces(_NONE)
    return _Pieces(*(_NONE.union(*column) for column in zip(*each, strict=True)))


def _followed_by(first: _Pieces, second: _Pieces) -> _Pieces:
    whole = _product(first.whole, second.whole)
    heads = _product(first.whole, second.heads)
    if not first.heads:
        return _Pieces(whole, heads, second.middles, second.tails) if first.whole else first
    # A multiword's invariable part belongs to the first word, wherever it stands.
    queues = {text for text in second.whole if text.startswith("#")}
    endings = second.whole - queues
    heads |= _product(first.heads, queues | {""} if endings or second.heads else queues)
    tails = _product(first.tails, endings | {""} if queues else endings) | second.tails
    middles = _product(first.tails, second.heads) | first.middles | second.middles
    return _Pieces(whole, heads, middles, tails)


def _product(beginnings: Texts, endings: Texts) -> set[str]:
    if len(beginnings) * len(endings) > MOST_EXPANSIONS * 10:
        beginnings = set(sorted(beginnings)[: max(1, MOST_EXPANSIONS * 10 // len(endings))])
    return {beginning + ending for beginning in beginnings for ending in endings}
