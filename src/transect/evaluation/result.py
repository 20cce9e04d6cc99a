"""What an evaluation found, and its report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from transect import __version__
from transect.corpus.testset import TestSet
from transect.errors import TransectError
from transect.evaluation.document import about, origin_blocks, problem_warnings, title
from transect.evaluation.fixes import fix_data, fix_table, front_fixes, gather_fixes
from transect.evaluation.methods import METHODS
from transect.evaluation.problems import Problem, failed_requests
from transect.methods.comparison.ranking import Ranking
from transect.methods.comparison.scoring import Scores
from transect.methods.comparison.verdict import Verdict
from transect.report.document import (
    Block,
    Command,
    Document,
    Fix,
    Heading,
    Link,
    Section,
    Text,
    plain_text,
)
from transect.report.document_text import document_text
from transect.report.jsondata import plain
from transect.report.result import Result
from transect.report.segments import Texts
from transect.systems.results import SystemRun

RESULTS_VERSION = 1


@dataclass(frozen=True)
class Evaluation(Result):
    """Each method's result is an attribute, such as `ranking`, `suite`, `coverage` or `blame`.

    It is None, or empty, where the inputs did not allow the method.
    """

    test_set: TestSet
    runs: Sequence[SystemRun]
    problems: Sequence[Problem]
    results: Mapping[str, Any] = field(repr=False)
    best_first: Sequence[str]
    gate_failures: Sequence[str] = ()
    notes: Sequence[str] = ()
    next_steps: Sequence[Command] = field(default=(), repr=False)

    def __getattr__(self, name: str) -> Any:
        for method in METHODS:
            if method.name == name:
                return self.results.get(name, method.absent)
        raise AttributeError(f"an evaluation has no {name!r}")

    @property
    def scores(self) -> Scores:
        ranking: Ranking | None = self.ranking
        if ranking is None:
            raise TransectError("there are no scores, since the test set has no references.")
        return ranking.scores

    @property
    def verdict(self) -> Verdict | None:
        return self.results[self._main].verdict if self._main in ("people", "ranking") else None

    @property
    def findings(self) -> list[str]:
        """What the report opens with."""
        return list(map(plain_text, self._findings))

    def rows(self) -> Iterable[Any]:
        main = "ranking" if self.ranking else self._main
        return self.results[main].rows() if main else ()

    def to_data(self) -> dict[str, Any]:
        found = {name: result.to_data() for name, result in self.results.items()}
        unranked = {"systems": [{"name": run.name, "scores": {}} for run in self.runs]}
        ranked = found.pop("ranking", {**unranked, "signatures": {}, "breakdown": None})
        test_set = self.test_set
        return {
            "format_version": RESULTS_VERSION,
            "transect": __version__,
            "findings": self.findings,
            "weak_points": fix_data(self._fixes),
            "next_steps": [
                {"question": plain_text(step.question), "command": step.command}
                for step in self.next_steps
            ],
            "ranked_by": None,
            **ranked,
            "verdict": plain(self.verdict),
            "notes": list(self.notes),
            "gate_failures": list(self.gate_failures),
            "languages": {"source": test_set.source_language, "target": test_set.target_language},
            "problems": plain(self.problems),
            "runs": list(map(_run_data, self.runs)),
            **{m.name: found.get(m.name, m.absent) for m in METHODS if m.name != "ranking"},
        }

    def document(self) -> Document:
        documents = self._documents
        main = documents.get(self._main, Document(""))
        sections = list(main.sections)
        for method in METHODS:
            if method.name != self._main and (document := documents.get(method.name)):
                blocks = document.blocks() if document.sections else []
                sections.append(Section(method.title.lower(), method.title, blocks))
        advice: list[Block] = [Heading("Still open"), *self.next_steps] if self.next_steps else []
        advice += [Heading("Everything to fix"), fix_table(self._fixes)] if self._fixes else []
        sections.append(Section("next", "Next steps", advice))
        if self.runs:
            sections.append(
                Section("systems", "Systems", [*origin_blocks(self.test_set, self.runs)])
            )
        outputs = {run.name: run.outputs for run in self.runs}
        test_set = Texts.of(self.test_set, {name: outputs[name] for name in self.best_first})
        return Document(
            title(self.test_set),
            sections,
            about(self.test_set, len(self.runs)) if self.runs else main.about,
            self._findings,
            [
                *(f"Check failed: {failure}" for failure in self.gate_failures),
                *main.warnings,
                *problem_warnings(failed_requests(self.runs)),
            ],
            front_fixes(
                self._fixes, self.best_first, self.verdict.shortlist if self.verdict else ()
            ),
            main.figure,
            list(dict.fromkeys([*self.notes, *map(plain_text, main.notes)])),
            [*([test_set] if outputs else []), *(t for d in documents.values() for t in d.texts)],
        )

    def to_text(self, top: int | None = None) -> str:
        """The summary and what is still open. The other views are for the page."""
        document = self.document()
        sections = [*document.sections[:1], Section("next", "", self.next_steps)]
        return document_text(replace(document, sections=sections), top)

    @property
    def _main(self) -> str:
        """The method that gives the headline."""
        if self.people and self.people.decides:
            return "people"
        return next((n for n in ("ranking", "suite", *self.results) if n in self.results), "")

    @cached_property
    def _documents(self) -> dict[str, Document]:
        return {name: result.document() for name, result in self.results.items()}

    @property
    def _findings(self) -> list[Text]:
        """The main method's, and then the first of each other's."""
        documents = dict(self._documents)
        main = documents.pop(self._main, Document(""))
        if self._main == "people":  # what a metric says of people no longer matters
            documents.pop("ranking", None)
        others = [each for d in documents.values() for each in d.findings[:1]]
        return [*main.findings[:2], *self._settling, *main.findings[2:], *others]

    @property
    def _settling(self) -> list[Text]:
        """Leads from an open verdict to the command that would settle it."""
        verdict = self.verdict
        if not (verdict and any(step.question == verdict.to_settle for step in self.next_steps)):
            return []
        study = Link(f"a study of about {verdict.judgments:,} judgments", "next")
        return [["People could settle it, or narrow it down, in ", study, "."]]

    @cached_property
    def _fixes(self) -> list[Fix]:
        return gather_fixes((each.fixes for each in self._documents.values()), self.best_first)


def _run_data(run: SystemRun) -> dict[str, Any]:
    return {
        "name": run.name,
        "description": run.description,
        "usage": plain(run.usage),
        "resumed": run.resumed,
        "reused": run.reused,
        "failures": [{**vars(each), "segment": each.segment + 1} for each in run.failures],
    }
