"""Automata with wildcards, which the tagger and lexical selection use to recognise units."""

from collections.abc import Callable, Iterable
from typing import Any

from transect.engine.shallow.automaton import State
from transect.engine.shallow.memo import Memo

ANY_TAG, ANY_CHAR = "<ANY_TAG>", "<ANY_CHAR>"

Thread = tuple[State, str]
"""A state, and the output on the way to it."""

Symbols = str | tuple[str, ...]
"""One symbol, or several that often come together and are then one step."""

_NODE_LIMIT = 40_000
_UNJUDGED = object()


class Node:
    """All the threads that some input leaves alive."""

    __slots__ = ("after", "arcs", "threads", "verdict")

    def __init__(self, threads: tuple[Thread, ...], arcs: list[dict[str, list[Thread]]]) -> None:
        self.threads = threads
        self.arcs = arcs
        """Those of each thread."""
        self.verdict: Any = _UNJUDGED
        """Set by `follow` on the node where it ends, since most nodes are only passed through."""
        self.after: dict[Symbols, Node] = {}


class Matcher:
    """Makes the automaton deterministic as it is used, so that a known step is one look-up."""

    def __init__(
        self,
        starts: Iterable[State],
        arcs: Callable[[State], dict[str, list[Thread]]],
        labels: Callable[[str], Iterable[str]],
        judge: Callable[[tuple[Thread, ...]], Any],
    ) -> None:
        """`labels` gives the arcs that an input symbol follows; `judge` gives a node's verdict."""
        self.arcs = Memo(arcs)
        self._labels = Memo(labels)
        self._judge = judge
        self._nodes: dict[tuple[Thread, ...], Node] = {}
        self.start = self._node([(state, "") for state in starts])

    def follow(self, node: Node, symbols: Iterable[Symbols]) -> Node:
        for symbol in symbols:
            node = node.after.get(symbol) or self._step(node, symbol)
        if node.verdict is _UNJUDGED:
            node.verdict = self._judge(node.threads)
        return node

    def _step(self, node: Node, symbol: Symbols) -> Node:
        if not isinstance(symbol, str):
            after = node.after[symbol] = self.follow(node, symbol)
            return after
        labels, threads = self._labels[symbol], []
        for (_, output), arcs in zip(node.threads, node.arcs, strict=True):
            for label in labels:
                if label in arcs:
                    for target, more in arcs[label]:
                        threads.append((target, output + more))
        after = node.after[symbol] = self._nodes.get(tuple(threads)) or self._node(threads)
        return after

    def _node(self, threads: list[Thread]) -> Node:
        """It is filed under these threads, and has those too that empty arcs lead on to."""
        key, arcs_of = tuple(threads), self.arcs
        seen = dict.fromkeys(threads)
        threads, arcs = list(seen), []
        for state, output in threads:
            arcs.append(leaving := arcs_of[state])
            if "" in leaving:
                for target, more in leaving[""]:
                    if (thread := (target, output + more)) not in seen and len(seen) < _NODE_LIMIT:
                        seen[thread] = None
                        threads.append(thread)
        if len(self._nodes) >= _NODE_LIMIT:
            for node in (self.start, *self._nodes.values()):
                node.after.clear()
            self._nodes.clear()
        node = self._nodes[key] = Node(tuple(threads), arcs)
        return node
