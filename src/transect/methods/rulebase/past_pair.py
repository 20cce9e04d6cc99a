"""Load a pair as it was at a git revision."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from transect.corpus.text import PathLike
from transect.engine.pairs import Pair, load_pair
from transect.engine.rules import Engine
from transect.errors import TransectError
from transect.methods.rulebase.git import Past, check_out, inner_repositories
from transect.methods.rulebase.settings import PairSettings


class PastPair(NamedTuple):
    pair: Pair
    past: Past
    places: list[Path]
    """Today's folders of the pair."""


@contextmanager
def pair_at(
    revision: str, pair: PathLike, today: Engine, settings: PairSettings
) -> Iterator[PastPair]:
    """Its files last as long as the block, in which errors about them name the user's own."""
    places = [Path(place) for place in (pair, *settings.sources) if Path(place).exists()]
    inner = inner_repositories(places, today.rules)
    with tempfile.TemporaryDirectory(prefix="transect-") as scratch:
        past = check_out(revision, [*places, *inner], today.rules, Path(scratch))
        try:
            old = load_pair(
                past.copy_of(pair),
                direction=settings.direction,
                sources=list(map(past.copy_of, [*settings.sources, *inner])),
                monolingual=True,
                prefer=settings.prefer,
                name_unread=False,
            )
            old.take_over(today)
            yield PastPair(old, past, [*places, *inner])
        except TransectError as error:
            raise past.in_users_terms(error, today.rules) from None
