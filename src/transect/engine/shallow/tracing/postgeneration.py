"""Postgeneration with entries off.

It reads its own output again, so the entries that matter cannot be found beforehand. Its small
dictionary is therefore asked about each entry as the stage comes to it.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.shallow.automaton import Arc, Automaton, State
from transect.engine.shallow.stream import Stage, Stream
from transect.engine.shallow.tracing.catalogue import RuleFile
from transect.engine.shallow.tracing.paths import Path, SwitchedDictionary
from transect.engine.shallow.tracing.pieces import Piecewise
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import Switches, Without
from transect.engine.shallow.tracing.traced_stage import Outcome, TracedStage

_NEXT_WORD = "\ud802"
"""Stands for whatever follows a piece. No text has this character."""


class _Rewriting(NamedTuple):
    text: str
    otherwise: dict[RuleNumber, str]
    """The entries that were applied, each with the text that there would be without it."""


class TracedPostgeneration(TracedStage):
    @classmethod
    def rule_file(cls, rules: StageRules) -> RuleFile | None:
        return rules.entries("monolingual")

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        if not rules.numbers:
            return TracedStage(plain)
        return cls(plain, rules.dictionary, rules.stage_over)

    def __init__(
        self, plain: Stage, dictionary: SwitchedDictionary, make_stage: Callable[[Automaton], Stage]
    ) -> None:
        super().__init__(plain, dictionary.numbers)
        self._dictionary, self._make_stage = dictionary, make_stage
        self._pieces = Piecewise(self._rewrite)

    def _rewrite(self, piece: str, is_last: bool, switches: Switches) -> _Rewriting | None:
        ending = "" if is_last else f" {_NEXT_WORD}"

        def rewritten(automaton: Automaton) -> str:
            return self._make_stage(automaton)([piece + ending])[0].removesuffix(ending)

        automaton = _AskingAutomaton(self._dictionary, switches)
        text = rewritten(automaton)
        if automaton.overran:
            return None
        others = {
            rule: rewritten(
                _AskingAutomaton(self._dictionary, Switches(Without(switches.off, rule)))
            )
            for rule in automaton.reached
        }
        return _Rewriting(text, {rule: other for rule, other in others.items() if other != text})

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        pieces = self._pieces.results(stream, switches)
        applied = [rule for piece in pieces for rule in piece.otherwise]
        return Outcome([" ".join(piece.text for piece in pieces)], applied, pieces)

    def alternatives(self, outcome: Outcome) -> Iterator[tuple[RuleNumber, Stream]]:
        """For each use of an entry, the output without that use."""
        texts = [piece.text for piece in outcome.notes]
        for at, piece in enumerate(outcome.notes):
            for rule, other in piece.otherwise.items():
                yield rule, [" ".join([*texts[:at], other, *texts[at + 1 :]])]


class _AskingAutomaton:
    def __init__(self, dictionary: SwitchedDictionary, switches: Switches) -> None:
        self.alphabet, self.starts = dictionary.automaton.alphabet, dictionary.starts
        self._dictionary, self._switches = dictionary, switches
        self.reached: dict[RuleNumber, None] = {}
        self.overran = False
        """Whether some entry was still being read when the piece ended."""

    def arcs(self, state: State) -> list[Arc]:
        if state is None:
            return []
        dictionary, symbols = self._dictionary, self._dictionary.automaton.symbols
        targets = dict(chain.from_iterable(dictionary.states[state].arcs.values()))
        pairs = dictionary.in_order(targets, self._switches)
        arcs: list[Arc] = [(symbols[p[0]], symbols[p[1]], targets[p], 0.0) for p in pairs]
        return [*arcs, (_NEXT_WORD, "", None, 0.0)] if self._is_inside(state) else arcs

    def _is_inside(self, state: State) -> bool:
        expansion = self._dictionary.states[state]
        return all(expansion is not first for first, _ in self._dictionary.first_paths)

    def final(self, state: State) -> tuple[float, str] | None:
        if state is None:
            self.overran = True
            return None
        path = Path(state[0], "", self._dictionary.states[state].ends)
        for live in self._dictionary.live([path], self._switches):
            self.reached.update(dict.fromkeys(live.rules))
            return live.weight, self._dictionary.section_type(path)
        return None
