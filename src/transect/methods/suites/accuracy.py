"""Accuracy at every level of the tree, with what open items leave undecided."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from transect.language.scripts import dominant_script
from transect.methods.suites.items import Phenomenon
from transect.methods.suites.tree import Node
from transect.methods.suites.verdicts import Codes, Verdict
from transect.stats.estimate import Estimate
from transect.stats.proportions import wilson_interval
from transect.stats.stratified import Stratum, stratified_share

_LONGEST_IN_BUCKET = {"words": (5, 10, 15, 20, 30), "characters": (10, 20, 30, 40, 60)}
_SCRIPTS_WITHOUT_SPACES = ("Han", "Japanese", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")


@dataclass(frozen=True)
class Accuracy(Estimate):
    """The share of the decided items that pass. Not a number where none is decided."""

    at_least: float
    """Among all items, were every open one to fail."""
    at_most: float


@dataclass(frozen=True, slots=True)
class Tally:
    passed: int
    failed: int
    open: int

    @property
    def decided(self) -> int:
        return self.passed + self.failed

    @property
    def items(self) -> int:
        return self.decided + self.open

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy(
            self.passed / self.decided if self.decided else math.nan,
            *wilson_interval(self.passed, self.decided),
            self.passed / self.items,
            (self.passed + self.open) / self.items,
        )


@dataclass(frozen=True)
class Level:
    """One system at one node. Its micro accuracy is the tally's. A leaf has no averages."""

    phenomenon: Phenomenon
    tally: Tally
    macro: Accuracy | None = None
    """Every leaf below counts the same."""
    macro_of_children: Accuracy | None = None
    """Every phenomenon directly below counts the same."""
    weighted: Accuracy | None = None


@dataclass(frozen=True)
class LengthBucket:
    label: str
    tally: Tally


def tallies(verdicts: Codes, positions: Sequence[int]) -> list[Tally]:
    """One for each system."""
    chosen = verdicts[:, positions]
    kinds = (Verdict.PASSED, Verdict.FAILED, Verdict.OPEN)
    counts = [(chosen == kind.value).sum(axis=1).tolist() for kind in kinds]
    return list(map(Tally, *counts))


def levels(
    root: Node, verdicts: Codes, weights: Mapping[Phenomenon, float] | None = None
) -> list[list[Level]]:
    """For each system, every node in the order of `Node.walk`."""
    whole = {node.phenomenon: tallies(verdicts, node.items) for node in root.walk()}
    own = {leaf.phenomenon: tallies(verdicts, leaf.own) for leaf in root.leaves()}
    found: list[list[Level]] = [[] for _ in verdicts]
    for node in root.walk():
        leaves = [leaf.phenomenon for leaf in node.leaves()]
        children = [whole[child.phenomenon] for child in node.children.values()]
        if node.own:
            children.append(own[node.phenomenon])
        for system, tally in enumerate(whole[node.phenomenon]):
            averages = []
            if node.children:
                parts = [own[leaf][system] for leaf in leaves]
                averages = [average(parts), average([child[system] for child in children])]
                if weights and any(shares := [weights[leaf] for leaf in leaves]):
                    averages.append(average(parts, shares))
            found[system].append(Level(node.phenomenon, tally, *averages))
    return found


def average(parts: Sequence[Tally], weights: Sequence[float] | None = None) -> Accuracy:
    """A part with nothing decided has no say in the value, but counts in full in the bounds."""
    weighted = list(zip(weights or [1.0] * len(parts), parts, strict=True))
    total = sum(weight for weight, _ in weighted)
    estimate = stratified_share([Stratum(w, t.decided, t.passed) for w, t in weighted if t.decided])
    return Accuracy(
        estimate.value,
        estimate.low,
        estimate.high,
        sum(weight * tally.passed / tally.items for weight, tally in weighted) / total,
        sum(weight * (1 - tally.failed / tally.items) for weight, tally in weighted) / total,
    )


def by_length(sources: Sequence[str], verdicts: Codes) -> list[list[LengthBucket]]:
    """For each system, the buckets of source length that have items."""
    unit = "characters" if dominant_script(sources) in _SCRIPTS_WITHOUT_SPACES else "words"
    lengths = [len(source.split() if unit == "words" else source) for source in sources]
    ends = _LONGEST_IN_BUCKET[unit]
    labels = [f"{a + 1}–{b} {unit}" for a, b in zip((0, *ends[:-1]), ends, strict=True)]
    labels.append(f"over {ends[-1]} {unit}")
    buckets = np.searchsorted(ends, lengths)
    found: list[list[LengthBucket]] = [[] for _ in verdicts]
    for bucket, label in enumerate(labels):
        if positions := np.flatnonzero(buckets == bucket).tolist():
            for row, tally in zip(found, tallies(verdicts, positions), strict=True):
                row.append(LengthBucket(label, tally))
    return found
