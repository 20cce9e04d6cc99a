"""Grammatical and lexical coverage: structures, their database, and what systems make of them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, display_name, require_same_length
from transect.corpus.values import Columns, Texts, segments_of
from transect.engine.collection import collection_relaxed
from transect.errors import TransectError
from transect.given_test_set import make_test_set
from transect.language.codes import canonical_code, language_name, parse_langs
from transect.language.parser_model import ENGLISH_MODEL, FETCHED_MODELS, model_for
from transect.methods.coverage import storage
from transect.methods.coverage.database import EXAMPLES_KEPT, Database
from transect.methods.coverage.plan import Plan
from transect.methods.coverage.reading import Batch, read_batches, text_batches, unfold_corpus
from transect.methods.coverage.result import Coverage, StructureDatabase
from transect.methods.coverage.settings import CorpusSettings, CoverageSettings
from transect.methods.coverage.source_language import evident_language
from transect.methods.coverage.survey import Survey, survey_corpus
from transect.methods.coverage.unfolding import Level, Unfolded
from transect.remote.judge_limits import judge_limits
from transect.settings import takes_settings
from transect.systems.options import SystemOptions

if TYPE_CHECKING:
    from transect.systems.opening import SystemLike

Corpus = PathLike | Texts
"""A file of lines, running text or CoNLL-U, or a list of segments."""


@takes_settings(CorpusSettings)
@collection_relaxed()
@applies_file_options
def find_structures(
    corpus: Corpus,
    level: str | None = "clause",
    *,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> list[Unfolded]:
    """The structures and classes of each line, or of each sentence of running text or CoNLL-U.

    `level` is `clause`, `sentence` or `features`.
    """
    chosen = CorpusSettings(level, **settings)  # type: ignore[arg-type]
    batches, name = _batches(corpus, chosen.running_text)
    options = chosen.parser, chosen.running_text, chosen.jobs
    return list(unfold_corpus(batches, name, Level(level or Level.CLAUSE), *options))


@takes_settings(CorpusSettings)
@collection_relaxed()
@applies_file_options
def build_structure_database(
    corpus: Corpus,
    level: str | None = "clause",
    *,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> StructureDatabase:
    """Stream a corpus into a database. Its `merge` method adds another database to it."""
    chosen = CorpusSettings(level, **settings)  # type: ignore[arg-type]
    batches, name = _batches(corpus, chosen.running_text)
    survey = survey_corpus(batches, name, Level(level or Level.CLAUSE), **settings)
    return StructureDatabase(**vars(survey.database))


def load_structure_database(path: PathLike) -> StructureDatabase:
    return StructureDatabase(**vars(storage.load_database(path)))


@applies_file_options
def save_structure_database(database: Database, path: PathLike, *, overwrite: bool = False) -> None:
    storage.save_database(database, path)


@takes_settings(CoverageSettings)
@collection_relaxed()
@applies_file_options
def run_coverage(
    systems: "Iterable[SystemLike] | Mapping[str, SystemLike]",
    database: Database | PathLike | None = None,
    *,
    sources: Texts | None = None,
    references: Columns | TestSet | None = None,
    treebank: PathLike | None = None,
    langs: str | None = None,
    options: SystemOptions | None = None,
    folder: PathLike | None = None,
    instructions: str = "",
    consent: str = "",
    completion_code: str = "",
    interface: str = "en",
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> Coverage:
    """Measure lexical coverage, and grammatical coverage as far as it has been judged.

    The text is a `database`, or `sources`, or a CoNLL-U `treebank`. With both, the database gives
    the weights. `references` may be a whole test set. With the store `db`, up to `budget`
    judgments are asked for, and `result.judging.campaign` has the judges' links: call again
    once they have answered. `judge` is a `chat:URL#MODEL`. Outputs are saved under
    `folder`. `instructions` and the three after it are those of any campaign.
    """
    from transect.methods.coverage.study import Source, measure_coverage, pair_languages
    from transect.systems.opening import open_for_test_set, open_systems

    options = options or SystemOptions()
    if langs:
        options = replace(options, languages=parse_langs(langs))
    chosen = CoverageSettings(**settings)
    if chosen.budget is not None and not chosen.db:
        raise TransectError('judgments need a store to be kept in, as in `db="judgments.db"`.')
    if isinstance(database, str | os.PathLike):
        database = storage.load_database(database)
    chosen_level = (
        Level(chosen.level) if chosen.level else database.level if database else Level.CLAUSE
    )
    if database:
        database.require_level(chosen_level)

    def survey_of(corpus: Corpus, parser: str | None = None) -> Survey:
        batches, name = _batches(corpus, running_text=False)
        keep, jobs = max(EXAMPLES_KEPT, 2 * (chosen.per_structure or 0)), options.jobs
        return survey_corpus(
            batches, name, chosen_level, parser=parser, aligned=True, keep=keep, jobs=jobs
        )

    survey = test_set = None
    if treebank is not None:
        survey = survey_of(treebank)
        sources = [segment.text for segment in survey.segments]
        if isinstance(references, TestSet):
            require_same_length({display_name(treebank): sources, references.name: references})
    if sources is not None or references is not None:
        test_set = make_test_set(references, sources, None, None, langs)
        if test_set.sources is None:
            raise TransectError("references need their source text. Give the source too.")
    elif database is None:
        raise TransectError("name a database of structures, or give a source text.")

    if test_set is None:
        opened = open_systems(systems, options)
    else:
        test_set, opened = open_for_test_set(systems, options, test_set)
    if not opened:
        raise TransectError("name a system with `systems`.")
    languages = options.languages or (test_set and test_set.langs) or pair_languages(opened)
    parser = chosen.parser
    if languages and test_set is not None and survey is None and parser is None:
        parser = model_for(languages[0])
        if (evident := evident_language(test_set.sources or ())) in FETCHED_MODELS:
            _check_language(languages[0], Database(chosen_level, evident or ""))
        elif parser == ENGLISH_MODEL:
            parser = None  # it must still look like English
    source = None
    if test_set is not None:
        survey = survey or survey_of(test_set.sources or (), parser)
        source, database = Source(survey, test_set), database or survey.database
    assert database is not None
    if languages:
        for each in database, source.survey.database if source else database:
            _check_language(languages[0], each)

    pages: dict[str, Any] = {"instructions": instructions, "consent": consent}
    pages |= {"completion_code": completion_code, "interface": interface}
    plan = Plan(**vars(chosen), pages=pages, languages=languages, folder=folder)
    if chosen.db:
        from transect.judging.campaigns import Settings
        from transect.judging.planning import Panel

        Settings(**pages)  # refuses bad ones before the long work
        plan = replace(plan, panel=Panel(chosen.judges, chosen.per_task, seed=chosen.seed))
    with judge_limits(options):
        return Coverage(**vars(measure_coverage(database, opened, plan, source)))


def _check_language(translated: str, text: Database) -> None:
    parsed = text.language
    if not parsed and canonical_code(translated) == "en" and not text.may_be_english:
        raise TransectError("the systems translate from English, but the treebank is not English.")
    if parsed and canonical_code(parsed) not in (canonical_code(translated), "xx"):
        raise TransectError(
            f"the systems translate from {language_name(translated)}, but the structures would be "
            f"those of {language_name(parsed)}.\n"
            "Check `langs`, and that the text, the database and any `parser` are of that language."
        )


def _batches(corpus: Corpus, running_text: bool) -> tuple[Iterator[Batch], str]:
    if isinstance(corpus, str | os.PathLike):
        return read_batches(corpus, running_text), display_name(corpus)
    return text_batches(segments_of(corpus, "the corpus"), running_text), "the text"
