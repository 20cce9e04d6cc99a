"""Separable multiwords with entries off."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from transect.engine.rules import RuleNumber
from transect.engine.shallow.separable import (
    UNIT_END,
    Rewrite,
    Separable,
    output_units,
    rewritten,
    unit_symbols,
)
from transect.engine.shallow.stream import Stage, Stream
from transect.engine.shallow.tracing.alignment import Lineage
from transect.engine.shallow.tracing.catalogue import RuleFile
from transect.engine.shallow.tracing.paths import LivePath
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import SwitchedMemo, Switches
from transect.engine.shallow.tracing.traced_stage import Outcome, Shadowing, TracedStage


class _Match(NamedTuple):
    length: int
    output: str
    rules: tuple[RuleNumber, ...] = ()
    rivals: tuple[RuleNumber, ...] = ()
    """Entries that matched the same units and lost."""


class TracedSeparable(TracedStage):
    @classmethod
    def rule_file(cls, rules: StageRules) -> RuleFile | None:
        return rules.entries("separable")

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        return cls(cast(Separable, plain), rules)

    def __init__(self, separable: Separable, rules: StageRules) -> None:
        super().__init__(separable, rules.numbers)
        self._separable, self._rules = separable, rules
        self._matches = SwitchedMemo(self._match)

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        units, free = stream[1::2], 0
        found: list[tuple[int, _Match]] = []
        for start, longest in self._separable.longest_matches(units):
            window = tuple(units[start : start + longest])
            if start >= free and (match := self._matches(window, switches)):
                found.append((start, match))
                free = start + match.length
        output = rewritten(stream, (Rewrite(start, *match[:2]) for start, match in found))
        return Outcome(output, [rule for _, match in found for rule in match.rules], found)

    def _match(self, units: tuple[str, ...], switches: Switches) -> _Match | None:
        """The longest that the entries which are on make with these units or their first ones."""
        if not self._rules.numbers:
            return _Match(len(units), self._separable.output(units))
        dictionary = self._rules.dictionary
        symbols = [symbol for unit in units for symbol in unit_symbols(unit)]
        for read, paths in reversed(list(dictionary.accepted(symbols))):
            if symbols[read - 1] == UNIT_END and (live := dictionary.live(paths, switches)):
                matched = units[: symbols[:read].count(UNIT_END)]
                output = self._output(live, matched, switches)
                won = next(p for p in live if self._output([p], matched, switches) == output)
                rivals = {rule for path in live for rule in (path.rules[0], *path.repeats)}
                return _Match(len(matched), output, won.rules, tuple(rivals - {won.rules[0]}))
        return None

    def _output(self, paths: list[LivePath], units: tuple[str, ...], switches: Switches) -> str:
        stage = self._rules.stage_over(self._rules.dictionary.restricted(paths, switches))
        return cast(Separable, stage).output(units)

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        """A unit that was only moved keeps its origin. A new one stands for all that are gone."""
        units = before[1::2]
        parents: list[tuple[list[int], tuple[RuleNumber, ...]]] = []
        done = 0
        for start, match in outcome.notes:
            parents += [([unit], ()) for unit in range(done, start)]
            done = start + match.length
            gone = list(range(start, done))
            moved = []
            for written, _ in output_units(match.output):
                same = next((n for n in gone if units[n].lower() == written.lower()), None)
                moved.append(same)
                gone = [n for n in gone if n != same]
            whole = gone or list(range(start, done))
            parents += [(whole if same is None else [same], match.rules) for same in moved]
            if None not in moved:
                lineage.drop(gone, match.rules)
        lineage.regroup([*parents, *(([unit], ()) for unit in range(done, len(units)))])

    def shadowed(self, outcome: Outcome) -> Iterator[Shadowing]:
        for _, match in outcome.notes:
            yield from ((rival, match.rules[0]) for rival in match.rivals)
