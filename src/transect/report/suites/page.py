"""A suite's results as HTML, leading from the charts down to the sentences."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from markupsafe import Markup

from transect.corpus.output import require_report_folder
from transect.corpus.tables import write_table
from transect.corpus.text import PathLike
from transect.methods.suites.differences import PairedTest
from transect.methods.suites.items import Phenomenon, phenomenon_name
from transect.methods.suites.results import SuiteResult
from transect.report.page import render_page, write_report_folder
from transect.report.suites import tables
from transect.report.suites.data import VERDICT_HEADINGS, suite_json, verdict_rows
from transect.report.suites.findings import suite_findings
from transect.report.suites.radar import RADIUS, radar

_MOST_ROWS_AT_FIRST = 45


def suite_fragment(result: SuiteResult) -> Markup:
    """The whole report below its title, with its own style and script, for any page."""
    from transect.report.charts import PALETTE

    nodes = list(result.tree.walk())
    details = [tables.differences_table, tables.lengths_table, tables.averages_table]
    numbers = {node.phenomenon: number for number, node in enumerate(nodes)}
    return Markup(
        render_page(
            "suites/body.html",
            result=result,
            suite=result.verdicts.suite,
            nodes=nodes,
            numbers=numbers,
            is_folded=len(nodes) > _MOST_ROWS_AT_FIRST,
            headline=tables.headline_tables(result),
            details=[t for make in (*details, tables.basis_table) if (t := make(result)).rows],
            marks={(t.phenomenon, t.system): t for t in result.tests if _is_marked(result, t)},
            radar=radar(result),
            radius=RADIUS,
            palette=PALETTE,
            tables=tables,
            phenomenon_name=phenomenon_name,
            sentences=_sentences(result, numbers),
        )
    )


def suite_page(result: SuiteResult) -> str:
    return render_page(
        "suites/page.html",
        suite=result.verdicts.suite,
        findings=suite_findings(result),
        body=suite_fragment(result),
    )


def write_suite_report(result: SuiteResult, folder: PathLike) -> None:
    require_report_folder(folder, "verdicts.csv")
    write_report_folder(folder, suite_page(result), suite_json(result))
    write_table(Path(folder, "verdicts.csv"), VERDICT_HEADINGS, verdict_rows(result))


def _is_marked(result: SuiteResult, test: PairedTest) -> bool:
    return test.is_significant and test.baseline == result.systems[0].name


def _sentences(result: SuiteResult, numbers: Mapping[Phenomenon, int]) -> dict[str, Any]:
    """What the script lists. An output that several systems share is there once."""
    found = result.verdicts
    verdicts, bases = found.verdicts.T.tolist(), found.bases.T.tolist()
    labels = result.model.verdicts.T.tolist() if result.model else None
    items = []
    for at, item in enumerate(found.suite.items):
        texts = [outputs[at] for outputs in found.outputs]
        distinct = {text: system for system, text in enumerate(texts)}
        outputs = [
            [text, verdicts[at][system], bases[at][system], labels and labels[at][system]]
            for text, system in distinct.items()
        ]
        made = list(map(list(distinct).index, texts))
        translation = item.target(found.language).translation
        subject = [item.id, numbers[item.phenomenon], item.source, item.asked, translation]
        items.append([*subject, outputs, made])
    return {
        "systems": found.systems,
        "languages": [found.suite.source_language, found.language],
        "bases": list(tables.BASIS_NAMES.values()),
        "items": items,
    }
