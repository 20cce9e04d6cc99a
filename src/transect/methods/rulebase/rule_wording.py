"""How the reports on rules write numbers, rules and changed words."""

import re
from difflib import SequenceMatcher
from typing import Any

from transect.report.numbers import counted, metric_label
from transect.report.terminal import printable

# Chinese and Japanese have no spaces, so each of their characters stands alone.
_PIECE = re.compile(r"[^\W\u2e80-\u9fff]+|.", re.DOTALL)


def unreferenced_findings(count: int) -> list[str]:
    return [f"The score leaves out {counted(count, 'segment')} with no reference."] * bool(count)


def format_gain(gain: float) -> str:
    if not gain:
        return "0"
    return f"{gain:+.4f}" if abs(gain) >= 5e-5 else f"{gain:+.0e}"


def format_size(size: float) -> str:
    return f"{size:,.0f}" if size >= 100 else f"{size:.3g}"


def gist(summary: str, width: int = 70) -> str:
    line = " ".join(printable(summary).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def changed_spans(text: str, other: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the other text lacks it."""
    ours, theirs = _PIECE.findall(text), _PIECE.findall(other)
    opcodes = SequenceMatcher(None, ours, theirs, autojunk=len(theirs) > 2000).get_opcodes()
    return [("".join(ours[i:j]), tag != "equal") for tag, i, j, _, _ in opcodes if i < j]


def example_lines(indent: int = 2, **labelled: str) -> str:
    labels = {name.replace("_", " "): text for name, text in labelled.items() if text}
    width = max(map(len, labels), default=0) + 1
    return "\n".join(
        f"{' ' * indent}{label + ':':{width}} {printable(text)}" for label, text in labels.items()
    )


HELPERS: dict[str, Any] = {
    "metric_label": metric_label,
    "format_gain": format_gain,
    "format_size": format_size,
    "counted": counted,
    "gist": gist,
    "changed_spans": changed_spans,
}
