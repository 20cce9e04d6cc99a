"""The words that follow a numeral and change what it means: scales and currencies."""

import re
from functools import cache

from transect.screening.cldr import CURRENCIES, currency_words, scale_words
from transect.screening.words import UNSPACED_LANGUAGES

SIGNS = {sign: sign for sign in CURRENCIES if not sign.isalpha()} | {
    "￥": "¥",
    "＄": "$",
    "￡": "£",
}
_SHORTEST_STEM = 5
_VOWELS = "aeiouyаяиы"


class Vocabulary:
    """Words with their meanings. The longer ones match with any ending."""

    def __init__(self, meanings: dict[str, str], before: str, language: str | None) -> None:
        stems = {
            word[:-1] if len(word) > _SHORTEST_STEM and word[-1] in _VOWELS else word: meaning
            for word, meaning in meanings.items()
            if len(word.split()[-1]) >= (_SHORTEST_STEM if word.isascii() else _SHORTEST_STEM - 1)
        }
        self._meanings = meanings | stems
        is_spaced = language not in UNSPACED_LANGUAGES
        words = [
            re.escape(word).replace(r"\ ", r"\s")
            + (r"(?![^\W\d_])" if is_spaced and word not in stems else "")
            for word in sorted(self._meanings, key=len, reverse=True)
        ]
        ending = r"[^\W\d_]*" if is_spaced else ""
        self._pattern = re.compile(rf"{before}[\s-]?({'|'.join(words) or '(?!)'}){ending}")

    def word_at(self, text: str, start: int) -> tuple[str, str, int] | None:
        """The word that starts here, its meaning, and where it ends."""
        if match := self._pattern.match(text, start):
            word = " ".join(match[1].split())
            return word, self._meanings[word], match.end()
        return None

    def mentions(self, text: str, meaning: str | None = None) -> bool:
        """Whether the text has any of the words anywhere. Short ones would match by chance."""
        return any(
            word in text and (len(word) > 3 or not word.isascii())
            for word, own in self._meanings.items()
            if meaning in (None, own)
        )


@cache
def scales(language: str | None) -> Vocabulary:
    """Each word's meaning is its power of ten."""
    powers = {word: str(power) for word, power in scale_words(language).items()}
    return Vocabulary(powers, r"(?:\s?[多余餘여])?", language)


@cache
def currencies(language: str | None) -> Vocabulary:
    """Each word's meaning is its key in `CURRENCIES`."""
    return Vocabulary(currency_words(language), r"\.?\s?(?:de|di|of|us|d')?", language)
