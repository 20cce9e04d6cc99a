"""Make judging tasks of open items, and write people's answers back into a suite."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from transect.errors import TransectError
from transect.judging.scales import YES_NO
from transect.judging.tasks import Judgment, Task
from transect.language.codes import LanguagePair
from transect.methods.suites.items import ANY_LANGUAGE, Item, Suite, Target
from transect.methods.suites.languages import choose_language
from transect.methods.suites.verdicts import Answers, Basis, Verdict, Verdicts, human_evidence


@dataclass(frozen=True)
class WriteBack:
    suite: Suite
    added: int
    contested: int
    """Outputs that people disagree on, with each other or with the suite. They are left out."""
    earlier_copy: Path | None = None
    """Where the file that was written over is kept."""


def open_tasks(
    found: Verdicts, scale: str, everything: bool = False, contested: bool = False
) -> list[Task]:
    """One task for each distinct output that is open on this scale, within the sample.

    An output that people disagree on is asked only if `contested`: no further answer can decide it.
    """
    wanted = np.full(found.verdicts.shape, True)
    if scale == YES_NO.name and not everything:
        wanted = found.verdicts == Verdict.OPEN
        if not contested:
            wanted &= found.bases != Basis.PEOPLE_DISAGREE
    if sample := found.suite.sample:
        chosen = set(sample.chosen)
        wanted &= np.array([item.id in chosen for item in found.suite.items])
    return tasks_for(found, found.distinct(wanted), scale)


def tasks_for(
    found: Verdicts, outputs: Mapping[tuple[int, str], Sequence[int]], scale: str
) -> list[Task]:
    tasks = []
    for (position, output), systems in outputs.items():
        item = found.suite.items[position]
        question = item.asked if scale == YES_NO.name else ""
        reference = item.target(found.language).translation
        names = tuple(found.systems[system] for system in systems)
        tasks.append(Task(scale, item.id, item.source, output, question, reference, names))
    return tasks


def write_back(
    suite: Suite, judgments: Iterable[Judgment], pair: LanguagePair | None = None
) -> WriteBack:
    """Add the outputs that people agree on to their items. A model's answers are never added."""
    answers = Answers(judgments)
    stored = [answers.about(item) for item in suite.items]
    language = choose_language(suite, pair, [output for known in stored for output in known])
    if language == ANY_LANGUAGE and suite.languages and any(stored):
        raise TransectError('say which language the judged outputs are in: `langs="en-de"`.')
    items, added, contested = [], 0, 0
    for item, known in zip(suite.items, stored, strict=True):
        target = item.target(language)
        for output, said in known.items():
            yes, no = human_evidence(target, output, said)
            if yes and no:
                contested += 1
            elif (yes, no) != human_evidence(target, output, ()):
                target = _with_judged(target, output, yes)
                added += 1
        items.append(_with_target(item, language, target))
    return WriteBack(replace(suite, items=tuple(items)), added, contested)


def _with_judged(target: Target, output: str, passes: bool) -> Target:
    passed = tuple(other for other in target.passed if other != output)
    failed = tuple(other for other in target.failed if other != output)
    if passes:
        return replace(target, passed=(*passed, output), failed=failed)
    return replace(target, passed=passed, failed=(*failed, output))


def _with_target(item: Item, language: str, target: Target) -> Item:
    if target == item.target(language):
        return item
    is_unnamed = language not in item.targets and ANY_LANGUAGE in item.targets
    return replace(item, targets={**item.targets, ANY_LANGUAGE if is_unnamed else language: target})
