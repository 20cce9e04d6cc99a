"""Web addresses, e-mail addresses and handles that were changed, lost or made up."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from transect.language.protected import (
    DOMAIN,
    DOMAIN_ENDINGS,
    EMAIL,
    HANDLE,
    PRINTF,
    URL,
    blank,
)
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import Fault, Range, Severity, quoted

_PATTERNS = (
    ("address", URL, ("://", "www.")),
    ("e-mail address", EMAIL, ("@",)),
    ("handle", HANDLE, ("@",)),
    ("domain", DOMAIN, DOMAIN_ENDINGS),
)
_LOCALE = re.compile(r"(?<=[/=.])[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=[/.&]|$)[/.]?")
# A stand-in is there to be read, not followed, so translators may translate it.
_STAND_IN = re.compile(r"example|domain|company|your|^@(?:user|name|username)\d*$", re.IGNORECASE)


class _Link(NamedTuple):
    noun: str
    text: str
    span: Range


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    for at in batch.sources.with_protected | outputs.with_protected:
        if not batch.sources[at]:
            continue
        wanted, given = batch.sources.once(_links_at, at), _links_at(outputs, at)
        if wanted or given:
            yield from _compare(batch, at, wanted, given, outputs[at])


def _links_at(column: Column, at: int) -> list[_Link]:
    text, links = column[at], []
    for noun, pattern, signs in _PATTERNS:
        if not any(sign in text for sign in signs):
            continue
        if pattern is EMAIL and "%" in text:
            text = PRINTF.sub(blank, text)  # Apple's %@ is no address
        if found := [_Link(noun, match[0], match.span()) for match in pattern.finditer(text)]:
            links += found
            text = pattern.sub(blank, text)
    return links


def _compare(
    batch: Batch, at: int, wanted: list[_Link], given: list[_Link], output: str
) -> Iterator[Fault]:
    lost = [link for link in wanted if not _is_in(link, output)]
    new = [link for link in given if not _is_in(link, batch.sources[at])]
    for link in lost:
        others = [other for other in new if other.noun == link.noun]
        other = max(others, key=lambda each: _likeness(link, each), default=None)
        if other is None:
            message = f"The {link.noun} {quoted(link.text)} is missing."
            is_doubtful = link.noun == "domain"
        else:
            new.remove(other)
            message = f"The {link.noun} {quoted(link.text)} became {quoted(other.text)}."
            is_kept = any(other.text in reference for reference in batch.references_at(at))
            is_doubtful = is_kept or _is_localised(link, other)
        severity: Severity = "warning" if is_doubtful else "error"
        yield Fault(at, "link", severity, message, [link.span], [other.span] if other else [])
    for link in new:
        if link.noun in ("address", "e-mail address") and not lost:
            message = f"The {link.noun} {quoted(link.text)} is not in the source."
            yield Fault(at, "link", "warning", message, (), [link.span])


def _is_localised(link: _Link, other: _Link) -> bool:
    """A page in the reader's language, or a translated stand-in that keeps its number."""
    if link.noun != "address" and _STAND_IN.search(link.text):
        return re.findall(r"\d+", link.text) == re.findall(r"\d+", other.text)
    return _LOCALE.sub("", link.text) == _LOCALE.sub("", other.text)


def _is_in(link: _Link, text: str) -> bool:
    """Whole, though a name may take an ending. Only a web address's path has a letter case."""
    needle = link.text.rstrip("/")
    if link.noun != "address" or needle.count("/") <= 2:
        needle, text = needle.lower(), text.lower()
    goes_on = str.isdigit if link.noun in ("handle", "domain") else str.isalnum
    start = text.find(needle)
    while start >= 0:
        following = text[start + len(needle) : start + len(needle) + 1]
        if not (following.isascii() and goes_on(following)):
            return True
        start = text.find(needle, start + 1)
    return False


def _likeness(link: _Link, other: _Link) -> float:
    return SequenceMatcher(None, link.text[:200], other.text[:200]).quick_ratio()
