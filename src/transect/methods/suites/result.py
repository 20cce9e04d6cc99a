"""The result of `run_suite`, and its report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transect.corpus.tables import write_table
from transect.corpus.text import PathLike
from transect.methods.suites import phenomena_tables, tables
from transect.methods.suites.accuracy import Level
from transect.methods.suites.browsing import Links, suite_texts
from transect.methods.suites.findings import best_first, suite_findings
from transect.methods.suites.items import phenomenon_name, short_name
from transect.methods.suites.json_data import VERDICT_HEADINGS, suite_json, verdict_rows
from transect.methods.suites.scores import SuiteScores, weakest_phenomena
from transect.methods.suites.verdicts import Verdict
from transect.report.document import Block, Document, Fix, PageOnly, Quote, Section, Table
from transect.report.document_text import document_text
from transect.report.jsondata import plain
from transect.report.numbers import counted
from transect.report.result import Result

_ROWS_IN_TERMINAL = 10


@dataclass(frozen=True)
class SuiteResult(SuiteScores, Result):
    def rows(self) -> Iterator[dict[str, Any]]:
        for system in suite_json(self)["systems"]:
            for level in system["phenomena"]:
                place = phenomenon_name(level["phenomenon"])
                yield {"system": system["name"], **level, "phenomenon": place}

    def to_data(self) -> Any:
        return plain(suite_json(self))

    def document(self) -> Document:
        links = Links(self)
        return self._document(links, [PageOnly([*phenomena_tables.phenomena_blocks(self, links)])])

    def to_text(self, top: int | None = _ROWS_IN_TERMINAL, depth: int | None = None) -> str:
        """`depth` is the number of levels of the tree to print."""
        tree = phenomena_tables.tree_table(self, depth)
        is_decided = any(system.tally.decided for system in self.systems)
        return document_text(
            self._document(Links(self), _filled([tree]) if is_decided else []), top
        )

    def write_table(self, path: PathLike) -> None:
        """Write a spreadsheet with the verdict on every output."""
        write_table(path, VERDICT_HEADINGS, verdict_rows(self))

    def _document(self, links: Links, by_phenomenon: Sequence[Block]) -> Document:
        suite, ranked, weakest = self.verdicts.suite, best_first(self), weakest_phenomena(self)
        figure = phenomena_tables.lowest_chart(self, ranked[0], links)
        if ranked[1:] and any(weakest.values()):
            figure = phenomena_tables.weakest_table(ranked, weakest, links)
        understood = {s.name: s.comprehension for s in self.systems if s.comprehension}
        accuracy = [
            tables.summary_table(self, links),
            tables.estimates_table(self),
            tables.model_table(self),
            tables.comprehension_table(understood),
        ]
        changes = [tables.changes_table(self, links), tables.differences_table(self, links)]
        changes.append(tables.broken_table(self))
        details = [tables.averages_table(self), tables.lengths_table(self)]
        details = details if any(system.tally.decided for system in ranked) else []
        return Document(
            f"The suite {suite.name}",
            [
                Section("suite-accuracy", "Accuracy", _filled(accuracy)),
                Section("suite-tree", "By phenomenon", by_phenomenon),
                Section("suite-changes", "Changes", _filled(changes)),
                Section(
                    "suite-details", "Details", [*details, PageOnly([tables.basis_table(self)])]
                ),
            ],
            about=f"{counted(len(suite.items), 'item')} · {counted(len(ranked), 'system')}",
            findings=suite_findings(self, links),
            fixes=list(self._fixes({s.name: weakest[s.name] for s in ranked}, links)),
            figure=figure,
            notes=[Quote(suite.description)] if suite.description else [],
            texts=[suite_texts(self)],
            fixes_of=ranked[0].name if ranked[1:] else None,
        )

    def _fixes(self, weakest: Mapping[str, Sequence[Level]], links: Links) -> Iterator[Fix]:
        suite = self.verdicts.suite
        for system, levels in weakest.items():
            for level in levels:
                failed = links.with_verdict(system, Verdict.FAILED, level.phenomenon)
                shortest = min((suite.items[n - 1].source for n in failed.segments), key=len)
                evidence = f"fails {level.tally.failed:,} of {level.tally.decided:,}"
                name = Quote(short_name(level.phenomenon))
                example = Quote(shortest, suite.source_language)
                yield Fix("Phenomena", name, evidence, failed, system, example)


def _filled(found: Iterable[Table]) -> list[Table]:
    return [table for table in found if table.rows]
