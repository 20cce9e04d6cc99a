"""Scoring systems' outputs on a test set."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from transect.corpus.testset import Segments, TestSet
from transect.errors import TransectError
from transect.methods.comparison.chosen_metrics import by_name, open_segment_scores
from transect.methods.comparison.gates import Gates
from transect.methods.comparison.measurement import Measurement, measure
from transect.methods.comparison.settings import Scoring
from transect.methods.comparison.significance import Comparison, compare
from transect.methods.comparison.tables import baseline_tables
from transect.metrics.base import MarkedError, Metric
from transect.metrics.catalogue import open_metrics
from transect.metrics.misalignment import Misalignment, find_misalignments
from transect.metrics.tokenizers import Tokenizer, choose_tokenizer
from transect.report.document import Document, Section
from transect.report.numbers import counted
from transect.report.result import Result


@dataclass(frozen=True)
class Scores(Comparison, Result):
    """A comparison on a test set, with what a reader should know of it."""

    segments: int = 0
    left_out: Sequence[int] = ()
    """The numbers, from 1, of the segments that have no reference."""
    notes: Sequence[str] = field(default_factory=list)
    gate_failures: Sequence[str] = ()
    marked_errors: Sequence[MarkedError] = field(default=(), repr=False)
    """What a model judge marked."""
    misalignments: Sequence[Misalignment] = ()
    """Files that are out of line. While there is one, the scores are wrong."""

    def rows(self) -> Iterator[dict[str, Any]]:
        for system in self.systems:
            for metric, score in system.scores.items():
                yield {"system": system.name, "metric": metric, **vars(score)}

    def document(self) -> Document:
        scores = Section("scores", "Scores", list(baseline_tables(self)))
        about, warnings = counted(self.segments, "segment"), [m.message for m in self.misalignments]
        return Document("Scores", [scores], about, warnings=warnings, notes=self.notes)

    def _repr_html_(self) -> str:
        """Plain tables, which need no frame."""
        from transect.report.html_page import fragment_html

        return fragment_html(self.document())


class Scorer:
    """Checks the settings when made, so that a mistake shows before any system is paid."""

    def __init__(self, test_set: TestSet, systems: Sequence[str], scoring: Scoring) -> None:
        if not systems:
            raise TransectError("no system was given, and the test set holds none.")
        self.test_set = test_set
        self.scoring = scoring
        self.documents = test_set.documents if scoring.resample == "documents" else None
        self.references = list(test_set.references.values())
        self.left_out = test_set.unreferenced
        if len(self.left_out) == len(test_set):
            raise TransectError(f"{test_set.name or 'the test set'} has only blank references.")
        self.tokenizer: Tokenizer = choose_tokenizer(
            scoring.tokenize, test_set.target_language, self.references
        )
        self.tokenizer.prepare([""])  # fails now if it needs an extra
        metrics = [
            metric
            for metric in open_metrics(scoring.metrics, scoring.tokenize)
            if self.references or metric.kind != "overlap"
        ]
        given = dict(scoring.segment_scores)
        if test_set.ratings_file and not given and set(systems) <= set(test_set.outputs):
            given["human"] = test_set.ratings_file
        for name, origin in given.items():
            metrics.append(open_segment_scores(name, origin, systems, test_set))
        if not metrics:
            raise TransectError("there is nothing to score against. Give `references`.")
        for metric in metrics:
            metric.check(test_set)
        self.metrics = by_name(metrics, scoring.lower_is_better)
        """By name, not yet prepared."""
        self._gates = Gates.parse(
            scoring.fail_below, scoring.fail_if_worse, list(self.metrics), len(systems)
        )
        self._notes = list(test_set.notes)
        self._marked: list[MarkedError] = []

    @property
    def best_evidence(self) -> str:
        """The metric to rank by: people's ratings, a learned metric, the user's own, then chrF."""
        kinds = ("people", "learned", "other")
        chosen = [name for kind in kinds for name, m in self.metrics.items() if m.kind == kind]
        preferred = [*chosen, "chrf", "chrf++", *self.metrics]
        return next(name for name in preferred if name in self.metrics)

    def measurements(self, outputs: Mapping[str, Segments]) -> Iterator[Measurement]:
        return (self.measurement(metric, outputs) for metric in self.metrics.values())

    def score(self, outputs: Mapping[str, Segments]) -> Scores:
        return self.compare(outputs, self.measurements(outputs))

    def measurement(self, metric: Metric, outputs: Mapping[str, Segments]) -> Measurement:
        prepared = metric.prepare(self.test_set)
        measurement = measure(prepared, outputs, self.scoring.jobs)
        totals = measurement.rows.sum(axis=0)
        self._notes += prepared.notes(dict(zip(outputs, totals, strict=True)))
        self._marked += prepared.marked_errors(outputs)
        scored = totals[:, -1].astype(int)
        if metric.is_mean and scored.min() < len(self.test_set) - len(self.left_out):
            counts = " to ".join(f"{n:,}" for n in sorted({scored.min(), scored.max()}))
            self._notes.append(f"{metric.name} is a mean of only {counts} scored segments.")
        return measurement

    def compare(
        self, outputs: Mapping[str, Segments], measurements: Iterable[Measurement]
    ) -> Scores:
        scoring = self.scoring
        comparison = compare(
            list(outputs),
            measurements,
            documents=self.documents,
            left_out=self.left_out,
            test=scoring.test,
            resamples=scoring.resamples,
            seed=scoring.seed,
        )
        numbers = [position + 1 for position in self.left_out]
        notes = [*self._notes, *_left_out_note(numbers), *comparison.resampling_notes()]
        segments = len(self.test_set) - len(numbers)
        misalignments = find_misalignments(self.test_set, outputs)
        return Scores(
            **vars(comparison),
            segments=segments,
            left_out=numbers,
            notes=notes,
            gate_failures=self._gates.failures(comparison, misalignments),
            misalignments=misalignments,
            marked_errors=self._marked,
        )


def name_segments(numbers: Sequence[int], most: int = 10) -> str:
    """`segment 3`, or `segments 3, 8 and 40 more`."""
    listed = ", ".join(map(str, numbers[:most]))
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return f"{'segments' if len(numbers) > 1 else 'segment'} {listed}{more}"


def _left_out_note(numbers: Sequence[int]) -> Iterator[str]:
    if numbers:
        yield f"Left out for having no reference: {name_segments(numbers)}."
