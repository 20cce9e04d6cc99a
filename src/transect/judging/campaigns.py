"""Campaigns: making them, finding them, and giving out their links."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain, count, islice
from typing import Any

import sqlalchemy as sa

from transect.errors import TransectError
from transect.judging import schema
from transect.judging.schema import campaigns, judges, places
from transect.judging.store import NoCampaignError, Store
from transect.judging.tasks import Task
from transect.judging.tokens import new_token, token_hash
from transect.judging.tutorial import PracticeTask

JUDGE, OWNER, MODEL = "judge", "owner", "model"
_ROWS_A_STATEMENT = 20_000


class UnknownLinkError(TransectError):
    def __str__(self) -> str:
        return "This link is not valid. Check that it is whole, or ask for a new one."


@dataclass(frozen=True)
class Settings:
    """How a campaign looks to its judges. A field added later needs a default."""

    instructions: str = ""
    consent: str = ""
    completion_code: str = ""
    interface: str = "en"
    source_language: str = ""
    target_language: str = ""
    source_sample: str = ""
    """A few words in the source language. Where given, judges say how well they read it."""
    tutorial: Sequence[PracticeTask] = ()
    share: int = 0
    """Where tasks are dealt as the answers come in, the number that a judge should expect."""
    imported: bool = False
    """It is another tool's finished study."""


@dataclass(frozen=True)
class Plan:
    """The tasks, places and settings from which a campaign is created."""

    kind: str
    """The method that turns its answers into findings."""
    tasks: Sequence[Task]
    places: Sequence[Sequence[int | Sequence[int]]]
    """Each judge's tasks in order, by index. A list of indexes shares one page."""
    study: Mapping[str, Any] = field(default_factory=dict)
    """JSON that the method needs again at the end, with a version of its own."""
    settings: Settings = Settings()


@dataclass(frozen=True)
class Campaign:
    id: int
    name: str
    kind: str
    scale: str
    settings: Settings


@dataclass(frozen=True)
class Link:
    judge: str
    tasks: int
    token: str

    @property
    def path(self) -> str:
        return f"/judge/{self.token}"


@dataclass(frozen=True)
class NewCampaign:
    """A new campaign's links. The store keeps only hashes, so this is their only copy."""

    name: str
    owner_token: str
    links: Sequence[Link]
    open_path: str = ""
    """The one link for all judges, where they have none of their own yet."""

    @property
    def owner_path(self) -> str:
        return owner_path(self.owner_token)


def owner_path(token: str) -> str:
    return f"/owner/{token}"


def require_distinct_names(names: Sequence[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise TransectError(f"two judges have the same name, {twice[0]}.")


def create_campaign(
    store: Store,
    plan: Plan,
    judge_names: Sequence[str],
    name: str | None = None,
    fill: Callable[[sa.Connection, Campaign], None] | None = None,
) -> NewCampaign:
    """Store a plan. The judges take the first places, and any others stay vacant.

    `fill` runs in the same transaction, so that a failure leaves no half-made campaign.
    """
    require_distinct_names(judge_names)
    owner_token = new_token()
    with store.writing() as connection:
        taken = set(connection.scalars(sa.select(campaigns.c.name)))
        if name in taken:
            raise TransectError(f"{store.name} already has a campaign named {name!r}.")
        name = name or _unused_name("campaign", taken)
        row = sa.insert(campaigns).values(
            name=name,
            kind=plan.kind,
            scale=plan.tasks[0].scale,
            settings=asdict(plan.settings),
            owner_token_hash=token_hash(owner_token),
            created_at=time.time(),
        )
        campaign_id = connection.execute(row.returning(campaigns.c.id)).scalar_one()
        connection.execute(sa.insert(schema.studies).values((campaign_id, dict(plan.study))))
        sizes = _store_tasks(connection, campaign_id, plan)
        links = [
            Link(judge, sizes[place_id], add_judge(connection, campaign_id, place_id, judge))
            for judge, place_id in zip(judge_names, list(sizes)[: len(judge_names)], strict=True)
        ]
        if fill:
            fill(connection, *select_campaigns(connection, campaigns.c.id == campaign_id))
    return NewCampaign(name, owner_token, links)


def _store_tasks(connection: sa.Connection, campaign_id: int, plan: Plan) -> dict[int, int]:
    """Store the tasks and places, and return each place's size by its id."""

    def insert(table: sa.Table, rows: Iterable[dict[str, Any]]) -> list[int]:
        insert_rows(connection, table, ({"campaign_id": campaign_id, **row} for row in rows))
        ids = sa.select(table.c.id).where(table.c.campaign_id == campaign_id).order_by(table.c.id)
        return list(connection.scalars(ids))

    paged = [[_as_page(entry) for entry in place] for place in plan.places]
    listed = [list(chain.from_iterable(pages)) for pages in paged]
    asked = set().union(*listed)
    checks = {index for index, task in enumerate(plan.tasks) if task.expected}
    task_ids = insert(
        schema.tasks,
        (
            {
                "key": task.key,
                "scale": task.scale,
                "asked": index in asked,
                "expected_low": task.expected and task.expected[0],
                "expected_high": task.expected and task.expected[1],
                "shown": task.shown(),
                "hidden": task.hidden(),
            }
            for index, task in enumerate(plan.tasks)
        ),
    )
    sizes = ({"size": len(own), "checks": len(checks.intersection(own))} for own in listed)
    place_ids = insert(places, sizes)
    rows = (
        row
        for place_id, pages in zip(place_ids, paged, strict=True)
        for row in assignment_rows(place_id, ([task_ids[n] for n in page] for page in pages))
    )
    insert_rows(connection, schema.assignments, rows)
    return dict(zip(place_ids, map(len, listed), strict=True))


def _as_page(entry: int | Sequence[int]) -> Sequence[int]:
    return entry if isinstance(entry, Sequence) else (entry,)


def assignment_rows(
    place_id: int, pages: Iterable[Sequence[int]], start: int = 0
) -> Iterator[dict[str, Any]]:
    """Make the rows that put these pages of task ids in a place, from position `start` on."""
    for page in pages:
        first, size = (start, len(page)) if len(page) > 1 else (None, None)
        shared = {"place_id": place_id, "page_start": first, "page_size": size}
        for position, task_id in enumerate(page, start):
            yield {**shared, "position": position, "task_id": task_id}
        start += len(page)


def insert_rows(connection: sa.Connection, table: sa.Table, rows: Iterable[dict[str, Any]]) -> None:
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_A_STATEMENT)):
        connection.execute(sa.insert(table), batch)


def add_judge(
    connection: sa.Connection,
    campaign_id: int,
    place_id: int,
    name: str,
    token: str | None = None,
    active_at: float | None = None,
) -> str:
    """Put a new judge in a place, and return their token."""
    token = token or new_token()
    row = sa.insert(judges).values(
        campaign_id=campaign_id,
        name=name,
        role=JUDGE,
        place_id=place_id,
        token_hash=token_hash(token),
        first_token_hash=token_hash(token),
        sheet_code="s" + secrets.token_hex(5),  # the letter keeps it text in a spreadsheet
        active_at=active_at,
    )
    connection.execute(row)
    return token


def lock_campaign(connection: sa.Connection, campaign: Campaign) -> None:
    """Keep others from adding a judge or a ruling until the transaction ends."""
    lock = sa.select(campaigns.c.id).where(campaigns.c.id == campaign.id)
    connection.execute(lock.with_for_update(key_share=True))


def issue_owner_token(store: Store, campaign: Campaign) -> str:
    token = new_token()
    with store.writing() as connection:
        renewal = sa.update(campaigns).where(campaigns.c.id == campaign.id)
        connection.execute(renewal.values(owner_token_hash=token_hash(token)))
    return token


def select_campaigns(connection: sa.Connection, *where: sa.ColumnElement[bool]) -> list[Campaign]:
    rows = connection.execute(sa.select(campaigns).where(*where).order_by(campaigns.c.id))
    return [Campaign(r.id, r.name, r.kind, r.scale, Settings(**r.settings)) for r in rows]


def list_campaigns(store: Store) -> list[Campaign]:
    with store.reading() as connection:
        return select_campaigns(connection)


def find_campaign(store: Store, name: str | None = None) -> Campaign:
    """Find the campaign of that name, or the only one."""
    found = list_campaigns(store)
    matches = [campaign for campaign in found if name in (None, campaign.name)]
    if len(matches) == 1:
        return matches[0]
    if not found:
        raise NoCampaignError(store.name)
    problem = f"has no campaign named {name!r}" if name else f"has {len(found)} campaigns"
    names = ", ".join(campaign.name for campaign in found)
    raise TransectError(f"{store.name} {problem}. Choose with `campaign`: {names}.")


def owned_campaign(store: Store, token: str) -> Campaign | None:
    with store.reading() as connection:
        owned = select_campaigns(connection, campaigns.c.owner_token_hash == token_hash(token))
    return owned[0] if owned else None


def read_study(store: Store, campaign: Campaign) -> Mapping[str, Any]:
    study = sa.select(schema.studies.c.study).where(schema.studies.c.campaign_id == campaign.id)
    with store.reading() as connection:
        return dict(connection.execute(study).scalar_one())


def _unused_name(stem: str, taken: Collection[str]) -> str:
    return next(name for n in count(1) if (name := f"{stem}-{n}") not in taken)
