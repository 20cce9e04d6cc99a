"""The result of the checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from transect.methods.checks.exports import findings_data, findings_rows
from transect.methods.checks.findings import Findings
from transect.methods.checks.text import findings_text
from transect.report.result import Result


@dataclass(frozen=True)
class Checks(Findings, Result):
    @classmethod
    def joined(cls, parts: Iterable["Checks"]) -> "Checks":
        """One result from those of several files."""
        parts = list(parts)
        notes = dict.fromkeys(note for part in parts for note in part.notes)
        return cls([system for part in parts for system in part.systems], list(notes))

    def rows(self) -> Iterable[dict[str, Any]]:
        return findings_rows(self)

    def to_data(self) -> dict[str, Any]:
        return findings_data(self)

    def to_text(self, top: int | None = None) -> str:
        """Each finding with its words marked, up to `top` of a kind for each system."""
        return findings_text(self, most=top)
