"""Run a coverage study of some systems on a corpus."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import TYPE_CHECKING

import numpy as np

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike
from transect.engine.missing_words import MissingWord, words_to_add
from transect.errors import TransectError
from transect.language.codes import canonical_code
from transect.language.parser import Parser
from transect.language.parser_model import FETCHED_MODELS, NoParserError, model_for, parser_advice
from transect.methods.coverage.choosing_sentences import (
    TestSentence,
    candidates_of,
    choose_examples,
    sentences_wanted,
)
from transect.methods.coverage.database import Database, Word
from transect.methods.coverage.grammatical import Design, Grades, GrammaticalCoverage, Trial
from transect.methods.coverage.lexical import (
    LexicalCoverage,
    known_in_context,
    lexical_coverage,
    words_to_try,
)
from transect.methods.coverage.plan import Plan
from transect.methods.coverage.profile import Profile, profile_of
from transect.methods.coverage.source_language import likely_language
from transect.methods.coverage.source_survey import survey_source
from transect.methods.coverage.substitution import Substituter
from transect.methods.coverage.survey import Survey
from transect.methods.coverage.translations import Translations
from transect.methods.coverage.unfolding import Spans
from transect.methods.coverage.vocabularies import PairVocabulary
from transect.report.segments import Texts
from transect.systems.protocol import System
from transect.systems.results import SystemRun
from transect.systems.running import finish_runs, run_systems

if TYPE_CHECKING:
    from transect.methods.coverage.trials import Round


@dataclass(frozen=True)
class Source:
    """A surveyed test set, and the systems' runs on it if they have been made."""

    survey: Survey
    test_set: TestSet
    runs: Sequence[SystemRun] | None = None
    words_to_add: Mapping[str, Sequence[MissingWord]] | None = None
    """By pair, if they have been found."""


@dataclass(frozen=True)
class SystemCoverage:
    name: str
    lexical: LexicalCoverage
    grades: Grades
    reference_scores: Mapping[str, float]
    """chrF by class."""
    words_to_add: Sequence[MissingWord] | None = None
    """A pair's own list for the text, as `blame` gives it."""

    @property
    def grammatical(self) -> GrammaticalCoverage | None:
        """By people's verdicts."""
        return self.grades.people

    @property
    def model_labelled(self) -> GrammaticalCoverage | None:
        return self.grades.model


@dataclass(frozen=True)
class Measurements:
    profile: Profile
    systems: Sequence[SystemCoverage]
    trial: Trial | None
    judging: "Round | None"
    languages: tuple[str, str] | None
    files: Sequence[str]
    """The systems given as outputs, which cannot translate a reworded sentence."""
    texts: Texts | None = field(repr=False)
    """The test set and its outputs, if there is one."""

    @property
    def grades(self) -> dict[str, Grades]:
        return {system.name: system.grades for system in self.systems}


def cover_test_set(
    test_set: TestSet,
    systems: Sequence[System],
    runs: Sequence[SystemRun],
    words: Mapping[str, Sequence[MissingWord]] | None = None,
    *,
    db: PathLike | None = None,
    judge: str | None = None,
    parser: str | None = None,
    seed: int = 0,
    jobs: int = 1,
    folder: PathLike | None = None,
) -> Measurements | None:
    """Coverage as part of an evaluation, or None if the source has no words.

    Nothing more is translated unless there is a store of judgments or a model judge.
    """
    sources, languages = test_set.sources or (), test_set.langs or pair_languages(systems)
    language = test_set.source_language or (languages and languages[0])
    if not any(character.isalpha() for text in sources for character in text):
        return None
    if parser is None:
        if not (language := language or likely_language(sources)):
            raise NoParserError(f"the source's language is not known.\n{parser_advice(None)}")
        parser = model_for(language)
    survey = survey_source(tuple(sources), parser, jobs, save=folder is not None)
    if db and not _holds_coverage(db):
        db = None
    plan = Plan(db=db, judge=judge, parser=parser, languages=languages, seed=seed, folder=folder)
    source = Source(survey, test_set, runs, words)
    return measure_coverage(survey.database, systems, plan, source, test=False)


def _holds_coverage(db: PathLike) -> bool:
    from transect.judging.store import open_store
    from transect.methods.coverage.verdicts import read_verdicts

    with open_store(db) as store:
        return bool(read_verdicts(store).campaigns)


def pair_languages(systems: Sequence[System]) -> tuple[str, str] | None:
    found = (system.engine.languages for system in systems if system.engine is not None)
    return next(filter(None, found), None)


def measure_coverage(
    database: Database,
    systems: Sequence[System],
    plan: Plan,
    source: Source | None = None,
    test: bool = True,
) -> Measurements:
    """The database gives the weights. The sentences come from `source`, or else from it too.

    Without `test`, test sentences are chosen only if there is someone to judge them.
    """
    study = _Study(database, systems, plan, source)
    lexical = study.lexical()
    trial: Trial | None
    if plan.db or plan.judge:
        trial, grades, judging = study.judge()
    else:
        trial, grades, judging = study.new_trial() if test else None, {}, None
    finish_runs(study.translations.runs)
    words = (source.words_to_add or _pairs_words(systems, source.test_set)) if source else {}
    found = [
        SystemCoverage(name, lexical[name], grades.get(name, Grades()), scores, words.get(name))
        for name, scores in study.class_scores.items()
    ]
    files = study.translations.files
    profile = profile_of(database, _places(source) if source else None)
    return Measurements(profile, found, trial, judging, plan.languages, files, study.texts)


def _pairs_words(systems: Sequence[System], text: TestSet) -> dict[str, Sequence[MissingWord]]:
    sources, references = text.sources or (), list(text.references.values())
    return {s.name: words_to_add(s.engine, sources, references) for s in systems if s.engine}


def _places(source: Source) -> dict[str, dict[int, Spans]]:
    """Each structure's words in the test set, by line."""
    places: dict[str, dict[int, Spans]] = defaultdict(dict)
    segments = zip(source.test_set.sources or (), source.survey.segments, strict=True)
    for line, (text, segment) in enumerate(segments, start=1):
        indent = max(text.find(segment.text), 0)
        for structure, spans in zip(segment.structures, segment.marked, strict=True):
            shifted = tuple((a + indent, b + indent) for a, b in spans) if indent else spans
            places[structure][line] = places[structure].get(line, ()) + shifted
    return places


class _Study:
    def __init__(
        self, database: Database, systems: Sequence[System], plan: Plan, source: Source | None
    ) -> None:
        self.database, self.plan, self.source = database, plan, source
        self.text = source.survey.database if source else database
        """What the test sentences come from."""
        digests = {corpus.digest for each in (database, self.text) for corpus in each.corpora}
        self.corpora = [database.level.value, *sorted(digests)]
        columns = source.test_set.references.values() if source else ()
        references = [text for column in columns for text in column]
        self.translations = Translations(systems, references, plan.folder)
        self.class_scores: dict[str, dict[str, float]] = {system.name: {} for system in systems}
        self.segment_scores: dict[str, dict[str, float]] = {}
        self.texts: Texts | None = None
        if source:
            self._take_outputs(source)
        elif self.translations.files:
            raise TransectError(
                "a file of outputs cannot translate a database's test sentences.\n"
                "Give the source text that it translates, or name a live system."
            )

    def _take_outputs(self, source: Source) -> None:
        test_set, segments, runs = source.test_set, source.survey.segments, source.runs
        if runs is None:
            runs = self.translations.runs = run_systems(
                self.translations.systems,
                test_set.sources or (),
                documents=test_set.documents,
                folder=self.plan.folder,
                finish=False,
            )
        self.texts = Texts.of(test_set, {run.name: run.outputs for run in runs})
        if self.plan.panel:
            from transect.metrics.misalignment import require_aligned

            require_aligned(test_set, {run.name: run.outputs for run in runs})
        self.translations.record([(each.text, each.words) for each in segments], runs)
        if test_set.references:
            from transect.methods.coverage.references import ReferenceScores

            scores = ReferenceScores(test_set, segments)
            for run in runs:
                self.class_scores[run.name], self.segment_scores[run.name] = scores.of(run.outputs)

    def lexical(self) -> dict[str, LexicalCoverage]:
        counts, translations = self.database.words, self.translations
        if self.source:
            sentences = [(each.text, each.words) for each in self.source.survey.segments]
        elif all(isinstance(each, PairVocabulary) for each in translations.vocabularies.values()):
            sentences = []
        else:
            words = words_to_try(self.database, self.plan.words, self.plan.seed)
            translations.translate(words)
            sentences = [(text, tuple(found)) for text, found in words.items()]
        found = {}
        missed: dict[Word, list[int]]
        for name, vocabulary in translations.vocabularies.items():
            if isinstance(vocabulary, PairVocabulary):
                known = {word: float(vocabulary.knows(word)) for word in counts}
                missed = defaultdict(list)
                for line, (_, own) in enumerate(sentences, start=1):
                    for word in filterfalse(vocabulary.knows, own):
                        missed[word].append(line)
            else:
                known, missed = known_in_context(vocabulary, sentences, translations.outputs[name])
            found[name] = lexical_coverage(
                counts, known, vocabulary.basis, missed if self.source else {}
            )
        return found

    def judge(self) -> tuple[Trial, Mapping[str, Grades], "Round | None"]:
        """Read the verdicts so far, and ask for those that the plan allows."""
        from transect.judging.store import open_store
        from transect.methods.coverage import trials
        from transect.methods.coverage.verdicts import Verdicts, read_verdicts

        plan, verdicts, stored, judging, labels = self.plan, Verdicts(), None, None, None
        with open_store(plan.db, create=bool(plan.panel)) if plan.db else nullcontext() as store:
            if store:
                verdicts = read_verdicts(store)
                stored = trials.latest_trial(store, verdicts, self.corpora)
            # Another parser may have found structures that this one does not.
            known = self.database.structures
            earlier = [s for s in stored.sentences if s.structure in known] if stored else []
            drawn = [each for each in earlier if (each.item, each.text) in verdicts.drawn]
            if stored and not plan.panel:
                # The study as it was judged, even if other systems now stand beside its own.
                wanted = earlier if plan.judge else drawn
                self.translations.translate({each.text: each.words for each in wanted})
                trial = self._trial(earlier)
            else:
                trial = self.new_trial(drawn, verdicts.drawn)
            if plan.judge:
                labels = trials.ask_model_judge(trial, verdicts, plan.judge, plan)
            grades = trials.grade(trial, verdicts, labels)
            if store:  # last, because an error after it would lose the judges' links
                judging = trials.ask_people(store, trial, verdicts, plan)
        return trial, grades, judging

    def new_trial(
        self, earlier: Sequence[TestSentence] = (), drawn: Container[tuple[str, str]] = ()
    ) -> Trial:
        sentences = self._test_sentences(earlier)
        first = np.array([(each.item, each.text) in drawn for each in sentences], dtype=np.bool_)
        order = Design(self.database, sentences).order(np.random.default_rng(self.plan.seed), first)
        place = {each: at for at, each in enumerate(earlier)}
        ordered = [sentences[at] for at in order]
        return self._trial(sorted(ordered, key=lambda each: place.get(each, len(place))))

    def _trial(self, sentences: Sequence[TestSentence]) -> Trial:
        outputs = {
            name: [by_text.get(each.text) for each in sentences]
            for name, by_text in self.translations.outputs.items()
        }
        return Trial(self.database, self.corpora, sentences, outputs, self.segment_scores)

    def _test_sentences(self, earlier: Sequence[TestSentence]) -> list[TestSentence]:
        examples = candidates_of(self.text, earlier)
        wanted = sentences_wanted(self.database, self.plan.per_structure)
        chosen, failures = choose_examples(wanted, examples, self.translations)
        lacking = {
            text: examples[text] for text in wanted if not chosen[text] and examples.get(text)
        }
        if lacking and not self.translations.files and (parser := self._parser()):
            substituter = Substituter(parser, self.database.level, self.translations)
            for sentence in substituter.sentences(lacking, failures):
                chosen[sentence.structure].append(sentence)
        return [sentence for found in chosen.values() for sentence in found]

    def _parser(self) -> Parser | None:
        language = self.database.language or (self.plan.languages or [""])[0]
        code = canonical_code(language) if language else None
        if code is None and self.database.may_be_english:
            code = "en"
        # Only the English parser gives the same structures as a treebank does.
        fetched = FETCHED_MODELS.get(code or "") if self.database.language or code == "en" else None
        model = self.plan.parser or fetched
        return Parser(model) if model else None
