"""Users' regular expressions, held to a time limit."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import regex

from transect.methods.suites.items import Suite, Target

SECONDS_PER_SEARCH = 1.0

# The compiler writes counted repeats out in full, and has no time limit of its own.
_MOST_REPEATS = 100_000
_COUNTED_REPEAT = regex.compile(r"(\))?\{(\d{1,30})(?:,\d*)?\}")


class PatternError(ValueError):
    """A pattern that is broken or too slow."""


@lru_cache(maxsize=1 << 14)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    repeats = [(group, max(1, int(count))) for group, count in _COUNTED_REPEAT.findall(pattern)]
    nested = math.prod(count for group, count in repeats if group)
    if nested * max((count for group, count in repeats if not group), default=1) > _MOST_REPEATS:
        raise PatternError(f"the pattern {pattern!r} repeats too many times.")
    try:
        return regex.compile(pattern, cache_pattern=False)
    except (regex.error, ValueError, KeyError, RecursionError) as error:
        raise PatternError(f"the pattern {pattern!r} is broken: {error}.") from None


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


def matched_spans(patterns: Sequence[str], output: str) -> list[tuple[int, int]]:
    """Where each pattern first matches. One that takes in the whole output points to nothing."""
    searches = (compile_pattern(pattern).search for pattern in patterns if pattern)
    with suppress(TimeoutError):  # the verdict stands without its marks
        found = [search(output, timeout=SECONDS_PER_SEARCH) for search in searches]
        return [match.span() for match in found if match and 0 < len(match[0]) < len(output)]
    return []


def pattern_evidence(target: Target, output: str) -> tuple[bool, bool]:
    """Whether the pass pattern matches, and whether the fail pattern does."""
    return matches(target.pass_pattern, output), matches(target.fail_pattern, output)


def require_sound_patterns(suite: Suite, language: str) -> None:
    for item in suite.items:
        try:
            pattern_evidence(item.target(language), "")
        except PatternError as error:
            raise suite.error(item, str(error)) from None
