"""Transfer, interchunk and postchunk with rules off."""

from collections.abc import Iterator
from typing import cast

from transect.engine.rules import RuleNumber
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.sources.places import Document
from transect.engine.shallow.stream import Stage, Stream
from transect.engine.shallow.tracing.alignment import Lineage, Stretch
from transect.engine.shallow.tracing.catalogue import TransferFile
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import Switches
from transect.engine.shallow.tracing.traced_stage import Outcome, Shadowing, TracedStage
from transect.engine.shallow.transfer.stage import Step, Transfer

_VERSIONS_KEPT = 50


class _Questions:
    """The stage asks about each rule that matches, best first, until one is on."""

    __slots__ = ("_first", "_switches")

    def __init__(self, switches: Switches, first: RuleNumber) -> None:
        self._switches, self._first = switches, first

    def __contains__(self, index: object) -> bool:
        return not self._switches.is_on(self._first + index)  # type: ignore[operator]


class TracedTransfer(TracedStage):
    @classmethod
    def rule_file(cls, rules: StageRules) -> TransferFile:
        document = rules.source.document if rules.source else Document(rules.path)
        return TransferFile(document, rules.name, cast(Transfer, rules.plain).rule_count)

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> TracedStage:
        return cls(cast(Transfer, plain), rules.numbers, cast(TransferFile, rules.file))

    def __init__(self, transfer: Transfer, numbers: range, file: TransferFile) -> None:
        super().__init__(transfer, numbers)
        self._transfer, self._first = transfer, numbers.start
        self._looking_ahead, self._longer = transfer.reading_ahead()
        self._always_written: Memo[int, frozenset[int]] = Memo(file.always_written)
        self._without: Memo[frozenset[int], Transfer] = Memo(transfer.without, _VERSIONS_KEPT)

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        first = self._first
        steps: list[Step] = []
        off = _Questions(switches, first)
        output = self._transfer.run(stream, off, steps)
        looked_ahead = self._looking_ahead and any(s.rule in self._looking_ahead for s in steps)
        if looked_ahead and (deleted := frozenset(rule for rule in self._longer if rule in off)):
            steps = []
            output = self._without[deleted].run(stream, off, steps)
        applied = [first + step[0] for step in steps if step[0] is not None and step[2]]
        return Outcome(output, applied, steps)

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        if (seen := self._transfer.as_read(before)) != before:
            super().carry(before, Outcome(seen, []), lineage)
        stretches, written = [], 0
        for step in outcome.notes:
            if step.length:
                rules = () if step.rule is None else (self._first + step.rule,)
                read = range(step.start, step.start + step.length)
                places = () if step.rule is None else self._always_written[step.rule]
                kept = frozenset(step.start + place for place in places)
                stretches.append(Stretch(read, range(written, step.written), rules, kept))
                written = step.written
        lineage.follow(seen, outcome.stream, stretches)

    def shadowed(self, outcome: Outcome) -> Iterator[Shadowing]:
        for step in outcome.notes:
            if step.length and step.rule is not None:
                rules = [candidate.rule for candidate in step.matched]
                for loser in rules[rules.index(step.rule) + 1 :]:
                    yield self._first + loser, self._first + step.rule
