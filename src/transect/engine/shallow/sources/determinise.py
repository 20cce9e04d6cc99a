"""A dictionary's sections as automata, made deterministic only where words lead.

Each state has one arc for each symbol pair, as in lt-comp's output. lt-comp also merges equivalent
states, which changes neither the results nor their order.
"""

from bisect import bisect_left
from collections.abc import Mapping

from transect.engine.shallow.sources.patterns import PatternAutomaton
from transect.engine.shallow.sources.table import CALL, PATTERN, Span, Table

Derivation = tuple[int, ...]
"""The chains that one path passes through, innermost paradigm first."""


class _Node:
    """A place within one section, paradigm or pattern."""

    __slots__ = ("arcs", "calls", "ends", "jumps", "unopened")
    unopened: tuple[list[str], list[int], int, int, int] | None
    """Sorted chains, their numbers, the span that shares this prefix, and the prefix's length."""
    arcs: list[tuple[str, "_Node"]]
    ends: list[Derivation]
    """One for each way to finish here."""
    calls: list[tuple["_Node", "_Node"]]
    """What can be entered from here, and where to go on afterwards."""
    jumps: list["_Node"]


_Returns = tuple[_Node, "_Returns"] | None
_Thread = tuple[_Node, _Returns, Derivation]
State = tuple[int, frozenset[_Thread]]
"""A section, and the places that the last pair led to."""


class Graph:
    """With `attributed`, derivations name every chain. Without, they name only weighted ones, and
    all the words of one paradigm share its states."""

    def __init__(
        self, table: Table, equivalents: Mapping[str, str], attributed: bool = False
    ) -> None:
        self.table = table
        self.equivalents = equivalents
        self.section_types = [name.rpartition("@")[2] for name, _ in table.sections]
        self._weights = dict(table.weights)
        self._attributed = attributed
        self._sorted: dict[tuple[int, ...], tuple[list[str], list[int]]] = {}
        self.forget_paths()

    def forget_paths(self) -> None:
        """States that were handed out earlier stay valid."""
        self._entered: dict[str, _Node] = {}
        self.starts: list[State] = [
            (section, frozenset([(self._trie(spans), None, ())]))
            for section, (_, spans) in enumerate(self.table.sections)
        ]

    def weight(self, derivation: Derivation) -> float:
        return sum(self._weights.get(chain, 0.0) for chain in derivation)

    def expand(self, state: State) -> tuple[dict[str, State], list[Derivation]]:
        """Where each pair leads, and the ways to finish in this state."""
        section, waiting = state[0], list(state[1])
        seen: set[_Thread] = set()
        targets: dict[str, list[_Thread]] = {}
        derivations = []
        while waiting:
            thread = node, returns, passed = waiting.pop()
            if thread in seen:
                continue
            seen.add(thread)
            if node.unopened:
                self._open(node)
            for pair, following in node.arcs:
                targets.setdefault(pair, []).append((following, returns, passed))
            for ended in node.ends:
                if returns is None:
                    derivations.append(passed + ended)
                else:
                    waiting.append((*returns, passed + ended))
            for following in node.jumps:
                waiting.append((following, returns, passed))
            for entered, after in node.calls:
                if after.unopened:
                    self._open(after)
                last = not (after.arcs or after.calls or any(after.ends))
                waiting.append((entered, returns if last else (after, returns), passed))
        arcs = {pair: (section, frozenset(threads)) for pair, threads in targets.items()}
        return arcs, derivations

    def _open(self, node: _Node) -> None:
        assert node.unopened
        chains, numbers, first, end, depth = node.unopened
        arcs, calls = [], []
        ends: list[Derivation] = []
        while first < end and len(chains[first]) == depth:
            named = self._attributed or numbers[first] in self._weights
            ends.append((numbers[first],) if named else ())
            first += 1
        while first < end:
            prefix = chains[first][: depth + 2]
            after = bisect_left(chains, prefix + "\U0010ffff", first + 1, end)
            child, pair = _Node(), prefix[depth:]
            child.unopened = (chains, numbers, first, after, depth + 2)
            if pair[0] in (CALL, PATTERN):
                if pair not in self._entered:
                    self._entered[pair] = self._enter(pair)
                calls.append((self._entered[pair], child))
            else:
                arcs.append((pair, child))
                if pair[0] in self.equivalents:
                    arcs += [(other + pair[1], child) for other in self.equivalents[pair[0]]]
            first = after
        if self.table.repeating and (pair := chains[end - 1][:depth][-2:]) in self.table.repeating:
            arcs.append((pair, node))
        node.arcs, node.ends, node.calls, node.jumps = arcs, ends, calls, []
        node.unopened = None

    def _trie(self, spans: list[Span]) -> _Node:
        chains, key = self.table.chains, tuple(end for span in spans for end in span)
        if key not in self._sorted:
            numbers = sorted((n for span in spans for n in range(*span)), key=chains.__getitem__)
            self._sorted[key] = [chains[n] for n in numbers], numbers
        root, (in_order, numbers) = _Node(), self._sorted[key]
        root.unopened = (in_order, numbers, 0, len(numbers), 0)
        return root

    def _enter(self, pair: str) -> _Node:
        if pair[0] == CALL:
            return self._trie(self.table.paradigm(pair)[1])
        pattern = PatternAutomaton(self.table.pattern(pair))
        nodes = [_Node() for _ in pattern.steps]
        for node, step in zip(nodes, pattern.steps, strict=True):
            node.arcs = [(c + c, nodes[target]) for c, target in step.characters.items()]
            node.jumps = [nodes[target] for target in step.jumps]
            node.ends = [()] if node is nodes[pattern.end] else []
            node.calls, node.unopened = [], None
        return nodes[0]
