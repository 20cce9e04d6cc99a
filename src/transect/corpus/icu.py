"""ICU MessageFormat: `{count, plural, one {# file} other {# files}}`."""

import re
from dataclasses import dataclass, field

CHOICE_TYPES = ("plural", "select", "selectordinal")
PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_SIMPLE_TYPES = ("number", "date", "time", "spellout", "ordinal", "duration", "list", "choice")
_DEEPEST = 20

CHOICE = re.compile(rf"\{{\s*\w+\s*,\s*(?:{'|'.join(CHOICE_TYPES)})\s*,")
"""A text that has this is an ICU message."""
_BRACE = re.compile(r"'\{[^']*'|\{\{[^{}]*\}\}(?=[^}]|\}\s*[\w=}])|[{}]")
_HEAD = re.compile(r"\{\s*([^\s{},]+)\s*(?:,\s*([^\s{},]+)\s*)?")
_STYLE = re.compile(r"(?:,[^{}]*)?\}")
_OFFSET = re.compile(r",\s*(?:offset:\s*\d+)?")
_SELECTOR = re.compile(r"\s*([^\s{}]+)\s*\{")
_END = re.compile(r"\s*\}")


class MessageSyntaxError(ValueError):
    def __init__(self, cause: str, start: int, end: int) -> None:
        super().__init__(cause)
        self.start, self.end = start, end


@dataclass
class Argument:
    name: str
    type: str | None
    start: int
    end: int
    """Of the whole argument if it is simple, and of `{name, type` if it has branches."""
    branches: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Where each selector's text lies."""


def parse_message(text: str) -> list[Argument]:
    """Every argument, nested ones included, in the order in which they open."""
    arguments: list[Argument] = []
    end = _parse_text(text, 0, arguments, 0)
    if end < len(text):
        raise MessageSyntaxError("a “}” closes nothing", end, end + 1)
    return arguments


def _parse_text(text: str, at: int, arguments: list[Argument], depth: int) -> int:
    """Read up to the brace that closes this text, or to the end."""
    while brace := _BRACE.search(text, at):
        if brace[0] == "}":
            return brace.start()
        if brace[0] == "{":
            at = _parse_argument(text, brace.start(), arguments, depth)
            continue
        at = brace.end()
        if brace[0].startswith("{{"):  # Angular's interpolation
            arguments.append(Argument(brace[0].strip("{} "), None, *brace.span()))
    return len(text)


def _parse_argument(text: str, start: int, arguments: list[Argument], depth: int) -> int:
    head = _HEAD.match(text, start)
    if not head or depth > _DEEPEST:
        raise MessageSyntaxError("a “{” opens no argument", start, start + 1)
    name, kind = head.groups()
    argument = Argument(name, kind, start, head.end())
    arguments.append(argument)
    if kind is not None and kind not in (*CHOICE_TYPES, *_SIMPLE_TYPES):
        raise MessageSyntaxError(f"“{kind}” is not one of its keywords", *head.span(2))
    if kind not in CHOICE_TYPES:
        if not (style := _STYLE.match(text, head.end())):
            raise MessageSyntaxError(f"“{{{name}” is not closed", *head.span())
        argument.end = style.end()
        return style.end()
    if not (offset := _OFFSET.match(text, head.end())):
        raise MessageSyntaxError(f"“{kind}” needs a comma after it", *head.span(2))
    at = offset.end()
    while selector := _SELECTOR.match(text, at):
        is_valid = selector[1] in PLURAL_CATEGORIES or re.fullmatch(r"=\d+(\.\d+)?", selector[1])
        if kind != "select" and not is_valid:
            raise MessageSyntaxError(f"“{selector[1]}” is no plural category", *selector.span(1))
        end = _parse_text(text, selector.end(), arguments, depth + 1)
        argument.branches[selector[1]] = (selector.end(), end)
        at = end + 1
    if not (close := _END.match(text, at)):
        raise MessageSyntaxError(f"“{{{name}, {kind}” is not closed", *head.span())
    return close.end()
