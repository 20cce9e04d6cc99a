"""A batch of texts, with quick ways to pick out the few that a check must read closely."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from transect.language.protected import PROTECTED_SIGNS, blank_protected
from transect.language.scripts import script_of

Value = TypeVar("Value")

# How many letters of an alphabet say as much as one character of these scripts.
_LETTERS_A_CHARACTER = {"Han": 2.9, "Kana": 1.4, "Hangul": 2.1, "Ethiopic": 1.6}
STOPS = ".!?。！？।؟۔։።…"
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@cache
def character_size(character: str) -> float:
    return 0.0 if character.isspace() else _LETTERS_A_CHARACTER.get(script_of(character) or "", 1.0)


def size_of(text: str) -> float:
    """A length that means about the same in every script. Spaces do not count."""
    return sum(map(len, text.split())) if text.isascii() else sum(map(character_size, text))


def fold(text: str) -> str:
    """Lower case and one kind of apostrophe, with every character where it was."""
    return text.replace("İ", "i").lower().replace("’", "'")


class Column:
    """Everything is worked out when first asked for, and once.

    `plural_forms` are the positions of texts that are one form of a plural message.
    """

    def __init__(self, texts: Sequence[str], plural_forms: Collection[int] = ()) -> None:
        self.texts = texts
        self.plural_forms = plural_forms
        self._remembered: dict[tuple[Any, ...], Any] = {}

    def __getitem__(self, at: int) -> str:
        return self.texts[at]

    def __len__(self) -> int:
        return len(self.texts)

    def once(self, function: Callable[..., Value], *arguments: Any) -> Value:
        """`function(self, *arguments)`, remembered. So a source is read once for all systems."""
        key = (function, *arguments)
        if key not in self._remembered:
            self._remembered[key] = function(self, *arguments)
        value: Value = self._remembered[key]
        return value

    def containing(self, needles: Iterable[str]) -> set[int]:
        """The positions of the texts that contain any of these strings."""
        joined, starts, found = self._joined, self._starts, set()
        for needle in needles:
            offset = joined.find(needle)
            while offset >= 0:
                following = bisect_right(starts, offset)
                found.add(following - 1)
                offset = joined.find(needle, starts[following])
        return found

    def total(self, weight: Callable[[str], float]) -> NDArray[np.float32]:
        """For each text, the sum of its characters' weights."""
        weights = self._table(weight).take(self._codes)
        sums: NDArray[np.float32] = np.add.reduceat(weights, self._starts[:-1])
        return sums - np.float32(weight("\n"))

    @cached_property
    def alphabet(self) -> list[str]:
        """The characters in use, in order."""
        return list(map(chr, np.flatnonzero(np.bincount(self._codes)).tolist()))

    @cached_property
    def sizes(self) -> NDArray[np.float32]:
        """`size_of` each text."""
        return self.total(character_size)

    @cached_property
    def stops(self) -> NDArray[np.intp]:
        """For each text, about how many sentences end in it."""
        codes, following = self._codes[:-1], self._codes[1:]
        table = np.zeros(ord(self.alphabet[-1]) + 2, np.uint8)
        for character in self.alphabet:
            table[ord(character)] = 2 if character in STOPS else character.isalnum()
        # Not the point of 3.5, and only the last of "?!" or "...". Chinese needs no space.
        ends = np.flatnonzero(table.take(codes) == 2)
        after = table.take(following[ends])
        ends = ends[(after == 0) | ((after == 1) & (codes[ends] > 0x3000))]
        return np.bincount(np.searchsorted(self._starts, ends, "right") - 1, minlength=len(self))

    @cached_property
    def repeated(self) -> NDArray[np.intp]:
        """For each text, how many runs of a few characters come a second time in it."""
        is_dense = self.sizes.sum() > 1.2 * len(self._codes)  # as Chinese is
        return self._twice(np.sort(self._runs(slice(None), 4 if is_dense else 8)))

    def shared_with(self, other: "Column") -> NDArray[np.intp]:
        """For each text, how many of its uncapitalised words start a run that `other`'s has too."""
        return self._twice(np.sort(np.concatenate([self._word_runs, other._word_runs])))

    @cached_property
    def _word_runs(self) -> NDArray[np.uint32]:
        starts = np.append(0, np.flatnonzero(self._codes[:-1] <= ord(" ")) + 1)
        keys = np.sort(
            self._runs(starts[self._table(str.isupper).take(self._codes[starts]) == 0], 8)
        )
        distinct: NDArray[np.uint32] = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
        return distinct

    def _runs(self, starts: slice | NDArray[np.intp], width: int) -> NDArray[np.uint32]:
        """A key for each run of characters: its text's position, and then its hash."""
        # A run is the characters' low bytes, read as one number.
        low = np.zeros(len(self._codes) + 8, np.uint8 if width == 8 else np.uint16)
        low[:-8] = self._codes
        runs = np.ndarray(len(self._codes), np.uint64, low, strides=low.itemsize)[starts].copy()
        keys = (runs * _MIXER >> np.uint64(64 - self._hash_bits)).astype(np.uint32)
        owners = np.arange(len(self), dtype=np.uint32) << self._hash_bits
        keys |= np.repeat(owners, np.diff(self._starts))[starts]
        spaces = np.full(8, ord(" "), low.dtype).view(np.uint64)[0]
        wanted: NDArray[np.uint32] = keys[runs != spaces]
        return wanted

    def _twice(self, keys: NDArray[np.uint32]) -> NDArray[np.intp]:
        """For each text, how many of these sorted keys equal the one before."""
        return np.bincount(keys[1:][keys[1:] == keys[:-1]] >> self._hash_bits, minlength=len(self))

    @property
    def _hash_bits(self) -> int:
        return 32 - len(self).bit_length()

    def _table(self, weight: Callable[[str], float]) -> NDArray[np.float32]:
        table = np.zeros(ord(self.alphabet[-1]) + 1, np.float32)
        table[[ord(c) for c in self.alphabet]] = [weight(c) for c in self.alphabet]
        return table

    @cached_property
    def with_protected(self) -> set[int]:
        """The positions of the texts that may hold a placeholder, tag, address or code."""
        return self.containing(PROTECTED_SIGNS)

    @cached_property
    def prose(self) -> "Column":
        """The texts with spaces over all that is the same in every language."""
        texts = list(self.texts)
        for at in self.with_protected:
            texts[at] = blank_protected(texts[at])
        return Column(texts)

    @cached_property
    def folded(self) -> "Column":
        return Column(list(map(fold, self.texts)))

    @cached_property
    def _joined(self) -> str:
        return "\n".join(self.texts) + "\n"

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(text) + 1 for text in self.texts), initial=0))

    @cached_property
    def _codes(self) -> NDArray[np.intp]:
        return np.frombuffer(self._joined.encode("utf-32-le"), np.uint32).astype(np.intp)
