"""The tokens that both sides of a rule share, and the error for one that is out of place."""

import re

STRING = r'"(?:[^"\\]|\\["\\])*+"'
TEXT = r'[^\s"#()\[\]{}@+!:>^=$*~|][^\s"#()\[\]{}@=]*+'
LITERAL = f"{STRING}|{TEXT}"
MARK = r"@[a-z][a-z-]*+|\+[A-Z]\w*=\w++|\+[a-z][a-z0-9]*+(?:-[a-z0-9]++)*+"
RELATION = r":[a-z]++(?::[a-z]++)?+"
A_TRANSLATION = 'a translation ("" for none)'

_CULPRIT = re.compile(rf"\s*({STRING}|->|\w+|[^#\s]|)")
_MEANINGFUL = re.compile(rf'{STRING}|#.*|[^\s"#=()\[\]{{}}]+|\S')


class LineError(Exception):
    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause)
        self.offset = offset
        """From the start of the line, counting from 0."""


def unexpected(line: str, offset: int, wanted: str) -> LineError:
    found = _CULPRIT.match(line, offset)
    assert found
    if not found[1]:
        return LineError(f"the line ends too soon. Expected {wanted}.", len(line.rstrip()))
    if found[1] == '"':
        return LineError('`"` is never closed.', found.start(1))
    return LineError(f"`{found[1]}` cannot stand here. Expected {wanted}.", found.start(1))


def unquoted(token: str) -> str:
    if token[0] != '"':
        return token
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if "\\" in token else token[1:-1]


def without_layout(line: str) -> str:
    """The same text however the line is spaced, and whatever its comment."""
    tokens = _MEANINGFUL.findall(line)
    return " ".join(tokens[:-1] if tokens[-1][0] == "#" else tokens)
