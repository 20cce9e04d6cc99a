"""What a pair's edits have moved, for the terminal and as a page."""

from collections import Counter

from transect.methods.rulebase.changes import Changes
from transect.methods.rulebase.rule_wording import (
    HELPERS,
    example_lines,
    format_gain,
    gist,
    unreferenced_findings,
)
from transect.report.numbers import counted, metric_label
from transect.report.terminal import printable, text_table

NO_RULE = "no rule: a macro, paradigm, list or model"
_ROWS_IN_PAGE = 500


def changes_findings(changes: Changes) -> list[str]:
    kinds = Counter(rule.change for rule in changes.rules)
    edits = ", ".join(f"{counted(count, 'rule')} {kind}" for kind, count in sorted(kinds.items()))
    findings = [
        f"Since {changes.since}: {edits or 'no rule edited'}. "
        f"{len(changes.moved):,} of {counted(changes.segments, 'segment')} moved."
    ]
    if changes.metric and changes.gain is not None:
        findings.append(
            f"{metric_label(changes.metric)} went from {changes.score_before:.4f} to "
            f"{changes.score:.4f}, a gain of {format_gain(changes.gain)}."
        )
    findings += unreferenced_findings(changes.unreferenced)
    if changes.not_compared:
        findings.append(
            f"Not compared, because git does not hold them at {changes.since}: "
            f"{', '.join(changes.not_compared)}."
        )
    if unexplained := sum(not segment.rules for segment in changes.moved):
        files = f" Edited files: {', '.join(changes.files)}." if changes.files else ""
        findings.append(f"{counted(unexplained, 'segment')} moved through {NO_RULE}.{files}")
    return findings


def changes_page(changes: Changes) -> str:
    from transect.report.page import render_page

    return render_page(
        "rulebase/changes.html",
        changes=changes,
        findings=changes_findings(changes),
        words=HELPERS,
        no_rule=NO_RULE,
        most_rows=_ROWS_IN_PAGE,
    )


def changes_text(changes: Changes, top: int = 10) -> str:
    sections = ["\n".join(map(printable, changes_findings(changes)))]
    if shown := changes.rules[:top]:
        rows = [
            (
                r.id,
                r.change,
                r.segments,
                "" if r.gain is None else format_gain(r.gain),
                gist(r.summary, 40),
            )
            for r in shown
        ]
        gain = "" if changes.gain is None else "Gain"
        sections.append(text_table(["Rule", "Edit", "Segments", gain, "What it is"], rows, "<<>>"))
    for segment in changes.moved[:top]:
        cause = printable(", ".join(segment.rules)) or NO_RULE
        sections.append(
            f"Line {segment.line}, moved by {cause}\n"
            + example_lines(
                source=segment.source,
                before=segment.before,
                after=segment.after,
                reference=segment.reference,
            )
        )
    if max(len(changes.rules), len(changes.moved)) > top > 0:
        sections.append(f"These are the first {top}. For more, use --top, --json or --out.")
    return "\n\n".join(sections)
