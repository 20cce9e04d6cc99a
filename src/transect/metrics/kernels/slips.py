"""Fingerprints of segments, and the stretches where two texts match better at an offset."""

import math

import numpy as np
from numpy.typing import NDArray

from transect.metrics.kernels import helper, kernel
from transect.metrics.kernels.integers import unsigned

Prints = NDArray[np.uint64]
Integers = NDArray[np.int64]

WORDS = 16
"""Of 64 bits, in a fingerprint."""
_BITS = 64 * WORDS
_FEWEST_BITS = 6
# A neighbour counts for a slip when it is at least this alike, and this much more than the
# segment's own partner.
_LEAST_LIKENESS = 0.25
_LEAST_MARGIN = 0.15
_TWINS = 0.4


@kernel
def fingerprint(text: NDArray[np.uint8], prints: Prints) -> None:
    """Set a bit for each run of four bytes in each line of `text`."""
    line, window, length = 0, 0, 0
    for byte in text:
        if byte == 10:
            line, window, length = line + 1, 0, 0
            continue
        window, length = (window << 8 | int(byte)) & 0xFFFFFFFF, length + 1
        if length >= 4:
            bit = (window * 1540483477 >> 22) % _BITS
            prints[line, bit >> 6] |= unsigned(1) << unsigned(bit & 63)


@helper
def _bits(word: int) -> int:
    count = 0
    while word:  # compiles to one instruction
        word &= word - unsigned(1)
        count += 1
    return count


@helper
def _likeness(a: Prints, i: int, b: Prints, j: int) -> float:
    """Dice's coefficient, less what chance gives. NaN where either text is too short to tell."""
    ours = theirs = shared = 0
    for word in range(WORDS):
        ours += _bits(a[i, word])
        theirs += _bits(b[j, word])
        shared += _bits(a[i, word] & b[j, word])
    if min(ours, theirs) < _FEWEST_BITS:
        return np.nan
    chance = ours * theirs / _BITS
    return (shared - chance) / ((ours + theirs) / 2 - chance)


@kernel
def likenesses(a: Prints, b: Prints, out: NDArray[np.float64]) -> None:
    for i in range(len(out)):
        out[i] = _likeness(a, i, b, i)


@kernel
def slipped_stretches(
    text: Prints, anchor: Prints, originals: Prints, offsets: Integers, out: Integers
) -> None:
    """For each offset: the votes, start and end of the stretch that most clearly slips by it.

    Segment `i` of the text votes for an offset if it is much more like the anchor's `i + offset`
    than like the anchor's `i`, and against it if it is like the anchor's `i`. It abstains where the
    two `originals` are twins, as in a test suite, since one translation may then serve for both.
    """
    count = len(text)
    votes, starts = np.zeros(len(offsets), np.int64), np.zeros(len(offsets), np.int64)
    for i in range(count):
        own = _likeness(text, i, anchor, i)
        if math.isnan(own):
            own = 0.0
        for k in range(len(offsets)):
            # Most segments plainly match their own partner, and need no further look.
            if own >= _LEAST_LIKENESS and not votes[k]:
                continue
            j = i + offsets[k]
            other = _likeness(text, i, anchor, j) if 0 <= j < count else np.nan
            if other >= max(_LEAST_LIKENESS, own + _LEAST_MARGIN):
                if not _likeness(originals, i, originals, j) < _TWINS:
                    continue
                if not votes[k]:
                    starts[k] = i
                votes[k] += 1
                if votes[k] > out[k, 0]:
                    out[k, 0], out[k, 1], out[k, 2] = votes[k], starts[k], i + 1
            elif votes[k] and other < max(own, _LEAST_MARGIN / 2):
                votes[k] -= 1
