"""NIST (Doddington, 2002), as mteval-v13a computes it."""

import math

import numpy as np

from transect.corpus.testset import TestSet
from transect.metrics.base import Statistics
from transect.metrics.frequencies import NgramFrequencies
from transect.metrics.overlap import Batch, OverlapMetric, ratio
from transect.metrics.tokens import match

ORDERS = 5
_PENALTY = math.log(2) / math.log(1.5) ** 2  # halves the score at two thirds of the length


class Nist(OverlapMetric):
    """A row: each order's matched information, its n-grams, and the references' mean length."""

    name = "nist"
    columns = 2 * ORDERS + 1

    def read(self, test_set: TestSet) -> None:
        super().read(test_set)
        self._frequencies = NgramFrequencies(
            self._references, self.tokenizer, ORDERS, fold_ascii=True
        )

    def _settings(self) -> str:
        return f"case:lc-ascii|tok:{self.tokenizer.signature}|n:{ORDERS}|like:mteval-v13a"

    def _statistics(self, batch: Batch) -> Statistics:
        outputs = self.tokenizer.split(batch.outputs, fold_ascii=True)
        references = [self.tokenizer.split(each, fold_ascii=True) for each in batch.references]
        matched, _ = match(outputs, references, batch.first_output, ORDERS)
        segment_of = outputs.segment_of
        information = np.empty((len(batch.outputs), ORDERS))
        prefix_keys = outputs.hashes
        for n, (keys, _) in enumerate(outputs.ngram_keys(ORDERS)):
            starts = np.flatnonzero(matched[n])
            context = np.full(len(starts), self._frequencies.words)
            if n:
                # mteval takes the prefix "0" for no prefix at all, as Perl finds it false.
                has_prefix = (outputs.hashes[starts] != self.tokenizer(["0"]).hashes) | (n > 1)
                context[has_prefix] = self._frequencies.of(n - 1, prefix_keys[starts[has_prefix]])
            weights = np.log2(context / self._frequencies.of(n, keys[starts]))
            information[:, n] = np.bincount(segment_of[starts], weights, len(batch.outputs))
            prefix_keys = keys
        length = batch.mean_of_present([reference.lengths for reference in references])
        return np.column_stack([information, outputs.ngram_counts(ORDERS), length])

    def score(self, totals: Statistics) -> Statistics:
        information, ngrams = totals[..., :ORDERS], totals[..., ORDERS:-1]
        length = np.clip(ratio(ngrams[..., 0], totals[..., -1]), 1e-9, 1)
        penalty = np.exp(-_PENALTY * np.log(length) ** 2)
        return np.asarray((information / np.maximum(ngrams, 1)).sum(axis=-1) * penalty)
