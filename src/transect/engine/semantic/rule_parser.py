"""Parsing one line of the rule language."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from transect.engine.semantic.statements import (
    FORM,
    HEADWORD,
    PARTS_OF_SPEECH,
    READ_AS,
    Effect,
    Pattern,
    Piece,
    Statement,
    Test,
    is_word,
)

_ANY_WORD = Pattern([])
_DEEPEST_PATTERN = 50
_EXPECTED = {
    "WORD": "a word",
    "TEXT": 'a translation ("" for none)',
    "MARK": "a class or feature",
    "EQUAL": "`=`",
    "RSQB": "`]`",
    "RPAR": "`)`",
    "RBRACE": "`}`",
    "COMMA": "`,`",
    "STRING": "text in quotes",
}


class LineError(Exception):
    def __init__(self, cause: str, column: int | None) -> None:
        super().__init__(cause)
        self.column = column or 1


def parse_line(line: str) -> tuple[str, Statement]:
    """The line's kind (`entry`, `rule` or a directive's name) and what it says."""
    if line.count("(") + line.count("[") > _DEEPEST_PATTERN:
        raise LineError(f"a rule may have {_DEEPEST_PATTERN} brackets at most.", 1)
    try:
        parsed: Any = _parser().parse(line)
    except UnexpectedInput as error:
        raise _explain(error, line) from None
    kind, statement = parsed
    return kind, statement


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("rules.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Builder())


def _explain(error: UnexpectedInput, line: str) -> LineError:
    if not isinstance(error, UnexpectedToken):
        mark = line[error.column - 1]
        advice = "is never closed" if mark == '"' else "cannot stand here. Text may go in quotes"
        return LineError(f"`{mark}` {advice}.", error.column)
    ended = error.token.type == "$END"
    if error.token.startswith('"') and error.token.type != "STRING":
        return LineError('`"` is never closed.', error.column)
    wanted = [name for kind, name in _EXPECTED.items() if kind in (error.accepts or ())]
    found = "the line ends too soon" if ended else f"`{error.token}` cannot stand here"
    advice = f" Expected {' or '.join(wanted)}." if wanted else ""
    return LineError(f"{found}.{advice}", len(line.rstrip()) + 1 if ended else error.column)


def _unquoted(token: Token) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token.type == "STRING" else str(token)


def _variable(token: Token, name: str) -> Token:
    """Tokens are equal only if their types are."""
    return token.update("VARIABLE", name)


def _mark(token: Token) -> str:
    if token.type not in ("WORD", "STRING"):
        return str(token)
    word = " ".join(_unquoted(token).replace("’", "'").split())
    if not word:
        raise LineError("a pattern cannot name an empty word.", token.column)
    is_tag = word[0].isupper() and word.isupper()
    is_bare = token.type == "WORD" and (is_tag or word == word.lower())
    return token.update(value=word) if is_bare else FORM + word


def _is_lemma(mark: str) -> bool:
    return is_word(mark) and mark[0] != FORM


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """Variables and lemmas stay tokens, which know their column, until the rule is checked."""

    def test(self, *tokens: Token) -> Test:
        return Test(tokens[0].type != "NOT", [_mark(t) for t in tokens if t.type != "NOT"])

    def parts(self, *items: Any) -> Sequence[Any]:
        return items

    context = pieces = parts

    def pattern(self, *items: Any) -> Pattern:
        *tests, parts, context = items
        variable = tests.pop(0) if isinstance(tests[0], Token) else ""
        lemmas = [t.marks for t in tests if t.wanted and all(map(_is_lemma, t.marks))]
        if len(lemmas) > 1 and set(lemmas[0]).isdisjoint(lemmas[1]):
            first, second = lemmas[0][0], lemmas[1][0]
            remedy = f'Put a run of words in quotes: "{first} {second}"'
            if second.upper() in PARTS_OF_SPEECH:
                remedy = f"Write the part of speech as {second.upper()}"
            cause = f"no word is both `{first}` and `{second}`. {remedy}."
            raise LineError(cause, getattr(second, "column", 1))
        return Pattern(tests, variable, parts, context)

    def condition(self, *items: Any) -> Pattern:
        signs: Sequence[Token] = items[:-1]
        pattern: Pattern = items[-1]
        axis = next((str(sign) for sign in signs if sign.type == "AXIS"), "")
        return pattern._replace(axis=axis, absent=any(sign.type == "ABSENT" for sign in signs))

    def any_word(self, *items: Any) -> Pattern:
        return self.condition(*items[:-2], Pattern([], "", *items[-2:]))

    def piece(self, *tokens: Token) -> tuple[Piece, Token | None]:
        *signs, token = tokens
        glued = any(sign.type == "GLUE" for sign in signs)
        if token.type == "SCALED" and token[0] == HEADWORD:
            piece = Piece("source", HEADWORD, glued, token[2:])
        elif token.type in ("VARIABLE", "SCALED"):
            piece = Piece("variable", _variable(token, token[0]), glued, token[2:])
        elif token.type == "SOURCE":
            piece = Piece("source", _variable(token, token[-1]), glued)
        elif token.type == "ATTRIBUTE":
            piece = Piece("attribute", token[1:], glued)
        else:
            piece = Piece("text", _unquoted(token), glued)
        return piece, next((sign for sign in signs if sign.type == "HEAD"), None)

    def effects(self, *groups: list[Effect]) -> list[Effect]:
        return [effect for group in groups for effect in group]

    def mark(self, *tokens: Token) -> list[Effect]:
        return [Effect("add" if len(tokens) == 1 else "remove", str(tokens[-1]))]

    def relation(self, token: Token) -> list[Effect]:
        return [Effect("relation", str(token))]

    def place(self, token: Token) -> list[Effect]:
        return [Effect("place", token[1:])]

    def attach(self, token: Token) -> list[Effect]:
        return [Effect("attach", _variable(token, token[1:]))]

    def setting(self, name: Token, value: Token) -> list[Effect]:
        if name[:-1] == READ_AS and value not in PARTS_OF_SPEECH:
            raise LineError(f"{READ_AS} takes a part of speech, such as VERB.", value.column)
        return [Effect("set", name[:-1], [Piece("text", _unquoted(value))])]

    def fill(self, slot: Token, pieces: Sequence[tuple[Piece, Token | None]]) -> list[Effect]:
        return [Effect("fill", slot[:-1], [piece for piece, _ in pieces])]

    def targeted(self, target: Token, effects: list[Effect]) -> list[Effect]:
        return [effect._replace(target=_variable(target, target[0])) for effect in effects]

    def translating(
        self, pattern: Pattern, pieces: Sequence[tuple[Piece, Token | None]], effects: list[Effect]
    ) -> tuple[str, Statement]:
        stars = [(place, star) for place, (_, star) in enumerate(pieces) if star]
        if len(stars) > 1:
            raise LineError("only one piece of a translation can have `*`.", stars[1][1].column)
        translation = [piece for piece, _ in pieces]
        written = (i for i, p in enumerate(translation) if p.kind != "variable" or p.factor)
        head = stars[0][0] if stars else next(written, 0)
        return _checked(Statement(pattern, translation, head, effects))

    def acting(
        self, pattern: Pattern, first: list[Effect], others: list[Effect]
    ) -> tuple[str, Statement]:
        return _checked(Statement(pattern, effects=first + others))

    def directive(self, name: Token, *arguments: Token) -> tuple[str, Statement]:
        return name[1:], Statement(_ANY_WORD, arguments=[str(each) for each in arguments])

    def derive(self, *items: Any) -> tuple[str, Statement]:
        *shapes, pieces, effects = items
        for shape in shapes:
            if shape.count("*") != 1:
                raise LineError('a shape has one `*` for the stem, as in "*ly".', shape.column)
        written, stem = [*map(_unquoted, shapes), "*"][:2]
        statement = self.translating(_ANY_WORD, pieces, effects)[1]
        return "derive", statement._replace(arguments=[written.lower(), stem.lower()])

    def spell(self, *texts: Token) -> tuple[str, Statement]:
        return "spell", Statement(_ANY_WORD, arguments=[_unquoted(text) for text in texts])


def _checked(statement: Statement) -> tuple[str, Statement]:
    pattern, effects = statement.pattern, statement.effects
    bound = [HEADWORD]
    for node in pattern.walk(present_only=True):
        if node.variable in bound:
            raise _misuse(node.variable, "names two words")
        bound += [node.variable] if node.variable else []
    pieces = [*(statement.translation or ()), *(p for effect in effects for p in effect.pieces)]
    placed = [piece.value for piece in pieces if piece.kind == "variable"]
    attached = [effect.name for effect in effects if effect.kind == "attach"]
    copied = [piece.value for piece in pieces if piece.kind == "source"]
    for variable in (*placed, *attached, *copied, *(effect.target for effect in effects)):
        if variable not in bound:
            raise _misuse(variable, "is not in the pattern. If it is text, put it in quotes")
    movable = _variables_among_parts(pattern)
    for place, variable in enumerate(placed):
        if variable not in movable:
            raise _misuse(variable, "must be inside [ ] to be part of a translation")
        if variable in placed[:place]:
            raise _misuse(variable, "is placed twice")
    return "entry" if _is_entry(statement) else "rule", statement


def _variables_among_parts(pattern: Pattern) -> list[str]:
    return [
        name for part in pattern.parts for name in (part.variable, *_variables_among_parts(part))
    ]


def _misuse(variable: str, cause: str) -> LineError:
    return LineError(f"the variable {variable} {cause}.", getattr(variable, "column", 1))


def _is_entry(statement: Statement) -> bool:
    """One word or run of words, and at most its part of speech."""
    pattern = statement.pattern
    if pattern.variable or pattern.parts or pattern.context or not pattern.tests:
        return False
    word, *others = pattern.tests
    if len(pattern.words) != 1 or word.marks != pattern.words or len(others) > 1:
        return False
    return all(t.wanted and len(t.marks) == 1 and t.marks[0] in PARTS_OF_SPEECH for t in others)
