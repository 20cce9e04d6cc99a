"""Read the dictionaries and parallel texts to learn from."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from transect.authoring.learning.corpus import Corpus
from transect.authoring.learning.wordlists import Article, read_wordlist
from transect.corpus.formats import Reading, load_test_set
from transect.corpus.tables import MissingHeaderError
from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, normalise
from transect.engine.rules import Lexicon
from transect.errors import InputError, TransectError
from transect.language.codes import LanguagePair
from transect.language.words import WORD_PART

ParallelText = PathLike | TestSet | Iterable[tuple[str, str]]

# Tatoeba's exports credit the authors in a third column.
_HEADLESS_LAYOUTS = ("source,reference,-", "source,reference")
_WORDS_SAMPLED = 100


def read_corpus(text: ParallelText, lexicon: Lexicon, reading: Reading) -> list[tuple[str, str]]:
    if isinstance(text, str | os.PathLike):
        text = _read_file(text, reading)
    if isinstance(text, TestSet):
        name, sources = text.name, text.sources
        if sources is None or not text.references:
            raise InputError(name, "a corpus needs both the source and its translation.")
        pairs = [p for each in text.references.values() for p in zip(sources, each, strict=True)]
    else:
        name, pairs = "the corpus", list(map(_pair_of_texts, text))
    forward, backward = (_share_known([p[side] for p in pairs], lexicon) for side in (0, 1))
    if backward > 0.5 and backward > 2 * forward:
        raise InputError(
            name,
            "the source and the translation look swapped: the pair knows the words of the second."
            '\nSwap them, or give a table\'s order, as in `columns="reference,source"`.',
        )
    return pairs


def read_dictionaries(
    paths: Sequence[PathLike], languages: LanguagePair, corpus: Corpus
) -> list[Article]:
    """The words that matter most come first. Where two have a word, the first's senses lead."""
    articles: dict[str, Article] = {}
    for path in paths:
        for article in read_wordlist(path, languages):
            first = articles.setdefault(article.word, article)
            if first is not article:
                start = first.glosses[-1].sense + 1
                first.glosses.extend(g._replace(sense=start + g.sense) for g in article.glosses)
    in_corpus = {word for source in corpus.sources for word in WORD_PART.findall(source.lower())}
    return sorted(
        articles.values(),
        key=lambda a: (a.rank, a.word.lower() not in in_corpus, a.word.count(" "), len(a.word)),
    )


def _read_file(path: PathLike, reading: Reading) -> TestSet:
    try:
        return load_test_set(path, reading=reading)
    except MissingHeaderError:
        if reading.columns:
            raise
    with_credits, plain = (replace(reading, columns=layout) for layout in _HEADLESS_LAYOUTS)
    try:
        return load_test_set(path, reading=with_credits)
    except InputError as error:
        if error.line != 1:
            raise
    return load_test_set(path, reading=plain)


def _pair_of_texts(pair: object) -> tuple[str, str]:
    match pair:
        case [str(source), str(target)]:
            return normalise(source), normalise(target)
    raise TransectError(f"a corpus is a list of (source, translation), but it holds {pair!r:.60}.")


def _share_known(texts: Sequence[str], lexicon: Lexicon) -> float:
    spread = texts[:: max(1, len(texts) // _WORDS_SAMPLED)]
    words = [max(found, key=len) for text in spread if (found := WORD_PART.findall(text))]
    return sum(map(lexicon.knows, words)) / max(len(words), 1)
