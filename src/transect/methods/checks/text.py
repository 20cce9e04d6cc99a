"""The findings for people at a terminal, with the words marked."""

from collections import Counter
from collections.abc import Iterator, Sequence

from transect.methods.checks.findings import Finding, Findings, Side, SystemChecks
from transect.methods.checks.term_accuracy import term_tables
from transect.report.document_text import blocks_text
from transect.report.numbers import counted
from transect.report.segments import TEST_SET
from transect.report.terminal import printable, text_table
from transect.screening.faults import KINDS

_CONTEXT = 50
_LONGEST_MARK = 240
_PLAIN_MARK = "⟦{}⟧"
_COLOURED_MARKS = {"error": "\x1b[1;4;31m{}\x1b[0m", "warning": "\x1b[1;4;33m{}\x1b[0m"}


def findings_text(
    checks: Findings, colour: bool = False, most: int | None = None, advice: str = ""
) -> str:
    """Errors, then warnings, then the counts. `most` limits each system's findings of one kind.

    `advice` says how to see those beyond it. With 0, only the counts are given.
    """
    blocks, hidden = [], 0
    for severity in ("error", "warning"):
        shown = dict.fromkeys(KINDS, 0)
        for system in checks.systems:
            # A project may have fifty files that each lack translations.
            if severity == "error" or not system.units:
                shown = dict.fromkeys(KINDS, 0)
            for finding in system.findings:
                if finding.severity != severity:
                    continue
                shown[finding.kind] += 1
                if most is None or shown[finding.kind] <= most:
                    blocks.append("\n".join(_finding_lines(system, finding, colour)))
                else:
                    hidden += 1
    closing = [*map(printable, checks.notes), verdict(checks)]
    if hidden and most:
        closing.insert(0, f"{hidden:,} more of the same kinds are not shown. {advice}".rstrip())
    terms = blocks_text(term_tables(checks.systems, [TEST_SET] * len(checks.systems)))
    return "\n\n".join([*blocks, _counts_table(checks.systems), *terms, "\n".join(closing)])


def verdict(checks: Findings) -> str:
    errors = sum(len(system.errors) for system in checks.systems)
    warnings = sum(len(system.warnings) for system in checks.systems)
    checked = sum(system.checked for system in checks.systems)
    accepted = sum(system.accepted for system in checks.systems)
    counts = f"{counted(errors, 'error')} and {counted(warnings, 'warning')}"
    besides = f", besides {accepted:,} accepted in the baseline" if accepted else ""
    return f"{counts} in {counted(checked, 'translation')}{besides}."


def place(system: SystemChecks, finding: Finding) -> str:
    """`FILE:LINE` where there is a line, which editors and terminals can follow."""
    if finding.file and finding.line:
        where = f"{finding.file}:{finding.line}"
    else:
        where = f"{system.name}, segment {finding.segment}"
    return f"{where} ({finding.id})" if finding.id else where


def excerpt(finding: Finding, side: Side) -> list[tuple[str, bool]]:
    """The marked words with a little of their context, in pieces as `Finding.marked` gives."""
    pieces = finding.marked(side)
    if len(pieces) == 1:
        return [(_shortened(pieces[0][0], _LONGEST_MARK // 2, _CONTEXT), pieces[0][1])]
    return [
        (
            _shortened(text, _LONGEST_MARK - _CONTEXT, _CONTEXT)
            if is_marked
            else _shortened(text, _CONTEXT if at else 0, _CONTEXT if at < len(pieces) - 1 else 0),
            is_marked,
        )
        for at, (text, is_marked) in enumerate(pieces)
    ]


def marked_text(finding: Finding, side: Side, colour: bool = False) -> str:
    mark = _COLOURED_MARKS[finding.severity] if colour else _PLAIN_MARK
    return "".join(
        mark.format(printable(text)) if is_marked else printable(text)
        for text, is_marked in excerpt(finding, side)
    )


def _shortened(text: str, head: int, tail: int) -> str:
    if len(text) <= head + tail + 10:
        return text
    return f"{text[:head]}…{text[len(text) - tail :]}"


def _finding_lines(system: SystemChecks, finding: Finding, colour: bool) -> Iterator[str]:
    heading = f"{place(system, finding)}: {finding.severity} [{finding.kind}] {finding.message}"
    yield printable(heading)
    if finding.source:
        yield f"  source: {marked_text(finding, 'source', colour)}"
    if finding.output.strip():
        yield f"  output: {marked_text(finding, 'output', colour)}"


def _languages_table(systems: Sequence[SystemChecks]) -> str:
    by_language: dict[str, list[SystemChecks]] = {}
    for system in systems:
        language = system.units and system.units.language
        by_language.setdefault(language or system.name, []).append(system)
    rows = []
    for language, files in by_language.items():
        units = [file.units for file in files if file.units]
        errors = Counter(finding.kind for file in files for finding in file.errors)
        counts = (
            len(files),
            sum(file.checked for file in files),
            sum(len(each.missing) for each in units),
            sum(len(each.surplus) for each in units),
            sum(len(each.fuzzy) for each in units),
            errors.total(),
            sum(len(file.warnings) for file in files),
        )
        kinds = ", ".join(f"{kind} {n:,}" for kind, n in errors.most_common())
        rows.append((language, *(f"{count:,}" for count in counts), kinds))
    numbers = ("Files", "Checked", "Missing", "Surplus", "Fuzzy", "Errors", "Warnings")
    return text_table(("Language", *numbers, "Errors by kind"), rows, "<>>>>>>>")


def _counts_table(systems: Sequence[SystemChecks]) -> str:
    if all(system.units for system in systems):
        return _languages_table(systems)
    rows = [
        (
            system.name,
            f"{system.source_language or '?'}-{system.target_language or '?'}",
            f"{system.checked:,}",
            f"{len(system.errors):,}",
            f"{len(system.warnings):,}",
            ", ".join(f"{kind} {n:,}" for kind, n in system.counts("error").most_common()),
        )
        for system in systems
    ]
    headings = ("System", "Languages", "Checked", "Errors", "Warnings", "Errors by kind")
    return text_table(headings, rows, "<<>>>")
