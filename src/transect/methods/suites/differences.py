"""How systems differ on the same items: exact tests, and what broke or was fixed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from transect.methods.suites.items import Phenomenon
from transect.methods.suites.tree import Node
from transect.methods.suites.verdicts import Basis, Verdict, Verdicts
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
    p_named: float
    """Without the failures that only lack a listed wording. 1 if the other system then leads."""
    p_adjusted: float = 1.0
    p_named_adjusted: float = 1.0

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted < ALPHA

    @property
    def rests_on_wordings(self) -> bool:
        """A system that translates more freely could lose by as much, and be right."""
        return self.is_significant and self.p_named_adjusted >= ALPHA


@dataclass(frozen=True)
class Changes:
    """Item ids, against the first system."""

    broke: tuple[str, ...]
    fixed: tuple[str, ...]
    unsettled: tuple[str, ...]
    """The output changed, and one of the two is open."""
    by_wording: tuple[str, ...]
    """Fixed or broke, where the failure only lacks a listed wording."""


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
    return [test for family in families for test in _adjusted(family)]


def _adjusted(family: Sequence[PairedTest]) -> Iterator[PairedTest]:
    whole, named = holm([t.p for t in family]).tolist(), holm([t.p_named for t in family]).tolist()
    for test, p, p_named in zip(family, whole, named, strict=True):
        yield replace(test, p_adjusted=p, p_named_adjusted=p_named)


def _tests(
    node: Node, found: Verdicts, pairs: Sequence[tuple[int, int]], fewest_items: int
) -> Iterator[PairedTest]:
    verdicts = found.verdicts[:, node.items]
    passed, failed = verdicts == Verdict.PASSED.value, verdicts == Verdict.FAILED.value
    decided = passed | failed
    named = failed & (found.bases[:, node.items] != Basis.NO_WORDING.value)

    def lead(first: int, second: int, failures: NDArray[np.bool_]) -> tuple[int, int]:
        wins, losses = failures[first] & passed[second], passed[first] & failures[second]
        return int(np.count_nonzero(wins)), int(np.count_nonzero(losses))

    for first, second in pairs:
        items = int(np.count_nonzero(decided[first] & decided[second]))
        if items >= fewest_items:
            wins, losses = counts = lead(first, second, failed)
            p = p_named = sign_test_p(wins, losses)
            if (sure := lead(first, second, named)) != counts:
                p_named = sign_test_p(*sure) if (sure[0] > sure[1]) == (wins > losses) else 1.0
            names = found.systems[first], found.systems[second]
            yield PairedTest(node.phenomenon, *names, items, wins, losses, p, p_named)


def changes(found: Verdicts, system: int) -> Changes:
    def ids(chosen: NDArray[np.bool_]) -> tuple[str, ...]:
        return tuple(found.suite.items[position].id for position in np.flatnonzero(chosen).tolist())

    before, after = found.verdicts[0], found.verdicts[system]
    texts = zip(found.outputs[0], found.outputs[system], strict=True)
    differs = np.array([old != new for old, new in texts])
    broke = (before == Verdict.PASSED) & (after == Verdict.FAILED)
    fixed = (before == Verdict.FAILED) & (after == Verdict.PASSED)
    lacks = (found.bases[[0, system]] == Basis.NO_WORDING).any(axis=0)
    return Changes(
        broke=ids(broke),
        fixed=ids(fixed),
        unsettled=ids(differs & ((before == Verdict.OPEN) | (after == Verdict.OPEN))),
        by_wording=ids((broke | fixed) & lacks),
    )
