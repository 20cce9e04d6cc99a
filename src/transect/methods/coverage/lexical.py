"""Lexical coverage: the share of running words that a system knows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from transect.methods.coverage.database import Database, Word
from transect.methods.coverage.vocabularies import BlackBoxVocabulary
from transect.stats.assisted import SampledMean, draw_order, estimate_mean, size_bands


@dataclass(frozen=True, slots=True)
class MissingWord:
    lemma: str
    pos: str
    occurrences: float
    """Those that the system fails on."""
    weight: float
    forms: tuple[str, ...]


@dataclass(frozen=True)
class LexicalCoverage:
    basis: str
    """`dictionaries`, `marks` or `untranslated words`."""
    coverage: SampledMean
    words: int
    missing: Sequence[MissingWord] = field(repr=False)
    """The costliest first."""


def lexical_coverage(
    counts: Mapping[Word, int], known: Mapping[Word, float], basis: str
) -> LexicalCoverage:
    """`known` gives, for every word or for a sample by frequency, the share of its uses known."""
    weights = np.array(list(counts.values()), dtype=float)
    scores = np.array([known.get(word, np.nan) for word in counts], dtype=float)
    total = int(weights.sum())
    # Unknown words are rare words, so the rare ones are estimated apart from the common ones.
    coverage = estimate_mean(scores, weights, weights, size_bands(weights, weights))
    lost: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for word, share in known.items():
        if share < 1 and word in counts:
            form, lemma, pos = word
            forms = lost[lemma.lower(), pos]
            forms[form] = forms.get(form, 0.0) + counts[word] * (1 - share)
    missing = [
        MissingWord(lemma, pos, (n := sum(forms.values())), n / total, tuple(sorted(forms)))
        for (lemma, pos), forms in lost.items()
    ]
    missing.sort(key=lambda word: (-word.occurrences, word.lemma, word.pos))
    return LexicalCoverage(basis, coverage, total, missing)


def known_in_context(
    vocabulary: BlackBoxVocabulary,
    sentences: Iterable[tuple[str, Sequence[Word]]],
    outputs: Mapping[str, str],
) -> dict[Word, float]:
    """An empty output says nothing about any word."""
    met: Counter[Word] = Counter()
    lost: Counter[Word] = Counter()
    for text, words in sentences:
        if outputs.get(text, "").strip():
            met.update(words)
            verdicts = zip(words, vocabulary.unknown(text, words), strict=True)
            lost.update(word for word, unknown in verdicts if unknown)
    return {word: 1 - lost[word] / count for word, count in met.items()}


def words_to_try(database: Database, most: int, seed: int) -> dict[str, list[Word]]:
    """Words to translate alone: all the common ones, and a sample of the rest by frequency."""
    words = sorted(database.words)
    sizes = np.array([database.words[word] for word in words], dtype=float)
    order = draw_order(np.arange(len(words)), sizes, np.random.default_rng(seed))
    chosen: dict[str, list[Word]] = defaultdict(list)
    for at in order[:most]:
        form, lemma, pos = word = words[at]
        if pos not in ("AUX", "PART") or form.lower() == lemma or len(form) > 2:
            chosen[form].append(word)
        else:  # may be a piece of a contraction, such as `ca`
            chosen[lemma].append(word)
    return chosen
