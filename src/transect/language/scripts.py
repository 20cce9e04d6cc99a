"""Which writing system a text is in."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

_SAMPLED_TEXTS = 200
_SAMPLED_CHARACTERS = 500
_SCRIPT_OF_NAME = {"CJK": "Han", "IDEOGRAPHIC": "Han", "HIRAGANA": "Kana", "KATAKANA": "Kana"}
# One of these characters says about as much as three letters of an alphabet.
_WEIGHT = {"Han": 3, "Kana": 3, "Hangul": 3}
_KANA_SHARE_OF_JAPANESE = 0.1


@cache
def script_of(character: str) -> str | None:
    """`Latin`, `Cyrillic`, `Han`, `Kana` and so on, or None for what is not a letter."""
    if not character.isalpha():
        return None
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "CJK")
    first_word = name.replace("-", " ").split()[0]
    return _SCRIPT_OF_NAME.get(first_word, first_word.title())


def dominant_script(texts: Sequence[str]) -> str | None:
    """The script of most of an even sample of the texts. Han with Kana is `Japanese`."""
    sample = texts[:: max(1, len(texts) // _SAMPLED_TEXTS)]
    scripts: Counter[str] = Counter()
    for character, count in Counter("".join(t[:_SAMPLED_CHARACTERS] for t in sample)).items():
        if script := script_of(character):
            scripts[script] += count * _WEIGHT.get(script, 1)
    if scripts["Kana"] > _KANA_SHARE_OF_JAPANESE * scripts["Han"]:
        scripts["Japanese"] = scripts.pop("Kana") + scripts.pop("Han", 0)
    return max(scripts, key=scripts.__getitem__, default=None)


def text_direction(text: str) -> str:
    """By most of the words. HTML's `auto` goes by the first, which is often a Latin name."""
    if text.isascii():
        return "ltr"
    import regex

    right_to_left = len(regex.findall(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]+", text))
    if right_to_left and 2 * right_to_left >= len(regex.findall(r"\p{Bidi_Class=L}+", text)):
        return "rtl"
    return "ltr"
