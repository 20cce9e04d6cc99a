"""Lexical-selection rules as the automata that the selection stage runs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

from transect.engine.collection import collection_paused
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
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.store import cached

_ANY_CHAR, _ANY_TAG, _UPPER, _LOWER = "<ANY_CHAR>", "<ANY_TAG>", "<ANY_UPPER>", "<ANY_LOWER>"
_END_OF_UNIT, _START_OF_TEXT = "<$>", "<$$>"
_CASES = {"aa": (_LOWER, _LOWER), "Aa": (_UPPER, _LOWER), "AA": (_UPPER, _UPPER)}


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
        main, recognisers, weights = selection_automata(read())
        each = cast("dict[str, _Automaton]", {**recognisers, "": main})
        return {name: (made._arcs, made.finals) for name, made in each.items()}, weights

    def restored(arcs: list[Any], finals: set[int]) -> _Automaton:
        made = _Automaton()
        made._arcs, made.finals = arcs, finals
        return made

    with collection_paused():
        kept, weights = cached(document.path, "selection-source", build, document.content)
        automata = {name: restored(*each) for name, each in kept.items()}
    return SelectionRules(automata.pop(""), automata, weights)


def selection_automata(rules: Sequence[SelectionRule]) -> SelectionRules:
    """The rules are numbered from 1."""
    main = _Automaton()
    recognisers: dict[str, Automaton] = {}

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
                    recogniser = recognisers[name] = _Automaton()
                    recogniser.finals.add(recogniser.extend_by(0, item.operation.translation))
                state = main.extend(main.extend_by(state, item.source), _END_OF_UNIT, _END_OF_UNIT)
                state = main.extend(state, "", name)
        return state

    for number, rule in enumerate(rules, 1):
        state = main.extend(follow(0, rule.items), _END_OF_UNIT, _END_OF_UNIT)
        main.finals.add(main.extend(state, "", f"<{number}>"))
    return SelectionRules(main, recognisers, dict(enumerate((rule.weight for rule in rules), 1)))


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
