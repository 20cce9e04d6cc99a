"""A suite's results for other programs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from transect.methods.suites.accuracy import Level, Tally
from transect.methods.suites.items import phenomenon_name
from transect.methods.suites.scores import SuiteScores
from transect.methods.suites.verdicts import Basis, Verdict

VERDICT_HEADINGS = (
    *("id", "phenomenon", "source", "question"),
    *("system", "output", "verdict", "basis", "model_label"),
)


def suite_json(result: SuiteScores) -> dict[str, Any]:
    found, model = result.verdicts, result.model
    return {
        "suite": found.suite.name,
        "items": len(found.suite.items),
        "language": found.language or None,
        "systems": [_system(result, position) for position in range(len(result.systems))],
        "tests": [vars(t) | {"rests_on_wordings": t.rests_on_wordings} for t in result.tests],
        "min_items": result.fewest_items,
        "model_agreement": model
        and {"compared": model.compared, "agreement": model.agreement, "kappa": model.kappa},
    }


def _system(result: SuiteScores, position: int) -> dict[str, Any]:
    system, found = result.systems[position], result.verdicts

    def ids(verdict: Verdict) -> list[str]:
        chosen = np.flatnonzero(found.verdicts[position] == verdict).tolist()
        return [found.suite.items[at].id for at in chosen]

    return {
        "name": system.name,
        **_level(system.overall),
        "basis": {basis.name.lower(): count for basis, count in system.bases.items()},
        "model_labelled": system.model_labelled,
        "estimate": system.estimate,
        "comprehension": system.comprehension,
        "changes": system.changes,
        "lengths": [{"length": bucket.label, **_tally(bucket.tally)} for bucket in system.lengths],
        "phenomena": [
            {"phenomenon": place, **_level(level)}
            for place, level in system.levels.items()
            if place
        ],
        "failed_items": ids(Verdict.FAILED),
        "open_items": ids(Verdict.OPEN),
    }


def _level(level: Level) -> dict[str, Any]:
    averages = {name: getattr(level, name) for name in ("macro", "macro_of_children", "weighted")}
    return {**_tally(level.tally), **{name: value for name, value in averages.items() if value}}


def _tally(tally: Tally) -> dict[str, Any]:
    counts = {"passed": tally.passed, "failed": tally.failed, "open": tally.open}
    return {**counts, "accuracy": tally.accuracy}


def verdict_rows(result: SuiteScores) -> Iterator[tuple[str, ...]]:
    """One row for each item and system, under `VERDICT_HEADINGS`."""
    found = result.verdicts
    verdict_names = [verdict.name.lower() for verdict in Verdict]
    basis_names = [basis.name.lower() for basis in Basis]
    verdicts, bases = found.verdicts.tolist(), found.bases.tolist()
    labels = result.model.verdicts.tolist() if result.model else None
    for at, item in enumerate(found.suite.items):
        subject = item.id, phenomenon_name(item.phenomenon), item.source, item.asked
        for row, name in enumerate(found.systems):
            decision = verdict_names[verdicts[row][at]], basis_names[bases[row][at]]
            label = verdict_names[labels[row][at]] if labels else ""
            yield *subject, name, found.outputs[row][at] or "", *decision, label
