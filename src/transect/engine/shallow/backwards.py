"""Run a dictionary backwards: from what it writes to what it reads."""

from collections import deque
from collections.abc import Iterator, Sequence

from transect.engine.shallow.automaton import Arc, Automaton, State
from transect.engine.shallow.memo import Memo

_MOST_STEPS = 3_000
_STATES_KEPT = 200_000


class Backwards:
    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton
        self._arcs: Memo[State, dict[str, list[Arc]]] = Memo(self._by_output, _STATES_KEPT)

    def inputs(self, output: Sequence[str]) -> Iterator[str]:
        """What gives these characters and tags, by the shortest paths first."""
        return (read for read, _ in self._paths(output, may_go_on=False))

    def endings(self, output: Sequence[str]) -> Iterator[str]:
        """What may be written after these characters and tags, by the shortest paths first."""
        return (more for _, more in self._paths(output, may_go_on=True))

    def _paths(self, output: Sequence[str], may_go_on: bool) -> Iterator[tuple[str, str]]:
        waiting = deque((state, 0, "", "") for state in self._automaton.starts)
        for _ in range(_MOST_STEPS):  # patterns and empty outputs may loop
            if not waiting:
                return
            state, written, read, more = waiting.popleft()
            arcs, is_done = self._arcs[state], written == len(output)
            if is_done and self._automaton.final(state):
                yield read, more
            for symbol in arcs if is_done and may_go_on else ("", *output[written : written + 1]):
                after, later = (written, more + symbol) if is_done else (written + bool(symbol), "")
                waiting += ((to, after, read + c, later) for c, _, to, _ in arcs.get(symbol, ()))

    def _by_output(self, state: State) -> dict[str, list[Arc]]:
        found: dict[str, list[Arc]] = {}
        for arc in self._automaton.arcs(state):
            found.setdefault(arc[1], []).append(arc)
        return found
