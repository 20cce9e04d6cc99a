"""Parse one line of the rule language, which docs/semantic.md explains."""

import re
from functools import lru_cache

from transect.engine.semantic.pattern_parser import PatternParser
from transect.engine.semantic.result_parser import ResultParser
from transect.engine.semantic.statements import HEADWORD, Pattern, Statement
from transect.engine.semantic.tokens import LITERAL, STRING, LineError, unexpected, unquoted

_ANY_WORD = Pattern(())
_MOST_BRACKETS = 50
_REMEMBERED_LINES = 1 << 16
_DIRECTIVE = re.compile(r"\s*%([a-z]+)")
_SHAPES = re.compile(rf"\s*({STRING})?\s*({STRING})?\s*")
_SPELLING = re.compile(rf"\s*({LITERAL})\s*({LITERAL})\s*=\s*({LITERAL})\s*(?:#.*)?")


@lru_cache(_REMEMBERED_LINES)
def parse_line(line: str) -> Statement:
    if len(line) > _MOST_BRACKETS and sum(map(line.count, "([{")) > _MOST_BRACKETS:
        raise LineError(f"a rule may have {_MOST_BRACKETS} brackets at most.", 0)
    if directive := _DIRECTIVE.match(line):
        return _directive(line, directive[1], directive.end())
    left = PatternParser(line)
    right = ResultParser(line, len(line) - len(left.right_side))
    if right.named:
        _check_variables(right, left.bound, left.movable)
    return Statement(left.pattern, right.translation, right.head, right.effects)


def directive_name(line: str) -> str | None:
    directive = _DIRECTIVE.match(line)
    return directive[1] if directive else None


def _directive(line: str, name: str, start: int) -> Statement:
    if name == "derive":
        return _derivation(line, start)
    if name != "spell":
        return Statement(_ANY_WORD, arguments=tuple(line[start:].partition("#")[0].split()))
    if spelling := _SPELLING.fullmatch(line, start):
        return Statement(_ANY_WORD, arguments=tuple(map(unquoted, spelling.groups())))
    raise LineError("%spell takes two pieces and their spelling, as in %spell de el = del.", 0)


def _derivation(line: str, start: int) -> Statement:
    shapes = _SHAPES.match(line, start)
    assert shapes
    if not (shapes[1] and line.startswith("=", shapes.end())):
        raise unexpected(line, shapes.end(), "`=`" if shapes[1] else "a shape in quotes")
    for group in (1, 2):
        if shapes[group] and shapes[group].count("*") != 1:
            raise LineError('a shape has one `*` for the stem, as in "*ly".', shapes.start(group))
    right = ResultParser(line, shapes.end())
    _check_variables(right, "", "")
    arguments = tuple(unquoted(shape).lower() for shape in shapes.groups("*"))
    return Statement(_ANY_WORD, right.translation, right.head, right.effects, arguments)


def _check_variables(right: ResultParser, bound: str, movable: str) -> None:
    for variable, offset in right.named:
        if variable not in bound and variable != HEADWORD:
            cause = "is not in the pattern. If it is text, put it in quotes"
            raise LineError(f"the variable {variable} {cause}.", offset)
    placed = ""
    for variable, offset in right.placed:
        if variable not in movable:
            cause = "must be inside [ ] to be part of a translation"
            raise LineError(f"the variable {variable} {cause}.", offset)
        if variable in placed:
            raise LineError(f"the variable {variable} is placed twice.", offset)
        placed += variable
