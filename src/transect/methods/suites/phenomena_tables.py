"""Accuracy by phenomenon: each system's weakest, a heat map, a radar and a terminal's tree."""

from collections.abc import Iterator, Mapping, Sequence

from transect.methods.suites.accuracy import Level
from transect.methods.suites.browsing import Links
from transect.methods.suites.items import phenomenon_name, short_name
from transect.methods.suites.scores import SuiteScores, SystemResult
from transect.methods.suites.tables import percent, short_cell, wording_mark, wording_note
from transect.methods.suites.tree import Node
from transect.methods.suites.verdicts import Verdict
from transect.report.document import (
    Bar,
    Block,
    Cell,
    Column,
    Columns,
    Link,
    Quote,
    Radar,
    Row,
    Rows,
    Table,
    Text,
    joined,
    numbers,
)

_FEWEST_SPOKES = 3
_MOST_SPOKES = 16
_ROWS_OF_FIGURE = 8
_COLUMNS_IN_TERMINAL = 4
_ROWS_IN_TERMINAL = 45


def weak_places(system: str, levels: Sequence[Level], links: Links) -> list[Text]:
    """`Idioms (3 of 4)`, leading to the failures."""
    return [
        [_failures(system, level, links), f" ({level.tally.failed:,} of {level.tally.decided:,})"]
        for level in levels
    ]


def _failures(system: str, level: Level, links: Links) -> Link:
    failed = links.with_verdict(system, Verdict.FAILED, level.phenomenon)
    return Link(Quote(short_name(level.phenomenon)), failed, system)


def weakest_table(
    ranked: Sequence[SystemResult], weakest: Mapping[str, Sequence[Level]], links: Links
) -> Table:
    rows: Rows = [
        [
            system.name,
            f"{system.tally.passed:,} of {system.tally.decided:,}",
            joined(weak_places(system.name, weakest[system.name], links), ", ") or "None shown",
        ]
        for system in ranked
    ]
    columns: Columns = ["System", *numbers("Passes", minor=True), "Fails most clearly at"]
    return Table(columns, rows, "Each system's weakest phenomena", first=_ROWS_OF_FIGURE)


def lowest_chart(scores: SuiteScores, system: SystemResult, links: Links) -> Table | None:
    leaves = (system.levels[node.phenomenon] for node in scores.tree.walk() if not node.children)
    failing = [level for level in leaves if level.tally.failed and level.phenomenon]
    failing.sort(key=lambda level: level.tally.accuracy.high)
    rows: Rows = []
    for level in failing[:_ROWS_OF_FIGURE]:
        tally, share = level.tally, level.tally.accuracy
        bar = Bar(100 * share.value, 100 * share.low, 100 * share.high)
        passes = f"{tally.passed:,} of {tally.decided:,}"
        rows.append([_failures(system.name, level, links), bar, passes])
    columns: Columns = ["Phenomenon", Column("", from_zero=True), *numbers("Passes")]
    return (
        Table(columns, rows, "Lowest accuracy, in per cent, with 95% intervals") if rows else None
    )


def phenomena_blocks(scores: SuiteScores, links: Links) -> Iterator[Block]:
    yield _heat_map(scores, links)
    spokes = _spokes(scores.tree)
    if len(spokes) >= _FEWEST_SPOKES and any(system.tally.decided for system in scores.systems):
        names = [links.items(Quote(node.phenomenon[-1]), node.phenomenon) for node in spokes]
        shapes = [
            (system.name, [_share(system.levels[node.phenomenon]) for node in spokes])
            for system in scores.systems
        ]
        yield Radar("Accuracy, from none at the centre to all at the rim", names, shapes)


def _share(level: Level) -> float | None:
    return level.tally.accuracy.value if level.tally.decided else None


def _heat_map(scores: SuiteScores, links: Links) -> Table:
    first = scores.systems[0].name
    marks = {
        (test.phenomenon, test.system): (" ▲" if test.wins > test.losses else " ▼")
        + wording_mark(test)
        for test in scores.tests
        if test.is_significant and test.baseline == first
    }

    def cell(system: str, level: Level) -> Cell:
        tally, share = level.tally, _share(level)
        shown = Verdict.FAILED if tally.failed else Verdict.OPEN if tally.open else Verdict.PASSED
        text = percent(share, 0).rstrip("%") + ("*" if tally.open and tally.decided else "")
        text += marks.get((level.phenomenon, system), "")
        return Cell(
            Link(text, links.with_verdict(system, shown, level.phenomenon), system),
            f"{tally.passed:,} passed, {tally.failed:,} failed, {tally.open:,} open",
            None if share is None else 2 * share - 1,
        )

    rows = [
        Row(
            [
                Quote(phenomenon_name(node.phenomenon[-1:])),
                links.items(f"{len(node.items):,}", node.phenomenon),
                *(cell(system.name, system.levels[node.phenomenon]) for system in scores.systems),
            ],
            depth=max(len(node.phenomenon) - 1, 0),
        )
        for node in scores.tree.walk()
    ]
    note = (
        "Per cent passed among decided items; * marks that others are still open. "
        "A figure leads to its failures, if it has any."
    )
    if scores.systems[1:]:
        note += (
            f" ▲ and ▼ mark a difference from {first} beyond chance; phenomena with fewer than "
            f"{scores.fewest_items} decided items are not tested."
        ) + wording_note(test for test in scores.tests if test.baseline == first)
    return Table(["Phenomenon", *numbers("Items", *scores.verdicts.systems)], rows, note=note)


def _spokes(root: Node) -> list[Node]:
    """Open the largest branches while their children fit. Of too many, keep the largest."""
    nodes = list(root.children.values())
    while opening := [
        node
        for node in nodes
        if node.children and not node.own and len(nodes) < _MOST_SPOKES // 2
        if len(nodes) < _FEWEST_SPOKES or len(nodes) + len(node.children) <= _MOST_SPOKES + 1
    ]:
        at = nodes.index(min(opening, key=lambda node: (len(node.phenomenon), -len(node.items))))
        nodes[at : at + 1] = nodes[at].children.values()
    largest = sorted(nodes, key=lambda node: -len(node.items))[:_MOST_SPOKES]
    return [node for node in nodes if node in largest]


def tree_table(scores: SuiteScores, depth: int | None) -> Table:
    """By default, as many levels as fit a screen, and none for many systems."""
    nodes = list(scores.tree.walk())[1:]
    if depth is None:
        beyond = sorted(len(node.phenomenon) for node in nodes)[_ROWS_IN_TERMINAL:]
        depth = max(1, beyond[0] - 1) if beyond else len(nodes)
        depth = depth if len(scores.systems) <= _COLUMNS_IN_TERMINAL else 0
    rows = [
        Row(
            [
                node.phenomenon[-1],
                f"{len(node.items):,}",
                *(short_cell(system.levels[node.phenomenon].tally) for system in scores.systems),
            ],
            depth=len(node.phenomenon) - 1,
        )
        for node in nodes
        if len(node.phenomenon) <= depth
    ]
    return Table(["Phenomenon", *numbers("Items", *scores.verdicts.systems)], rows, "By phenomenon")
