"""Lexical-selection rules as the automata that the selection stage runs."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from transect.engine.shallow.automaton import Automaton
from transect.engine.shallow.lexical_selection import SelectionRules
from transect.engine.shallow.sources.lrx import (
    Begin,
    Choice,
    Item,
    Operation,
    SelectionRule,
    UnitPattern,
)

_ANY_CHAR, _ANY_TAG, _UPPER, _LOWER = "<ANY_CHAR>", "<ANY_TAG>", "<ANY_UPPER>", "<ANY_LOWER>"
_END_OF_UNIT, _START_OF_TEXT = "<$>", "<$$>"
_CASES = {"aa": (_LOWER, _LOWER), "Aa": (_UPPER, _LOWER), "AA": (_UPPER, _UPPER)}


class _Rest(NamedTuple):
    """What is left of a rule, or of one option within it."""

    items: Sequence[Item]
    number: int
    joint: int | None
    """Where an option meets the others again."""
    read: int = 0
    """How many letters of the first item's lemma lie behind."""


class _Automaton:
    alphabet = ""
    starts = (0,)

    def __init__(self) -> None:
        self._arcs: list[list[tuple[str, str, int, float]]] = [[]]
        self._following: dict[tuple[int, str, str, str], int] = {}
        self.finals: set[int] = set()

    def arcs(self, state: int) -> list[tuple[str, str, int, float]]:
        return self._arcs[state]

    def final(self, state: int) -> tuple[float, str] | None:
        return (0.0, "standard") if state in self.finals else None

    def new_state(self) -> int:
        self._arcs.append([])
        return len(self._arcs) - 1

    def link(self, state: int, target: int, reads: str = "", writes: str = "") -> None:
        self._arcs[state].append((reads, writes, target, 0.0))

    def extend(self, state: int, reads: str, writes: str = "", times: str = "?") -> int:
        """Rules that begin alike share their states. `times` is as in `UnitPattern.tags`."""
        key = state, reads, writes, times
        if key not in self._following:
            target = self._following[key] = self.new_state()
            self.link(state, target, "" if times == "*" else reads, writes)
            if times != "?":
                self.link(target, target, reads)
        return self._following[key]

    def extend_by(self, state: int, pattern: UnitPattern, read: int = 0) -> int:
        repeating = ""
        for symbol, times in islice(_symbols(pattern), read, None):
            if symbol != repeating:  # lrx-comp absorbs a wildcard into a repeated one before it
                state = self.extend(state, symbol, times=times)
                repeating = symbol if times != "?" else ""
        return state


class _Rules(_Automaton):
    """Built only where a text leads: most of a pair's rules are never begun."""

    def __init__(self, rules: Sequence[SelectionRule]) -> None:
        super().__init__()
        self.recognisers: dict[str, Automaton] = {}
        self._waiting: dict[int, list[_Rest]] = {
            0: [_Rest(rule.items, number, None) for number, rule in enumerate(rules, 1)]
        }

    def arcs(self, state: int) -> list[tuple[str, str, int, float]]:
        for rest in self._waiting.pop(state, ()):
            self._begin(state, rest)
        return self._arcs[state]

    def _begin(self, state: int, rest: _Rest) -> None:
        """Add the first item's arcs, and leave the others waiting where they lead."""
        items, number, joint, read = rest
        if not items and joint is not None:
            self.link(state, joint)
            return
        if not items:
            state = self.extend(state, _END_OF_UNIT, _END_OF_UNIT)
            self.finals.add(self.extend(state, "", f"<{number}>"))
            return
        item = items[0]
        if isinstance(item, Begin):
            after = self.extend(state, _START_OF_TEXT)
        elif isinstance(item, Choice):
            after = self.new_state()
            for option in item.options:
                self._begin(state, _Rest(option, number, after))
        elif letter := _letter(item.source, read):
            waiting = self._waiting.setdefault(self.extend(state, letter), [])
            waiting.append(_Rest(items, number, joint, read + 1))
            return
        else:
            after = self.extend(
                self.extend_by(state, item.source, read), _END_OF_UNIT, _END_OF_UNIT
            )
            after = self.extend(after, "", self._named(item.operation))
        self._waiting.setdefault(after, []).append(_Rest(items[1:], number, joint))

    def _named(self, operation: Operation | None) -> str:
        name = _name(operation) if operation else "<skip>"
        if operation and name not in self.recognisers:
            recogniser = self.recognisers[name] = _Automaton()
            recogniser.finals.add(recogniser.extend_by(0, operation.translation))
        return name


def selection_automata(rules: Sequence[SelectionRule]) -> SelectionRules:
    """The rules are numbered from 1."""
    main, weights = _Rules(rules), dict(enumerate((rule.weight for rule in rules), 1))
    return SelectionRules(main, main.recognisers, weights)


def _letter(pattern: UnitPattern, place: int) -> str:
    """Of a lemma that is spelt out."""
    is_spelt = pattern.test == "lemma" and pattern.value != "*"
    return pattern.value[place : place + 1] if is_spelt else ""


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
