"""Lexical coverage: the share of running words that a system knows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from transect.methods.coverage.database import Database, Word
from transect.methods.coverage.vocabularies import BlackBoxVocabulary
from transect.stats.assisted import SampledMean, draw_order, estimate_mean, size_bands
from transect.stats.proportions import wilson_interval

_MOST_TO_ADD = 5
_BY_COPYING = "untranslated words"
# Good systems leave up to this share of the words as they are, and are right to.
_SHARE_OF_LOANWORDS = 0.01


@dataclass(frozen=True, slots=True)
class MissingWord:
    lemma: str
    pos: str
    occurrences: float
    """Those that the system fails on."""
    weight: float
    forms: tuple[str, ...]
    lines: tuple[int, ...]
    """Of the test set, where the system fails on it."""
    uses: int
    """All its occurrences in the text."""


@dataclass(frozen=True)
class LexicalCoverage:
    basis: str
    """`dictionaries`, `marks` or `untranslated words`."""
    coverage: SampledMean
    words: int
    missing: Sequence[MissingWord] = field(repr=False)
    """The costliest first."""


def is_telling(lexical: LexicalCoverage) -> bool:
    """Whether it misses significantly more words than names and loanwords would explain."""
    if lexical.basis != _BY_COPYING:
        return True
    missed = (1 - (lexical.coverage.value or 0)) * lexical.words
    return wilson_interval(missed, lexical.words)[0] > _SHARE_OF_LOANWORDS


def lemmas_to_add(lexical: LexicalCoverage) -> list[MissingWord]:
    """The costliest lemmas that were missed in two or more places.

    For a pair on a text, its own list of words to add is shown instead.
    """

    def is_needed(word: MissingWord) -> bool:
        places = len(word.lines) or word.occurrences
        if lexical.basis != _BY_COPYING:
            return places >= 2
        # A system that mostly translates a word knows it, and a name is right to leave.
        is_name = not any(form.islower() for form in word.forms)
        return places >= 2 and 2 * word.occurrences > word.uses and not is_name

    needed = list(filter(is_needed, lexical.missing)) if is_telling(lexical) else []
    costliest = {word.lemma: word for word in reversed(needed)}
    return [word for word in needed if costliest[word.lemma] is word][:_MOST_TO_ADD]


def lexical_coverage(
    counts: Mapping[Word, int],
    known: Mapping[Word, float],
    basis: str,
    missed: Mapping[Word, Sequence[int]],
) -> LexicalCoverage:
    """`known` gives, for every word or for a sample by frequency, the share of its uses known.

    `missed` has the test set's lines in which the system fails on each word.
    """
    weights = np.array(list(counts.values()), dtype=float)
    scores = np.array([known.get(word, np.nan) for word in counts], dtype=float)
    total = int(weights.sum())
    # Unknown words are rare words, so the rare ones are estimated apart from the common ones.
    coverage = estimate_mean(scores, weights, weights, size_bands(weights, weights))
    lost: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    lines: dict[tuple[str, str], set[int]] = defaultdict(set)
    uses: Counter[tuple[str, str]] = Counter()
    for (_, lemma, pos), count in counts.items():
        uses[lemma.lower(), pos] += count
    for word, share in known.items():
        if share < 1 and word in counts:
            form, lemma, pos = word
            forms = lost[lemma.lower(), pos]
            forms[form] = forms.get(form, 0.0) + counts[word] * (1 - share)
            lines[lemma.lower(), pos].update(missed.get(word, ()))
    missing = [
        MissingWord(
            *key,
            (n := sum(forms.values())),
            n / total,
            (*sorted(forms),),
            (*sorted(lines[key]),),
            uses[key],
        )
        for key, forms in lost.items()
    ]
    missing.sort(key=lambda word: (-word.occurrences, word.lemma, word.pos))
    return LexicalCoverage(basis, coverage, total, missing)


def known_in_context(
    vocabulary: BlackBoxVocabulary,
    sentences: Iterable[tuple[str, Sequence[Word]]],
    outputs: Mapping[str, str],
) -> tuple[dict[Word, float], dict[Word, list[int]]]:
    """The share of each word's uses that is known, and the lines of the others.

    An empty output says nothing about any word.
    """
    met: Counter[Word] = Counter()
    missed: dict[Word, list[int]] = defaultdict(list)
    for line, (text, words) in enumerate(sentences, start=1):
        if outputs.get(text, "").strip():
            met.update(words)
            for word in compress(words, vocabulary.unknown(text, words)):
                missed[word].append(line)
    return {word: 1 - len(missed.get(word, ())) / count for word, count in met.items()}, missed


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
