"""Where two versions of a long text differ, found without comparing them line by line."""

from collections.abc import Iterator
from typing import NamedTuple

_ANCHOR = 1_000
"""This many equal characters end a hunk."""


class Hunk(NamedTuple):
    """A stretch of the new text, and the stretch of the old one that it replaces."""

    start: int
    end: int
    old_start: int
    old_end: int


def hunks(old: str, new: str) -> Iterator[Hunk]:
    """In order. All that lies between them is equal."""
    was = now = 0
    while True:
        same = _shared_length(old[was:], new[now:])
        was, now = was + same, now + same
        if was == len(old) and now == len(new):
            return
        old_end, end = _next_match(old, new, was, now)
        same = _shared_length(old[was:old_end][::-1], new[now:end][::-1])
        yield _between_tags(old, new, Hunk(now, end - same, was, old_end - same))
        was, now = old_end, end


def _next_match(old: str, new: str, was: int, now: int) -> tuple[int, int]:
    gap = _ANCHOR
    while was + gap + _ANCHOR <= len(old):
        found = new.find(old[was + gap : was + gap + _ANCHOR], now, now + 4 * gap)
        if found >= 0:
            return was + gap, found
        gap *= 2
    return len(old), len(new)


def _between_tags(old: str, new: str, hunk: Hunk) -> Hunk:
    """What is put in before a tag may itself begin as that tag does."""
    begun = new[max(new.rfind("<", 0, hunk.start), 0) : hunk.start]
    sides = ((new, hunk.end), (old, hunk.old_end), (old, hunk.old_start))
    is_ambiguous = all(text.endswith(begun, 0, end) for text, end in sides)
    return Hunk(*(place - len(begun) for place in hunk)) if is_ambiguous else hunk


def _shared_length(one: str, other: str) -> int:
    """Of their common beginning. Slices compare far faster than characters do."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
