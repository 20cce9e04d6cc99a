"""TER's search: greedy shifts of phrases, scored by an edit distance within a beam.

The limits and the order of ties are tercom's, as sacreBLEU has them, since they change the count.
"""

import math

import numpy as np
from numpy.typing import NDArray

from transect.metrics.kernels import compiled_kernel, helper

Words = NDArray[np.uint64]
Integers = NDArray[np.int32]

BEAM = 25
_LONGEST_PHRASE = 10
_FARTHEST_SHIFT = 50
_MOST_CANDIDATES = 1000
_UNREACHABLE = 1 << 29


@compiled_kernel
def count_edits(
    tokens: Words,
    bounds: NDArray[np.int64],
    first_output: NDArray[np.int64],
    reference_tokens: Words,
    reference_bounds: NDArray[np.int64],
    edits: NDArray[np.int64],
) -> None:
    """The edits, shifts included, from each output to its reference."""
    for index in range(len(reference_bounds) - 1):
        reference = reference_tokens[reference_bounds[index] : reference_bounds[index + 1]]
        for output in range(first_output[index], first_output[index + 1]):
            words = tokens[bounds[output] : bounds[output + 1]]
            if len(words) and len(reference):
                edits[output] = _edits_with_shifts(words.copy(), reference)
            else:
                edits[output] = len(words) + len(reference)


@helper
def _edits_with_shifts(words: Words, reference: Words) -> int:
    beam = _beam(len(words), len(reference))
    # Row i of a table holds only the columns beam[i, 0] up to beam[i, 1], from beam[i, 2] on.
    cells = beam[-1, 2] + beam[-1, 1] - beam[-1, 0]
    ahead, behind, trial = np.empty((3, cells), np.int32)
    # For each reference word: the output word that it faces, and whether it is wrong.
    facing, wrong_reference = np.empty((2, len(reference)), np.int32)
    wrong = np.empty(len(words), np.int32)
    shifted = words.copy()
    for column in range(len(reference) + 1):
        ahead[column] = column

    shifts = candidates = 0
    while True:
        _fill_forward(words, reference, beam, ahead, ahead, 0, len(words))
        distance = int(ahead[-1])
        _align(words, reference, beam, ahead, facing, wrong, wrong_reference)
        behind_is_filled = False
        best = (0, 0, 0, 0)  # the gain, the length, and minus the start and target
        for start in range(len(words)):
            nearest = max(0, start - _FARTHEST_SHIFT)
            for match in range(nearest, min(len(reference), start + _FARTHEST_SHIFT + 1)):
                mends = mended = 0
                longest = min(_LONGEST_PHRASE, len(words) - start, len(reference) - match)
                for length in range(1, longest + 1):
                    if words[start + length - 1] != reference[match + length - 1]:
                        break
                    mends |= wrong[start + length - 1]
                    mended |= wrong_reference[match + length - 1]
                    if not (mends and mended) or start <= facing[match] < start + length:
                        continue
                    if not behind_is_filled:
                        _fill_backward(words, reference, beam, behind)
                        behind_is_filled = True
                    previous_target = -1
                    for anchor in range(match - 1, match + length):
                        target = facing[anchor] + 1 if anchor >= 0 else 0
                        if target == previous_target:
                            continue
                        previous_target = target
                        candidates += 1
                        if candidates >= _MOST_CANDIDATES:
                            return shifts + distance
                        # Only the rows of the moved words change: join them to both tables.
                        low, high = _shift(words, start, length, target, shifted)
                        _fill_forward(shifted, reference, beam, ahead, trial, low, high)
                        after = _UNREACHABLE
                        for cell in range(beam[high, 1] - beam[high, 0]):
                            at = beam[high, 2] + cell
                            after = min(after, trial[at] + behind[at])
                        candidate = (distance - after, length, -start, -target)
                        if candidate > best:
                            best = candidate
        if best[0] <= 0:
            return shifts + distance
        low, high = _shift(words, -best[2], best[1], -best[3], shifted)
        for position in range(low, high):
            words[position] = shifted[position]
        shifts += 1


@helper
def _beam(rows: int, columns: int) -> NDArray[np.int64]:
    slope = columns / rows
    width = math.ceil(slope / 2 + BEAM) if slope / 2 > BEAM else BEAM
    beam = np.empty((rows + 1, 3), np.int64)
    offset = 0
    for row in range(rows + 1):
        diagonal = math.floor(row * slope)
        beam[row, 0] = max(0, diagonal - width)
        beam[row, 1] = min(columns + 1, diagonal + width) if 0 < row < rows else columns + 1
        beam[row, 2] = offset
        offset += beam[row, 1] - beam[row, 0]
    return beam


@helper
def _shift(words: Words, start: int, length: int, target: int, shifted: Words) -> tuple[int, int]:
    """Write the stretch that moving a phrase changes, and return its ends."""
    if target < start:
        low, high, turn = target, start + length, start - target
    else:
        low, turn = start, length
        high = target if target > start + length else min(target + length, len(words))
    for position in range(low, high):
        source = position + turn
        shifted[position] = words[source if source < high else source - (high - low)]
    return low, high


@helper
def _cell(beam: NDArray[np.int64], table: Integers, row: int, column: int) -> int:
    if beam[row, 0] <= column < beam[row, 1]:
        return int(table[beam[row, 2] + column - beam[row, 0]])
    return _UNREACHABLE


@helper
def _fill_forward(
    words: Words,
    reference: Words,
    beam: NDArray[np.int64],
    known: Integers,
    table: Integers,
    low: int,
    high: int,
) -> None:
    """The cost of reaching each cell of the rows after `low`, which is read from `known`."""
    for at in range(beam[low, 2], beam[low, 2] + beam[low, 1] - beam[low, 0]):
        table[at] = known[at]
    for row in range(low + 1, high + 1):
        first, word = beam[row, 0], words[row - 1]
        above_end, above_base = beam[row - 1, 1], beam[row - 1, 2] - beam[row - 1, 0]
        base = beam[row, 2] - first
        diagonal, left = _cell(beam, table, row - 1, first - 1), _UNREACHABLE
        for column in range(first, beam[row, 1]):
            above = table[np.uint64(above_base + column)] if column < above_end else _UNREACHABLE
            changed = word != reference[np.uint64(max(column - 1, 0))]
            left = min(min(diagonal + changed, above + 1), left + 1)
            table[np.uint64(base + column)] = left
            diagonal = above


@helper
def _fill_backward(
    words: Words, reference: Words, beam: NDArray[np.int64], table: Integers
) -> None:
    """The cost of going from each cell to the end."""
    rows, columns = len(words), len(reference)
    for column in range(beam[rows, 0], columns + 1):
        table[beam[rows, 2] + column - beam[rows, 0]] = columns - column
    for row in range(rows - 1, -1, -1):
        end, word = beam[row, 1], words[row]
        below_first, below_base = beam[row + 1, 0], beam[row + 1, 2] - beam[row + 1, 0]
        below_end, base = beam[row + 1, 1], beam[row, 2] - beam[row, 0]
        diagonal, right = _cell(beam, table, row + 1, end), _UNREACHABLE
        for column in range(end - 1, beam[row, 0] - 1, -1):
            in_beam = below_first <= column < below_end
            below = table[np.uint64(below_base + column)] if in_beam else _UNREACHABLE
            changed = word != reference[np.uint64(min(column, columns - 1))]
            right = min(min(diagonal + changed, below + 1), right + 1)
            table[np.uint64(base + column)] = right
            diagonal = below


@helper
def _align(
    words: Words,
    reference: Words,
    beam: NDArray[np.int64],
    table: Integers,
    facing: Integers,
    wrong: Integers,
    wrong_reference: Integers,
) -> None:
    """Walk the cheapest path back, preferring a substitution, then dropping an output word."""
    row, column = len(words), len(reference)
    while row or column:
        cost = _cell(beam, table, row, column)
        if row and column:
            changed = words[row - 1] != reference[column - 1]
            if cost == _cell(beam, table, row - 1, column - 1) + changed:
                row, column = row - 1, column - 1
                facing[column] = row
                wrong[row] = wrong_reference[column] = changed
                continue
        if row and cost == _cell(beam, table, row - 1, column) + 1:
            row -= 1
            wrong[row] = 1
        else:
            column -= 1
            facing[column] = row - 1
            wrong_reference[column] = 1
