"""The chance that people would rate one system above another, judged from references alone.

The constants come from `python -m benchmarks.verdict`, which fits them to people's ratings in
eleven WMT test sets and checks them on each set left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transect.corpus.testset import Segments, TestSet
from transect.stats.resampling import Floats

# An output under this share of the reference's length has probably left something out. The
# padding keeps a word more or less from counting in a short segment.
_SHORT_SHARE = 0.75
_PADDING = 10
_MOST_CERTAIN = 0.99
# One imagined disagreement on chrF keeps a few unanimous segments from looking certain.
_IMAGINED_VARIANCE = np.diag([4.0, 0.0])


@dataclass(frozen=True)
class Signals:
    """How one system does against another: the mean of each signal, and how well it is known."""

    means: Floats
    """The share of segments that it wins on chrF less the share that it loses, and the same for
    segments in which the loser alone is short."""
    covariance: Floats


class SegmentSignals:
    def __init__(self, test_set: TestSet, outputs: Sequence[Segments], chrf: Floats) -> None:
        """`chrf` has a score for each segment and system."""
        scored = np.delete(np.arange(len(test_set)), test_set.unreferenced)
        references = _lengths(list(test_set.references.values()))[scored]
        shortest = np.where(references > 0, references, np.inf).min(axis=1, keepdims=True)
        lengths = _lengths(outputs)[scored]
        is_whole = lengths + _PADDING >= _SHORT_SHARE * (shortest + _PADDING)
        self._by_system = np.stack([chrf[scored].T, is_whole.T], axis=1)

    def of(self, system: int, against: int) -> Signals:
        signs = np.sign(self._by_system[system] - self._by_system[against])
        # A short output that still scores higher is concise, and has not left something out.
        signs[1] *= signs[0] == signs[1]
        count, means = signs.shape[1], signs.mean(axis=1)
        squares = signs @ signs.T - count * np.outer(means, means)
        return Signals(means, (squares + _IMAGINED_VARIANCE) / count**2)


@dataclass(frozen=True)
class ChanceModel:
    """A logistic regression that trusts the signals less where few segments gave them."""

    weights: tuple[float, ...]
    spread: float
    """The mean size of the log-odds among real pairs of systems."""

    def chance(self, signals: Signals) -> float:
        odds = float(self.log_odds(signals.means, signals.covariance))
        return float(np.clip((1 + np.tanh(odds / 2)) / 2, 1 - _MOST_CERTAIN, _MOST_CERTAIN))

    def log_odds(self, means: Floats, covariance: Floats) -> Floats:
        """Leading axes are kept, so that many pairs are done at once."""
        weights = np.array(self.weights)
        noise = covariance @ weights @ weights
        trust = self.spread**2 / (self.spread**2 + noise)
        # MacKay's approximation to the logistic function averaged over what is still unknown.
        return np.asarray(trust * (means @ weights) / np.sqrt(1 + np.pi / 8 * trust * noise))


FITTED = ChanceModel(weights=(5.0, 59.85), spread=3.22)


def _lengths(columns: Sequence[Segments]) -> Floats:
    return np.array([[len(text.strip()) for text in column] for column in columns], float).T
