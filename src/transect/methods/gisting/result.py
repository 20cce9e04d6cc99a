"""The result of `score_gist`, and its report."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from transect.corpus.file_options import applies_file_options
from transect.corpus.output import require_report_folder, write_text
from transect.corpus.tables import write_table
from transect.corpus.text import PathLike
from transect.methods.gisting import tables
from transect.methods.gisting.answers import Answers, write_answers
from transect.methods.gisting.browsing import Links, gap_answers
from transect.methods.gisting.correlations import Ratings
from transect.methods.gisting.findings import basis, caveats, findings, method
from transect.methods.gisting.json_data import design_json, flat_table, sentences_table
from transect.methods.gisting.scoring import ConditionScore, Scores, score
from transect.methods.gisting.study import Study
from transect.methods.gisting.synonyms import Synonym, write_synonyms
from transect.report.document import Block, Document, PageOnly, Paragraph, Section
from transect.report.jsondata import plain
from transect.report.latex import document_latex
from transect.report.result import Result, write_report

VERSION = 1
_NOBODY: dict[str, Any] = {
    "informants": 0,
    "sentences": 0,
    "alpha": None,
    **{key: [] for key in ("conditions", "systems", "densities", "contrasts")},
    **{key: [] for key in ("guessable", "correlations", "by_informant")},
}
_BY_MODEL = (
    "A model gave these answers. It may read the source or have seen the references, so they are "
    "no measure of what people understand."
)
_EXACT = (
    "An answer is exact if it equals the key after Unicode normalisation and trimming. Letter case "
    "counts, and an empty gap is wrong. The test follows O'Regan and Forcada, Peeking through the "
    "language barrier."
)


@dataclass(frozen=True, repr=False)
class GistResult(Result):
    name: str
    people: Scores | None
    models: Sequence[Scores]
    answers: Answers
    synonyms: Set[Synonym]
    study: Study | None = None
    unreviewed: int = 0
    """Distinct wrong answers that the review page still offers."""

    @classmethod
    def of(
        cls,
        name: str,
        answers: Answers,
        synonyms: Set[Synonym],
        ratings: Mapping[str, Ratings],
        language: str | None = None,
        seed: int = 0,
    ) -> Self:
        groups = score(answers, synonyms, ratings, language, seed)
        people = next((scores for scores in groups if scores.model is None), None)
        return cls(name, people, [scores for scores in groups if scores.model], answers, synonyms)

    @property
    def groups(self) -> list[Scores]:
        return [scores for scores in (self.people, *self.models) if scores]

    def __repr__(self) -> str:
        return self.to_text()

    def rows(self) -> Sequence[ConditionScore]:
        return self.people.conditions if self.people else ()

    def to_data(self) -> dict[str, Any]:
        """People's scores are at the top level, and each model's under `model_labelled`."""
        people = plain(self.people) or dict(_NOBODY)
        people.pop("model", None)
        return {
            "version": VERSION,
            **people,
            "synonyms": len(self.synonyms),
            "unreviewed": self.unreviewed,
            "left_out": self.answers.left_out,
            "design": self.study and design_json(self.study),
            "model_labelled": plain(self.models),
            "gap_answers": plain(gap_answers(self.answers)),
        }

    def document(self) -> Document:
        notes = [*caveats(self.answers, self.unreviewed)]
        if not self.groups:
            return Document(self.name, findings=["There are no answers to score."], notes=notes)
        (main, *others), lenient = self.groups, bool(self.synonyms)
        links = Links(self.answers, self.study)
        sections = [
            Section(title.lower(), title, blocks)
            for title, blocks in tables.views(main, lenient, links).items()
        ]
        sections += [
            Section(f"model-{n}", f"Model-labelled: {each.model}", [*self._model(each, links)])
            for n, each in enumerate(others, start=1)
        ]
        how = [" ".join(method(self.study)), _EXACT] if self.study else [_EXACT]
        sections.append(Section("method", "Method", [PageOnly([*map(Paragraph, how)])]))
        first, *rest = [*findings(main), basis(main)]
        return Document(
            f"Gap filling: {self.name}",
            sections,
            findings=[first, *rest[-1:], *rest[:-1]],
            warnings=[_BY_MODEL] if main.model else [],
            figure=tables.rates_chart(main, lenient, links),
            notes=notes,
            texts=[links.texts()],
        )

    def _model(self, scores: Scores, links: Links) -> Iterator[Block]:
        yield Paragraph(_BY_MODEL, "warning")
        yield from map(Paragraph, [basis(scores), *findings(scores)])
        for blocks in tables.views(scores, bool(self.synonyms), links).values():
            yield from blocks

    def to_latex(self) -> str:
        """The rates and the differences, each with its basis in its caption."""
        lenient, links = bool(self.synonyms), Links(self.answers, self.study)
        floats = [
            replace(table, note=[basis(scores), " ", table.note])
            for scores in self.groups
            for table in (
                *tables.rate_tables(scores, lenient, links),
                *tables.contrast_tables(scores, lenient),
            )
        ]
        return document_latex(Document(self.name, [Section("tables", "", floats)]))

    @applies_file_options
    def write_folder(self, folder: PathLike) -> None:
        """Write `report.html`, `results.json`, `table.tex` and the CSV tables."""
        studied = ("study-answers.csv", "study-synonyms.csv", "study-sentences.csv")
        names = ("table.tex", "conditions.csv", "differences.csv", *(studied if self.study else ()))
        require_report_folder(folder, *names)
        write_text(Path(folder, "table.tex"), self.to_latex())
        conditions = flat_table(self.groups, "conditions", "systems", "densities")
        write_table(Path(folder, "conditions.csv"), *conditions)
        write_table(Path(folder, "differences.csv"), *flat_table(self.groups, "contrasts"))
        # A table of answers is already in the user's hands.
        if self.study:
            write_answers(Path(folder, "study-answers.csv"), self.answers)
            write_synonyms(Path(folder, "study-synonyms.csv"), self.synonyms)
            write_table(Path(folder, "study-sentences.csv"), *sentences_table(self.study))
        write_report(self, folder)  # last, since its seal vouches for the others
