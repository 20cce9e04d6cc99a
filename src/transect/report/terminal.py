"""Tables for a terminal or a log. Users' text is never markup, and a number is never cut short."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LONGEST_RULE = 100  # a longer one would wrap


def printable(text: str) -> str:
    """The text on one line, with nothing that could command the terminal."""
    return _CONTROL.sub(" ", text)


def text_table(headings: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> str:
    """Columns under a rule. `align` has `<` or `>` for each column; the default is `<`."""
    lines = [[printable(str(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * min(width, _LONGEST_RULE) for width in widths])
    sides = align.ljust(len(widths), "<")
    return "\n".join(
        "  ".join(_pad(*cell) for cell in zip(line, widths, sides, strict=True)).rstrip()
        for line in lines
    )


def _pad(text: str, width: int, side: str) -> str:
    padding = " " * (width - _width(text))
    return text + padding if side == "<" else padding + text


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )
