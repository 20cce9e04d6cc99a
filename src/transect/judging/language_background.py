"""Which languages informants know. One who reads the source needs no translation."""

from collections.abc import Iterable, Mapping
from typing import Any

from transect.corpus.tables import Row, column_key
from transect.errors import TransectError
from transect.judging.scales import YES_NO

SOURCE_LEVELS = {
    "none": "Not at all",
    "words": "I recognise a few words",
    "reads": "I can read it, at least slowly",
}
LONGEST_LIST = 300
SHEET_QUESTION = "can you read the source language? (yes / no)"


def read_background(fields: Mapping[str, str]) -> dict[str, str]:
    """Read an informant's languages from the welcome page's form."""
    if fields.get("source_level") not in SOURCE_LEVELS:
        raise TransectError("Please say how well you read the language.")
    languages = fields.get("languages", "").strip()[:LONGEST_LIST]
    return {"source_level": fields["source_level"], "languages": languages}


def sheet_background(rows: Iterable[Row]) -> dict[str, str] | None:
    """Read them from the first row of a sheet that answers `SHEET_QUESTION`."""
    for row in rows:
        if typed := row[column_key(SHEET_QUESTION)].strip():
            try:
                reads = YES_NO.read({"answer": typed}, {}).value
            except TransectError:
                raise row.error(
                    f"answer {SHEET_QUESTION!r} with yes or no, not {typed!r}."
                ) from None
            return {"source_level": "reads" if reads else "none", "languages": ""}
    return None


def reads_source(profile: Any) -> bool:
    return bool(profile) and profile.get("source_level") == "reads"
