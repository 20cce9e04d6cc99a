"""Summarise a structure database: weights, classes and the frequency curve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from transect.methods.coverage.database import Corpus, Database
from transect.methods.coverage.skeletons import classes_in
from transect.methods.coverage.unfolding import Level, Spans
from transect.report.jsondata import not_in_json

COMMONEST = 200
"""The structures that a report lists."""
_CURVE_STEP = 1.12


@dataclass(frozen=True, slots=True)
class WeightedStructure:
    structure: str
    count: int
    weight: float
    classes: tuple[str, ...]
    example: str
    marked: Spans
    lines: Sequence[int] = ()
    """Of the segments that hold it: those of the test set, or else of the profile's `examples`."""
    marks: Sequence[Spans] = not_in_json(default=())
    """Its words in each of `lines`."""


@dataclass(frozen=True, slots=True)
class WeightedClass:
    name: str
    structures: int
    weight: float


@dataclass(frozen=True, slots=True)
class CurvePoint:
    rank: int
    count: int
    covered: float
    """The weight of this structure and all commoner ones."""


@dataclass(frozen=True)
class Profile:
    level: Level
    corpora: Sequence[Corpus]
    occurrences: int
    unseen: float
    """The Good-Turing share of further text whose structures are not in the database."""
    classes: Sequence[WeightedClass] = field(repr=False)
    curve: Sequence[CurvePoint] = field(repr=False)
    structures: Sequence[WeightedStructure] = field(repr=False)
    examples: Sequence[str] = field(repr=False)
    """Sentences of the commonest structures. Empty where there is a test set."""
    language: str | None

    def covered_by(self, commonest: int) -> float:
        return sum(row.count for row in self.structures[:commonest]) / self.occurrences


def profile_of(
    database: Database, places: Mapping[str, Mapping[int, Spans]] | None = None
) -> Profile:
    """`places` has each structure's words in a test set, by line."""
    total, ranked = database.occurrences, database.ranked()
    examples: dict[str, int] = {}
    if places is None:
        places = {
            text: {examples.setdefault(e.text, len(examples) + 1): e.marked for e in entry.examples}
            for text, entry in ranked[:COMMONEST]
        }
    rows = [
        WeightedStructure(
            text,
            entry.count,
            entry.count / total,
            entry.classes,
            *(entry.examples[0][2:4] if entry.examples else ("", ())),
            tuple(places.get(text, ())),
            tuple(places.get(text, {}).values()),
        )
        for text, entry in ranked
    ]
    names = classes_in(database.language)
    members = {name: [row.count for row in rows if name in row.classes] for name in names}
    classes = [WeightedClass(name, len(n), sum(n) / total) for name, n in members.items()]
    covered = list(accumulate(row.count for row in rows))
    ranks = [1]
    while ranks[-1] < len(rows):
        ranks.append(min(len(rows), max(ranks[-1] + 1, round(ranks[-1] * _CURVE_STEP))))
    curve = [CurvePoint(rank, rows[rank - 1].count, covered[rank - 1] / total) for rank in ranks]
    about = database.level, tuple(database.corpora), total, database.unseen_share()
    return Profile(*about, classes, curve, rows, tuple(examples), database.language or None)
