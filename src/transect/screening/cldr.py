"""What the Unicode CLDR says of a language's numbers, months, currencies and language names.

All words come back as `fold` leaves them.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from transect.screening.column import fold

if TYPE_CHECKING:
    from babel import Locale
    from unicode_rbnf import RbnfEngine

_SUFFIX_PATTERN = re.compile(r"(0+)\s*([^\d]+)")
# CLDR lacks these, or has them only in regional locales.
_MORE_SCALES = {
    "en": {"m": 6, "mn": 6, "mil": 6, "mln": 6, "bn": 9, "bln": 9, "tn": 12, "trn": 12}
    | {"decades": 1, "hundred": 2, "grand": 3, "lakh": 5, "crore": 7},
    "es": {"millardo": 9},
    "de": {"tsd": 3},
    "fr": {"mds": 9, "mrd": 9, "mrds": 9},
    "vi": {"ngàn": 3, "tỉ": 9},
    "zh": {"成": 1, "百": 2, "千": 3, "萬": 4, "億": 8, "兆": 12},
    "ja": {"割": 1, "百": 2, "千": 3},
    "ko": {"백": 2},
    "ar": {"بليون": 9, "ملايين": 6, "الف": 3},
    "hi": {"हजार": 3, "मिलियन": 6, "बिलियन": 9, "ट्रिलियन": 12, "करोड": 7, "सौ": 2},
    "eu": {"mila": 3},
}
_MORE_CURRENCIES = {
    "zh": {"元": "元", "歐元": "€", "英鎊": "£", "镑": "£", "美金": "$", "日圓": "¥"},
    "ja": {"円": "¥", "ドル": "$", "ポンド": "£", "元": "元", "ウォン": "₩"},
    "ko": {"원": "₩", "엔": "¥"},
    "en": {"rmb": "元"},
    "tr": {"tl": "₺"},
}
_MORE_UNITS = {("zh", "length-kilometer"): {"千米"}, ("zh", "mass-kilogram"): {"公斤"}}
# Each sign with the currencies that share it and, mostly, its name.
CURRENCIES = {
    "$": ("USD", "CAD", "AUD"),
    "€": ("EUR",),
    "£": ("GBP", "EGP", "GIP"),
    "¥": ("JPY",),
    "元": ("CNY",),
    "₹": ("INR", "PKR", "NPR"),
    "₩": ("KRW", "KPW"),
    "₽": ("RUB", "BYN"),
    "₴": ("UAH",),
    "fr": ("CHF", "DJF", "RWF"),
    "kr": ("SEK", "CZK", "DKK", "NOK"),
    "zł": ("PLN",),
    "₺": ("TRY",),
    "฿": ("THB",),
    "₪": ("ILS",),
    "rp": ("IDR",),
}


@cache
def _locale(language: str | None) -> "Locale | None":
    from babel import Locale, localedata

    return (
        Locale(language)
        if language and language.isalpha() and localedata.exists(language)
        else None
    )


def _plain(word: str) -> str:
    return fold(" ".join(unicodedata.normalize("NFC", word).replace("'", "").split())).strip(
        ".\u200f"
    )


@cache
def decimal_sign(language: str | None) -> str | None:
    """None where it varies by region, or the language is unknown."""
    if language in ("es", "ar", "fa") or not (locale := _locale(language)):
        return None
    sign: str = locale.number_symbols["latn"]["decimal"]
    return sign


@cache
def scale_words(language: str | None) -> dict[str, int]:
    """Words such as `million`, `Mrd` and `万`, each with its power of ten."""
    scales: dict[str, int] = {}
    if locale := _locale(language):
        for length in ("long", "short"):
            for patterns in locale.compact_decimal_formats.get(length, {}).values():
                for size, pattern in patterns.items():
                    if match := _SUFFIX_PATTERN.fullmatch(pattern.pattern):
                        scales.setdefault(_plain(match[2]), len(size) - len(match[1]))
    return {**scales, **_MORE_SCALES.get(language or "", {})}


@cache
def month_names(language: str | None) -> dict[str, int]:
    """Full and short names, each with its number. Empty where months are numbered, as in `3月`."""
    if not (locale := _locale(language)):
        return {}
    return {
        _plain(name): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in locale.months[context][width].items()
        if not any(map(str.isdigit, name))
    } | ({"sept": 9} if language == "en" else {})


@cache
def day_names(language: str | None) -> dict[str, int]:
    """The days of the week in full, from 0 for Monday. Chinese has `周一` as well as `星期一`."""
    if not (locale := _locale(language)):
        return {}
    widths = ("wide", "abbreviated") if language == "zh" else ("wide",)
    return {_plain(name): n for w in widths for n, name in locale.days["format"][w].items()}


def unit_words(unit: str, language: str | None) -> set[str]:
    """The long and short names of a unit such as `mass-gram`, as they follow a number."""
    locale = _locale(language)
    lengths = locale._data["unit_patterns"].get(unit, {}) if locale else {}
    patterns = [each for length in ("long", "short") for each in lengths.get(length, {}).items()]
    words = {
        _plain(pattern[3:])
        for count, pattern in patterns
        if count != "per" and isinstance(pattern, str) and pattern.startswith("{0}")
    }
    words |= _MORE_UNITS.get((language or "", unit), set())
    british = {word.replace("meter", "metre").replace("liter", "litre") for word in words}
    return (words | british if language == "en" else words) - {""}


@cache
def currency_words(language: str | None) -> dict[str, str]:
    """Names, codes and local signs, each with its key in `CURRENCIES`."""
    words = {code.lower(): sign for sign, codes in CURRENCIES.items() for code in codes}
    del words["try"], words["ils"]  # words of English and French
    if not (locale := _locale(language)):
        return words
    nouns: dict[str, set[str]] = {}
    for sign, codes in CURRENCIES.items():
        names = [_plain(locale.currencies.get(code, code)) for code in codes]
        plurals = locale._data["currency_names_plural"].get(codes[0], {}).values()
        for name in (names[0], *map(_plain, plurals)):
            for noun in _nouns(name, names[1:], codes[0], locale):
                nouns.setdefault(noun, set()).add(sign)
        for code in codes:
            if (local := _plain(locale.currency_symbols.get(code, ""))).isalpha():
                words.setdefault(local, sign)
    # Spanish "rupia" is a rupee or a rupiah, and Turkish "lira" may be a pound.
    words |= {noun: min(signs) for noun, signs in nouns.items() if len(signs) == 1}
    return words | _MORE_CURRENCIES.get(language or "", {})


def _nouns(name: str, kin: list[str], code: str, locale: "Locale") -> Iterable[str]:
    """`dollar` from `US dollar`: what is shared with its kin, or else is not the country's name."""
    words = re.split("[ -]", name)
    if len(words) == 1:
        return words
    if kin:
        shared = {word[:3] for word in re.split("[ -]", kin[0])}
        return [word for word in words if word[:3] in shared and len(word) > 2] or [name]
    country = _plain(locale.territories.get(code[:2], ""))
    return [word for word in words if word[:3] != country[:3]][-1:]


@cache
def language_names(code: str, language: str) -> list[str]:
    """What `language` calls the language `code`."""
    locale = _locale(language)
    name = locale.languages.get(code) if locale else None
    return [_plain(name).removeprefix("bahasa ")] if name else []


@cache
def _speller(language: str | None) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    if language not in RbnfEngine.get_supported_languages():
        return None
    return RbnfEngine.for_language(language)


def can_spell(language: str | None) -> bool:
    return _speller(language) is not None


@cache
def spellings(number: int, language: str | None) -> frozenset[str]:
    """The number in words: cardinal, ordinal and as a year, in every gender and case."""
    from unicode_rbnf.engine import RbnfError

    if not (speller := _speller(language)):
        return frozenset()
    found = set()
    for name, rules in speller.rulesets.items():
        if name.startswith("spellout") and not rules.is_private:
            try:
                found.add("".join(speller.iter_format_number(number, ruleset_name=name)))
            except (RbnfError, RecursionError):  # not every set of rules has every number
                continue
    return frozenset(fold(word.replace("\xad", "")) for word in found if not re.search(r"\d", word))
