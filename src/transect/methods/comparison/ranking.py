"""The comparison as part of an evaluation: which system leads, and where the systems differ."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from transect.corpus.testset import Segments, TestSet
from transect.method import Context, Measure, Method
from transect.methods.comparison import breakdown_tables, tables
from transect.methods.comparison.breakdown import Breakdown, break_down
from transect.methods.comparison.chosen_metrics import find_metric
from transect.methods.comparison.findings import ranking_findings
from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.scoring import Scorer, Scores
from transect.methods.comparison.settings import RankingSettings
from transect.methods.comparison.verdict import Verdict
from transect.methods.comparison.verdict_rules import reach_verdict
from transect.methods.comparison.verdict_tables import verdict_tables
from transect.metrics.base import MarkedError, Statistics
from transect.metrics.catalogue import open_metrics
from transect.metrics.chrf import Chrf
from transect.report.document import Document, PageOnly, Section
from transect.report.jsondata import plain
from transect.report.numbers import decimals_for, metric_label
from transect.report.result import Result
from transect.report.segments import Annotation, SegmentScores, Selection, Texts

# These count n-grams that one segment may well lack, so they say little about it.
_CORPUS_METRICS = ("bleu", "nist")


@dataclass(frozen=True)
class Ranking(Result):
    scores: Scores
    lead: str
    """The metric that ranks the systems."""
    verdict: Verdict
    breakdown: Breakdown = field(repr=False)
    segment_scores: Mapping[str, Statistics] = field(repr=False)
    """For each metric that suits single segments, the scores by segment and system."""
    test_set: TestSet = field(repr=False)
    outputs: Mapping[str, Segments] = field(repr=False)

    def rows(self) -> Iterable[Any]:
        return self.scores.rows()

    def to_data(self) -> dict[str, Any]:
        parts = {"verdict": plain(self.verdict), "breakdown": plain(self.breakdown)}
        return {"ranked_by": self.lead, **plain(self.scores), **parts}

    def document(self) -> Document:
        scores, lead, breakdown = self.scores, self.lead, self.breakdown
        every = range(1, len(self.test_set) + 1)
        segments = Selection("All segments, A's largest losses first", every, order="b")
        ranking = [
            tables.ranking_table(scores, lead, segments),
            *tables.pair_tables(scores, lead, segments),
            *verdict_tables(self.verdict, scores, segments),
            PageOnly(list(tables.baseline_tables(scores)), "Every score, with its signature"),
        ]
        phrases = breakdown_tables.phrase_tables(scores, breakdown, self.test_set.target_language)
        by_segment = [self._by_segment(*each) for each in self.segment_scores.items()]
        marks = list(map(self._annotation, scores.marked_errors))
        marked = Selection("Errors that the model labelled", sorted({m.segment for m in marks}))
        return Document(
            "Ranking",
            [
                Section("ranking", "Ranking", ranking),
                Section("parts", "Parts", list(breakdown_tables.part_tables(scores, breakdown))),
                Section("phrases", "Phrases", list(phrases)),
            ],
            findings=ranking_findings(self.verdict, scores, breakdown, segments),
            figure=None
            if scores.misalignments
            else tables.difference_chart(scores, lead, segments),
            texts=[
                Texts.of(
                    self.test_set,
                    self.outputs,
                    scores=by_segment,
                    annotations=marks,
                    selections=[marked] if marks else (),
                )
            ],
        )

    def _annotation(self, error: MarkedError) -> Annotation:
        """It quotes its words, since the browser may be marking others."""
        texts = self.test_set.sources if error.in_source else self.outputs[error.system]
        start, end = error.in_source or error.in_output or (0, 0)
        words = (texts or ())[error.segment - 1][start:end]
        label = f"{error.category}, {error.severity} (model-labelled)"
        return Annotation(
            error.segment,
            error.system,
            f"{label}: {words}" if words else label,
            "bad" if error.severity == "major" else "warning",
            [error.in_source] if error.in_source else (),
            [error.in_output] if error.in_output else (),
        )

    def _by_segment(self, metric: str, values: Statistics) -> SegmentScores:
        places = decimals_for(metric, [float(np.nanmax(np.abs(values)))]) - 1
        columns = np.ma.masked_invalid(values.round(places)).T.tolist()
        higher = self.scores.higher_is_better.get(metric, True)
        by_system = dict(zip(self.outputs, columns, strict=True))
        return SegmentScores(metric_label(metric), higher, places, by_system)


def _plan(context: Context, settings: RankingSettings) -> Measure | None:
    is_asked_for = (
        settings.rank_by
        or settings.fail_below
        or settings.segment_scores
        or any(metric.kind != "overlap" for metric in open_metrics(settings.metrics))
    )
    if not (context.test_set.references or is_asked_for):
        if len(context.systems) > 1:
            context.notes.append(
                "There are no references or scores, so no system is called better."
            )
        return None
    scorer = Scorer(context.test_set, [system.name for system in context.systems], settings)
    lead = find_metric(settings.rank_by or scorer.best_evidence, scorer.metrics, "`rank_by`")
    return lambda: _rank(context, scorer, lead)


def _rank(context: Context, scorer: Scorer, lead: str) -> Ranking:
    outputs = context.outputs
    measurements = {each.name: each for each in scorer.measurements(outputs)}
    scores = scorer.compare(outputs, measurements.values())
    context.metric = scorer.metrics[lead]
    context.best_first = [system.name for system in scores.ranking(lead)]
    context.notes += scores.notes
    context.gate_failures += scores.gate_failures
    breakdown = break_down(scorer, outputs, measurements[lead])
    by_segment = _segment_scores(scorer, outputs, measurements, lead)
    errors = {
        system: [number for number, kinds in enumerate(found, start=1) if kinds]
        for system, found in context.errors.items()
    }
    verdict = reach_verdict(scorer, outputs, measurements, scores, errors)
    context.measurements, context.verdict = measurements, verdict
    return Ranking(scores, lead, verdict, breakdown, by_segment, context.test_set, outputs)


def _segment_scores(
    scorer: Scorer,
    outputs: Mapping[str, Segments],
    measurements: Mapping[str, Measurement],
    lead: str,
) -> dict[str, Statistics]:
    names = dict.fromkeys(name for name in (lead, *measurements) if name not in _CORPUS_METRICS)
    suitable = [measurements[name] for name in names] or [scorer.measurement(Chrf(), outputs)]
    by_metric = {each.name: each.score(each.rows) for each in suitable}
    for values in by_metric.values():
        values[scorer.left_out] = float("nan")
    return by_metric


RANKING = Method("ranking", "Ranking", RankingSettings, _plan)
