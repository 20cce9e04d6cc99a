"""Outputs that are not translations at all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from transect.systems.results import SystemRun

_NAME_OF_KIND = {"empty": "empty", "untranslated": "untranslated", "language": "wrong script"}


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


def find_problems(
    runs: Sequence[SystemRun], errors: Mapping[str, Sequence[Sequence[str]]]
) -> Iterator[Problem]:
    """`errors` has the kinds that the checks found in each output."""
    for run in runs:
        yield from failed_requests([run])
        for kind, name in _NAME_OF_KIND.items():
            found = enumerate(errors.get(run.name, ()), start=1)
            if numbers := [number for number, kinds in found if kind in kinds]:
                yield Problem(run.name, name, numbers)
