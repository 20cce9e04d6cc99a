"""Gather each system's accuracy on a suite, and find its weakest phenomena."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from transect.judging.tasks import Judgment
from transect.methods.suites.accuracy import LengthBucket, Level, Tally, by_length, levels, tallies
from transect.methods.suites.comprehension import Comprehension, comprehension_of
from transect.methods.suites.differences import (
    Changes,
    PairedTest,
    changes,
    paired_tests,
)
from transect.methods.suites.items import Phenomenon
from transect.methods.suites.model_labels import ModelLabels, model_labels
from transect.methods.suites.sampling import SampleEstimate, estimate_suite
from transect.methods.suites.settings import FEWEST_ITEMS
from transect.methods.suites.tree import Node, grow_tree
from transect.methods.suites.verdicts import Basis, Verdict, Verdicts
from transect.methods.suites.weights import leaf_weights
from transect.stats.discoveries import benjamini_hochberg
from transect.stats.proportions import excess_p
from transect.stats.resampling import ALPHA


@dataclass(frozen=True)
class SystemResult:
    name: str
    tally: Tally
    bases: Mapping[Basis, int] = field(repr=False)
    levels: Mapping[Phenomenon, Level] = field(repr=False)
    lengths: Sequence[LengthBucket] = field(repr=False)
    changes: Changes | None = field(repr=False)
    """None for the first system, which the others are compared with."""
    comprehension: Comprehension | None
    estimate: SampleEstimate | None
    model_labelled: Tally | None
    """What a model made of the open items alone."""

    @property
    def overall(self) -> Level:
        return self.levels[()]


@dataclass(frozen=True)
class SuiteScores:
    systems: Sequence[SystemResult]
    tests: Sequence[PairedTest] = field(repr=False)
    fewest_items: int
    verdicts: Verdicts = field(repr=False)
    tree: Node = field(repr=False)
    model: ModelLabels | None


def summarise(
    found: Verdicts,
    *,
    yes_no: Sequence[Judgment] = (),
    comprehension: Sequence[Judgment] = (),
    frequencies: Mapping[Phenomenon, float] | None = None,
    fewest_items: int = FEWEST_ITEMS,
    model_was_asked: bool = False,
) -> SuiteScores:
    """People's yes/no answers are already in the verdicts: only a model's are read here."""
    suite = found.suite
    root = grow_tree(suite.items)
    weights = None if frequencies is None else leaf_weights(root, frequencies)
    all_levels = levels(root, found.verdicts, weights)
    lengths = by_length(suite.sources, found.verdicts)
    understood = comprehension_of(found, comprehension)
    model = model_labels(found, yes_no, model_was_asked)
    systems = []
    for system, name in enumerate(found.systems):
        bases = np.bincount(found.bases[system], minlength=len(Basis)).tolist()
        still_open = np.flatnonzero(found.verdicts[system] == Verdict.OPEN).tolist()
        systems.append(
            SystemResult(
                name,
                all_levels[system][0].tally,
                dict(zip(Basis, bases, strict=True)),
                {level.phenomenon: level for level in all_levels[system]},
                lengths[system],
                changes(found, system) if system else None,
                understood[system],
                estimate_suite(suite.sample, root, found, system) if suite.sample else None,
                tallies(model.verdicts, still_open)[system] if model else None,
            )
        )
    tests = paired_tests(root, found, fewest_items)
    return SuiteScores(systems, tests, fewest_items, found, root, model)


def weakest_phenomena(result: SuiteScores, most: int = 3) -> dict[str, list[Level]]:
    """By system, the phenomena that it fails significantly more often than the rest of the suite.

    They are ranked by the top of their intervals. Among many leaves some always come out low, so
    the tests hold the share of false findings to 5%. A branch is named only if no leaf of it is.
    """
    places = [node.phenomenon for node in result.tree.walk() if _is_testable(node)]
    weakest = {}
    for system in result.systems:
        leaves = [system.levels[place] for place in places if system.levels[place].tally.decided]
        whole = system.tally.failed, system.tally.decided
        p_values = [excess_p(leaf.tally.failed, leaf.tally.decided, *whole) for leaf in leaves]
        weak = list(compress(leaves, benjamini_hochberg(p_values) < ALPHA))
        above = {level.phenomenon[:-1] for level in weak if level.phenomenon}
        weak = [level for level in weak if level.phenomenon not in above]
        weakest[system.name] = sorted(weak, key=lambda level: level.tally.accuracy.high)[:most]
    return weakest


def _is_testable(node: Node) -> bool:
    """A leaf, or a branch of leaves that are too small to show a weakness that they share."""
    small = (not c.children and len(c.items) < FEWEST_ITEMS for c in node.children.values())
    return not node.children or (
        bool(node.phenomenon) and len(node.items) >= FEWEST_ITEMS and all(small)
    )
