"""Finding words in text."""

import regex

# Vowel signs, soft hyphens and joiners do not end a word.
WORD_PART = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*")
"""A run of letters and digits: `well-known` has two."""
WORD = regex.compile(rf"{WORD_PART.pattern}(?:['’·-]{WORD_PART.pattern})*")
"""With its inner hyphens and apostrophes."""
COMMON_WORD = regex.compile(r"(?<![\w'’@/.-])[\p{Ll}\p{Lo}][\p{L}\p{M}]+(?![\w'’@-]|[.:]\S)")
"""What a dictionary would list: no name, and no piece of a contraction, compound or address."""


def whole_words(text: str, word: str) -> list[tuple[int, int]]:
    """Where the word stands in the text, and is no part of a longer one.

    Only letters with case extend a word: Chinese sets a Latin name among its characters unspaced.
    """
    spans, start = [], text.find(word) if word else -1
    while start >= 0:
        end = start + len(word)
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        if neighbours.lower() == neighbours.upper():
            spans.append((start, end))
        start = text.find(word, start + 1)
    return spans
