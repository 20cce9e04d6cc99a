"""Errors marked in a translation, as in WMT's Error Span Annotation and in MQM."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, NotRequired, TypedDict

import regex

from transect.errors import TransectError
from transect.metrics.mqm import SEVERITY_WEIGHTS

PENALTIES = {severity: int(SEVERITY_WEIGHTS[severity]) for severity in ("minor", "major")}
"""The cost of an error that has no category."""
MISSING = "[missing]"

# Scripts that are written without spaces are marked character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = regex.compile(rf"(?:(?![{_UNSPACED}])(?=\w)\X)+|(?=\S)\X")


class Span(TypedDict):
    """Offsets count code points. An omission may be an empty span at the end of the output."""

    start: int
    end: int
    severity: str
    category: NotRequired[str]
    side: NotRequired[Literal["source"]]
    """Present where the offsets are in the source."""


def markable_words(text: str) -> Iterator[tuple[str, int, int]]:
    """List each word or sign, as the space before it, its start and its end."""
    previous_end = 0
    for word in _WORD.finditer(text):
        yield text[previous_end : word.start()], word.start(), word.end()
        previous_end = word.end()


def text_of(span: Span, task: Mapping[str, Any]) -> str:
    """Get the whole text that the span lies in."""
    return str(task[span.get("side", "output")])


def marked_text(span: Span, task: Mapping[str, Any]) -> str:
    return text_of(span, task)[span["start"] : span["end"]]


def describe_span(span: Span, task: Mapping[str, Any]) -> str:
    """Write an error as a judge would type it, such as `major Grammar #2: the`."""
    words, place = marked_text(span, task), (span["start"], span["end"])
    found = _occurrences(words, text_of(span, task)) if words else []
    parts = [
        span["severity"],
        span.get("category"),
        "in source" if "side" in span else None,
        f"#{found.index(place) + 1}" if len(found) > 1 and place in found else None,
    ]
    return f"{' '.join(filter(None, parts))}: {words or MISSING}"


def encode_spans(spans: Sequence[Span]) -> str:
    """Write spans as `clicked_spans` reads them."""
    rest = "severity", "category", "side"
    lists = [[s["start"], s["end"], *filter(None, map(s.get, rest))] for s in spans]
    return json.dumps(lists, ensure_ascii=False, separators=(",", ":"))


def clicked_spans(encoded: str) -> list[Span]:
    """Read a page's JSON list of `[start, end, severity]`, perhaps with a category and a side."""
    try:
        return [_span(*entry) for entry in json.loads(encoded)]
    except (ValueError, TypeError, RecursionError):
        raise TransectError("the marked errors are not a list of spans.") from None


def _span(start: int, end: int, severity: str, category: str = "", side: str = "") -> Span:
    kinds = tuple(map(type, (start, end, severity, category)))
    if kinds != (int, int, str, str) or side not in ("", "source"):
        raise ValueError
    span = Span(start=start, end=end, severity=severity)
    if category:
        span["category"] = category
    if side:
        span["side"] = "source"
    return span


def typed_spans(cell: str, task: Mapping[str, Any], severities: Sequence[str]) -> list[Span]:
    """Read a spreadsheet's `minor: some words | major Grammar #2: the | major: [missing]`."""
    severity = f"(?:{'|'.join(map(regex.escape, severities))})"
    between = rf"(?i)\n|[|;,]\s*(?={severity}\b[^:：|;]*[:：])"
    form = (
        rf"(?is)({severity})\b\s*([^:：#]*?)\s*(in source)?\s*(?:#([1-9]\d{{0,3}}))?\s*[:：]\s*(.+)"
    )
    spans = []
    for entry in filter(None, map(str.strip, regex.split(between, cell))):
        if not (typed := regex.fullmatch(form, entry)):
            forms = " or ".join(f"`{name}: WORDS`" for name in severities[:2])
            raise TransectError(f"write an error as {forms}, not {entry!r}.")
        name, category, in_source, number, words = typed.groups()
        in_source = in_source and words.lower() != MISSING
        side = "source" if in_source else "output"
        start, end = _locate(words, number, task[side], f"{name} {category}".strip(), side)
        spans.append(_span(start, end, name.lower(), category, "source" if in_source else ""))
    return spans


def _locate(words: str, number: str | None, text: str, kind: str, side: str) -> tuple[int, int]:
    if words.lower() == MISSING:
        return len(text), len(text)
    found, name = _occurrences(words, text), "translation" if side == "output" else side
    if len(found) < int(number or 1):
        raise TransectError(f"the {name} has {words!r} {len(found)} times.")
    if len(found) > 1 and not number:
        raise TransectError(
            f"the {name} has {words!r} {len(found)} times. Say which, as in `{kind} #2: {words}`."
        )
    return found[int(number or 1) - 1]


def _occurrences(words: str, text: str) -> list[tuple[int, int]]:
    """Find the words as whole words, or else anywhere."""
    found = [match.span() for match in regex.finditer(regex.escape(words), text)]
    edges = {edge for _, start, end in markable_words(text) for edge in (start, end)}
    return [place for place in found if edges.issuperset(place)] or found


def require_inside(spans: Sequence[Span], task: Mapping[str, Any]) -> None:
    for span in spans:
        start, end, length = span["start"], span["end"], len(text_of(span, task))
        if not (0 <= start < end <= length or start == end == length):
            raise TransectError("a marked error lies outside the translation.")


def read_severity_spans(fields: Mapping[str, str], task: Mapping[str, Any]) -> list[Span]:
    """Read errors that have a severity and no category, from a page or a sheet."""
    if "spans" in fields:
        spans = clicked_spans(fields["spans"])
    else:
        spans = typed_spans(fields.get("errors", ""), task, list(PENALTIES))
    if any(s["severity"] not in PENALTIES or "category" in s or "side" in s for s in spans):
        raise TransectError("an error is either minor or major, and lies in the translation.")
    require_inside(spans, task)
    spans.sort(key=lambda span: span["start"])
    if any(b["start"] < max(a["end"], a["start"] + 1) for a, b in pairwise(spans)):
        raise TransectError("two marked errors overlap.")
    return spans
