"""A dictionary's source, offered to the stages as if it had been compiled."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from transect.engine.shallow.sources.determinise import Graph, State
from transect.engine.shallow.sources.numbering import Numbering
from transect.engine.shallow.sources.table import EMPTY, FIRST_CODE, Table


class Symbols(dict[str, str]):
    """From a chain's characters to the stages' symbols."""

    def __init__(self, table: Table) -> None:
        super().__init__({chr(code): tag for code, tag in enumerate(table.tags, FIRST_CODE)})
        self[EMPTY] = ""

    def __missing__(self, character: str) -> str:
        self[character] = character
        return character


class SourceAutomaton:
    def __init__(self, table: Table, equivalents: Mapping[str, str]) -> None:
        self.table, self.equivalents = table, equivalents
        self.alphabet = table.alphabet
        self.numbering = Numbering(table, equivalents)
        self.symbols = Symbols(table)
        self._graph = Graph(table, equivalents)
        self.starts = self._graph.starts
        # A stage asks for a state's arcs and its finality together, and remembers both itself.
        self._expand = lru_cache(maxsize=256)(self._graph.expand)

    @cached_property
    def attributed(self) -> Graph:
        """For tracing. Versions of a pair that share this dictionary share what it has opened."""
        return Graph(self.table, self.equivalents, attributed=True)

    def forget_paths(self) -> None:
        self._graph.forget_paths()
        self._expand.cache_clear()
        self.starts = self._graph.starts

    def arcs(self, state: State) -> list[tuple[str, str, State, float]]:
        targets, symbols = self._expand(state)[0], self.symbols
        pairs = sorted(targets, key=self.numbering.rank) if len(targets) > 1 else targets
        return [(symbols[pair[0]], symbols[pair[1]], targets[pair], 0.0) for pair in pairs]

    def final(self, state: State) -> tuple[float, str] | None:
        if derivations := self._expand(state)[1]:
            return min(map(self._graph.weight, derivations)), self._graph.section_types[state[0]]
        return None
