"""Leave out the additions that would break one of the pair's regression tests."""

import gc
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from transect.authoring.learning.shallow.additions import Additions
from transect.authoring.learning.shallow.memory import release_freed_memory
from transect.authoring.learning.shallow.own_files import OwnFiles
from transect.authoring.regression.corpora import read_corpora
from transect.authoring.regression.running import failing_tests
from transect.engine.pairs import find_mode
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.plan import plan_sources

Breaks = Callable[[Additions], bool]
_Failures = frozenset[tuple[str, int]]


def without_breakers(additions: Additions, breaks: Breaks) -> Additions:
    """Takes them in order, and passes over each that makes a test fail."""
    waiting = [(kind, each) for kind, group in additions._asdict().items() for each in group]

    def first(count: int) -> Additions:
        kinds = Additions._fields
        return Additions(*(tuple(a for k, a in waiting[:count] if k == kind) for kind in kinds))

    safe = 0
    while safe < len(waiting) and breaks(first(len(waiting))):
        safe = bisect_left(range(len(waiting) - 1), True, safe, key=lambda n: breaks(first(n + 1)))
        del waiting[safe]
    return first(len(waiting))


def directions_tested(home: Path, sources: Sequence[Path]) -> list[str]:
    """Raises for one that lacks a file, and so could not be run once all is learned."""
    directions = list(dict.fromkeys(corpus.mode for corpus in read_corpora(home).runnable))
    for direction in directions:
        plan_sources(find_mode(home, direction), [*sources, home])
    return directions


def fails_in_own_files(own: OwnFiles, direction: str, sources: Sequence[Path]) -> Breaks:
    """Runs a direction's tests as `pair test` does, on the edited files."""
    corpora = read_corpora(own.home).runnable
    mode, loader = plan_sources(find_mode(own.home, direction), [*sources, own.home])

    def failing(additions: Additions) -> _Failures:
        edited = own.edited_loader(ShallowPair(mode, loader), additions)
        return failing_tests(ShallowPair(mode, edited), corpora)

    return _more_fail(failing)


def fails_in_a_copy(
    write: Callable[[Additions, Path], object], direction: str, sources: Sequence[Path]
) -> Breaks:
    """The same for a standalone copy, whose further stages give the tests further steps."""

    def failing(additions: Additions) -> _Failures:
        with TemporaryDirectory() as scratch:
            write(additions, folder := Path(scratch, "pair"))
            pair = ShallowPair(*plan_sources(find_mode(folder, direction), [folder, *sources]))
            return failing_tests(pair, read_corpora(folder).runnable)

    return _more_fail(failing)


def _more_fail(run: Callable[[Additions], _Failures]) -> Breaks:
    @cache
    def failing(additions: Additions) -> _Failures:
        gc.collect()  # the stages of the last run refer to themselves
        release_freed_memory()
        return run(additions)

    def breaks(additions: Additions) -> bool:
        return bool(failing(additions)) and not failing(additions) <= failing(Additions())

    return breaks
