"""Judged scores get the same comparison as a metric's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from transect.judging.agreement import Floats
from transect.judging.scales import YES_NO
from transect.judging.spans import PENALTIES
from transect.judging.tally import Tally
from transect.methods.comparison.measurement import Measurement, measure_given
from transect.methods.comparison.significance import compare
from transect.metrics.means import GivenScores
from transect.studies.status import Findings, ScoredSystems, scores_findings

Cells = Sequence[Sequence[int]]
"""For each segment and system, the place of its task in the plan."""


def score_table(cells: Cells, values: Floats, scale: str) -> Floats:
    """Yes and no count as 100 and 0, so that a mean is a percentage."""
    return values[np.array(cells, dtype=np.intp, ndmin=2)] * (100 if scale == YES_NO.name else 1)


def compare_scores(
    tally: Tally, systems: Sequence[str], cells: Cells, documents: Sequence[str] | None = None
) -> Findings | None:
    """People's scores, then each model's. None until two segments are judged for all systems."""
    scale = tally.campaign.scale
    judged = [("human", "", tally.values)]
    judged += [("model-labelled", model.name, model.values) for model in tally.models]
    parts = []
    for metric, model, values in judged:
        table = score_table(cells, values, scale)
        # However far the judges have come, all systems are measured on the same segments.
        rows = np.flatnonzero(~np.isnan(table).any(axis=1)).tolist()
        if len(rows) < 2:
            continue
        measurements = [_measurement(metric, f"scale:{scale}", systems, table[rows])]
        if tally.penalties is not None and not model:
            # A task that has only the owner's ruling has no errors marked.
            errors = np.nan_to_num(score_table(cells, tally.penalties, scale)[rows])
            weights = "|".join(f"{severity}:{cost}" for severity, cost in PENALTIES.items())
            measurements.append(_measurement("error penalty", weights, systems, errors, False))
        drawn = documents and [documents[row] for row in rows]
        comparison = compare(systems, measurements, documents=drawn)
        parts.append(ScoredSystems(metric, model, comparison, len(rows), len(table)))
    return scores_findings(parts) if parts else None


def _measurement(
    name: str, basis: str, systems: Sequence[str], table: Floats, higher_is_better: bool = True
) -> Measurement:
    scores = GivenScores(name, dict(zip(systems, table.T, strict=True)), higher_is_better)
    signature = f"{basis}|mean of judges, then of segments"
    return replace(measure_given(scores), signature=signature)
