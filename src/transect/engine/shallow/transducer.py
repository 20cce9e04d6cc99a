"""Following all of a dictionary's paths at once, in the order in which Apertium lists them.

The dictionary is made deterministic on its input as it is used, so words share the work on their
endings as well as on their beginnings. Outputs are spelt only for paths that end, walking back.
"""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from transect.engine.shallow.automaton import SECTION_TYPES, Automaton, State, UnsoundFileError
from transect.engine.shallow.casing import upper_first, upper_outside_tags
from transect.engine.shallow.stream import RESERVED, escape

Moves = dict[str, Any]
"""A state's arcs by input symbol, each as output, target and depth; and what ends there."""

Node = dict[str, Any]
"""The states that some input leaves alive. It maps a further symbol to a step, once known."""

Step = tuple[Node, list[Any]]
"""Where a symbol leads, and two items for each path there: its place before, and its arc."""

# These keys cannot be symbols. They are strings because a dict of strings alone is faster.
PATHS = "paths"
"""Where a node keeps the moves of each live path."""
ENDING = "ending"
"""Where a node keeps 0, or 1 + the highest index in SECTION_TYPES of an entry that ends here."""

DEAD: Node = {PATHS: [], ENDING: 0}
_NOWHERE: Step = (DEAD, [])

# Few paths are folded or weighted, so these ride in the output, as characters that no text has.
FOLDED = "\ud800"
_WEIGHT = "\ud801"
_WEIGHTS = re.compile(f"{_WEIGHT}([^{_WEIGHT}]*){_WEIGHT}")
_FINALS = "finals"
_RANKS = {section_type: rank for rank, section_type in enumerate(SECTION_TYPES, 1)}
_STEP_LIMIT = 30_000_000  # in bytes, roughly
_BYTES_PER_STEP, _BYTES_PER_PATH = 500, 40
_STATE_LIMIT = 60_000
_PATH_LIMIT = 300_000
# A pattern that takes both cases doubles its paths at each capital, so Apertium stops folding.
_MOST_PATHS_TO_FOLD = 65_535
_DEPTH_LIMIT = 2_000
_STABLE_SORT_LIMIT = 16
_ESCAPED = {char: escape(char) for char in RESERVED}


class Transducer:
    _has_wildcards = False
    """Whether any symbol may follow arcs besides its own, and not only a capital."""

    def __init__(
        self, automaton: Automaton, *, fold_case: bool = True, keep_capitals: bool = False
    ) -> None:
        """With `keep_capitals`, an arc that copies a small letter copies a capital too."""
        self.automaton = automaton
        self._fold_case = fold_case
        self._keep_capitals = keep_capitals
        self._arcs, self._final = automaton.arcs, automaton.final
        self._states: dict[State, Moves] = {}
        self._nodes: dict[tuple[State, ...], Node] = {}
        self._restart()

    def _restart(self) -> None:
        if len(self._states) > _STATE_LIMIT:
            self._states.clear()
        for node in self._nodes.values():  # they form cycles, and the collector may be off
            kept = {PATHS: node[PATHS], ENDING: node[ENDING]}
            node.clear()
            node.update(kept)
        self._nodes.clear()
        self.root: Node = {PATHS: list(map(self._visit, self.automaton.starts)), ENDING: 0}
        self._room = _STEP_LIMIT

    def forget_paths(self) -> None:
        """Give back the memory of the paths taken so far, and of those in a dictionary's source."""
        if len(self._states) > len(self.automaton.starts):
            self._states.clear()
            forget_paths(self.automaton)
            self._restart()

    def first_symbols(self) -> set[str]:
        return symbols_read(self.root)

    def longest_entry(self, symbols: Iterable[str]) -> int:
        """How many of the first symbols make up an entry, at most."""
        node, longest = self.root, 0
        for count, symbol in enumerate(symbols, 1):
            node = (node.get(symbol) or self.extend(node, symbol))[0]
            if node[ENDING]:
                longest = count
            elif node is DEAD:
                break
        return longest

    def outputs(self, symbols: Iterable[str]) -> list[str]:
        """What the entries for exactly these symbols write, in path order, for `finish`."""
        node, trail = self.root, []
        for symbol in symbols:
            node, links = node.get(symbol) or self.extend(node, symbol)
            trail.append(links)
        trail.reverse()
        outputs = []
        for place, output in node.get(_FINALS) or endings(node):
            for links in trail:
                output = links[2 * place + 1][0] + output
                place = links[2 * place]
            outputs.append(output)
        return outputs

    def results(
        self, symbols: Iterable[str], capital: bool = False, capitals: bool = False
    ) -> list[str]:
        """The distinct outputs, best first. Those that were folded get their case back."""
        return finish(self.outputs(symbols), capital, capitals)

    def extend(self, node: Node, symbol: str) -> Step:
        """Call it as `node.get(symbol) or extend(node, symbol)`."""
        if node is DEAD:
            return _NOWHERE
        before: Iterable[tuple[int, Moves]]
        if self._has_wildcards or (symbol.isupper() and self._fold_case and len(symbol) == 1):
            before = self._paths_reading(node[PATHS], symbol)
        else:
            before = enumerate(node[PATHS])
        links: list[Any] = []
        targets = []
        deepest = 0
        for place, moves in before:
            if symbol in moves:
                for arc in moves[symbol]:
                    links += place, arc
                    targets.append(arc[1])
                    deepest |= arc[2]
        if not targets:
            node[symbol] = _NOWHERE
            return _NOWHERE
        if len(targets) > _PATH_LIMIT:
            raise UnsoundFileError("this dictionary gives one word too many readings.")
        if deepest:
            ordered = sorted(zip(links[::2], links[1::2], strict=True), key=lambda link: link[1][2])
            links = [item for link in ordered for item in link]
            targets = [arc[1] for _, arc in ordered]
        self._room -= _BYTES_PER_STEP + _BYTES_PER_PATH * len(targets)
        if self._room < 0:
            self._restart()
        key = tuple(targets)
        onward = self._nodes.get(key)
        if onward is None:
            states, paths, ending = self._states, [], 0
            for target in targets:
                moves = states.get(target) or self._visit(target)
                paths.append(moves)
                if ENDING in moves and moves[ENDING] > ending:
                    ending = moves[ENDING]
            onward = self._nodes[key] = {PATHS: paths, ENDING: ending}
        step = node[symbol] = (onward, links)
        return step

    def advance(self, node: Node, written: Sequence[str], symbol: str) -> tuple[Node, list[str]]:
        """One step, for a reader that needs the output of every path on the way."""
        node, links = node.get(symbol) or self.extend(node, symbol)
        return node, [written[at] + arc[0] for at, arc in zip(links[::2], links[1::2], strict=True)]

    def begin_again(
        self, node: Node, written: list[str], outputs: Sequence[str]
    ) -> tuple[Node, list[str]]:
        """These paths, and the dictionary's start with each of the outputs already written."""
        starts = self.root[PATHS]
        wider = {PATHS: node[PATHS] + starts * len(outputs), ENDING: node[ENDING]}
        return wider, written + [output for output in outputs for _ in starts]

    def _visit(self, state: State) -> Moves:
        """The state's moves, with empty-input arcs folded in."""
        arcs, ending = self._arcs(state), self._final(state)
        if len(arcs) == 1 and not ending:  # as in most states
            symbol, written, target, weight = arcs[0]
            if symbol and not weight:
                written = _ESCAPED.get(written, written)
                only = self._states[state] = {symbol: ((written, target, 0),)}
                return only
        moves: Moves = {}
        reached: list[tuple[str, State, int]] = [("", state, 0)]
        for output, member, depth in reached:
            if depth:
                arcs, ending = self._arcs(member), self._final(member)
            for symbol, written, target, weight in arcs:
                more = output + _ESCAPED.get(written, written)
                if weight:
                    more += f"{_WEIGHT}{weight}{_WEIGHT}"
                if not symbol:
                    reached.append((more, target, depth + 1))
                    if depth > _DEPTH_LIMIT or len(reached) > _PATH_LIMIT:
                        raise UnsoundFileError("this dictionary loops without reading any input.")
                elif symbol in moves:
                    moves[symbol] += ((more, target, depth),)
                else:
                    moves[symbol] = ((more, target, depth),)
            if ending:
                weight, section_type = ending
                more = f"{output}{_WEIGHT}{weight}{_WEIGHT}" if weight else output
                moves.setdefault(_FINALS, []).append((more, depth))
                moves[ENDING] = max(moves.get(ENDING, 0), _RANKS[section_type])
        self._states[state] = moves
        return moves

    def _paths_reading(self, node_paths: list[Moves], symbol: str) -> Iterable[tuple[int, Moves]]:
        """These paths, as if their states had the small letter's arcs for a capital too."""
        paths, capital, small = enumerate(node_paths), symbol, symbol.lower()[0]
        if small == capital or len(node_paths) > _MOST_PATHS_TO_FOLD:
            return paths
        widened = []
        folded: dict[int, Moves] = {}  # thousands of paths may be in one state
        for place, moves in paths:
            if capital in moves:
                widened.append((place, moves))
            if small in moves:
                if (key := id(moves)) not in folded:
                    arcs = []
                    for more, target, depth in moves[small]:
                        if self._keep_capitals and more.endswith(small):
                            more = more[:-1] + capital
                        arcs.append((FOLDED + more, target, depth))
                    folded[key] = {capital: arcs}
                widened.append((place, folded[key]))
        return widened


def forget_paths(owner: object) -> None:
    """For a stage or an automaton. Most of them keep nothing of the kind."""
    if forget := getattr(owner, "forget_paths", None):
        forget()


def symbols_read(node: Node) -> set[str]:
    return {key for moves in node[PATHS] for key in moves} - {ENDING, _FINALS}


def endings(node: Node) -> list[tuple[int, str]]:
    """The paths that may end here, in order: the place of each, and what it has yet to write."""
    if not node[ENDING]:
        return []
    found = [
        (depth, place, more)
        for place, moves in enumerate(node[PATHS])
        for more, depth in moves.get(_FINALS, ())
    ]
    found.sort(key=itemgetter(0))
    ends = node[_FINALS] = [end[1:] for end in found]
    return ends


def finish(outputs: list[str], capital: bool = False, capitals: bool = False) -> list[str]:
    """Sort by weight, restore case, and drop repeats."""
    everything = "".join(outputs)
    if _WEIGHT in everything or len(outputs) > _STABLE_SORT_LIMIT:
        outputs = _by_weight(outputs)
    if FOLDED in everything:
        outputs = [_recase(output, capital, capitals) for output in outputs]
    return list(dict.fromkeys(outputs)) if len(outputs) > 1 else outputs


def _recase(output: str, capital: bool, capitals: bool) -> str:
    if FOLDED not in output:
        return output
    output = output.replace(FOLDED, "")
    if capitals:
        return upper_outside_tags(output)
    return upper_first(output) if capital else output


def _by_weight(outputs: list[str]) -> list[str]:
    split = map(_WEIGHTS.split, outputs)
    weighted = [(sum(map(float, parts[1::2])), "".join(parts[::2])) for parts in split]
    return [output for _, output in sorted(_partitioned(weighted), key=itemgetter(0))]


def _partitioned(items: list[tuple[float, str]]) -> list[tuple[float, str]]:
    """Long lists go through a median-of-three quicksort in Apertium, which reorders ties."""
    spans = [(0, len(items))]
    while spans:
        start, stop = spans.pop()
        if stop - start <= _STABLE_SORT_LIMIT:
            continue
        places = (start + 1, (start + stop) // 2, stop - 1)
        a, b, c = (items[place][0] for place in places)
        if a < b:
            median = places[1 if b < c else 2 if a < c else 0]
        else:
            median = places[0 if a < c else 2 if b < c else 1]
        items[start], items[median] = items[median], items[start]
        pivot, low, high = items[start][0], start + 1, stop - 1
        while True:
            while items[low][0] < pivot:
                low += 1
            while pivot < items[high][0]:
                high -= 1
            if low >= high:
                break
            items[low], items[high] = items[high], items[low]
            low, high = low + 1, high - 1
        spans += (start, low), (low, stop)
    return items
