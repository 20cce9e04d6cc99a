"""Running a race on a finished study's ratings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from transect.judging.race import Course, Deal, Race
from transect.stats.sequential import Floats

Cell = Sequence[tuple[int, float]]
"""The ratings of one output, each after its rater's number."""


class Outcome(NamedTuple):
    pick: int
    judgments: int
    shortlist: list[int]


class Archive:
    """A finished study's ratings, by unit and system. A run sees one only by paying for it."""

    def __init__(self, cells: Sequence[Sequence[Cell]]) -> None:
        self._cells = cells
        self._raters = 1 + max(rater for row in cells for cell in row for rater, _ in cell)

    def run(self, course: Course, seed: Sequence[int]) -> Outcome:
        """Race over the units in a new order. Runs of one seed meet the same units and raters."""
        rng = np.random.default_rng(seed)
        order = rng.permutation(len(self._cells))
        # One rater takes all the outputs of a unit where the study allows, as in a campaign.
        precedence = rng.random((len(order), self._raters), dtype=np.float32)
        lots = rng.random(course.translations.shape)
        shuffled = {n: getattr(course, n)[order] for n in ("translations", "lengths", "passes")}
        race, visits = Race(replace(course, **shuffled)), [0] * len(order)
        while deal := race.deal():
            unit = int(order[deal.unit])
            scores = self._pay(course, deal._replace(unit=unit), visits[unit], precedence, lots)
            race.record([deal], scores[None])
            visits[unit] += 1
        standing = race.standing()
        return Outcome(standing.ranking[0], race.spent, standing.shortlist)

    def _pay(
        self, course: Course, deal: Deal, visit: int, precedence: np.ndarray, lots: Floats
    ) -> Floats:
        """Draw one rating for each distinct output, from any of the systems that gave it."""
        scores = np.full(course.translations.shape[1], np.nan)
        if not deal.cost:
            scores[deal.systems] = 0
            return scores
        outputs, turn = course.translations[deal.unit].tolist(), precedence[deal.unit]
        paid: dict[int, float] = {}
        for system in sorted(deal.systems, key=lots[deal.unit].__getitem__):
            if outputs[system] not in paid:
                cell = sorted(self._cells[deal.unit][system], key=lambda rating: turn[rating[0]])
                paid[outputs[system]] = cell[visit][1]
            scores[system] = paid[outputs[system]]
        return scores
