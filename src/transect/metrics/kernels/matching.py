"""Finds the n-grams of outputs in their references, in time linear in their lengths."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from transect.metrics.kernels import helper, kernel
from transect.metrics.kernels.integers import unsigned
from transect.metrics.kernels.splitting import HASH_FACTOR

SLOTS_PER_TOKEN = 8  # a sparse table makes collisions, and so mispredicted branches, rare


@kernel
def match_ngrams(
    tokens: NDArray[np.uint64],
    bounds: NDArray[np.int64],
    keys: NDArray[np.uint64],
    first_output: NDArray[np.int64],
    reference_tokens: NDArray[np.uint64],
    reference_bounds: NDArray[np.int64],
    reference_keys: NDArray[np.uint64],
    slot_keys: NDArray[np.uint64],
    counts: NDArray[np.int32],
    unused: NDArray[np.int32],
    matched: NDArray[np.uint8],
    totals: NDArray[np.int64],
) -> None:
    """Mark `matched[n, token]` where the (n + 1)-gram that starts there is in the reference.

    Outputs `first_output[r]` up to `first_output[r + 1]` translate reference `r`. An n-gram is
    marked only as often as the reference has it, earliest first, so the marks of several
    references add up to BLEU's clipping. `totals[output, n]` counts the marks.
    """
    nothing = unsigned(0)
    for reference in range(len(reference_bounds) - 1):
        start, end = reference_bounds[reference], reference_bounds[reference + 1]
        bits = 1
        while 1 << bits < SLOTS_PER_TOKEN * (end - start):
            bits += 1
        size, shift = 1 << bits, unsigned(64 - bits)
        for n in range(len(matched)):
            ahead = unsigned(n)
            for slot in range(size):
                slot_keys[slot] = 0
                counts[slot] = 0
            for position in range(unsigned(start), unsigned(max(start, end - n))):
                prefix = reference_keys[position] if n else nothing
                key = extend_ngrams(prefix, reference_tokens[position + ahead])
                reference_keys[position] = key
                found = _find(slot_keys, key, shift, size)
                slot_keys[found] = key
                counts[found] += 1
            for output in range(first_output[reference], first_output[reference + 1]):
                for slot in range(size):
                    unused[slot] = counts[slot]
                first, last = bounds[output], bounds[output + 1]
                total = 0
                for position in range(unsigned(first), unsigned(max(first, last - n))):
                    prefix = keys[position] if n else nothing
                    key = extend_ngrams(prefix, tokens[position + ahead])
                    keys[position] = key
                    found = _find(slot_keys, key, shift, size)
                    mark = matched[n, position] | (unused[found] > 0)
                    unused[found] -= 1
                    matched[n, position] = mark
                    total += mark
                totals[output, n] = total


@helper
def extend_ngrams(prefixes: Any, tokens: Any) -> Any:
    """The 64-bit keys, never 0, of n-grams made one token longer: arrays, or single numbers."""
    return unsigned(((prefixes ^ prefixes >> 31) + tokens) * HASH_FACTOR | 1)


@helper
def _find(slot_keys: NDArray[np.uint64], key: int, shift: int, size: int) -> int:
    """The slot that holds the key, or the empty one where it belongs."""
    slot = key >> shift
    while min(slot_keys[slot] ^ key, slot_keys[slot]):  # one test for both, so one branch
        slot = (slot + unsigned(1)) & unsigned(size - 1)
    return slot
