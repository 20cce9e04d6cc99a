"""Reading the numerals of a text: `1,200.50`, `1.2 million`, `1亿2000万`, `$5`, `3:30 pm`."""

import re
from dataclasses import dataclass

from transect.methods.checks.numbers.calendars import other_readings
from transect.methods.checks.numbers.vocabulary import SIGNS, currencies, scales
from transect.screening.cldr import currency_words, decimal_sign, scale_words
from transect.screening.faults import Range

_SPACES = " \u00a0\u202f\u2009"
_NUMERAL = re.compile(
    rf"\d(?:\d{{0,2}}(?:[{_SPACES}']\d{{3}})+(?!\d)(?:[.,]\d+)?|\d*(?:[.,٫٬]\d+)*)"
)
_SEPARATOR = re.compile(r"\D")
# In thousands, or in lakhs and crores.
_GROUPED = re.compile(r"(?!0)\d{1,3}(?:(\D)(?:\d{2,3}\1)*\d{3})")
_CLOCK = re.compile(
    r"(?:[:.h](?P<minutes>[0-5]\d)(?!\d))?\s?(?:(?P<half>[ap])(?:m\b|\.\s?m\b\.?))?"
)
_ENGLISH_SCALE = re.compile(r"(?:k|m|bn)(?![a-z])")
_RANGE = re.compile(r"\s?[-–—~～/]\s?|\s\w{1,4}\s|[至到]")
# Kilometres, kilograms and megabytes in Chinese, and Korean's "Article 5", start like scales.
_LIKE_A_SCALE = re.compile(r"\s?(?:千[米克瓦卡焦赫伏帕字]|兆|조)")
_MOST_DIGITS = 30
_LETTERED_SIGNS = ("r$", "rp")
_MYRIAD = 4
_LARGEST_POWER = 15


@dataclass(slots=True, eq=False)
class Numeral:
    start: int
    end: int
    groups: tuple[str, ...]
    """The runs of digits, in ASCII, without leading zeros."""
    digits: str
    """All of them, as written."""
    values: set[float]
    """Every way to read it. `1.200` has two where the decimal sign is in doubt."""
    unscaled: set[float] | None = None
    """The readings before a word such as `million` was applied, if one was."""
    power: int = 0
    """Of the last such word."""
    currency: str | None = None
    is_time: bool = False
    """A time reads as hours, with the minutes as hundredths."""
    hour: int | None = None
    """On the 24-hour clock, where the text leaves no doubt."""

    @property
    def span(self) -> Range:
        return self.start, self.end

    @property
    def whole(self) -> int | None:
        """The number, if it is one run of digits with no scale and no currency."""
        is_plain = len(self.groups) == 1 and not (self.unscaled or self.currency)
        return int(self.groups[0]) if is_plain else None

    def equals(self, other: "Numeral") -> bool:
        if not self.values.isdisjoint(other.values):
            return True
        # Versions, dates and telephone numbers have no value, and 6:03 may be written 603.
        if self.values and other.values and not (self.is_time or other.is_time):
            return False
        return self.groups == other.groups or self.digits.lstrip("0") == other.digits.lstrip("0")


def read_numerals(text: str, language: str | None, strict: bool = False) -> list[Numeral]:
    """`text` has been through `fold`. If `strict`, only the language's own decimal sign is one."""
    numerals: list[Numeral] = []
    sign, done = decimal_sign(language) if strict else None, 0
    for match in _NUMERAL.finditer(text):
        written = match[0]
        if match.start() < done or len(written) > _MOST_DIGITS:
            continue
        if written.isdigit():
            numeral = Numeral(*match.span(), (str(int(written)),), written, {float(written)})
            numeral.values.update(
                map(float, other_readings(int(written), text, match.span(), language))
            )
        else:
            runs = _SEPARATOR.split(written)
            groups = tuple(str(int(run)) for run in runs)
            numeral = Numeral(*match.span(), groups, "".join(runs), _values(written, runs, sign))
        if not _read_time(numeral, text, language):
            _read_scale(numeral, text, language)
            _read_currency(numeral, text, language)
        done = numeral.end
        if not (numerals and _joins(numerals[-1], numeral, text, language)):
            numerals.append(numeral)
    return numerals


def _rounded(value: float) -> float:
    """So that 1.1 million and 110万 are the same float."""
    return float(f"{value:.15g}")


def _values(written: str, runs: list[str], sign: str | None) -> set[float]:
    whole, last = written[: -len(runs[-1]) - 1], written[-len(runs[-1]) - 1]
    values = set()
    if _GROUPED.fullmatch(written) and last != "٫" and not (last == sign and len(runs) == 2):
        values.add(float("".join(runs)))
    has_fraction = last in ".,٫" and last not in whole and not (values and sign)
    if has_fraction and (len(runs) == 2 or _GROUPED.fullmatch(whole)):
        values.add(float(f"{''.join(runs[:-1])}.{runs[-1]}"))
    return values


def _read_time(numeral: Numeral, text: str, language: str | None) -> bool:
    if len(numeral.digits) > 4 or (hour := int(numeral.groups[0])) > 24:
        return False
    width = 2 if text[numeral.start + 1 : numeral.start + 2].isdigit() else 1
    clock = _CLOCK.match(text, numeral.start + width)
    if not clock or not clock.lastgroup or clock.end() < numeral.end:
        return False
    # "Am" is a word in German, and 3.30 alone is as likely an amount.
    is_word = language != "en" and clock[0] == " am"
    half = None if is_word or hour > 12 else clock["half"]
    if not half and not (clock["minutes"] and clock[0][0] in ":h"):
        return False
    minutes = int(clock["minutes"] or 0)
    numeral.end = clock.end() if half else clock.end("minutes")
    numeral.groups = (str(hour), str(minutes)) if minutes else (str(hour),)
    numeral.digits = f"{hour}{minutes:02}"
    numeral.is_time = True
    if half or hour > 12:
        numeral.hour = hour % 12 + 12 * (half == "p") if half else hour % 24
        hours = {hour % 12 or 12, numeral.hour, numeral.hour or 24}
    else:
        hours = {hour % 12 or 12, hour % 12, hour % 12 + 12}
    numeral.values = {_rounded(each + minutes / 100) for each in hours}
    return True


def _read_scale(numeral: Numeral, text: str, language: str | None) -> None:
    power, end, word = 0, numeral.end, ""
    # One scale may follow another, as in "mil millones" and "千万".
    while power < _LARGEST_POWER and (found := scales(language).word_at(text, end)):
        word, numeral.power, end = found[0], int(found[1]), found[2]
        power += numeral.power
    if not power and (letters := _ENGLISH_SCALE.match(text, end)):  # other languages keep these
        word, end = letters[0], letters.end()
        power = numeral.power = scale_words("en")[word]
    if power and numeral.values:
        is_doubtful = language != "ja" and _LIKE_A_SCALE.match(text, numeral.end)
        if word == "조" and text[numeral.start - 1 : numeral.start] != "제":
            is_doubtful = False
        numeral.unscaled, numeral.end = numeral.values, end
        numeral.values = {_rounded(value * 10**power) for value in numeral.unscaled}
        # "5m" may be metres, and "6 decades" may stay six of them.
        is_letter = len(word) == 1 and word.isascii()
        is_priced = text[numeral.start - 1 : numeral.start] in SIGNS
        if power == 1 or is_doubtful or (is_letter and not is_priced):
            numeral.values |= numeral.unscaled


def _read_currency(numeral: Numeral, text: str, language: str | None) -> None:
    before = text[max(0, numeral.start - 5) : numeral.start].rstrip(_SPACES)
    after = text[numeral.end : numeral.end + 3].lstrip(f".{_SPACES}")[:1]
    if before.endswith(_LETTERED_SIGNS) and not before[-3:-2].isalpha():
        numeral.currency = before[-2:]
        numeral.start = text.rindex(before[-2:], 0, numeral.start)
    elif before[-1:] in SIGNS and not before[:-1].rstrip(_SPACES)[-1:].isdigit():
        numeral.currency = SIGNS[before[-1]]
        numeral.start = text.rindex(before[-1], 0, numeral.start)
    elif after in SIGNS:
        numeral.currency = SIGNS[after]
        numeral.end = text.index(after, numeral.end) + 1
    elif found := currencies(language).word_at(text, numeral.end):
        _, numeral.currency, numeral.end = found
    elif not before[-4:-3].isalpha():
        numeral.currency = currency_words(None).get(before[-3:])


def _joins(first: Numeral, second: Numeral, text: str, language: str | None) -> bool:
    """Add `second` to `first` if it is its lower part. In `5 to 6 million`, share the scale."""
    if not (first.unscaled or second.unscaled) or not first.values or not second.values:
        return False
    between = text[first.end : second.start]
    if not first.unscaled:
        if second.unscaled and max(second.unscaled) and _RANGE.fullmatch(between):
            scale = max(second.values) / max(second.unscaled)
            first.values |= {_rounded(value * scale) for value in first.values}
        return False
    is_east_asian = text[first.end - 1] > "\u3000"
    is_rest = language != "en" and first.power == len(second.digits) == 3  # "2 bin 500"
    if between not in ("", " ") or not (second.unscaled or is_east_asian or is_rest):
        return False
    total = max(first.values)
    if is_east_asian and first.power < _MYRIAD <= second.power:
        # In 1억 4천 2백만, the 만 also counts the 4천 before it.
        thousands = total % 10**_MYRIAD
        total += thousands * (10**second.power - 1)
    elif max(second.values) >= 10**first.power:
        return False
    first.values = {_rounded(total + value) for value in second.values}
    first.groups, first.digits = first.groups + second.groups, first.digits + second.digits
    first.end, first.power = second.end, second.power
    first.currency = first.currency or second.currency
    return True
