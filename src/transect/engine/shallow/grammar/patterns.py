"""A grammar's regular expressions, which are the user's and so run with a time limit."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from transect.engine.shallow.automaton import UnsoundFileError
from transect.engine.shallow.grammar.tags import BLANK_PATTERN, PATTERN, Tag
from transect.engine.shallow.memo import Memo

if TYPE_CHECKING:
    import regex

TIME_LIMIT_SECONDS = 2.0
_BACK_REFERENCE = re.compile(r"\\[1-9k]")


@lru_cache(maxsize=2048)
def compiled(expression: str) -> "regex.Pattern[str]":
    """Raises ValueError. Version 1 nests character classes and folds case as ICU does."""
    import regex

    try:
        return regex.compile(expression, regex.VERSION1)
    except regex.error as error:
        raise ValueError(str(error).partition(" at position")[0]) from None


def _expression(tag: Tag) -> str:
    return f"(?i:{tag.expression})" if tag.caseless else tag.expression


def has_groups(tag: Tag) -> bool:
    """Raises ValueError for a pattern that is not valid."""
    return tag.kind in (PATTERN, BLANK_PATTERN) and compiled(_expression(tag)).groups > 0


def captured(tag: Tag, text: str) -> tuple[str, ...] | None:
    """The pattern's groups, if it is found in the text."""
    try:
        found = compiled(_expression(tag)).search(text, timeout=TIME_LIMIT_SECONDS)
    except ValueError:  # a varstring has made it from the user's text
        return None
    except TimeoutError:
        raise UnsoundFileError(f"the pattern {tag} takes too long on {text[:60]}.") from None
    return tuple(group or "" for group in found.groups()) if found else None


class Patterns:
    """Many patterns tried in one call, since a call costs more than most patterns do."""

    def __init__(self, bits: Mapping[Tag, int]) -> None:
        self._bits = bits
        self._apart = [tag for tag in bits if _BACK_REFERENCE.search(tag.text)]
        together = [tag for tag in bits if tag not in self._apart]
        self._masks = [bits[tag] for tag in together]
        self._combined = None
        if together:
            self._combined = compiled("".join(map(_lookahead, together, range(len(together)))))
            numbers = self._combined.groupindex
            self._marks = (0, *(numbers[f"m{n}"] for n in range(len(together))))
        self._found: Memo[tuple[str | None, ...], int] = Memo(self._union)

    def matching(self, text: str) -> int:
        """The bits of the patterns that are found in the text."""
        bits, singly = 0, self._apart
        if self._combined:
            try:
                found = self._combined.match(text, None, None, False, False, TIME_LIMIT_SECONDS)
                bits = self._found[found.group(*self._marks)]  # type: ignore[union-attr]
            except TimeoutError:  # the slow one is then named
                singly = list(self._bits)
        for tag in singly:
            if captured(tag, text) is not None:
                bits |= self._bits[tag]
        return bits

    def _union(self, marks: tuple[str | None, ...]) -> int:
        bits = 0
        for mark, mask in zip(marks[1:], self._masks, strict=True):
            if mark is not None:
                bits |= mask
        return bits


def _lookahead(tag: Tag, number: int) -> str:
    anchored = tag.expression.startswith("^") and "|" not in tag.text
    skipping = "" if anchored else "(?s:.*?)"
    return f"(?:(?={skipping}(?:{_expression(tag)}))(?P<m{number}>)|)"
