"""Which sentences of a text have no counterpart in its translation, by their lengths.

The costs are negative log-probabilities, after Gale and Church (1993).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

# (sentences of the text, of its counterpart): cost
_BEADS = {(1, 1): 0.0, (2, 1): 2.5, (1, 2): 2.5, (3, 1): 4.5, (1, 3): 4.5, (2, 2): 4.5}
_FIRST_UNMATCHED = 3.5
_NEXT_UNMATCHED = 1.0
_FREEDOM = 6
_LEAST_SPREAD = 0.07
_SPREAD_OF_A_LETTER = 1.3
MOST_SENTENCES = 60


class Unmatched(NamedTuple):
    sentences: list[int]
    evidence: float
    """How much better the rest aligns without them than the whole does, as a log-ratio."""


def spread(size: float) -> float:
    """The standard deviation of the logarithm of a sound translation's size."""
    return math.sqrt(_LEAST_SPREAD**2 + _SPREAD_OF_A_LETTER / (size + 3))


def unmatched_sentences(
    sizes: Sequence[float], others: Sequence[float], presence: Sequence[float]
) -> Unmatched:
    """`sizes` are scaled to the other language. `presence` is evidence that each is there."""
    # For each pair of prefixes: the cheapest alignment with none left out, and with some.
    whole = {(0, 0): 0.0}
    partial: dict[tuple[int, int], tuple[float, tuple[int, ...]]] = {}
    for i in range(1, len(sizes) + 1):
        for j in range(len(others) + 1):
            complete, options = math.inf, []
            for (a, b), prior in _BEADS.items():
                before = i - a, j - b
                if before in whole or before in partial:
                    cost = prior + _misfit(sum(sizes[i - a : i]), sum(others[j - b : j]))
                    complete = min(complete, whole.get(before, math.inf) + cost)
                    if before in partial:
                        options.append((partial[before][0] + cost, partial[before][1]))
            if (i - 1, j) in whole:
                options.append((whole[i - 1, j] + _FIRST_UNMATCHED + presence[i - 1], (i - 1,)))
            if (i - 1, j) in partial:
                cost, left = partial[i - 1, j]
                step = _NEXT_UNMATCHED if left[-1] == i - 2 else _FIRST_UNMATCHED
                options.append((cost + step + presence[i - 1], (*left, i - 1)))
            if complete < math.inf:
                whole[i, j] = complete
            if options:
                partial[i, j] = min(options)
    end = len(sizes), len(others)
    if end not in partial:
        return Unmatched([], -math.inf)
    # Speech is often transcribed, or translated, as one long sentence.
    as_one = 2.0 + 1.5 * abs(len(sizes) - len(others)) ** 0.5 + _misfit(sum(sizes), sum(others))
    best_whole = min(whole.get(end, math.inf), as_one + 0.5 * len(sizes))
    return Unmatched(list(partial[end][1]), best_whole - partial[end][0])


def _misfit(size: float, other: float) -> float:
    """By Student's t, since free translations give long tails."""
    deviation = math.log((other + 1) / (size + 1)) / spread(size)
    return (_FREEDOM + 1) / 2 * math.log1p(deviation**2 / _FREEDOM)
