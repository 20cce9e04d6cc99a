"""Years and hours that a language counts from another start."""

import re

# The year before each era's first.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民国": 1911}
_ERAS["民國"] = _ERAS["民国"]
_FIRST_YEAR = re.compile(f"({'|'.join(_ERAS)})元年")
# Buddhist, Solar Hijri, Hijri and Vikram years: those in use, and what to add to them.
_BUDDHIST = (range(2200, 2700), (-543,))
_CALENDARS = {
    "th": _BUDDHIST,
    "lo": _BUDDHIST,
    "km": _BUDDHIST,
    "fa": (range(1200, 1500), (621, 622)),
    "ps": (range(1200, 1500), (621, 622)),
    "ne": (range(1950, 2150), (-56, -57)),
}
_THAI_EVENING = re.compile(r"\s?ทุ่ม")


def other_readings(number: int, text: str, span: tuple[int, int], language: str | None) -> set[int]:
    """What the number at `span` is in the Gregorian calendar, or on the clock."""
    if language in ("ja", "zh"):
        era = _ERAS.get(text[max(0, span[0] - 3) : span[0]].rstrip()[-2:])
        return {era + number} if era else set()
    if language == "th" and _THAI_EVENING.match(text, span[1]):  # the first hour is 7 pm
        return {number + 6, number + 18}
    years, offsets = _CALENDARS.get(language or "", ((), ()))
    return {number + offset for offset in offsets if number in years}


def names_year(year: float, text: str) -> bool:
    """Whether the text has it as the first year of an era, which is written with no number."""
    return any(_ERAS[era] + 1 == year for era in _FIRST_YEAR.findall(text))
