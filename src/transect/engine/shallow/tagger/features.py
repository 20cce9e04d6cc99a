"""A perceptron model's feature programs, worked out once into what each reads from which word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

SURFACE, LEMMA, COARSE_TAG, COARSE_TAGS = "surface", "lemma", "coarse tag", "coarse tags"

_ADD, _PUSH = 4, 6
_LOOP, _BODY, _END_BODY = 17, 18, 19
_SHARED, _SLOT = 20, 21
_UNIT, _UNIT_AND_PIECE = 24, 26
_GET_PIECE, _GET_SURFACE, _GET_LEMMA, _GET_COARSE_TAG, _GET_PIECES = 31, 32, 33, 34, 44
_SLICE, _JOIN, _APPEND = 53, 58, 60
_OPERANDS = {_PUSH: 1, _BODY: 2, _END_BODY: 1, _SHARED: 1, _SLOT: 1, _SLICE: 2, _JOIN: 1}
_FULL_STOP = 255


class UnknownProgramError(Exception):
    """The model computes something that only `apertium-tagger` can."""


class Term(NamedTuple):
    """One string in a feature's key."""

    reads: str
    """A unit's surface, the current piece's lemma or coarse tag, or a unit's coarse tags."""
    offset: int = 0
    """Of that unit from the current one."""
    separator: bytes = b""
    slices: tuple[tuple[int, int | None], ...] = ()


class _Value(NamedTuple):
    """Anything else on the stack. It is relative to the current unit or piece."""

    kind: str
    number: int = 0


def read_features(
    programs: Sequence[bytes], shared: Sequence[bytes], constants: Sequence[bytes]
) -> list[list[Term]]:
    values: list[Term | _Value] = []
    for program in shared:
        values += _run(program, values, constants)[0][-1:]
    features = [_run(program, values, constants)[1] for program in programs]
    if not all(features):
        raise UnknownProgramError
    return features


def scored_piece(guard: bytes) -> int | None:
    """The one piece of an analysis that the guard lets score, or None for all."""
    match list(guard):
        case []:
            return None
        case [25, 6, piece, 11]:  # the piece's index equals a number
            return piece
    raise UnknownProgramError


def _instructions(program: bytes) -> Iterator[tuple[int, list[int]]]:
    codes = iter(program)
    for code in codes:
        yield code, [next(codes, 0) for _ in range(_OPERANDS.get(code, 0))]


def _signed(byte: int) -> int:
    return byte - 256 if byte > 127 else byte


def _run(
    program: bytes, shared: Sequence[Term | _Value], constants: Sequence[bytes]
) -> tuple[list[Term | _Value], list[Term]]:
    """Run the program on descriptions in place of values. Return its stack and its key."""
    stack: list[Term | _Value] = []
    key: list[Term] = []
    looped = 0
    for code, operands in _instructions(program):
        top = stack[-1] if stack else None
        kind, number = top if isinstance(top, _Value) else ("", 0)
        below = stack[-2] if len(stack) > 1 else None
        if code == _PUSH:
            stack.append(_Value("number", _signed(operands[0])))
        elif code == _SHARED and operands[0] < len(shared):
            stack.append(shared[operands[0]])
        elif code == _UNIT:
            stack.append(_Value("unit index"))
        elif code == _UNIT_AND_PIECE:
            stack += _Value("unit index"), _Value("piece index")
        elif code == _ADD and kind == "number" and isinstance(below, _Value):
            stack[-2:] = [_Value(below.kind, below.number + number)]
        elif code == _GET_PIECE and stack[-2:] == [("unit index", 0), ("piece index", 0)]:
            stack[-2:] = [_Value("piece")]
        elif code == _GET_SURFACE and kind == "unit index":
            stack[-1] = Term(SURFACE, number)
        elif code == _GET_PIECES and kind == "unit index" and number <= 0:
            stack[-1] = _Value("pieces", number)
        elif code in (_GET_LEMMA, _GET_COARSE_TAG) and kind == "piece":
            stack[-1] = Term(LEMMA if code == _GET_LEMMA else COARSE_TAG)
        elif code == _LOOP and kind == "pieces":
            looped = number
            stack.pop()
        elif code == _SLOT:
            stack.append(_Value("each piece", looped))
        elif code == _GET_COARSE_TAG and kind == "each piece":
            stack[-1] = _Value("each coarse tag", number)
        elif code == _BODY or (code == _END_BODY and kind == "each coarse tag"):
            continue
        elif code == _JOIN and kind == "each coarse tag":
            separators = {**dict(enumerate(constants)), _FULL_STOP: b"."}
            if operands[0] not in separators:
                raise UnknownProgramError
            stack[-1] = Term(COARSE_TAGS, number, separators[operands[0]])
        elif code == _SLICE and isinstance(top, Term):
            start, stop = map(_signed, operands)
            stack[-1] = top._replace(slices=(*top.slices, (start, stop or None)))
        elif code == _APPEND and isinstance(top, Term):
            key.append(top)
            stack.pop()
        else:
            raise UnknownProgramError
    return stack, key
