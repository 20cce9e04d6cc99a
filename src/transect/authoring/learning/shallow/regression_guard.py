"""Leave out the additions that would break one of the pair's regression tests."""

import gc
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from transect.authoring.learning.shallow.additions import Additions
from transect.authoring.learning.shallow.memory import release_freed_memory
from transect.authoring.learning.shallow.own_files import OwnFiles
from transect.authoring.regression.corpora import read_corpora
from transect.authoring.regression.running import failing_tests
from transect.authoring.regression.sentences import Sentence
from transect.engine.pairs import find_mode
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.sources.plan import plan_sources

Breaks = Callable[[Additions], bool]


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


def changes_outputs(tests: Sequence[Sentence], draft: Callable[[Additions], ShallowPair]) -> Breaks:
    """For a copy with further stages, to which the tests' steps do not apply."""
    sources = [test.source for test in tests]
    before = draft(Additions()).translate(sources, marks=True)

    def breaks(additions: Additions) -> bool:
        after = draft(additions).translate(sources, marks=True)
        outputs = zip(tests, before, after, strict=True)
        return any(new not in (old, *test.references) for test, old, new in outputs)

    return breaks


def fails_tests(own: OwnFiles, direction: str, sources: Sequence[Path]) -> Breaks:
    """Runs a direction's tests as `pair test` does, on the edited files."""
    corpora = read_corpora(own.home).runnable
    mode, loader = plan_sources(find_mode(own.home, direction), [*sources, own.home])

    @cache
    def failing(additions: Additions) -> frozenset[tuple[str, int]]:
        gc.collect()  # the stages of the last run refer to themselves
        release_freed_memory()
        edited = own.edited_loader(ShallowPair(mode, loader), additions)
        return failing_tests(ShallowPair(mode, edited), corpora)

    def breaks(additions: Additions) -> bool:
        return bool(failing(additions)) and not failing(additions) <= failing(Additions())

    return breaks
