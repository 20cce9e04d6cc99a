"""Users' regular expressions, held to a time limit."""

import copyreg
import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import regex

from transect.engine.collection import collection_paused
from transect.engine.shallow.store import cached
from transect.methods.suites.items import Suite, Target

SECONDS_PER_SEARCH = 1.0

MARKED = "mark"
"""A pattern with groups of this name points to what they match, not to its whole match."""
LACKING = "lacking"
"""A match through a group of this name fails only what the pass pattern does not match."""

# The compiler writes counted repeats out in full, and has no time limit of its own.
_MOST_REPEATS = 100_000
_COUNTED_REPEAT = regex.compile(r"(\))?\{(\d{1,30})(?:,\d*)?\}")

_built_in: dict[str, regex.Pattern[str]] = {}
_take_apart: Any = copyreg.dispatch_table[regex.Pattern]
"""Gives a function, and the plain values from which it makes the compiled pattern again."""


class PatternError(ValueError):
    """A pattern that is broken or too slow."""


@lru_cache(maxsize=1 << 14)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    if pattern in _built_in:
        return _built_in[pattern]
    repeats = [(group, max(1, int(count))) for group, count in _COUNTED_REPEAT.findall(pattern)]
    nested = math.prod(count for group, count in repeats if group)
    if nested * max((count for group, count in repeats if not group), default=1) > _MOST_REPEATS:
        raise PatternError(f"the pattern {pattern!r} repeats too many times.")
    try:
        return regex.compile(pattern, cache_pattern=False)
    except (regex.error, ValueError, KeyError, RecursionError) as error:
        raise PatternError(f"the pattern {pattern!r} is broken: {error}.") from None


def load_compiled(suite: Suite, language: str) -> None:
    """Keep the built-in suite's patterns on disk, since compiling them is half of a run."""
    targets = [item.target(language) for item in suite.items]
    patterns = {each for t in targets for each in (t.pass_pattern, t.fail_pattern) if each}
    if not patterns <= _built_in.keys():
        content = "\n".join([regex.__version__, *sorted(patterns)]).encode()
        kept = cached(f"{suite.name}-{language}", "patterns", _build, content)
        assemble, _ = _take_apart(_COUNTED_REPEAT)
        _built_in.update({pattern: assemble(*parts) for pattern, parts in kept.items()})


@collection_paused()
def _build(content: bytes) -> dict[str, Any]:
    _, *patterns = content.decode().split("\n")
    return {pattern: _take_apart(compile_pattern(pattern))[1] for pattern in patterns}


def matches(pattern: str, output: str) -> bool:
    """An empty pattern is no rule, and matches nothing."""
    if not pattern:
        return False
    try:
        return compile_pattern(pattern).search(output, timeout=SECONDS_PER_SEARCH) is not None
    except TimeoutError:
        raise PatternError(
            f"the pattern {pattern!r} took over {SECONDS_PER_SEARCH:g} s on one output. "
            "Look for a repeat inside a repeat."
        ) from None


def only_lacks(fail_pattern: str, output: str) -> bool:
    """For an output that the pattern is known to match in good time."""
    compiled = compile_pattern(fail_pattern)
    match = compiled.search(output) if LACKING in compiled.groupindex else None
    return match is not None and match[LACKING] is not None


def matched_spans(patterns: Sequence[str], output: str) -> list[tuple[int, int]]:
    """Where each pattern first matches. One that takes in the whole output points to nothing."""
    searches = (compile_pattern(pattern).search for pattern in patterns if pattern)
    with suppress(TimeoutError):  # the verdict stands without its marks
        found = [search(output, timeout=SECONDS_PER_SEARCH) for search in searches]
        spans = [
            span
            for match in filter(None, found)
            for span in match.spans(MARKED if MARKED in match.re.groupindex else 0)
        ]
        return [(start, end) for start, end in spans if 0 < end - start < len(output)]
    return []


def pattern_evidence(target: Target, output: str) -> tuple[bool, bool]:
    """Whether the pass pattern matches, and whether the fail pattern does."""
    passes, fails = matches(target.pass_pattern, output), matches(target.fail_pattern, output)
    return passes, fails and not (passes and only_lacks(target.fail_pattern, output))


def require_sound_patterns(suite: Suite, language: str) -> None:
    """A user's broken pattern must show before any translation is paid for."""
    if suite.is_built_in:
        return
    for item in suite.items:
        try:
            pattern_evidence(item.target(language), "")
        except PatternError as error:
            raise suite.error(item, str(error)) from None
