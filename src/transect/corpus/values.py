"""Lists of segments from plain Python values."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from transect.corpus.testset import without_missing_marks
from transect.corpus.text import normalise
from transect.errors import TransectError

Texts = Sequence[str]
Columns = Texts | Sequence[Texts] | Mapping[str, Texts]
"""One list of segments, or a list or dictionary of such lists."""


def segments_of(values: Any, what: str, blanks: bool = False) -> list[str]:
    """The strings in NFC. With `blanks`, None and NaN stand for the empty string."""
    if isinstance(values, str | bytes | os.PathLike | Mapping | set) or not isinstance(
        values, Iterable
    ):
        raise TransectError(f"{what} must be a list of strings, not a {type(values).__name__}.")
    segments = list(values)
    if not all(isinstance(segment, str) for segment in segments):
        for index, segment in enumerate(segments):
            if blanks and is_missing(segment):
                segments[index] = ""
            elif not isinstance(segment, str):
                kind = type(segment).__name__
                raise TransectError(f"segment {index + 1:,} of {what} is a {kind}, not a string.")
    for index, segment in enumerate(segments):
        try:
            segment.isascii() or segment.encode()
        except UnicodeEncodeError:
            cause = "holds half of a character (a lone surrogate). Decode its file strictly."
            raise TransectError(f"segment {index + 1:,} of {what} {cause}") from None
    segments = list(map(normalise, segments))
    return list(without_missing_marks(segments)) if blanks else segments


def columns_of(values: Any, noun: str, blanks: bool = False) -> dict[str, list[str]]:
    """Named lists of segments. Unnamed ones are `NOUN`, or `NOUN 1`, `NOUN 2` and so on."""
    if not isinstance(values, Mapping):
        if isinstance(values, Iterable) and not isinstance(values, str | bytes | set):
            values = list(values)
        if isinstance(values, list) and values and not any(map(_is_segment, values)):
            values = {f"{noun} {number}": each for number, each in enumerate(values, start=1)}
        else:
            values = {noun: values}
    return {str(name): segments_of(each, str(name), blanks) for name, each in values.items()}


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def _is_segment(value: object) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable)
