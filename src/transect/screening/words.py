"""Telling ordinary words from names, which a translation may keep."""

import re
from collections.abc import Collection, Sequence

from transect.language.scripts import script_of

# `\w` lacks the vowel signs of Indic scripts, Thai and Arabic.
_MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u0670\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
WORD = re.compile(rf"[^\W\d_][\w{_MARKS}]*(?:['’-][\w{_MARKS}]+)*")
UNSPACED_SCRIPTS = ("Han", "Kana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
# Korean has spaces, but joins counters and particles to its numbers.
UNSPACED_LANGUAGES = ("zh", "ja", "ko", "th", "lo", "km", "my")
_UNSPACED_LETTERS_A_WORD = 3
_LONGEST_NAME = 6
_NAME_PARTICLES = frozenset("al and bin da de del der di du el la le of the van von y".split())  # noqa: SIM905
_CODE = re.compile(r"[!-~]{0,80}?(?:[_\\]|[a-z]\.[a-z]{2})[!-~]*")


def letters_of(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()


def ordinary_words(text: str, references: Sequence[str] = (), scripts: Collection[str] = ()) -> int:
    """How many words are no name or code, and are not kept by a reference.

    A reference would have kept a name that is written in one of its own `scripts`.
    """
    words = WORD.findall(_CODE.sub(" ", text))
    kept = {word.casefold() for reference in references for word in WORD.findall(reference)}
    # Capitals mark a name, except at the start of a sentence and throughout a long headline.
    is_headline = len(words) > _LONGEST_NAME and "," not in text
    count = 0
    for position, word in enumerate(words):
        if word.casefold() in kept or word in _NAME_PARTICLES:
            continue
        if script_of(word[0]) in UNSPACED_SCRIPTS:
            count += len(word) // _UNSPACED_LETTERS_A_WORD
        elif not any(map(str.isdigit, word)) and len(word) > 1:
            opens_sentence = position == 0 and word.istitle() and _is_sentence(words, text)
            was_translated = bool(references) and script_of(word[0]) in scripts
            count += word == word.lower() or is_headline or opens_sentence or was_translated
    return count


def _is_sentence(words: Sequence[str], text: str) -> bool:
    if len(words) == 1:
        return text.rstrip().endswith(("!", "?", "."))
    return words[1].islower() and words[1] not in _NAME_PARTICLES
