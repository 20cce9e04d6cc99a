"""Parse the right side of a rule.

result = "=" piece+ effect* | "->" effect+
piece  = "*"? "~"? (TEXT | STRING | VARIABLE | SCALED | ATTRIBUTE | SOURCE)
effect = "!"? MARK | RELATION | ">" SLOT | "^" VARIABLE | NAME "=" (TEXT | STRING)
       | SLOT "(" piece+ ")" | VARIABLE "{" effect* "}"
"""

import re
from sys import intern

from transect.engine.semantic.statements import HEADWORD, PARTS_OF_SPEECH, READ_AS, Effect, Piece
from transect.engine.semantic.tokens import (
    A_TRANSLATION,
    LITERAL,
    MARK,
    RELATION,
    LineError,
    unexpected,
    unquoted,
)

_NAME = "[a-z][a-z-]*+"
_PIECE = re.compile(
    rf"\s*+(\*)?\s*+(~)?\s*+(?![A-Z]\{{|{_NAME}[=(])"
    r"(?:(?P<scaled>[A-Z_]\*\d+(?:\.\d+)?)|(?P<variable>[A-Z](?![\w'-]))"
    rf"|(?P<source>_[A-Z]?(?!\w))|\$(?P<attribute>{_NAME})|(?P<text>{LITERAL}))"
)
_EFFECT = re.compile(
    rf"\s*+(?:(?P<add>{MARK})|!\s*+(?P<remove>{MARK})|(?P<relation>{RELATION})|>(?P<place>{_NAME})"
    rf"|\^(?P<attach>[A-Z_])|(?P<set>{_NAME})=|(?P<fill>{_NAME})\(|(?P<target>[A-Z])\{{)"
)
_VALUE = re.compile(rf"\s*+({LITERAL})")
_AN_EFFECT = "an effect, such as @class or >slot"


class ResultParser:
    __slots__ = ("_at", "_line", "effects", "head", "named", "placed", "translation")

    def __init__(self, line: str, start: int) -> None:
        """`start` is where the `=` or `->` is."""
        self._line = line
        self.named: list[tuple[str, int]] = []
        """Each variable that is used, with its offset."""
        self.placed: list[tuple[str, int]] = []
        """Those whose phrase is moved."""
        self.translation: tuple[Piece, ...] | None = None
        self.head = 0
        if line[start] == "=":
            self._at = start + 1
            self.translation, stars = self._pieces()
            self.head = _head(self.translation, stars)
        else:
            self._at = start + 2
            if not _EFFECT.match(line, self._at):
                raise unexpected(line, self._at, _AN_EFFECT)
        self.effects = tuple(self._effects(HEADWORD))
        if line[self._at :].lstrip()[:1] not in ("", "#"):
            raise unexpected(line, self._at, f"{_AN_EFFECT}. Text may go in quotes")

    def _pieces(self) -> tuple[tuple[Piece, ...], list[tuple[int, int]]]:
        """Also the place and offset of each `*`."""
        pieces: list[Piece] = []
        stars = []
        while found := _PIECE.match(self._line, self._at):
            self._at = found.end()
            if found[1]:
                stars.append((len(pieces), found.start(1)))
            pieces.append(self._piece(found))
        if not pieces:
            raise unexpected(self._line, self._at, A_TRANSLATION)
        return tuple(pieces), stars

    def _piece(self, found: re.Match[str]) -> Piece:
        kind = str(found.lastgroup)
        token, glued = found[kind], bool(found[2])
        if kind in ("text", "attribute"):
            return Piece(kind, unquoted(token), glued)
        variable, factor = (token[0], token[2:]) if kind == "scaled" else (token[-1], "")
        use = variable, found.start(kind)
        self.named.append(use)
        if kind == "source" or variable == HEADWORD:
            return Piece("source", variable, glued, factor)
        self.placed.append(use)
        return Piece("variable", variable, glued, factor)

    def _effects(self, target: str) -> list[Effect]:
        effects = []
        while found := _EFFECT.match(self._line, self._at):
            self._at, kind = found.end(), str(found.lastgroup)
            name = intern(found[kind])
            pieces: tuple[Piece, ...] = ()
            if kind == "target":
                inner = self._effects(name if target == HEADWORD else target)
                self._close("}")
                if inner and target == HEADWORD:
                    self.named.append((name, found.start(kind)))
                effects += inner
                continue
            if kind == "set":
                pieces = (Piece("text", self._value(name)),)
            elif kind == "fill":
                pieces = self._pieces()[0]
                self._close(")")
            elif kind == "attach":
                self.named.append((name, found.start(kind) - 1))
            effects.append(Effect(kind, name, pieces, target))
        return effects

    def _value(self, attribute: str) -> str:
        found = _VALUE.match(self._line, self._at)
        if found is None:
            raise unexpected(self._line, self._at, 'a value ("" for none)')
        if attribute == READ_AS and found[1] not in PARTS_OF_SPEECH:
            raise LineError(f"{READ_AS} takes a part of speech, such as VERB.", found.start(1))
        self._at = found.end()
        return unquoted(found[1])

    def _close(self, bracket: str) -> None:
        rest = self._line[self._at :].lstrip()
        if not rest.startswith(bracket):
            raise unexpected(self._line, self._at, f"`{bracket}`")
        self._at = len(self._line) - len(rest) + 1


def _head(translation: tuple[Piece, ...], stars: list[tuple[int, int]]) -> int:
    if len(stars) > 1:
        raise LineError("only one piece of a translation can have `*`.", stars[1][1])
    if stars:
        return stars[0][0]
    for place, piece in enumerate(translation):
        if piece.kind != "variable" or piece.factor:
            return place
    return 0
