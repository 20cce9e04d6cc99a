"""Where a campaign that finds the best stands: its verdict, and each system's distance."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Literal

import numpy as np

from transect.judging.dealing import Dealer, Progress
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.methods.comparison.verdict import PairVerdict, Verdict
from transect.report.document import (
    Bar,
    Column,
    Columns,
    Document,
    Link,
    Rows,
    Section,
    Table,
    Text,
    numbers,
)
from transect.report.jsondata import not_in_json
from transect.report.numbers import counted, in_prose
from transect.report.result import Result
from transect.report.segments import Annotation, Selection, Texts
from transect.stats.estimate import Estimate
from transect.studies.error_breakdown import break_down_errors
from transect.studies.error_tables import ErrorReport
from transect.studies.scores import Layout, judged_texts, metric_name

State = Literal["running", "waiting", "winner", "within margin", "budget spent", "text used up"]

_MOST_IN_HEADLINE = 3
_METHOD = (
    "Each difference is between one judge's ratings of the same text, so strictness cancels. All "
    "the intervals hold together with 95% confidence, however often you look."
)


@dataclass(frozen=True)
class Runner:
    name: str
    compared: int
    """The segments or documents on which it has been compared with the first."""
    behind: Estimate | None
    """The first system's lead over it there."""
    state: Literal["first", "not ruled out", "within margin", "beaten"]
    segments: Sequence[int] = not_in_json()
    """Those on which it has been compared, numbered from 1."""


@dataclass(frozen=True)
class RaceResult(Result):
    verdict: Verdict
    leader: str
    """The best guess, whether or not it is shown to be the best."""
    state: State
    budget: int
    judgments: int
    """Asked for so far, attention checks aside."""
    margin: float
    unit: str
    systems: Sequence[Runner]
    awaited: Sequence[str] = not_in_json()
    texts: Texts = not_in_json()
    marks: Sequence[Annotation] = not_in_json()
    errors: ErrorReport | None = not_in_json()

    def rows(self) -> Iterable[Any]:
        return self.systems

    def document(self) -> Document:
        found: list[Text] = [self.verdict.headline, self.verdict.how_sure, self._progress()]
        sections = [Section("race", "Systems", [self._table()])]
        if self.errors:
            sections.append(Section("error-categories", "Errors", list(self.errors.tables())))
        return Document(
            "The best system",
            sections,
            findings=found,
            fixes=list(self.errors.fixes()) if self.errors else (),
            fixes_of=self.leader if self.errors else None,
            notes=["Systems that fell behind were rated less, so their order is not established."],
            texts=[self.texts],
        )

    def _progress(self) -> str:
        used = f"{self.judgments:,} of the budget's {counted(self.budget, 'judgment')}"
        if self.state == "waiting":
            return (
                f"Nothing more will be dealt: {used} have been asked for. Answers are still "
                f"missing from {in_prose(self.awaited)}, and the result holds if they never come."
            )
        return {
            "running": f"The study goes on: {used} have been asked for.",
            "budget spent": f"The study has ended, with {used} spent.",
            "text used up": f"The study has ended for lack of text, after {used}.",
        }.get(self.state, f"The study can stop here, after {used}.")

    def _table(self) -> Table:
        rows: Rows = []
        for system in self.systems:
            rated = Selection(f"Rated for {system.name}", system.segments, annotations=self.marks)
            against = self.leader if system.behind else None
            name = (
                Link(system.name, rated, system.name, against) if system.segments else system.name
            )
            if lead := system.behind:
                gap = Estimate(-lead.value, -lead.high, -lead.low)
                bar = Bar(gap.value, gap.low, gap.high, "muted" if gap.high >= 0 else None)
                distance = [bar, gap.text(signed=True)]
            else:
                distance = ["", ""]
            rows.append([name, system.state, f"{system.compared:,}", *distance])  # type: ignore[list-item]
        columns: Columns = [
            "System",
            "State",
            *numbers(f"{self.unit.capitalize()}s"),
            Column("", from_zero=True),
            *numbers(f"Against {self.leader} (95% interval)"),
        ]
        return Table(columns, rows, note=f"Below zero is worse. {_METHOD}")


def race_findings(
    store: Store, tally: Tally, layout: Layout, withheld: Set[str] = frozenset()
) -> RaceResult:
    with store.reading() as connection:
        dealer = Dealer(connection, tally.campaign.id)
        progress = dealer.progress(connection)
    race, plan, names = progress.race, dealer.plan, layout.systems
    standing = race.standing()
    first = standing.ranking[0]

    def runner(system: int) -> Runner:
        rated = ~np.isnan(progress.scores[:, system])
        units = {d.unit for d, own in zip(progress.rated, rated, strict=True) if own and d.cost}
        rows = (row for unit in units for row in plan.segments[unit])
        segments = sorted(1 + (layout.positions[row] if layout.positions else row) for row in rows)
        lead, compared = race.lead(first, system)
        if system == first:
            return Runner(
                names[system], compared, None, "first" if compared else "not ruled out", segments
            )
        found = Runner(names[system], compared, lead if compared else None, "beaten", segments)
        if system not in standing.shortlist:
            return found
        return replace(
            found, state="not ruled out" if system in standing.rivals else "within margin"
        )

    runners = list(map(runner, standing.ranking))
    judgments, state = race.spent, _state(dealer, progress, tally)
    unit = "document" if any(len(rows) > 1 for rows in plan.segments) else "segment"
    pairs = list(_pairs(progress, names))
    verdict = Verdict(
        *(metric_name(tally.campaign.scale), "people", [names[n] for n in standing.shortlist]),
        *([(pair.system, pair.against) for pair in pairs if pair.called], pairs),
    )
    verdict = replace(
        verdict,
        headline=_headline(verdict, state, plan.margin, len(names))
        if progress.rated
        else "No winner yet: no outputs have been compared.",
        how_sure=_how_sure(runners, unit),
        rated=len(set.intersection(*(set(r.segments) for r in runners[: len(standing.shortlist)]))),
    )
    texts, marks, errors, hidden = judged_texts(store, tally, layout, withheld)
    report = None
    if tally.campaign.scale == "mqm" and len(own := runners[0].segments) > 1:
        leaders = [error for error in errors if error.system == names[first]]
        breakdown = break_down_errors([names[first]], leaders, own, None)
        report = ErrorReport(breakdown, [names[first]], len(own), hidden) if breakdown else None
    return RaceResult(
        *(verdict, names[first], state, plan.budget, judgments, plan.margin, unit),
        *(runners, _awaited(tally), texts, marks, report),
    )


def _state(dealer: Dealer, progress: Progress, tally: Tally) -> State:
    race, standing = progress.race, progress.race.standing()
    if not standing.rivals:
        return "within margin" if standing.shortlist[1:] else "winner"
    seen = [{deal.unit for deal in own} for own in progress.dealt.values() if dealer.has_room(own)]
    if any(map(race.next_deal, seen)):
        return "running"
    if tally.answered < tally.wanted:
        return "waiting"
    return "text used up" if seen and not any(map(race.has_text_for, seen)) else "budget spent"


def _awaited(tally: Tally) -> list[str]:
    """Name the judges who have tasks left, and count the places that have no judge."""
    busy = [
        j.name for j in tally.judges if j.fills_place and not j.replaced and j.answered < j.total
    ]
    return [*busy, counted(tally.vacant, "vacant place")] if tally.vacant else busy


def _pairs(progress: Progress, names: Sequence[str]) -> Iterator[PairVerdict]:
    standing, beats = progress.race.standing(), progress.race.beats()
    for one, other in combinations(standing.ranking, 2):
        # The only system that none beats is better than all the rest, whichever beat them.
        is_winner = standing.shortlist == [one]
        if not is_winner and beats[other, one]:
            one, other = other, one
        doubt: Literal["chance"] | None = None if is_winner or beats[one, other] else "chance"
        yield PairVerdict(names[one], names[other], progress.race.lead(one, other)[0], None, doubt)


def _headline(verdict: Verdict, state: State, margin: float, systems: int) -> str:
    first, *others = verdict.shortlist
    if state == "winner":
        rest = verdict.better[0][1] if systems == 2 else f"the other {systems - 1}"
        return f"People rate {first} above {rest}."
    if state == "within margin":
        return f"You can take {first}: no system is better by more than the margin of {margin:g}."
    rivals = in_prose(others) if len(others) <= _MOST_IN_HEADLINE else f"{len(others)} others"
    doubt = f"{rivals} {'are' if others[1:] else 'is'} not ruled out"
    if state in ("running", "waiting"):
        return f"No winner yet: {first} leads so far, but {doubt}."
    return f"No clear winner: {first} is the best guess, but {doubt}."


def _how_sure(runners: Sequence[Runner], unit: str) -> str:
    first, *others = runners
    for rival in others:
        if rival.behind:
            return (
                f"On the {counted(rival.compared, unit)} that people rated for both, "
                f"{first.name} leads {rival.name} by {rival.behind.text(label=True)}. "
                "That confidence holds however often you look."
            )
    return "A comparison needs one judge's ratings of two systems on the same text."
