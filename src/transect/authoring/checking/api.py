"""Find the faults in a pair."""

import os
from typing import Any

from transect.authoring.checking.findings import PairCheck
from transect.authoring.checking.pair import check
from transect.authoring.settings import PairSettings
from transect.corpus.testset import Segments
from transect.corpus.text import PathLike
from transect.corpus.values import segments_of
from transect.engine.collection import collection_paused, collection_relaxed
from transect.engine.pairs import load_pair
from transect.engine.shallow.pair import ShallowPair
from transect.errors import TransectError
from transect.settings import takes_settings


@takes_settings(PairSettings)
@collection_relaxed()
def check_pair(pair: PathLike, *, corpus: Segments | None = None, **settings: Any) -> PairCheck:
    """Find the faults in one direction of an Apertium pair. A source-language corpus ranks them."""
    chosen = PairSettings(**settings)
    segments = None if corpus is None else segments_of(corpus, "the corpus")
    with collection_paused():
        loaded = load_pair(pair, direction=chosen.direction, sources=chosen.folders)
        if not isinstance(loaded, ShallowPair):
            raise TransectError(f"{os.fspath(pair)} is not an Apertium pair.")
        return check(loaded, segments)
