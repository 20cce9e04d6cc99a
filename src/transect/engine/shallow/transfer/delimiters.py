"""Streams in which rules wrote a `^` or `$` of their own, as `apertium-transfer` reads them."""

import re

from transect.engine.shallow.stream import SUPERBLANK, Stream, write_stream

_PIECE = re.compile(rf"((?:[^\\^$\[]++|\\.|{SUPERBLANK}|\[)*+)([$^])", re.S)


def recut(stream: Stream) -> Stream:
    """Delimiters are never paired: what ends in `^` is a blank, and what ends in `$` a unit.

    An empty unit, which no rule matches, keeps apart two blanks or two units in a row.
    """
    joined = "".join(stream)
    if "^" not in joined and "$" not in joined:
        return stream
    text, position = write_stream(stream), 0
    cut: Stream = []
    while found := _PIECE.match(text, position):
        _append(cut, found[1], is_unit=found[2] == "$")
        position = found.end()
    _append(cut, text[position:], is_unit=False)
    return cut


def _append(stream: Stream, piece: str, *, is_unit: bool) -> None:
    if is_unit and not len(stream) % 2:
        stream += ("", "", "") if stream else ("",)
    elif not is_unit and len(stream) % 2:
        stream.append("")
    stream.append(piece)
