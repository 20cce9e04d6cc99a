"""How often each system makes each kind of error, and which differences are more than chance.

What is counted is outputs with an error, so that one garbled output with eight wrong numbers counts
once. Errors are rare and come in runs, so the test is exact and works on whole documents.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from transect.methods.checks.findings import SystemChecks
from transect.screening.faults import KINDS
from transect.stats.corrections import holm
from transect.stats.estimate import Estimate
from transect.stats.proportions import wilson_interval
from transect.stats.resampling import ALPHA
from transect.stats.signs import sign_test_p

ANY = "any"
PER = 1_000
# Fewer documents than this cannot show a rare error to be more than chance.
_FEWEST_DOCUMENTS = 20


@dataclass(frozen=True)
class Rate(Estimate):
    """Outputs with an error, for each 1,000 that were checked."""

    outputs: int


@dataclass(frozen=True)
class Change:
    """A system against the first, on the segments that both translated."""

    system: str
    kind: str
    """A kind of error, or `any`."""
    rise: float
    """For each 1,000 segments."""
    worse: int
    better: int
    """The documents, or segments, in which it has more errors and fewer."""
    p: float
    p_adjusted: float

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA


class ErrorRates:
    def __init__(self, systems: Sequence[SystemChecks]) -> None:
        self._systems = systems
        self.rates = {system.name: self._rates(system) for system in systems}
        """By system, and then by kind or `any`. A kind with no error is left out."""
        is_paired = len(systems) > 1 and all(s.test_set is systems[0].test_set for s in systems)
        self.unit = "document" if is_paired and _documents(systems[0]) is not None else "segment"
        self.changes = self._changes() if is_paired else []

    def change(self, system: str, kind: str = ANY) -> Change | None:
        return next((c for c in self.changes if (c.system, c.kind) == (system, kind)), None)

    def _rates(self, system: SystemChecks) -> dict[str, Rate]:
        documents, checked = _documents(system), _is_checked(system)
        kinds = [ANY, *(kind for kind in KINDS if kind in system.counts("error"))]
        return {kind: _rate(_has_error(system, kind), checked, documents) for kind in kinds}

    def _changes(self) -> list[Change]:
        first, *others = self._systems
        documents, changes = _documents(first), []
        for system in others:
            shared = _is_checked(first) & _is_checked(system)
            for kind in dict.fromkeys([*self.rates[first.name], *self.rates[system.name]]):
                rises = (_has_error(system, kind).astype(int) - _has_error(first, kind)) * shared
                by_unit = rises if documents is None else np.bincount(documents, rises)
                worse, better = int((by_unit > 0).sum()), int((by_unit < 0).sum())
                rise, p = PER * rises.sum() / max(shared.sum(), 1), sign_test_p(worse, better)
                # A system with more errors in a few documents and fewer in many is neither.
                p = p if rise * (worse - better) > 0 else 1.0
                changes.append(Change(system.name, kind, float(rise), worse, better, p, 1.0))
        # A test with too few differences to succeed alone cannot be a false alarm (Tarone, 1990).
        testable = [c for c in changes if sign_test_p(c.worse + c.better, 0) < ALPHA]
        adjusted = dict(zip(testable, holm([c.p for c in testable]).tolist(), strict=True))
        return [replace(each, p_adjusted=adjusted.get(each, 1.0)) for each in changes]


def _is_checked(system: SystemChecks) -> NDArray[np.bool_]:
    return np.array([output is not None for output in system.outputs], dtype=bool)


def _has_error(system: SystemChecks, kind: str) -> NDArray[np.bool_]:
    found = np.zeros(len(system.outputs), dtype=bool)
    found[[error.segment - 1 for error in system.errors if kind in (ANY, error.kind)]] = True
    return found


def _documents(system: SystemChecks) -> NDArray[np.intp] | None:
    """Each segment's document, as a number. A segment that names none stands alone."""
    if system.test_set.documents is None:
        return None
    numbers: dict[str | int, int] = {}
    labels = (label or at for at, label in enumerate(system.test_set.documents))
    documents = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    return documents if len(numbers) >= _FEWEST_DOCUMENTS else None


def _rate(
    has_error: NDArray[np.bool_], checked: NDArray[np.bool_], documents: NDArray[np.intp] | None
) -> Rate:
    """Wilson's interval, on as many independent segments as the documents are worth."""
    count, total = int((has_error & checked).sum()), int(checked.sum())
    share, effect = count / max(total, 1), 1.0
    if documents is not None and 0 < count < total:
        residuals = np.bincount(documents, (has_error - share) * checked)
        effect = max(1.0, float((residuals**2).sum()) / (total * share * (1 - share)))
    low, high = wilson_interval(count / effect, total / effect)
    return Rate(PER * share, PER * low, PER * high, count)
