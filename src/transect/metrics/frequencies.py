"""How often each n-gram occurs in a set of references."""

from collections.abc import Sequence

import numpy as np

from transect.metrics.overlap import batch_bounds
from transect.metrics.tokenizers import Tokenizer
from transect.metrics.tokens import Hashes, Integers, Tokens


class NgramFrequencies:
    """Keeps only the n-grams that repeat, which are a small share, to spare memory."""

    def __init__(
        self,
        prepared: Sequence[Sequence[str]],
        tokenizer: Tokenizer,
        orders: int,
        fold_ascii: bool = False,
    ) -> None:
        batches = []
        for text in prepared:
            for start, end in batch_bounds(np.fromiter(map(len, text), np.int64, len(text))):
                words = tokenizer.split(text[start:end], fold_ascii)
                batches.append(Tokens(words.hashes.copy(), words.bounds))
        self.words = sum(len(batch.hashes) for batch in batches)
        self._repeated = [self._count(batches, order) for order in range(1, orders + 1)]

    def of(self, n: int, keys: Hashes) -> Integers:
        """The counts of (n + 1)-grams that are known to occur."""
        repeated, counts = self._repeated[n]
        order = np.argsort(keys)  # sorted searches stay in the cache
        places = np.empty_like(order)
        places[order] = np.searchsorted(repeated[:-1], keys[order])
        return np.where(repeated[places] == keys, counts[places], 1)

    def _count(self, batches: Sequence[Tokens], order: int) -> tuple[Hashes, Integers]:
        everything = np.empty(self.words, np.uint64)
        filled = 0
        for batch in batches:
            *_, (keys, fits) = batch.ngram_keys(order)
            keys = keys[fits]
            everything[filled : filled + len(keys)] = keys
            filled += len(keys)
        keys = everything[:filled]
        keys.sort()
        repeats = np.concatenate([[False], keys[1:] == keys[:-1], [False]])
        first, last = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2).T
        # No key is 0, so this last entry answers searches that run off the end.
        return np.append(keys[first], np.uint64(0)), np.append(last - first + 1, 1)
