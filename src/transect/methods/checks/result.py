"""The result of the checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from transect.methods.checks.document import ChecksReport
from transect.methods.checks.exports import findings_data, findings_rows
from transect.methods.checks.findings import Findings
from transect.methods.checks.rates import ANY, ErrorRates
from transect.methods.checks.text import findings_text
from transect.report.document import Document
from transect.report.numbers import in_prose, p_clause
from transect.report.result import Result


@dataclass(frozen=True)
class Checks(Findings, Result):
    @classmethod
    def joined(cls, parts: Iterable["Checks"]) -> "Checks":
        """One result from those of several files."""
        parts = list(parts)
        notes = dict.fromkeys(note for part in parts for note in part.notes)
        return cls([system for part in parts for system in part.systems], list(notes))

    @cached_property
    def rates(self) -> ErrorRates:
        return ErrorRates(self.systems)

    def error_rates(self) -> dict[str, float]:
        """For each system, the outputs with an error in each 1,000."""
        return {name: rates[ANY].value for name, rates in self.rates.rates.items()}

    def error_changes(self) -> dict[str, dict[str, float]]:
        """Each system's significant gains over the first. Fewer errors is a positive gain."""
        gains: dict[str, dict[str, float]] = {}
        for change in self.rates.changes:
            if change.significant:
                gains.setdefault(change.system, {})[_errors_of(change.kind)] = -change.rise
        return gains

    def regressions(self) -> list[str]:
        """A sentence for each system whose errors are significantly above the first system's."""
        risen = [change for change in self.rates.changes if change.significant and change.rise > 0]
        sentences = []
        for system in dict.fromkeys(change.system for change in risen):
            own = [change for change in risen if change.system == system]
            own = [change for change in own if change.kind != ANY] or own
            counts = [f"{change.rise:.1f} more {_errors_of(change.kind)}" for change in own]
            sentences.append(
                f"{system} has {in_prose(counts, most=len(counts))} than {self.systems[0].name} "
                f"for each 1,000 segments (adjusted {p_clause(max(c.p_adjusted for c in own))})."
            )
        return sentences

    def document(self) -> Document:
        return ChecksReport(self, self.rates).document()

    def rows(self) -> Iterable[dict[str, Any]]:
        return findings_rows(self)

    def to_data(self) -> dict[str, Any]:
        return findings_data(self, self.rates)

    def to_text(self, top: int | None = None) -> str:
        """Each finding with its words marked, up to `top` of a kind for each system."""
        return findings_text(self, most=top)


def _errors_of(kind: str) -> str:
    return "errors" if kind == ANY else f"{kind} errors"
