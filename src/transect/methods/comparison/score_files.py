"""Files of segment scores made elsewhere."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from transect.corpus.tables import (
    TABLE_SUFFIXES,
    MissingHeaderError,
    Row,
    Table,
    column_key,
    parse_number,
    read_table,
)
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, read_segments
from transect.errors import InputError
from transect.systems.specs import name_files

BySystem = dict[str, list[float]]

_ALIASES = {
    **dict.fromkeys(("sys", "system_name", "system_id"), "system"),
    **dict.fromkeys(("seg", "seg_id", "segment_id", "sid", "line"), "segment"),
    **dict.fromkeys(("raw.scr", "mqm_avg_score", "rating"), "score"),
}
_NO_SCORE = ("", "none", "na", "n/a", "nan", "null")
_COMET_LINE = re.compile(r"([^\t\0]+)\tSegment (\d{1,9})\tscore: (\S+)")


def read_segment_scores(path: PathLike, systems: Sequence[str], test_set: TestSet) -> BySystem:
    """Each system's scores, with NaN where it has none.

    The file is a table with `system`, `segment` and `score`; or has a column for each system; or
    has one number a line, system after system; or is what `comet-score` prints.
    """
    keys = {column_key(system) for system in systems}

    def is_header(columns: list[str]) -> bool:
        return "score" in columns or keys <= set(columns)

    try:
        table = read_table(path, is_header, aliases=_ALIASES)
    except MissingHeaderError:
        if Path(path).suffix.lower() in TABLE_SUFFIXES:
            cause = (
                "found no header with the columns system, segment and score, "
                f"nor with one for each system ({', '.join(systems)})."
            )
            raise InputError(path, cause) from None
        lines = read_segments(path)
        if not (table := _comet_table(path, lines, systems)).rows:
            return _read_bare_numbers(path, lines, systems, len(test_set))
        test_set = replace(test_set, ids=None)  # its numbers are places, whatever the ids are
    return _read_rows(table, systems, test_set)


def _comet_table(path: PathLike, lines: Sequence[str], systems: Sequence[str]) -> Table:
    """COMET names a system by its file, and counts segments from 0."""
    found = [(n, m) for n, line in enumerate(lines, start=1) if (m := _COMET_LINE.match(line))]
    files = list(dict.fromkeys(match[1] for _, match in found))
    names = {
        file: name if name in systems else name_files([file])[0]
        for file, name in zip(files, name_files(files), strict=True)
    }
    if len(set(names.values())) < len(names):
        raise InputError(path, f"cannot tell which system each of {', '.join(files)} is.")
    columns = "system", "segment", "score"
    rows = [
        Row(path, line, dict(zip(columns, (names[m[1]], str(int(m[2]) + 1), m[3]), strict=True)))
        for line, m in found
    ]
    return Table(path, {column: column for column in columns}, rows)


def _read_bare_numbers(
    path: PathLike, lines: Sequence[str], systems: Sequence[str], segments: int
) -> BySystem:
    values = [_score(text, path, number) for number, text in enumerate(lines, start=1)]
    if len(values) != segments * len(systems):
        cause = f"has {len(values):,} lines, not {segments:,} for each of {len(systems)} system(s)."
        raise InputError(path, cause)
    return {name: values[i * segments : (i + 1) * segments] for i, name in enumerate(systems)}


def _read_rows(table: Table, systems: Sequence[str], test_set: TestSet) -> BySystem:
    ratings: dict[str, defaultdict[int, list[float]]] = {s: defaultdict(list) for s in systems}
    rows_seen = dict.fromkeys(systems, 0)
    position_of_id = {segment: position for position, segment in enumerate(test_set.ids or ())}
    numbered = "segment" in table.headings
    for row in table.rows:
        for system, cell in _cells(table, row, systems):
            position = _position(row, position_of_id, len(test_set)) if numbered else None
            value = _score(cell, row.path, row.line)
            if not math.isnan(value):
                ratings[system][rows_seen[system] if position is None else position].append(value)
            rows_seen[system] += 1
    for system, rows in rows_seen.items():
        if not rows:
            named = ", ".join(dict.fromkeys(row["system"] for row in table.rows)) or "none"
            raise InputError(table.path, f"has no scores for system {system}, only for: {named}.")
        if not numbered and rows != len(test_set):
            cause = (
                f"has {rows:,} rows for {system} but there are {len(test_set):,} segments. "
                "Add a `segment` column that numbers them from 1."
            )
            raise InputError(table.path, cause)
    return {
        system: [_mean(by_segment.get(position)) for position in range(len(test_set))]
        for system, by_segment in ratings.items()
    }


def _cells(table: Table, row: Row, systems: Sequence[str]) -> list[tuple[str, str]]:
    """The scores in a row, each with its system."""
    if "score" not in table.headings:
        return [(system, row[column_key(system)]) for system in systems]
    if "system" not in table.headings:
        if len(systems) > 1:
            raise InputError(table.path, "needs a `system` column, as there are several systems.")
        return [(systems[0], row["score"])]
    name = row["system"].strip()
    if name in systems:
        return [(name, row["score"])]
    # WMT adds a submission's number.
    spellings = {_loosely(name), _loosely(re.sub(r"\.\d+$", "", name))}
    return [(system, row["score"]) for system in systems if _loosely(system) in spellings][:1]


@cache
def _loosely(name: str) -> str:
    return column_key(unicodedata.normalize("NFKC", name)).rstrip(".")


def _position(row: Row, position_of_id: dict[str, int], segments: int) -> int:
    text = row["segment"].strip()
    if text in position_of_id:
        return position_of_id[text]
    text = text.removesuffix(".0")
    if not text.isdecimal() or not 1 <= int(text) <= segments:
        raise row.error(f"segments are numbered from 1 to {segments:,}, but this one is {text!r}.")
    return int(text) - 1


def _score(text: str, path: PathLike, line: int) -> float:
    return math.nan if text.strip().lower() in _NO_SCORE else parse_number(text, path, line)


def _mean(ratings: list[float] | None) -> float:
    return sum(ratings) / len(ratings) if ratings else math.nan
