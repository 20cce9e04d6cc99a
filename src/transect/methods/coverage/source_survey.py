"""The survey of a test set's source, kept because the same source is evaluated again and again."""

from collections import Counter
from dataclasses import astuple
from functools import lru_cache
from typing import Any

from transect.engine.shallow.store import cached
from transect.language.parser_model import FETCHED_MODELS, locate_model
from transect.methods.coverage.database import Corpus, Database, Entry, Example
from transect.methods.coverage.reading import text_batches
from transect.methods.coverage.survey import Segment, Survey, survey_corpus
from transect.methods.coverage.unfolding import Level

_NAMES = 4  # each has a few slots in the cache
_MOST_SEGMENTS_SAVED = 50_000


@lru_cache(maxsize=1)  # a project's language pairs often share one source
def survey_source(sources: tuple[str, ...], parser: str, jobs: int, save: bool) -> Survey:
    """With `save` it is kept on disk too, unless the parser is one that its owner may retrain."""

    def survey() -> Survey:
        batches = text_batches(sources)
        return survey_corpus(
            batches, "the source", Level.CLAUSE, parser=parser, aligned=True, jobs=jobs
        )

    if not save or parser not in FETCHED_MODELS.values() or len(sources) > _MOST_SEGMENTS_SAVED:
        return survey()
    content = ascii((locate_model(parser), sources)).encode()
    name = str(len(content) % _NAMES)
    return _restored(*cached(name, "source", lambda _: _as_plain_values(survey()), content))


def _as_plain_values(survey: Survey) -> tuple[Any, ...]:
    database = survey.database
    structures = [
        (text, entry.classes, entry.count, list(map(tuple, entry.examples)))
        for text, entry in database.structures.items()
    ]
    segments = list(map(tuple, survey.segments))
    return astuple(database.corpora[0]), survey.parser, structures, dict(database.words), segments


def _restored(
    about: Any, parser: tuple[str, str], structures: Any, words: Any, segments: Any
) -> Survey:
    corpus = Corpus(*about)
    entries = {
        text: Entry(classes, count, list(map(Example._make, examples)))
        for text, classes, count, examples in structures
    }
    database = Database(Level.CLAUSE, parser[1], [corpus], entries, Counter(words))
    return Survey(
        database, list(map(Segment._make, segments)), corpus.segments, corpus.tokens, parser
    )
