"""Lexical-selection rules as the automata that the selection stage runs."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from transect.engine.collection import collection_paused
from transect.engine.shallow.automaton import Arc
from transect.engine.shallow.lexical_selection import SelectionRules
from transect.engine.shallow.sources.lrx import (
    Begin,
    Choice,
    Item,
    Operation,
    SelectionRule,
    UnitPattern,
)
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.store import cached

_ANY_CHAR, _ANY_TAG, _UPPER, _LOWER = "<ANY_CHAR>", "<ANY_TAG>", "<ANY_UPPER>", "<ANY_LOWER>"
_END_OF_UNIT, _START_OF_TEXT = "<$>", "<$$>"
_CASES = {"aa": (_LOWER, _LOWER), "Aa": (_UPPER, _LOWER), "AA": (_UPPER, _UPPER)}


class _Automaton:
    """In flat arrays, since a large pair's rules have most of a million states."""

    alphabet = ""
    starts = (0,)

    def __init__(self, labels: list[tuple[str, str]], finals: set[int], *columns: bytes) -> None:
        """The columns give each state's first arc, and each arc's label and target."""
        self._labels, self._finals = labels, finals
        self._first, self._label, self._target = (memoryview(each).cast("I") for each in columns)

    def arcs(self, state: int) -> list[Arc]:
        return [
            (*self._labels[self._label[arc]], self._target[arc], 0.0)
            for arc in range(self._first[state], self._first[state + 1])
        ]

    def final(self, state: int) -> tuple[float, str] | None:
        return (0.0, "standard") if state in self._finals else None


class _Builder:
    def __init__(self) -> None:
        self._states = 1
        self._labels: dict[tuple[str, str], int] = {}
        self._source, self._label, self._target = array("I"), array("I"), array("I")
        self._following: dict[tuple[str, str, str], dict[int, int]] = {}
        self.finals: set[int] = set()

    def packed(self) -> tuple[Any, ...]:
        """The arguments of `_Automaton`."""
        self._following.clear()
        order = sorted(range(len(self._source)), key=self._source.__getitem__)
        leaving = Counter(self._source)
        first = accumulate((leaving.get(state, 0) for state in range(self._states)), initial=0)
        columns = first, *(map(each.__getitem__, order) for each in (self._label, self._target))
        return list(self._labels), self.finals, *(array("I", each).tobytes() for each in columns)

    def new_state(self) -> int:
        self._states += 1
        return self._states - 1

    def link(self, state: int, target: int, reads: str = "", writes: str = "") -> None:
        self._source.append(state)
        self._label.append(self._labels.setdefault((reads, writes), len(self._labels)))
        self._target.append(target)

    def extend(self, state: int, reads: str, writes: str = "", times: str = "?") -> int:
        """Rules that begin alike share their states. `times` is as in `UnitPattern.tags`."""
        following = self._following.setdefault((reads, writes, times), {})
        if state not in following:
            target = following[state] = self.new_state()
            self.link(state, target, "" if times == "*" else reads, writes)
            if times != "?":
                self.link(target, target, reads)
        return following[state]

    def extend_by(self, state: int, pattern: UnitPattern) -> int:
        repeating = ""
        for symbol, times in _symbols(pattern):
            if symbol != repeating:  # lrx-comp absorbs a wildcard into a repeated one before it
                state = self.extend(state, symbol, times=times)
                repeating = symbol if times != "?" else ""
        return state


def load_automata(
    document: Document, read: Callable[[], Sequence[SelectionRule]]
) -> SelectionRules:
    """`read` gives the document's rules, and is not called if the cache has their automata."""

    def build(_: bytes) -> tuple[Any, ...]:
        rules = read()
        packed = {name: each.packed() for name, each in _builders(rules).items()}
        return packed, dict(enumerate((rule.weight for rule in rules), 1))

    with collection_paused():
        kept, weights = cached(document.path, "selection-source", build, document.content)
        automata = {name: _Automaton(*each) for name, each in kept.items()}
    return SelectionRules(automata.pop(""), automata, weights)


def _builders(rules: Sequence[SelectionRule]) -> dict[str, _Builder]:
    """Each operation's, and under no name that of the rules, which are numbered from 1."""
    main = _Builder()
    recognisers: dict[str, _Builder] = {}

    def follow(state: int, items: Sequence[Item]) -> int:
        for item in items:
            if isinstance(item, Begin):
                state = main.extend(state, _START_OF_TEXT)
            elif isinstance(item, Choice):
                ends = [follow(state, option) for option in item.options]
                state = main.new_state()
                for end in ends:
                    main.link(end, state)
            else:
                name = _name(item.operation) if item.operation else "<skip>"
                if item.operation and name not in recognisers:
                    recogniser = recognisers[name] = _Builder()
                    recogniser.finals.add(recogniser.extend_by(0, item.operation.translation))
                state = main.extend(main.extend_by(state, item.source), _END_OF_UNIT, _END_OF_UNIT)
                state = main.extend(state, "", name)
        return state

    for number, rule in enumerate(rules, 1):
        state = main.extend(follow(0, rule.items), _END_OF_UNIT, _END_OF_UNIT)
        main.finals.add(main.extend(state, "", f"<{number}>"))
    return {**recognisers, "": main}


def _name(operation: Operation) -> str:
    """As lrx-comp spells it, since names break ties between operations."""
    return f"<{operation.name}>" + "".join(symbol for symbol, _ in _symbols(operation.translation))


def _symbols(pattern: UnitPattern) -> Iterator[tuple[str, str]]:
    if pattern.test == "case":
        yield from ((symbol, "+") for symbol in _CASES[pattern.value])
    elif pattern.value == "*":
        yield _ANY_CHAR, "+"
    else:
        if pattern.test != "lemma":
            yield _ANY_CHAR, "*"
        yield from ((character, "?") for character in pattern.value)
        if pattern.test == "contains":
            yield _ANY_CHAR, "*"
    for tag in pattern.tags:
        yield (_ANY_TAG, tag) if tag in ("*", "+", "?") else (f"<{tag}>", "?")
