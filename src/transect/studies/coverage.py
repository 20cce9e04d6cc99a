"""Grammatical coverage by the answers so far, for the outputs that a campaign was made from."""

from collections.abc import Set
from dataclasses import replace

from transect.judging.campaigns import read_study
from transect.judging.store import Store
from transect.judging.tally import Tally
from transect.methods.coverage.profile import profile_of
from transect.methods.coverage.result import JudgedCoverage
from transect.methods.coverage.trials import from_document, grade
from transect.methods.coverage.verdicts import read_verdicts
from transect.report.result import Result


def findings(store: Store, tally: Tally, withheld: Set[str]) -> Result | None:
    trial = from_document(read_study(store, tally.campaign))
    hidden = [sentence.item in withheld for sentence in trial.sentences]
    outputs = {
        name: [None if hide else text for hide, text in zip(hidden, column, strict=True)]
        for name, column in trial.outputs.items()
    }
    trial = replace(trial, outputs=outputs)
    result = JudgedCoverage(profile_of(trial.database), grade(trial, read_verdicts(store)))
    if not any(each.people or each.model for each in result.grades.values()):
        return None
    return result
