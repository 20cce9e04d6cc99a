"""Running a race in the store: dealing tasks to judges as their answers come in.

The race is rebuilt from the stored deals and the answers that count. So a restart loses nothing,
and an undo, a withdrawal or a ruling takes effect at once.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from transect.judging.assignment import lay_out
from transect.judging.campaigns import (
    JUDGE,
    OWNER,
    Campaign,
    assignment_rows,
    insert_rows,
    lock_campaign,
    select_campaigns,
)
from transect.judging.race import Course, Deal, Race
from transect.judging.records import Judge, read_judges, read_places
from transect.judging.scales import SCALES, score_factor
from transect.judging.schema import (
    answers,
    assignments,
    campaigns,
    deals,
    judges,
    places,
    standing,
    studies,
    tasks,
)
from transect.judging.store import Store
from transect.stats.sequential import Floats

ROUNDS = 6
"""Of sheets, to spend the whole budget."""


@dataclass(frozen=True)
class RacePlan:
    """Kept in the campaign's study, under `race`. Tasks are given by their place in the plan."""

    units: Sequence[Sequence[Sequence[int]]]
    """In random order, each unit's tasks by system and line."""
    segments: Sequence[Sequence[int]]
    """Each unit's rows in the study."""
    hints: Sequence[float]
    budget: int
    margin: float
    passes: int
    checks: Sequence[Sequence[int]]
    """For each place, its attention checks."""
    side_by_side: int
    equal_shares: bool
    """No place takes more than its share, since a crowd is paid by the place."""
    seed: int


class Progress(NamedTuple):
    race: Race
    dealt: Mapping[int, list[Deal]]
    """By place."""
    rated: Sequence[Deal]
    scores: Floats
    """A row for each of `rated`."""
    people: Sequence[Judge]


class Dealer:
    """Holds what never changes of a campaign. Its methods run in the caller's transaction."""

    def __init__(self, connection: sa.Connection, campaign_id: int) -> None:
        (self.campaign,) = select_campaigns(connection, campaigns.c.id == campaign_id)
        study = sa.select(studies.c.study).filter_by(campaign_id=campaign_id)
        self.plan = plan = RacePlan(**connection.execute(study).scalar_one()["race"])
        own = sa.select(tasks.c.id).filter_by(campaign_id=campaign_id).order_by(tasks.c.id)
        self._task_ids = list(connection.scalars(own))
        self._checks = {
            place.id: [self._task_ids[check] for check in checks]
            for place, checks in zip(
                read_places(connection, self.campaign), plan.checks, strict=True
            )
        }
        worst, best = SCALES[self.campaign.scale].bounds
        self.factor = score_factor(self.campaign.scale) * (1 if best > worst else -1)
        """Turns an answer into a score of which more is better."""
        self._course = Course(
            np.array([[lines[0] for lines in unit] for unit in plan.units]),
            np.array([len(unit[0]) for unit in plan.units]),
            np.full(len(plan.units), plan.passes),
            plan.budget,
            (best - worst) * self.factor,
            np.array(plan.hints),
            plan.margin,
        )

    def progress(self, connection: sa.Connection) -> Progress:
        dealt: dict[int, list[Deal]] = {place: [] for place in self._checks}
        own = sa.select(*deals.c["place_id", "unit", "systems", "cost"]).order_by(deals.c.id)
        for place, *deal in connection.execute(own.where(deals.c.place_id.in_(dealt))):
            dealt[place].append(Deal(*deal))
        people = list(read_judges(connection, self.campaign).values())
        given: dict[int, dict[int, float]] = defaultdict(dict)
        counted = answers.c.judge_id.in_([judge.id for judge in people if judge.counted])
        values = sa.select(*answers.c["judge_id", "task_id", "value"]).where(counted, standing)
        for judge_id, task_id, value in connection.execute(values):
            given[judge_id][task_id] = value
        rulings = next((given[judge.id] for judge in people if judge.role == OWNER), {})
        rows = [
            row
            for judge in people
            if judge.place_id is not None and judge.counted
            for row in self._rated(dealt[judge.place_id], given[judge.id], rulings)
        ]
        rated = [deal for deal, _ in rows]
        scores = np.array([row for _, row in rows]).reshape(-1, len(self.plan.hints))
        race = Race(self._course)
        race.mark_dealt([deal for each in dealt.values() for deal in each])
        if rated:
            race.record(rated, scores)
        return Progress(race, dealt, rated, scores, people)

    def _rated(
        self, dealt: Sequence[Deal], given: Mapping[int, float], rulings: Mapping[int, float]
    ) -> Iterator[tuple[Deal, list[float]]]:
        """One judge's scores for each deal on which they have compared two outputs.

        A tie of equal outputs waits for the deal after it. Ties would otherwise run ahead of the
        answers, and make the systems look closer than they are.
        """
        ties: list[tuple[Deal, list[float]]] = []
        is_answered = False
        for deal in dealt:
            row = [np.nan] * len(self.plan.hints)
            if not deal.cost:
                ties.append((deal, [0 if n in deal.systems else x for n, x in enumerate(row)]))
                continue
            outputs = set()
            for system in deal.systems:
                ids = [self._task_ids[task] for task in self.plan.units[deal.unit][system]]
                if all(task in given for task in ids):
                    total = sum(rulings.get(task, given[task]) for task in ids)
                    row[system] = self.factor * total / len(ids)
                    outputs.add(ids[0])
            if is_answered := len(outputs) > 1:
                yield from (*ties, (deal, row))
            ties = []
        yield from ties if is_answered else ()

    def begin(self, connection: sa.Connection) -> None:
        """Deal each place its first unit."""
        for place, checks in self._checks.items():
            connection.execute(sa.update(places).filter_by(id=place).values(checks=len(checks)))
        self.top_up(connection, list(self._checks))

    def top_up(self, connection: sa.Connection, place_ids: Sequence[int], wanted: int = 1) -> None:
        """Deal in turn until each place has this many tasks waiting, or nothing is left to ask."""
        lock_campaign(connection, self.campaign)
        race, dealt, _, _, people = self.progress(connection)
        holders = {judge.place_id: judge for judge in people if not judge.withdrawn}
        waiting = {
            place: holders[place].total - holders[place].answered if wanted > 1 else 0
            for place in place_ids
            if place not in holders or holders[place].counted
        }
        seen = {place: {deal.unit for deal in dealt[place]} for place in waiting}
        new: dict[int, list[Deal]] = {place: [] for place in waiting}
        while short := [place for place, count in waiting.items() if count < wanted]:
            place = min(short, key=waiting.__getitem__)
            if self.has_room([*dealt[place], *new[place]]) and (deal := race.deal(seen[place])):
                new[place].append(deal)
                seen[place].add(deal.unit)
                waiting[place] += deal.cost
            else:
                del waiting[place]
        for place, own in new.items():
            insert_rows(connection, deals, ({"place_id": place, **d._asdict()} for d in own))
            due = sa.select(tasks.c.id).where(tasks.c.id.in_(self._checks[place]), ~tasks.c.asked)
            checks = list(connection.scalars(due.order_by(tasks.c.id)))
            pages = list(self._pages(place, dealt[place], own, checks))
            if place not in waiting:  # an early end must not let a careless judge go unchecked
                pages += [[check] for check in checks if [check] not in pages]
            if pages:
                _append_pages(connection, place, pages)

    def most_to_come(self, connection: sa.Connection) -> int:
        """How many more tasks may be dealt to a place that has had its share."""
        if self.plan.equal_shares:
            return 0
        spent = sa.select(sa.func.sum(deals.c.cost)).where(deals.c.place_id.in_(self._checks))
        shares = self.campaign.settings.share * len(self._checks)  # less, if the text is short
        return max(0, min(self.plan.budget, shares) - int(connection.scalar(spent) or 0))

    def has_room(self, dealt: Sequence[Deal]) -> bool:
        """Whether a place with these deals may take another."""
        return not self.plan.equal_shares or _cost(dealt) < self.plan.budget / len(self._checks)

    def _pages(
        self, place: int, earlier: Sequence[Deal], new: Sequence[Deal], due: Sequence[int]
    ) -> Iterator[list[int]]:
        """Lay the deals out, with the place's checks spread over the first half of its share."""
        rng = random.Random(f"{self.plan.seed} {place} {len(earlier)}")
        checks, before = self._checks[place], _cost(earlier)
        spacing = (self.campaign.settings.share - len(checks)) / 2 / max(len(checks), 1)
        for deal in filter(lambda deal: deal.cost, new):
            distinct = dict.fromkeys(tuple(self.plan.units[deal.unit][n]) for n in deal.systems)
            laid_out = lay_out(list(distinct), self.plan.side_by_side, rng)
            pages = [[self._task_ids[task] for task in page] for page in laid_out]
            for number, check in enumerate(checks):
                if check in due and before <= (number + 0.5) * spacing < before + deal.cost:
                    pages.insert(rng.randrange(len(pages) + 1), [check])
            before += deal.cost
            yield from pages


def _cost(dealt: Sequence[Deal]) -> int:
    return sum(deal.cost for deal in dealt)


def _append_pages(connection: sa.Connection, place_id: int, pages: Sequence[Sequence[int]]) -> None:
    own = places.c.id == place_id
    size = connection.scalars(sa.select(places.c.size).where(own)).one()
    insert_rows(connection, assignments, assignment_rows(place_id, pages, size))
    ids = [task_id for page in pages for task_id in page]
    connection.execute(sa.update(tasks).where(tasks.c.id.in_(ids)).values(asked=True))
    connection.execute(sa.update(places).where(own).values(size=size + len(ids)))


def deal_round(store: Store, campaign: Campaign, names: Sequence[str] = ()) -> None:
    """Fill the sheets of these judges, or of all. Tasks not yet answered count towards them."""
    seated = judges.c.campaign_id == campaign.id, judges.c.role == JUDGE
    query = sa.select(*judges.c["name", "place_id"]).where(*seated, judges.c.released_at.is_(None))
    with store.writing() as connection:
        rows = connection.execute(query.order_by(judges.c.id)).all()
        chosen = [place for name, place in rows if not names or name in names]
        size = max(2, -(-campaign.settings.share // ROUNDS))
        Dealer(connection, campaign.id).top_up(connection, chosen, size)
