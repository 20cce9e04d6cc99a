"""Outputs filed by item id, for any number of systems."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from transect.corpus.jsonfiles import read_json_lines
from transect.corpus.matching import is_same_source
from transect.corpus.tables import TABLE_SUFFIXES, read_table
from transect.corpus.text import PathLike, normalise
from transect.errors import InputError
from transect.methods.suites.items import Suite

# The line, the item's id and its source if that is given, and each system's output.
Entry = tuple[int | None, str, str, Mapping[str, str | None]]

# Outputs are often pasted beside a suite's own columns.
_NOT_SYSTEM = re.compile(
    "id|phenomenon|category|question|origin|(note|comment|remark)s?"
    "|(source|translation|reference|pass_pattern|fail_pattern|passed|failed)(_[a-z]{2,3})?"
)
_SYSTEM_COLUMNS = ("system", "system_name", "system_id")
_OUTPUT_COLUMNS = ("output", "hypothesis", "hyp", "prediction", "mt", "translation")
_SOURCE = re.compile("source(?!_id)(_[a-z]{2,3})?")


def read_outputs(path: PathLike, suite: Suite) -> dict[str, list[str | None]]:
    """Each system's outputs in the suite's order, with None for an item that the file lacks."""
    positions = suite.positions()
    read = _table_entries if Path(path).suffix.lower() in TABLE_SUFFIXES else _json_entries
    systems: dict[str, list[str | None]] = {}
    for line, item_id, source, outputs in read(path):
        if item_id not in positions:
            raise InputError(path, f"{suite.name} has no item with the id {item_id!r}.", line)
        position = positions[item_id]
        if not is_same_source(source, expected := suite.items[position].source):
            raise InputError(path, f"the source of item {item_id} is {expected!r}.", line)
        for name, output in outputs.items():
            if name not in systems:
                systems[name] = [None] * len(positions)
            if systems[name][position] is not None:
                raise InputError(path, f"a second output of {name} for item {item_id}.", line)
            systems[name][position] = output
    if not systems:
        raise InputError(path, "found no outputs.")
    return systems


def _json_entries(path: PathLike) -> Iterator[Entry]:
    for line, record in read_json_lines(path):
        match record:
            case {"id": str() | int() as item_id, "outputs": dict() as outputs} if all(
                isinstance(output, str | None) for output in outputs.values()
            ):
                source = record["source"] if isinstance(record.get("source"), str) else ""
                texts = {name: text and normalise(text) for name, text in outputs.items()}
                yield line, str(item_id).strip(), normalise(source), texts
            case _:
                raise InputError(path, 'expected {"id": ..., "outputs": {SYSTEM: TEXT}}.', line)


def _table_entries(path: PathLike) -> Iterator[Entry]:
    table = read_table(path, ["id"], exported=True)
    names = {k: name for k, name in table.headings.items() if not _NOT_SYSTEM.fullmatch(k)}
    source = next((key for key in table.headings if _SOURCE.fullmatch(key)), "")
    system = next((key for key in _SYSTEM_COLUMNS if key in table.headings), "")
    output = next((key for key in _OUTPUT_COLUMNS if key in table.headings), "")
    for row in table.rows:
        columns = {output: row[system].strip()} if system and output else names
        outputs = {name: row.text(key) for key, name in columns.items()}
        yield row.line, row["id"].strip(), row[source], outputs
