"""Some of a pair's stages, with Apertium's stream format going in or coming out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat, reformat
from transect.engine.shallow.stage_table import numbered
from transect.engine.shallow.stream import SUPERBLANK, parse_stream, write_stream
from transect.errors import InputError, TransectError

FIRST, LAST = "deformat", "reformat"

_UNIT = rf"\^(?:[^\\^${{]++|\\.)*+(?:\{{(?:[^\\}}\[]++|\\.|{SUPERBLANK})*+\}})?\$"
_WELL_FORMED = re.compile(rf"(?:[^\\^$\[]++|\\.|{SUPERBLANK}|{_UNIT})*+")
_OPEN_SUPERBLANK = re.compile(r"\[(?:[^\\\]]++|\\.)*+")


@dataclass(frozen=True)
class StageRange:
    """The stages from `first` to `last`, both included."""

    pair: ShallowPair
    first: str = FIRST
    last: str = LAST
    marks: bool = False
    null_flush: bool = False

    def __post_init__(self) -> None:
        if self._position(self.first) > self._position(self.last):
            raise TransectError(f"{self.last} comes before {self.first}: {', '.join(self._names)}.")

    @property
    def _names(self) -> list[str]:
        return [FIRST, *self.pair.stage_names, LAST]

    def _position(self, name: str) -> int:
        """A stage also goes by its program's name, as `cg-proc` or `cg-proc-2`."""
        if name in self._names:
            return self._names.index(name)
        programs = numbered([command.program for command in self.pair.mode.commands])
        if name in programs and not name.startswith("lt-proc"):  # which runs most stages
            return programs.index(name) + 1
        raise TransectError(
            f"{self.pair.name} has no stage {name!r}. Its stages are: {', '.join(self._names)}."
        )

    def __call__(self, segments: list[str]) -> list[str]:
        """Plain lines, or else what `stream_pieces` gives. Each result has its line end."""
        span = slice(max(0, self._position(self.first) - 1), self._position(self.last))
        read = deformat if self.first == FIRST else parse_stream
        streams = self.pair.run(map(read, segments), self.marks, span)
        if self.last == LAST:
            return [reformat(stream) + "\n" for stream in streams]
        return [write_stream(stream) + ("\0" if self.null_flush else "") for stream in streams]


def stream_pieces(batches: Iterable[list[str]], name: str) -> Iterator[list[str]]:
    """The lines of a stream as whole segments. A line usually ends inside a superblank.

    That superblank is closed here, and opened again on the next line.
    """
    number, in_superblank = 0, False
    for lines in batches:
        pieces = []
        for line in lines:
            number += 1
            carried = in_superblank
            if carried:
                line = f"[{line}".removeprefix("[]")
            *flushed, line = line.split("\0")
            for piece in filter(None, flushed):
                _check(piece, name, number, may_stay_open=False)
                pieces.append(piece + "\n")
            in_superblank = _check(line, name, number, may_stay_open=True)
            if line or not (carried or flushed):
                pieces.append(line + ("\n]" if in_superblank else "\n"))
        yield pieces


def _check(text: str, name: str, number: int, *, may_stay_open: bool) -> bool:
    """Whether the text ends inside a superblank."""
    end = _WELL_FORMED.match(text).end()  # type: ignore[union-attr]
    if end == len(text):
        return False
    if may_stay_open and _OPEN_SUPERBLANK.fullmatch(text, end):
        return True
    cause = {
        "^": "this unit has no closing $ on its line.",
        "$": "this $ closes no unit. As text it needs a backslash.",
        "[": "this superblank has no closing ].",
        "\\": "this backslash escapes nothing.",
    }[text[end]]
    raise InputError(name, f"not in Apertium's stream format: {cause}", number)
