"""The comprehension test: good 10, middling 5, bad 0."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import StatisticsError, correlation

from transect.corpus.tables import MissingHeaderError, Row, column_key, read_table
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.judging.scales import COMPREHENSION
from transect.judging.tasks import Judgment
from transect.methods.suites.verdicts import Answers, Verdict, Verdicts
from transect.stats.proportions import wilson_interval

_POINTS = {choice.label: choice.value for choice in COMPREHENSION.choices}
_CORNER = "_"
_TOTALS = ("total", "sum", "all", "mean", "average")
_PAPER_SPELLINGS = {"middling": ["not good and not bad"]}
_LABELS = {
    column_key(spelling + points): choice.label
    for choice in COMPREHENSION.choices
    for spelling in (choice.label, *choice.spellings, *_PAPER_SPELLINGS.get(choice.label, ()))
    for points in ("", f" ({choice.value:g})")
}


@dataclass(frozen=True)
class Comprehension:
    """Each output counts once: where its judges differ, they share it."""

    good: float
    middling: float
    bad: float
    mean: float
    low: float
    high: float
    """With `low`, the 95% interval of the mean."""
    pairs: int = 0
    """Outputs that also have a yes/no verdict."""
    correlation: float = math.nan
    """Pearson's, over those outputs, between passing and the points."""


def score_counts(counts: Mapping[str, float]) -> Comprehension:
    total = sum(counts.values())
    best = max(_POINTS.values())
    share = sum(_POINTS[label] / best * count for label, count in counts.items()) / total
    spread = sum((_POINTS[label] / best - share) ** 2 * n for label, n in counts.items()) / total
    # Wilson's interval at the number of yes/no answers that would vary this much. One imagined
    # answer keeps a few like answers from looking certain.
    effective = total * (share * (1 - share) * total + 0.25) / (spread * total + 0.25)
    low, high = wilson_interval(share * effective, effective)
    good, middling, bad = (counts.get(label, 0) for label in _POINTS)
    return Comprehension(good, middling, bad, share * best, low * best, high * best)


def comprehension_of(found: Verdicts, judgments: Iterable[Judgment]) -> list[Comprehension | None]:
    """For each system; None where nobody rated any of its outputs."""
    answers = Answers(judgments)
    stored = [answers.about(item, any_question=True) for item in found.suite.items]
    return [
        _of_system(stored, outputs, verdicts) if any(stored) else None
        for outputs, verdicts in zip(found.outputs, found.verdicts.tolist(), strict=True)
    ]


def _of_system(
    stored: Sequence[Mapping[str, Sequence[Judgment]]],
    outputs: Sequence[str | None],
    verdicts: Sequence[int],
) -> Comprehension | None:
    counts = dict.fromkeys(_POINTS, 0.0)
    passes, points = [], []
    for known, output, verdict in zip(stored, outputs, verdicts, strict=True):
        if output is None or output not in known:
            continue
        values = [judgment.value for judgment in known[output]]
        for value, times in Counter(values).items():
            counts[COMPREHENSION.label(value)] += times / len(values)
        if verdict != Verdict.OPEN:
            passes.append(float(verdict == Verdict.PASSED))
            points.append(sum(values) / len(values))
    if not any(counts.values()):
        return None
    try:
        r = correlation(passes, points)
    except StatisticsError:  # too few, or all alike
        r = math.nan
    return replace(score_counts(counts), pairs=len(passes), correlation=r)


def read_counts(path: PathLike) -> dict[str, dict[str, float]]:
    """A row for each system, or a column for each as in the paper's Table 2."""
    try:
        table = read_table(path, ["system", *_POINTS], aliases=_LABELS)
        cells = [(row["system"], {label: (row, label) for label in _POINTS}) for row in table.rows]
    except MissingHeaderError:
        cells = _systems_in_columns(path)
    found: dict[str, dict[str, float]] = {}
    for name, places in cells:
        counts = {label: row.number(column) for label, (row, column) in places.items()}
        first, _ = places["good"]
        if not any(counts.values()) or any(n < 0 or not n.is_integer() for n in counts.values()):
            raise first.error(f"the counts of {name} must be whole, from 0 up, and not all 0.")
        if found.setdefault(name.strip(), counts) is not counts:
            raise first.error(f"a second row for {name.strip()}.")
    if not found:
        raise InputError(path, "found no counts below the header.")
    return found


def _names_systems(keys: list[str]) -> bool:
    return sum(map(bool, keys)) > 1


def _systems_in_columns(path: PathLike) -> list[tuple[str, dict[str, tuple[Row, str]]]]:
    # The corner cell of such a table is often empty, and would hide the column of the labels.
    with suppress(MissingHeaderError):
        table = read_table(path, _names_systems, corner=_CORNER)
        has_corner = any(row[_CORNER].strip() for row in table.rows)
        labels, *systems = (key for key in table.headings if has_corner or key != _CORNER)
        counts = [row for row in table.rows if column_key(row[labels]) not in _TOTALS]
        rows = {_LABELS.get(column_key(row[labels])): row for row in counts}
        if rows.keys() == _POINTS.keys() and len(rows) == len(counts):
            return [
                (table.headings[system], {label: (rows[label], system) for label in _POINTS})
                for system in systems
            ]
    raise InputError(
        path,
        "expected the columns system, good, middling and bad, "
        "or a column for each system and the rows good, middling and bad.",
    )
