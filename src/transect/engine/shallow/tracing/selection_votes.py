"""Lexical selection with rules off."""

from collections.abc import Iterable, Iterator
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

_SEGMENTS_KEPT = 100


class _Vote(NamedTuple):
    unit: int
    rules: tuple[RuleNumber, ...]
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
        file, numbers = cast(SelectionFile, rules.file), rules.numbers
        written = [[numbers[index] for index in indexes] for indexes in file.written]
        return cls(cast(Selector, plain), numbers, written)

    def __init__(self, selector: Selector, numbers: range, written: list[list[RuleNumber]]) -> None:
        """`written` has the written rules behind each of the selector's, outermost first."""
        super().__init__(selector, numbers)
        self._selector, self._written = selector, written
        self._sources: Memo[str, str] = Memo(lambda unit: readings(unit)[0])
        # Rules match the source side alone, which a switch in the dictionary leaves as it is.
        self._matches: Memo[tuple[str, ...], list[Match]] = Memo(selector.matches, _SEGMENTS_KEPT)
        self._alone: Memo[tuple[str, str], str] = Memo(
            lambda key: selector.choose(key[0], {key[1]: 1.0})
        )

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        units = stream[1::2]
        matches, wishes = [], []
        for match in self._matches[tuple(map(self._sources.__getitem__, units))]:
            rules = self._written[match.rule - 1]
            # An operation that does nothing alone has no say beside others either.
            effects = list(self._effects(units, match))
            if effects and all(map(switches.is_on, rules)):
                matches.append(match)
                wishes += [(unit, tuple(rules), wished) for unit, wished in effects]
        if not matches:
            return Outcome(stream, [], [])
        selected = self._selector.apply(stream, matches)
        votes = [
            _Vote(
                unit, rule, set(readings(selected[2 * unit + 1])[1:]) <= set(readings(wished)[1:])
            )
            for unit, rule, wished in wishes
        ]
        return Outcome(
            selected, [n for vote in dict.fromkeys(votes) if vote.won for n in vote.rules], votes
        )

    def _effects(self, units: list[str], match: Match) -> Iterator[tuple[int, str]]:
        for unit, operation in enumerate(match.operations, match.start):
            if (wished := self._alone[units[unit], operation]) != units[unit]:
                yield unit, wished

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        applied: list[tuple[RuleNumber, ...]] = [()] * (len(before) // 2)
        for unit, rules, won in outcome.notes:
            if won:
                applied[unit] = tuple(dict.fromkeys(applied[unit] + rules))
        lineage.keep(applied)

    def shadowed(self, outcome: Outcome) -> Iterable[Shadowing]:
        winners = {vote.unit: vote.rules[0] for vote in reversed(outcome.notes) if vote.won}
        lost = [vote for vote in outcome.notes if not vote.won and vote.unit in winners]
        # A rule in a macro's definition may lose to another that the same call made.
        return [(n, winners[v.unit]) for v in lost for n in v.rules if n != winners[v.unit]]
