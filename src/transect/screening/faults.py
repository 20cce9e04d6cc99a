"""What a check says of one output."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]
Range = tuple[int, int]

KINDS = {
    "empty": "Empty outputs",
    "refusal": "Refusals",
    "untranslated": "Untranslated text",
    "chatter": "Chatter",
    "language": "Wrong language",
    "repetition": "Loops",
    "omission": "Omissions",
    "addition": "Invented text",
    "placeholder": "Broken placeholders",
    "markup": "Broken markup",
    "link": "Broken links",
    "number": "Wrong numbers",
    "term": "Wrong terms",
    "plural": "Missing plural forms",
    "length": "Texts over their limit",
    "consistency": "Inconsistent translations",
}
"""Each kind of finding, with its title in a report. Within a segment, they come in this order."""


class Fault(NamedTuple):
    """What one check says of one output. The runner makes a `Finding` of it."""

    at: int
    """The output's position, counted from 0."""
    kind: str
    severity: Severity
    message: str
    in_source: Sequence[Range] = ()
    in_output: Sequence[Range] = ()
    explains: Collection[str] = ()
    """Other kinds that would only repeat this one, and so are not reported for this output."""


def quoted(text: str, longest: int = 60) -> str:
    """A user's words as a message cites them: on one line, and cut short if long."""
    text = " ".join(text.split())
    text = text.removesuffix(".") or text
    return f"“{text if len(text) <= longest else text[: longest - 1].rstrip() + '…'}”"
