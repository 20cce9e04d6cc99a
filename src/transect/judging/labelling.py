"""A model's answers to a whole campaign, stored beside people's."""

from dataclasses import dataclass

import sqlalchemy as sa

from transect.errors import TransectError
from transect.judging.campaigns import MODEL, Campaign
from transect.judging.model import model_answers, open_judge
from transect.judging.post_editing import POST_EDIT
from transect.judging.recording import Entry, record_model
from transect.judging.records import is_real, read_tasks
from transect.judging.schema import answers, judges, tasks
from transect.judging.store import Store

_ANSWERS_A_COMMIT = 200


@dataclass(frozen=True)
class Labelled:
    model: str
    answered: int
    unreadable: int


def label_campaign(store: Store, campaign: Campaign, spec: str) -> Labelled:
    """Ask only what this model has not answered, and keep what arrived even if the run fails."""
    if campaign.scale == POST_EDIT.name:
        raise TransectError("post-editing measures people's effort, so a model cannot take part.")
    judge = open_judge(spec)
    name = judge.name
    earlier = sa.exists().select_from(answers.join(judges))
    earlier = earlier.where(answers.c.task_id == tasks.c.id)
    earlier = earlier.where(judges.c.role == MODEL, judges.c.name == name)
    with store.reading() as connection:
        own = tasks.c.campaign_id == campaign.id
        pending = read_tasks(connection, own, tasks.c.asked, is_real, ~earlier)

    entries: list[Entry] = []
    answered = 0
    try:
        replies = model_answers(judge, list(pending.values()))
        for task_id, answer in zip(pending, replies, strict=True):
            if answer:
                entries.append(Entry(task_id, answer))
                answered += 1
            if len(entries) == _ANSWERS_A_COMMIT:
                record_model(store, campaign, name, entries)
                entries.clear()
    finally:
        if entries:
            record_model(store, campaign, name, entries)
    return Labelled(name, answered, len(pending) - answered)
