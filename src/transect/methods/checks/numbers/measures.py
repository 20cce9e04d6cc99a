"""The unit after a numeral: `5 mg` is not `5 g`, and `48 hours` is `2 days`."""

import re
from functools import cache
from math import isclose

from transect.methods.checks.numbers.numerals import Numeral
from transect.methods.checks.numbers.passage import Passage
from transect.screening.cldr import unit_words
from transect.screening.faults import Range
from transect.screening.words import UNSPACED_LANGUAGES

_DAY = 86_400
# CLDR's name for each unit, which starts with what it measures, and its size.
_SIZES = {
    "duration-second": 1,
    "duration-minute": 60,
    "duration-hour": 3_600,
    "duration-day": _DAY,
    "duration-week": 7 * _DAY,
    "duration-month": 30 * _DAY,
    "duration-year": 360 * _DAY,
    "mass-microgram": 1e-6,
    "mass-milligram": 1e-3,
    "mass-gram": 1,
    "mass-kilogram": 1e3,
    "mass-ounce": 28.35,
    "mass-pound": 453.6,
    "length-millimeter": 1e-3,
    "length-centimeter": 1e-2,
    "length-meter": 1,
    "length-kilometer": 1e3,
    "length-inch": 0.0254,
    "length-foot": 0.3048,
    "length-mile": 1609,
    "volume-milliliter": 1e-3,
    "volume-liter": 1,
    "volume-gallon": 3.785,
    "temperature-celsius": 1,
    "temperature-fahrenheit": 1 / 1.8,
}
_SYMBOLS = {
    "µg": "mass-microgram",
    "mcg": "mass-microgram",
    "mg": "mass-milligram",
    "g": "mass-gram",
    "kg": "mass-kilogram",
    "mm": "length-millimeter",
    "cm": "length-centimeter",
    "m": "length-meter",
    "km": "length-kilometer",
    "ml": "volume-milliliter",
    "l": "volume-liter",
    "°c": "temperature-celsius",
    "℃": "temperature-celsius",
    "°f": "temperature-fahrenheit",
    "℉": "temperature-fahrenheit",
}
# Multiples of these have names, such as half an hour, a fortnight and a quarter of a century.
_NAMED_STEPS = {
    "duration-second": (30,),
    "duration-minute": (15,),
    "duration-hour": (12,),
    "duration-day": (7, 15, 365),
    "duration-month": (3,),
    "duration-year": (10, 25),
}
_ROUNDING = 0.02


@cache
def _units(language: str | None) -> tuple[re.Pattern[str], dict[str, set[str]]]:
    """A pattern for the units' names, and what each name may mean."""
    meanings = {symbol: {unit} for symbol, unit in _SYMBOLS.items()}
    for unit in _SIZES:
        for word in unit_words(unit, language):
            meanings.setdefault(word, set()).add(unit)
    if language == "en":
        del meanings["in"], meanings["second"]  # "5 in a row", "his 2 second places"
    end = "(?![a-z])" if language in UNSPACED_LANGUAGES else r"(?![\w\u0900-\u0dff'])"
    names = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    return re.compile(rf"[\s-]?({names}){end}"), meanings


def _unit_after(numeral: Numeral, passage: Passage) -> tuple[set[str], Range]:
    """What the unit may be, and the span of the numeral with it."""
    pattern, meanings = _units(passage.language)
    # The letter of "5 m" was read as perhaps a million.
    start = numeral.end - bool(numeral.unscaled and numeral.unscaled <= numeral.values)
    if numeral.currency or not (match := pattern.match(passage.folded, start)):
        return set(), numeral.span
    return meanings[match[1]], (numeral.start, match.end())


def _names(passage: Passage, units: set[str]) -> bool:
    """Whether one of these units is named anywhere."""
    pattern, meanings = _units(passage.language)
    is_spaced = passage.language not in UNSPACED_LANGUAGES
    return any(
        units & meanings[match[1]]
        for match in pattern.finditer(passage.folded)
        if not (is_spaced and passage.folded[: match.start(1)][-1:].isalpha())
    )


def _dimension(unit: str) -> str:
    return unit.partition("-")[0]


def changed_unit(
    numeral: Numeral, source: Passage, twin: Numeral, output: Passage
) -> tuple[Range, Range] | None:
    """The two measures, if the number was kept and now counts another unit of the same thing."""
    wanted, span = _unit_after(numeral, source)
    if not wanted:
        return None
    given, other = _unit_after(twin, output)
    dimensions = {*map(_dimension, wanted)} & {*map(_dimension, given)}
    # "5 to 6 km" and "5 km to 6" may be the same, so the units must be new to the whole text.
    if not dimensions or _names(output, wanted) or _names(source, given):
        return None
    return span, other


def is_same_measure(first: Numeral, source: Passage, second: Numeral, output: Passage) -> bool:
    """As `5,000 m` and `5 km` are."""
    return any(
        isclose(value * _SIZES[unit], other_value * _SIZES[other], rel_tol=_ROUNDING)
        for unit in _unit_after(first, source)[0]
        for other in _unit_after(second, output)[0]
        if unit != other and _dimension(unit) == _dimension(other) != "temperature"
        for value in first.values
        for other_value in second.values
    )


def is_in_another_unit(span: Range, passage: Passage, other: Passage) -> bool:
    """Whether the number there has a unit that `other` lacks, as `two weeks` and `15 jours` do."""
    pattern, meanings = _units(passage.language)
    match = pattern.match(passage.folded, span[1])
    return bool(match and not _names(other, meanings[match[1]]))


def may_be_renamed(numeral: Numeral, source: Passage, output: Passage) -> bool:
    """Whether it is a period such as `6 months`, which the output does not count in that unit."""
    units = _unit_after(numeral, source)[0]
    steps = [step for unit in units for step in _NAMED_STEPS.get(unit, ())]
    is_named = any(value % step == 0 for step in steps for value in numeral.values)
    return is_named and not _names(output, units)
