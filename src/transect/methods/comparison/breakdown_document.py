"""Scores on parts of a test set, as shaded tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from transect.methods.comparison.breakdown import Breakdown
from transect.methods.comparison.document import decimals
from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.slices import Slice


@dataclass(frozen=True)
class _Column:
    label: str
    size: int
    values: Mapping[str, float]
    details: Mapping[str, str]


def breakdown_context(comparison: Comparison, breakdown: Breakdown) -> dict[str, Any]:
    """What `comparison/breakdown.html` needs, beside the ranking's context."""
    names = [system.name for system in comparison.ranking(breakdown.metric)]
    places = decimals(comparison, breakdown.metric)
    sign = 1 if comparison.higher_is_better[breakdown.metric] else -1

    def column(part: Slice) -> _Column:
        intervals = {
            name: f"95% interval {score.interval_text(places)}"
            for name, score in part.scores.items()
        }
        values = {name: score.value for name, score in part.scores.items()}
        return _Column(part.label, part.segments, values, intervals)

    bands = [_Column(band.label, band.words, band.f_scores, {}) for band in breakdown.by_frequency]
    return {
        "breakdown": breakdown,
        "by_domain": _shaded(names, list(map(column, breakdown.by_domain)), places - 1, sign),
        "by_length": _shaded(names, list(map(column, breakdown.by_length)), places - 1, sign),
        "by_frequency": _shaded(names, bands, 1, 1),
    }


def _shaded(
    names: Sequence[str], columns: Sequence[_Column], places: int, sign: int
) -> dict[str, Any] | None:
    if not columns:
        return None
    merits = [{name: sign * column.values[name] for name in names} for column in columns]
    middles = [median(merit.values()) for merit in merits]
    leads = [
        {name: m[name] - middle for name in names}
        for m, middle in zip(merits, middles, strict=True)
    ]
    # One far-off system must not wash out the differences between the rest.
    distances = [abs(value) for lead in leads for value in lead.values()]
    full = min(max(distances), 4 * median(distances) or max(distances)) or 1

    def cell(name: str, column: _Column, lead: Mapping[str, float]) -> dict[str, Any]:
        return {
            "text": f"{column.values[name]:.{places}f}",
            "shade": max(-100, min(100, round(100 * lead[name] / full))),
            "best": min(lead.values()) < lead[name] == max(lead.values()),
            "detail": column.details.get(name),
        }

    return {
        "columns": [(column.label, column.size) for column in columns],
        "rows": [(n, [cell(n, *each) for each in zip(columns, leads, strict=True)]) for n in names],
    }
