"""The tables that the page and the terminal both show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from transect.methods.suites.accuracy import Accuracy, Tally
from transect.methods.suites.comprehension import Comprehension
from transect.methods.suites.items import phenomenon_name
from transect.methods.suites.results import SuiteResult
from transect.methods.suites.verdicts import Basis
from transect.report.numbers import format_p
from transect.report.terminal import text_table
from transect.stats.estimate import format_interval

NOTHING = "–"


@dataclass(frozen=True)
class Grid:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1
    """The columns after these hold numbers."""

    def text(self) -> str:
        align = ("<" * self.text_columns).ljust(len(self.headings), ">")
        return text_table(self.headings, self.rows, align)


def percent(share: float, digits: int = 1) -> str:
    return NOTHING if math.isnan(share) else f"{share:.{digits}%}"


def span(low: float, high: float) -> str:
    return format_interval(low, high, 1, percent=True)


def decimal(value: float) -> str:
    return NOTHING if math.isnan(value) else f"{value:.2f}"


def with_interval(accuracy: Accuracy | None) -> str:
    if accuracy is None or math.isnan(accuracy.value):
        return NOTHING
    return accuracy.text(1, percent=True)


def summary_table(result: SuiteResult) -> Grid:
    rows = [
        [
            system.name,
            *_counts(system.tally),
            with_interval(system.tally.accuracy),
            span(system.tally.accuracy.at_least, system.tally.accuracy.at_most),
        ]
        for system in result.systems
    ]
    headings = ["System", "Passed", "Failed", "Open", "Accuracy (95% interval)", "Bounds"]
    note = (
        "Accuracy is among decided items. The bounds are for all items: "
        "if every open one failed, and if every one passed."
    )
    return Grid("Accuracy", headings, rows, note)


def averages_table(result: SuiteResult) -> Grid:
    kinds = {"macro": "Macro, by leaf"}
    if len(result.tree.leaves()) > len(result.tree.children) > 1:
        kinds["macro_of_children"] = "Macro, by top level"
    if result.systems[0].overall.weighted:
        kinds["weighted"] = "Weighted by frequency"
    rows = [
        [system.name, *(with_interval(getattr(system.overall, kind)) for kind in kinds)]
        for system in result.systems
    ]
    note = "A macro average gives each phenomenon the same weight, however many items it has."
    return Grid("Averages", ["System", *kinds.values()], rows, note)


def basis_table(result: SuiteResult) -> Grid:
    bases = [basis for basis in Basis if any(system.bases[basis] for system in result.systems)]
    rows = [[s.name, *(f"{s.bases[basis]:,}" for basis in bases)] for s in result.systems]
    return Grid(
        "Where the verdicts come from", ["System", *map(BASIS_NAMES.__getitem__, bases)], rows
    )


BASIS_NAMES = {
    Basis.PERSON: "Judged by people",
    Basis.PATTERN: "Decided by pattern",
    Basis.NO_EVIDENCE: "Not yet judged",
    Basis.PEOPLE_DISAGREE: "People disagree",
    Basis.BOTH_PATTERNS_MATCH: "Both patterns match",
    Basis.NO_OUTPUT: "No output",
}


def changes_table(result: SuiteResult) -> Grid:
    baseline = result.systems[0].name
    overall = {t.system: t for t in result.tests if not t.phenomenon and t.baseline == baseline}
    rows = [
        [
            system.name,
            *(f"{len(ids):,}" for ids in (moved.fixed, moved.broke, moved.unsettled)),
            format_p(overall[system.name].p_adjusted) if system.name in overall else NOTHING,
        ]
        for system in result.systems
        if (moved := system.changes)
    ]
    headings = ["System", "Fixed", "Broke", "Changed but open", "Adjusted p"]
    note = "Exact paired tests on items decided for both, corrected for every pair of systems."
    if len(overall) < len(rows):
        note += f" A pair with fewer than {result.fewest_items} such items is not tested."
    return Grid(f"Against {baseline}", headings, rows, note)


def differences_table(result: SuiteResult) -> Grid:
    """Phenomena on which a system differs from the first beyond chance."""
    tests = [test for test in result.tests if test.phenomenon]
    rows = [
        [
            phenomenon_name(test.phenomenon),
            test.system,
            "better" if test.wins > test.losses else "worse",
            *(f"{count:,}" for count in (test.wins, test.losses, test.items)),
            format_p(test.p_adjusted),
        ]
        for test in sorted(tests, key=lambda test: test.p)
        if test.is_significant
    ]
    headings = ["Phenomenon", "System", "Is", "Fixed", "Broke", "Items", "Adjusted p"]
    note = (
        f"Holm's correction covers all {len(tests):,} tests. A phenomenon with fewer than "
        f"{result.fewest_items} items decided for both systems is described but not tested."
    )
    title = f"Differences from {result.systems[0].name} beyond chance"
    return Grid(title, headings, rows, note, text_columns=3)


def lengths_table(result: SuiteResult) -> Grid:
    headings = [f"{b.label} ({b.tally.items:,})" for b in result.systems[0].lengths]
    rows = [[s.name, *(short_cell(bucket.tally) for bucket in s.lengths)] for s in result.systems]
    note = "The number of items is in brackets. Long and short sentences test different phenomena."
    return Grid("By sentence length", ["System", *headings], rows, note)


def short_cell(tally: Tally) -> str:
    share = percent(tally.accuracy.value, 0)
    return f"{share} ({tally.open:,} open)" if tally.open else share


def estimates_table(result: SuiteResult) -> Grid:
    rows = [
        [s.name, percent(e.value), span(e.low, e.high), f"{e.sampled:,}", f"{e.unknown:,}"]
        for s in result.systems
        if (e := s.estimate)
    ]
    headings = ["System", "Estimate", "95% interval", "Sampled", "Still unknown"]
    note = "The interval allows for any verdict on the items that are still unknown."
    return Grid("The whole suite, estimated from the sample", headings, rows, note)


def model_table(result: SuiteResult) -> Grid:
    rows = []
    for system in result.systems:
        if labelled := system.model_labelled:
            own = system.tally
            joined = Tally(
                own.passed + labelled.passed, own.failed + labelled.failed, labelled.open
            )
            rows.append([system.name, *_counts(labelled), percent(joined.accuracy.value)])
    note = "These labels are in no other figure. No output was judged by both people and the model."
    if result.model and result.model.compared:
        note = (
            "These labels are in no other figure. The model agrees with people on "
            f"{percent(result.model.agreement)} of {result.model.compared:,} outputs "
            f"(kappa {decimal(result.model.kappa)})."
        )
    headings = ["System", "Passed", "Failed", "Unanswered", "Accuracy with them"]
    return Grid("Open items, model-labelled", headings, rows, note)


def comprehension_table(scores: Mapping[str, Comprehension]) -> Grid:
    is_paired = any(score.pairs for score in scores.values())
    rows = [
        [
            name,
            *(f"{n:,.1f}".removesuffix(".0") for n in (score.good, score.middling, score.bad)),
            f"{score.mean:.2f} ({format_interval(score.low, score.high)})",
            *([f"{decimal(score.correlation)} (of {score.pairs:,})"] if is_paired else []),
        ]
        for name, score in scores.items()
    ]
    headings = ["System", "Good", "Middling", "Bad", "Mean (95% interval)"]
    headings += ["Correlation with yes/no"] if is_paired else []
    return Grid("Comprehension", headings, rows, "Good is worth 10 points, middling 5 and bad 0.")


def headline_tables(result: SuiteResult) -> list[Grid]:
    """Those that have rows."""
    understood = {s.name: s.comprehension for s in result.systems if s.comprehension}
    tables = [
        summary_table(result),
        estimates_table(result),
        model_table(result),
        comprehension_table(understood),
        changes_table(result),
    ]
    return [table for table in tables if table.rows]


def _counts(tally: Tally) -> list[str]:
    return [f"{count:,}" for count in (tally.passed, tally.failed, tally.open)]
