"""Cuts code points into tokens, by a table that gives each character a role."""

import numpy as np
from numpy.typing import NDArray

from transect.metrics.kernels import kernel
from transect.metrics.kernels.integers import unsigned

PLAIN = 0
DIGIT = 1
SPACE = 2
ALONE = 3  # always a token by itself
STOP = 4  # a token by itself, except inside a number
DASH = 5  # a token by itself after a digit
EDGE = 6  # a token by itself at a word's end or, if the end has none, at its start

HASH_SEED = 0x243F6A8885A308D3
HASH_FACTOR = 0x9E3779B97F4A7C15


@kernel
def split_tokens(
    text: NDArray[np.uint32],
    text_bounds: NDArray[np.int64],
    roles: NDArray[np.uint8],
    padded: bool,
    fold_ascii: bool,
    hashes: NDArray[np.uint64],
    spans: NDArray[np.int32],
    bounds: NDArray[np.int64],
) -> None:
    """Fill in each token's hash and span, and where each segment's tokens end.

    `padded` reads a segment as if a space stood before and after it.
    """
    count = 0
    for segment in range(len(text_bounds) - 1):
        offset = text_bounds[segment]
        line = text[offset : text_bounds[segment + 1]]
        end = len(line)
        while end and roles[line[end - 1]] == SPACE:
            end -= 1
        inside = False
        previous = SPACE if padded else DIGIT
        previous_stop_was_cut = False
        value = unsigned(0)
        for index in range(end):
            character = line[index]
            role = roles[character]
            alone = role == ALONE
            if role == STOP:
                # mteval's first pattern consumes a stop with the character before it, so the
                # second of two stops is left to the pattern that looks at what follows.
                cut = previous != DIGIT and not (previous == STOP and previous_stop_was_cut)
                previous_stop_was_cut = cut
                alone = cut or (roles[line[index + 1]] != DIGIT if index + 1 < end else padded)
            elif role == DASH:
                alone = index > 0 and previous == DIGIT
            elif role == EDGE:
                alone = index + 1 == end or roles[line[index + 1]] == SPACE
                if not alone and (index == 0 or previous == SPACE):
                    last = index
                    while last + 1 < end and roles[line[last + 1]] != SPACE:
                        last += 1
                    alone = roles[line[last]] != EDGE
            previous = role
            if role == SPACE:
                inside = False
                continue
            if alone or not inside:
                value = unsigned(HASH_SEED)
                spans[count, 0] = offset + index
                count += 1
            inside = not alone
            code = unsigned(character + 32 * (fold_ascii and 65 <= character <= 90))
            value = unsigned((value ^ code) * HASH_FACTOR)
            value ^= value >> 29
            hashes[count - 1] = value
            spans[count - 1, 1] = offset + index + 1
        bounds[segment + 1] = count


@kernel
def split_characters(
    text: NDArray[np.uint32],
    text_bounds: NDArray[np.int64],
    roles: NDArray[np.uint8],
    codes: NDArray[np.uint64],
    bounds: NDArray[np.int64],
) -> None:
    """Every character but spaces, as its own hash. chrF needs no spans, so this is much faster."""
    count = unsigned(0)
    for segment in range(len(text_bounds) - 1):
        for character in text[text_bounds[segment] : text_bounds[segment + 1]]:
            codes[count] = character
            count += unsigned(roles[character] != SPACE)
        bounds[segment + 1] = count
