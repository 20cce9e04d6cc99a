"""Each system's MQM penalty by category, with a paired test of every difference."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from transect.methods.comparison.measurement import measure_given
from transect.methods.comparison.significance import Comparison, compare
from transect.metrics.base import MarkedError
from transect.metrics.means import GivenScores
from transect.stats.estimate import Estimate

FEWEST_SEGMENTS_TO_FIX = 10
_LEAST_SHARE_TO_FIX = 0.1
_MOST_TO_FIX = 3


@dataclass(frozen=True)
class CategoryPenalty:
    system: str
    category: str
    penalty: Estimate
    """The mean for a segment."""
    share: float
    """Of the system's whole penalty."""
    segments: Sequence[int]
    """Those that have such an error, numbered from 1, the costliest first."""
    errors: Sequence[MarkedError] = field(repr=False)


@dataclass(frozen=True)
class ErrorBreakdown:
    groups: Mapping[str, Sequence[str]]
    """From each top category to those under it that were used, the costliest first."""
    penalties: Mapping[tuple[str, str], CategoryPenalty]
    """By system and category."""
    comparison: Comparison
    """Has a metric for each category. Its p-values allow for all categories and pairs."""

    def to_fix(self, system: str) -> list[CategoryPenalty]:
        """List the system's costliest categories, where there is enough to go on."""
        finest = [name for top, under in self.groups.items() for name in under or [top]]
        found = [self.penalties[system, category] for category in finest]
        found.sort(key=lambda each: -each.penalty.value)
        return [
            each
            for each in found[:_MOST_TO_FIX]
            if len(each.segments) >= FEWEST_SEGMENTS_TO_FIX and each.share >= _LEAST_SHARE_TO_FIX
        ]

    def to_data(self) -> list[dict[str, object]]:
        return [
            {
                **{
                    name: getattr(each, name) for name in ("system", "category", "penalty", "share")
                },
                "segments": sorted(each.segments),
                "to_fix": each in self.to_fix(each.system),
                "against": {
                    rival: {"gain": margin.estimate, "p": margin.p, "p_adjusted": margin.p_adjusted}
                    for rival, margin in self.comparison.differences(category, system).items()
                },
            }
            for (system, category), each in self.penalties.items()
        ]


def break_down_errors(
    systems: Sequence[str],
    errors: Sequence[MarkedError],
    segments: Sequence[int],
    documents: Sequence[str] | None = None,
) -> ErrorBreakdown | None:
    """Break down the errors in `segments`, which every system had judged. None if none cost.

    Where several judges marked a segment, each error's weight is already divided among them.
    `documents` has one name for each of `segments`.
    """
    row_of = {segment: row for row, segment in enumerate(segments)}
    counted = [error for error in errors if error.weight and error.segment in row_of]
    if not counted:
        return None
    groups = _groups(counted)
    top_of = {name: top for top, under in groups.items() for name in under}
    tables = {name: np.zeros((len(systems), len(segments))) for name in (*groups, *top_of)}
    marked = defaultdict(list)
    column_of = {system: column for column, system in enumerate(systems)}
    for error in counted:
        for category in filter(None, (error.category, top_of.get(error.category))):
            tables[category][column_of[error.system], row_of[error.segment]] += error.weight
            marked[error.system, category].append(error)
    measurements = (
        measure_given(GivenScores(category, dict(zip(systems, table, strict=True)), False))
        for category, table in tables.items()
    )
    comparison = compare(systems, measurements, documents=documents)
    totals = sum(tables[top].sum(axis=1) for top in groups)

    def penalty(column: int, category: str) -> CategoryPenalty:
        own, score = tables[category][column], comparison.systems[column].scores[category]
        costliest = np.argsort(-own, kind="stable")[: np.count_nonzero(own)]
        return CategoryPenalty(
            systems[column],
            category,
            Estimate(score.value, score.low, score.high),
            float(own.sum() / (np.asarray(totals)[column] or 1)),
            [segments[row] for row in costliest],
            marked[systems[column], category],
        )

    ordered = [name for top, under in groups.items() for name in (top, *under)]
    penalties = {(s, name): penalty(n, name) for n, s in enumerate(systems) for name in ordered}
    return ErrorBreakdown(groups, penalties, comparison)


def _groups(errors: Sequence[MarkedError]) -> dict[str, list[str]]:
    """A top category with one member would only repeat it, so that member stands alone."""
    costs: dict[str, float] = defaultdict(float)
    for error in errors:
        costs[error.category] += error.weight
    members = defaultdict(list)
    for category in sorted(costs, key=lambda name: (-costs[name], name)):
        members[category.partition("/")[0]].append(category)
    groups: dict[str, list[str]] = {}
    for top, under in sorted(
        members.items(), key=lambda group: -sum(map(costs.__getitem__, group[1]))
    ):
        if len(under) == 1:
            groups[under[0]] = []
        else:  # an error may have been given the top category itself
            groups[f"{top} (all)" if top in under else top] = under
    return groups
