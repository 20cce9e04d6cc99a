"""A system's history of size and score, from a table."""

import re
from collections.abc import Sequence

from transect.corpus.tables import Row, column_key, read_table
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.metrics.catalogue import METRICS

ERROR_RATES = ("ter", "hter", "wer", "cer", "per")
_NAMED_SCORES = (*METRICS, *ERROR_RATES)
_COUNT_COLUMNS = ("rules", "entries", "number_of_rules", "number_of_entries", "rule_count")
_SYSTEM_COLUMNS = ("system", "pair", "direction")
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*")


def read_points(path: PathLike, metric: str | None = None) -> tuple[list[tuple[float, float]], str]:
    """The (size, score) pairs, and the key of the column that held the scores."""
    aliases = dict.fromkeys((*_COUNT_COLUMNS, "size"), "rules")
    aliases |= {f"{name}_score": name for name in _NAMED_SCORES}
    table = read_table(path, ["rules"], aliases=aliases)
    column = _score_column(path, list(table.headings), metric)
    counted = column_key(table.headings["rules"]) in _COUNT_COLUMNS
    points = [(_size(row, counted), row.number(column)) for row in table.rows]
    for key in _SYSTEM_COLUMNS:
        if key in table.headings:
            _require_one_system(table.rows, [size for size, _ in points], key)
    return points, column


def _require_one_system(rows: Sequence[Row], sizes: Sequence[float], key: str) -> None:
    """Names may be those of one system's versions, but then no two share a size."""
    names: dict[float, str] = {}
    for row, size in zip(rows, sizes, strict=True):
        if (name := row[key].strip()) and names.setdefault(size, name) != name:
            raise row.error(
                f"{names[size]} and {name} both have a score at this size. "
                "Give each one's history a table of its own."
            )


def _score_column(path: PathLike, columns: Sequence[str], metric: str | None) -> str:
    for wanted in (metric and column_key(metric), "score"):
        if wanted and wanted in columns:
            return wanted
    named = [] if metric else [column for column in columns if column in _NAMED_SCORES]
    if len(named) > 1:
        raise InputError(path, f"has the scores {', '.join(named)}. Choose one with `metric`.")
    if not named:
        others = ", ".join(column for column in columns if column != "rules")
        advice = f" Choose with `metric` from: {others}." if others else ""
        cause = f"has no column named score, or after {metric or 'a metric'}.{advice}"
        raise InputError(path, cause)
    return named[0]


def _size(row: Row, counted: bool) -> float:
    text = row["rules"].strip()
    if grouped := _GROUPED_DIGITS.fullmatch(text):
        digits = text.replace(grouped[1], "")
        # A count is whole, so its point or comma separates thousands. Another size may not be.
        if counted or grouped[2] or grouped[1] not in ".,":
            return float(digits)
        raise row.error(f"{text} is ambiguous. Write {digits} or {text.replace(',', '.')}0.")
    size = row.number("rules")
    if size < 0:
        raise row.error(f"a size cannot be negative, as {text} is.")
    return size
