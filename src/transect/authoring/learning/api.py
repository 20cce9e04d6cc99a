"""Grow a pair from dictionaries and parallel text."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.material import ParallelText, read_corpus, read_dictionaries
from transect.authoring.learning.results import Learned
from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.formats import Reading
from transect.corpus.text import PathLike
from transect.engine.collection import collection_relaxed
from transect.engine.pairs import Pair, load_pair
from transect.engine.semantic.pair import SemanticPair
from transect.engine.shallow.pair import ShallowPair
from transect.errors import TransectError
from transect.metrics.catalogue import MetricLike, open_metric

if TYPE_CHECKING:
    from transect.authoring.learning.semantic.folder import Extension
    from transect.authoring.learning.shallow.learner import ImprovedCopy


@collection_relaxed()
@applies_file_options
def learn_rules(
    pair: PathLike,
    out: PathLike,
    *,
    dictionaries: PathLike | Sequence[PathLike] = (),
    corpora: PathLike | Iterable[ParallelText] = (),
    columns: str | None = None,
    sources: Sequence[PathLike] = (),
    direction: str | None = None,
    metric: MetricLike | None = None,
    rounds: int | None = None,
    most_words: int = 100_000,
    encoding: PerFile = None,
    sheet: PerFile = None,
    seed: int = 0,
    jobs: int = 1,
) -> Learned:
    """Learn rules for a pair, and write them into the folder `out`, which is then a pair too.

    A corpus is a file, a test set, or a list of (source, translation). Of the dictionaries, the
    `most_words` commonest are taken. `seed` chooses the text that is held out. `metric` judges
    the rules, in place of a mean of BLEU and chrF.
    """
    engine = load_pair(pair, direction=direction, sources=sources)
    if engine.languages is None:
        raise TransectError(f"the name of {engine.name} must give its languages, as eng-spa does.")
    learner = _learner(pair, engine, Path(out))
    reading = Reading(languages=engine.languages, columns=columns)
    texts = [corpora] if isinstance(corpora, str | os.PathLike) else corpora
    pairs = [each for text in texts for each in read_corpus(text, engine, reading)]
    corpus = Corpus.of(pairs, engine.languages.target)
    if metric is not None:
        corpus = replace(corpus, chosen_metric=open_metric(metric))
    paths = [dictionaries] if isinstance(dictionaries, str | os.PathLike) else dictionaries
    articles = read_dictionaries(paths, engine.languages, corpus)
    if not corpus and not articles:
        raise TransectError("there is nothing to learn from. Give --dictionary, --corpus or both.")
    learned = learner.learn(articles[:most_words], *corpus.split(seed), rounds, jobs)
    if len(articles) > most_words:
        note = f"Of {len(articles):,} words, {most_words:,} were taken. --most-words takes more."
        learned = replace(learned, notes=[*learned.notes, note])
    return learned


def _learner(name: PathLike, pair: Pair, out: Path) -> "Extension | ImprovedCopy":
    if isinstance(pair, SemanticPair):
        from transect.authoring.learning.semantic.folder import Extension

        return Extension(name, pair, out)
    from transect.authoring.learning.shallow.learner import ImprovedCopy

    return ImprovedCopy(cast(ShallowPair, pair), out)
