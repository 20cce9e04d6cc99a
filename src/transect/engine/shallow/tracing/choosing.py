"""Stages that choose among a word's analyses, and which ones they rejected."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from transect.engine.rules import RuleNumber
from transect.engine.shallow.grammar.readings import Part, read_parts
from transect.engine.shallow.grammar.stage import ADDED
from transect.engine.shallow.stream import Stream, readings, unescape
from transect.engine.shallow.tracing.alignment import Lineage
from transect.engine.shallow.tracing.traced_stage import Outcome, TracedStage

Rejected = tuple[int, str, RuleNumber | None]
"""A unit of the stage's input, one of its analyses, and the rule that rejected it, if any."""


class TracedChooser(TracedStage):
    """As it stands, a tagger, or a grammar that its installed program runs."""

    def origins(self, before: Stream, outcome: Outcome) -> Sequence[int]:
        """For each unit written, the unit read that it was, or ADDED."""
        if len(before) == len(outcome.stream):
            return range(len(before) // 2)
        old, new = ([readings(u)[0] for u in stream[1::2]] for stream in (before, outcome.stream))
        origins = [ADDED] * len(new)
        for read, written, size in SequenceMatcher(None, old, new, False).get_matching_blocks():
            origins[written : written + size] = range(read, read + size)
        return origins

    def rules_applied(self, outcome: Outcome) -> dict[int, tuple[RuleNumber, ...]]:
        """By unit read. Those under ADDED made or changed the units that were added."""
        return {}

    def rejected(self, before: Stream, outcome: Outcome) -> Iterator[Rejected]:
        for origin, unit in zip(self.origins(before, outcome), outcome.stream[1::2], strict=True):
            if origin != ADDED and len(analyses := readings(before[2 * origin + 1])[1:]) > 1:
                for analysis in _not_kept(analyses, readings(unit)):
                    yield origin, unescape(analysis), None

    def carry(self, before: Stream, outcome: Outcome, lineage: Lineage) -> None:
        origins, rules = self.origins(before, outcome), self.rules_applied(outcome)
        for unit in sorted(set(range(len(before) // 2)).difference(origins)):
            lineage.drop([unit], rules.get(unit, ()))
        lineage.regroup(([] if unit == ADDED else [unit], rules.get(unit, ())) for unit in origins)


def _not_kept(analyses: list[str], kept: list[str]) -> list[str]:
    """A chooser may write an analysis in another case, or with its `#` part moved."""

    def loosely(analysis: str) -> tuple[Part, ...]:
        return tuple(part._replace(lemma=part.lemma.lower()) for part in read_parts(analysis))

    rewritten = {loosely(analysis) for analysis in kept if analysis not in analyses}
    others = dict.fromkeys(analysis for analysis in analyses if analysis not in kept)
    return [other for other in others if not rewritten or loosely(other) not in rewritten]
