"""The findings for other programs: JSON, a reviewers' table, JUnit XML and GitHub annotations."""

import re
from collections.abc import Iterator
from typing import Any

from transect.corpus.output import sealed, write_text
from transect.corpus.text import PathLike
from transect.methods.checks.findings import Finding, Findings, Side, SystemChecks
from transect.methods.checks.rates import ErrorRates
from transect.methods.checks.term_accuracy import term_accuracies
from transect.methods.checks.text import marked_text, place
from transect.report.jsondata import plain
from transect.report.terminal import printable

_COLUMNS = (
    *("system", "file", "line", "segment", "id", "kind", "severity", "message"),
    *("source", "output", "marked_in_source", "marked_in_output"),
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def findings_data(checks: Findings, rates: ErrorRates) -> dict[str, Any]:
    terms = term_accuracies(checks.systems)
    systems = [
        {
            "name": system.name,
            "checked": system.checked,
            "errors": len(system.errors),
            "warnings": len(system.warnings),
            "accepted": system.accepted,
            "source_language": system.source_language,
            "target_language": system.target_language,
            "terms": plain(terms[system.name]),
            **({"units": plain(system.units)} if system.units else {}),
            "per_1000": plain(rates.rates[system.name]),
            "findings": plain(system.findings),
        }
        for system in checks.systems
    ]
    return {
        "passed": checks.passed,
        "systems": systems,
        "changes": plain(rates.changes),
        "notes": list(checks.notes),
    }


def findings_rows(checks: Findings) -> Iterator[dict[str, Any]]:
    """A row for each finding."""
    for system in checks.systems:
        for each in system.findings:
            cells = (
                *(system.name, each.file, each.line, each.segment, each.id),
                *(each.kind, each.severity, each.message, each.source, each.output),
                *(_marked_words(each, "source"), _marked_words(each, "output")),
            )
            yield dict(zip(_COLUMNS, cells, strict=True))


def _marked_words(finding: Finding, side: Side) -> str:
    return " … ".join(text for text, is_marked in finding.marked(side) if is_marked)


def write_review_table(checks: Findings, path: PathLike) -> None:
    """A row for each finding, errors first, with empty columns for the reviewer."""
    from transect.corpus.tables import write_table

    records = sorted(findings_rows(checks), key=lambda record: record["severity"])
    rows = ([*record.values(), "", ""] for record in records)
    write_table(path, (*_COLUMNS, "confirmed", "comment"), rows)


def write_junit(checks: Findings, path: PathLike) -> None:
    """A suite for each system and a case for each finding. Errors fail, and warnings pass."""
    from lxml import etree

    def add(parent: Any, tag: str, text: str | None = None, **attributes: object) -> Any:
        known = {k: printable(str(v)) for k, v in attributes.items() if v is not None}
        child = etree.SubElement(
            parent, tag, {k: _NOT_IN_XML.sub(" ", v) for k, v in known.items()}
        )
        child.text = text and _NOT_IN_XML.sub(" ", text)
        return child

    root = etree.Element("testsuites", name="transect check")
    for system in checks.systems:
        cases, failures = len(system.findings) + 1, len(system.errors)
        suite = add(root, "testsuite", name=system.name, tests=cases, failures=failures, errors=0)
        # CI servers treat a report with no cases as a broken run.
        add(suite, "testcase", classname=system.name, name="checks ran")
        for finding in system.findings:
            name = f"{place(system, finding)} {finding.kind}: {finding.message}"
            where = {"file": finding.file, "line": finding.line}
            case = add(suite, "testcase", None, classname=system.name, name=name, **where)
            if finding.severity == "error":
                add(case, "failure", _detail(finding), type=finding.kind, message=finding.message)
            else:
                add(case, "system-out", f"warning: {_detail(finding)}")
    xml = etree.tostring(root, encoding="unicode", pretty_print=True)
    write_text(path, sealed(f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}'))


def github_annotations(checks: Findings) -> Iterator[str]:
    """Workflow commands, errors first, since GitHub shows only the first few of a step."""
    for severity in ("error", "warning"):
        for system in checks.systems:
            for finding in system.findings:
                if finding.severity == severity:
                    yield _annotation(system, finding)


def _annotation(system: SystemChecks, finding: Finding) -> str:
    properties = {
        "file": finding.file,
        "line": finding.line,
        "title": f"{finding.kind}: {place(system, finding)}",
    }
    listed = ",".join(
        f"{name}={_escaped(printable(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value is not None
    )
    return f"::{finding.severity} {listed}::{_escaped(_detail(finding))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _detail(finding: Finding) -> str:
    source, output = marked_text(finding, "source"), marked_text(finding, "output")
    return f"{printable(finding.message)}\nsource: {source}\noutput: {output}"
