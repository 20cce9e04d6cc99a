"""Parse the left side of a rule.

pattern   = (VARIABLE test* | test+) parts? context?
test      = "!"? atom ("|" atom)*
parts     = "[" pattern ("," pattern)* "]"
context   = "(" condition ("," condition)* ")"
condition = "~"? AXIS? pattern | "~"? AXIS parts? context?
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_uppercase
from sys import intern

from transect.engine.semantic.statements import (
    FORM,
    PARTS_OF_SPEECH,
    Pattern,
    Test,
    is_word,
)
from transect.engine.semantic.tokens import (
    MARK,
    RELATION,
    STRING,
    LineError,
    unexpected,
    unquoted,
)

_ATOM = rf"[^\W_](?:[\w'’$]++|-(?!>))*+|{STRING}|{MARK}|{RELATION}"
TEST = rf"(?:!\s*+)?+(?:{_ATOM})(?:\s*+\|\s*+(?:{_ATOM}))*+"
_ATOMS = re.compile(_ATOM)
_WHOLE_TEST = re.compile(TEST)
# The right side, or a comment, is the last token.
_TOKENS = re.compile(rf"\s*+([][(),]|{TEST}|(?:=|->|#).*|\.\.\.?|\^\^|\S)", re.DOTALL)
_AXES = frozenset(("...", "..", "^^", "^", "<", ">"))
_VARIABLES = frozenset(ascii_uppercase)
_A_TEST = "a word, class or feature"
_REMEMBERED_TESTS = 1 << 16


@lru_cache(_REMEMBERED_TESTS)
def read_test(token: str) -> Test | None:
    if token.replace("|", "").isalpha() and token.islower():  # the commonest kind
        return Test(True, tuple(map(intern, token.split("|"))))
    if not _WHOLE_TEST.fullmatch(token):
        return None
    marks = tuple(map(intern, map(_mark, _ATOMS.findall(token))))
    return None if FORM in marks else Test(token[0] != "!", marks)


def _mark(atom: str) -> str:
    if atom[0] in "@+:":
        return atom
    if atom[0] == '"':
        return FORM + " ".join(unquoted(atom).replace("’", "'").split())
    word = atom.replace("’", "'")
    is_tag = word[0].isupper() and word.isupper()
    return word if is_tag or word == word.lower() else FORM + word


@lru_cache(_REMEMBERED_TESTS)
def _names_lemmas(test: Test) -> bool:
    return test.wanted and all(is_word(mark) and mark[0] != FORM for mark in test.marks)


def needed_marks(line: str) -> list[Sequence[str]]:
    """Choices of marks. A sound rule matches only in a sentence with one of each.

    This costs a fraction of parsing, and rules out most of a common word's rules.
    """
    needs, depth, absent_at = [], 0, 0
    for token in _TOKENS.findall(line)[1:-1]:
        if token in "[(":
            depth += 1
        elif token in ",)]":
            absent_at = 0 if absent_at == depth else absent_at
            depth -= token != ","
        elif token == "~":
            absent_at = absent_at or depth
        elif absent_at or token in _VARIABLES:
            continue
        elif (test := read_test(token)) and test.wanted:
            needs.append(test.marks)
    return needs


class PatternParser:
    __slots__ = ("_at", "_line", "_tokens", "bound", "movable", "pattern", "right_side")

    def __init__(self, line: str) -> None:
        self._line, self._at = line, 0
        self._tokens: list[str] = [*_TOKENS.findall(line), ""]
        self.bound = ""
        """The variables that stand for a word once the pattern has matched."""
        self.movable = ""
        """Those among its parts."""
        self.pattern = self._pattern("", False, present=True, taken=None)
        self.right_side = self._tokens[self._at]
        if not self.right_side.startswith(("=", "->")):
            raise self._unexpected("`=` or `->`")

    def _pattern(self, axis: str, absent: bool, present: bool, taken: bool | None) -> Pattern:
        """`taken` is None for the headword, and true for a part that is in no context."""
        tokens, at, variable = self._tokens, self._at, ""
        if tokens[at] in _VARIABLES:
            variable = tokens[at]
            if present:
                self._bind(variable, bool(taken))
            at += 1
        first, tests, lemmas = at, [], 0
        while test := read_test(tokens[at]):
            tests.append(test)
            lemmas += _names_lemmas(test)
            at += 1
        self._at = at
        if not (tests or variable or axis):
            raise self._unexpected(_A_TEST)
        if lemmas > 1 and tokens[at][:1] not in ("", "#"):  # or else the `=` is what is wrong
            self._require_one_word(tests, first)
        parts = self._parts(present, taken is not False) if tokens[at] == "[" else ()
        context = self._context(present) if tokens[self._at] == "(" else ()
        return Pattern(tuple(tests), variable, parts, context, axis, absent)

    def _parts(self, present: bool, taken: bool) -> tuple[Pattern, ...]:
        parts: list[Pattern] = []
        while not parts or self._tokens[self._at] == ",":
            self._at += 1
            parts.append(self._pattern("", False, present, taken))
        self._close("]")
        return tuple(parts)

    def _context(self, present: bool) -> tuple[Pattern, ...]:
        tokens = self._tokens
        conditions: list[Pattern] = []
        while not conditions or tokens[self._at] == ",":
            absent = tokens[self._at + 1] == "~"
            at = self._at + 1 + absent
            axis = tokens[at] if tokens[at] in _AXES else ""
            self._at = at + 1 if axis else at
            conditions.append(self._pattern(axis, absent, present and not absent, False))
        self._close(")")
        return tuple(conditions)

    def _close(self, bracket: str) -> None:
        if self._tokens[self._at] != bracket:
            raise self._unexpected(f"`,` or `{bracket}`")
        self._at += 1

    def _bind(self, variable: str, movable: bool) -> None:
        if variable in self.bound:
            raise LineError(f"the variable {variable} names two words.", self._offset(self._at))
        self.bound += variable
        if movable:
            self.movable += variable

    def _require_one_word(self, tests: list[Test], start: int) -> None:
        one, other, *_ = (place for place, test in enumerate(tests) if _names_lemmas(test))
        if set(tests[one].marks).isdisjoint(tests[other].marks):
            first, second = tests[one].marks[0], tests[other].marks[0]
            remedy = f'Put a run of words in quotes: "{first} {second}"'
            if second.upper() in PARTS_OF_SPEECH:
                remedy = f"Write the part of speech as {second.upper()}"
            cause = f"no word is both `{first}` and `{second}`. {remedy}."
            raise LineError(cause, self._offset(start + other))

    def _unexpected(self, wanted: str) -> LineError:
        token, offset = self._tokens[self._at], self._offset(self._at)
        if _WHOLE_TEST.fullmatch(token) and not read_test(token):
            return LineError("a pattern cannot name an empty word.", offset)
        if token in ("!", "|"):  # what is missing comes after it
            return unexpected(self._line, offset + 1, _A_TEST)
        return unexpected(self._line, offset, wanted)

    def _offset(self, token: int) -> int:
        return [*(each.start(1) for each in _TOKENS.finditer(self._line)), len(self._line)][token]
