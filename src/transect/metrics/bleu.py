"""BLEU (Papineni and others, 2002), with sacreBLEU's default smoothing."""

from collections.abc import Mapping

import numpy as np

from transect.metrics.base import Statistics
from transect.metrics.overlap import Batch, OverlapMetric, ratio
from transect.metrics.tokens import match

ORDERS = 4


class Bleu(OverlapMetric):
    """A row: the matches of each order, the n-grams of each order, the reference's length."""

    name = "bleu"
    columns = 2 * ORDERS + 1

    def _settings(self) -> str:
        return f"case:mixed|eff:no|tok:{self.tokenizer.signature}|smooth:exp"

    def _statistics(self, batch: Batch) -> Statistics:
        outputs = self.tokenizer.split(batch.outputs)
        references = [self.tokenizer.split(reference) for reference in batch.references]
        _, matches = match(outputs, references, batch.first_output, ORDERS)
        lengths = batch.for_each_output([reference.lengths for reference in references])
        # The closest length wins, and the shorter of two that are as close.
        distance = np.abs(lengths - outputs.lengths + 0.25)
        closest = np.where(batch.present, distance, np.inf).argmin(axis=0)
        length = lengths[closest, np.arange(len(closest))]
        return np.column_stack([matches, outputs.ngram_counts(ORDERS), length])

    def score(self, totals: Statistics) -> Statistics:
        matches, ngrams = totals[..., :ORDERS], totals[..., ORDERS:-1]
        smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
        precision = ratio(smoothed, ngrams).prod(axis=-1) ** (1 / ORDERS)
        brevity = np.exp(np.minimum(0, 1 - ratio(totals[..., -1], ngrams[..., 0])))
        return np.where(matches[..., 0] > 0, 100 * brevity * precision, 0.0)

    def notes(self, totals: Mapping[str, Statistics]) -> list[str]:
        reasons = {system: self._why_zero(each) for system, each in totals.items()}
        return [f"BLEU is 0 for {system} because {why}." for system, why in reasons.items() if why]

    def _why_zero(self, totals: Statistics) -> str | None:
        if totals[ORDERS] == 0:
            return "every output is empty"
        if totals[0] == 0:
            return "no token of the outputs is in the references"
        if totals[2 * ORDERS - 1] == 0:
            return (
                f"no output has {ORDERS} tokens, and BLEU needs a {ORDERS}-gram to count. "
                "Use chrF for text this short"
            )
        return None
