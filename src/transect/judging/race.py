"""Finding the best system with few judgments: what to ask next, and what the answers show.

Live campaigns and `replay` both run this. A unit is a segment or a document. One judge rates it for
every system asked, and only differences within their ratings are used, so strictness cancels.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transect.stats.estimate import Estimate
from transect.stats.resampling import ALPHA
from transect.stats.sequential import STAKES, Floats, is_shown, log_gains, lower_bound

Indexes = NDArray[np.intp]

SHRINKAGE = 25.0
"""Every system starts level with the rest, with the weight of this many ratings."""
TRUST_IN_HINTS = 0.5
"""The correlation between a metric and people that is assumed in choosing where to look."""
HASTE = 3
"""The field narrows sooner than successive rejects would dare, since a system can come back."""


@dataclass(frozen=True)
class Course:
    """What a race is run over. It is fixed before any rating is seen."""

    translations: Indexes
    """By unit and system, a number that equal outputs share. The units are in random order."""
    lengths: Indexes
    """The judgments that one translation of each unit takes."""
    passes: Indexes
    """How many judges may rate each unit."""
    budget: int
    span: float
    """From the scale's worst score to its best."""
    hints: Floats
    """A metric's standard score for each system. It steers the asking, and nothing else."""
    margin: float = 0.0
    evenly: bool = False
    """Ask about every system to the end, as an ordinary campaign does."""


class Deal(NamedTuple):
    """A unit for one judge to rate."""

    unit: int
    systems: list[int]
    cost: int
    """Zero where these systems' outputs are all equal: they tie, and nobody is asked."""


class Standing(NamedTuple):
    ranking: list[int]
    """The shortlist, and then the rest, each by estimated score."""
    shortlist: list[int]
    """The systems that no other is shown to beat."""
    rivals: list[int]
    """Those of them that may still be better than the first by more than the margin."""


class Race:
    def __init__(self, course: Course) -> None:
        self.course = course
        units, systems = course.translations.shape
        self.spent = 0
        self._times_dealt = np.zeros(units, dtype=np.intp)
        self._answered = 0.0
        # Every claim is a bound for one ordered pair, so all of them hold together.
        self._risk = ALPHA / (systems * (systems - 1))
        self._sums, self._counts = np.zeros((2, units, systems, systems))
        self._compared = np.zeros((systems, systems))
        self._bars = [0.0, -course.margin] if course.margin else [0.0]
        self._gains = np.zeros((len(self._bars), systems, systems, len(STAKES)))
        # The normal equations of score = system + (unit and judge), with the second term removed.
        self._precision, self._totals = np.zeros((systems, systems)), np.zeros(systems)
        self._squares = self._freedom = 0.0
        shares = np.cumsum([0, *(1 / np.arange(systems, 2, -1))]) + 1
        self._phase_ends = (shares / shares[-1]) ** HASTE

    def deal(self, seen: Collection[int] = ()) -> Deal | None:
        """Deal a unit to a judge who has `seen` these. None if nothing is left to ask them."""
        if deal := self.next_deal(seen):
            self.mark_dealt([deal])
        return deal

    def next_deal(self, seen: Collection[int]) -> Deal | None:
        # The systems are chosen without a look at the unit, or its ratings would be no fair sample.
        is_open = self._open_units(seen)
        if not is_open.any() or not (systems := self._worth_asking()):
            return None
        course, unit = self.course, int(np.where(is_open, self._times_dealt, np.inf).argmin())
        distinct = len(set(course.translations[unit, systems].tolist()))
        cost = distinct * int(course.lengths[unit]) if distinct > 1 else 0
        return Deal(unit, systems, cost) if self.spent + cost <= course.budget else None

    def has_text_for(self, seen: Collection[int]) -> bool:
        return bool(self._open_units(seen).any())

    def _open_units(self, seen: Collection[int]) -> NDArray[np.bool_]:
        is_open = self._times_dealt < self.course.passes
        is_open[list(seen)] = False
        return is_open

    def mark_dealt(self, deals: Sequence[Deal]) -> None:
        np.add.at(self._times_dealt, [deal.unit for deal in deals], 1)
        self.spent += sum(deal.cost for deal in deals)

    def record(self, deals: Sequence[Deal], scores: Floats) -> None:
        """Take a row of scores for each deal: higher is better, and NaN is a system not rated."""
        is_rated = ~np.isnan(scores)
        sizes = is_rated.sum(axis=1, keepdims=True)
        given = np.where(is_rated, scores, 0)
        centred = is_rated * (given - given.sum(axis=1, keepdims=True) / sizes)
        self._precision += np.diag(is_rated.sum(axis=0)) - (is_rated / sizes).T @ is_rated
        self._totals += centred.sum(axis=0)
        self._squares += float((centred**2).sum())
        self._freedom += float((sizes - 1).sum())
        self._answered += sum(deal.cost for deal in deals)

        # A unit that a second judge rates is still one observation, so its bet is placed anew.
        units = [deal.unit for deal in deals]
        touched = list(set(units))
        if self._counts[touched].any():
            self._gains -= self._gains_of(touched)
        both = is_rated[:, :, None] & is_rated[:, None, :]
        self._compared += both.sum(axis=0)
        np.add.at(self._sums, units, both * (given[:, :, None] - given[:, None, :]))
        np.add.at(self._counts, units, both.astype(float))
        self._gains += self._gains_of(touched)

    def _gains_of(self, units: Sequence[int]) -> Floats:
        counts = self._counts[units]
        leads = self._sums[units] / np.where(counts, counts, np.nan)
        return np.array([log_gains(leads, bar, self.course.span).sum(axis=0) for bar in self._bars])

    def beats(self) -> NDArray[np.bool_]:
        """Whether the row's system is shown to be better than the column's."""
        return is_shown(self._gains[0], self._risk)

    def estimates(self) -> Floats:
        """Each system's score, less the mean of all, from the ratings alone."""
        shrinkage = 1e-6 if self.course.evenly else SHRINKAGE
        ridge = shrinkage * np.eye(len(self._totals))
        return np.asarray(np.linalg.solve(self._precision + ridge, self._totals), dtype=np.float64)

    def standing(self) -> Standing:
        is_beaten = self.beats().any(axis=0) & (not self.course.evenly)
        is_beaten &= not is_beaten.all()  # pairs rated on different units can form a circle
        ranking = np.lexsort((-self.estimates().round(9), is_beaten)).tolist()
        first, *others = shortlist = ranking[: np.count_nonzero(~is_beaten)]
        is_no_threat = is_shown(self._gains[-1, first], self._risk)
        return Standing(ranking, shortlist, [each for each in others if not is_no_threat[each]])

    def lead(self, system: int, against: int) -> tuple[Estimate, int]:
        """One system's mean lead over another on the units rated for both, and their number."""
        counts = self._counts[:, system, against]
        leads = self._sums[counts > 0, system, against] / counts[counts > 0]
        low, high = (s * lower_bound(s * leads, self.course.span, self._risk) for s in (1, -1))
        return Estimate(float(leads.mean()) if len(leads) else np.nan, low, high), len(leads)

    def _worth_asking(self) -> list[int]:
        course, count = self.course, len(self._totals)
        if course.evenly:
            return list(range(count))
        standing = self.standing()
        if not standing.rivals:
            return []
        # The field narrows as in successive rejects (Audibert, Bubeck and Munos 2010), but no
        # faster than the text runs out, and who is in it is decided afresh each time.
        phase = int(np.searchsorted(self._phase_ends, self._answered / course.budget, "right"))
        capacity = int((course.passes - self._times_dealt) @ course.lengths)
        width = max(2, count - phase, (course.budget - self.spent) // capacity)
        field = np.array([standing.ranking[0], *standing.rivals])
        if len(field) > width:
            is_asked = self._is_cheap_to_rule_out(field)
            is_asked[np.argsort(-self._promise(field), kind="stable")[:width]] = True
            field = field[is_asked]
        return sorted(field.tolist())

    def _is_cheap_to_rule_out(self, field: Indexes) -> NDArray[np.bool_]:
        """Whether, at the pace so far, the first will beat each within half an even share.

        A system that is dropped with no such proof stays on the shortlist, however poor it looks.
        """
        compared = self._compared[field[0], field]
        pace = self._gains[0, field[0], field].max(axis=-1) / np.maximum(compared, 1)
        units = self.course.budget / (2 * len(self._totals)) / self.course.lengths.mean()
        return np.asarray(pace * units >= np.log(len(STAKES) / self._risk))

    def _promise(self, field: Indexes) -> Floats:
        """How near each of these systems is to the top, in standard errors."""
        noise = np.sqrt(self._squares / max(self._freedom, 1)) or 1.0
        expected = TRUST_IN_HINTS * self.course.hints * noise / np.sqrt(SHRINKAGE)
        covariance = np.linalg.inv(self._precision + SHRINKAGE * np.eye(len(expected)))
        means = covariance @ (self._totals + SHRINKAGE * expected)
        top = field[means[field].argmax()]
        variances = covariance.diagonal() + covariance[top, top] - 2 * covariance[top]
        return np.asarray((means - means[top]) / np.sqrt(np.maximum(variances, 1e-12)))[field]
