"""Which words and phrases each system gets right."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transect.methods.comparison.slices import range_labels
from transect.metrics.tokenizers import Tokenizer
from transect.metrics.tokens import Hashes, Integers, Words, match

_FREQUENCY_STARTS = (1, 2, 5, 10, 100, 1000)
_ORDERS = 4
_PHRASES_LISTED = 10
_CANDIDATES = 200
_LEAST_LEAD = 2
_WORDS_OF_A_BAND = 200


@dataclass(frozen=True)
class FrequencyBand:
    """The words that occur so often in the reference. Words that it lacks count as the rarest."""

    label: str
    words: int
    f_scores: Mapping[str, float]
    numbers: Sequence[int]
    """Of the segments that hold its commonest words, from 1."""
    examples: Sequence[str]
    """Those words."""


@dataclass(frozen=True)
class Phrase:
    text: str
    matches: int
    others: float
    """The other systems' mean number of matches."""
    matched_in: Sequence[int]
    missed_in: Sequence[int]
    """The segments, from 1, where a reference has it and the system has no match."""


@dataclass(frozen=True)
class PhraseLists:
    wins: Sequence[Phrase]
    losses: Sequence[Phrase]


class _Occurrences:
    """N-grams, each with the segment that it stands in."""

    def __init__(self, keys: Sequence[Hashes], segments: Sequence[Integers]) -> None:
        joined = np.concatenate(keys)
        order = np.argsort(joined)
        self._keys, self._segments = joined[order], np.concatenate(segments)[order]

    def counts(self, keys: Hashes) -> Integers:
        return np.searchsorted(self._keys, keys, "right") - np.searchsorted(self._keys, keys)

    def segments_with(self, key: np.uint64) -> Integers:
        start, end = np.searchsorted(self._keys, key), np.searchsorted(self._keys, key, "right")
        return np.unique(self._segments[start:end])


class Wording:
    """Every system's n-gram matches against one reference, made once for both analyses."""

    def __init__(
        self,
        outputs: Mapping[str, Sequence[str]],
        references: Sequence[Sequence[str]],
        tokenizer: Tokenizer,
        numbers: Sequence[int],
    ) -> None:
        """`numbers` are those of the segments given, from 1."""
        self._numbers, self._texts = np.array(numbers), references
        self.references = [tokenizer(reference) for reference in references]
        self._outputs = {name: tokenizer(segments) for name, segments in outputs.items()}
        self._one_each = np.arange(len(references[0]) + 1)

    def frequency_bands(self) -> list[FrequencyBand]:
        """Against the first reference alone, since recall has no meaning against several."""
        reference = self.references[0]
        vocabulary, first, counts = np.unique(
            reference.hashes, return_index=True, return_counts=True
        )
        band_of_word = np.searchsorted(_FREQUENCY_STARTS[1:], counts, side="right")
        bands = len(_FREQUENCY_STARTS)
        wanted = np.bincount(band_of_word, counts, bands)
        f_scores = {}
        for name, words in self._outputs.items():
            places = np.searchsorted(vocabulary[:-1], words.hashes)
            banded = np.where(vocabulary[places] == words.hashes, band_of_word[places], 0)
            matched = match(words, [reference], self._one_each, 1)[0][0]
            offered = np.bincount(banded, minlength=bands)
            f_scores[name] = (
                200 * np.bincount(banded, matched, bands) / np.maximum(offered + wanted, 1)
            )
        found, commonest_first = [], np.lexsort((first, -counts))
        for band, label in enumerate(range_labels(_FREQUENCY_STARTS)):
            shown = commonest_first[band_of_word[commonest_first] == band][:_WORDS_OF_A_BAND]
            if len(shown):
                scores = {name: float(each[band]) for name, each in f_scores.items()}
                holding = reference.segment_of[np.isin(reference.hashes, vocabulary[shown])]
                numbers = self._numbers[np.unique(holding)].tolist()
                examples = list(map(reference.phrase, first[shown].tolist()))
                found.append(FrequencyBand(label, int(wanted[band]), scores, numbers, examples))
        return found

    def phrase_lists(self) -> dict[str, PhraseLists]:
        """The references' n-grams that each system matches more, and less, often than the rest."""
        if len(self._outputs) < 2:
            return {}
        keys, places, in_references = self._repeated_ngrams()
        matched = {name: self._matches(words) for name, words in self._outputs.items()}
        total = sum(each.counts(keys) for each in matched.values())
        lists = {}
        for name, matches in matched.items():
            own = matches.counts(keys)
            others = (total - own) / (len(matched) - 1)
            lead = own - others
            # As in a sign test, a lead counts for less where the phrase is common.
            evidence = np.where(np.abs(lead) >= _LEAST_LEAD, lead / np.sqrt(own + others + 4), 0)
            wins: list[Phrase] = []
            losses: list[Phrase] = []
            for phrases, sign in ((wins, 1), (losses, -1)):
                for at in self._best(sign * evidence, places):
                    has = matches.segments_with(keys[at])
                    lacks = np.setdiff1d(in_references.segments_with(keys[at]), has)
                    numbers = self._numbers[has].tolist(), self._numbers[lacks].tolist()
                    text = self._as_written(*places[at].tolist())
                    phrases.append(Phrase(text, int(own[at]), float(others[at]), *numbers))
            lists[name] = PhraseLists(wins, losses)
        return lists

    def _repeated_ngrams(self) -> tuple[Hashes, Integers, _Occurrences]:
        """Sorted keys; a reference, start and length at which each can be read; and all n-grams."""
        keys, places, segments = [], [], []
        for index, reference in enumerate(self.references):
            for length, (ngrams, fits) in enumerate(reference.ngram_keys(_ORDERS), start=1):
                starts = np.flatnonzero(fits)
                keys.append(ngrams[starts])
                places.append(np.column_stack(np.broadcast_arrays(index, starts, length)))
                segments.append(reference.segment_of[starts])
        distinct, first, counts = np.unique(
            np.concatenate(keys), return_index=True, return_counts=True
        )
        repeated = counts >= _LEAST_LEAD
        readable = np.concatenate(places)[first[repeated]]
        return distinct[repeated], readable, _Occurrences(keys, segments)

    def _matches(self, words: Words) -> _Occurrences:
        matched, _ = match(words, self.references, self._one_each, _ORDERS)
        orders = zip(words.ngram_keys(_ORDERS), matched, strict=True)
        segment_of = words.segment_of
        keys = [ngrams[marks] for (ngrams, _), marks in orders]
        return _Occurrences(keys, [segment_of[marks] for marks in matched])

    def _best(self, evidence: NDArray[np.float64], places: Integers) -> list[int]:
        candidates = np.flatnonzero(evidence > 0)
        order = np.lexsort((-places[candidates, 2], -evidence[candidates]))
        chosen: list[int] = []
        shown: set[int] = set()
        for index in candidates[order[:_CANDIDATES]].tolist():
            reference, start, length = places[index].tolist()
            tokens = set(self.references[reference].hashes[start : start + length].tolist())
            # Overlapping pieces of one long phrase would fill the list.
            if 2 * len(tokens & shown) < len(tokens):
                shown |= tokens
                chosen.append(index)
        return chosen[:_PHRASES_LISTED]

    def _as_written(self, reference: int, start: int, length: int) -> str:
        """Without the spaces that a word segmenter put in."""
        words = self.references[reference]
        phrase = words.phrase(start, length)
        segment = self._texts[reference][int(np.searchsorted(words.bounds, start, "right")) - 1]
        if phrase in segment:
            return phrase
        written = re.search(r"\s*".join(map(re.escape, phrase.split())), segment)
        return written[0] if written else phrase
