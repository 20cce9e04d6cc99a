"""Taking a model's reasoning off the front of its reply."""

import re

_NAMES = "think|thinking|thought|reasoning|seed:think"
_OPENING = re.compile(
    rf"\s*(?:<(?:{_NAMES})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis)", re.I
)
_CLOSING = re.compile(
    rf"</(?:{_NAMES})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>",
    re.I,
)


def without_reasoning(reply: str, quoted: str = "") -> str | None:
    """What follows the reasoning, or None if nothing does.

    A chat template may open the reasoning itself, so a closing mark is enough. As many marks as
    `quoted` holds belong to the answer, since a text about such marks keeps them in translation.
    """
    closings = list(_CLOSING.finditer(reply))
    if own := closings[: max(0, len(closings) - len(_CLOSING.findall(quoted)))]:
        reply = reply[own[-1].end() :]
        if not reply.strip():
            return None
    return None if _OPENING.match(reply) and not _OPENING.match(quoted) else reply.strip()
