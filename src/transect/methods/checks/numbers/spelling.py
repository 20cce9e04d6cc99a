"""Finding numbers that are written in words, by CLDR's rules for spelling them."""

import re
import unicodedata
from functools import cache

from transect.screening.cldr import spellings
from transect.screening.faults import Range
from transect.screening.words import UNSPACED_LANGUAGES

_LARGEST_SPELLED = 10**13
# These join "and", "the" or "of" to the front of a word.
_PREFIXING = ("ar", "he")
_SHORTEST_STEM = 3
_SINGLE_WORDS = (*range(2, 20), *range(20, 100, 10))
# These also mean new, a unit of time, "according to", a day, a room, or "you are".
_OTHER_WORDS = {"neuf", "nove", "second", "seconde", "secondo", "seconda", "segundo", "segunda"}
_OTHER_WORDS |= {"quarta", "quinta", "sexta", "quarto", "cuarto", "once", "otte", "acht", "andre"}
_HAN_DIGITS = "〇一二三四五六七八九"
# Only before a measure word, since many set phrases have a number.
_HAN_NUMBER = re.compile(
    "(?<![一二三四五六七八九十百千万萬几数數第周期拜])"
    "(?:[二三四五六七八九]?十[一二三四五六七八九]?|[三四五六七八九])"
    "(?=[个個名位人只片粒錠次回天年岁歲歳条件本张枚种家つ])"
)
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u064b-\u0655\u093c]")
_BASQUE = (
    "zero bat|lehen bi hiru lau bost|bos sei zazpi zortzi bederatzi hamar hamaika hamabi hamahiru "
    "hamalau hamabost hamasei hamazazpi hemezortzi hemeretzi hogei"
)
# Common words that CLDR's rules do not give.
_MORE_WORDS = {
    "en": {
        1: r"an?\b|once|single|per\b|top\b",
        2: "both|twice|double|couple|pair|twin",
        3: "thrice|triple|trio",
        10: "decade",
        12: "dozen|noon|midday|midnight",
        14: "fortnight",
        100: "century",
    },
    "de": {12: "dutzend"},
    "es": {12: "docena", 15: "quincena"},
    "fr": {12: "douzaine"},
    "zh": {2: "两|兩|双|雙|俩"},
    "cs": {2: "dvou|dvěma|obě|oba|dvoj", 3: "tří|třech|třem|troj", 9: "devít", 12: "tuc"},
    "ru": {2: "двое|двоих|оба|обе", 3: "трое|трои", 4: "четвер"},
    "uk": {2: "двоє|обидв", 3: "троє|трьо", 4: "четвер"},
    "pl": {2: "dwoje|dwój|oba|obie", 3: "troj", 4: "czwor", 5: "pięcior"},
    "ko": {1: "하루", 2: "이틀", 3: "사흘", 4: "나흘", 5: "닷새", 10: "열흘", 15: "보름"},
    "eu": dict(enumerate(_BASQUE.split())),
}
_ROMAN = (("X", 10), ("IX", 9), ("V", 5), ("IV", 4), ("I", 1))


def _plain(text: str) -> str:
    """Without the accents, vowel signs and hyphens that vary between spellings."""
    letters = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", letters).replace("-", " ").replace("\u0901", "\u0902")


@cache
def _pattern(
    number: int, language: str | None, exact: bool, inside: bool = False
) -> re.Pattern[str]:
    ones = tuple(f"{_plain(one)} " for one in spellings(1, language))
    forms = []
    for spelling in map(_plain, spellings(number, language)):
        words = spelling.split()[spelling.startswith(ones) :]  # "a hundred" is "one hundred"
        if not exact:
            forms.append(r"\w{0,5} ?(?:\w{1,3} )?".join(_stem(word, language) for word in words))
        elif language in UNSPACED_LANGUAGES:
            forms += [re.escape(spelling)] if len(spelling) > 1 else []
        else:
            forms.append(rf"{re.escape(' '.join(words))}(?!\w)")
    if language in ("zh", "ja") and number > 100:  # digit by digit, as years are
        forms.append("".join(_HAN_DIGITS[int(digit)] for digit in str(number)))
    if more := _MORE_WORDS.get(language or "", {}).get(number):
        forms.append(_plain(more))
    start = "" if inside or language in (*UNSPACED_LANGUAGES, *_PREFIXING) else r"(?<![^\W\d])"
    return re.compile(f"{start}(?:{'|'.join(forms) or '(?!)'})")


def _stem(word: str, language: str | None) -> str:
    """Endings change with case and in compounds: `dvacet`, `dvaceti`, `dvacetiletý`."""
    if language in UNSPACED_LANGUAGES:
        return re.escape(word)
    if language == "en":
        return f"{word[:-1]}[yi]" if word.endswith("y") else rf"{re.escape(word)}(?:s|th|fold)?\b"
    ending = 2 if len(word) > 7 or language in _PREFIXING else 1
    return re.escape(word[: max(_SHORTEST_STEM, len(word) - ending)])


def is_spelled(number: int, text: str, language: str | None, exact: bool = False) -> bool:
    """Whether `text`, which has been through `fold`, has a word that may be this number.

    Unless `exact`, the word may have any ending, so a short one can match by chance.
    """
    if not 0 <= number < _LARGEST_SPELLED:
        return False
    plain = _plain(text)
    if _pattern(number, language, exact).search(plain):
        return True
    # Ordinals and inflected forms of 21 to 99 vary most, but keep both of their parts.
    parts = (number - number % 10, number % 10)
    is_compound = not exact and 20 < number < 100 and language not in UNSPACED_LANGUAGES
    if not is_compound:
        return False
    found = [_pattern(part, language, False, inside=True).search(plain) for part in parts]
    return bool(found[0] and found[1] and abs(found[0].start() - found[1].start()) < 20)


def is_in_roman_numerals(number: int, text: str) -> bool:
    """As centuries and monarchs are."""
    if not 0 < number < 40:
        return False
    letters = ""
    for sign, value in _ROMAN:
        count, number = divmod(number, value)
        letters += sign * count
    return bool(re.search(rf"(?<![A-Za-z]){letters}(?:e|ème|º)?(?![A-Za-z])", text))


@cache
def number_words(language: str | None) -> dict[str, int]:
    """Those for 2 to 19 and the tens. Most short ones are other words too."""
    if language in UNSPACED_LANGUAGES:
        return {}
    shortest = 3 if language == "en" else 4
    words = {w: n for n in _SINGLE_WORDS for w in spellings(n, language) if len(w) >= shortest}
    return {word: n for word, n in words.items() if word not in _OTHER_WORDS and " " not in word}


def spelled_numbers(text: str, language: str | None) -> list[tuple[int, Range]]:
    """The numbers that stand alone as one word."""
    if language in ("zh", "ja"):
        return [(_han_value(match[0]), match.span()) for match in _HAN_NUMBER.finditer(text)]
    values = number_words(language)
    words = list(re.finditer(r"\w+(?:-\w+)*", text))
    known = [values.get(word[0]) for word in words]
    return [
        (value, word.span())
        for at, (word, value) in enumerate(zip(words, known, strict=True))
        if value and not any(known[max(0, at - 2) : at] + known[at + 1 : at + 3])
    ]


def _han_value(written: str) -> int:
    tens, ten, ones = written.rpartition("十")
    return 10 * (_HAN_DIGITS.index(tens or "一") if ten else 0) + _HAN_DIGITS.index(ones or "〇")
