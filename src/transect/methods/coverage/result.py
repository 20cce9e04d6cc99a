"""The results of `run_coverage` and `build_structure_database`, and their reports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from transect.methods.coverage import browsing, tables
from transect.methods.coverage.database import Database
from transect.methods.coverage.findings import findings, trial_notes, words_to_fix
from transect.methods.coverage.grammatical import Grades, Trial, structures_to_fix
from transect.methods.coverage.profile import Profile, WeightedStructure, profile_of
from transect.methods.coverage.profile_report import (
    profile_findings,
    profile_json,
    structure_blocks,
)
from transect.methods.coverage.study import Measurements, SystemCoverage
from transect.report.document import (
    Block,
    Document,
    Fix,
    Heading,
    PageOnly,
    Quote,
    Section,
    plain_text,
)
from transect.report.document_text import document_text
from transect.report.jsondata import plain
from transect.report.numbers import counted
from transect.report.result import Result

RESULTS_VERSION = 1
_WORDS_IN_PAGE = 40
_ROWS_IN_TERMINAL = 10


@dataclass(frozen=True)
class Coverage(Measurements, Result):
    def rows(self) -> Iterator[dict[str, Any]]:
        for each in self.systems:
            scores: dict[str, Any] = {
                "lexical": each.lexical,
                "reference_scores": each.reference_scores,
            }
            scores["words_to_add"] = each.words_to_add
            yield {"name": each.name, **scores, **_graded(each.grades)}

    def to_data(self) -> Any:
        """A campaign's links let anyone answer, so they are left out."""
        prose = [*findings(self), *profile_findings(self.profile), *trial_notes(self)]
        data = {
            "format_version": RESULTS_VERSION,
            "findings": list(map(plain_text, prose)),
            "systems": self.rows(),
            "corpus": profile_json(self.profile),
        }
        if self.trial:
            state = self.judging
            data["judging"] = state and {"judged": state.judged, "waiting": state.waiting}
            data |= _trial_json(self.trial)
        return plain(data)

    def document(self) -> Document:
        return self._document(_WORDS_IN_PAGE)

    def to_text(self, top: int | None = None) -> str:
        top = _ROWS_IN_TERMINAL if top is None else top
        return document_text(self._document(top), top)

    def _document(self, most_words: int) -> Document:
        profile, judged = self.profile, tables.verdict_sets(self.grades)
        languages = self.languages or (profile.language, None)
        words = tables.word_blocks(self.systems, languages[0], most_words)
        grammar = [*tables.grammar_blocks(profile, judged)]
        classes = [*tables.class_blocks(profile, judged, self.systems)]
        fixes = [fix for system in self.systems for fix in _fixes(system, languages[0])]
        texts = [self.texts or browsing.example_texts(profile)]
        if self.trial and judged:
            texts.append(browsing.trial_texts(self.trial, languages))
        return Document(
            "Coverage",
            [
                Section("coverage-grammar", "Grammatical coverage", grammar),
                Section("coverage-words", "Lexical coverage", [*words]),
                Section("coverage-classes", "Classes", classes),
                Section(
                    "coverage-structures", "Structures", [PageOnly([*structure_blocks(profile)])]
                ),
            ],
            about=f"{counted(len(self.systems), 'system')} · {_size(profile)}",
            findings=[*findings(self), *profile_findings(profile)],
            fixes=fixes,
            figure=self._chart(judged) if self.systems[1:] else None,
            notes=trial_notes(self),
            texts=texts,
            fixes_of=fixes[0].system if fixes and self.systems[1:] else None,
        )

    def _chart(self, judged: Sequence[tables.Judged]) -> Block:
        if not judged:
            known = {system.name: system.lexical.coverage for system in self.systems}
            return tables.chart("Running words known, in per cent", known)
        estimates = {f"{name} ({origin})": found.method_2 for name, origin, found in judged}
        return tables.chart("Grammatical coverage, in per cent, with 95% intervals", estimates)


@dataclass(frozen=True)
class JudgedCoverage(Result):
    """Grammatical coverage by a campaign's answers so far."""

    profile: Profile
    grades: Mapping[str, Grades]

    def rows(self) -> list[dict[str, Any]]:
        return [{"name": name, **_graded(each)} for name, each in self.grades.items()]

    def to_data(self) -> Any:
        return plain({"systems": self.rows()})

    def document(self) -> Document:
        found = self.profile, tables.verdict_sets(self.grades)
        blocks: list[Block] = [Heading("Grammatical coverage"), *tables.grammar_blocks(*found)]
        blocks += tables.class_blocks(*found)
        return Document(
            "Grammatical coverage", [Section("grammar", "By the answers so far", blocks)]
        )


@dataclass(repr=False)
class StructureDatabase(Database, Result):
    def rows(self) -> Sequence[WeightedStructure]:
        return profile_of(self).structures

    def to_data(self) -> Any:
        return plain(profile_json(profile_of(self)))

    def document(self) -> Document:
        profile = profile_of(self)
        return Document(
            "Grammatical structures",
            [
                Section("structures", "Structures", [*structure_blocks(profile)]),
                Section("classes", "Classes", [PageOnly([*tables.class_blocks(profile, ())])]),
            ],
            about=_size(profile),
            findings=profile_findings(profile),
            texts=[browsing.example_texts(profile)],
        )


def _size(profile: Profile) -> str:
    return counted(sum(corpus.segments for corpus in profile.corpora), "segment")


def _fixes(system: SystemCoverage, language: str | None) -> Iterator[Fix]:
    name, origin = system.name, "people" if system.grammatical else "model-labelled"
    for each in structures_to_fix(system.grammatical or system.model_labelled):
        faults = f"faulty in {each.faulty:,} of {each.judged:,} judged"
        evidence = f"{faults}; costs {each.cost:.1%} of the text"
        evidence += "" if system.grammatical else ", model-labelled"
        segments = browsing.judged_sentences(name, origin, each)
        example = Quote(each.source, language, each.marked)
        yield Fix("Structures", each.structure, evidence, segments, name, example)
    yield from words_to_fix(system, language)


def _graded(grades: Grades) -> dict[str, Any]:
    return {"grammatical": grades.people, "model_labelled": grades.model, "changed": grades.changed}


def _trial_json(trial: Trial) -> dict[str, Any]:
    sentences = [
        {key: getattr(each, key) for key in ("structure", "text", "marked", "original")}
        | {"outputs": {name: column[at] for name, column in trial.outputs.items()}}
        for at, each in enumerate(trial.sentences)
    ]
    untestable = dict(zip(("structures", "weight"), trial.untestable, strict=True))
    return {"untestable": untestable, "test_sentences": sentences}
