"""How systems differ on the same items: exact tests, and what broke or was fixed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from transect.methods.suites.items import Phenomenon
from transect.methods.suites.tree import Node
from transect.methods.suites.verdicts import Verdict, Verdicts
from transect.stats.corrections import holm
from transect.stats.resampling import ALPHA
from transect.stats.signs import sign_test_p


@dataclass(frozen=True)
class PairedTest:
    phenomenon: Phenomenon
    baseline: str
    system: str
    items: int
    """Those decided for both systems."""
    wins: int
    """Items that `system` passes and `baseline` fails."""
    losses: int
    p: float
    p_adjusted: float = 1.0

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted < ALPHA


@dataclass(frozen=True)
class Changes:
    """Item ids, against the first system."""

    broke: tuple[str, ...]
    fixed: tuple[str, ...]
    unsettled: tuple[str, ...]
    """The output changed, and one of the two is open."""


def paired_tests(root: Node, found: Verdicts, fewest_items: int) -> list[PairedTest]:
    """Two families, each corrected by Holm's method.

    On the whole suite every pair of systems is tested. On phenomena each system is tested against
    the first, since correcting for every pair at every node would leave nothing to find.
    """
    pairs = list(combinations(range(len(found.systems)), 2))
    against_first = [pair for pair in pairs if pair[0] == 0]
    # An only child has its parent's items, so its test would be the same one again.
    nodes = [c for n in root.walk() for c in n.children.values() if len(c.items) < len(n.items)]
    families = (
        list(_tests(root, found, pairs, fewest_items)),
        [test for node in nodes for test in _tests(node, found, against_first, fewest_items)],
    )
    return [
        replace(test, p_adjusted=adjusted)
        for family in families
        for test, adjusted in zip(family, holm([t.p for t in family]).tolist(), strict=True)
    ]


def _tests(
    node: Node, found: Verdicts, pairs: Sequence[tuple[int, int]], fewest_items: int
) -> Iterator[PairedTest]:
    verdicts = found.verdicts[:, node.items]
    passed, failed = verdicts == Verdict.PASSED.value, verdicts == Verdict.FAILED.value
    decided = passed | failed
    for first, second in pairs:
        items = int(np.count_nonzero(decided[first] & decided[second]))
        if items >= fewest_items:
            wins = int(np.count_nonzero(failed[first] & passed[second]))
            losses = int(np.count_nonzero(passed[first] & failed[second]))
            names = found.systems[first], found.systems[second]
            yield PairedTest(
                node.phenomenon, *names, items, wins, losses, sign_test_p(wins, losses)
            )


def changes(found: Verdicts, system: int) -> Changes:
    def ids(chosen: NDArray[np.bool_]) -> tuple[str, ...]:
        return tuple(found.suite.items[position].id for position in np.flatnonzero(chosen).tolist())

    before, after = found.verdicts[0], found.verdicts[system]
    texts = zip(found.outputs[0], found.outputs[system], strict=True)
    differs = np.array([old != new for old, new in texts])
    return Changes(
        broke=ids((before == Verdict.PASSED) & (after == Verdict.FAILED)),
        fixed=ids((before == Verdict.FAILED) & (after == Verdict.PASSED)),
        unsettled=ids(differs & ((before == Verdict.OPEN) | (after == Verdict.OPEN))),
    )
