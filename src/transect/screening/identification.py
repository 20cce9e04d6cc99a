"""Which language a text is in, by Compact Language Detector 2."""

import re
from collections.abc import Sequence
from functools import cache

import pycld2

# CLD2 keeps some withdrawn codes.
_CODES = {"iw": "he", "jw": "jv", "no": "nb", "zh-Hant": "zh"}
_CODES_OF_LISTS = {"nb": "no"}
_UNKNOWN = "un"
_ENOUGH = 100
# CLD2 refuses control characters and non-characters.
_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff\U00010000-\U0010ffff]")
# Within each group, a sentence is often valid in several languages, or is taken for another.
_CLOSE_LANGUAGES = (
    {"bs", "hr", "sr", "sl", "mk"},
    {"id", "ms", "jv", "su"},
    {"da", "nb", "nn", "no"},
    {"af", "nl"},
    {"es", "gl"},
    {"pt", "gl"},
    {"ca", "oc"},
    {"hi", "bh", "mr", "ne", "sa"},
    {"en", "sco"},
    {"xh", "zu", "ss", "nr"},
    {"rw", "rn"},
    {"tl", "ceb", "war"},
)


@cache
def _hints() -> dict[str, str]:
    """CLD2's own code for each language that it detects."""
    codes = dict(pycld2.LANGUAGES)
    known = [codes[name] for name in pycld2.DETECTED_LANGUAGES]
    return {**{_CODES.get(code, code): code for code in known}, "zh": "zh"}


@cache
def common_words(language: str) -> frozenset[str]:
    """Articles, pronouns and the like. Empty where there is no list."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(_CODES_OF_LISTS.get(language, language)))


def can_identify(language: str | None) -> bool:
    return language in _hints()


def are_close(first: str, second: str) -> bool:
    return first == second or any({first, second} <= group for group in _CLOSE_LANGUAGES)


def language_shares(text: str, expected: str | None = None, guess: bool = False) -> dict[str, int]:
    """Up to three languages, each with its percentage of the text, largest first.

    `expected` gets the benefit of any doubt. Without `guess`, a short text has no language.
    """
    if not text.isprintable():
        text = _UNREADABLE.sub(" ", text)
    hint = {"hintLanguage": _hints()[expected]} if expected in _hints() else {}
    details = pycld2.detect(text, isPlainText=True, bestEffort=guess, **hint)[2]
    return {_CODES.get(code, code): share for _, code, share, _ in details if code != _UNKNOWN}


def first_languages(texts: Sequence[str]) -> list[str]:
    """The language that each text starts in. Whatever is in doubt has a code of no language."""
    codes = [
        pycld2.detect(text if text.isprintable() else _UNREADABLE.sub(" ", text), True)[2][0][1]
        for text in (text[:_ENOUGH] for text in texts)
    ]
    return [_CODES.get(code, code) for code in codes]


def main_language(texts: Sequence[str]) -> str | None:
    """The language of most of the texts, where there is enough of them to tell."""
    shares = language_shares(" ".join(texts))
    return next((code for code, share in shares.items() if share >= 60), None)
