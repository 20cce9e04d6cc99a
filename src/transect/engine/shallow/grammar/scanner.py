"""The words and signs of a grammar's source, read as the parser asks for them."""

import re
from bisect import bisect_right
from pathlib import Path

from transect.errors import InputError

_SPACE = re.compile(r"(?:\s+|#[^\n]*)*")
_WORD = re.compile(r"(?:\\.|[^\s\\#();])+")
_TAG = re.compile(r'(?:\^?(?:VSTR:)?"(?:\\.|[^\\"\n])*"|(?!"))(?:\\.|[^\s\\);])*')


class Scanner:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.position = self.end = self.start = 0
        """The next token's start; and the end and start of the last one taken."""
        self._advance(0)

    def _advance(self, end: int) -> None:
        self.start, self.end = self.position, end
        self.position = _SPACE.match(self.text, end).end()  # type: ignore[union-attr]

    @property
    def next_char(self) -> str:
        return self.text[self.position : self.position + 1]

    def place(self, position: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, position)
        return line, position - self._line_starts[line - 1] + 1

    def error(self, cause: str, position: int | None = None) -> InputError:
        """By default, about the last token taken."""
        return InputError(
            self.path, cause, *self.place(self.start if position is None else position)
        )

    def unexpected(self, wanted: str) -> InputError:
        found = self.peek() or self.next_char
        if not found:
            return self.error(f"the file ends where {wanted} should come.")
        return self.error(f'"{found[:40]}" stands where {wanted} should come.', self.position)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self._advance(found.end())
        return found

    def peek(self) -> str:
        found = _WORD.match(self.text, self.position)
        return found[0] if found else ""

    def word(self, wanted: str) -> str:
        if found := self.match(_WORD):
            return found[0]
        raise self.unexpected(wanted)

    def tag(self) -> str:
        if self.next_char == "(" or not self.next_char or self.next_char in ");":
            raise self.unexpected("a tag")
        if found := self.match(_TAG):
            if found[0]:
                return found[0]
            raise self.unexpected("a tag")
        raise self.error("this quotation mark is not closed on its line.", self.position)

    def take(self, sign: str) -> bool:
        if is_next := self.text.startswith(sign, self.position):
            self._advance(self.position + len(sign))
        return is_next

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(f'"{sign}"')

    def keyword(self, *keywords: str) -> str:
        """The next word in capitals if it is one of these, and otherwise nothing."""
        word = self.peek().upper()
        return word if word in keywords and self.match(_WORD) else ""

    def on_same_line(self) -> bool:
        return "\n" not in self.text[self.end : self.position] and bool(self.next_char)
