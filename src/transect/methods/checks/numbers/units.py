"""Miles, feet and degrees Fahrenheit, which translators convert."""

import re

from transect.methods.checks.numbers.numerals import Numeral
from transect.methods.checks.numbers.passage import Passage

# Each unit's size in the metric units that it is converted to.
_FACTORS = {
    r"miles?|mph|mi": (1.609, 1609, 2.59),
    r"f(?:ee|oo)?t|'": (0.3048, 30.48, 0.0929),
    r"inch(?:es)?|in|[\"”″]": (2.54, 25.4, 0.0254),
    r"yards?|yds?": (0.9144,),
    r"pounds?|lbs?": (0.4536, 453.6),
    r"ounces?|oz": (28.35, 29.57),
    r"stones?|st": (6.35,),
    r"gallons?": (3.785, 4.546),
    r"pints?|quarts?": (0.473, 0.568, 0.946, 473, 568),
    r"cups?": (240,),
    r"acres?": (0.4047, 4047, 0.004047),
    r"knots": (1.852,),
}
_BETWEEN = r"(?:\s?(?:to|and|or|x|by|[-–×])\s?[\d.,]+)*[\s-]?(?:(?:square|sq\.?|fl\.?)[\s-]?)?"
_UNITS = [(re.compile(rf"{_BETWEEN}(?:{unit})(?!\w)"), sizes) for unit, sizes in _FACTORS.items()]
_TEMPERATURE = re.compile(r"[°º℉℃]|degree|fahrenheit|celsius|temperatur")
# A discount in tenths, and East Asian weights, areas and distances.
_LOCAL_UNIT = re.compile(r"\s?[多余]?[折割斤亩畝坪평里尺寸畳]")
# Schools and buildings number these from another start in each country.
_RENUMBERED = re.compile(r"(?:st|nd|rd|th)[ -](?:grade|form\b)")
_FLOOR = re.compile(r"(?:st|nd|rd|th)[ -]floor")
_NEAR_PARITY = {"$", "€", "£", "fr"}
_LARGEST_RATE = 2.5
_NEARBY = 150
_ROUNDING = 0.13


def is_conversion(first: Numeral, source: Passage, second: Numeral, output: Passage) -> bool:
    """Whether one is the other in metric units, or in another currency."""
    if first.currency and second.currency and first.currency != second.currency:
        low, high = sorted(max(each.values, default=0) for each in (first, second))
        return not {first.currency, second.currency} <= _NEAR_PARITY or high <= _LARGEST_RATE * low
    is_next = abs((first.whole or 0) - (second.whole or 0)) == 1
    sides = ((first, source, second), (second, output, first))
    for numeral, passage, _ in sides:
        is_floor = is_next and _FLOOR.match(passage.folded, numeral.end)
        if is_floor or is_local(numeral, passage):
            return True
    return any(
        abs(converted - value) <= max(_ROUNDING * abs(converted), 0.5)
        for numeral, passage, other in sides
        for converted in _in_metric_units(numeral, passage)
        for value in other.values
    )


def is_local(numeral: Numeral, passage: Passage) -> bool:
    """Whether it counts something that another country counts in its own way."""
    rest = passage.after(numeral, 12)
    return bool(_LOCAL_UNIT.match(rest) or _RENUMBERED.match(rest))


def is_imperial(numeral: Numeral, passage: Passage) -> bool:
    return bool(_in_metric_units(numeral, passage))


def _in_metric_units(numeral: Numeral, passage: Passage) -> list[float]:
    if passage.language != "en":
        return []
    rest = passage.after(numeral, 40)
    factors = [size for unit, sizes in _UNITS if unit.match(rest) for size in sizes]
    if numeral.currency == "£" and "pound" in passage.folded[slice(*numeral.span)]:
        factors += _FACTORS["pounds?|lbs?"]
    converted = [value * factor for value in numeral.values for factor in factors]
    if _TEMPERATURE.search(passage.before(numeral, _NEARBY) + passage.after(numeral, _NEARBY)):
        # A temperature, or a difference between two.
        converted += [abs(v - zero) / 1.8 for v in numeral.values for zero in (32, 0)]
    return converted
