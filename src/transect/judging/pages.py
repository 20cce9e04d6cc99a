"""Reading a place's tasks from the store, one page at a time.

A page holds one task, or all the tasks of a document or of a side-by-side comparison.
"""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from transect.judging.schema import answers, assignments, standing, tasks
from transect.judging.store import StoredRow
from transect.judging.tasks import Answer, Shown


class PageTask(NamedTuple):
    id: int
    position: int
    shown: Shown
    earlier: Answer | None = None
    """The judge's latest answer to it, taken back or given on a sheet, to start from."""
    seconds: float = 0.0
    """The time that the earlier answer took."""


ASSIGNMENT = (*assignments.c["task_id", "page_start", "page_size"], tasks.c.shown)
"""The columns that `read_page` needs of an assignment, beside its position."""

_BETWEEN = (
    sa.select(assignments.c.position, *ASSIGNMENT)
    .join_from(assignments, tasks)
    .where(
        assignments.c.place_id == sa.bindparam("place"),
        assignments.c.position.between(sa.bindparam("first"), sa.bindparam("last")),
    )
    .order_by(assignments.c.position)
)
# As NOT EXISTS, PostgreSQL reads all the judge's answers until its statistics catch up.
_own_answer = (
    sa.select(answers.c.task_id)
    .where(answers.c.task_id == assignments.c.task_id, standing)
    .where(answers.c.judge_id == sa.bindparam("judge"))
    .scalar_subquery()
)
_NEXT_TASK = _BETWEEN.where(_own_answer.is_(None)).limit(sa.literal_column("1"))
_answers_on_page = sa.select(answers).where(
    answers.c.judge_id == sa.bindparam("judge"),
    answers.c.task_id.in_(sa.bindparam("tasks", expanding=True)),
)
# Each half has a partial index of its own.
_EARLIER = sa.union_all(_answers_on_page.where(standing), _answers_on_page.where(~standing))


def next_task(
    connection: sa.Connection, judge: StoredRow, first: int, size: int
) -> StoredRow | None:
    """Find the first assignment from that position on that is not answered.

    It is nearly always the very next, so the search starts narrow: no query plan can then be slow.
    """
    own, width = {"place": judge.place_id, "judge": judge.id}, 1
    while first < size:
        window = {"first": first, "last": min(first + width, size) - 1}
        if found := connection.execute(_NEXT_TASK, own | window).first():
            return found
        first, width = first + width, 16 * width
    return None


def assignment_at(connection: sa.Connection, place_id: int, position: int) -> StoredRow:
    window = {"place": place_id, "first": position, "last": position}
    return connection.execute(_BETWEEN, window).one()


def read_page(connection: sa.Connection, place_id: int, assignment: StoredRow) -> list[PageTask]:
    """List all the tasks on the page that holds this assignment."""
    rows: Sequence[StoredRow] = [assignment]
    if (first := assignment.page_start) is not None:
        window = {"place": place_id, "first": first, "last": first + assignment.page_size - 1}
        rows = connection.execute(_BETWEEN, window).all()
    return [PageTask(row.task_id, row.position, row.shown) for row in rows]


def with_earlier_answers(
    connection: sa.Connection, judge_id: int, page: Sequence[PageTask]
) -> list[PageTask]:
    rows = connection.execute(_EARLIER, {"judge": judge_id, "tasks": [task.id for task in page]})
    latest = {row.task_id: row for row in sorted(rows, key=lambda row: row.turn)}
    return [
        task._replace(earlier=stored_answer(row), seconds=row.seconds or 0.0)
        if (row := latest.get(task.id))
        else task
        for task in page
    ]


def stored_answer(row: StoredRow) -> Answer:
    return Answer(row.value, row.detail, row.comment or "")
