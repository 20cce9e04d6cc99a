"""Conditions that fail a CI job."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from transect.errors import TransectError
from transect.methods.comparison.chosen_metrics import find_metric
from transect.methods.comparison.significance import Comparison
from transect.metrics.misalignment import Misalignment
from transect.report.numbers import p_clause

_DECIMAL_COMMA = re.compile(r"\d,\d+(,|$)")


@dataclass(frozen=True)
class Gates:
    bars: Mapping[str, float]
    """The worst score that any system may have, by metric."""
    not_worse: bool

    @classmethod
    def parse(
        cls, fail_below: Sequence[str], fail_if_worse: bool, metrics: Sequence[str], systems: int
    ) -> "Gates":
        """A bar is `METRIC=VALUE`, or a bare value for the first metric."""
        if fail_if_worse and systems < 2:
            raise TransectError("`fail_if_worse` needs a baseline and at least one more system.")
        bars: dict[str, float] = {}
        for listed in fail_below:
            if _DECIMAL_COMMA.search(listed):
                raise TransectError(f"`fail_below` needs a decimal point in {listed!r}.")
            for metric, value in (_bar(bar, metrics) for bar in listed.split(",")):
                if bars.setdefault(metric, value) != value:
                    raise TransectError(f"`fail_below` gives two bars for {metric}.")
        return cls(bars, fail_if_worse)

    def failures(
        self, comparison: Comparison, misalignments: Sequence[Misalignment] = ()
    ) -> list[str]:
        """Files that are out of line fail any gate, since a pass would mean nothing."""
        if misalignments and (self.bars or self.not_worse):
            return [each.message for each in misalignments]
        return [*self._under_the_bar(comparison), *self._worse_than_baseline(comparison)]

    def _under_the_bar(self, comparison: Comparison) -> Iterator[str]:
        for metric, bar in self.bars.items():
            higher = comparison.higher_is_better[metric]
            for system in comparison.systems:
                value = system.scores[metric].value
                if not math.isclose(value, bar) and not (value > bar if higher else value < bar):
                    side = "below" if higher else "above"
                    yield f"{system.name} has {metric} {value:.4f}, {side} {bar:g}."

    def _worse_than_baseline(self, comparison: Comparison) -> Iterator[str]:
        baseline, *others = comparison.systems
        for system in others if self.not_worse else ():
            for metric, score in system.scores.items():
                if score.gain and score.gain < 0 and score.significant:
                    yield (
                        f"{system.name} is worse than {baseline.name} by {-score.gain:.4f} "
                        f"{metric} (adjusted {p_clause(score.p_adjusted or 0)})."
                    )


def _bar(text: str, metrics: Sequence[str]) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        value = float(number)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise TransectError(f"`fail_below` takes METRIC=VALUE, as in bleu=30.5, not {text!r}.")
    return find_metric(name, metrics, "`fail_below`"), value
