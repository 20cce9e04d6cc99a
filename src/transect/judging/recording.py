"""Storing answers from sheets, models and the owner."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from transect.errors import TransectError
from transect.judging.campaigns import JUDGE, MODEL, OWNER, Campaign, insert_rows, lock_campaign
from transect.judging.pages import next_task
from transect.judging.records import is_real
from transect.judging.scales import SCALES, read_answer
from transect.judging.schema import answers, judges, places, standing, tasks
from transect.judging.store import Store
from transect.judging.tasks import Answer


class Entry(NamedTuple):
    task_id: int
    answer: Answer
    position: int | None = None


def answer_row(judge_id: int, turn: int, answer: Answer, **others: Any) -> dict[str, Any]:
    given = {"value": answer.value, "detail": answer.detail, "comment": answer.comment or None}
    return {"judge_id": judge_id, "turn": turn, "answered_at": time.time(), **given, **others}


def record(connection: sa.Connection, judge_id: int, entries: Sequence[Entry], via: str) -> None:
    """Add one judge's answers. Any earlier answer of theirs to the same task is undone."""
    if not entries:
        return
    judge = connection.execute(
        sa.select(judges).where(judges.c.id == judge_id).with_for_update()
    ).one()
    _undo(connection, judge_id, (entry.task_id for entry in entries))
    rows = (
        answer_row(judge_id, turn, answer, task_id=task_id, position=position, via=via)
        for turn, (task_id, answer, position) in enumerate(entries, start=judge.turn)
    )
    insert_rows(connection, answers, rows)

    own = sa.select(sa.func.count()).where(answers.c.judge_id == judge_id, standing)
    progress = sa.update(judges).where(judges.c.id == judge_id)
    progress = progress.values(
        turn=judge.turn + len(entries), answered=own.scalar_subquery(), active_at=time.time()
    )
    if judge.place_id is not None:
        size = connection.scalars(sa.select(places.c.size).filter_by(id=judge.place_id)).one()
        following = next_task(connection, judge, judge.position, size)
        progress = progress.values(position=following.position if following else size)
    connection.execute(progress)


def record_model(store: Store, campaign: Campaign, model: str, entries: Sequence[Entry]) -> None:
    with store.writing() as connection:
        record(connection, _placeless_judge(connection, campaign, MODEL, model), entries, "model")


def settle(store: Store, campaign: Campaign, task_id: int, fields: Mapping[str, str]) -> None:
    """Store the owner's answer, which overrules the judges'. An empty one takes it back.

    Either way it replaces any ruling that another campaign has on the same question.
    """
    with store.writing() as connection:
        own_task = tasks.c.id == task_id, tasks.c.campaign_id == campaign.id, is_real
        task = connection.execute(sa.select(tasks).where(*own_task)).first()
        if task is None:
            raise TransectError(f"{campaign.name} has no such task.")
        given = fields.get("answer") or fields.get("spans")
        answer = read_answer(SCALES[task.scale], fields, task.shown) if given else None
        owner = _placeless_judge(connection, campaign, OWNER, OWNER)
        owners = sa.select(judges.c.id).filter_by(role=OWNER)
        same_question = answers.c.task_id.in_(sa.select(tasks.c.id).filter_by(key=task.key))
        earlier = sa.update(answers).where(same_question, answers.c.judge_id.in_(owners), standing)
        connection.execute(earlier.values(undone_at=time.time()))
        if answer:
            record(connection, owner, [Entry(task_id, answer)], "page")
        else:
            connection.execute(sa.update(judges).filter_by(id=owner).values(active_at=time.time()))


def count_judge(store: Store, campaign: Campaign, name: str, counted: bool) -> None:
    """Let a judge's answers count, or set them aside, whatever the attention checks say."""
    named = judges.c.campaign_id == campaign.id, judges.c.role == JUDGE, judges.c.name == name
    with store.writing() as connection:
        if not connection.execute(sa.update(judges).where(*named).values(counted=counted)).rowcount:
            raise TransectError(f"{campaign.name} has no judge named {name!r}.")


def _undo(connection: sa.Connection, judge_id: int, task_ids: Iterable[int]) -> None:
    own = answers.c.judge_id == judge_id, standing
    given = connection.execute(sa.select(*answers.c["task_id", "turn"]).where(*own))
    turns = {row.task_id: row.turn for row in given}
    if earlier := [{"earlier": turns[task_id]} for task_id in task_ids if task_id in turns]:
        undoing = sa.update(answers).where(*own, answers.c.turn == sa.bindparam("earlier"))
        connection.execute(undoing.values(undone_at=time.time()), earlier)


def _placeless_judge(connection: sa.Connection, campaign: Campaign, role: str, name: str) -> int:
    lock_campaign(connection, campaign)
    identity = {"campaign_id": campaign.id, "role": role, "name": name}
    found = connection.scalar(sa.select(judges.c.id).filter_by(**identity))
    new = sa.insert(judges).values(identity).returning(judges.c.id)
    return int(found or connection.execute(new).scalar_one())
