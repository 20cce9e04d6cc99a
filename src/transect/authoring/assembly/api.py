"""Start a pair."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transect.authoring.assembly.building import assemble, start_empty
from transect.authoring.assembly.result import NewPair
from transect.authoring.crossing.cross_model import CrossModel
from transect.authoring.crossing.crosser import Corpora
from transect.authoring.settings import CrossSettings
from transect.corpus.testset import Segments
from transect.corpus.text import PathLike
from transect.engine.collection import collection_relaxed, collection_skipped
from transect.errors import TransectError
from transect.language.codes import LanguagePair, parse_langs
from transect.settings import listed, takes_settings


@takes_settings(CrossSettings)
@collection_relaxed()
def new_pair(
    langs: str,
    folder: PathLike | None = None,
    *,
    pairs: Sequence[PathLike] = (),
    source_text: Segments = (),
    translation: Segments = (),
    target_text: Segments = (),
    **settings: Any,
) -> NewPair:
    """Start an empty pair, or assemble one from the folders of two that share a language."""
    # Apertium parts a direction at its hyphen, and so writes pt-BR as pt_BR.
    languages = LanguagePair(*(code.replace("-", "_") for code in parse_langs(langs)))
    target = Path(folder or f"apertium-{languages}")
    folders = [Path(each) for each in listed(pairs)]
    chosen = CrossSettings(**settings)
    corpora = Corpora.of(source_text, translation, target_text)
    if not folders:
        if chosen.sources or any(corpora) or chosen.model:
            raise TransectError("corpora, sources and a cross model need two pairs to start from.")
        return start_empty(languages, target)
    if len(folders) != 2:
        raise TransectError("give two pairs to start from, one for each language, or none.")
    rules = None if chosen.model is None else CrossModel(chosen.model)
    donors, others = (folders[0], folders[1]), chosen.folders
    with collection_skipped():
        return assemble(languages, target, donors, others, corpora, rules)
