"""Test sets with one record for each segment: tables, JSON, JSON Lines and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from transect.corpus.cells import NotText
from transect.corpus.formats.builder import Role, TestSetBuilder
from transect.corpus.formats.comet import is_comet_json
from transect.corpus.formats.headings import COLUMNS_HINT, TEXT_ROLES, Headings
from transect.corpus.formats.varieties import choose_language
from transect.corpus.jsonfiles import read_json, read_json_lines
from transect.corpus.parquet import read_parquet
from transect.corpus.rated.pearmut import is_pearmut
from transect.corpus.tables import MissingHeaderError, Table, read_headless, read_table
from transect.corpus.terms import Term, listed_terms
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.errors import InputError

Record = tuple[int | None, Mapping[str, Any]]  # its line, and the value under each heading
Languages = tuple[str, str] | None

_LANGUAGE_KEYS = (
    ("src_lang", "source_lang", "source_language"),
    ("tgt_lang", "target_lang", "target_language"),
)
# Where an object holds one text with facts about it, as WMT25's references do.
_TEXT_KEYS = ("text", "ref", "reference", "translation", "translation_text")
_KINDS = {dict: "an object", list: "a list", bool: "true or false", bytes: "bytes"}


def read_table_test_set(path: PathLike, columns: str | None, languages: Languages) -> TestSet:
    headings = Headings(columns, languages)
    if columns and "=" not in columns:
        table = read_headless(path, [name.strip() for name in columns.split(",")])
    else:
        table = _table_with_header(path, headings)
    records: list[Record] = [
        (row.line, {heading: row[key] for key, heading in table.headings.items()})
        for row in table.rows
    ]
    return _build(path, records, headings, languages)


def holds_records(path: PathLike) -> bool:
    """Whether a JSON file is a test set. Messages by key may have a key named `source` too."""
    document = read_json(path)
    if not isinstance(document, dict) or is_comet_json(document) or is_pearmut(path):
        return True
    headings = Headings(None, None)

    def is_record(value: Any) -> bool:
        keys = value if isinstance(value, dict) else ()
        roles = [found[0] for key in keys if (found := headings.role(key))]
        return bool(TEXT_ROLES.intersection(roles)) and len(roles) >= min(len(keys), 6) / 2

    inner = (each[0] if isinstance(each, list) and each else each for each in document.values())
    is_flat = len(document) <= 12 and is_record(document)
    return is_flat or (bool(document) and sum(map(is_record, inner)) >= len(document) / 2)


def read_records(path: PathLike) -> list[Record]:
    """The objects of a JSON, JSON Lines or Parquet file."""
    suffix = Path(path).suffix.lower()
    values: Iterable[tuple[int | None, Any]]
    if suffix == ".json":
        values = ((None, value) for value in _listed(read_json(path), path))
    else:
        values = enumerate(read_parquet(path), 1) if suffix == ".parquet" else read_json_lines(path)
    records: list[Record] = []
    for line, value in values:
        if not isinstance(value, dict | str):
            raise InputError(path, "expected an object with a source and a reference.", line)
        records.append((line, {"text": value} if isinstance(value, str) else value))
    return records


def records_test_set(
    path: PathLike,
    records: list[Record],
    columns: str | None,
    languages: Languages,
    role: Role | None,
) -> TestSet:
    """A file of one language, as FLORES+ has them, holds whatever `role` it is given for."""
    headings = Headings(columns, languages)
    first = records[0][1] if records else {}
    has_roles = any(found[0] in TEXT_ROLES for key in first if (found := headings.role(key)))
    # Beside a key that means nothing here, `text` may be only the source of a translation.
    is_alone = "iso_639_3" in first or all(headings.role(key) for key in first if key != "text")
    if "text" in first and is_alone and not has_roles:
        if role is None:
            cause = "holds one language. Give one such file as `source`, and one as `references`."
            raise InputError(path, cause)
        records = [(line, _in_role(record, role, path)) for line, record in records]
    return _build(path, records, headings, languages)


def _in_role(record: Mapping[str, Any], role: Role, path: PathLike) -> dict[str, Any]:
    heading = role if role == "source" else f"{role}:{Path(path).name}"
    tag = "_".join(str(record[key]) for key in ("iso_639_3", "iso_15924") if record.get(key))
    return {**record, heading: record.get("text"), _LANGUAGE_KEYS[role != "source"][0]: tag}


def _listed(document: Any, path: PathLike) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if is_comet_json(document):
        columns = {f"system:{Path(name).stem}": rows for name, rows in document.items()}
        _require_even(columns, path)
        return [
            {key: rows[0][key] for key in ("src", "ref") if key in rows[0]}
            | {name: row.get("mt") for name, row in zip(columns, rows, strict=True)}
            for rows in zip(*columns.values(), strict=True)
        ]
    # Column by column, as pandas and Hugging Face write it.
    lists = {key: _as_column(value) for key, value in document.items()}
    if not lists or not all(lists.values()):
        return [document]
    _require_even(lists, path)
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _as_column(value: Any) -> list[Any]:
    if isinstance(value, dict) and all(map(str.isdecimal, value)):
        return list(value.values())
    return value if isinstance(value, list) else []


def _require_even(columns: Mapping[str, Sequence[Any]], path: PathLike) -> None:
    if len(set(map(len, columns.values()))) > 1:
        counts = ", ".join(f"{name} has {len(column):,}" for name, column in columns.items())
        raise InputError(path, f"its lists differ in length: {counts}.")


def _table_with_header(path: PathLike, headings: Headings) -> Table:
    def is_header(keys: list[str]) -> bool:
        return any(found[0] in TEXT_ROLES for key in keys if (found := headings.role(key)))

    try:
        return read_table(path, is_header)
    except MissingHeaderError:
        pass
    # Parallel text often comes as two tab-separated columns, whose first row is no list of names.
    if Path(path).suffix.lower() == ".tsv":
        try:
            table = read_headless(path, ["source", "reference"])
        except InputError as error:
            raise MissingHeaderError(path, f"found no header. {COLUMNS_HINT}", error.line) from None
        first = table.rows[0].cells.values() if table.rows else ()
        if len(first) == 2 and not all(re.fullmatch(r"[\w()-]+( [\w()-]+)?", c) for c in first):
            return table
    raise MissingHeaderError(path, f"found no header that it knows. {COLUMNS_HINT}")


def _fields(record: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each heading and its value, with lists and objects of texts spread over several headings."""
    for key, value in record.items():
        if key == "translation" and isinstance(value, dict):  # Hugging Face's data sets
            yield from _fields(value)
        elif not isinstance(value := _unwrapped(value), dict | list):
            yield key, value
        else:
            prefix = "system" if key.lower() in ("systems", "outputs", "hypotheses") else key
            if re.fullmatch("source|src|src_text|source_text", key, re.IGNORECASE):
                yield key, value
            items = value.items() if isinstance(value, dict) else enumerate(value, start=1)
            yield from ((f"{prefix}:{name}", _unwrapped(item)) for name, item in items)


def _unwrapped(value: Any) -> Any:
    held = [value[key] for key in _TEXT_KEYS if key in value] if isinstance(value, dict) else []
    return held[0] if len(held) == 1 else value


def _text(value: Any, role: Role, heading: str, path: PathLike, line: int | None) -> str:
    is_label = role not in TEXT_ROLES
    if value is None or value != value:  # pandas writes an empty cell as NaN
        return ""
    if is_label and isinstance(value, str | int | float):
        return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if isinstance(value, NotText) or not isinstance(value, str):
        what = value.what if isinstance(value, NotText) else _KINDS.get(type(value), str(value))
        raise InputError(path, f"{heading} must be text, but is {what}.", line)
    return value


def _in_one_pair(
    path: PathLike, records: list[Record], languages: Languages
) -> tuple[list[Record], list[str | None]]:
    """WMT25 has every language pair in one file."""
    chosen: list[str | None] = []
    for keys, wanted in zip(_LANGUAGE_KEYS, languages or (None, None), strict=True):
        key = next((key for key in keys if records and key in records[0][1]), "")
        tags = [str(record.get(key) or "").strip() for _, record in records] if key else []
        found = dict.fromkeys(filter(re.compile(r"[a-zA-Z]{2,3}([-_]\w+)*").fullmatch, tags))
        if len(found) < len(set(tags) - {""}):  # names, which cannot be compared with `langs`
            choose_language(None, sorted(set(tags) - {""}), path)
        if kept := choose_language(wanted, found, path):
            records = [r for r, tag in zip(records, tags, strict=True) if tag in kept or not tag]
        chosen.append(kept[0] if kept else None)
    return records, chosen


def _build(
    path: PathLike, records: list[Record], headings: Headings, languages: Languages
) -> TestSet:
    records, (source_language, target_language) = _in_one_pair(path, records, languages)
    builder = TestSetBuilder(path)
    first_roles: set[Role] = set()
    for number, (line, record) in enumerate(records, start=1):
        roles: set[Role] = set()
        for heading, value in _fields(record):
            if (found := headings.role(heading)) and not (found[0] == "id" and "id" in roles):
                role, name = found
                roles.add(role)
                builder.add(role, name, str(number), _text(value, role, heading, path, line), line)
        first_roles = first_roles or roles
        if not roles & TEXT_ROLES:
            raise InputError(path, f"record {number} has no text. {COLUMNS_HINT}", line)
        if ("source" in roles) != ("source" in first_roles):
            raise InputError(path, f"of records 1 and {number}, only one has a source.", line)
    test_set = builder.build(source_language, target_language, keep_ids=False)
    keys = [
        key for key in {key for _, record in records for key in record} if headings.holds_terms(key)
    ]
    terms = [_terms(record.get(keys[0]), path, line) for line, record in records] if keys else []
    return replace(test_set, terms=terms) if any(terms) else test_set


def _terms(value: Any, path: PathLike, line: int | None) -> tuple[Term, ...]:
    """A table's cell holds the object as JSON."""
    try:
        return listed_terms(
            (json.loads(value) if value.strip() else None)
            if isinstance(value, str)
            else value or None
        )
    except (ValueError, RecursionError):
        cause = 'terms must go from source terms to target terms, as in {"drive": "Laufwerk"}.'
        raise InputError(path, cause, line) from None
