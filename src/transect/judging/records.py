"""Reading answers back, and deciding which of them count."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from transect.judging.campaigns import JUDGE, MODEL, OWNER, Campaign
from transect.judging.language_background import reads_source
from transect.judging.pages import stored_answer
from transect.judging.schema import answers, judges, places, rulings, standing, tasks
from transect.judging.store import Store, StoredRow
from transect.judging.tasks import Answer, Judgment, Origin, Task

is_real = tasks.c.expected_low.is_(None)


@dataclass(frozen=True, slots=True)
class Judge:
    id: int
    name: str
    role: str
    answered: int
    total: int
    checks_answered: int
    checks_failed: int
    withdrawn: bool
    counted: bool
    """Unless the owner says otherwise, failing over a third of the checks sets a judge aside."""
    started: bool
    profile: Any
    place_id: int | None
    replaced: bool
    """They stopped before the end, and someone else has taken their place."""
    tutorial_passed: int
    tutorial_misses: int

    @property
    def fills_place(self) -> bool:
        """Whether their answers are ones that their place was made to collect."""
        return self.role == JUDGE and self.counted and not reads_source(self.profile)

    @property
    def origin(self) -> Origin:
        return Origin.MODEL if self.role == MODEL else Origin.PERSON


class Record(NamedTuple):
    """An answer as it was given."""

    task: Task
    judge: Judge
    answer: Answer
    position: int | None
    via: str
    seconds: float | None
    answered_at: float
    undone: bool


def is_made_up(name: str) -> bool:
    """A name that the owner gave is one person in every campaign. `judge-1` may not be."""
    return bool(re.fullmatch(r"(judge|informant)-\d+", name))


def read_judges(connection: sa.Connection, campaign: Campaign | None = None) -> dict[int, Judge]:
    """Read the people, models and owners of one campaign, or of all, by id."""
    passed = answers.c.value.between(tasks.c.expected_low, tasks.c.expected_high)
    checks = (
        sa.select(answers.c.judge_id, passed).join_from(tasks, answers).where(standing, ~is_real)
    )
    people = sa.select(judges, *places.c["size", "checks"])
    people = people.outerjoin_from(judges, places).order_by(judges.c.id)
    if campaign:
        checks = checks.where(tasks.c.campaign_id == campaign.id)
        people = people.where(judges.c.campaign_id == campaign.id)
    outcomes: dict[int, list[bool]] = defaultdict(list)
    for judge_id, outcome in connection.execute(checks):
        outcomes[judge_id].append(bool(outcome))

    rows = connection.execute(people).all()
    newest = {row.place_id: row.id for row in rows if row.released_at is None}

    def judge(row: StoredRow) -> Judge:
        checked, failed = len(outcomes[row.id]), outcomes[row.id].count(False)
        size = row.size or 0
        replaced = row.position < size and newest.get(row.place_id, 0) > row.id
        # While checks are still to come, a judge may yet pass two thirds of them.
        allowance = checked if replaced else max(checked, row.checks or 0)
        attentive = 3 * failed <= allowance if row.counted is None else row.counted
        return Judge(
            *(row.id, row.name, row.role, row.answered, size, checked, failed),
            withdrawn=row.withdrawn_at is not None,
            counted=attentive and row.released_at is None,
            started=row.started_at is not None,
            profile=row.profile,
            place_id=row.place_id,
            replaced=replaced,
            tutorial_passed=row.tutorial_passed,
            tutorial_misses=row.tutorial_misses,
        )

    return {row.id: judge(row) for row in rows}


def read_places(connection: sa.Connection, campaign: Campaign) -> list[StoredRow]:
    """Read the `id` of each place, and the `total` of its tasks."""
    own = sa.select(places.c.id, places.c.size.label("total")).filter_by(campaign_id=campaign.id)
    return list(connection.execute(own.order_by(places.c.id)))


def vacant_places(
    connection: sa.Connection, campaign: Campaign, people: Iterable[Judge]
) -> list[StoredRow]:
    """List the places that none of these people fills."""
    filled = {judge.place_id for judge in people if judge.fills_place}
    return [place for place in read_places(connection, campaign) if place.id not in filled]


def read_tasks(connection: sa.Connection, *where: sa.ColumnElement[bool]) -> dict[int, Task]:
    """Read tasks by id, in the order of their plan."""
    columns = tasks.c["id", "scale", "shown", "hidden", "expected_low", "expected_high"]
    rows = connection.execute(sa.select(*columns).where(*where).order_by(tasks.c.id))
    return {
        task_id: Task(
            scale=scale,
            expected=None if low is None else (low, high),
            **hidden | {"systems": tuple(hidden["systems"])},
            **shown,
        )
        for task_id, scale, shown, hidden, low, high in rows
    }


def read_records(store: Store, campaign: Campaign) -> Iterator[Record]:
    """Read every answer of a campaign, whether or not it counts, judge by judge."""
    with store.reading() as connection:
        asked = read_tasks(connection, tasks.c.campaign_id == campaign.id)
        for judge in read_judges(connection, campaign).values():
            own = sa.select(answers).where(answers.c.judge_id == judge.id).order_by(answers.c.turn)
            for row in connection.execute(own):
                when = row.position, row.via, row.seconds, row.answered_at, bool(row.undone_at)
                yield Record(asked[row.task_id], judge, stored_answer(row), *when)


def read_judgments(store: Store, scale: str) -> list[Judgment]:
    """Read the answers that count on one scale, in all campaigns. A ruling replaces people's."""
    with store.reading() as connection:
        counted = {key: judge for key, judge in read_judges(connection).items() if judge.counted}
        asked = read_tasks(connection, tasks.c.scale == scale, is_real)
        rows = connection.execute(
            sa.select(*answers.c["task_id", "judge_id", "value", "comment"])
            .join_from(answers, tasks)
            .where(tasks.c.scale == scale, is_real, standing)
        ).all()
    settled = {
        asked[task_id].key
        for task_id, judge_id, _, _ in rows
        if judge_id in counted and counted[judge_id].role == OWNER
    }
    judgments = []
    for task_id, judge_id, value, comment in rows:
        task, judge = asked[task_id], counted.get(judge_id)
        if judge and not (settled and judge.role == JUDGE and task.key in settled):
            subject = task.item, task.source, task.question, task.output
            who = judge.origin, judge.name, comment or "", judge.role == OWNER
            judgments.append(Judgment(*subject, value, *who))
    return judgments


def judged_keys(store: Store, scale: str, names: Collection[str] | None = None) -> set[bytes]:
    """The keys of the tasks that a person has already answered, or one of these people."""
    with store.reading() as connection:
        found = read_judges(connection).values()
        if names is not None:
            found = {j.id: j for j in found if j.name in names and not is_made_up(j.name)}.values()
        people = [judge.id for judge in found if judge.counted and judge.role != MODEL]
        answered = sa.exists().where(
            answers.c.task_id == tasks.c.id, standing, answers.c.judge_id.in_(people)
        )
        known = sa.select(tasks.c.key).where(tasks.c.scale == scale, is_real, answered)
        return set(connection.scalars(known))


def activity(store: Store) -> str:
    """Make a cheap fingerprint that changes whenever any campaign's results may have.

    It covers the whole store, since campaigns share answers.
    """
    people = sa.select(*judges.c["turn", "counted", "released_at", "active_at"])
    decisions = sa.select(sa.func.count(), sa.func.max(rulings.c.made_at))
    with store.reading() as connection:
        state = [connection.execute(q).all() for q in (people.order_by(judges.c.id), decisions)]
    return f"{zlib.crc32(repr(state).encode()):08x}"
