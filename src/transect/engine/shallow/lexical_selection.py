"""Lexical selection: rules on the source context choose among a unit's translations."""

import re
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from transect.corpus.text import PathLike
from transect.engine.shallow.automaton import Automaton, State, UnsoundFileError
from transect.engine.shallow.binary import CompiledAutomaton, TableBuilder, reading
from transect.engine.shallow.matching import ANY_CHAR, ANY_TAG, Matcher, Node, Symbols, Thread
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.store import cached
from transect.engine.shallow.stream import (
    Stream,
    readings,
    split_lemma,
    symbols,
    unescape,
    units_in,
)

_UNIT_END, _STREAM_START = "<$>", "<$$>"
_SKIP, _REMOVE = "<skip>", "<remove>"
_RULE_NUMBER = re.compile(r"<([0-9]{1,9})>")
_MOST_RULES_AT_ONCE = 10_000
_WEIGHT_RECORD = struct.Struct("<i4xd")


class SelectionRules(NamedTuple):
    main: Automaton
    recognisers: Mapping[str, Automaton]
    """For each operation, the translations that it selects or removes."""
    weights: Mapping[int, float]


class Match(NamedTuple):
    start: int
    rule: int
    operations: tuple[str, ...]
    """One for each unit matched."""


def load_selection(path: PathLike) -> SelectionRules:
    def parse(content: bytes) -> tuple[Any, ...]:
        with reading(content, path, "a file of rules compiled by lrx-comp") as reader:
            _, pairs = reader.symbol_table()
            builder = TableBuilder()
            recognisers = dict(reader.items(lambda: (reader.string(), builder.read(reader))))
            if reader.string() != "main":
                raise ValueError("no rules")
            main = builder.read(reader)
            weights = {}
            while reader.remaining:
                rule, weight = _WEIGHT_RECORD.unpack(reader.raw(_WEIGHT_RECORD.size))
                weights[rule] = weight
            return builder.tables(len(pairs)), pairs, main, recognisers, weights

    tables, pairs, main, starts, weights = cached(path, "selection", parse)
    recognisers = {name: CompiledAutomaton(tables, pairs, [at]) for name, at in starts.items()}
    return SelectionRules(CompiledAutomaton(tables, pairs, [main]), recognisers, weights)


class Selector:
    def __init__(self, rules: SelectionRules) -> None:
        self._rules = rules
        self._main = _matcher(rules.main, self._finished_rules)
        self._recognisers: Memo[str, Matcher] = Memo(self._recogniser)
        self._symbols: Memo[str, tuple[Symbols, ...]] = Memo(_source_symbols)
        self._first: Memo[str, Node] = Memo(
            lambda unit: self._main.follow(self._main.start, self._symbols[unit])
        )
        self._endings: Memo[State, list[str]] = Memo(self._outputs_to_the_end)
        self._chosen: Memo[tuple[str, tuple[tuple[str, float], ...]], str] = Memo(
            lambda key: self.choose(key[0], dict(key[1]))
        )

    def __call__(self, stream: Stream) -> Stream:
        units = stream[1::2]
        if not any(unit.count("/") > 1 for unit in units):
            return stream
        return self.apply(stream, self.matches(units))

    def run_all(self, streams: list[Stream]) -> list[Stream]:
        self._first.foresee(units_in(streams))
        return list(map(self, streams))

    def matches(self, units: Sequence[str]) -> list[Match]:
        """A rule counts once for each unit at which it ends."""
        found: dict[tuple[int, int], Match] = {}
        follow, read = self._main.follow, list(map(self._symbols.__getitem__, units))
        firsts = enumerate(map(self._first.__getitem__, units))
        starts = [(start, node) for start, node in firsts if node.threads]
        opening = follow(self._main.start, [_STREAM_START])
        if opening.threads and units:
            starts.insert(0, (0, follow(opening, read[0])))
        for start, node in starts:
            end = start + 1
            while node.threads:
                for rule, operations in node.verdict:
                    if (rule, end) not in found:
                        found[rule, end] = Match(start, rule, operations[start - end :])
                if end == len(units):
                    break
                node = follow(node, read[end])
                end += 1
        return list(found.values())

    def apply(self, stream: Stream, matches: Iterable[Match]) -> Stream:
        scores: defaultdict[int, dict[str, float]] = defaultdict(dict)
        for start, rule, operations in matches:
            for unit, operation in enumerate(operations, start):
                if operation != _SKIP and stream[2 * unit + 1].count("/") > 1:
                    score = scores[unit].get(operation, 0.0)
                    scores[unit][operation] = score + self._rules.weights.get(rule, 0.0)
        selected = stream.copy()
        for unit, votes in scores.items():
            selected[2 * unit + 1] = self._chosen[stream[2 * unit + 1], tuple(votes.items())]
        return selected

    def choose(self, unit: str, scores: Mapping[str, float]) -> str:
        source, *targets = readings(unit)
        if len(targets) < 2:
            return unit
        ranked = sorted(
            (-score, index, operation)
            for index, target in enumerate(targets)
            for operation, score in scores.items()
            if self._recognises(operation, target)
        )
        surviving = dict(enumerate(targets))
        for _, index, operation in ranked:
            if index not in surviving:
                continue
            if not operation.startswith(_REMOVE):
                return f"{source}/{targets[index]}"
            if len(surviving) > 1:
                del surviving[index]
        return "/".join([source, *surviving.values()])

    def _recognises(self, operation: str, target: str) -> bool:
        if operation not in self._rules.recognisers:
            return False
        recogniser = self._recognisers[operation]
        return bool(recogniser.follow(recogniser.start, symbols(target)).verdict)

    def _recogniser(self, operation: str) -> Matcher:
        automaton = self._rules.recognisers[operation]
        return _matcher(automaton, lambda threads: any(automaton.final(s) for s, _ in threads))

    def _finished_rules(self, threads: tuple[Thread, ...]) -> list[tuple[int, tuple[str, ...]]]:
        """The rules that one more unit end would complete."""
        finished = []
        for state, output in threads:
            for more in self._endings[state]:
                *operations, last = [*filter(None, (output + more).split(_UNIT_END))] or [""]
                if number := _RULE_NUMBER.fullmatch(last):
                    finished.append((int(number[1]), tuple(operations)))
        return sorted(finished)  # of one rule's alternatives, the first by name counts

    def _outputs_to_the_end(self, state: State) -> list[str]:
        """What is written on each way to a final state that reads only a unit end."""
        arcs = self._main.arcs
        reached = list(arcs[state].get(_UNIT_END, ()))
        for target, text in reached:
            reached += [(onward, text + more) for onward, more in arcs[target].get("", ())]
            if len(reached) > _MOST_RULES_AT_ONCE:
                raise UnsoundFileError("these rules loop without reading input.")
        return [text for target, text in reached if self._rules.main.final(target)]


_tags_and_end: Memo[str, tuple[str, ...]] = Memo(lambda tags: (*symbols(tags), _UNIT_END))


def _source_symbols(unit: str) -> tuple[Symbols, ...]:
    lemma, tags = split_lemma(readings(unit)[0].removeprefix("*"))
    return (*unescape(lemma), _tags_and_end[tags])


def _matcher(automaton: Automaton, judge: Callable[[tuple[Thread, ...]], Any]) -> Matcher:
    return Matcher(automaton.starts, partial(_arcs_by_label, automaton), _labels, judge)


def _arcs_by_label(automaton: Automaton, state: State) -> dict[str, list[Thread]]:
    arcs: dict[str, list[Thread]] = {}
    for symbol, output, target, _ in automaton.arcs(state):
        arcs.setdefault(symbol, []).append((target, output))
    return arcs


def _labels(symbol: str) -> tuple[str, ...]:
    if symbol in (_UNIT_END, _STREAM_START):
        return (symbol,)
    if len(symbol) > 1:
        return symbol, ANY_TAG
    if symbol.isupper():
        return symbol, symbol.lower()[0], ANY_CHAR, "<ANY_UPPER>"
    return symbol, ANY_CHAR, "<ANY_LOWER>"
