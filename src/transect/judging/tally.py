"""Where a campaign stands: progress, each task's value, agreement and disagreements."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from transect.judging.agreement import Agreement, Floats, agreement
from transect.judging.campaigns import JUDGE, MODEL, OWNER, Campaign, select_campaigns
from transect.judging.gaps import GAPS
from transect.judging.mqm import MQM
from transect.judging.pages import stored_answer
from transect.judging.post_editing import POST_EDIT
from transect.judging.records import (
    Judge,
    is_made_up,
    is_real,
    read_judges,
    read_places,
    read_tasks,
)
from transect.judging.scales import RATING_WITH_SPANS, SCALES
from transect.judging.schema import answers, campaigns, standing, tasks
from transect.judging.store import Store
from transect.judging.tasks import Answer, Task
from transect.stats.rater_effects import Votes

_LISTED = 50
_ROWS_AT_ONCE = 10_000
_NONE = -1  # in place of NULL, in columns whose numbers are never negative


@dataclass(frozen=True)
class Discussion:
    """A task with all that people said of it."""

    task_id: int
    task: Task
    answers: Sequence[tuple[str, Answer]]
    ruling: float | None


class Detail(NamedTuple):
    detail: Mapping[str, Any]
    seconds: float | None
    judge: int


@dataclass(frozen=True)
class ModelLabels:
    name: str
    values: Floats
    with_people: Agreement


@dataclass(frozen=True)
class Tally:
    campaign: Campaign
    judges: Sequence[Judge]
    seconds: Mapping[int, float]
    """The median time for an answer, by the id of each judge who was timed."""
    values: Floats
    """For each task of the plan, checks aside: the ruling, or people's mean, or else NaN."""
    penalties: Floats | None
    """Likewise the mean cost of the errors that judges marked, on the scale that has them."""
    answered: int
    wanted: int
    """The answers that the places are to collect. `answered` has one judge's for each place."""
    vacant: int
    """Places with no judge whose answers count."""
    reused: int
    """Tasks that are not asked because another campaign's answers stand for them."""
    orphaned: int
    """Tasks that are not asked, but whose earlier answers were since withdrawn or set aside."""
    agreement: Agreement
    models: Sequence[ModelLabels]
    disputed: NDArray[np.intp]
    """The places in the plan of the tasks that people disagree on, in any campaign."""
    settled: int
    disagreements: Sequence[Discussion]
    """The widest of those still to settle."""
    rulings: Sequence[Discussion]
    comments: Sequence[Discussion]
    task_ids: NDArray[np.intp]
    """In the order of `values`."""
    details: Sequence[Sequence[Detail]]
    """For each task, the answers behind its value. Only MQM and post-editing have them."""
    votes: Votes
    """People's answers to these tasks in any campaign, to tell how strict each of them is."""

    @property
    def unsettled(self) -> int:
        return len(self.disputed)


class _Votes(NamedTuple):
    """Parallel arrays, with one entry for each answer."""

    task: NDArray[np.intp]
    judge: NDArray[np.intp]
    value: Floats
    penalty: Floats
    seconds: Floats

    def where(self, chosen: NDArray[np.bool_]) -> "_Votes":
        return _Votes._make(column[chosen] for column in self)

    def by(self, judges: Collection[int]) -> "_Votes":
        return self.where(np.isin(self.judge, list(judges)))

    def joined(self, *others: "_Votes") -> "_Votes":
        return _Votes._make(map(np.concatenate, zip(self, *others, strict=True)))

    def means(self, size: int) -> Floats:
        counts = np.bincount(self.task, minlength=size)
        return np.bincount(self.task, self.value, size) / np.where(counts, counts, np.nan)

    def median_seconds(self) -> dict[int, float]:
        timed = np.flatnonzero(self.seconds != _NONE)
        timed = timed[np.argsort(self.judge[timed], kind="stable")]
        judges, starts = np.unique(self.judge[timed], return_index=True)
        times = np.split(self.seconds[timed], starts)[1:]
        return {int(j): float(np.median(own)) for j, own in zip(judges, times, strict=True)}

    def spreads(self, size: int) -> Floats:
        highest, lowest = np.full(size, -np.inf), np.full(size, np.inf)
        np.maximum.at(highest, self.task, self.value)
        np.minimum.at(lowest, self.task, self.value)
        return np.asarray(highest - lowest)


def tally(store: Store, campaign: Campaign) -> Tally:
    scale = SCALES[campaign.scale]
    with store.reading() as connection:
        own_tasks = tasks.c.campaign_id == campaign.id, is_real
        listed = sa.select(tasks.c.id, tasks.c.asked).where(*own_tasks).order_by(tasks.c.id)
        ids, asked = _columns(connection, listed).astype(np.intp)
        size, unasked = len(ids), asked == 0
        here = read_judges(connection, campaign)
        stands_alone = scale is GAPS or campaign.settings.share or campaign.settings.imported
        related = [] if stands_alone else _related_campaigns(connection, campaign)
        everyone = read_judges(connection) if related else here
        counted = {key: judge for key, judge in everyone.items() if judge.counted}
        persons, owners = (
            [key for key, judge in counted.items() if judge.role == role] for role in (JUDGE, OWNER)
        )
        timed = _own_votes(connection, campaign, ids, here.keys())
        own = timed.where(timed.value != _NONE)
        other, is_newer = _votes_elsewhere(connection, campaign, ids, related)

        # A campaign that asks again wants fresh answers, so an older ruling is one more opinion.
        binding = unasked[other.task] | is_newer
        rulings = own.joined(other.where(binding)).by(owners)
        ruled = rulings.means(size)
        settled = ~np.isnan(ruled)
        people = own.joined(other.where(unasked[other.task])).by(persons)
        values = np.where(settled, ruled, people.means(size))

        old_rulings = other.where(~binding).by(owners)
        opinions = own.joined(other.where(~np.isin(other.task, old_rulings.task))).by(persons)
        spreads = opinions.joined(old_rulings).spreads(size)
        disputed = np.flatnonzero((spreads > scale.tolerance) & ~settled & ~np.isnan(values))
        # The plan's order would tell which system made each output of an item.
        shuffled = np.random.default_rng(campaign.id).permutation(disputed)
        widest = shuffled[np.argsort(-spreads[shuffled], kind="stable")[:_LISTED]]

        def discuss(chosen: NDArray[np.intp]) -> list[Discussion]:
            found = dict(zip(ids[chosen].tolist(), ruled[chosen].tolist(), strict=True))
            return _discussions(connection, campaign, found, counted)

        commented = _latest(connection, here.keys(), answers.c.comment.is_not(None))
        latest_rulings = np.searchsorted(ids, _latest(connection, here.keys() & owners))
        ruled_elsewhere = np.setdiff1d(np.flatnonzero(settled), own.by(owners).task)
        answered, wanted, vacant = _progress(connection, campaign, here.values())
        return Tally(
            campaign,
            [judge for judge in here.values() if judge.role == JUDGE],
            timed.median_seconds(),
            values,
            people._replace(value=people.penalty).means(size)
            if scale is RATING_WITH_SPANS
            else None,
            answered=answered,
            wanted=wanted,
            vacant=vacant,
            reused=int(np.count_nonzero(unasked & ~np.isnan(values))),
            orphaned=int(np.count_nonzero(unasked & np.isnan(values))) if related else 0,
            agreement=agreement(*own.by(persons)[:3], scale.level),
            models=[
                _model_labels(campaign, judge.name, own.by([key]).means(size), values)
                for key, judge in here.items()
                if judge.role == MODEL
            ],
            disputed=disputed,
            settled=int(settled.sum()),
            disagreements=discuss(widest),
            rulings=discuss(np.concatenate([latest_rulings, ruled_elsewhere])[:_LISTED]),
            comments=_discussions(connection, campaign, _ruled(commented, ids, ruled), counted),
            task_ids=ids,
            details=_details(
                connection, campaign, ids, rulings.joined(people.where(~settled[people.task]))
            )
            if scale in (MQM, POST_EDIT)
            else (),
            votes=_by_person(
                people, other.where(~unasked[other.task]).by(persons), settled, everyone
            ),
        )


def _by_person(
    counted: _Votes, others: _Votes, settled: NDArray[np.bool_], judges: Mapping[int, Judge]
) -> Votes:
    first: dict[str | int, int] = {}
    person = np.zeros(max(judges, default=0) + 1, dtype=np.intp)
    for key, judge in judges.items():
        person[key] = first.setdefault(key if is_made_up(judge.name) else judge.name, key)
    every = counted.joined(others)
    counts = (np.arange(len(every.task)) < len(counted.task)) & ~settled[every.task]
    return Votes(every.task, person[every.judge], every.value, counts)


def disputed_items(store: Store, counts: Tally) -> set[str]:
    """List the items that have an output whose judges' disagreement is not settled yet."""
    disputed = set(counts.task_ids[counts.disputed].tolist())
    items = sa.select(tasks.c.id, tasks.c.hidden["item"].as_string())
    with store.reading() as connection:
        rows = connection.execute(items.where(tasks.c.campaign_id == counts.campaign.id))
        return {item for task_id, item in rows if task_id in disputed}


def _related_campaigns(connection: sa.Connection, campaign: Campaign) -> list[int]:
    others = campaigns.c.scale == campaign.scale, campaigns.c.id != campaign.id
    return list(connection.scalars(sa.select(campaigns.c.id).where(*others)))


def _progress(
    connection: sa.Connection, campaign: Campaign, people: Collection[Judge]
) -> tuple[int, int, int]:
    """Count the answers given, the answers wanted and the vacant places."""
    furthest: dict[int | None, int] = {}
    for judge in people:
        if judge.fills_place:
            furthest[judge.place_id] = max(judge.answered, furthest.get(judge.place_id, 0))
    places = read_places(connection, campaign)
    wanted = sum(max(place.total, furthest.get(place.id, 0)) for place in places)
    return sum(furthest.values()), wanted, len(places) - len(furthest)


def _columns(connection: sa.Connection, query: sa.Select[*tuple[object, ...]]) -> Floats:
    with connection.execute(query) as result:  # the driver's own tuples take half the time
        rows = chain.from_iterable(iter(lambda: result.cursor.fetchmany(_ROWS_AT_ONCE), []))
        cells = np.fromiter(chain.from_iterable(rows), dtype=np.float64)
    return cells.reshape(-1, len(query.selected_columns)).T


def _vote_columns(campaign: Campaign) -> list[sa.ColumnElement[Any]]:
    value, seconds = (sa.func.coalesce(c, _NONE) for c in answers.c["value", "seconds"])
    return [answers.c.judge_id, value, _penalty(campaign), seconds]


def _as_votes(table: Floats, ids: NDArray[np.intp]) -> _Votes:
    """Number the tasks by their place in `ids`."""
    task, judge, *numbers = table
    return _Votes(np.searchsorted(ids, task.astype(np.intp)), judge.astype(np.intp), *numbers)


def _own_votes(
    connection: sa.Connection, campaign: Campaign, ids: NDArray[np.intp], judges: Collection[int]
) -> _Votes:
    """Read these judges' standing answers to the real tasks."""
    given = sa.select(answers.c.task_id, *_vote_columns(campaign))
    table = _columns(connection, given.where(answers.c.judge_id.in_(judges), standing))
    return _as_votes(table[:, np.isin(table[0].astype(np.intp), ids)], ids)


def _votes_elsewhere(
    connection: sa.Connection, campaign: Campaign, ids: NDArray[np.intp], related: Sequence[int]
) -> tuple[_Votes, NDArray[np.bool_]]:
    """Read other campaigns' answers to the same questions, and which came after this one began."""
    table = np.empty((len(_Votes._fields) + 1, 0))
    if related:
        created = sa.select(campaigns.c.created_at).filter_by(id=campaign.id).scalar_subquery()
        columns = *_vote_columns(campaign), answers.c.answered_at > created
        own = _own.c.campaign_id == campaign.id, _own.c.expected_low.is_(None)
        found = _same_questions(*columns).where(*own, tasks.c.campaign_id != campaign.id, is_real)
        table = _columns(connection, found)
    return _as_votes(table[:-1], ids), table[-1] > 0


_own = tasks.alias("own")


def _same_questions(*columns: Any) -> sa.Select[*tuple[Any, ...]]:
    """Select the id of an `_own` task beside each standing answer to a task of the same key."""
    twins = _own.join(tasks, tasks.c.key == _own.c.key)
    answered = twins.join(answers, answers.c.task_id == tasks.c.id)
    return sa.select(_own.c.id, *columns).select_from(answered).where(standing)


def _details(
    connection: sa.Connection, campaign: Campaign, ids: NDArray[np.intp], votes: _Votes
) -> list[list[Detail]]:
    """Read the whole answers of these votes, by task."""
    by_id: dict[int, list[Detail]] = {task_id: [] for task_id in ids.tolist()}
    wanted = set(zip(ids[votes.task].tolist(), votes.judge.tolist(), strict=True))
    query = _same_questions(*answers.c["judge_id", "detail", "seconds"])
    rows = connection.execute(query.where(_own.c.campaign_id == campaign.id, is_real))
    for task_id, judge_id, detail, seconds in rows:
        if (task_id, judge_id) in wanted:
            by_id[task_id].append(Detail(detail, seconds, judge_id))
    return list(by_id.values())


def _penalty(campaign: Campaign) -> sa.ColumnElement[int]:
    if campaign.scale != RATING_WITH_SPANS.name:
        return sa.literal_column("0")
    return sa.func.coalesce(answers.c.detail["penalty"].as_integer(), 0)


def _model_labels(campaign: Campaign, name: str, labels: Floats, people: Floats) -> ModelLabels:
    scale = SCALES[campaign.scale]
    both = ~np.isnan(labels + people)
    if scale.level != "interval":  # the mean of judges who differ is no point of the scale
        both &= np.isin(people, [*np.unique(labels), *scale.bounds])
    shared = np.flatnonzero(both)
    sides, values = np.repeat([0, 1], len(shared)), np.concatenate([labels[both], people[both]])
    return ModelLabels(name, labels, agreement(np.tile(shared, 2), sides, values, scale.level))


def _latest(
    connection: sa.Connection, judge_ids: Collection[int], *where: sa.ColumnElement[bool]
) -> list[int]:
    """List the tasks of the latest such answers."""
    query = sa.select(answers.c.task_id).where(answers.c.judge_id.in_(judge_ids), standing, *where)
    latest = connection.scalars(query.order_by(answers.c.answered_at.desc()).limit(_LISTED))
    return list(dict.fromkeys(latest))


def _ruled(task_ids: Sequence[int], ids: NDArray[np.intp], ruled: Floats) -> dict[int, float]:
    """Give each task its ruling, or NaN. An attention check is not in `ids`, and has none."""
    known = np.isin(ids, task_ids)
    rulings = zip(ids[known].tolist(), ruled[known].tolist(), strict=True)
    return dict.fromkeys(task_ids, np.nan) | dict(rulings)


def _discussions(
    connection: sa.Connection,
    campaign: Campaign,
    rulings: Mapping[int, float],
    counted: Mapping[int, Judge],
) -> list[Discussion]:
    """Gather what people said of these tasks. Other campaigns' judges are named with theirs."""
    names = {other.id: other.name for other in select_campaigns(connection)}
    said: dict[int, list[tuple[str, Answer]]] = {task_id: [] for task_id in rulings}
    elsewhere = (tasks.c.campaign_id != campaign.id) & is_real & _own.c.expected_low.is_(None)
    query = _same_questions(answers, tasks.c.campaign_id).where(
        _own.c.id.in_(rulings), (tasks.c.id == _own.c.id) | elsewhere
    )
    for row in connection.execute(query.order_by(answers.c.judge_id)):
        judge, is_own = counted.get(row.judge_id), row.campaign_id == campaign.id
        is_opinion = judge and judge.role == OWNER and np.isnan(rulings[row.id])
        if judge and (judge.role == JUDGE or is_opinion):
            name = judge.name if is_own else f"{judge.name} in {names[row.campaign_id]}"
            said[row.id].append((name, stored_answer(row)))
    found = read_tasks(connection, tasks.c.id.in_(rulings))
    return [
        Discussion(task_id, found[task_id], said[task_id], None if np.isnan(ruling) else ruling)
        for task_id, ruling in rulings.items()
        if said[task_id] or not np.isnan(ruling)
    ]
