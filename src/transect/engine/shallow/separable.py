"""Separable multiwords, as `lsx-proc` joins them: `take it out` becomes `take# out it`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from transect.engine.shallow.automaton import Automaton
from transect.engine.shallow.bilingual import symbols_after_lemma
from transect.engine.shallow.matching import ANY_CHAR, ANY_TAG
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream, escape, split_lemma, unescape
from transect.engine.shallow.transducer import DEAD, ENDING, FOLDED, Moves, Node, Transducer

UNIT_END, SPACED_END, JOINED_END = UNIT_ENDS = ("<$>", "<$_>", "<$->")
_ANY_END = re.compile(r"(<\$[_-]?>)")


class Rewrite(NamedTuple):
    start: int
    length: int
    """How many units matched."""
    output: str
    """Units, each followed by one of `UNIT_ENDS`."""


def unit_symbols(unit: str) -> list[str]:
    lemma, rest = split_lemma(unit)
    return [*unescape(lemma), *symbols_after_lemma[rest], UNIT_END]


def labels_followed(symbol: str) -> Sequence[str]:
    """The arcs that an input symbol follows, in order."""
    if len(symbol) > 1:
        return UNIT_ENDS if symbol == UNIT_END else (symbol, ANY_TAG)
    return tuple(dict.fromkeys((symbol, symbol.lower()[0], ANY_CHAR)))


class _WildcardTransducer(Transducer):
    _has_wildcards = True

    def _paths_reading(self, node_paths: list[Moves], symbol: str) -> Iterable[tuple[int, Moves]]:
        wildcard, copy = (ANY_TAG, symbol) if len(symbol) > 1 else (ANY_CHAR, escape(symbol))
        if symbol == UNIT_END:
            copy = wildcard
        labels = labels_followed(symbol)
        for place, moves in enumerate(node_paths):
            for label in labels:
                if label in moves:
                    mark = "" if label == symbol else FOLDED
                    arcs = [(mark + a[0].replace(wildcard, copy), *a[1:]) for a in moves[label]]
                    yield place, {symbol: arcs}


class Separable:
    def __init__(self, automaton: Automaton, *, dictionary_case: bool = False) -> None:
        self._transducer = _WildcardTransducer(automaton)
        self._dictionary_case = dictionary_case
        self._opening: Memo[str, Node] = Memo(lambda unit: self._read(self._transducer.root, unit))
        self._outputs: Memo[tuple[str, ...], str] = Memo(self.output)

    def __call__(self, stream: Stream) -> Stream:
        return rewritten(stream, self.rewrites(stream[1::2]))

    def rewrites(self, units: list[str]) -> Iterator[Rewrite]:
        """From left to right, the longest match at each place that no earlier one covers."""
        free = 0
        for start, length in self.longest_matches(units):
            if start >= free:
                free = start + length
                yield Rewrite(start, length, self._outputs[tuple(units[start:free])])

    def longest_matches(self, units: list[str]) -> Iterator[tuple[int, int]]:
        """Each unit at which some entry matches, and the most units that one covers."""
        for start, node in enumerate(map(self._opening.__getitem__, units)):
            end, longest = start + 1, 0
            while node is not DEAD:
                if node[ENDING]:
                    longest = end - start
                node = self._read(node, units[end]) if end < len(units) else DEAD
                end += 1
            if longest:
                yield start, longest

    def _read(self, node: Node, unit: str) -> Node:
        if not unit:
            return DEAD
        lemma, rest = split_lemma(unit)
        extend = self._transducer.extend
        for symbols in (unescape(lemma), symbols_after_lemma[rest], (UNIT_END,)):
            for symbol in symbols:
                node = (node.get(symbol) or extend(node, symbol))[0]
                if node is DEAD:
                    return DEAD
        return node

    def output(self, units: tuple[str, ...]) -> str:
        """What the best entry for exactly these units writes."""
        symbols = [symbol for unit in units for symbol in unit_symbols(unit)]
        start = "" if self._dictionary_case else units[0]
        return self._transducer.results(symbols, start[:1].isupper(), start[1:2].isupper())[0]


def output_units(output: str) -> list[tuple[str, str]]:
    """Each unit of a rewrite, with the end symbol that came before it."""
    parts = _ANY_END.split(UNIT_END + output)
    return list(zip(parts[2:-1:2], parts[1::2], strict=False))


def rewritten(stream: Stream, rewrites: Iterable[Rewrite]) -> Stream:
    """The new units take the blanks that stood before the old ones, in order."""
    result: Stream = []
    done, left_over = 0, ""
    for start, length, output in rewrites:
        if done < 2 * start:
            result += (left_over + stream[done], *stream[done + 1 : 2 * start])
            left_over = ""
        done = 2 * (start + length)
        blanks = stream[2 * start : done : 2]
        for unit, end in output_units(output):
            blank = "" if end == JOINED_END else blanks.pop(0) if blanks else " "
            result += (left_over + (blank or (" " if end == SPACED_END else "")), unit)
            left_over = ""
        left_over += "".join(blank for blank in blanks if blank != " ")
    return [*result, left_over + stream[done], *stream[done + 1 :]] if done else stream
