"""Test sets with one record for each segment: tables and JSON Lines."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from transect.corpus.formats.builder import Role, TestSetBuilder
from transect.corpus.jsonfiles import read_json, read_json_lines
from transect.corpus.tables import MissingHeaderError, Table, column_key, read_headless, read_table
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import InputError

Record = tuple[int | None, Iterable[tuple[str, str]]]  # its line, and each heading with its text

_HEADINGS: dict[Role, str] = {
    "source": r"(?:source|src)(?:[\s_-]?(?:text|sentence|segment))?",
    "reference": r"(?:references?|refs?|target|tgt|trg)(?:[\s_-]?(?:text|translation))?"
    r"(?::.+|[\s_.-]?(?:\d+|[a-d]))?",
    "output": r"(?:hypothesis|hyp|output|mt|prediction)(?::.+|[\s_.-]?\d+)?|(?:system|sys):.+",
    "document": r"(?:document|doc)(?:[\s_-]?id)?",
    "domain": r"domain|genre",
}
_COLUMNS_HINT = (
    "Name the columns `source` and `reference`, or use --columns: "
    "`source=English,reference=German` for other headings, `source,reference,-` for no header."
)


def read_table_test_set(
    path: PathLike, columns: str | None, languages: tuple[str, str] | None
) -> TestSet:
    renamed = _renamed(columns, languages)
    if columns and "=" not in columns:
        table = read_headless(path, [name.strip() for name in columns.split(",")])
    else:
        table = _table_with_header(path, renamed)
    records = (
        (row.line, ((heading, row[key]) for key, heading in table.headings.items()))
        for row in table.rows
    )
    return _build(path, records, renamed)


def read_json_test_set(
    path: PathLike, columns: str | None, languages: tuple[str, str] | None
) -> TestSet:
    values: list[tuple[int | None, Any]]
    if Path(path).suffix.lower() == ".json":
        listed = read_json(path)
        values = [(None, value) for value in (listed if isinstance(listed, list) else [listed])]
    else:
        values = list(read_json_lines(path))
    records = ((line, _fields(value, path, line)) for line, value in values)
    return _build(path, records, _renamed(columns, languages))


def _renamed(columns: str | None, languages: tuple[str, str] | None) -> dict[str, str]:
    """Our heading for each of the user's column keys."""
    by_language = zip(("source", "reference"), languages, strict=True) if languages else ()
    given = (column.split("=", 1) for column in (columns or "").split(",") if "=" in column)
    return {column_key(theirs): ours.strip() for ours, theirs in (*by_language, *given)}


def _role(heading: str) -> tuple[Role, str] | None:
    """What a column holds and, for a reference or an output, its name."""
    for role, pattern in _HEADINGS.items():
        if re.fullmatch(pattern, heading.strip(), re.IGNORECASE):
            return role, heading.split(":", 1)[-1].strip() if role in (
                "reference",
                "output",
            ) else ""
    return None


def _table_with_header(path: PathLike, renamed: Mapping[str, str]) -> Table:
    def is_header(keys: list[str]) -> bool:
        roles = {found[0] for key in keys if (found := _role(renamed.get(key, key)))}
        return bool(roles & {"source", "reference", "output"})

    try:
        return read_table(path, is_header)
    except MissingHeaderError:
        pass
    # Parallel text often comes as two tab-separated columns, whose first row is no list of names.
    if Path(path).suffix.lower() == ".tsv":
        try:
            table = read_headless(path, ["source", "reference"])
        except InputError as error:
            raise MissingHeaderError(
                path, f"found no header. {_COLUMNS_HINT}", error.line
            ) from None
        first = table.rows[0].cells.values() if table.rows else ()
        if len(first) == 2 and not all(re.fullmatch(r"[\w()-]+( [\w()-]+)?", c) for c in first):
            return table
    raise MissingHeaderError(path, f"found no header that it knows. {_COLUMNS_HINT}")


def _fields(record: Any, path: PathLike, line: int | None) -> Iterator[tuple[str, str]]:
    if not isinstance(record, dict):
        raise InputError(path, "expected an object with `source` and `reference`.", line)
    for key, value in record.items():
        if isinstance(value, list):
            value = {str(number): item for number, item in enumerate(value, start=1)}
        if not isinstance(value, dict):
            yield key, _text(value)
        elif key == "translation":  # the layout of Hugging Face's data sets
            yield from _fields(value, path, line)
        elif key.lower() in ("systems", "outputs", "hypotheses"):
            yield from ((f"system:{name}", _text(text)) for name, text in value.items())
        else:
            yield from ((f"{key}:{name}", _text(text)) for name, text in value.items())


def _text(value: Any) -> str:
    return "" if value is None else str(value)


def _build(path: PathLike, records: Iterable[Record], renamed: Mapping[str, str]) -> TestSet:
    @cache
    def role_of(heading: str) -> tuple[Role, str] | None:
        return _role(renamed.get(column_key(heading), heading))

    builder = TestSetBuilder(path)
    first_roles: set[Role] = set()
    for number, (line, fields) in enumerate(records, start=1):
        roles: set[Role] = set()
        for heading, text in fields:
            if found := role_of(heading):
                role, name = found
                roles.add(role)
                is_label = role in ("document", "domain")
                builder.add(role, name, str(number), text.strip() if is_label else text, line)
        first_roles = first_roles or roles
        if not roles - {"document", "domain"}:
            raise InputError(path, f"record {number} has no text. {_COLUMNS_HINT}", line)
        if ("source" in roles) != ("source" in first_roles):
            raise InputError(path, f"of records 1 and {number}, only one has a source.", line)
    return builder.build(keep_ids=False)
