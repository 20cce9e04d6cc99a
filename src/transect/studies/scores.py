"""Turning a campaign's answers into the same comparison that a metric gets."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import fmean
from typing import TypeVar

import numpy as np

from transect.judging.agreement import Floats
from transect.judging.mqm import MQM, typology_of
from transect.judging.post_editing import POST_EDIT
from transect.judging.records import is_real, read_tasks
from transect.judging.scales import SCALES, score_factor
from transect.judging.schema import tasks as task_table
from transect.judging.spans import PENALTIES, Span
from transect.judging.store import Store, open_store
from transect.judging.tally import Detail, Tally
from transect.judging.tasks import Task
from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.significance import compare
from transect.metrics.base import MarkedError
from transect.metrics.mqm import WMT_TYPOLOGY, Typology
from transect.report.numbers import counted, metric_label
from transect.report.segments import Annotation, Deferred, SegmentScores, Texts
from transect.stats.rater_effects import allow_for_raters
from transect.studies.error_breakdown import break_down_errors
from transect.studies.error_tables import annotation
from transect.studies.ratings import Ratings, ScoredSystems, mean_measurement
from transect.studies.strictness import strictness_note, unlinked_pairs, without_claims

Cells = Sequence[Sequence[int]]
"""For each segment and system, the place of its task in the plan."""

Item = TypeVar("Item")

_METRIC_NAMES = {MQM.name: "mqm", POST_EDIT.name: "human TER"}
_IN_DISPUTE = "(not shown until a disagreement on this segment is settled)"


@dataclass(frozen=True)
class Layout:
    """How a campaign's tasks make up a table of segments by systems."""

    systems: Sequence[str]
    cells: Cells
    documents: Sequence[str] | None = None
    labels: Sequence[str] | None = None
    positions: Mapping[int, int] | None = None
    """Where the table is another test set's: its row for each row of the campaign's study."""
    outputs: Mapping[str, Sequence[str]] | None = None
    """That test set's outputs, whose leading spaces the judges did not see."""


def score_table(cells: Cells, values: Floats, scale: str) -> Floats:
    return values[np.array(cells, dtype=np.intp, ndmin=2)] * score_factor(scale)


def metric_name(scale: str) -> str:
    return _METRIC_NAMES.get(scale, "human")


def higher_is_better(scale: str) -> bool:
    worst, best = SCALES[scale].bounds
    return best > worst


def planned_tasks(store: Store, tally: Tally) -> list[Task]:
    with store.reading() as connection:
        own = task_table.c.campaign_id == tally.campaign.id
        return list(read_tasks(connection, own, is_real).values())


def compare_scores(
    store: Store, tally: Tally, layout: Layout, withheld: Set[str] = frozenset()
) -> Ratings | None:
    """Compare people's scores, then each model's. None until two segments are fully judged."""
    scale, systems = tally.campaign.scale, layout.systems
    texts, marks, errors, hidden = judged_texts(store, tally, layout, withheld)
    sample = _sample_task(store, tally)
    typology = typology_of(sample.shown())
    judged = [(metric_name(scale), "", tally.values)]
    judged += [("model-labelled", model.name, model.values) for model in tally.models]
    parts, breakdown, is_imported = [], None, tally.campaign.settings.imported
    for metric, model, values in judged:
        table = score_table(layout.cells, values, scale)
        # However far the judges have come, all systems are measured on the same segments.
        whole = np.flatnonzero(~np.isnan(table).any(axis=1)).tolist()
        rated = np.flatnonzero(~np.isnan(table).all(axis=1)).tolist()
        rows = rated if is_imported and not model else whole
        if len(rows) < 2:
            continue
        numbers, cells = [row + 1 for row in rows], [layout.cells[row] for row in rows]
        documents = layout.documents and [layout.documents[row] for row in rows]
        basis = f"scale:{scale}"
        notes: list[str] = []
        if scale == MQM.name:
            basis += f"|weights:{'own' if typology != WMT_TYPOLOGY else 'wmt'}"
        measurements = [
            mean_measurement(metric, basis, systems, table[rows], higher_is_better(scale))
        ]
        unlinked: list[tuple[str, str]] = []
        votes = tally.votes._replace(value=tally.votes.value * score_factor(scale))
        is_by_value = not model and scale != POST_EDIT.name
        fit = allow_for_raters(table[rows], np.array(cells), votes) if is_by_value else None
        if fit:
            # A finished study's own name stays with the means that were published.
            names = (f"adjusted {metric}", metric) if is_imported else (metric, "unadjusted")
            metric, better = names[0], higher_is_better(scale)
            adjusted = mean_measurement(metric, f"{basis}|less judges", systems, fit.table, better)
            measurements = [adjusted, replace(measurements[0], name=names[1])]
            notes, unlinked = [strictness_note(*names)], unlinked_pairs(systems, fit)
        if scale == POST_EDIT.name:
            measurements, notes = _editing_effort(tally, cells, sample, metric)
        elif scale == MQM.name and not model:
            theirs = layout.documents and [layout.documents[row] for row in whole]
            if len(whole) > 1:
                breakdown = break_down_errors(systems, errors, [row + 1 for row in whole], theirs)
        elif tally.penalties is not None and not model:
            # A task that has only the owner's ruling has no errors marked.
            costs = np.nan_to_num(score_table(cells, tally.penalties, scale))
            costs[np.isnan(table[rows])] = np.nan
            weights = "|".join(f"{severity}:{cost}" for severity, cost in PENALTIES.items())
            measurements.append(mean_measurement("error penalty", weights, systems, costs, False))
        comparison = without_claims(compare(systems, measurements, documents=documents), unlinked)
        found = metric, model, comparison, numbers, len(table), notes
        parts.append(ScoredSystems(*found, len(rows) - len(whole), bool(fit), unlinked))
    has_text = bool(sample.source or sample.output) or not is_imported
    return Ratings(parts, texts if has_text else None, breakdown, marks, hidden) if parts else None


def _sample_task(store: Store, tally: Tally) -> Task:
    """Every task holds the scale's settings."""
    with store.reading() as connection:
        (sample,) = read_tasks(connection, task_table.c.id == int(tally.task_ids[0])).values()
    return sample


def judged_texts(
    store: Store, tally: Tally, layout: Layout, withheld: Set[str]
) -> tuple[Texts, Sequence[Annotation], Sequence[MarkedError], Set[int]]:
    """Gather the segments, their marks, their MQM errors, and the segments that stay hidden."""
    address, typology = store.address, typology_of(_sample_task(store, tally).shown())

    @cache
    def tasks() -> list[Task]:
        """Most results need no text, and a report may be drawn after the store is closed."""
        with open_store(address) as reopened:
            return planned_tasks(reopened, tally)

    errors = Deferred(lambda: _marked_errors(tally, layout, typology))
    disputed = set(tally.disputed.tolist()) if withheld else set()
    hidden = {n for n, row in enumerate(layout.cells, start=1) if not disputed.isdisjoint(row)}
    marks = Deferred(lambda: _annotations(tally, layout, tasks(), errors, hidden))
    return _texts(tally, layout, tasks, hidden), marks, errors, hidden


def marked_errors(
    answers: Sequence[Detail], typology: Typology, system: str, segment: int, indent: int = 0
) -> Iterator[MarkedError]:
    """List the errors in one output's answers, each weighed as one judge's share of the mean.

    `indent` is the space before the output, which judges do not see.
    """
    span: Span
    for span in (span for answer in answers for span in answer.detail["spans"]):
        category, severity, place = span["category"], span["severity"], (span["start"], span["end"])
        in_output = (place[0] + indent, place[1] + indent) if place[0] < place[1] else None
        yield MarkedError(
            *(category, severity, typology.weight(category, severity) / len(answers)),
            in_output=None if "side" in span else in_output,
            in_source=place if "side" in span else None,
            system=system,
            segment=segment,
        )


def _marked_errors(tally: Tally, layout: Layout, typology: Typology) -> Iterator[MarkedError]:
    if tally.campaign.scale == MQM.name:
        for segment, row in enumerate(layout.cells, start=1):
            for system, cell in zip(layout.systems, row, strict=True):
                output = layout.outputs[system][segment - 1] if layout.outputs else ""
                indent = len(output) - len(output.lstrip())
                yield from marked_errors(tally.details[cell], typology, system, segment, indent)


def _editing_effort(
    tally: Tally, cells: Cells, sample: Task, name: str
) -> tuple[list[Measurement], list[str]]:
    """Measure TER against the post-edits, and the time for each segment."""

    def mean(values: Sequence[float]) -> float:
        return fmean(values) if values else np.nan

    by_task = [
        [
            *(mean([answer.detail[key] for answer in own]) for key in ("edits", "words")),
            mean([answer.seconds for answer in own if answer.seconds is not None]),
        ]
        for own in tally.details
    ]
    table = np.array(by_task)[np.array(cells)]
    signature = f"case:lc|tok:{sample.extra['tokenizer']}|against post-edits|mean of editors"
    ter = Measurement(
        name,
        signature,
        False,
        table[..., :2],
        lambda totals: 100 * totals[..., 0] / np.maximum(totals[..., 1], 1),
    )
    # Answers on sheets have no time, and systems are compared only on the same segments.
    is_timed = ~np.isnan(table[..., 2]).any(axis=1)
    if is_timed.sum() < 2:
        return [ter], ["Time is not compared: answers given on sheets are not timed."]
    seconds = np.where(is_timed[:, None], table[..., 2], np.nan)
    systems = [str(column) for column in range(table.shape[1])]
    time = mean_measurement("seconds", "editing time", systems, seconds, False)
    timed = counted(int(is_timed.sum()), "segment")
    return [ter, time], [f"Seconds are the mean for a segment, over the {timed} that were timed."]


def _annotations(
    tally: Tally,
    layout: Layout,
    tasks: Sequence[Task],
    errors: Sequence[MarkedError],
    hidden: Set[int],
) -> Iterator[Annotation]:
    yield from (annotation(error) for error in errors if error.segment not in hidden)
    for segment, row in enumerate(
        layout.cells if tally.campaign.scale == POST_EDIT.name else (), 1
    ):
        for system, cell in zip(layout.systems, row, strict=True):
            edits = {answer.detail["text"] for answer in tally.details[cell]}
            for text in sorted(edits - {tasks[cell].output}):
                yield Annotation(segment, system, "Post-edited", alternative=text)


def _texts(
    tally: Tally, layout: Layout, tasks: Callable[[], Sequence[Task]], hidden: Set[int]
) -> Texts:
    """Gather the segments for the report's browser. Nothing is read until a page is drawn."""
    scale, settings, cells = tally.campaign.scale, tally.campaign.settings, layout.cells

    def outputs(column: int) -> Iterator[str]:
        for segment, row in enumerate(cells, start=1):
            yield _IN_DISPUTE if segment in hidden else tasks()[row[column]].output

    def scores(column: int) -> Iterator[float | None]:
        own = score_table([[row[column] for row in cells]], tally.values, scale)[0].round(1)
        for segment, value in enumerate(own.tolist(), start=1):
            yield None if segment in hidden or np.isnan(value) else value

    def by_system(column: Callable[[int], Iterator[Item]]) -> Mapping[str, Sequence[Item]]:
        return {name: Deferred(partial(column, n)) for n, name in enumerate(layout.systems)}

    label = metric_label(metric_name(scale))
    is_numbered = all(text == str(n) for n, text in enumerate(layout.labels or (), start=1))
    return Texts(
        by_system(outputs),
        Deferred(lambda: (tasks()[row[0]].source for row in cells)),
        languages=(settings.source_language or None, settings.target_language or None),
        labels=None if is_numbered else layout.labels,
        scores=[SegmentScores(label, higher_is_better(scale), 1, by_system(scores))],
    )
