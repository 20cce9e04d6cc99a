"""Signs that an output is no whole translation, though it may have the word sought."""

import re
from collections.abc import Iterable, Set

from transect.methods.suites.items import Item

_STUTTER = re.compile(r"\b([^\W\d_]+) \1 \1\b")
# Three letters before the stop keep "Dr. Lee" in one sentence.
_END_INSIDE = re.compile(r"(?:\w{3}|[가-힣])[.!?]\s+\w[^.!?]*$|[。！？]\w[^。！？.!?]*$")
_LOWERCASE_WORD = re.compile(r"(?<![A-Za-zÀ-ÿ])[a-z]{3,}(?![A-Za-zÀ-ÿ])")


def stutters(output: str) -> bool:
    return _STUTTER.search(output) is not None


def is_scattered(output: str) -> bool:
    """A sentence ends inside it, and none at its end."""
    return _END_INSIDE.search(output) is not None


def plain_words(texts: Iterable[str]) -> set[str]:
    """Their words in unaccented Latin letters: those that could be English."""
    return set(_LOWERCASE_WORD.findall(" ".join(texts).lower()))


def keeps_words(item: Item, output: str, allowed: Set[str]) -> bool:
    """It has a lowercase word of the source that the question names, or any two.

    One alone may be a word of both languages. Names, and German nouns, have capitals.
    """
    kept = set(_LOWERCASE_WORD.findall(output)) - allowed
    kept = kept and kept.intersection(_LOWERCASE_WORD.findall(item.source))
    return len(kept) > 1 or bool(kept and kept & plain_words([item.question]))
