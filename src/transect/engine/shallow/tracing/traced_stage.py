"""Stages that run with rules off and say which rules they applied."""

from collections.abc import Iterable, Iterator, Set
from typing import Any, NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.shallow.stream import Stage, Stream
from transect.engine.shallow.tracing.alignment import Lineage, Stretch
from transect.engine.shallow.tracing.catalogue import RuleFile
from transect.engine.shallow.tracing.stage_rules import StageRules
from transect.engine.shallow.tracing.switches import Switches

Shadowing = tuple[RuleNumber, RuleNumber]
"""A rule that matched, and the one that won over it."""


class Outcome(NamedTuple):
    stream: Stream
    applied: list[RuleNumber]
    notes: Any = None
    """What the stage that made this needs in order to explain it."""


class Passage(NamedTuple):
    """A segment's way through one stage."""

    stage: "TracedStage"
    before: Stream
    outcome: Outcome


class TracedStage:
    """As it stands, a stage with no rules of its own."""

    name = ""
    """The stage's name in its pair."""
    chosen_by: tuple[str, ...] = ()
    """The programs that become its `choosers` where they come next."""

    @classmethod
    def rule_file(cls, rules: StageRules) -> RuleFile | None:
        """The stage's rules, if they can be switched off."""
        return None

    @classmethod
    def of(cls, rules: StageRules, plain: Stage, marks: bool) -> "TracedStage":
        """The traced form of `plain`. By now `rules` has its file and its numbers."""
        return cls(plain)

    def __init__(self, plain: Stage, *numbers: range) -> None:
        """`numbers` are the rules that can change what it does."""
        self.plain = plain
        self._numbers = numbers
        self.choosers: list[TracedStage] = []
        """Later stages that choose among its results, and so decide which entry applies."""

    def depends_on(self, rules: Set[RuleNumber] | None) -> bool:
        """None stands for all rules."""
        own = (span if rules is None else not rules.isdisjoint(span) for span in self._numbers)
        return any(own) or any(chooser.depends_on(rules) for chooser in self.choosers)

    def run_plain(self, stream: Stream) -> Stream:
        stream = self.plain(stream)
        for chooser in self.choosers:
            stream = chooser.plain(stream)
        return stream

    def run(self, stream: Stream, switches: Switches) -> Outcome:
        return Outcome(self.plain(stream), [])

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        """Move each word's origin from the stage's input to its output."""
        everything = Stretch(range(len(before) // 2), range(len(outcome.stream) // 2))
        lineage.follow(before, outcome.stream, [everything])

    def words(self, before: Stream, outcome: Outcome) -> Stream | None:
        """If the stage turns units into text: its output, before blanks and words are joined."""
        return None

    def shadowed(self, outcome: Outcome) -> Iterable[Shadowing]:
        """Losers that are off may be listed too."""
        return ()


def passages(
    stages: Iterable[TracedStage], stream: Stream, switches: Switches
) -> Iterator[Passage]:
    for stage in stages:
        outcome = stage.run(stream, switches)
        yield Passage(stage, stream, outcome)
        stream = outcome.stream


class TracedPretransfer(TracedStage):
    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        parts = (len(self.plain(["", unit, ""])) // 2 for unit in before[1::2])
        lineage.units = [
            unit for unit, count in zip(lineage.units, parts, strict=True) for _ in range(count)
        ]
