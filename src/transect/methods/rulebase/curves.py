"""Exact scores as rules are added. A segment is translated again only when a rule reaches it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from transect.engine.rules import PreparedText, RuleNumber
from transect.methods.rulebase.switches import ALWAYS_ON, Order
from transect.metrics.base import Metric, Statistics
from transect.parallel import batched, parallel_map
from transect.progress import progress

_SEGMENTS_PER_TASK = 50
_NO_OUTPUT = -1


@dataclass(frozen=True)
class Curves:
    totals: Statistics
    """By order and step: the sum of the segments' statistics."""
    changed: Sequence[Sequence[int]]
    """By step of the first order: the segments whose output changed there."""


def trace_curves(
    text: PreparedText,
    segments: Sequence[int],
    metric: Metric,
    orders: Sequence[Order],
    sizes: Sequence[int],
    jobs: int = 1,
) -> Curves:
    """The totals with the first `size` rules of each order on. All orders hold the same rules."""
    increments = np.zeros((len(orders), len(sizes), metric.statistics([], []).shape[1]))
    changed: list[list[int]] = [[] for _ in sizes]
    tasks = list(batched(segments, _SEGMENTS_PER_TASK))
    with progress("Adding rules", len(segments)) as advance:
        results = parallel_map(partial(_walk, text, orders, sizes), tasks, jobs)
        if metric.kind == "learned":  # one call, so that the whole cost is shown first
            walked = list(results)
            every = [each for outputs, _ in walked for each in outputs]
            metric.statistics([output for _, output in every], [s for s, _ in every])
            results = iter(walked)
        for task, (outputs, events) in zip(tasks, results, strict=True):
            rows = metric.statistics([output for _, output in outputs], [s for s, _ in outputs])
            rows = np.vstack([rows, np.zeros(rows.shape[1])])  # the row of _NO_OUTPUT
            order, step, before, after = events.T
            np.add.at(increments, (order, step), rows[after] - rows[before])
            for _, at, _, output in events[order == 0].tolist():
                changed[at].append(outputs[output][0])
            advance(len(task))
    return Curves(increments.cumsum(axis=1), changed)


@dataclass
class _SegmentMemory:
    """One segment's translations, by which of the rules that it has ever consulted are off."""

    text: PreparedText
    segment: int
    relevant: set[RuleNumber] = field(default_factory=set)
    known: dict[frozenset[RuleNumber], tuple[str, list[RuleNumber]]] = field(default_factory=dict)

    def translate(self, order: Order, added: int) -> tuple[str, Iterable[RuleNumber]]:
        """The output, and the rules still to come that could change it."""
        if found := self.known.get(self._off(order, added)):
            return found
        trace = self.text.trace(self.segment, order.off_after(added), words=False)
        position = order.position
        self.relevant.update(rule for rule in trace.consulted if position[rule] != ALWAYS_ON)
        key = self._off(order, added)
        self.known[key] = found = trace.output, list(key & trace.consulted)
        return found

    def _off(self, order: Order, added: int) -> frozenset[RuleNumber]:
        position = order.position
        return frozenset([rule for rule in self.relevant if position[rule] >= added])


def _walk(
    text: PreparedText, orders: Sequence[Order], sizes: Sequence[int], segments: Sequence[int]
) -> tuple[list[tuple[int, str]], NDArray[np.int64]]:
    """The distinct outputs, and a row for each change: order, step, output before and after."""
    numbers: dict[tuple[int, str], int] = {}
    events = []
    for segment in segments:
        memory = _SegmentMemory(text, segment)
        for index, order in enumerate(orders):
            step, before = 0, _NO_OUTPUT
            while step < len(sizes):
                output, awaited = memory.translate(order, sizes[step])
                after = numbers.setdefault((segment, output), len(numbers))
                if after != before:
                    events.append((index, step, before, after))
                    before = after
                first = min(map(order.position.__getitem__, awaited), default=len(order.rules))
                step = bisect_right(sizes, first)
    return list(numbers), np.array(events, dtype=np.int64)
