"""Lexical selection with rules off."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

from transect.engine.rules import RuleNumber
from transect.engine.shallow.lexical_selection import Match, Selector
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stage, Stream, readings
from transect.engine.shallow.tracing.alignment import Lineage
from transect.engine.shallow.tracing.catalogue import SelectionFile
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import Switches
from transect.engine.shallow.tracing.traced_stage import Outcome, Shadowing, TracedStage


class _Vote(NamedTuple):
    unit: int
    rule: RuleNumber
    won: bool


class TracedSelection(TracedStage):
    @classmethod
    def rule_file(cls, rules: StageRules) -> SelectionFile | None:
        if not rules.source:
            return None
        written = rules.loader.selection_rules(rules.path)
        return SelectionFile(rules.source.document, rules.name, written)

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        if not rules.numbers:
            return TracedStage(plain)
        return cls(cast(Selector, plain), rules.numbers, rules.written)

    def __init__(self, selector: Selector, numbers: range, written: Sequence[RuleNumber]) -> None:
        """`written` has the written rule behind each of the selector's."""
        super().__init__(selector, numbers)
        self._selector, self._written = selector, written
        self._alone: Memo[tuple[str, str], str] = Memo(
            lambda key: selector.choose(key[0], {key[1]: 1.0})
        )

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        units = stream[1::2]
        matches, wishes = [], []
        for match in self._selector.matches(units):
            rule = self._written[match.rule - 1]
            # An operation that does nothing alone has no say beside others either.
            effects = list(self._effects(units, match))
            if effects and switches.is_on(rule):
                matches.append(match)
                wishes += [(unit, rule, wished) for unit, wished in effects]
        if not matches:
            return Outcome(stream, [], [])
        selected = self._selector.apply(stream, matches)
        votes = [
            _Vote(
                unit, rule, set(readings(selected[2 * unit + 1])[1:]) <= set(readings(wished)[1:])
            )
            for unit, rule, wished in wishes
        ]
        return Outcome(selected, [vote.rule for vote in votes if vote.won], votes)

    def _effects(self, units: list[str], match: Match) -> Iterator[tuple[int, str]]:
        for unit, operation in enumerate(match.operations, match.start):
            if (wished := self._alone[units[unit], operation]) != units[unit]:
                yield unit, wished

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        applied: list[tuple[RuleNumber, ...]] = [()] * (len(before) // 2)
        for vote in dict.fromkeys(outcome.notes):
            applied[vote.unit] += (vote.rule,) * vote.won
        lineage.keep(applied)

    def shadowed(self, outcome: Outcome) -> Iterable[Shadowing]:
        winners = {vote.unit: vote.rule for vote in reversed(outcome.notes) if vote.won}
        return [(v.rule, winners[v.unit]) for v in outcome.notes if not v.won and v.unit in winners]
