"""Translating with a rule-based pair."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import overload

from transect.corpus.text import PathLike
from transect.corpus.values import segments_of
from transect.engine.collection import collection_relaxed
from transect.engine.pairs import Pair, load_pair
from transect.engine.rule_ids import rules_named
from transect.engine.streaming import SEGMENTS_AT_ONCE
from transect.parallel import batched, parallel_map, worker_count


@overload
def translate(  # type: ignore[overload-overlap]
    pair: PathLike | Pair,
    text: str,
    *,
    marks: bool = ...,
    without: Iterable[str] = ...,
    jobs: int = ...,
) -> str: ...


@overload
def translate(
    pair: PathLike | Pair,
    text: Sequence[str],
    *,
    marks: bool = ...,
    without: Iterable[str] = ...,
    jobs: int = ...,
) -> list[str]: ...


def translate(
    pair: PathLike | Pair,
    text: str | Sequence[str],
    *,
    marks: bool = False,
    without: Iterable[str] = (),
    jobs: int = 1,
) -> str | list[str]:
    """Translate a list of segments, or a string line for line.

    `pair` is a name, a path, or what `load_pair` gave, which is faster from the second call on.
    `without` has the ids of rules to leave out.
    """
    if isinstance(text, str):
        lines = text.replace("\r\n", "\n").split("\n")
        return "\n".join(translate(pair, lines, marks=marks, without=without, jobs=jobs))
    segments, pair = segments_of(text, "the text"), _opened(pair, bool(without))
    function = partial(pair.translate, off=rules_named(pair, without), marks=marks)
    if worker_count(jobs) == 1:
        return function(segments)
    batches = parallel_map(function, batched(segments, SEGMENTS_AT_ONCE), jobs)
    return [output for batch in batches for output in batch]


@collection_relaxed()
def translate_html(
    pair: PathLike | Pair,
    page: str,
    *,
    marks: bool = False,
    without: Iterable[str] = (),
    jobs: int = 1,
) -> str:
    """Translate a page or a fragment. Inline markup follows the words that it was around."""
    from transect.engine.markup.translating import translate_page

    pair = _opened(pair, bool(without))
    return translate_page(pair, page, rules_named(pair, without), marks, jobs)


def _opened(pair: PathLike | Pair, monolingual: bool) -> Pair:
    return load_pair(pair, monolingual=monolingual) if isinstance(pair, str | os.PathLike) else pair
