"""Test sentences with their outputs: stored with a campaign, put to judges, and scored."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from transect.cache import cache_directory
from transect.errors import TransectError
from transect.judging.campaigns import NewCampaign, Settings, read_study
from transect.judging.planning import launch
from transect.judging.store import Store
from transect.methods.coverage.choosing_sentences import TestSentence, free_signals
from transect.methods.coverage.database import Database, Entry
from transect.methods.coverage.grammatical import Design, Grades, Trial
from transect.methods.coverage.plan import Plan
from transect.methods.coverage.unfolding import Level
from transect.methods.coverage.verdicts import (
    KIND,
    Credits,
    Verdicts,
    credits_of,
    subject_of,
    tasks_for,
)

_VERSION = 1


@dataclass(frozen=True)
class Round:
    """Where the judging stands."""

    judged: int
    waiting: int
    """Asked for, in this run or an earlier one, and not yet answered."""
    unasked: int
    """What a larger budget could ask for."""
    campaign: NewCampaign | None
    """The campaign that this run made."""


def grade(trial: Trial, verdicts: Verdicts, labels: Credits | None = None) -> dict[str, Grades]:
    """Each system's coverage. A model's fresh `labels` take the place of any in the store."""
    design, sentences = Design(trial.database, trial.sentences), trial.sentences
    grades = {}
    for name, outputs in trial.outputs.items():
        sample = verdicts.sample(name, sentences, outputs)
        credits = credits_of(sentences, outputs, verdicts.people)
        guesses = credits_of(sentences, outputs, labels or verdicts.model)
        signals = free_signals(sentences, trial.chrf.get(name, {}))
        model = design.coverage(guesses, outputs, signals, None if labels else sample)
        if model:
            guesses[np.isnan(guesses) & ~np.isnan(credits)] = np.nanmean(guesses)
            signals.insert(0, guesses)
        people = design.coverage(credits, outputs, signals, sample)
        grades[name] = Grades(people, model, int((sample.changed & np.isnan(credits)).sum()))
    return grades


def ask_model_judge(trial: Trial, verdicts: Verdicts, judge: str, plan: Plan) -> Credits:
    from transect.methods.coverage.model_labels import model_labels

    # Its label helps only if it is known for all that people judged.
    tasks, budget = enumerate(tasks_for(trial.sentences, trial.outputs)), plan.model_budget
    wanted = [task for at, task in tasks if at < budget or subject_of(task) in verdicts.people]
    # A study with a store is run again and again, whether or not its outputs are saved.
    folder = plan.folder or (cache_directory("outputs") if plan.db else None)
    return model_labels(judge, wanted, folder)


def ask_people(store: Store, trial: Trial, verdicts: Verdicts, plan: Plan) -> Round:
    """Make a campaign of what the budget still allows, if there is a panel.

    Without a budget, everything is asked for the first time. Later only new outputs of the same
    sentences are.
    """
    tasks = tasks_for(trial.sentences, trial.outputs)
    asked = [task for task in tasks if subject_of(task) in verdicts.asked]
    new = [task for task in tasks if subject_of(task) not in verdicts.asked] if plan.panel else []
    if plan.budget is not None:
        new = new[: max(0, plan.budget - len(asked))]
    elif any((task.item, task.source) in verdicts.drawn for task in tasks):
        new = [task for task in new if (task.item, task.source) in verdicts.drawn]
    campaign = None
    if new and plan.panel:
        source, target = plan.languages or ("", "")
        settings = Settings(source_language=source, target_language=target, **plan.pages)
        # A few changed outputs may be too few to go round.
        names = plan.panel.names[: len(new) * (plan.panel.per_task or 1)]
        panel = replace(plan.panel, judges=names)
        campaign = launch(store, KIND, new, panel, settings, _to_document(trial))
    judged = sum(subject_of(task) in verdicts.people for task in asked)
    total = len(asked) + len(new)
    return Round(judged, total - judged, len(tasks) - total, campaign)


def latest_trial(store: Store, verdicts: Verdicts, corpora: Sequence[str]) -> Trial | None:
    """The last one that was put to judges about the same text."""
    for campaign in reversed(verdicts.campaigns):
        document = read_study(store, campaign)
        if document["version"] > _VERSION or document["corpora"] == list(corpora):
            return from_document(document)
    return None


def _to_document(trial: Trial) -> dict[str, Any]:
    texts = {each.original or each.text for each in trial.sentences}
    return {
        "version": _VERSION,
        "corpora": trial.corpora,
        "level": trial.database.level,
        "language": trial.database.language,
        "structures": [(text, e.classes, e.count) for text, e in trial.database.ranked()],
        "sentences": list(map(astuple, trial.sentences)),
        "outputs": list(trial.outputs.items()),
        "chrf": {
            name: {text: score for text, score in scores.items() if text in texts}
            for name, scores in trial.chrf.items()
        },
    }


def from_document(document: Mapping[str, Any]) -> Trial:
    if document["version"] > _VERSION:
        raise TransectError("these judgments were asked for by a later release. Upgrade Transect.")
    entries = {text: Entry(tuple(classes), n) for text, classes, n in document["structures"]}
    sentences = [
        TestSentence(structure, text, tuple(map(tuple, marked)), original, tuple(map(tuple, words)))
        for structure, text, marked, original, words in document["sentences"]
    ]
    database = Database(Level(document["level"]), document.get("language", ""), structures=entries)
    return Trial(
        database, document["corpora"], sentences, dict(document["outputs"]), document["chrf"]
    )
