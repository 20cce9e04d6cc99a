"""A batch of texts, with quick ways to pick out the few that a check must read closely."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from transect.language.scripts import script_of
from transect.methods.checks.protected import PROTECTED_SIGNS, blank_protected

Value = TypeVar("Value")

# How many letters of an alphabet say as much as one character of these scripts.
_LETTERS_A_CHARACTER = {"Han": 3.2, "Kana": 1.7, "Hangul": 2.3, "Ethiopic": 1.6}


@cache
def character_size(character: str) -> float:
    return _LETTERS_A_CHARACTER.get(script_of(character) or "", 1.0)


def size_of(text: str) -> float:
    """A length that means about the same in every script."""
    return len(text) if text.isascii() else sum(map(character_size, text))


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
        table = np.zeros(ord(self.alphabet[-1]) + 1, np.float32)
        table[[ord(c) for c in self.alphabet]] = [weight(c) for c in self.alphabet]
        sums: NDArray[np.float32] = np.add.reduceat(table.take(self._codes), self._starts[:-1])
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
    def words(self) -> list[list[str]]:
        """Each text, split at spaces."""
        return list(map(str.split, self.texts))

    @cached_property
    def _joined(self) -> str:
        return "\n".join(self.texts) + "\n"

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(text) + 1 for text in self.texts), initial=0))

    @cached_property
    def _codes(self) -> NDArray[np.intp]:
        return np.frombuffer(self._joined.encode("utf-32-le"), np.uint32).astype(np.intp)
