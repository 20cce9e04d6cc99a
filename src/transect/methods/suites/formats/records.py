"""The bracketed records of Koh, Maeng, Lee, Chae and Choi's Figure 1."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from transect.corpus.tables import Row, column_key
from transect.corpus.text import PathLike, read_segments
from transect.errors import InputError
from transect.methods.suites.items import Item, Suite, Target, one_line
from transect.methods.suites.languages import language_key
from transect.methods.suites.taxonomy import place_of_grammar_id

_FIELD = re.compile(r"\s*\[([A-Za-z][A-Za-z _-]*)\](.*)")
_FIELDS = ("serial_id", "id", "grammar_id", "question", "source")


def read_records(path: PathLike) -> Suite:
    rows: list[Row] = []
    cells: dict[str, str] = {}
    key = ""
    for number, line in enumerate(read_segments(path), start=1):
        if "\r[" in line:
            raise InputError(path, "its lines end in CR alone. Save it with LF or CRLF.", number)
        if field := _FIELD.match(line):
            key = column_key(field[1])
            if not rows or key == next(iter(cells)):
                cells = {}
                rows.append(Row(path, number, cells))
            if key in cells:
                raise InputError(path, f"this record already has a [{field[1]}].", number)
            cells[key] = field[2]
        elif key and line.strip():
            cells[key] += f"\n{line}"
        elif cells.get(key, "").strip():
            key = ""  # what follows an empty line is a caption or a heading
    if not rows:
        cause = "found no [Serial Id] records. Other suites end in .json, .csv, .tsv or .xlsx."
        raise InputError(path, cause)
    return suite_of_records(path, rows)


def suite_of_records(path: PathLike, rows: Sequence[Row]) -> Suite:
    """The first language named is that of the sentences. [Source] is an item's origin."""
    keys = dict.fromkeys(key for row in rows for key in row.cells if key not in _FIELDS)
    languages = [key for key in keys if _code_of_name(key)]
    if not languages:
        raise InputError(path, "no field is named for a language, as [English] is.")
    source = languages[0]
    items = tuple(_item(row, source) for row in rows)
    return Suite(Path(path).stem, items, _code_of_name(source), path=str(path))


def _item(row: Row, source: str) -> Item:
    cells = {key: text for key, cell in row.cells.items() if (text := one_line(cell))}
    if "id" in cells:
        cells.setdefault("serial_id", cells["id"])
    for key in ("serial_id", "grammar_id", source):
        if key not in cells:
            raise row.error(f"this record has no [{key.replace('_', ' ').title()}].")
    others = {key: text for key, text in cells.items() if key not in (*_FIELDS, source)}
    return Item(
        cells["serial_id"],
        place_of_grammar_id(cells["grammar_id"]),
        cells[source],
        cells.get("question", ""),
        cells.get("source", ""),
        {code: Target(text) for key, text in others.items() if (code := _code_of_name(key))},
        {key: text for key, text in others.items() if not _code_of_name(key)},
        row.line,
    )


@cache
def _code_of_name(name: str) -> str:
    """Only languages with a two-letter code count: rarer ones have names like `Label`."""
    from iso639 import Lang, is_language

    name = name.replace("_", " ").title()
    return language_key(Lang(name).pt1) if is_language(name, "name") else ""
