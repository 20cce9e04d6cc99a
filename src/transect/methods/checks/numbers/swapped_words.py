"""Numbers and days of the week that are words on both sides, and are not the same one."""

import re
from collections.abc import Iterator
from functools import cache

from transect.methods.checks.numbers.measures import is_in_another_unit
from transect.methods.checks.numbers.passage import Passage
from transect.methods.checks.numbers.spelling import number_words, spelled_numbers
from transect.screening.cldr import day_names, spellings
from transect.screening.column import Column
from transect.screening.faults import Range
from transect.screening.words import UNSPACED_LANGUAGES

_NEAR = 0.2
_SHORT = 60
_AROUND = 16
_STEM = 3
_LETTERS = re.compile(r"[\w\u0900-\u0dff]+")
# Half past three is "halb vier", and the third floor may be the second.
_COUNTED_OTHERWISE = re.compile(
    r"\b(?:hal[fbv]|quarter|viertel|kwart|půl|čtvrt|wpół|пол|пів|floor|grade|storey|étage|stock)"
)


def suspects(
    sources: Column, source_language: str | None, outputs: Column, language: str | None
) -> set[int]:
    """The positions whose source has such a word, and whose output does not plainly have it."""
    numbers, days = number_words(source_language), day_names(source_language)

    def is_plain(word: str, text: str) -> bool:
        if word in days:
            return _may_name_day(text, language, days[word])
        return any(each in text for each in spellings(numbers[word], language) if len(each) > 2)

    found = sources.once(_words_in, source_language)
    return {at for at, word in found if not is_plain(word, outputs.folded[at])}


def _words_in(column: Column, language: str | None) -> list[tuple[int, str]]:
    words = {*number_words(language), *day_names(language)}
    shortest = (word for word in words if not any(each in word for each in words - {word}))
    folded = column.folded
    if language in UNSPACED_LANGUAGES:
        return [(at, word) for word in words for at in folded.containing([word])]
    return [
        (at, word)
        for at in folded.containing(shortest)
        for word in words.intersection(_LETTERS.findall(folded[at]))
    ]


@cache
def _day_pattern(language: str | None) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(day_names(language), key=len, reverse=True))) or "(?!)"
    return re.compile(names if language in UNSPACED_LANGUAGES else rf"\b(?:{names})\b")


def _days(passage: Passage) -> list[tuple[int, Range]]:
    names, pattern = day_names(passage.language), _day_pattern(passage.language)
    return [(names[match[0]], match.span()) for match in pattern.finditer(passage.folded)]


@cache
def _day_stems(language: str | None, day: int) -> list[str]:
    names = [name for name, number in day_names(language).items() if number == day]
    is_one_word = language not in UNSPACED_LANGUAGES and " " not in "".join(names)
    return [name[:_STEM] for name in names] if is_one_word else names


def _may_name_day(text: str, language: str | None, day: int) -> bool:
    """In any case or short form."""
    return any(stem in text for stem in _day_stems(language, day))


def changed_days(source: Passage, output: Passage) -> Iterator[tuple[Range, Range]]:
    lost = [
        span
        for day, span in _days(source)
        # One that was kept as it is, as in a newspaper's name, was not changed.
        if not _may_name_day(output.folded, output.language, day)
        and source.folded[slice(*span)] not in output.folded
    ]
    if lost:
        new = [
            span
            for day, span in _days(output)
            if not _may_name_day(source.folded, source.language, day)
        ]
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
