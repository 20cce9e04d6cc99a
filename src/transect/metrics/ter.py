"""Translation edit rate (Snover and others, 2006)."""

from collections.abc import Sequence

import numpy as np

from transect.metrics.base import Statistics
from transect.metrics.kernels.edits import count_edits
from transect.metrics.overlap import Batch, OverlapMetric, ratio
from transect.metrics.tokenizers import TOKENIZERS, Tokenizer


class Ter(OverlapMetric):
    """A row: the fewest edits to any reference, and the references' mean length."""

    name = "ter"
    columns = 2
    higher_is_better = False

    def _own_tokenizer(self, chosen: Tokenizer) -> Tokenizer:
        # tercom splits at spaces, which would make a whole Chinese sentence one word.
        return chosen if chosen.needs_no_spaces else TOKENIZERS["none"]

    def _settings(self) -> str:
        name = self.tokenizer.signature if self.tokenizer.needs_no_spaces else "tercom"
        return f"case:lc|tok:{name}|norm:no|punct:yes|asian:no"

    def _prepare(self, segments: Sequence[str]) -> Sequence[str]:
        return list(map(str.lower, self.tokenizer.prepare(segments)))

    def _statistics(self, batch: Batch) -> Statistics:
        outputs = self.tokenizer.split(batch.outputs)
        references = [self.tokenizer.split(reference) for reference in batch.references]
        edits = np.empty(batch.present.shape, np.int64)
        for row, each in zip(edits, references, strict=True):
            count_edits(
                outputs.hashes, outputs.bounds, batch.first_output, each.hashes, each.bounds, row
            )
        fewest = np.where(batch.present, edits, np.inf).min(axis=0)
        return np.column_stack([fewest, batch.mean_of_present([r.lengths for r in references])])

    def score(self, totals: Statistics) -> Statistics:
        return 100 * ratio(totals[..., 0], totals[..., 1])
