"""A corpus's structures, in words, charts, tables and JSON."""

from collections.abc import Iterator
from typing import Any

from transect.methods.coverage.browsing import with_structure
from transect.methods.coverage.profile import COMMONEST, Profile
from transect.report.document import (
    Block,
    Columns,
    PageOnly,
    Quote,
    Rows,
    Table,
    linked,
    numbers,
)
from transect.report.numbers import counted
from transect.report.plots import Axis, Plot, Series

_MILESTONES = (1, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 100_000)
_ROWS_AT_FIRST = 20
_HARDLY_REPEATS = 0.5


def profile_findings(profile: Profile) -> list[str]:
    unit, distinct = profile.level.unit, len(profile.structures)
    sentence = (
        f"The text has {counted(distinct, 'structure')} in {counted(profile.occurrences, unit)}"
    )
    if distinct > COMMONEST:
        sentence += f"; the {COMMONEST} commonest cover {profile.covered_by(COMMONEST):.0%}"
    found = [
        f"{sentence}. About {profile.unseen:.0%} of the {unit}s in more such text would have a "
        "structure not yet seen (Good-Turing)."
    ]
    if profile.unseen > _HARDLY_REPEATS:
        found.append("These structures hardly repeat, so their weights say little.")
    return found


def profile_json(profile: Profile) -> dict[str, Any]:
    return {
        "level": profile.level,
        "corpora": profile.corpora,
        "occurrences": profile.occurrences,
        "distinct": len(profile.structures),
        "unseen": profile.unseen,
        "curve": profile.curve,
        "classes": profile.classes,
        "structures": profile.structures,
        "examples": profile.examples,
    }


def structure_blocks(profile: Profile) -> Iterator[Block]:
    rows: Rows = [
        [
            f"{each.count:,}",
            f"{each.weight:.2%}",
            linked(each.structure, with_structure(profile, each)),
            Quote(each.example, profile.language, each.marked),
        ]
        for each in profile.structures[:COMMONEST]
    ]
    columns: Columns = [
        *numbers("Count", minor=True),
        *numbers("Weight"),
        "Structure",
        "Shortest example",
    ]
    yield Table(columns, rows, "The commonest structures", first=_ROWS_AT_FIRST, searchable=True)
    units, rank = f"{profile.level.unit}s", Axis("Structures, commonest first", log=True)
    counts = Series("", [(point.rank, point.count) for point in profile.curve])
    covered = Series("", [(point.rank, point.covered) for point in profile.curve])
    share = Axis(f"Share of {units}", percent=True, includes=(0, 1))
    plots = [
        Plot("Occurrences by rank", rank, Axis("Occurrences", log=True), [counts]),
        Plot(f"The {units} that the commonest structures cover", rank, share, [covered]),
    ]
    yield PageOnly(plots, side_by_side=True)
    distinct = len(profile.structures)
    ranks = [*(rank for rank in _MILESTONES if rank < distinct), distinct]
    curve = [[f"{rank:,}", f"{profile.covered_by(rank):.1%}"] for rank in ranks]
    yield Table(numbers("Commonest", "Cover"), curve, "Frequency curve")
