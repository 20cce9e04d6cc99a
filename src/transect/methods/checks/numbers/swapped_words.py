"""Numbers and days of the week that are words on both sides, and are not the same one."""

import re
from collections.abc import Iterator
from functools import cache

from transect.methods.checks.cldr import day_names
from transect.methods.checks.findings import Range
from transect.methods.checks.numbers.measures import is_in_another_unit
from transect.methods.checks.numbers.passage import Passage
from transect.methods.checks.numbers.spelling import number_words, spelled_numbers
from transect.methods.checks.words import UNSPACED_LANGUAGES

_NEAR = 0.2
_SHORT = 60
_AROUND = 16
_STEM = 3
# Half past three is "halb vier", and the third floor may be the second.
_COUNTED_OTHERWISE = re.compile(
    r"\b(?:hal[fbv]|quarter|viertel|kwart|půl|čtvrt|wpół|пол|пів|floor|grade|storey|étage|stock)"
)


@cache
def telltales(language: str | None) -> list[str]:
    """A text with none of these has no such word."""
    words = {*number_words(language), *day_names(language)}
    return [word for word in words if not any(other in word for other in words - {word})]


@cache
def _day_pattern(language: str | None) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(day_names(language), key=len, reverse=True))) or "(?!)"
    return re.compile(names if language in UNSPACED_LANGUAGES else rf"\b(?:{names})\b")


def _days(passage: Passage) -> list[tuple[int, Range]]:
    names, pattern = day_names(passage.language), _day_pattern(passage.language)
    return [(names[match[0]], match.span()) for match in pattern.finditer(passage.folded)]


def _may_name_day(passage: Passage, day: int) -> bool:
    """In any case or short form."""
    names = [name for name, number in day_names(passage.language).items() if number == day]
    is_one_word = passage.language not in UNSPACED_LANGUAGES and " " not in "".join(names)
    return any((name[:_STEM] if is_one_word else name) in passage.folded for name in names)


def changed_days(source: Passage, output: Passage) -> Iterator[tuple[Range, Range]]:
    lost = [
        span
        for day, span in _days(source)
        # One that was kept as it is, as in a newspaper's name, was not changed.
        if not _may_name_day(output, day) and source.folded[slice(*span)] not in output.folded
    ]
    if lost:
        new = [span for day, span in _days(output) if not _may_name_day(source, day)]
        yield from zip(lost, new, strict=False)


def changed_numbers(source: Passage, output: Passage) -> Iterator[tuple[Range, Range]]:
    """`three` for `quatre`: each is missing from the other side, in words and in digits."""
    lost = unshared_words(source, output)
    for span, other in zip(lost, unshared_words(output, source) if lost else (), strict=False):
        is_short = len(source.text) < _SHORT
        if is_short or abs(source.place(span) - output.place(other)) < _NEAR:
            yield span, other


def unshared_words(passage: Passage, other: Passage) -> list[Range]:
    """The numbers in words that `other` lacks in any form."""
    words = spelled_numbers(passage.folded, passage.language)
    return [
        (start, end)
        for value, (start, end) in words
        if not other.has_number(value)
        and not is_in_another_unit((start, end), passage, other)
        and not _COUNTED_OTHERWISE.search(passage.folded, max(0, start - _AROUND), end + _AROUND)
    ]
