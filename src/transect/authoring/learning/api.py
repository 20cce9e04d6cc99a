"""Grow a pair from dictionaries and parallel text."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.input_files import ParallelText, read_corpus, read_dictionaries
from transect.authoring.learning.result import Learned
from transect.authoring.settings import LearningSettings
from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.formats import Reading
from transect.corpus.text import PathLike
from transect.engine.collection import collection_relaxed
from transect.engine.pairs import Pair, load_pair
from transect.engine.semantic.pair import SemanticPair
from transect.engine.shallow.pair import ShallowPair
from transect.errors import TransectError
from transect.metrics.catalogue import open_metric
from transect.settings import takes_settings

if TYPE_CHECKING:
    from transect.authoring.learning.semantic.folder import Extension
    from transect.authoring.learning.shallow.improving import Improvement


@takes_settings(LearningSettings)
@collection_relaxed()
@applies_file_options
def learn_rules(
    pair: PathLike,
    out: PathLike | None = None,
    *,
    patch: PathLike | None = None,
    corpora: PathLike | Iterable[ParallelText] = (),
    encoding: PerFile = None,
    sheet: PerFile = None,
    overwrite: bool = False,
    **settings: Any,
) -> Learned:
    """Learn rules for a pair, and write them into the folder `out`, which is then a pair too.

    For an Apertium pair, `patch` names a file for the additions as a unified diff.
    A corpus is a file, a test set, or a list of (source, translation). `seed` chooses the text
    that is held out.
    """
    chosen = LearningSettings(**settings)
    if out is None and patch is None:
        raise TransectError("say where the rules go, with `out`, `patch` or both.")
    engine = load_pair(pair, direction=chosen.direction, sources=chosen.sources)
    if engine.languages is None:
        raise TransectError(f"the name of {engine.name} must give its languages, as eng-spa does.")
    learner = _learner(pair, engine, chosen, _path(out), _path(patch))
    reading = Reading(languages=engine.languages, columns=chosen.columns)
    texts = [corpora] if isinstance(corpora, str | os.PathLike) else corpora
    pairs = [each for text in texts for each in read_corpus(text, engine, reading)]
    corpus = Corpus.of(pairs, engine.languages.target)
    if chosen.metric is not None:
        corpus = replace(corpus, chosen_metric=open_metric(chosen.metric))
    articles = read_dictionaries(chosen.dictionaries, engine.languages, corpus)
    if not corpus and not articles:
        raise TransectError(
            "there is nothing to learn from. Give `dictionaries`, `corpora` or both."
        )
    most_words, parts = chosen.most_words, corpus.split(chosen.seed)
    learned = learner.learn(articles[:most_words], *parts, chosen.rounds, chosen.jobs)
    if len(articles) > most_words:
        note = f"Of {len(articles):,} words, the commonest {most_words:,} were taken."
        learned = replace(learned, notes=[*learned.notes, note])
    return learned


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _learner(
    name: PathLike, pair: Pair, settings: LearningSettings, out: Path | None, patch: Path | None
) -> "Extension | Improvement":
    if isinstance(pair, SemanticPair):
        from transect.authoring.learning.semantic.folder import Extension

        if patch or not out:
            raise TransectError(
                f"`patch` is for Apertium pairs. {pair.name} learns into files of their own: "
                "name their folder with `out`."
            )
        return Extension(name, pair, out)
    from transect.authoring.learning.shallow.improving import Improvement

    return Improvement(cast(ShallowPair, pair), settings.folders, out, patch)
