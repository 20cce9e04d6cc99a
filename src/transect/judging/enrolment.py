"""The open link, which gives each newcomer a free place, including one that a drop-out has left.

A drop-out keeps their own link and their answers, so one who was only interrupted loses nothing.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

import sqlalchemy as sa

from transect.errors import TransectError
from transect.judging.campaigns import (
    JUDGE,
    Campaign,
    Link,
    UnknownLinkError,
    add_judge,
    lock_campaign,
    select_campaigns,
)
from transect.judging.records import read_judges, vacant_places
from transect.judging.schema import answers, campaigns, closed_links, judges, places
from transect.judging.store import Store, StoredRow
from transect.judging.tokens import new_token, token_hash

SECONDS_TO_START = 10 * 60
SECONDS_OF_SILENCE = 45 * 60


class FullError(TransectError):
    def __str__(self) -> str:
        return "Every place in this study is taken. One may come free later."


class OpenLink(NamedTuple):
    campaign: Campaign
    closed: bool
    """Closed or replaced. It admits nobody new, but still leads back those who came through it."""


def open_enrolment(store: Store, campaign: Campaign) -> str:
    """Make a new open link, close any earlier one, and return the new one's path."""
    token = new_token()
    _replace_link(store, campaign, token_hash(token))
    return f"/join/{token}"


def close_enrolment(store: Store, campaign: Campaign) -> None:
    _replace_link(store, campaign, None)


def _replace_link(store: Store, campaign: Campaign, hashed: bytes | None) -> None:
    own = campaigns.c.id == campaign.id
    with store.writing() as connection:
        lock_campaign(connection, campaign)
        if old := connection.scalar(sa.select(campaigns.c.enrolment_token_hash).where(own)):
            connection.execute(sa.insert(closed_links).values((old, campaign.id)))
        connection.execute(sa.update(campaigns).where(own).values(enrolment_token_hash=hashed))


def find_open_link(store: Store, token: str) -> OpenLink:
    hashed = token_hash(token)
    closed = sa.select(closed_links.c.campaign_id).filter_by(token_hash=hashed)
    with store.reading() as connection:
        for found in select_campaigns(connection, campaigns.c.enrolment_token_hash == hashed):
            return OpenLink(found, closed=False)
        for found in select_campaigns(connection, campaigns.c.id.in_(closed)):
            return OpenLink(found, closed=True)
    raise UnknownLinkError


def enrolled_judge(connection: sa.Connection, campaign: Campaign, token: str) -> StoredRow | None:
    """Find the judge who enrolled with this token. `same_link` is false if it was replaced."""
    hashed = token_hash(token)
    columns = (judges.c.token_hash == hashed).label("same_link"), judges.c.released_at
    own = judges.c.campaign_id == campaign.id, judges.c.first_token_hash == hashed
    return connection.execute(sa.select(*columns).where(*own)).first()


def enrol(store: Store, campaign: Campaign, token: str) -> None:
    """Add a judge whose private link has this token. Doing so again changes nothing."""
    with store.writing() as connection:
        lock_campaign(connection, campaign)
        if enrolled_judge(connection, campaign, token):
            return
        if not (free := _free_places(connection, campaign)):
            raise FullError
        name = next(_unused_names(connection, campaign))
        add_judge(connection, campaign.id, free[0].id, name, token, active_at=time.time())


@contextmanager
def reserving(store: Store, campaign: Campaign, number: int | None) -> Iterator[list[str]]:
    """Add informants who work offline to `number` places, or to all free ones, and name them.

    They keep their places however long they take, unless the block fails.
    """
    with store.writing() as connection:
        lock_campaign(connection, campaign)
        free = _free_places(connection, campaign)
        if number and not free:
            raise FullError
        if number and len(free) < number:
            raise TransectError(f"{campaign.name} has only {len(free)} free places, not {number}.")
        unused = _unused_names(connection, campaign)
        names = {place.id: next(unused) for place in free[:number]}
        hashes = [
            token_hash(add_judge(connection, campaign.id, place_id, name))
            for place_id, name in names.items()
        ]
    try:
        yield list(names.values())
    except BaseException:
        with store.writing() as connection:
            connection.execute(sa.delete(judges).where(judges.c.token_hash.in_(hashes)))
        raise


def issue_link(store: Store, campaign: Campaign, name: str) -> Link:
    """Replace a judge's link, or give a new judge a place whose answers are missing."""
    with store.writing() as connection:
        lock_campaign(connection, campaign)
        people = read_judges(connection, campaign).values()
        for judge in people:
            if (judge.role, judge.name) != (JUDGE, name):
                continue
            if judge.withdrawn:
                raise TransectError(f"{name} has left. Give the place to a judge with a new name.")
            token = new_token()
            renewal = sa.update(judges).where(judges.c.id == judge.id)
            connection.execute(renewal.values(token_hash=token_hash(token)))
            return Link(name, judge.total, token)
        for place in vacant_places(connection, campaign, people):
            return Link(name, place.total, add_judge(connection, campaign.id, place.id, name))
    raise TransectError(f"{campaign.name} has no judge named {name!r}, and no vacant place.")


def _free_places(connection: sa.Connection, campaign: Campaign) -> list[StoredRow]:
    """List them from the first, since the design is balanced for any run from the first."""
    on_sheet = sa.exists().where(answers.c.judge_id == judges.c.id, answers.c.via == "sheet")
    rows = connection.execute(
        sa.select(*judges.c["id", "position", "started_at", "active_at"], places.c.size)
        .add_columns(on_sheet.label("on_sheet"))
        .join_from(judges, places)
        .where(judges.c.campaign_id == campaign.id)
    ).all()
    now, people = time.time(), read_judges(connection, campaign)
    present = [people[row.id] for row in rows if not _has_dropped_out(row, now)]
    return vacant_places(connection, campaign, present)


def _has_dropped_out(judge: StoredRow, now: float) -> bool:
    if judge.active_at is None or judge.position >= judge.size or judge.on_sheet:
        return False
    patience = SECONDS_OF_SILENCE if judge.started_at else SECONDS_TO_START
    return bool(now - judge.active_at >= patience)


def _unused_names(connection: sa.Connection, campaign: Campaign) -> Iterator[str]:
    named = sa.select(judges.c.name).filter_by(campaign_id=campaign.id, role=JUDGE)
    taken = set(connection.scalars(named))
    return (name for n in count(len(taken) + 1) if (name := f"informant-{n}") not in taken)
