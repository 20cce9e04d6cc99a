"""Segments as flat arrays of hashed tokens, the form that the kernels work on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transect.metrics.kernels import matching, splitting

Integers = NDArray[np.int64]
Hashes = NDArray[np.uint64]
Roles = NDArray[np.uint8]

_SPACES = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)


def role_table(default: int = splitting.PLAIN, *roles: tuple[int, Sequence[int]]) -> Roles:
    """Each code point's role. What `str.split` splits at is always a space."""
    table = np.full(0x110000, default, np.uint8)
    for role, code_points in roles:
        table[code_points] = role
    table[list(map(ord, _SPACES))] = splitting.SPACE
    return table


@dataclass(frozen=True)
class Tokens:
    hashes: Hashes
    bounds: Integers
    """Segment `i` has the tokens from `bounds[i]` up to `bounds[i + 1]`."""

    @property
    def lengths(self) -> Integers:
        return np.diff(self.bounds)

    @property
    def segment_of(self) -> Integers:
        """The segment that each token is in."""
        return np.repeat(np.arange(len(self.bounds) - 1), self.lengths)

    def ngram_counts(self, orders: int) -> Integers:
        """How many n-grams of each order each segment has."""
        return np.asarray(np.clip(self.lengths[:, None] - np.arange(orders), 0, None))

    def ngram_keys(self, orders: int) -> Iterator[tuple[Hashes, NDArray[np.bool_]]]:
        """By order: the n-gram that starts at each token, and whether its segment has room."""
        keys = np.zeros_like(self.hashes)
        room = np.repeat(self.bounds[1:], self.lengths) - np.arange(len(keys))
        for n in range(orders):
            keys = matching.extend_ngrams(keys, np.roll(self.hashes, -n))
            yield keys, room > n


@dataclass(frozen=True)
class Words(Tokens):
    """Tokens that can be read back as text."""

    text: str
    spans: NDArray[np.int32]

    def phrase(self, start: int, length: int = 1) -> str:
        return self.text[self.spans[start, 0] : self.spans[start + length - 1, 1]]

    def of_segment(self, segment: int) -> list[str]:
        return [self.phrase(token) for token in range(*self.bounds[segment : segment + 2])]


def split_words(
    segments: Sequence[str], roles: Roles, *, padded: bool = False, fold_ascii: bool = False
) -> Words:
    text, code_points, text_bounds = _code_points(segments)
    hashes = np.empty(len(text), np.uint64)
    spans = np.empty((len(text), 2), np.int32)
    bounds = np.zeros_like(text_bounds)
    splitting.split_tokens(
        code_points, text_bounds, roles, padded, fold_ascii, hashes, spans, bounds
    )
    return Words(hashes[: bounds[-1]], bounds, text, spans[: bounds[-1]])


def split_characters(segments: Sequence[str], roles: Roles) -> Tokens:
    text, code_points, text_bounds = _code_points(segments)
    codes = np.empty(len(text), np.uint64)
    bounds = np.zeros_like(text_bounds)
    splitting.split_characters(code_points, text_bounds, roles, codes, bounds)
    return Tokens(codes[: bounds[-1]], bounds)


def match(
    outputs: Tokens, references: Sequence[Tokens], first_output: Integers, orders: int
) -> tuple[NDArray[np.bool_], Integers]:
    """Which n-grams match, by order and token, and how many do, by output and order.

    Each n-gram is clipped at its highest count in any one reference.
    """
    matched = np.zeros((orders, len(outputs.hashes)), np.uint8)
    totals = np.zeros((len(outputs.bounds) - 1, orders), np.int64)
    for reference in references:
        slots = 2 * matching.SLOTS_PER_TOKEN * int(reference.lengths.max(initial=1))
        matching.match_ngrams(
            outputs.hashes,
            outputs.bounds,
            np.empty_like(outputs.hashes),
            first_output,
            reference.hashes,
            reference.bounds,
            np.empty_like(reference.hashes),
            np.empty(slots, np.uint64),
            np.empty(slots, np.int32),
            np.empty(slots, np.int32),
            matched,
            totals,
        )
    return matched.view(np.bool_), totals


def _code_points(segments: Sequence[str]) -> tuple[str, NDArray[np.uint32], Integers]:
    text = "".join(segments)
    bounds = np.zeros(len(segments) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, segments), np.int64, len(segments)), out=bounds[1:])
    return text, np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), bounds
