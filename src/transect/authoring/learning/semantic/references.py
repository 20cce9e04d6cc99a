"""Split references into words, in languages with or without spaces."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex

from transect.language.segmenting import word_segmenter
from transect.language.words import WORD

Span = tuple[int, int]

_WORD_OR_SIGN = regex.compile(rf"{WORD.pattern}|\S")
_LATIN = regex.compile(r"[A-Za-z]{2}")


class Reference(NamedTuple):
    text: str
    words: list[str]
    spans: list[Span]


class Spelling:
    def __init__(self, language: str, spaces: bool) -> None:
        self.spaces = spaces
        self._cut = (None if spaces else word_segmenter(language)) or _WORD_OR_SIGN.findall
        self.is_one_word = cache(lambda text: len(self._cut(text)) == 1)

    def read(self, text: str) -> Reference:
        if self.spaces:  # the engine capitalises a sentence by itself
            text = regex.sub(r"^\P{L}*\p{Lu}(?!\p{Lu})", lambda first: first[0].lower(), text)
        words, spans, end = self._cut(text), [], 0
        for word in words:
            start = text.find(word, end)
            spans.append((start, end := start + len(word)))
        return Reference(text, words, spans)

    def places(self, piece: str, text: str) -> Iterator[Span]:
        """Where a piece of output stands in a text. With spaces, only as whole words."""
        start = text.find(piece)
        while start >= 0:
            end = start + len(piece)
            is_inside = (text[start - 1 : start].isalnum() and piece[0].isalnum()) or (
                text[end : end + 1].isalnum() and piece[-1].isalnum()
            )
            if not (self.spaces and is_inside):
                yield start, end
            start = text.find(piece, start + 1)

    def is_wording(self, gloss: str) -> bool:
        """In an unspaced script, Latin letters mark a remark such as feed的过去式."""
        return self.spaces or not _LATIN.search(gloss)
