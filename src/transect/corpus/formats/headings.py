"""What a table's column, or a record's key, holds."""

import re

from transect.corpus.formats.builder import Role
from transect.corpus.tables import column_key

_HEADINGS: dict[Role, str] = {
    "source": r"(?:source|src)(?:[\s_-]?(?:text|sentence|segment))?",
    "reference": r"(?:references?|refs?|target|tgt|trg)(?:[\s_-]?(?:text|translation))?"
    r"(?::.+|[\s_.-]?(?:\d+|[a-d]))?",
    "output": r"(?:hypothesis|hyp|output|mt|prediction)(?::.+|[\s_.-]?\d+)?|(?:system|sys):.+",
    "document": r"(?:document|doc)(?:[\s_-]?id)?",
    "domain": r"domain|genre",
    "id": r"(?:(?:segment|seg|sentence|sent|line|item|string|unit)[\s_-]?)?id|key",
}
TEXT_ROLES: set[Role] = {"source", "reference", "output"}
COLUMNS_HINT = (
    "Name the columns source and reference, or use `columns`: "
    "source=English,reference=German for other headings, source,reference,- for no header."
)


class Headings:
    """The usual headings, the codes of the two languages, and those that the user named."""

    def __init__(self, columns: str | None, languages: tuple[str, str] | None) -> None:
        by_language = zip(("source", "reference"), languages, strict=True) if languages else ()
        given = (column.split("=", 1) for column in (columns or "").split(",") if "=" in column)
        self._ours = {column_key(theirs): ours.strip() for ours, theirs in (*by_language, *given)}
        self._roles: dict[str, tuple[Role, str] | None] = {}

    def holds_terms(self, heading: str) -> bool:
        named = [theirs for theirs, ours in self._ours.items() if ours.lower() == "terms"]
        return column_key(heading) in (named or ["terms"])

    def role(self, heading: str) -> tuple[Role, str] | None:
        """What a column holds and, for a reference or an output, its name."""
        if heading not in self._roles:
            self._roles[heading] = _role(self._ours.get(column_key(heading), heading).strip())
        return self._roles[heading]


def _role(heading: str) -> tuple[Role, str] | None:
    for role, pattern in _HEADINGS.items():
        if re.fullmatch(pattern, heading, re.IGNORECASE):
            is_named = role in ("reference", "output")
            return role, heading.split(":", 1)[-1].strip() if is_named else ""
    return None
