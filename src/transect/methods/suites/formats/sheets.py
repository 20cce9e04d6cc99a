"""Suites as CSV, TSV and XLSX: one row for each item."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from transect.corpus.tables import MissingHeaderError, Row, Table, read_table, write_table
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.methods.suites.formats.records import suite_of_records
from transect.methods.suites.items import (
    ANY_LANGUAGE,
    LEVEL_SEPARATOR,
    NO_TARGET,
    Item,
    Phenomenon,
    Suite,
    Target,
    clean,
    one_line,
    parse_phenomenon,
)
from transect.methods.suites.languages import language_key

_TARGET_FIELDS = {
    "translation": "translation|model_translation|reference|reference_translation|target",
    "pass_pattern": "(?:pass|positive)_(?:pattern|regex)|pass",
    "fail_pattern": "(?:fail|negative)_(?:pattern|regex)|fail",
    "passed": "passed|passed_outputs|positive_tokens",
    "failed": "failed|failed_outputs|negative_tokens",
}
_LANGUAGE = r"(?:_\(?([a-z]{2,3}(?:_[a-z0-9]{2,4})?)\)?)?"
_SOURCE = re.compile(f"(?:source|source_sentence|source_text|sentence){_LANGUAGE}")
_NUMBERED_LEVEL = re.compile(r"level_?(\d+)")
_NAMED_LEVELS = ("category", "subcategory", "sub_category", "phenomenon", "subphenomenon")
_ALIASES = {"item_id": "id", "item": "id", "yes/no_question": "question"}
_PAPER_COLUMN = "grammar_id"
# An empty line in a cell is only spacing, so an empty output that was judged needs a name.
_EMPTY_OUTPUT = "(empty output)"


@dataclass(frozen=True)
class _Columns:
    source: str
    source_language: str
    levels: list[str]
    targets: dict[str, dict[str, str]]
    """By language, the column of each field."""
    extra: dict[str, str]


def read_sheet(path: PathLike) -> Suite:
    try:
        table = read_table(path, _is_header, aliases=_ALIASES, exported=True)
    except MissingHeaderError:
        raise InputError(
            path, "found no header row with the columns: phenomenon, source."
        ) from None
    if _PAPER_COLUMN in table.headings:
        return suite_of_records(path, table.rows)
    columns = _columns(table)
    items = tuple(
        _item(row, row["id"] if "id" in table.headings else str(number), columns)
        for number, row in enumerate(table.rows, start=1)
    )
    return Suite(Path(path).stem, items, columns.source_language, path=str(path))


def _is_header(keys: list[str]) -> bool:
    return _PAPER_COLUMN in keys or bool(_levels(keys) and any(map(_SOURCE.fullmatch, keys)))


def _levels(keys: Collection[str]) -> list[str]:
    numbered = [(int(m[1]), key) for key in keys if (m := _NUMBERED_LEVEL.fullmatch(key))]
    return [key for _, key in sorted(numbered)] + [key for key in _NAMED_LEVELS if key in keys]


def _columns(table: Table) -> _Columns:
    sources = filter(None, map(_SOURCE.fullmatch, table.headings))
    # Beside `source`, `source_id` is no Indonesian; beside `sentence`, `source` is the origin.
    source = min(sources, key=lambda match: (bool(match[1]), match[0] == "source"))
    levels = _levels(table.headings)
    targets: dict[str, dict[str, str]] = {}
    taken = {"id", "question", "origin", source[0], *levels}
    for key, heading in table.headings.items():
        for name, spellings in _TARGET_FIELDS.items():
            if match := re.fullmatch(f"(?:{spellings})s?{_LANGUAGE}", key):
                fields = targets.setdefault(language_key(match[1] or ANY_LANGUAGE), {})
                if fields.setdefault(name, key) != key:
                    other = table.headings[fields[name]]
                    cause = f"the columns {other!r} and {heading!r} both stand for {name}."
                    raise InputError(table.path, cause)
                taken.add(key)
    if len(targets) == 2 and (unnamed := targets.get(ANY_LANGUAGE)):
        (named,) = (fields for code, fields in targets.items() if code != ANY_LANGUAGE)
        if named.keys().isdisjoint(unnamed):  # `translation_de` beside a plain `pass_pattern`
            named.update(targets.pop(ANY_LANGUAGE))
    extra = {key: heading for key, heading in table.headings.items() if key not in taken}
    return _Columns(source[0], language_key(source[1] or ""), levels, targets, extra)


def _item(row: Row, item_id: str, columns: _Columns) -> Item:
    for name, text in (("id", item_id), ("source", row[columns.source])):
        if not text.strip():
            raise row.error(f"this item has no {name}.")
    targets = {code: _target(row, fields) for code, fields in columns.targets.items()}
    return Item(
        one_line(item_id),
        _phenomenon(row, columns.levels),
        one_line(row.text(columns.source)),
        clean(row["question"]),
        clean(row["origin"]),
        {code: target for code, target in targets.items() if target != NO_TARGET},
        {heading: row[key] for key, heading in columns.extra.items() if row[key]},
        row.line,
    )


def _phenomenon(row: Row, levels: Sequence[str]) -> Phenomenon:
    if not row[levels[0]].strip():
        raise row.error(f"this item has no {levels[0]}. Fill it in on every row, merged or not.")
    return tuple(name for level in levels for name in parse_phenomenon(row[level]))


def _target(row: Row, columns: dict[str, str]) -> Target:
    cells = {name: row.text(columns.get(name, "")) for name in _TARGET_FIELDS}
    for name in ("pass_pattern", "fail_pattern"):
        if cells[name].strip() not in ("", cells[name]):
            raise row.error(
                f"the pattern {cells[name]!r} starts or ends with a space. "
                "Remove it, or write [ ] if it belongs to the pattern."
            )
    return Target(
        clean(cells["translation"]),
        cells["pass_pattern"].strip(),
        cells["fail_pattern"].strip(),
        _outputs(cells["passed"]),
        _outputs(cells["failed"]),
    )


def _outputs(cell: str) -> tuple[str, ...]:
    lines = filter(None, map(clean, cell.split("\n")))
    return tuple("" if line == _EMPTY_OUTPUT else line for line in lines)


def write_sheet(suite: Suite, path: PathLike) -> None:
    if suite.sample:
        raise InputError(path, "a table cannot hold a sample's design. End the name in .json.")
    languages = sorted({code for item in suite.items for code in item.targets}) or [ANY_LANGUAGE]
    extra = list(dict.fromkeys(heading for item in suite.items for heading in item.extra))
    headings = ["id", "phenomenon", _heading("source", suite.source_language), "question", "origin"]
    headings += [_heading(name, code) for code in languages for name in _TARGET_FIELDS]
    rows = [
        [
            *(item.id, LEVEL_SEPARATOR.join(item.phenomenon), item.source),
            *(item.question, item.origin),
            *(cell for code in languages for cell in _target_cells(suite, item, code)),
            *(item.extra.get(heading, "") for heading in extra),
        ]
        for item in suite.items
    ]
    write_table(path, headings + extra, rows)


def _heading(name: str, language: str) -> str:
    return f"{name}_{language}" if language else name


def _target_cells(suite: Suite, item: Item, language: str) -> list[str]:
    target = item.targets.get(language, NO_TARGET)
    if any("\n" in output for output in target.passed + target.failed):
        raise suite.error(item, "a judged output has a line break, which only JSON can hold.")
    patterns = (target.pass_pattern, target.fail_pattern)
    return [
        target.translation,
        *(text if text == text.strip() else f"(?:{text})" for text in patterns),
        *("\n".join(o or _EMPTY_OUTPUT for o in side) for side in (target.passed, target.failed)),
    ]
