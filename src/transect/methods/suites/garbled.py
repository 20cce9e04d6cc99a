"""Signs that an output is no whole translation, though it may have the word sought."""

import re
from collections.abc import Iterable, Set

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


def keeps_a_word(source: str, output: str, allowed: Set[str]) -> bool:
    """A lowercase word of the source stands in it. Names, and German nouns, have capitals."""
    kept = set(_LOWERCASE_WORD.findall(output)) - allowed
    return bool(kept) and not kept.isdisjoint(_LOWERCASE_WORD.findall(source))
