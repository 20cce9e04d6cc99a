"""A dictionary with some entries switched off, for one piece of text at a time.

The few paths that accept the text are found once. Those whose entries are on then make a tiny
automaton, ordered as lt-comp would order it without the others, for the ordinary stage to run on.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cmp_to_key
from typing import NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.separable import labels_followed
from transect.engine.shallow.sources.automaton import SourceAutomaton
from transect.engine.shallow.sources.determinise import Derivation, State
from transect.engine.shallow.sources.table import EMPTY
from transect.engine.shallow.stream import escape
from transect.engine.shallow.tracing.switches import SwitchedMemo, Switches

_STATES_KEPT = 200_000
_PREFIXES_KEPT = 100_000


class Path(NamedTuple):
    section: int
    pairs: str
    derivations: list[Derivation]
    """Several where entries repeat each other."""


class LivePath(NamedTuple):
    path: Path
    weight: float
    rules: tuple[RuleNumber, ...]
    """The entries of the derivation that counts, outermost first."""
    repeats: tuple[RuleNumber, ...]
    """Entries that are on and only say the same again."""


class _Expansion(NamedTuple):
    section: int
    arcs: dict[str, list[tuple[str, State]]]
    """By the symbol read: each pair, and where it leads."""
    ends: list[Derivation]


class _Prefix(NamedTuple):
    """Some input read so far."""

    alive: list[tuple[_Expansion, str]]
    paths: list[Path]
    longer: dict[str, "_Prefix"]


class SwitchedDictionary:
    def __init__(
        self, automaton: SourceAutomaton, numbers: range, rule_of_chain: Sequence[RuleNumber]
    ) -> None:
        """`numbers` and `rule_of_chain` are empty if the entries are not rules."""
        self.automaton, self.numbers = automaton, numbers
        self._rule_of_chain = rule_of_chain
        self._graph = automaton.attributed
        self._codes = {tag: code for code, tag in automaton.symbols.items() if len(tag) > 1}
        self.states: Memo[State, _Expansion] = Memo(self._expand, _STATES_KEPT)
        self._orders = SwitchedMemo(self._order)
        self.starts = self._graph.starts
        self.first_paths = self._closed([(state, "") for state in self.starts])
        self._restart()

    def section_type(self, path: Path) -> str:
        return self._graph.section_types[path.section]

    def output(self, path: Path) -> str:
        """As the stream spells it."""
        return self.automaton.table.spell(escape(path.pairs[1::2]))

    def accepted(
        self, symbols: Sequence[str], folding: bool = True
    ) -> Iterator[tuple[int, list[Path]]]:
        """The paths that accept each prefix of some characters and tags, shortest first.

        If some path reads them all, the last prefix is given even where none accepts it.
        """
        prefix = self._roots[folding]
        for length, symbol in enumerate(symbols, 1):
            prefix = prefix.longer.get(symbol) or self._extend(prefix, symbol, folding)
            if not prefix.alive:
                return
            if prefix.paths or length == len(symbols):
                yield length, prefix.paths

    def _restart(self) -> None:
        self._roots = [_Prefix(self.first_paths, [], {}) for _ in range(2)]
        self._room = _PREFIXES_KEPT

    def _extend(self, prefix: _Prefix, symbol: str, folding: bool) -> _Prefix:
        codes = symbol
        if self.automaton.table.separable:
            labels = labels_followed(symbol)
            codes = "".join(self._codes.get(each, "") if each[1:] else each for each in labels)
        elif len(symbol) > 1:
            codes = self._codes.get(symbol, "")
        elif folding and symbol.isupper():
            codes = "".join(dict.fromkeys(symbol + symbol.lower()[0]))
        alive = self._closed(
            [
                (target, pairs + pair)
                for expansion, pairs in prefix.alive
                for code in codes
                for pair, target in expansion.arcs.get(code, ())
            ]
        )
        paths = [Path(each.section, pairs, each.ends) for each, pairs in alive if each.ends]
        longer = prefix.longer[symbol] = _Prefix(alive, paths, {})
        self._room -= 1
        if self._room < 0:
            self._restart()
        return longer

    def _closed(self, reached: list[tuple[State, str]]) -> list[tuple[_Expansion, str]]:
        """With all that arcs which read nothing lead on to."""
        alive = []
        for state, pairs in reached:  # grows as it goes
            expansion = self.states[state]
            alive.append((expansion, pairs))
            if EMPTY in expansion.arcs:
                reached += [(target, pairs + pair) for pair, target in expansion.arcs[EMPTY]]
        return alive

    def _expand(self, state: State) -> _Expansion:
        targets, derivations = self._graph.expand(state)
        arcs: dict[str, list[tuple[str, State]]] = {}
        for arc in targets.items():
            arcs.setdefault(arc[0][0], []).append(arc)
        return _Expansion(state[0], arcs, sorted(derivations, key=self._preference))

    def _preference(self, derivation: Derivation) -> tuple[float, Derivation]:
        return self._graph.weight(derivation), derivation[::-1]

    def live(self, paths: Iterable[Path], switches: Switches) -> list[LivePath]:
        rule_of = self._rule_of_chain
        found = []
        for path in paths:
            for position, derivation in enumerate(path.derivations):
                rules = tuple(rule_of[n] for n in reversed(derivation)) if rule_of else ()
                if all(map(switches.is_on, rules)):
                    later = path.derivations[position + 1 :] if rule_of else []
                    repeats = tuple(rule_of[d[-1]] for d in later if d[-1] != derivation[-1])
                    found.append(LivePath(path, self._graph.weight(derivation), rules, repeats))
                    break
        return found

    def restricted(self, paths: Sequence[LivePath], switches: Switches) -> "_PathAutomaton":
        return _PathAutomaton(self, paths, switches)

    def in_order(self, pairs: Collection[str], switches: Switches) -> Iterable[str]:
        """As lt-comp would number them without the entries that are off."""
        return self._orders(tuple(pairs), switches) if len(pairs) > 1 else pairs

    def _order(self, pairs: tuple[str, ...], switches: Switches) -> list[str]:
        rule_of, precedes = self._rule_of_chain, self.automaton.numbering.precedes

        def is_kept(number: int) -> bool:
            return not rule_of or switches.is_on(rule_of[number])

        def compare(pair: str, other: str) -> int:
            # Only arcs that read the same symbol are rivals.
            earlier = precedes(pair, other, is_kept) if pair[0] == other[0] else pair < other
            return -1 if earlier else 1

        return sorted(pairs, key=cmp_to_key(compare))


_PathState = tuple[int, str]
"""A section, and the pairs followed so far."""


class _PathAutomaton:
    def __init__(
        self, dictionary: SwitchedDictionary, paths: Sequence[LivePath], switches: Switches
    ) -> None:
        self.alphabet = dictionary.automaton.alphabet
        self.starts = sorted({(live.path.section, "") for live in paths})
        self._dictionary, self._switches = dictionary, switches
        self._finals: dict[_PathState, tuple[float, str]] = {}
        self._following: dict[_PathState, dict[str, None]] = {}
        for path, weight, *_ in paths:
            section, pairs, _ = path
            self._finals[section, pairs] = weight, dictionary.section_type(path)
            for at in range(0, len(pairs), 2):
                self._following.setdefault((section, pairs[:at]), {})[pairs[at : at + 2]] = None

    def arcs(self, state: _PathState) -> list[tuple[str, str, _PathState, float]]:
        pairs = self._dictionary.in_order(self._following.get(state, ()), self._switches)
        symbols = self._dictionary.automaton.symbols
        return [(symbols[p[0]], symbols[p[1]], (state[0], state[1] + p), 0.0) for p in pairs]

    def final(self, state: _PathState) -> tuple[float, str] | None:
        return self._finals.get(state)
