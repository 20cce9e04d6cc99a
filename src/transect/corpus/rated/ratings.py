"""One person's rating of one output, and the test set that a study's ratings are about."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from transect.corpus.testset import TestSet
from transect.corpus.text import PathLike, display_name, normalise
from transect.errors import InputError

_REFERENCE = re.compile(r"(?i)ref(erence)?[._-]?[a-d0-9]?|human[._-][a-p](\.\d+)?")


class Mark(NamedTuple):
    """An error. Offsets count characters of the stripped text, and equal ones mark no words."""

    severity: str
    category: str
    start: int
    end: int
    in_source: bool = False


@dataclass(frozen=True, slots=True)
class Rating:
    path: PathLike
    line: int | None
    system: str
    segment: int
    """The file's own number for it. Where the file has no texts, its line in the test set."""
    rater: str
    score: float | None
    """None where the errors are the whole rating."""
    marks: Sequence[Mark] = ()
    document: str = ""
    source: str = ""
    output: str = ""

    def error(self, cause: str) -> InputError:
        return InputError(self.path, cause, self.line)


def inclusive_marks(spans: Any, output: str | None = None) -> list[Mark]:
    """Read Appraise's and Pearmut's spans, whose `end_i` is the last character marked.

    They count as JavaScript does, in UTF-16. Raises `ValueError` for anything else.
    """
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise ValueError
    marks = []
    for span in spans:
        start, last = span.get("start_i"), span.get("end_i")
        start, end = (start, last + 1) if type(start) is type(last) is int else (0, 0)
        if output is not None:
            length = len(normalise(output).strip())
            start, end = (min(_characters_before(output, edge), length) for edge in (start, end))
            start, end = (start, end) if start < end else (length, length)
        severity, category = str(span.get("severity") or "").lower(), span.get("category") or ""
        if severity not in ("", "undecided"):
            path = dict.fromkeys(str(category).strip("/").split("/"))  # Pearmut has Other/Other
            marks.append(Mark(severity, "/".join(path), start, end))
    return marks


def _characters_before(text: str, offset: int) -> int:
    """Turn an offset in UTF-16 into one in the text as it is stored."""
    head = text.encode("utf-16-le")[: 2 * max(offset, 0)].decode("utf-16-le", "ignore")
    return len(normalise(head).lstrip())


def latest(ratings: Iterable[Rating]) -> list[Rating]:
    """A rater who rates an output again has corrected their rating."""
    return list({(each.system, each.segment, each.rater): each for each in ratings}.values())


def rated_segments(ratings: Iterable[Rating]) -> dict[int, Rating]:
    """A rating of each segment, in the segments' order."""
    return dict(sorted({rating.segment: rating for rating in ratings}.items()))


def rated_test_set(ratings: Sequence[Rating]) -> TestSet:
    """The segments that every system was rated on. Rated human translations are the references."""
    path, segments = ratings[0].path, rated_segments(ratings)
    if not any(rating.output for rating in ratings):
        raise InputError(path, "holds ratings but no text. Give it as `segment_scores`.")
    texts: dict[str, dict[int, str]] = {}
    for rating in ratings:
        texts.setdefault(rating.system, {})[rating.segment] = rating.output
    references = [name for name in texts if _REFERENCE.fullmatch(name)]
    systems = [name for name in texts if name not in references]
    kept = [number for number in segments if all(number in texts[name] for name in systems)]
    if not kept:
        cause = "has no segment that is rated for every system. Use `transect judge import`."
        raise InputError(path, cause)
    documents = [segments[number].document for number in kept]
    test_set = TestSet(
        display_name(path),
        [segments[number].source for number in kept],
        {name: [texts[name].get(number, "") for number in kept] for name in references},
        {name: [texts[name][number] for number in kept] for name in systems},
        documents if all(documents) else None,
        ratings_file=str(path),
    )
    if len(kept) == len(segments):
        return test_set
    note = f"Segments left out for not being rated for every system: {len(segments) - len(kept):,}."
    return replace(test_set, notes=[note])
