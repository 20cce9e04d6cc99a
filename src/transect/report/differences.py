"""Where two texts differ."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

from transect.report.document import Quote

# Chinese and Japanese have no spaces, so each of their characters stands alone.
_PIECE = re.compile(r"[^\W\u2e80-\u9fff]+|.", re.DOTALL)
_MOST_EXACT_PIECES = 2000


def with_differences(text: str, other: str, language: str | None = None) -> Quote:
    """The text, with the words marked that the other text lacks."""
    ours, theirs = _PIECE.findall(text), _PIECE.findall(other)
    starts = [0, *accumulate(map(len, ours))]
    edits = SequenceMatcher(None, ours, theirs, len(theirs) > _MOST_EXACT_PIECES).get_opcodes()
    marks = [(starts[i], starts[j]) for edit, i, j, _, _ in edits if edit != "equal" and i < j]
    return Quote(text, language, marks)
