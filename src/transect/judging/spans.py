"""Errors marked in a translation, after WMT's Error Span Annotation."""

import json
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, TypedDict

import regex

from transect.errors import TransectError

PENALTIES = {"minor": 1, "major": 5}
"""What an error costs, as in MQM."""
MISSING = "[missing]"

# Scripts that are written without spaces are marked character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = regex.compile(rf"(?:(?![{_UNSPACED}])(?=\w)\X)+|(?=\S)\X")
_TYPED = regex.compile(r"(minor|major)\s*(?:#([1-9]\d{0,3}))?\s*[:：]\s*(.+)", regex.IGNORECASE)
_BETWEEN_TYPED = regex.compile(r"\n|[|;,]\s*(?=(?:minor|major)\s*(?:#\d+)?\s*[:：])", regex.I)


class Span(TypedDict):
    """Offsets count code points. An omission is an empty span at the end of the text."""

    start: int
    end: int
    severity: str


def markable_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word or sign: the space before it, its start and its end."""
    previous_end = 0
    for word in _WORD.finditer(text):
        yield text[previous_end : word.start()], word.start(), word.end()
        previous_end = word.end()


def marked_text(span: Mapping[str, Any], task: Mapping[str, Any]) -> str:
    text: str = task["source" if span.get("side") == "source" else "output"]
    return text[span["start"] : span["end"]]


def describe_span(span: Mapping[str, Any], task: Mapping[str, Any]) -> str:
    """Write an error as `major: the words`."""
    return f"{span['severity']}: {marked_text(span, task) or MISSING}"


def clicked_spans(encoded: str, text: str) -> list[Span]:
    """Read the page's JSON list of `[start, end, severity]`."""
    try:
        spans = [Span(start=a, end=b, severity=c) for a, b, c in json.loads(encoded)]
    except (ValueError, TypeError, RecursionError):
        raise TransectError("the marked errors are not a list of spans.") from None
    return _checked(spans, text)


def typed_spans(cell: str, text: str) -> list[Span]:
    """Read a spreadsheet's `minor: some words | major #2: a repeated word | major: [missing]`."""
    entries = filter(None, map(str.strip, _BETWEEN_TYPED.split(cell)))
    return _checked([_locate(entry, text) for entry in entries], text)


def _locate(entry: str, text: str) -> Span:
    if not (typed := _TYPED.fullmatch(entry)):
        raise TransectError(f"write an error as `minor: WORDS` or `major: WORDS`, not {entry!r}.")
    severity, number, words = typed[1].lower(), typed[2], typed[3]
    if words.lower() == MISSING:
        return Span(start=len(text), end=len(text), severity=severity)
    found = [match.span() for match in regex.finditer(regex.escape(words), text)]
    edges = {edge for _, start, end in markable_words(text) for edge in (start, end)}
    found = [place for place in found if edges.issuperset(place)] or found
    if len(found) < int(number or 1):
        raise TransectError(f"the translation has {words!r} {len(found)} times.")
    if len(found) > 1 and not number:
        raise TransectError(
            f"the translation has {words!r} {len(found)} times. "
            f"Say which, as in `{severity} #2: {words}`."
        )
    start, end = found[int(number or 1) - 1]
    return Span(start=start, end=end, severity=severity)


def _checked(spans: list[Span], text: str) -> list[Span]:
    for span in spans:
        start, end = span["start"], span["end"]
        whole = type(start) is int and type(end) is int
        if not whole or not (0 <= start < end <= len(text) or start == end == len(text)):
            raise TransectError("a marked error lies outside the translation.")
        if not isinstance(span["severity"], str) or span["severity"] not in PENALTIES:
            raise TransectError("an error is either minor or major.")
    spans.sort(key=lambda span: span["start"])
    if any(b["start"] < max(a["end"], a["start"] + 1) for a, b in pairwise(spans)):
        raise TransectError("two marked errors overlap.")
    return spans
