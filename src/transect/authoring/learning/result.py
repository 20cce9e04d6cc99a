"""The result of `learn_rules`, and the held-out scores of each stage."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from transect.authoring.learning.corpus import Corpus
from transect.methods.rulebase.rescoring import improvement
from transect.metrics.base import Metric
from transect.report.document import (
    Block,
    Command,
    Document,
    Section,
    Table,
    numbers,
)
from transect.report.numbers import counted, metric_label
from transect.report.result import Result

_METRICS = ("bleu", "chrf")


@dataclass(frozen=True)
class Stage:
    name: str
    rules: int
    scores: Mapping[str, float]
    """On the held-out text, with the rules up to here. Empty if there is none."""


@dataclass(frozen=True)
class Kept:
    kind: str
    rule: str
    evidence: str


@dataclass(frozen=True)
class Learned(Result):
    pair: str
    folder: str | None
    rules: int
    files: Mapping[str, int]
    """The number of rules in each."""
    training_segments: int
    held_out_segments: int
    stages: Sequence[Stage]
    notes: Sequence[str] = ()
    patch: str | None = None
    kept: Sequence[Kept] = ()
    """Each entry and rule for an Apertium pair."""
    patches: Mapping[str, str] = field(default_factory=dict)
    """Those that are not empty, by the folder to apply each in."""
    direction: str | None = None
    """The one that learned, if the folder has several."""

    def rows(self) -> Sequence[Stage]:
        return self.stages

    def document(self) -> Document:
        metrics = list(self.stages[0].scores)
        rows = [
            [stage.name, f"{stage.rules:,}", *(f"{stage.scores[name]:.2f}" for name in metrics)]
            for stage in self.stages
        ]
        held_out = counted(self.held_out_segments, "segment")
        note = f"The scores are on {held_out} that no rule was learned from." if metrics else ""
        blocks: list[Block] = [
            Table(["Stage", *numbers("New rules", *map(metric_label, metrics))], rows, note=note),
        ]
        if self.folder:
            chosen = ["--direction", self.direction] if self.direction else []
            command = shlex.join(["transect", "translate", self.folder, *chosen])
            blocks.append(Command("To use them:", command))
        for folder, patch in self.patches.items():
            command = shlex.join(["git", "-C", folder, "apply", str(Path(patch).absolute())])
            blocks.append(Command(f"Read {Path(patch).name}, and then:", command))
        files = [f"{name}: {counted(count, 'rule')}" for name, count in self.files.items()]
        return Document(
            f"Rules learned for {self.pair}",
            [Section("stages", "Stage by stage", blocks)],
            findings=[f"Learned {counted(self.rules, 'rule')} for {self.pair}.", *files],
            notes=self.notes,
        )


class HeldOutScores:
    """The held-out text's scores, stage by stage."""

    def __init__(self, held_out: Corpus, outputs: Sequence[str]) -> None:
        self._held_out = held_out
        self.stages: list[Stage] = []
        self.record("the pair as it was", 0, outputs)

    def record(self, name: str, rules: int, outputs: Sequence[str]) -> None:
        self._outputs = outputs
        chosen = self._held_out.chosen_metric
        shown: Sequence[str | Metric] = [*_METRICS, chosen] if chosen else _METRICS
        measured = map(self._held_out.measure, shown if outputs else ())
        scores = {metric.name: _score(metric, outputs) for metric in measured}
        self.stages.append(Stage(name, rules, scores))

    def is_worse(self, outputs: Sequence[str]) -> bool:
        if not outputs:
            return False
        return self._held_out.score(outputs) < self._held_out.score(self._outputs)

    def is_clearly_worse(self, outputs: Sequence[str]) -> bool:
        """By more than the spread that the loss would have if the segments' signs were chance."""
        if not outputs:
            return False
        metric = self._held_out.metric
        old, new = metric.statistics(self._outputs), metric.statistics(outputs)
        totals = old.sum(axis=0)
        gains = improvement(metric, totals, totals + new - old)
        return bool(gains.sum() < -np.linalg.norm(gains))


def _score(metric: Metric, outputs: Sequence[str]) -> float:
    return float(metric.score(metric.statistics(outputs).sum(axis=0)))
