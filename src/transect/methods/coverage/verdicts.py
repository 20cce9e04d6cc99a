"""Make judging tasks of test sentences, and read the verdicts on them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from transect.judging.campaigns import Campaign, list_campaigns
from transect.judging.records import is_real, read_judgments, read_tasks
from transect.judging.scales import GRAMMAR
from transect.judging.schema import tasks as task_table
from transect.judging.store import Store
from transect.judging.tasks import Judgment, Origin, Task, merge_identical
from transect.methods.coverage.choosing_sentences import TestSentence
from transect.methods.coverage.grammatical import Sample
from transect.stats.assisted import Floats

KIND = "coverage"

Subject = tuple[str, str, str]
"""Item, source and output."""
Credits = dict[Subject, float]
"""Several judges' answers to one task are averaged."""


@dataclass
class Verdicts:
    """All that a store holds of coverage, from all its campaigns."""

    campaigns: list[Campaign] = field(default_factory=list)
    people: Credits = field(default_factory=dict)
    model: Credits = field(default_factory=dict)
    asked: set[Subject] = field(default_factory=set)
    first_asked: set[Subject] = field(default_factory=set)
    """In the campaign that drew their sentence, and not because an output changed later."""
    drawn: dict[tuple[str, str], set[str]] = field(default_factory=dict)
    """By item and source, the systems that it was asked about."""

    def sample(
        self, system: str, sentences: Sequence[TestSentence], outputs: Sequence[str | None]
    ) -> Sample:
        """`sentences` are in the order in which they are judged."""
        asked_about = [self.drawn.get((each.item, each.text), ()) for each in sentences]
        drawn = np.array(list(map(bool, asked_about)), dtype=np.bool_)
        # A budget may have run out before it reached this system's last sentences.
        if own := [at for at, systems in enumerate(asked_about) if system in systems]:
            drawn[own[-1] + 1 :] = False
        first = [subject in self.first_asked for subject in subjects(sentences, outputs)]
        return Sample(drawn, drawn & ~np.array(first, dtype=np.bool_))


def read_verdicts(store: Store) -> Verdicts:
    judgments = read_judgments(store, GRAMMAR.name)
    verdicts = Verdicts(
        [campaign for campaign in list_campaigns(store) if campaign.kind == KIND],
        average(each for each in judgments if each.origin is Origin.PERSON),
        average(each for each in judgments if each.origin is Origin.MODEL),
    )
    for campaign in verdicts.campaigns:
        with store.reading() as connection:
            own = read_tasks(connection, task_table.c.campaign_id == campaign.id, is_real).values()
        asked = set(map(subject_of, own))
        verdicts.asked |= asked
        verdicts.first_asked |= {each for each in asked if each[:2] not in verdicts.drawn}
        for task in own:
            verdicts.drawn.setdefault((task.item, task.source), set()).update(task.systems)
    return verdicts


def tasks_for(
    sentences: Sequence[TestSentence], outputs: Mapping[str, Sequence[str | None]]
) -> list[Task]:
    """In the sentences' order. Systems that wrote the same output share a task."""
    return merge_identical(
        Task(
            GRAMMAR.name,
            sentence.item,
            sentence.text,
            output.strip(),
            systems=(name,),
            extra={"marked": [list(span) for span in sentence.marked]},
        )
        for at, sentence in enumerate(sentences)
        for name, column in outputs.items()
        if (output := column[at]) is not None
    )


def subject_of(task: Task | Judgment) -> Subject:
    return task.item, task.source, task.output


def subjects(
    sentences: Sequence[TestSentence], outputs: Sequence[str | None]
) -> list[Subject | None]:
    return [
        None if output is None else (each.item, each.text, output.strip())
        for each, output in zip(sentences, outputs, strict=True)
    ]


def credits_of(
    sentences: Sequence[TestSentence], outputs: Sequence[str | None], credits: Credits
) -> Floats:
    """NaN where there is no verdict."""
    found = [credits.get(key, np.nan) if key else np.nan for key in subjects(sentences, outputs)]
    return np.array(found, dtype=float)


def average(judgments: Iterable[Judgment]) -> Credits:
    values = defaultdict(list)
    for judgment in judgments:
        values[subject_of(judgment)].append(judgment.value)
    return {key: fmean(found) for key, found in values.items()}
