"""An MQM breakdown as tables, findings and things to fix."""

from collections.abc import Container, Iterator, Sequence
from functools import cache

from transect.metrics.base import MarkedError
from transect.report.document import (
    Block,
    Cell,
    Column,
    Fix,
    Row,
    Styled,
    Table,
    Text,
    linked,
    numbers,
)
from transect.report.numbers import counted, format_p, p_clause
from transect.report.segments import Annotation, Deferred, Selection
from transect.studies.error_breakdown import CategoryPenalty, ErrorBreakdown

_MOST_FINDINGS = 3


def annotation(error: MarkedError) -> Annotation:
    return Annotation(
        error.segment,
        error.system,
        ", ".join(filter(None, (error.category, error.severity))),
        "warning" if error.severity in ("minor", "neutral") else "bad",
        [error.in_source] if error.in_source else (),
        [error.in_output] if error.in_output else (),
    )


class ErrorReport:
    """`ranking` has the systems from the lowest penalty to the highest."""

    def __init__(
        self,
        breakdown: ErrorBreakdown,
        ranking: Sequence[str],
        judged: int,
        withheld: Container[int] = (),
    ) -> None:
        self._breakdown, self._ranking, self._judged = breakdown, ranking, judged
        self._withheld = withheld
        self._segments = cache(self._selection)

    def findings(self) -> Iterator[Text]:
        """Name the largest significant gaps in a category, to the leader and against it."""
        leader, comparison = self._ranking[0], self._breakdown.comparison
        finest = [name for top, under in self._breakdown.groups.items() for name in under or [top]]
        gaps = [
            (margin if margin.gain > 0 else margin.reversed(), category)
            for category in finest
            for margin in comparison.differences(category, leader).values()
            if margin.significant
        ]
        gaps.sort(key=lambda gap: (gap[0].against != leader, -gap[0].gain))
        for margin, category in gaps[:_MOST_FINDINGS]:
            worse = margin.against
            count = counted(len(self._breakdown.penalties[worse, category].segments), "segment")
            yield [
                f"On {category}, {worse} has a higher penalty than {margin.system} (",
                linked(count, self._segments(worse, category), worse),
                f"): by {margin.gain:.2f} a segment (95% interval "
                f"{margin.estimate.interval_text()}; adjusted {p_clause(margin.p_adjusted)}).",
            ]

    def fixes(self) -> Iterator[Fix]:
        for system in self._ranking:
            for each in self._breakdown.to_fix(system):
                evidence = (
                    f"{each.share:.0%} of the MQM penalty; marked by people in "
                    f"{len(each.segments):,} of {counted(self._judged, 'segment')}"
                )
                segments = self._segments(system, each.category)
                yield Fix("MQM errors", each.category, evidence, segments, system)

    def tables(self) -> Iterator[Block]:
        rows = [
            Row([name.partition("/")[2] or name if depth else name, *self._cells(name)], depth)
            for top, under in self._breakdown.groups.items()
            for depth, name in [(0, top), *((1, each) for each in under)]
        ]
        note = "The mean penalty for a segment: lower is better."
        if self._ranking[1:]:
            note += (
                f" * marks a significant difference from {self._ranking[0]}, by a paired "
                "bootstrap with Holm's correction over all categories and pairs of systems."
            )
        yield Table(
            [Column("Category"), *numbers(*self._ranking)], rows, "Penalty by category", note
        )
        costliest = [
            [system, *self._costliest(each)]
            for system in self._ranking
            for each in self._breakdown.to_fix(system)
        ]
        if costliest and self._ranking[1:]:
            columns = [
                Column("System"),
                Column("Category"),
                *numbers("Share of its penalty", "Segments"),
            ]
            yield Table(columns, costliest, "What costs each system most", first=15)

    def _costliest(self, each: CategoryPenalty) -> list[Text]:
        segments = self._segments(each.system, each.category)
        count = linked(f"{len(each.segments):,}", segments, each.system)
        return [each.category, f"{each.share:.0%}", count]

    def _cells(self, category: str) -> Iterator[Cell]:
        leader = self._ranking[0]
        leads = self._breakdown.comparison.differences(category, leader)
        for system in self._ranking:
            each, lead = self._breakdown.penalties[system, category], leads.get(system)
            text, shade = f"{each.penalty.value:.2f}", None
            hint = f"95% interval {each.penalty.interval_text()}; {each.share:.0%} of its penalty"
            if lead:
                hint += f"; against {leader}, adjusted p {format_p(lead.p_adjusted)}"
            if lead and lead.significant:
                text, shade = f"{text}*", -0.7 if lead.gain > 0 else 0.7
            shown = linked(text, self._segments(system, category), system)
            yield Cell(shown if each.segments else Styled(text, "muted"), hint, shade)

    def _selection(self, system: str, category: str) -> Selection:
        each = self._breakdown.penalties[system, category]
        shown = [segment for segment in each.segments if segment not in self._withheld]
        marks = Deferred(
            lambda: (annotation(e) for e in each.errors if e.segment not in self._withheld)
        )
        return Selection(f"{system}: {category}", shown, annotations=marks)
