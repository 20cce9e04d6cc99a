"""A model's answers to the open questions, kept apart from the verdicts."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from transect.judging.agreement import cohen_kappa
from transect.judging.scales import YES_NO
from transect.judging.tasks import Judgment, Origin, Task
from transect.methods.suites.questions import open_tasks, tasks_for
from transect.methods.suites.verdicts import Answers, Basis, Codes, Verdict, Verdicts

_MOST_CHECKS = 200


@dataclass(frozen=True)
class ModelLabels:
    verdicts: Codes = field(repr=False)
    """The model's verdict on each output, or open where it gave none."""
    compared: int
    """Distinct outputs that both people and the model judged."""
    agreement: float
    kappa: float


def model_tasks(found: Verdicts, seed: int) -> list[Task]:
    """The open questions, and some that people have answered, to see how far the model agrees."""
    judged = list(found.distinct(found.bases == Basis.PERSON).items())
    checks = dict(random.Random(seed).sample(judged, min(len(judged), _MOST_CHECKS)))
    return open_tasks(found, YES_NO.name, contested=True) + tasks_for(found, checks, YES_NO.name)


def model_labels(
    found: Verdicts, judgments: Sequence[Judgment], was_asked: bool
) -> ModelLabels | None:
    """A model that was asked is reported even if it gave no usable answer."""
    answers = Answers(judgments, Origin.MODEL)
    verdicts = np.full_like(found.verdicts, Verdict.OPEN)
    for position, item in enumerate(found.suite.items):
        if known := answers.about(item):
            for system, outputs in enumerate(found.outputs):
                if (output := outputs[position]) is not None and output in known:
                    verdicts[system, position] = _unanimous(known[output])
    if not was_asked and (verdicts == Verdict.OPEN).all():
        return None
    both = found.distinct((found.bases == Basis.PERSON) & (verdicts != Verdict.OPEN))
    cells = [(systems[0], position) for (position, _), systems in both.items()]
    people = np.array([found.verdicts[cell] for cell in cells])
    model = np.array([verdicts[cell] for cell in cells])
    agreement = float(np.mean(people == model)) if cells else np.nan
    return ModelLabels(verdicts, len(cells), agreement, cohen_kappa(people, model))


def _unanimous(judgments: Iterable[Judgment]) -> Verdict:
    values = {judgment.value for judgment in judgments}
    return Verdict(int(values.pop())) if len(values) == 1 else Verdict.OPEN
