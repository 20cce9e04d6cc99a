"""chrF and chrF++ (Popović, 2015 and 2017)."""

import string
from collections.abc import Sequence
from functools import cache

import numpy as np

from transect.metrics.base import Statistics
from transect.metrics.kernels.splitting import EDGE
from transect.metrics.overlap import Batch, OverlapMetric, ratio
from transect.metrics.tokenizers import space_roles
from transect.metrics.tokens import Roles, Tokens, match, role_table, split_characters, split_words

CHARACTER_ORDERS = 6
BETA = 2


class Chrf(OverlapMetric):
    """A row: by order, the matches, then the output's n-grams, then the reference's."""

    name = "chrf"
    word_orders = 0
    columns = 3 * CHARACTER_ORDERS

    def _settings(self) -> str:
        return f"case:mixed|eff:yes|nc:{CHARACTER_ORDERS}|nw:{self.word_orders}|space:no"

    def _prepare(self, segments: Sequence[str]) -> Sequence[str]:
        return segments

    def _statistics(self, batch: Batch) -> Statistics:
        outputs = self._levels(batch.outputs)
        rows = np.array([self._against(outputs, each, batch) for each in batch.references], float)
        if len(rows) == 1:
            return np.asarray(rows[0])
        best = np.where(batch.present, self.score(rows), -1).argmax(axis=0)
        return np.asarray(rows[best, np.arange(len(best))])

    def _levels(self, segments: Sequence[str]) -> list[tuple[Tokens, int]]:
        levels = [(split_characters(segments, space_roles()), CHARACTER_ORDERS)]
        if self.word_orders:
            levels.append((split_words(segments, _word_roles()), self.word_orders))
        return levels

    def _against(
        self, outputs: list[tuple[Tokens, int]], reference: Sequence[str], batch: Batch
    ) -> Statistics:
        matches, offered, wanted = [], [], []
        for (ours, orders), (theirs, _) in zip(outputs, self._levels(reference), strict=True):
            matches.append(match(ours, [theirs], batch.first_output, orders)[1])
            wanted.append(batch.for_each_output([theirs.ngram_counts(orders)])[0])
            # An order that the reference is too short for does not count against the output.
            offered.append(ours.ngram_counts(orders) * (wanted[-1] > 0))
        return np.hstack([*matches, *offered, *wanted])

    def score(self, totals: Statistics) -> Statistics:
        matches, offered, wanted = np.split(totals, 3, axis=-1)
        orders = np.count_nonzero((offered > 0) & (wanted > 0), axis=-1)
        # Added in order, as sacreBLEU does, so that rounding picks the same one of tied references.
        precision = ratio(ratio(matches, offered).cumsum(axis=-1)[..., -1], orders)
        recall = ratio(ratio(matches, wanted).cumsum(axis=-1)[..., -1], orders)
        return 100 * ratio((1 + BETA**2) * precision * recall, BETA**2 * precision + recall)


class ChrfPlusPlus(Chrf):
    name = "chrf++"
    word_orders = 2
    columns = 3 * (CHARACTER_ORDERS + word_orders)


@cache
def _word_roles() -> Roles:
    return role_table(0, (EDGE, list(string.punctuation.encode())))
