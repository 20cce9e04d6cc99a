"""Google's layout for MQM: tab-separated, with no quoting and a row for each error."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from transect.corpus.output import write_text
from transect.corpus.rated.ratings import Mark, Rating
from transect.corpus.tables import Row, column_key, read_table
from transect.corpus.text import PathLike, read_text

COLUMNS = ("system", "doc", "doc_id", "seg_id", "rater", "source", "target", "category", "severity")
_NEEDED = {"system", "rater", "source", "target", "category", "severity"}
_SEGMENT_COLUMNS = ("globalsegid", "global_seg_id", "seg_id")
_NO_ERROR = "No-error"
_NOT_ERRORS = ("no-error", "no_error", "no error", "hotw-test")  # the last is an attention check
_MOST_LINES_ABOVE = 10
_TAG = re.compile("</?v>")


def is_google_mqm(path: PathLike) -> bool:
    is_text = Path(path).suffix.lower() in (".tsv", ".csv", ".txt")
    lines = read_text(path).split("\n", _MOST_LINES_ABOVE)[:_MOST_LINES_ABOVE] if is_text else []
    return any(_is_header([column_key(c.strip('"')) for c in re.split("[\t,;]", n)]) for n in lines)


def _is_header(columns: Collection[str]) -> bool:
    return _NEEDED.issubset(columns) and any(name in columns for name in _SEGMENT_COLUMNS)


def read_google_mqm(path: PathLike) -> list[Rating]:
    table = read_table(path, _is_header)
    column = next(name for name in _SEGMENT_COLUMNS if name in table.headings)
    found: dict[tuple[str, int, str], tuple[Rating, list[Mark]]] = {}
    documents: dict[int, str] = {}
    for row in table.rows:
        for name in "system", "rater", "severity":
            if not row[name].strip():
                raise row.error(f"this row has no {name}.")
        key = row["system"].strip(), int(row.number(column)), row["rater"].strip()
        if documents.setdefault(key[1], document := row["doc"].strip()) != document:
            raise row.error(f"segment {key[1]} is in both {documents[key[1]]} and {document}.")
        (source, in_source), (output, in_output) = _untag(row["source"]), _untag(row["target"])
        severity = row["severity"].strip().lower()
        if key not in found:
            found[key] = Rating(row.path, row.line, *key, None, (), document, source, output), []
        if severity not in _NOT_ERRORS:
            place = in_output or in_source or (len(output), len(output))
            found[key][1].append(
                Mark(severity, _category(row), *place, not in_output and bool(in_source))
            )
    return [replace(rating, marks=marks) for rating, marks in found.values()]


def _category(row: Row) -> str:
    if not (category := row["category"].strip().rstrip("!")):
        raise row.error("this error has no category.")
    return "Source error" if category.casefold() == "source issue" else category  # since 2023


def _untag(cell: str) -> tuple[str, tuple[int, int] | None]:
    """Take out `<v>` and `</v>`, and say which characters were between them."""
    text = _TAG.sub("", cell)
    if (opening := cell.find("<v>")) < 0:
        return text.strip(), None
    closing = cell.find("</v>", opening)
    edges = opening, closing - len("<v>") if closing >= 0 else len(text)
    indent, text = len(text) - len(text.lstrip()), text.strip()
    start, end = (min(max(edge - indent, 0), len(text)) for edge in edges)
    return text, (start, end) if start < end else None


def write_google_mqm(path: PathLike, ratings: Iterable[Rating]) -> None:
    """The ratings come in the order of their segments."""
    rows = [COLUMNS, *_rows(ratings)]
    write_text(path, "".join("\t".join(map(_cell, row)) + "\n" for row in rows))


def _rows(ratings: Iterable[Rating]) -> Iterator[tuple[str, ...]]:
    in_document: dict[str, dict[int, int]] = {}
    for rating in ratings:
        numbers = in_document.setdefault(rating.document, {})
        number = numbers.setdefault(rating.segment, len(numbers) + 1)
        who = (
            rating.system,
            rating.document or "doc",
            str(number),
            str(rating.segment),
            rating.rater,
        )
        if not rating.marks:
            yield *who, rating.source, rating.output, _NO_ERROR, _NO_ERROR
        for mark in rating.marks:
            texts = [rating.source, rating.output]
            text, start, end = texts[side := 0 if mark.in_source else 1], mark.start, mark.end
            if start < end:
                texts[side] = f"{text[:start]}<v>{text[start:end]}</v>{text[end:]}"
            yield *who, *texts, mark.category, mark.severity.capitalize()


def _cell(text: str) -> str:
    """The layout has no quoting. A leading space keeps a spreadsheet from seeing a formula."""
    text = re.sub(r"[\t\r\n]", " ", text)
    return f" {text}" if text.startswith(("=", "+", "-", "@", '"')) else text
