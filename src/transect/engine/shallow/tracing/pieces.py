"""Text cut at the spaces that no entry reaches across, so that a switch redoes only one piece."""

from collections.abc import Callable
from typing import TypeVar

from transect.engine.shallow.stream import Stream, split_at_spaces, write_stream
from transect.engine.shallow.tracing.switches import SwitchedMemo, Switches

Result = TypeVar("Result")


class Piecewise(SwitchedMemo[tuple[str, bool], Result | None]):
    def __init__(self, function: Callable[[str, bool, Switches], Result | None]) -> None:
        """`function` takes a piece, and whether it is the last. None asks for a longer piece."""
        super().__init__(lambda key, switches: function(*key, switches))

    def results(self, stream: Stream, switches: Switches) -> list[Result]:
        """One space stood between each two."""
        tokens = split_at_spaces(write_stream(stream))
        results, unfinished = [], ""
        for count, token in enumerate(tokens, 1):
            result = self((unfinished + token, count == len(tokens)), switches)
            if result is None:
                unfinished += token + " "
            else:
                unfinished = ""
                results.append(result)
        return results
