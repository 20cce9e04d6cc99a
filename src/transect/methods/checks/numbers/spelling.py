"""Finding numbers that are written in words, by CLDR's rules for spelling them."""

import re
import unicodedata
from functools import cache

from transect.methods.checks.cldr import spellings
from transect.methods.checks.findings import Range
from transect.methods.checks.words import UNSPACED_LANGUAGES

_LARGEST_SPELLED = 10**13
# These join "and", "the" or "of" to the front of a word.
_PREFIXING = ("ar", "he")
_SHORTEST_STEM = 3
_SINGLE_WORDS = (*range(3, 20), *range(20, 100, 10))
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
def _values_of_words(language: str | None) -> dict[str, int]:
    numbers = () if language in UNSPACED_LANGUAGES else _SINGLE_WORDS
    return {word: n for n in numbers for word in spellings(n, language) if len(word) > 3}


def spelled_numbers(text: str, language: str | None) -> list[tuple[int, Range]]:
    """The numbers from 3 to 19, and the tens, that stand alone as one word."""
    values = _values_of_words(language)
    words = list(re.finditer(r"\w+(?:-\w+)*", text))
    known = [values.get(word[0]) for word in words]
    return [
        (value, word.span())
        for at, (word, value) in enumerate(zip(words, known, strict=True))
        if value and not any(known[max(0, at - 2) : at] + known[at + 1 : at + 3])
    ]
