"""Adding and retiring tasks while a campaign runs.

Both run in the caller's transaction, which should hold `lock_campaign`.
"""

import time
from collections import Counter
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from transect.judging.campaigns import assignment_rows, insert_rows
from transect.judging.pages import next_task
from transect.judging.schema import answers, assignments, judges, places, standing, tasks


def append_pages(connection: sa.Connection, place_id: int, pages: Sequence[Sequence[int]]) -> None:
    """Add pages of task ids to the end of a place. A judge who had finished is given them next."""
    own = places.c.id == place_id
    size = connection.scalars(sa.select(places.c.size).where(own).with_for_update()).one()
    insert_rows(connection, assignments, assignment_rows(place_id, pages, size))
    added = tasks.c.id.in_(ids := [task_id for page in pages for task_id in page])
    connection.execute(sa.update(tasks).where(added).values(asked=True))
    checks = sa.select(sa.func.count(tasks.c.expected_low)).where(added).scalar_subquery()
    grown = {"size": size + len(ids), "checks": places.c.checks + checks}
    connection.execute(sa.update(places).where(own).values(grown))


def retire_tasks(connection: sa.Connection, task_ids: Collection[int]) -> int:
    """Stop asking these tasks, and count the assignments that this takes away.

    A page that a judge may be looking at stays, as does a page that holds a task still wanted.
    An answer that comes in on an earlier sheet is still taken.
    """
    candidates = sa.select(assignments).where(
        assignments.c.task_id.in_(task_ids), assignments.c.retired_at.is_(None)
    )
    pages: dict[tuple[int, int, int], list[int]] = {}
    for row in connection.execute(candidates):
        start = row.position if row.page_start is None else row.page_start
        pages.setdefault((row.place_id, start, row.page_size or 1), []).append(row.position)
    holders = sa.select(judges).where(judges.c.place_id.in_({place for place, _, _ in pages}))
    people = connection.execute(holders.order_by(judges.c.id).with_for_update()).all()
    in_use = {(judge.place_id, judge.position) for judge in people if judge.started_at}
    given = sa.select(judges.c.place_id, answers.c.position).join_from(answers, judges)
    answered = connection.execute(given.where(answers.c.task_id.in_(task_ids), standing))
    in_use.update((row.place_id, row.position) for row in answered)
    retired = [
        {"place": place, "at": position}
        for (place, _, size), positions in pages.items()
        if len(positions) == size and in_use.isdisjoint((place, at) for at in positions)
        for position in positions
    ]
    if not retired:
        return 0
    one = (
        assignments.c.place_id == sa.bindparam("place"),
        assignments.c.position == sa.bindparam("at"),
    )
    connection.execute(sa.update(assignments).where(*one).values(retired_at=time.time()), retired)
    sizes = {}
    for place, count in Counter(each["place"] for each in retired).items():
        shrunk = sa.update(places).filter_by(id=place).values(retired=places.c.retired + count)
        sizes[place] = connection.execute(shrunk.returning(places.c.size)).scalar_one()
    for judge in people:
        if judge.place_id in sizes and not judge.started_at:
            following = next_task(connection, judge, judge.position, sizes[judge.place_id])
            position = following.position if following else sizes[judge.place_id]
            connection.execute(sa.update(judges).filter_by(id=judge.id).values(position=position))
    return len(retired)
