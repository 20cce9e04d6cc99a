"""The visible sheets of XLSX, XLS and ODS files, as rows of text."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from transect.corpus.cells import Grid, NotText
from transect.corpus.file_options import current_file_options
from transect.corpus.text import PathLike, display_name, normalise, read_bytes, require_modest_size
from transect.errors import InputError

# Calamine allocates the whole rectangle that a sheet's cells span, at 32 bytes a cell.
_MOST_EMPTY_CELLS = 2_000_000
_WIDE_COLUMN = re.compile(rb""" r=["']([A-Z]{2,3})\d""")
_CELL = re.compile(rb"""(?<= r=["'])([A-Z]{0,3})(\d+)""")
_MERGE = re.compile(rb"""(?<=mergeCell ref=["'])([A-Z]+)(\d+):([A-Z]+)(\d+)""")
_ODS_GAP = re.compile(
    rb'(number-rows-repeated=")\d{4,}(?="[^>]*>(?:<table:table-cell[^>]*/>)*</table:table-row>)'
    rb'|(number-columns-repeated=")\d{4,}(?="[^>]*/>)'
)


def read_sheets(path: PathLike) -> Iterator[tuple[str, Grid]]:
    """The sheet that the user chose, or else each visible one, with its name."""
    content, row_numbers = _without_gaps(read_bytes(path), path)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in _sheet_names(workbook, path):
            knows_merges = Path(path).suffix.lower() != ".ods"
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=knows_merges)
            rows = _rows(sheet, knows_merges)
            yield name, ((row_numbers.get(number, number), cells) for number, cells in rows)
    except CalamineError as error:
        raise InputError(path, f"not a readable spreadsheet: {error}.") from None


def _sheet_names(workbook: CalamineWorkbook, path: PathLike) -> list[str]:
    sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    wanted = current_file_options().sheet_of(display_name(path))
    if wanted is None:
        return visible
    if named := [each.name for each in sheets if each.name.casefold() == wanted.casefold()]:
        return named
    cause = (
        f"has no sheet {wanted!r}, only {', '.join(visible)}.\n"
        "To choose a sheet of one workbook among several, write `sheet=FILE=NAME`."
    )
    raise InputError(path, cause)


def _rows(sheet: CalamineSheet, knows_merges: bool) -> Grid:
    found: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = {number: row for number, row in enumerate(found) if row.count("") < len(row)}
    numbers = list(rows)
    # A cell merged down over several rows, as a category often is, belongs to each.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if knows_merges else ():
        for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
            if column < len(rows[number]):
                rows[number][column] = found[top][column]
    return ((number + 1, list(map(_cell_text, row))) for number, row in rows.items())


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return normalise(cell.replace("\r\n", "\n"))
    if isinstance(cell, CellError):
        return NotText.of("", f"the error {cell.value}")
    if isinstance(cell, date | time | timedelta):
        return NotText.of(str(cell), f"a date or a time ({cell})")
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _without_gaps(content: bytes, path: PathLike) -> tuple[bytes, dict[int, int]]:
    """The workbook with vast empty areas closed up, and the number that each moved row had."""
    with suppress(BadZipFile, NotImplementedError, ValueError), ZipFile(io.BytesIO(content)) as old:
        require_modest_size(path, sum(member.file_size for member in old.infolist()))
        sheets = {
            name: old.read(name)
            for name in old.namelist()
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml|content\.xml", name)
        }
        row_numbers: dict[int, int] = {}
        if "content.xml" in sheets:
            closed = {"content.xml": _ODS_GAP.sub(rb"\1\g<2>1", sheets["content.xml"])}
        elif any(map(_is_sparse, sheets.values())):
            closed, row_numbers = _renumbered(sheets)
            if any(map(_is_sparse, closed.values())):
                raise InputError(path, "its cells are too scattered to be a table.")
        else:
            return content, row_numbers
        packed = io.BytesIO()
        with ZipFile(packed, "w") as new:
            for name in old.namelist():
                new.writestr(name, closed.get(name) or old.read(name))
        return packed.getvalue(), row_numbers
    return content, {}


def _is_sparse(sheet: bytes) -> bool:
    last = _CELL.search(sheet, max(sheet.rfind(b" r="), 0))
    width = max(map(_column_number, set(_WIDE_COLUMN.findall(sheet))), default=26)
    return last is not None and int(last[2]) * width > _MOST_EMPTY_CELLS + len(sheet)


def _renumbered(sheets: dict[str, bytes]) -> tuple[dict[str, bytes], dict[int, int]]:
    """XLSX sheets without the rows and columns that have no cell in any of them."""
    from xlsxwriter.utility import xl_col_to_name

    cells = [cell for sheet in sheets.values() for cell in _CELL.findall(sheet)]
    rows = sorted({int(row) for _, row in cells})
    columns = sorted(map(_column_number, {letters for letters, _ in cells if letters}))

    def moved(letters: bytes, row: bytes, is_last: bool = False) -> bytes:
        number = bisect_right(rows, int(row)) if is_last else bisect_left(rows, int(row)) + 1
        name = xl_col_to_name(bisect_left(columns, _column_number(letters))) if letters else ""
        return f"{name}{max(number, 1)}".encode()

    def close_up(sheet: bytes) -> bytes:
        sheet = _MERGE.sub(lambda m: moved(m[1], m[2]) + b":" + moved(m[3], m[4], True), sheet)
        return _CELL.sub(lambda m: moved(m[1], m[2]), sheet)

    return {name: close_up(sheet) for name, sheet in sheets.items()}, dict(enumerate(rows, 1))


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
