"""What the checks find."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from transect.corpus.testset import TestSet
from transect.screening.faults import Severity

Side = Literal["source", "output"]


@dataclass(frozen=True, slots=True)
class Span:
    """Marked words. `start` and `end` count code points from 0, as Python's slices do."""

    side: Side
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    segment: int
    """Counted from 1."""
    id: str | None
    """The file's own name for the segment, such as a message key."""
    kind: str
    severity: Severity
    message: str
    spans: tuple[Span, ...]
    source: str
    output: str
    file: str | None = None
    line: int | None = None

    def marked(self, side: Side) -> list[tuple[str, bool]]:
        """The source or the output in pieces, each with whether it is marked."""
        text = self.source if side == "source" else self.output
        pieces, done = [], 0
        for start, end in sorted((s.start, s.end) for s in self.spans if s.side == side):
            start = max(start, done)
            if end > start:
                pieces += [(text[done:start], False), (text[start:end], True)]
                done = end
        return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]


class TermCounts(NamedTuple):
    expected: int
    found: int


class TermUse(NamedTuple):
    """A term that a segment called for, and whether the output has it."""

    segment: int
    source: str
    target: str
    found: bool


@dataclass(frozen=True)
class UnitCounts:
    """What a localisation file holds. The last three list keys."""

    file: str
    language: str | None
    total: int
    translated: int
    not_to_translate: int
    missing: Sequence[str]
    surplus: Sequence[str]
    fuzzy: Sequence[str]


@dataclass(frozen=True)
class SystemChecks:
    name: str
    checked: int
    """Translated units. Those with no translation yet, and failed requests, are not counted."""
    findings: Sequence[Finding] = field(repr=False)
    test_set: TestSet = field(repr=False, compare=False)
    outputs: Sequence[str | None] = field(repr=False, compare=False)
    term_uses: Sequence[TermUse] = field(default=(), repr=False)
    accepted: int = 0
    """Findings that the baseline file holds. They are not in `findings`."""
    source_language: str | None = None
    target_language: str | None = None
    """As given, or else as detected."""
    units: UnitCounts | None = None

    @property
    def lasting_name(self) -> str:
        """The same whether a localisation file is checked alone or with its folder."""
        return f"{self.units.file} ({self.units.language})" if self.units else self.name

    @property
    def terms(self) -> TermCounts:
        return TermCounts(len(self.term_uses), sum(use.found for use in self.term_uses))

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    def counts(self, severity: Severity) -> Counter[str]:
        """How many findings of each kind have this severity."""
        return Counter(each.kind for each in self.findings if each.severity == severity)


@dataclass(frozen=True)
class Findings:
    """The data of a result, apart from how it is shown."""

    systems: Sequence[SystemChecks]
    notes: Sequence[str] = ()
    """What was not looked at, and why."""

    @property
    def passed(self) -> bool:
        """Whether no system has an error. Warnings do not count."""
        return not any(system.errors for system in self.systems)

    @property
    def by_name(self) -> Mapping[str, SystemChecks]:
        return {system.name: system for system in self.systems}
