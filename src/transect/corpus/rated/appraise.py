"""Appraise's export of Error Span Annotation, as WMT publishes it: CSV with no header."""

import json
import re
from pathlib import Path

from transect.corpus.formats.varieties import choose_language
from transect.corpus.rated.ratings import Rating, inclusive_marks, latest
from transect.corpus.tables import Row, read_headless
from transect.corpus.text import PathLike, read_text

_COLUMNS = (
    *("rater", "system", "line", "kind", "source_language", "target_language", "score"),
    *("document", "whole_document", "spans", "started", "ended"),
)
_FIRST_ROW = re.compile(r'\s*(?:[^,;\t\n]+[,;\t]){2} ?"?\d+"?[,;\t] ?"?(?:TGT|BAD)"?[,;\t]')


def is_appraise(path: PathLike) -> bool:
    is_text = Path(path).suffix.lower() in (".csv", ".tsv", ".txt")
    return is_text and bool(_FIRST_ROW.match(read_text(path)))


def read_appraise(path: PathLike, languages: tuple[str, str] | None) -> list[Rating]:
    rows = [row for row in read_headless(path, _COLUMNS).rows if _is_rating(row)]
    for column, wanted in zip(_COLUMNS[4:6], languages or (None, None), strict=True):
        if kept := choose_language(wanted, dict.fromkeys(row[column] for row in rows), path):
            rows = [row for row in rows if row[column] in kept]
    return latest(map(_rating, sorted(rows, key=lambda row: row.number("ended"))))


def _is_rating(row: Row) -> bool:
    """The others are attention checks, repeats, tutorials and scores for whole documents."""
    is_control = "#" in row["document"] or "tutorial" in row["system"]
    return row["kind"] == "TGT" and not is_control and row["whole_document"].lower() != "true"


def _rating(row: Row) -> Rating:
    try:
        marks = inclusive_marks(json.loads(row["spans"] or "[]"))
    except (ValueError, RecursionError):
        raise row.error("the tenth column is not a JSON list of error spans.") from None
    return Rating(
        *(row.path, row.line, row["system"].strip(), int(row.number("line")) + 1),
        *(row["rater"].strip(), row.number("score"), marks, row["document"]),
    )
