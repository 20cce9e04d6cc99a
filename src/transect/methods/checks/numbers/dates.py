"""Dates and times, whose parts each language writes in its own way."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from transect.methods.checks.numbers.numerals import Numeral
from transect.methods.checks.numbers.passage import Passage
from transect.methods.checks.numbers.spelling import is_spelled
from transect.screening.cldr import month_names
from transect.screening.faults import Range

_LETTERS = re.compile(r"[^\W\d][\w\u0900-\u0dff]*")
_NEARBY = 16
_LONGEST_ENDING = 5
_YEARS = range(1000, 2101)
_QUARTERS = ("15", "30", "45")
_HOUR_WORDS = re.compile(
    r"o'clock|uhr|uur|heure|\d ?h\b|hora|\bore\b|hod|godz|час|годин|klo|kl\.|saat"
    r"|[点點時时시]|बजे|ساعة|morning|afternoon|evening|night"
)
_MONTH_AFTER = re.compile(r"\s?[月월]")
_HALVES = tuple(
    (
        re.compile(rf"(?:{before})\s?$"),
        re.compile(rf"\s?(?:h|heures?|uhr|horas?|час\w*)? (?:{after})"),
    )
    for before, after in (
        (
            "午前|上午|早上|오전|सुबह|sabah",
            "du matin|del mattino|da manhã|de la mañana|morgens|утра|ранку|rano",
        ),
        (
            "午後|下午|오후|शाम|akşam",
            "du soir|di sera|da tarde|de la tarde|abends|вечера|вечора|wieczorem",
        ),
    )
)
_DECADE_ENDING = re.compile(r"'?s\b|-?er|\s?年代|\s?년대|\. l[eé]t|-[хе]")


@cache
def _month_of(word: str, language: str | None) -> int | None:
    """A long name may have any ending, as in `ledna`, `lednu` and `Septembers`."""
    names = month_names(language)
    if word in names or len(word) < 4:
        return names.get(word)
    stems = ((name[:-1] if len(name) > 4 else name, n) for name, n in names.items() if name[3:])
    fitting = (
        (len(stem), number)
        for stem, number in stems
        if word.startswith(stem) and len(word) <= len(stem) + _LONGEST_ENDING
    )
    return max(fitting, default=(0, None))[1] if language != "en" else None


def months_in(passage: Passage) -> set[int]:
    words = _LETTERS.findall(passage.folded)
    return {month for word in words if (month := _month_of(word, passage.language))}


def _numbered_month(numeral: Numeral, passage: Passage) -> int | None:
    """As in `7月`, `7월` and `tháng 7`."""
    is_month = _MONTH_AFTER.match(passage.folded, numeral.end) or (
        passage.language == "vi" and passage.before(numeral, 6) == "tháng "
    )
    return numeral.whole if is_month and numeral.whole in range(1, 13) else None


def _dated_months(passage: Passage) -> dict[Range, int]:
    """The names of months that stand beside a day or a year."""
    found = {}
    for numeral in passage.numerals:
        if not month_names(passage.language) or passage.language == "vi":
            if month := _numbered_month(numeral, passage):
                found[numeral.span] = month
        elif len(numeral.digits) in (1, 2, 4) and numeral.whole:
            start = passage.folded.rfind(" ", 0, max(0, numeral.start - _NEARBY // 2)) + 1
            end = passage.folded.find(" ", numeral.end + _NEARBY // 2)
            end = min(end if end > 0 else len(passage.folded), numeral.end + 2 * _NEARBY)
            for word in _LETTERS.finditer(
                passage.folded, max(start, numeral.start - 2 * _NEARBY), end
            ):
                # "May" and "march" are verbs too, but a month has its capital in English.
                is_name = passage.language != "en" or passage.text[word.start()].isupper()
                if is_name and (month := _month_of(word[0], passage.language)):
                    found[word.span()] = month
    return found


def changed_months(source: Passage, output: Passage) -> Iterator[tuple[Range, Range]]:
    """Each month of a date in the source, with the other month that the output has instead."""
    if not (wanted := _dated_months(source)):
        return
    given = _dated_months(output)
    if set(wanted.values()) <= set(given.values()):
        return
    kept, known = months_in(output) | {*given.values()}, months_in(source) | {*wanted.values()}
    new = [span for span, month in given.items() if month not in known]
    lost = [span for span, month in wanted.items() if month not in kept]
    yield from zip(lost, new, strict=False)


def hour_of(numeral: Numeral, passage: Passage) -> int | None:
    """On the 24-hour clock, where the numeral or the words beside it leave no doubt."""
    if numeral.hour is not None or not 0 < (hour := int(numeral.groups[0])) < 12:
        return numeral.hour
    for half, (before, after) in enumerate(_HALVES):
        if before.search(passage.before(numeral, 8)) or after.match(passage.after(numeral, 24)):
            return hour + 12 * half
    return None


def is_composite(numeral: Numeral) -> bool:
    """Whether it may be a date, a time or a score, which another language writes in pieces."""
    if numeral.is_time or not numeral.values:
        return True
    if len(numeral.groups) == 2 and len(numeral.digits) <= 6 and int(numeral.groups[1]) in _YEARS:
        return True
    is_short = len(numeral.groups) == 2 and len(numeral.digits) <= 4 and len(numeral.groups[1]) < 3
    is_thousands = any(value >= 1000 for value in numeral.values)
    return is_short and not (is_thousands or numeral.unscaled or numeral.currency)


def pieces_of(numeral: Numeral, spare: Sequence[Numeral], other: Passage) -> list[Numeral] | None:
    """The other side's spare numerals that make up this composite one. None if it is not there."""
    # 2.5 and 5.2 have the same pieces and are not the same number, nor are 3:15 and 15:03.
    usable = [
        each
        for each in spare
        if each.whole is not None or (is_composite(each) and not _have_same_form(numeral, each))
    ]
    months, pieces = {str(month) for month in months_in(other)}, []
    for position, part in enumerate(numeral.groups):
        forms = {part, f"19{part:0>2}", f"20{part:0>2}", part[2:].lstrip("0") if part[3:] else part}
        if position == 0 and numeral.is_time:
            forms = {str(int(value)) for value in numeral.values}
        piece = next((each for each in usable if forms.intersection(_parts(each))), None)
        is_implied = part in months or (position > 0 and part == "0")
        if numeral.is_time and not piece:  # "half past three"
            is_implied = any(is_spelled(int(f), other.folded, other.language) for f in forms) or (
                position > 0
                and part in _QUARTERS
                and len(usable) <= 1
                and not any(map(is_composite, usable))
            )
        if not piece and not is_implied:
            return None
        pieces += [piece] if piece else []
    return pieces


def _parts(numeral: Numeral) -> set[str]:
    hours = {str(int(value)) for value in numeral.values} if numeral.is_time else set()
    return {*numeral.groups, *hours}


def _have_same_form(*numerals: Numeral) -> bool:
    if all(each.is_time for each in numerals):
        return True
    if all(len(each.groups) > 2 and len(each.digits) < 5 for each in numerals):  # versions
        return True
    return all(len(each.groups) == 2 and each.values and not each.is_time for each in numerals)


def is_same_period(first: Numeral, second: Numeral) -> bool:
    """1980s and '80s, 2019 and the 19 of 2018-19, the 1800s and the 19th century."""
    if first.whole is None or second.whole is None:
        return False
    short, year = sorted((first.whole, second.whole))
    is_century = year % 10 == 0 and short == year // 100 + 1
    return year in _YEARS and (short == year % 100 or is_century)


def is_period(numeral: Numeral, passage: Passage) -> bool:
    """A decade or a century, which may have a name such as `Novecento`."""
    rest = passage.after(numeral, 10)
    return (numeral.digits.endswith("0") and bool(_DECADE_ENDING.match(rest))) or "centur" in rest


def is_same_hour(first: Numeral, source: Passage, second: Numeral, output: Passage) -> bool:
    """`3 o'clock` and `15 Uhr`: neither is marked as a time, and they are twelve apart."""
    if first.is_time or second.is_time or first.groups[1:] != second.groups[1:]:
        return False
    low, high = sorted((int(first.groups[0]), int(second.groups[0])))
    around = source.after(first, 24) + output.after(second, 24) + output.before(second, 8)
    return high - low == 12 and high <= 24 and bool(_HOUR_WORDS.search(around))
