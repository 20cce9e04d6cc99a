"""The steps at which the score falls, and the rules behind each fall."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transect.engine.rules import PreparedText, Rule
from transect.methods.rulebase.curves import Curves, trace_curves
from transect.methods.rulebase.rescoring import improvement
from transect.methods.rulebase.sample import Sample
from transect.methods.rulebase.switches import Order
from transect.report.jsondata import not_in_json

_SUDDEN_SHARE_OF_TYPICAL_STEP = 0.5
_MOST_CULPRITS = 5


@dataclass(frozen=True)
class Culprit:
    id: str
    summary: str
    text: str
    gain: float
    """Of adding this rule to all those before it."""
    segments: int
    line: int
    source: str
    reference: str
    before: str
    after: str
    lines: tuple[int, ...]
    changes: tuple[tuple[str, str, str, str], ...] = not_in_json()
    """For each of `lines`: its source, its reference, and its output before and after."""


@dataclass(frozen=True)
class Drop:
    step: int
    rules: int
    gain: float
    culprits: tuple[Culprit, ...]


def find_drops(
    rules: Sequence[Rule],
    text: PreparedText,
    sample: Sample,
    order: Order,
    sizes: Sequence[int],
    curves: Curves,
) -> tuple[Drop, ...]:
    metric, totals = sample.metric, curves.totals[0]
    gains = improvement(metric, totals[:-1], totals[1:])
    if not gains.any():
        return ()
    sudden = -_SUDDEN_SHARE_OF_TYPICAL_STEP * np.median(np.abs(gains[gains != 0]))

    def culprit(position: int, gain: float, segments: Sequence[int]) -> Culprit:
        before, after = (
            [
                text.trace(segment, order.off_after(added), words=False).output
                for segment in segments
            ]
            for added in (position, position + 1)
        )
        change = metric.statistics(after, segments) - metric.statistics(before, segments)
        worst = int(np.argmin(improvement(metric, totals[-1], totals[-1] + change)))
        rule, context = rules[order.rules[position]], sample.context(segments[worst])
        return Culprit(
            rule.id,
            rule.summary or rule.text,
            rule.text,
            gain,
            len(segments),
            *context,
            before[worst],
            after[worst],
            tuple(segment + 1 for segment in segments),
            tuple(
                (*sample.context(segment)[1:], old, new)
                for segment, old, new in zip(segments, before, after, strict=True)
            ),
        )

    def explain(step: int) -> Drop:
        """Take the step again one rule at a time, on the segments that it changed."""
        one_by_one = range(sizes[step - 1], sizes[step] + 1)
        fine = trace_curves(text, curves.changed[step], metric, [order], one_by_one)
        running = totals[step - 1] + fine.totals[0] - fine.totals[0, 0]
        each = improvement(metric, running[:-1], running[1:])
        culprits = tuple(
            culprit(one_by_one[index], float(each[index]), fine.changed[index + 1])
            for index in np.argsort(each, kind="stable")[:_MOST_CULPRITS].tolist()
            if each[index] < 0
        )
        return Drop(step, sizes[step], float(gains[step - 1]), culprits)

    return tuple(explain(step) for step in (np.flatnonzero(gains < sudden) + 1).tolist())
