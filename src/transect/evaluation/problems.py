"""Outputs that are not translations at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from transect.corpus.testset import TestSet
from transect.systems.results import SystemRun
from transect.systems.screening import Screen


@dataclass(frozen=True)
class Problem:
    system: str
    kind: str
    """`refused`, `cut off`, `failed`, `empty`, `untranslated` or `wrong script`."""
    segments: Sequence[int]
    """Counted from 1."""
    detail: str = ""


def failed_requests(runs: Sequence[SystemRun]) -> Iterator[Problem]:
    """Segments for which a live system gave no usable reply. They are scored as empty."""
    for run in runs:
        for kind in dict.fromkeys(failure.kind for failure in run.failures):
            failures = [failure for failure in run.failures if failure.kind == kind]
            yield Problem(run.name, kind, [f.segment + 1 for f in failures], failures[0].detail)


def find_problems(test_set: TestSet, runs: Sequence[SystemRun]) -> Iterator[Problem]:
    screen = Screen(test_set.sources, list(test_set.references.values()), test_set.target_language)
    for run in runs:
        yield from failed_requests([run])
        failed = {failure.segment for failure in run.failures}
        found = screen.check(run.outputs)
        kinds = ("empty", "untranslated", "wrong script")
        for name, positions in zip(
            kinds, (found.empty, found.untranslated, found.wrong_script), strict=True
        ):
            if numbers := [position + 1 for position in positions if position not in failed]:
                yield Problem(run.name, name, numbers)
