"""A study's answers and accepted synonyms, from the judging store."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import sqlalchemy as sa

from transect.errors import TransectError
from transect.judging.campaigns import JUDGE, MODEL, Campaign
from transect.judging.language_background import reads_source
from transect.judging.records import Judge, read_judges, read_judgments
from transect.judging.rulings import read_rulings
from transect.judging.scales import COMPREHENSION, RATING, RATING_WITH_SPANS
from transect.judging.schema import answers, assignments, judges, standing, tasks
from transect.judging.store import Store
from transect.judging.tasks import Origin
from transect.methods.gisting.answers import SET_ASIDE, Answers, Problem
from transect.methods.gisting.conditions import Condition
from transect.methods.gisting.correlations import Ratings
from transect.methods.gisting.study import Study
from transect.methods.gisting.synonyms import Synonym

READS_SOURCE = "reads the source language"
REPLACED = "dropped out, and replaced"


def stored_answers(
    store: Store,
    campaign: Campaign,
    study: Study,
    leave_out: Collection[str] = (),
    keep_source_readers: bool = False,
) -> Answers:
    own = judges.c.campaign_id == campaign.id
    given = sa.select(*answers.c["judge_id", "task_id", "detail", "seconds"])
    with store.reading() as connection:
        people = read_judges(connection, campaign)
        places = dict(
            connection.execute(sa.select(judges.c.id, judges.c.place_id).where(own)).all()
        )
        hidden = sa.select(tasks.c.id, tasks.c.hidden).where(tasks.c.campaign_id == campaign.id)
        asked = {
            task_id: (task["item"], Condition(*task["secret"]["condition"]), task["secret"]["keys"])
            for task_id, task in connection.execute(hidden)
        }
        rows: list[Any] = [*connection.execute(given.join(judges).where(own, standing))]
        skipped = [*connection.execute(_skipped_on_sheets(campaign))]

    if unknown := set(leave_out) - {judge.name for judge in people.values()}:
        raise TransectError(f"{campaign.name} has no informant named {min(unknown)!r}.")
    reasons = dict(_left_out(people, places, skipped, leave_out, keep_source_readers))
    rows += [(judge_id, task_id, None, None) for judge_id, task_id in skipped]
    problems = []
    for judge_id, task_id, detail, seconds in rows:
        if judge_id not in reasons:
            judge, (sentence, condition, keys) = people[judge_id], asked[task_id]
            typed = detail["gaps"] if detail else [""] * len(keys)
            by_model = judge.role == MODEL
            problems.append(
                Problem(judge.name, sentence, condition, keys, typed, seconds, by_model)
            )
    return Answers(
        problems,
        {sentence.id: sentence.reference for sentence in study.sentences},
        {(s.id, name): text for s in study.sentences for name, text in s.translations.items()},
        study.design.systems,
        {people[key].name: reason for key, reason in reasons.items() if people[key].answered},
        {judge.name: judge.profile for judge in people.values() if judge.profile},
    )


def _skipped_on_sheets(campaign: Campaign) -> sa.Select[Any]:
    """Blank rows above a sheet's last answer. Dropping them would flatter the hardest hints."""
    reached = (
        sa.select(answers.c.judge_id, sa.func.max(answers.c.position).label("last"))
        .join(judges)
        .where(judges.c.campaign_id == campaign.id, answers.c.via == "sheet", standing)
        .group_by(answers.c.judge_id)
        .subquery()
    )
    answered = answers.c.judge_id == judges.c.id, answers.c.task_id == assignments.c.task_id
    return (
        sa.select(judges.c.id, assignments.c.task_id)
        .join_from(reached, judges, judges.c.id == reached.c.judge_id)
        .join(assignments, assignments.c.place_id == judges.c.place_id)
        .where(assignments.c.position < reached.c.last, ~sa.exists().where(*answered, standing))
    )


def _left_out(
    people: Mapping[int, Judge],
    places: Mapping[int, int | None],
    skipped: Collection[Any],
    named: Collection[str],
    keep_source_readers: bool,
) -> Iterator[tuple[int, str]]:
    done = {key: judge.answered for key, judge in people.items()}
    for judge_id, _ in skipped:
        done[judge_id] += 1
    counted = []
    for key, judge in people.items():
        if not judge.counted or judge.name in named:
            yield key, SET_ASIDE
        elif reads_source(judge.profile) and not keep_source_readers:
            yield key, READS_SOURCE
        elif judge.role == JUDGE:
            counted.append(key)
    finished = {places[key] for key in counted if done[key] == people[key].total}
    for key in counted:
        if done[key] < people[key].total and places[key] in finished:
            yield key, REPLACED


def stored_verdicts(store: Store, campaign: Campaign) -> dict[Synonym, bool]:
    """Whether each answer reviewed so far was accepted."""
    return {Synonym(*subject): ruling for subject, ruling in read_rulings(store, campaign)}


def stored_ratings(store: Store, study: Study) -> dict[str, Ratings]:
    """People's mean ratings of the same outputs, from any campaign of the store."""
    outputs = defaultdict(list)
    for sentence in study.sentences:
        for system, translation in sentence.translations.items():
            outputs[sentence.source, translation].append((sentence.id, system))
    found: dict[str, Ratings] = {}
    for scale in (COMPREHENSION, RATING, RATING_WITH_SPANS):
        values = defaultdict(list)
        for judgment in read_judgments(store, scale.name):
            if judgment.origin == Origin.PERSON:
                for output in outputs.get((judgment.source.strip(), judgment.output), ()):
                    values[output].append(judgment.value)
        found[scale.name] = {output: sum(each) / len(each) for output, each in values.items()}
    return found
