"""Systems compared on judges' scores: the result of a campaign on a test set."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from transect.methods.comparison.findings import findings
from transect.methods.comparison.measurement import Measurement, measure_given
from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.tables import difference_chart, pair_tables, ranking_table
from transect.methods.comparison.verdict import Verdict
from transect.methods.comparison.verdict_rules import verdict_of_ratings
from transect.metrics.base import Statistics
from transect.metrics.means import GivenScores
from transect.report.document import Block, Document, Paragraph, Section, Text
from transect.report.jsondata import plain
from transect.report.numbers import in_prose
from transect.report.result import Result
from transect.report.segments import Annotation, Selection, Texts
from transect.studies.error_breakdown import ErrorBreakdown
from transect.studies.error_tables import ErrorReport


@dataclass(frozen=True)
class ScoredSystems:
    metric: str
    """The one that ranks the systems."""
    model: str
    """Empty where the judges are people."""
    comparison: Comparison
    judged: Sequence[int] = field(repr=False)
    """The segments that are judged for every system, numbered from 1."""
    segments: int
    notes: Sequence[str] = ()
    partial: int = 0
    """How many of `judged` lack a rating for some system, as only an imported study's may."""
    is_adjusted: bool = False
    """Whether different people rated the systems, so that `metric` allows for their strictness."""
    unlinked: Sequence[tuple[str, str]] = ()
    """Pairs of systems whose judges have too little in common to tell who is the stricter."""

    @property
    def basis(self) -> str:
        by = f"Model-labelled by {self.model}" if self.model else "Judged by people"
        if self.partial:
            whole = len(self.judged) - self.partial
            return f"{by}: {len(self.judged):,} segments, {whole:,} of them for every system."
        return f"{by}: {len(self.judged):,} of {self.segments:,} segments, each for every system."


@dataclass(frozen=True)
class Ratings(Result):
    parts: Sequence[ScoredSystems]
    """People's scores, if there are any, and then each model's."""
    texts: Texts | None = field(default=None, repr=False)
    errors: ErrorBreakdown | None = field(default=None, repr=False)
    marks: Sequence[Annotation] = field(default=(), repr=False)
    """Every marked error or post-edit."""
    withheld: Container[int] = field(default=(), repr=False)
    """Segments that no link may lead to."""

    @property
    def verdict(self) -> Verdict:
        first = self.parts[0]
        verdict = verdict_of_ratings(first.comparison, first.metric, by_people=not first.model)
        top = verdict.shortlist[0]
        if not (rivals := [b if a == top else a for a, b in first.unlinked if top in (a, b)]):
            return verdict
        doubt = (
            f"{top} was rated by other people than {in_prose(rivals)}, with too little in common "
            "to tell a better system from a more lenient judge. The same judges must rate both."
        )
        return replace(verdict, how_sure=doubt)

    def rows(self) -> Iterable[Any]:
        return self.parts[0].comparison.systems

    def to_data(self) -> dict[str, Any]:
        forms = {p.model: {"segments": len(p.judged), **plain(p.comparison)} for p in self.parts}
        data = {**forms.pop("", {}), "model_labelled": forms}
        return data | {"categories": plain(self.errors.to_data())} if self.errors else data

    def document(self) -> Document:
        first, *models = self.parts
        judged = Selection("Judged segments", first.judged, annotations=self.marks, order="b")
        segments = judged if self.texts else None
        ranking = [system.name for system in first.comparison.ranking(first.metric)]
        verdict, doubts = self.verdict, findings(first.comparison, first.metric)[2:]
        found: list[Text] = [verdict.headline, verdict.how_sure, *doubts]
        sections = [Section("scores", "Scores", _tables(first, segments))]
        whole = len(first.judged) - first.partial
        errors = self.errors and ErrorReport(self.errors, ranking, whole, self.withheld)
        if errors:
            # Judges differ in the categories that they use, which would pass for the systems' gaps.
            found += () if first.is_adjusted else errors.findings()
            sections.append(Section("error-categories", "Errors", list(errors.tables())))
        for number, part in enumerate(models, start=1):
            blocks = [*map(Paragraph, findings(part.comparison, part.metric)), *_tables(part, None)]
            sections.append(Section(f"model-{number}", f"Model-labelled: {part.model}", blocks))
        return Document(
            "Scores",
            sections,
            findings=found,
            fixes=list(errors.fixes()) if errors else (),
            fixes_of=ranking[0] if errors else None,
            figure=difference_chart(first.comparison, first.metric, segments),
            notes=first.notes,
            texts=[replace(self.texts, selections=[judged])] if self.texts else (),
        )


def _tables(part: ScoredSystems, segments: Selection | None) -> list[Block]:
    return [
        Paragraph(part.basis),
        ranking_table(part.comparison, part.metric, segments),
        *pair_tables(part.comparison, part.metric, segments),
    ]


def mean_measurement(
    name: str, basis: str, systems: Sequence[str], table: Statistics, higher_is_better: bool = True
) -> Measurement:
    """Measure the mean of scores, given by segment and system."""
    scores = GivenScores(name, dict(zip(systems, table.T, strict=True)), higher_is_better)
    signature = f"{basis}|mean of judges, then of segments"
    return replace(measure_given(scores), signature=signature)
