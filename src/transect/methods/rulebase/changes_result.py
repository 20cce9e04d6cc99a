"""The result of `blame_since`, and its report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from transect.methods.rulebase.edits import Change
from transect.methods.rulebase.rule_wording import (
    example,
    format_gain,
    gain_cell,
    shortened,
    signature_line,
    unreferenced_notes,
)
from transect.report.document import (
    Block,
    Code,
    Column,
    Columns,
    Document,
    Fix,
    Quote,
    Rows,
    Section,
    Table,
    Text,
    linked,
    numbers,
)
from transect.report.jsondata import not_in_json
from transect.report.numbers import counted, metric_label
from transect.report.result import Result
from transect.report.segments import Selection, Texts

_NO_RULE = "no rule: a macro, paradigm, list or model"
_ROWS_AT_FIRST = 25
_EXAMPLES = 10
_RULES_TO_FIX = 8


@dataclass(frozen=True)
class EditedRule:
    id: str
    """For a removed rule, its place in the old version."""
    change: Change
    kind: str
    summary: str
    text: str
    old_id: str | None
    old_text: str | None
    segments: int
    lines: tuple[int, ...]
    gain: float | None
    """The score now, against the score with those segments as they were."""


@dataclass(frozen=True)
class MovedSegment:
    line: int
    source: str
    reference: str
    before: str
    after: str
    gain: float | None
    rules: tuple[str, ...]
    """Empty where the cause is no rule, but a macro, a paradigm, a list or a model."""


@dataclass(frozen=True)
class Changes(Result):
    pair: str
    since: str
    files: tuple[str, ...]
    not_compared: tuple[str, ...]
    """Files that are the same in both versions: git does not hold them, or they are not read."""
    changed_but_not_compared: tuple[str, ...]
    """Those of them that have changed since the revision."""
    segments: int
    unreferenced: int
    """Segments that count for nothing in the score, as their references are blank."""
    metric: str | None
    signature: str | None
    score_before: float | None
    score: float | None
    gain: float | None
    rules: tuple[EditedRule, ...]
    moved: tuple[MovedSegment, ...]
    texts: Texts = not_in_json()

    def passes(self, tolerance: float = 0.0) -> bool:
        """With references, whether the score held. Without, whether every output did."""
        return self.failure(tolerance) is None

    def failure(self, tolerance: float = 0.0) -> str | None:
        """Why a gate fails, as it also does on a changed file that could not be compared."""
        if self.gain is None and self.moved:
            return "outputs have changed"
        if self.gain is not None and self.gain < -tolerance:
            return "the score got worse"
        if self.changed_but_not_compared:
            return f"{', '.join(self.changed_but_not_compared)} changed and could not be compared"
        return None

    def rows(self) -> Sequence[EditedRule]:
        return self.rules

    def document(self) -> Document:
        moved_by = {rule: _moved_by(rule) for rule in self.rules}
        losses = [rule for rule in self.rules if (rule.gain or 0) < 0][:_RULES_TO_FIX]
        fixes = [
            Fix("Rules", Code(rule.id), _evidence(rule), moved_by[rule], example=_summary(rule))
            for rule in losses
        ]
        notes = unreferenced_notes(self.unreferenced)
        if others := [n for n in self.not_compared if n not in self.changed_but_not_compared]:
            notes.append(
                f"Not compared, because git does not hold them at {self.since}: "
                f"{', '.join(others)}."
            )
        return Document(
            f"What moved in {self.pair} since {self.since}",
            [Section("edits", "What moved", list(self._edits(moved_by)))],
            findings=list(self._findings()),
            fixes=fixes,
            notes=notes,
            texts=[self.texts],
        )

    def _findings(self) -> Iterator[Text]:
        kinds = sorted(Counter(rule.change for rule in self.rules).items())
        edits = ", ".join(f"{counted(count, 'rule')} {kind}" for kind, count in kinds)
        moved = Selection("Moved segments", [segment.line for segment in self.moved])
        yield [
            f"Since {self.since}: {edits or 'no rule edited'}. ",
            linked(f"{len(self.moved):,} of {counted(self.segments, 'segment')}", moved),
            " moved.",
        ]
        if self.changed_but_not_compared:
            yield (
                f"Changed but not compared: {', '.join(self.changed_but_not_compared)}. Transect "
                f"does not read such a file, or git does not hold it at {self.since}."
            )
        if self.metric and self.gain is not None:
            yield (
                f"{metric_label(self.metric)} went from {self.score_before:.4f} to "
                f"{self.score:.4f}, a gain of {format_gain(self.gain)}."
            )
        if lines := [segment.line for segment in self.moved if not segment.rules]:
            unexplained = linked(
                counted(len(lines), "segment"), Selection("Moved by no rule", lines)
            )
            files = f" Edited files: {', '.join(self.files)}." if self.files else ""
            yield [unexplained, f" moved through {_NO_RULE}.{files}"]

    def _edits(self, moved_by: Mapping[EditedRule, Selection]) -> Iterator[Block]:
        rows: Rows = [
            [
                linked(Code(rule.id), segments),
                rule.change,
                linked(f"{rule.segments:,}", segments),
                *([] if rule.gain is None else [gain_cell(rule.gain)]),
                _summary(rule),
            ]
            for rule, segments in moved_by.items()
        ]
        counts = numbers("Segments") if self.gain is None else numbers("Segments", "Gain")
        if rows:
            columns: Columns = ["Rule", "Edit", *counts, Column("What it is", minor=True)]
            is_long = len(rows) > _ROWS_AT_FIRST
            yield Table(columns, rows, "Edited rules", first=_ROWS_AT_FIRST, searchable=is_long)
        for segment in self.moved[:_EXAMPLES]:
            cause = Code(", ".join(segment.rules)) if segment.rules else _NO_RULE
            outputs = {"Before": segment.before, "After": segment.after}
            caption = [f"Line {segment.line}, moved by ", cause]
            yield example(self.texts, segment.line, caption, outputs)
        if self.metric and self.signature:
            yield signature_line(self.metric, self.signature)


def _moved_by(rule: EditedRule) -> Selection:
    listing = rule.text
    if rule.change == Change.CHANGED:
        listing = f"Was, at {rule.old_id}:\n{rule.old_text}\n\nIs now:\n{rule.text}"
    return Selection(f"Moved by {rule.id} ({rule.change})", rule.lines, listing=listing)


def _evidence(rule: EditedRule) -> str:
    moved = counted(rule.segments, "segment")
    return f"{rule.change}; moved {moved}, for a gain of {format_gain(rule.gain or 0)}"


def _summary(rule: EditedRule) -> Quote:
    return Quote(shortened(rule.summary))
