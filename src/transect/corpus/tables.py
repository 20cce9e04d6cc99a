"""CSV, TSV and XLSX as people save them, in and out."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from transect.corpus.cells import Grid, NotText
from transect.corpus.output import replacing
from transect.corpus.parquet import parquet_grid
from transect.corpus.text import (
    PathLike,
    read_text,
)
from transect.errors import InputError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_TYPED_SUFFIXES = (*WORKBOOK_SUFFIXES, ".parquet")
TABLE_SUFFIXES = (".csv", ".tsv", *_TYPED_SUFFIXES)

Cell = str | int | float | None

_ROWS_SEARCHED_FOR_HEADER = 50
_LONGEST_WORKBOOK_CELL = 32_767
_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]|"")*+)"(?![^\t\n])')
_QUOTED = re.compile(r'(?<![^\r,;\t])"(?:[^"]|"")*+"(?![^\r,;\t])')
_UNQUOTED_WORD = re.compile(r"\b(?!(?:NA|TRUE|FALSE)\b)[^\W\d]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class MissingHeaderError(InputError):
    """No row of a table names the columns that are needed."""


@dataclass(frozen=True, slots=True)
class Row:
    path: PathLike
    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell's text, which is empty where the table lacks the column."""
        return self.cells.get(column, "")

    def text(self, column: str) -> str:
        """A cell that is to be a segment, which a date or an error cannot."""
        if isinstance(cell := self[column], NotText):
            raise self.error(f"{column} must be text, but is {cell.what}.")
        return cell

    def number(self, column: str) -> float:
        return parse_number(self[column], self.path, self.line)

    def error(self, cause: str) -> InputError:
        return InputError(self.path, cause, self.line)


@dataclass(frozen=True)
class Table:
    path: PathLike
    headings: Mapping[str, str]
    """Each column's key (see `column_key`), with its heading as the user wrote it."""
    rows: Sequence[Row] = field(repr=False)


def column_key(heading: str) -> str:
    """`Model Translation ` and `model-translation` are both `model_translation`."""
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


def parse_number(text: str, path: PathLike, line: int | None) -> float:
    """A finite number with a decimal point or comma."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        whole, fraction = text.replace(",", ""), text.replace(",", ".")
        raise InputError(path, f"{text} is ambiguous. Write {whole} or {fraction}.", line)
    if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
        raise InputError(path, f"expected a number such as 1234.5, found {text!r}.", line)
    return value


def read_table(
    path: PathLike,
    required: Sequence[str] | Callable[[list[str]], bool],
    *,
    aliases: Mapping[str, str] | None = None,
    exported: bool = False,
    corner: str = "",
    repeats: bool = False,
) -> Table:
    """The rows below the first row that names every required column. All cells are text.

    `required` may also be a test of a row's column keys. `aliases` maps other column keys to ours.
    `exported` marks a sheet that `write_table` may have made, whose guards against formulas are to
    be taken off again. `corner` is the key for an unnamed column just before the first named one.
    With `repeats`, a heading may come again, and its keys are then `de`, `de#2` and so on.
    """
    is_header = required if callable(required) else set(required).issubset
    unguard = exported and Path(path).suffix.lower() not in _TYPED_SUFFIXES

    def table_in(grid: Grid) -> Table | None:
        for line, headings in _header_candidates(grid):
            keys = [(aliases or {}).get(key, key) for key in map(column_key, headings)]
            if first := next((index for index, key in enumerate(keys) if key), 0):
                keys[first - 1] = corner
            if is_header(keys):
                keys = _numbered(keys) if repeats else keys
                _require_distinct(keys, path, line)
                named = {key: text.strip() for key, text in zip(keys, headings, strict=True) if key}
                return Table(path, named, list(_rows(grid, keys, path, unguard)))
        return None

    if table := _only_table(path, table_in):
        return table
    wanted = "" if callable(required) else f" with the columns: {', '.join(required)}"
    raise MissingHeaderError(path, f"found no header row{wanted}.")


def read_headless(path: PathLike, columns: Sequence[str], optional: int = 0) -> Table:
    """A table with no header, whose columns are named in order. `-` names one to pass over.

    The first row may lack the last `optional` columns.
    """
    keys = ["" if name == "-" else column_key(name) for name in columns]
    _require_distinct(keys, path, 1)

    def table_in(grid: Grid) -> Table | None:
        first = next((row for row in _header_candidates(grid) if "".join(row[1]).strip()), None)
        if not first or len(first[1]) < len(keys) - optional:
            return None
        named = {key: name for key, name in zip(keys, columns, strict=True) if key}
        return Table(path, named, list(_rows(chain([first], grid), keys, path, unguard=False)))

    if table := _only_table(path, table_in):
        return table
    needed = columns[: len(keys) - optional]
    raise InputError(path, f"expected {len(needed)} columns: {', '.join(needed)}.", 1)


def _only_table(path: PathLike, table_in: Callable[[Grid], Table | None]) -> Table | None:
    """The table in a file. Where several sheets have one, the user must choose."""
    suffix = Path(path).suffix.lower()
    if suffix not in WORKBOOK_SUFFIXES:
        grids = [parquet_grid(path)] if suffix == ".parquet" else _delimited(path)
        return next(filter(None, map(table_in, grids)), None)

    from transect.corpus.workbooks import read_sheets

    tables = {name: table for name, grid in read_sheets(path) if (table := table_in(grid))}
    filled = {name: table for name, table in tables.items() if table.rows}
    if len(filled) > 1:
        cause = f"several sheets hold data: {', '.join(filled)}. Choose one with `sheet`."
        raise InputError(path, cause)
    return next(iter((filled or tables).values()), None)


def write_table(path: PathLike, headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write XLSX, TSV or CSV, as the name's ending says. No text becomes a formula."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".xlsx", ".tsv", ".csv"):
        raise InputError(path, "a table's name must end in .xlsx, .csv or .tsv.")
    with replacing(path) as draft:
        if suffix == ".xlsx":
            draft.write_bytes(_workbook(path, headings, rows))
            return
        # Excel needs the byte-order mark to recognise UTF-8.
        with draft.open("w", encoding="utf-8-sig", newline="") as stream:
            writer = csv.writer(stream, delimiter="\t" if suffix == ".tsv" else ",")
            writer.writerow(map(_guard, headings))
            writer.writerows(map(_guard, row) for row in rows)


def written_text(path: PathLike, text: str) -> str:
    """The text as `write_table` puts it in that file, with any guard against formulas."""
    return text if Path(path).suffix.lower() == ".xlsx" else str(_guard(text))


def _guard(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_START.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA_START.match(cell) else cell


def _workbook(path: PathLike, headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        # The text format also keeps what people type into empty cells from being converted.
        text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        number = workbook.add_format({"valign": "top"})
        sheet.set_column(0, len(headings) - 1, 30, text)
        sheet.freeze_panes(1, 0)
        for index, row in enumerate([headings, *rows]):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    status = sheet.write_string(index, column, cell, text) if cell else 0
                else:
                    status = sheet.write(index, column, cell, text if cell is None else number)
                if status < 0:
                    cause = (
                        f"XLSX holds {_LONGEST_WORKBOOK_CELL:,} characters a cell and about "
                        "a million rows. Write a .csv file instead."
                    )
                    raise InputError(path, cause, index + 1)
    return content.getvalue()


def _header_candidates(grid: Grid) -> Grid:
    # Quotes that make no sense above the header mean only that the separator was the wrong one.
    with suppress(InputError):
        yield from islice(grid, _ROWS_SEARCHED_FOR_HEADER)


def _numbered(keys: Sequence[str]) -> list[str]:
    return [
        f"{key}#{keys[:at].count(key) + 1}" if key and key in keys[:at] else key
        for at, key in enumerate(keys)
    ]


def _require_distinct(keys: Sequence[str], path: PathLike, line: int) -> None:
    for index, key in enumerate(keys):
        if key and key in keys[:index]:
            raise InputError(path, f"two columns stand for {key!r}. Rename one.", line)


def _rows(grid: Grid, keys: Sequence[str], path: PathLike, unguard: bool) -> Iterator[Row]:
    width = max((index + 1 for index, key in enumerate(keys) if key), default=0)
    for line, cells in grid:
        if "".join(cells).strip() == "```":  # it ends a table pasted from a chat
            continue
        if "".join(cells[len(keys) :]).strip():
            cause = (
                f"this row has {len(cells)} cells where {len(keys)} are expected.\n"
                "A cell that holds the separator needs quotes around it."
            )
            raise InputError(path, cause, line)
        # A short row is not strict: spreadsheets leave out empty cells at the end.
        named = dict(zip(keys, map(_unguard, cells) if unguard else cells, strict=False))
        named.pop("", None)
        if "".join(cells[:width]).strip() or any(isinstance(c, NotText) for c in named.values()):
            yield Row(path, line, named)  # or else it is empty, or a remark beside the table


def _delimited(path: PathLike) -> Iterator[Grid]:
    """The file under each separator. The one that yields the wanted header is the right one."""
    text = read_text(path)
    if "\r" in text and "\n" not in _QUOTED.sub("", text):  # Excel's "CSV (Macintosh)"
        text = text.replace("\r", "\n")
    head = text[:65536]
    separators = "\t;," if Path(path).suffix.lower() == ".tsv" else ",;\t"
    # The right separator is on every line, so the likeliest is the one that is on the most.
    lines = head.split("\n")[:_ROWS_SEARCHED_FOR_HEADER]
    for separator in sorted(separators, key=lambda mark: sum(mark not in line for line in lines)):
        if separator == "\t" and not _quotes_are_syntax(text):
            yield enumerate((line.split("\t") for line in text.split("\n")), start=1)
        else:
            yield _quoted_rows(text, separator, path)
    if "\t" in head or not any(mark in lines[0] for mark in ",;"):  # as WMT's scores are
        yield enumerate((line.split() for line in text.split("\n")), start=1)


def _quotes_are_syntax(tsv: str) -> bool:
    """Spreadsheets quote the TSV cells that need it; in a corpus, quotes are part of the text."""
    if '"' not in tsv or '"' in (rest := _QUOTED_TSV_CELL.sub("", tsv)):
        return False
    cells = list(_QUOTED_TSV_CELL.finditer(tsv))
    needs_quotes = re.compile('["\t\n,;]|^$').search
    quotes_all_text = not _UNQUOTED_WORD.search(rest)  # as R writes it
    is_regular = quotes_all_text or all(needs_quotes(cell[1]) for cell in cells)
    return is_regular and not _quotes_span_rows(tsv, cells)


def _quotes_span_rows(tsv: str, cells: Iterable[re.Match[str]]) -> bool:
    """Whether a seeming cell is a quotation that opens in one cell and closes in a later one."""
    lines = tsv.split("\n")
    unquoted = [line for line in lines if "\t" in line and '"' not in line] or lines
    most_tabs = max(line.count("\t") for line in unquoted)
    for cell in cells:
        if "\t" in cell[1] and '""' not in cell[1]:
            start, end = tsv.rfind("\n", 0, cell.start()) + 1, tsv.find("\n", cell.end())
            spanned = tsv[start : end if end >= 0 else None].split("\n")
            if all(0 < line.count("\t") <= most_tabs for line in spanned if line.strip()):
                return True
    return False


def _quoted_rows(text: str, separator: str, path: PathLike) -> Grid:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = io.StringIO(text, newline="\n")
    # Only a header typed as `a, b` shows that the space belongs to the separator.
    spaced = f"{separator} " in text.partition("\n")[0]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"a quoted cell is not closed properly ({error})."
        raise InputError(path, cause, line) from None
