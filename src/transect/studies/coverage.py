"""Grammatical coverage by the answers so far, for the outputs that a campaign was made from."""

from collections.abc import Set
from dataclasses import replace
from functools import partial

from transect.judging.campaigns import read_study
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.methods.coverage.profile import profile_of
from transect.methods.coverage.trials import from_document, grade
from transect.methods.coverage.verdicts import read_verdicts
from transect.report.coverage.page import grades_fragment
from transect.report.coverage.results import grades_json, grades_text, verdict_sets
from transect.studies.status import Findings


def findings(store: Store, tally: Tally, withheld: Set[str]) -> Findings | None:
    trial = from_document(read_study(store, tally.campaign))
    hidden = [sentence.item in withheld for sentence in trial.sentences]
    outputs = {
        name: [None if hide else text for hide, text in zip(hidden, column, strict=True)]
        for name, column in trial.outputs.items()
    }
    trial = replace(trial, outputs=outputs)
    grades, profile = grade(trial, read_verdicts(store)), profile_of(trial.database)
    if not verdict_sets(grades):
        return None
    return Findings(
        partial(grades_text, profile, grades),
        partial(grades_fragment, profile, grades),
        partial(grades_json, grades),
    )
