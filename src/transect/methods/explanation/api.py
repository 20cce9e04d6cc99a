"""Why each word of a translation came out as it did."""

import os
from collections.abc import Iterable, Sequence

from transect.corpus.text import PathLike, normalise
from transect.engine.collection import collection_relaxed
from transect.engine.pairs import load_pair
from transect.engine.rule_ids import rules_named
from transect.engine.rules import Engine
from transect.methods.explanation.result import Explanation, explain_segments


@collection_relaxed()
def explain(
    pair: PathLike | Engine,
    segments: str | Sequence[str],
    *,
    without: Iterable[str] = (),
    sources: Sequence[PathLike] = (),
    direction: str | None = None,
) -> list[Explanation]:
    """Translate, and give each word its source words, their analyses and the rules applied.

    `without` has the ids of rules to leave out, as if they had been deleted.
    """
    if isinstance(pair, str | os.PathLike):
        pair = load_pair(pair, direction=direction, sources=sources, monolingual=True)
    lines = [segments] if isinstance(segments, str) else segments
    return explain_segments(pair, list(map(normalise, lines)), rules_named(pair, without))
