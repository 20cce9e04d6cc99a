"""Files of segment scores made elsewhere."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from transect.corpus.formats.comet import SCORE, is_comet_json
from transect.corpus.formats.records import Record, read_records
from transect.corpus.jsonfiles import read_json
from transect.corpus.matching import is_same_source, positions_in, require_rows_in_order
from transect.corpus.rated import read_finished_study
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
from transect.corpus.text import PathLike, display_name, normalise, read_segments
from transect.errors import InputError
from transect.methods.comparison.rating_files import Rated, mean_scores, place_ratings
from transect.systems.specs import name_files

BySystem = dict[str, list[float]]

_ALIASES = {
    **dict.fromkeys(("sys", "system_name", "system_id"), "system"),
    **dict.fromkeys(("seg", "seg_id", "segment_id", "sid", "line"), "segment"),
    **dict.fromkeys(("raw.scr", "mqm_avg_score", "rating"), "score"),
    **dict.fromkeys(("src", "source_text", "src_text"), "source"),
    **dict.fromkeys(("doc", "doc_id", "document_id"), "document"),
}
_KEYS = ("segment", "id", "source", "document")
_NO_SCORE = ("", "none", "na", "n/a", "nan", "null")
_COMET_LINE = re.compile(r"([^\t\0]+)\tSegment (\d{1,9})\tscore: (\S+)")


def read_segment_scores(path: PathLike, systems: Sequence[str], test_set: TestSet) -> BySystem:
    """Each system's scores, with NaN where it has none."""
    return mean_scores(read_segment_ratings(path, systems, test_set)[0])


def read_segment_ratings(
    path: PathLike, systems: Sequence[str], test_set: TestSet
) -> tuple[Rated, Literal["penalties", "ratings", "scores"]]:
    """Each score with its rater, and whether they are known to be people's penalties or ratings."""
    if not (ratings := read_finished_study(path, test_set.langs)):
        return _read_scores(path, systems, test_set), "scores"
    theirs = {rating.system for rating in ratings}
    names = {name: ours for name in theirs for ours in _systems_named(name, systems)}
    kind: Literal["penalties", "ratings"] = "penalties" if ratings[0].score is None else "ratings"
    return place_ratings(ratings, names, systems, test_set), kind


def _read_scores(path: PathLike, systems: Sequence[str], test_set: TestSet) -> Rated:
    """Read a table or JSON with `system`, `segment` and `score`, or with a column for each system.

    The file may also have one number a line, system after system, or be what `comet-score` writes.
    """
    keys = {column_key(system) for system in systems}

    def is_header(columns: list[str]) -> bool:
        return "score" in columns or keys <= set(columns)

    no_header = (
        "found no header with the columns system, segment and score, "
        f"nor with one for each system ({', '.join(systems)})."
    )
    if Path(path).suffix.lower() in (".json", ".jsonl", ".ndjson"):
        if not is_header(list((table := _json_table(path, systems)).headings)):
            raise InputError(path, no_header)
        return _read_rows(table, systems, test_set)
    try:
        table = read_table(path, is_header, aliases=_ALIASES)
    except MissingHeaderError:
        if Path(path).suffix.lower() in TABLE_SUFFIXES:
            raise InputError(path, no_header) from None
        lines = read_segments(path)
        if not (table := _comet_table(path, lines, systems)).rows:
            return _read_bare_numbers(path, lines, systems, len(test_set))
    return _read_rows(table, systems, test_set)


def _comet_table(path: PathLike, lines: Sequence[str], systems: Sequence[str]) -> Table:
    """What COMET prints. It counts segments from 0."""
    found = [(n, m) for n, line in enumerate(lines, start=1) if (m := _COMET_LINE.match(line))]
    names = _systems_of_files(path, list(dict.fromkeys(match[1] for _, match in found)), systems)
    columns = "system", "segment", "score"
    rows = [
        Row(path, line, dict(zip(columns, (names[m[1]], str(int(m[2]) + 1), m[3]), strict=True)))
        for line, m in found
    ]
    return Table(path, {column: column for column in columns}, rows)


def _json_table(path: PathLike, systems: Sequence[str]) -> Table:
    records: Sequence[Record]
    if Path(path).suffix.lower() == ".json" and is_comet_json(document := read_json(path)):
        records = [
            (None, {"system": name, "source": row.get("src"), "score": row[SCORE]})
            for file, name in _systems_of_files(path, list(document), systems).items()
            for row in document[file]
        ]
    else:
        records = read_records(path)
    keys = {key: column_key(key) for _, record in records for key in record}
    keys = {heading: _ALIASES.get(key, key) for heading, key in keys.items()}
    rows = [
        Row(path, line or 1, {keys[k]: normalise(str(v)) for k, v in each.items() if v is not None})
        for line, each in records
    ]
    return Table(path, {key: heading for heading, key in keys.items()}, rows)


def _systems_of_files(path: PathLike, files: list[str], systems: Sequence[str]) -> dict[str, str]:
    """COMET names a system by its file."""
    names = {
        file: name if name in systems else name_files([file])[0]
        for file, name in zip(files, name_files(files), strict=True)
    }
    if len(set(names.values())) < len(names):
        raise InputError(path, f"cannot tell which system each of {', '.join(files)} is.")
    return names


def _read_bare_numbers(
    path: PathLike, lines: Sequence[str], systems: Sequence[str], segments: int
) -> Rated:
    values = [_score(text, path, number) for number, text in enumerate(lines, start=1)]
    if len(values) != segments * len(systems):
        cause = f"has {len(values):,} lines, not {segments:,} for each of {len(systems)} system(s)."
        raise InputError(path, cause)
    cells = [[] if math.isnan(value) else [("", value)] for value in values]
    return {name: cells[i * segments : (i + 1) * segments] for i, name in enumerate(systems)}


def _read_rows(table: Table, systems: Sequence[str], test_set: TestSet) -> Rated:
    found: dict[str, list[tuple[Row, str]]] = {system: [] for system in systems}
    for row in table.rows:
        for system, cell in _cells(table, row, systems):
            found[system].append((row, cell))
    scores: Rated = {}
    for system, cells in found.items():
        if not cells:
            named = ", ".join(dict.fromkeys(row["system"] for row in table.rows)) or "none"
            raise InputError(table.path, f"has no scores for system {system}, only for: {named}.")
        positions = _positions(table, [row for row, _ in cells], system, test_set)
        scores[system] = [[] for _ in range(len(test_set))]
        for position, (row, cell) in zip(positions, cells, strict=True):
            if not math.isnan(value := _score(cell, row.path, row.line)):
                scores[system][position].append((row["rater"], value))
    return scores


def _positions(table: Table, rows: Sequence[Row], system: str, test_set: TestSet) -> Sequence[int]:
    """The segment that each row is about: by its number, its id or its source, or else in order."""
    columns = {key: [row[key].strip() for row in rows] for key in _KEYS if key in table.headings}
    if labels := columns.get("segment") or (test_set.ids and columns.get("id")):
        heading = table.headings["segment" if "segment" in columns else "id"]
        positions = _labelled_positions(rows, labels, column_key(heading).endswith("id"), test_set)
        for row, position in zip(rows, positions, strict=True):
            if test_set.sources and not is_same_source(row["source"], test_set.sources[position]):
                raise row.error(f"this row's source is not that of segment {position + 1:,}.")
        return positions
    keys = TestSet(
        display_name(table.path),
        sources=columns["source"] if any(columns.get("source", ())) else None,
        documents=columns.get("document"),
        ids=columns.get("id"),
        lines=[row.line for row in rows],
    )
    require_rows_in_order(keys, test_set)
    if (matched := positions_in(test_set, keys)) is not None:
        return matched
    if len(rows) != len(test_set):
        cause = (
            f"has {len(rows):,} rows for {system} but there are {len(test_set):,} segments. "
            "Add a column named segment that numbers them from 1."
        )
        raise InputError(table.path, cause)
    return range(len(rows))


def _labelled_positions(
    rows: Sequence[Row], labels: Sequence[str], prefers_ids: bool, test_set: TestSet
) -> list[int]:
    """A whole column holds either ids or numbers from 1, since `3` could be both."""
    of_id = {label: position for position, label in enumerate(test_set.ids or ())}
    of_id = of_id if len(of_id) == len(test_set) else {}
    of_number = {str(position + 1): position for position in range(len(test_set))}
    numbers = [label.removesuffix(".0").lstrip("0") for label in labels]
    are_numbers = all(number in of_number for number in numbers)
    if all(label in of_id for label in labels) and (prefers_ids or not are_numbers):
        return [of_id[label] for label in labels]
    if are_numbers:
        return [of_number[number] for number in numbers]
    wrong = [index for index, number in enumerate(numbers) if number not in of_number]
    index = next((index for index in wrong if labels[index] not in of_id), wrong[0])
    cause = f"segments are numbered from 1 to {len(test_set):,}, but this one is {labels[index]!r}."
    raise rows[index].error(cause)


def _cells(table: Table, row: Row, systems: Sequence[str]) -> list[tuple[str, str]]:
    """The scores in a row, each with its system."""
    if "score" not in table.headings:
        return [(system, row[column_key(system)]) for system in systems]
    if "system" not in table.headings:
        if len(systems) > 1:
            raise InputError(table.path, "needs a `system` column, as there are several systems.")
        return [(systems[0], row["score"])]
    return [(system, row["score"]) for system in _systems_named(row["system"].strip(), systems)]


def _systems_named(name: str, systems: Sequence[str]) -> list[str]:
    """The one system that a file means by this name, or none."""
    if name in systems:
        return [name]
    # WMT adds a submission's number.
    spellings = {_loosely(name), _loosely(re.sub(r"\.\d+$", "", name))}
    return [system for system in systems if _loosely(system) in spellings][:1]


@cache
def _loosely(name: str) -> str:
    return column_key(unicodedata.normalize("NFKC", name)).rstrip(".")


def _score(text: str, path: PathLike, line: int | None) -> float:
    return math.nan if text.strip().lower() in _NO_SCORE else parse_number(text, path, line)
