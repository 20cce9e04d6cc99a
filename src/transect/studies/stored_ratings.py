"""Finding the campaign in which people rated an evaluation's outputs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from transect.corpus.matching import rated_positions
from transect.corpus.text import PathLike
from transect.judging.campaigns import Campaign, list_campaigns
from transect.judging.store import Store, open_store
from transect.judging.tally import Tally, tally
from transect.method import Context
from transect.methods.comparison.metric_agreement import metric_agreement
from transect.methods.comparison.significance import compare
from transect.methods.comparison.verdict import Verdict
from transect.methods.comparison.verdict_tables import agreement_table
from transect.report.document import Document, Section
from transect.report.jsondata import plain
from transect.report.numbers import in_prose
from transect.report.result import Result
from transect.report.segments import Texts
from transect.studies.kinds import stored_study
from transect.studies.race_result import RaceResult, race_findings
from transect.studies.ratings import Ratings, mean_measurement
from transect.studies.scores import (
    Layout,
    compare_scores,
    higher_is_better,
    planned_tasks,
    score_table,
)
from transect.studies.testset import KIND, VERSION

FEWEST_SEGMENTS = 20
"""Fewer ratings than this say less than a metric does, unless they already show a winner."""


@dataclass(frozen=True)
class StoredRatings(Result):
    """A campaign's results, under the evaluation's names and segment numbers."""

    campaign: str
    findings: Ratings | RaceResult
    verdict: Verdict
    ranking: Sequence[str]
    unrated: Sequence[str]
    decides: bool
    """Whether the evaluation's verdict is this one."""

    def rows(self) -> Iterable[Any]:
        return self.findings.rows()

    def to_data(self) -> dict[str, Any]:
        own = {"campaign": self.campaign, "decides": self.decides, "unrated": list(self.unrated)}
        return {**self.findings.to_data(), **own, "verdict": plain(self.verdict)}

    def document(self) -> Document:
        document = self.findings.document()
        first, *rest = document.sections
        agreement = [agreement_table(self.verdict)] if self.verdict.metric_agreement else []
        origin = f"People's ratings are those of the campaign {self.campaign}."
        if self.unrated:
            origin += f" It did not rate {in_prose(self.unrated)}."
        headline, how_sure, *others = document.findings
        if not self.decides:
            headline = [f"In {self.campaign}: ", headline]
        return replace(
            document,
            findings=[headline, how_sure, origin, *others],
            sections=[Section("people", "People", [*first.blocks, *agreement]), *rest],
        )


def stored_ratings(db: PathLike, context: Context) -> StoredRatings | None:
    """Take the latest campaign that can decide the verdict, or else the latest on these outputs."""
    latest = None
    with open_store(db) as store:
        for campaign in reversed(list_campaigns(store)):
            found = _of_campaign(store, campaign, context) if campaign.kind == KIND else None
            if found and found.decides:
                context.verdict = found.verdict
                context.best_first = list(dict.fromkeys([*found.ranking, *context.best_first]))
                return found
            latest = latest or found
    return latest


def _of_campaign(store: Store, campaign: Campaign, context: Context) -> StoredRatings | None:
    counts = tally(store, campaign)
    if not (layout := _layout(store, counts, context)):
        return None
    # The cell of a segment that the campaign lacks is -1, which leads to these blanks.
    counts = replace(
        counts,
        values=np.append(counts.values, np.nan),
        penalties=None if counts.penalties is None else np.append(counts.penalties, np.nan),
        details=[*counts.details, ()],
        models=(),
    )
    findings = (race_findings if campaign.settings.share else compare_scores)(store, counts, layout)
    if not findings or np.isnan(counts.values).all():
        return None
    findings = replace(findings, texts=Texts.of(context.test_set, context.outputs))
    verdict, measured = findings.verdict, context.verdict
    if isinstance(findings, RaceResult):
        ranking, judged = [each.name for each in findings.systems], findings.systems[0].compared
    else:
        people = findings.parts[0]
        ranking = [each.name for each in people.comparison.ranking(people.metric)]
        judged = 0 if people.unlinked else len(people.judged)
        if len(ranking) == len(context.outputs) > 1:
            verdict = _with_agreement(verdict, counts, layout, context)
    # Systems that were not rated must be ones that the metrics have ruled out.
    contenders = measured.shortlist if measured else context.outputs
    decides = (
        len(ranking) > 1
        and set(contenders) <= set(ranking)
        and (judged >= FEWEST_SEGMENTS or verdict.winner is not None)
        and not (measured and measured.evidence in ("people", "none"))
    )
    unrated = [name for name in context.outputs if name not in ranking]
    verdict = replace(verdict, errors=measured.errors) if measured else verdict
    return StoredRatings(campaign.name, findings, verdict, ranking, unrated, decides)


def _layout(store: Store, counts: Tally, context: Context) -> Layout | None:
    """Match segments by their source, and systems by their outputs. Names only break ties."""
    study, tasks = stored_study(store, counts.campaign, KIND, VERSION), planned_tasks(store, counts)
    cells, outputs = study["cells"], context.outputs
    sources = {row: tasks[own[0]].source for row, own in enumerate(cells)}
    positions = rated_positions(sources, context.test_set.sources or ())

    def is_same(name: str, column: int) -> bool:
        asked = ((cells[row][column], outputs[name][at]) for row, at in positions.items())
        return all(
            tasks[cell].output == output.strip()
            or (counts.campaign.settings.imported and np.isnan(counts.values[cell]))
            for cell, output in asked
        )

    columns: dict[str, int] = {}
    pairs = [(name, n) for n, _ in enumerate(study["systems"]) for name in outputs]
    for name, column in sorted(pairs, key=lambda pair: pair[0] != study["systems"][pair[1]]):
        if name not in columns and column not in columns.values() and is_same(name, column):
            columns[name] = column
    is_whole = len(columns) == len(study["systems"]) and len(positions) == len(cells)
    if not (positions and columns) or (counts.campaign.settings.share and not is_whole):
        return None
    names = sorted(columns, key=columns.__getitem__)
    ours = [[-1] * len(names) for _ in range(len(context.test_set))]
    for row, position in positions.items():
        ours[position] = [cells[row][columns[name]] for name in names]
    return Layout(names, ours, context.test_set.documents, None, positions, outputs)


def _with_agreement(verdict: Verdict, counts: Tally, layout: Layout, context: Context) -> Verdict:
    metrics: Mapping[str, Any] = context.measurements
    if not metrics or any(each.kind == "people" for each in metrics.values()):
        return verdict
    scale, names = counts.campaign.scale, list(context.outputs)
    table = score_table(layout.cells, counts.values, scale)
    table = table[:, [layout.systems.index(name) for name in names]]
    rows = np.flatnonzero(~np.isnan(table).any(axis=1)).tolist()
    if len(rows) < FEWEST_SEGMENTS:
        return verdict
    people = mean_measurement("people", "", names, table[rows], higher_is_better(scale))
    others = [each.of_segments(rows) for each in metrics.values()]
    comparison = compare(names, [people, *others])
    agreement = [metric_agreement(comparison, people, each) for each in others]
    return replace(verdict, metric_agreement=agreement)
