"""Find the faults in a pair."""

import os
from typing import Any, cast

from transect.authoring.checking.findings import PairCheck
from transect.authoring.checking.pair import check
from transect.authoring.settings import PairCheckSettings
from transect.corpus.testset import Segments
from transect.corpus.text import PathLike
from transect.corpus.values import segments_of
from transect.engine.collection import collection_paused, collection_relaxed
from transect.engine.pairs import load_pair
from transect.engine.semantic.folders import semantic_folder
from transect.engine.shallow.pair import ShallowPair
from transect.errors import TransectError
from transect.settings import takes_settings


@takes_settings(PairCheckSettings)
@collection_relaxed()
def check_pair(pair: PathLike, *, corpus: Segments | None = None, **settings: Any) -> PairCheck:
    """Find the faults in one direction of a pair. A source-language corpus ranks them."""
    chosen = PairCheckSettings(**settings)
    segments = None if corpus is None else segments_of(corpus, "the corpus")
    if folder := semantic_folder(os.fspath(pair)):
        from transect.authoring.checking.semantic import check_semantic

        if chosen.sources or chosen.testvoc:
            raise TransectError("`sources` and `testvoc` are for Apertium pairs.")
        return check_semantic(folder, segments)
    with collection_paused():
        loaded = load_pair(pair, direction=chosen.direction, sources=chosen.folders)
        return check(cast(ShallowPair, loaded), segments, chosen.testvoc)
