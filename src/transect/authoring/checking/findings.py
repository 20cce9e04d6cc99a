"""The result of `check_pair`, and its report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from transect.engine.missing_words import MissingWord
from transect.report.document import (
    Code,
    Document,
    Quote,
    Rows,
    Section,
    Table,
    Text,
    numbers,
)
from transect.report.jsondata import plain
from transect.report.numbers import counted
from transect.report.result import Result
from transect.report.words_to_add import word_table

_ROWS_AT_FIRST = 10


class Kind(StrEnum):
    """In the order in which they are best fixed."""

    INVALID = "invalid"
    UNDEFINED_SYMBOL = "undefined-symbol"
    UNDEFINED_PARADIGM = "undefined-paradigm"
    UNDEFINED_NAME = "undefined-name"
    UNTRANSLATED = "untranslated"
    NOT_GENERATED = "not-generated"
    COMPETING = "competing"
    UNREACHABLE_RULE = "unreachable-rule"
    MAY_NOT_GENERATE = "may-not-generate"
    DUPLICATE = "duplicate"
    UNUSED_ENTRY = "unused-entry"


@dataclass(slots=True)
class Finding:
    kind: Kind
    file: str
    line: int | None
    """None in a compiled file."""
    subject: str
    message: str
    fault: bool = True
    """Otherwise a warning: it may be meant, or the rules may make up for it."""
    frequency: int = 0
    """How often the corpus runs into it."""
    input: str | None = None
    """For a word that is generated in no form or in two, a text that shows it."""
    output: str | None = None
    """What the pair makes of that, with its marks."""


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Each once. Faults come first, then the commonest in the corpus, then by kind and place."""
    kinds = list(Kind)
    distinct = {(f.kind, f.file, f.line, f.subject, f.message): f for f in findings}
    return sorted(
        distinct.values(),
        key=lambda f: (not f.fault, -f.frequency, kinds.index(f.kind), f.file, f.line or 0),
    )


@dataclass(frozen=True, slots=True)
class FileCount:
    file: str
    role: str
    entries: int | None = None
    """Those that this direction uses. None for a compiled file."""
    paradigms: int | None = None
    rules: int | None = None


@dataclass(frozen=True)
class PairCheck(Result):
    direction: str
    files: list[FileCount]
    bilingual_entries: int
    transfer_rules: int
    """In the stages from bilingual transfer on."""
    corpus_words: int | None
    findings: list[Finding]
    not_checked: list[str]
    forms_tried: int = 0
    """How many analyses testvoc sent through the pair."""
    words_to_add: Sequence[MissingWord] = ()
    """Those of the corpus, as `blame` lists them."""

    @property
    def faults(self) -> int:
        return sum(finding.fault for finding in self.findings)

    def rows(self) -> list[Finding]:
        return self.findings

    def to_data(self) -> Any:
        return {**plain(self), "faults": self.faults, "warnings": len(self.findings) - self.faults}

    def document(self) -> Document:
        counts: Rows = [
            [
                Code(Path(each.file).name),
                each.role,
                *(
                    "" if n is None else f"{n:,}"
                    for n in (each.entries, each.paradigms, each.rules)
                ),
            ]
            for each in self.files
        ]
        files = Table(["File", "Stage", *numbers("Entries", "Paradigms", "Rules")], counts)
        by_kind: dict[str, list[Finding]] = {}
        for finding in self.findings:
            by_kind.setdefault(finding.kind, []).append(finding)
        tables = [
            Table(
                ["Finding"],
                [[_line(f)] for f in own],
                f"{kind}: {_tally(own)}",
                first=_ROWS_AT_FIRST,
            )
            for kind, own in by_kind.items()
        ]
        if self.words_to_add:
            tables.append(word_table(self.words_to_add, None, None))
        size = (
            f"{self.direction}: {self.bilingual_entries:,} bilingual entries and "
            f"{self.transfer_rules:,} transfer rules."
        )
        size += f" Testvoc tried {counted(self.forms_tried, 'form')}." if self.forms_tried else ""
        return Document(
            f"A check of {self.direction}",
            [
                Section("findings", "Findings", tables),
                Section("files", "Files", [files] if counts else []),
            ],
            findings=[f"In all: {_tally(self.findings)}.", *([size] if counts else [])],
            notes=[f"Not checked: {note}" for note in self.not_checked],
        )


def _tally(findings: Sequence[Finding]) -> str:
    counts = Counter("fault" if finding.fault else "warning" for finding in findings)
    return ", ".join(counted(count, noun) for noun, count in sorted(counts.items())) or "no faults"


def _line(finding: Finding) -> Text:
    """As compilers write it, so that an editor can go to the place."""
    place = finding.file if finding.line is None else f"{finding.file}:{finding.line}"
    met = f" [{finding.frequency:,} in the corpus]" if finding.frequency else ""
    label = "" if finding.fault else "warning: "
    shown: Text = ""
    if finding.input is not None and finding.output is not None:
        is_partial = finding.kind is Kind.NOT_GENERATED and "#" not in finding.output
        gives = "is partly generated, as" if is_partial else "gives"
        shown = [' "', Quote(finding.input), f'" {gives} "', Quote(finding.output), '".']
    subject: Text = "" if finding.kind is Kind.INVALID else [Quote(finding.subject), " "]
    stop = "" if finding.message.endswith("?") else "."
    return [Code(place), f": {label}", subject, finding.message, stop, shown, met]
