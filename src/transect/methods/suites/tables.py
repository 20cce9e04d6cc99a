"""A suite's tables by system."""

from collections.abc import Iterable, Mapping, Sequence

from transect.methods.suites.accuracy import Accuracy, Tally
from transect.methods.suites.browsing import BASIS_NAMES, Links
from transect.methods.suites.comprehension import Comprehension
from transect.methods.suites.differences import PairedTest
from transect.methods.suites.items import phenomenon_name
from transect.methods.suites.scores import SuiteScores
from transect.methods.suites.verdicts import Basis, Verdict
from transect.report.document import Bar, Column, Columns, Quote, Rows, Table, numbers
from transect.report.numbers import format_p
from transect.stats.estimate import UNKNOWN, format_interval, format_number

_ROWS_AT_FIRST = 25


def percent(share: float | None, places: int = 1) -> str:
    return format_number(share, places, percent=True)


def summary_table(result: SuiteScores, links: Links) -> Table:
    rows: Rows = []
    for system in result.systems:
        tally, share = system.tally, system.tally.accuracy
        counts = {
            Verdict.PASSED: tally.passed,
            Verdict.FAILED: tally.failed,
            Verdict.OPEN: tally.open,
        }
        rows.append(
            [
                system.name,
                *(links.count(count, system.name, verdict) for verdict, count in counts.items()),
                Bar(100 * share.value, 100 * share.low, 100 * share.high),
                share.text(1, percent=True),
                format_interval(share.at_least, share.at_most, 1, percent=True),
            ]
        )
    columns: Columns = [
        Column("System"),
        *numbers("Passed", minor=True),
        *numbers("Failed", "Open"),
        Column("", minor=True),
        *numbers("Accuracy (95% interval)"),
        *numbers("Bounds", minor=True),
    ]
    note = (
        "Accuracy is among decided items. The bounds are for all items: "
        "if every open one failed, and if every one passed."
    )
    return Table(columns, rows, note=note)


def _by_system(title: str, headings: Sequence[str], rows: Rows, note: str = "") -> Table:
    return Table(["System", *numbers(*headings)], rows, title, note)


def averages_table(result: SuiteScores) -> Table:
    kinds = {"macro": "Macro, by leaf"}
    if len(result.tree.leaves()) > len(result.tree.children) > 1:
        kinds["macro_of_children"] = "Macro, by top level"
    if result.systems[0].overall.weighted:
        kinds["weighted"] = "Weighted by frequency"
    rows: Rows = [
        [system.name, *(_averaged(getattr(system.overall, kind)) for kind in kinds)]
        for system in result.systems
    ]
    note = "A macro average gives each phenomenon the same weight, however many items it has."
    return _by_system("Averages", [*kinds.values()], rows, note)


def _averaged(accuracy: Accuracy | None) -> str:
    return accuracy.text(1, percent=True) if accuracy else UNKNOWN


def basis_table(result: SuiteScores) -> Table:
    bases = [basis for basis in Basis if any(system.bases[basis] for system in result.systems)]
    rows: Rows = [[s.name, *(f"{s.bases[basis]:,}" for basis in bases)] for s in result.systems]
    return _by_system("Where the verdicts come from", [BASIS_NAMES[b] for b in bases], rows)


def changes_table(result: SuiteScores, links: Links) -> Table:
    baseline = result.systems[0].name
    overall = {t.system: t for t in result.tests if not t.phenomenon and t.baseline == baseline}
    rows: Rows = [
        [
            system.name,
            links.changed(system.name, "fixed", moved.fixed),
            links.changed(system.name, "broken", moved.broke),
            links.changed(system.name, "changed but open", moved.unsettled),
            _adjusted_p(overall[system.name]) if system.name in overall else UNKNOWN,
        ]
        for system in result.systems
        if (moved := system.changes)
    ]
    headings = ["Fixed", "Broke", "Changed but open", "Adjusted p"]
    note = "Exact paired tests on items decided for both, corrected for every pair of systems."
    if len(overall) < len(rows):
        note += f" A pair with fewer than {result.fewest_items} such items is not tested."
    return _by_system(f"Against {baseline}", headings, rows, note + wording_note(overall.values()))


def _adjusted_p(test: PairedTest) -> str:
    return format_p(test.p_adjusted) + wording_mark(test)


def wording_mark(test: PairedTest) -> str:
    return "†" if test.rests_on_wordings else ""


def wording_note(tests: Iterable[PairedTest]) -> str:
    if not any(test.rests_on_wordings for test in tests):
        return ""
    return " † Within chance, leaving out the failures that only lack a listed wording."


def differences_table(result: SuiteScores, links: Links) -> Table:
    """Phenomena on which a system differs from the first beyond chance."""
    tests = [test for test in result.tests if test.phenomenon]
    changes = {system.name: system.changes for system in result.systems}
    rows: Rows = [
        [
            Quote(phenomenon_name(test.phenomenon)),
            test.system,
            "better" if test.wins > test.losses else "worse",
            links.changed(test.system, "fixed", moved.fixed, test.phenomenon),
            links.changed(test.system, "broken", moved.broke, test.phenomenon),
            f"{test.items:,}",
            _adjusted_p(test),
        ]
        for test in sorted(tests, key=lambda test: test.p)
        if test.is_significant and (moved := changes[test.system])
    ]
    columns: Columns = ["Phenomenon", "System", "Is", *numbers("Fixed", "Broke")]
    columns += numbers("Items", "Adjusted p", minor=True)
    note = (
        f"Holm's correction covers all {len(tests):,} tests. A phenomenon with fewer than "
        f"{result.fewest_items} items decided for both systems is described but not tested."
    )
    title = f"Differences from {result.systems[0].name} beyond chance"
    return Table(columns, rows, title, note + wording_note(tests), _ROWS_AT_FIRST)


def lengths_table(result: SuiteScores) -> Table:
    headings = [f"{b.label} ({b.tally.items:,})" for b in result.systems[0].lengths]
    rows: Rows = [
        [s.name, *(short_cell(bucket.tally) for bucket in s.lengths)] for s in result.systems
    ]
    note = "The number of items is in brackets. Long and short sentences test different phenomena."
    return _by_system("By sentence length", headings, rows, note)


def short_cell(tally: Tally) -> str:
    share = percent(tally.accuracy.value, 0)
    return f"{share} ({tally.open:,} open)" if tally.open else share


def estimates_table(result: SuiteScores) -> Table:
    rows: Rows = [
        [
            s.name,
            percent(e.value),
            format_interval(e.low, e.high, 1, percent=True),
            f"{e.sampled:,}",
            f"{e.unknown:,}",
        ]
        for s in result.systems
        if (e := s.estimate)
    ]
    headings = ["Estimate", "95% interval", "Sampled", "Still unknown"]
    note = "The interval allows for any verdict on the items that are still unknown."
    return _by_system("The whole suite, estimated from the sample", headings, rows, note)


def model_table(result: SuiteScores) -> Table:
    rows: Rows = []
    for system in result.systems:
        if labelled := system.model_labelled:
            own = system.tally
            joined = Tally(
                own.passed + labelled.passed, own.failed + labelled.failed, labelled.open
            )
            counts = (f"{n:,}" for n in (labelled.passed, labelled.failed, labelled.open))
            rows.append([system.name, *counts, percent(joined.accuracy.value)])
    note = "These labels are in no other figure. No output was judged by both people and the model."
    if result.model and result.model.compared:
        note = (
            "These labels are in no other figure. The model agrees with people on "
            f"{percent(result.model.agreement)} of {result.model.compared:,} outputs "
            f"(kappa {format_number(result.model.kappa)})."
        )
    headings = ["Passed", "Failed", "Unanswered", "Accuracy with them"]
    return _by_system("Open items, model-labelled", headings, rows, note)


def comprehension_table(scores: Mapping[str, Comprehension]) -> Table:
    is_paired = any(score.pairs for score in scores.values())
    rows: Rows = [
        [
            name,
            *(f"{n:,.1f}".removesuffix(".0") for n in (score.good, score.middling, score.bad)),
            f"{score.mean:.2f} ({format_interval(score.low, score.high)})",
            *([f"{format_number(score.correlation)} (of {score.pairs:,})"] if is_paired else []),
        ]
        for name, score in scores.items()
    ]
    headings = ["Good", "Middling", "Bad", "Mean (95% interval)"]
    headings += ["Correlation with yes/no"] if is_paired else []
    return _by_system(
        "Comprehension", headings, rows, "Good is worth 10 points, middling 5 and bad 0."
    )


def broken_table(result: SuiteScores) -> Table:
    """Only between two systems, which are then most likely two versions of one."""
    found = result.verdicts
    rows: Rows = []
    note = ""
    if len(result.systems) == 2 and (changes := result.systems[1].changes):
        positions, languages = (
            found.suite.positions(),
            (found.suite.source_language, found.language),
        )
        for at in map(positions.__getitem__, changes.broke):
            item = found.suite.items[at]
            texts = map(Quote, (item.source, found.outputs[1][at] or ""), languages)
            lacks = found.bases[1, at] == Basis.NO_WORDING
            rows.append([f"{item.id} †" if lacks else item.id, *texts])
            note = "† Only lacks a listed wording, and may be right." if lacks else note
    return Table(["Item", "Source", "Now"], rows, "What broke", note, _ROWS_AT_FIRST)
