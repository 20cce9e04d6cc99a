"""Cross two dictionaries, and merge corrections into one."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transect.authoring.crossing.cross_model import CrossModel
from transect.authoring.crossing.crosser import Corpora, Crosser
from transect.authoring.crossing.merge_result import Merge
from transect.authoring.crossing.merging import Merger, is_named_backwards, merge_languages
from transect.authoring.crossing.result import Crossing
from transect.authoring.crossing.review import read_corrections, write_review
from transect.authoring.settings import CrossSettings, MergeSettings
from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.output import replacing, require_new, write_text
from transect.corpus.tables import TABLE_SUFFIXES
from transect.corpus.testset import Segments
from transect.corpus.text import PathLike
from transect.engine.collection import collection_paused, collection_skipped
from transect.errors import InputError, TransectError
from transect.language.codes import parse_langs
from transect.settings import listed, takes_settings


@takes_settings(CrossSettings)
@applies_file_options
def cross_dictionaries(
    first: PathLike,
    second: PathLike,
    langs: str,
    output: PathLike | None = None,
    *,
    review: PathLike | None = None,
    source_text: Segments = (),
    translation: Segments = (),
    target_text: Segments = (),
    fallbacks: bool = True,
    overwrite: bool = False,
    **settings: Any,
) -> Crossing:
    """Join two bilingual dictionaries through the language that they share.

    `source_text` ranks the `review` sheet. With its `translation`, line for line, it also helps
    to choose among translations, as `target_text` does.
    """
    chosen, languages = CrossSettings(**settings), parse_langs(langs)
    if review is not None and Path(review).suffix.lower() not in TABLE_SUFFIXES[:3]:
        raise InputError(review, "a table's name must end in .xlsx, .csv or .tsv.")
    if output and review and Path(output).resolve() == Path(review).resolve():
        raise InputError(review, "the dictionary and the review sheet each need their own name.")
    require_new([output, review], [first, second, chosen.model])
    corpora = Corpora.of(source_text, translation, target_text)
    rules = None if chosen.model is None else CrossModel(chosen.model)
    with collection_skipped():
        crosser = Crosser(Path(first), Path(second), languages, chosen.folders)
        crossing = crosser.cross(corpora, rules, fallbacks)
        if not any(choice.target for choice in (*crossing.forward, *crossing.backward)):
            raise TransectError(
                f"no entry of {first} joins one of {second}: their tags or restrictions differ."
            )
        if output is not None:
            write_text(output, crossing.to_xml())
        if review is not None:
            write_review(crossing, review)
    return crossing


@takes_settings(MergeSettings)
@applies_file_options
def merge_word_lists(
    dictionary: PathLike,
    lists: Sequence[PathLike],
    output: PathLike | None = None,
    *,
    overwrite: bool = False,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> Merge:
    """Put review sheets, word lists or other dictionaries into a dictionary. Later lists win."""
    chosen, path, lists = MergeSettings(**settings), Path(dictionary), listed(lists)
    in_place = output is None or Path(output).resolve() == path.resolve()
    if not in_place:
        require_new([output], lists)
    corrections = [read_corrections(each) for each in lists]
    with collection_paused():
        codes = parse_langs(chosen.langs) if chosen.langs else None
        merger = Merger(path, *merge_languages(path, codes, chosen.folders))
        for name, rows in zip(lists, corrections, strict=True):
            if turned := is_named_backwards(Path(name), path, codes) or merger.is_turned(rows):
                merger.result.turned.append(os.fspath(name))
            merger.merge(rows, chosen.only_missing, turned)
        with replacing(output or path, in_place) as draft:
            draft.write_bytes(merger.content())
    return merger.result
