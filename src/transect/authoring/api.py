"""Building rule-based pairs: crossing, merging, starting, checking and training."""

import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.output import replacing, require_new, write_text
from transect.corpus.text import PathLike, require_same_length
from transect.engine.collection import collection_paused, collection_relaxed
from transect.errors import InputError, TransectError
from transect.language.codes import LanguagePair, parse_langs

if TYPE_CHECKING:
    from transect.authoring.assembly.building import NewPair
    from transect.authoring.checking.findings import PairCheck
    from transect.authoring.crossing.crossed import Corpora, Crossing
    from transect.authoring.crossing.merging import Merge
    from transect.authoring.tagging.training import Training
    from transect.engine.shallow.pair import ShallowPair

Segments = Sequence[str]


@applies_file_options
def cross_dictionaries(
    first: PathLike,
    second: PathLike,
    langs: str,
    output: PathLike | None = None,
    *,
    review: PathLike | None = None,
    sources: Sequence[PathLike] = (),
    source_text: Segments = (),
    translation: Segments = (),
    target_text: Segments = (),
    model: PathLike | None = None,
    fallbacks: bool = True,
    overwrite: bool = False,
) -> "Crossing":
    """Join two bilingual dictionaries through the language that they share.

    `source_text` ranks the `review` sheet. With its `translation`, line for line, it also helps
    to choose among translations, as `target_text` does. `model` is a dixtools cross model.
    """
    from transect.authoring.crossing.crossed import Crosser
    from transect.authoring.crossing.model import CrossModel
    from transect.authoring.crossing.review import write_review
    from transect.corpus.tables import TABLE_SUFFIXES

    languages = parse_langs(langs)
    if review is not None and Path(review).suffix.lower() not in TABLE_SUFFIXES[:3]:
        raise InputError(review, "a table's name must end in .xlsx, .csv or .tsv.")
    if (
        output is not None
        and review is not None
        and Path(output).resolve() == Path(review).resolve()
    ):
        raise InputError(review, "the dictionary and the review sheet each need their own name.")
    require_new([output, review], [first, second, model])
    corpora = _corpora(source_text, translation, target_text)
    rules = None if model is None else CrossModel(model)
    with collection_paused():
        crosser = Crosser(Path(first), Path(second), languages, _folders(sources))
        crossing = crosser.cross(corpora, rules, fallbacks)
        del crosser  # or the collector's first pass would walk all its tables
        if not any(choice.target for choice in (*crossing.forward, *crossing.backward)):
            raise TransectError(
                f"no entry of {first} joins one of {second}: their tags or restrictions differ."
            )
        if output is not None:
            write_text(output, crossing.to_xml())
        if review is not None:
            write_review(crossing, review)
    return crossing


@applies_file_options
def merge_word_lists(
    dictionary: PathLike,
    lists: Sequence[PathLike],
    output: PathLike | None = None,
    *,
    langs: str | None = None,
    sources: Sequence[PathLike] = (),
    only_missing: bool = False,
    overwrite: bool = False,
    encoding: PerFile = None,
    sheet: PerFile = None,
) -> "Merge":
    """Put review sheets, word lists or other dictionaries into a dictionary. Later lists win."""
    from transect.authoring.crossing.merging import Merger, is_named_backwards, merge_languages
    from transect.authoring.crossing.review import read_corrections

    path, lists = Path(dictionary), _paths(lists)
    in_place = output is None or Path(output).resolve() == path.resolve()
    if not in_place:
        require_new([output], lists)
    corrections = [read_corrections(each) for each in lists]
    with collection_paused():
        codes = parse_langs(langs) if langs else None
        merger = Merger(path, *merge_languages(path, codes, _folders(sources)))
        for name, rows in zip(lists, corrections, strict=True):
            if turned := is_named_backwards(Path(name), path, codes) or merger.is_turned(rows):
                merger.result.turned.append(os.fspath(name))
            merger.merge(rows, only_missing, turned)
        with replacing(output or path, in_place) as draft:
            draft.write_bytes(merger.content())
    return merger.result


@collection_relaxed()
def new_pair(
    langs: str,
    folder: PathLike | None = None,
    *,
    pairs: Sequence[PathLike] = (),
    sources: Sequence[PathLike] = (),
    source_text: Segments = (),
    translation: Segments = (),
    target_text: Segments = (),
    model: PathLike | None = None,
) -> "NewPair":
    """Start an empty pair, or assemble one from the folders of two that share a language."""
    from transect.authoring.assembly.building import assemble, start_empty
    from transect.authoring.crossing.model import CrossModel

    # Apertium parts a direction at its hyphen, and so writes pt-BR as pt_BR.
    languages = LanguagePair(*(code.replace("-", "_") for code in parse_langs(langs)))
    target = Path(folder or f"apertium-{languages}")
    folders = [Path(each) for each in _paths(pairs)]
    corpora = _corpora(source_text, translation, target_text)
    if not folders:
        if sources or any(corpora) or model:
            raise TransectError("corpora, sources and a cross model need two pairs to start from.")
        return start_empty(languages, target)
    if len(folders) != 2:
        raise TransectError("give two pairs to start from, one for each language, or none.")
    rules = None if model is None else CrossModel(model)
    donors, others = (folders[0], folders[1]), _folders(sources)
    with collection_paused():
        return assemble(languages, target, donors, others, corpora, rules)


@collection_relaxed()
def check_pair(
    pair: PathLike,
    *,
    direction: str | None = None,
    sources: Sequence[PathLike] = (),
    corpus: Segments | None = None,
) -> "PairCheck":
    """Find the faults in one direction of an Apertium pair. A source-language corpus ranks them."""
    from transect.authoring.checking.pair import check
    from transect.corpus.values import segments_of

    segments = None if corpus is None else segments_of(corpus, "the corpus")
    with collection_paused():
        return check(_shallow_pair(pair, direction, sources), segments)


@applies_file_options
def train_tagger(
    tagset: PathLike,
    output: PathLike,
    *,
    tagged: PathLike | None = None,
    untagged: PathLike | None = None,
    text: Sequence[PathLike] = (),
    words: Sequence[PathLike] = (),
    test: PathLike | None = None,
    pair: PathLike | None = None,
    direction: str | None = None,
    sources: Sequence[PathLike] = (),
    iterations: int | None = None,
    overwrite: bool = False,
    encoding: PerFile = None,
    sheet: PerFile = None,
) -> "Training":
    """Train a tagger for a `.tsx` file on files of tagged text, raw text or both.

    The analyser is that of `pair`, or else of the pair in the `.tsx` file's folder.
    """
    from transect.authoring.tagging.tagset import read_tagset
    from transect.authoring.tagging.texts import Texts
    from transect.authoring.tagging.training import DEFAULT_ITERATIONS, train

    text, words = _paths(text), _paths(words)
    if tagged is None and (untagged is not None or not text):
        raise TransectError("give tagged text with --tagged FILE, or raw text with --text FILE.")
    if iterations is not None and iterations < 0:
        raise TransectError("iterations must be 0 or more.")
    require_new([output], [tagset, tagged, untagged, test, *text, *words])
    labels = read_tagset(tagset)
    texts = Texts(lambda: _analysing_pair(pair, direction, sources, Path(tagset)))
    with collection_paused():
        return train(
            labels,
            () if tagged is None else texts.tagged(tagged, untagged),
            chain.from_iterable(map(texts.raw, text)),
            chain.from_iterable(map(texts.raw, words)),
            DEFAULT_ITERATIONS if iterations is None else iterations,
            Path(output),
            None if test is None else texts.tagged(test, None),
        )


def _shallow_pair(
    pair: PathLike, direction: str | None, sources: Sequence[PathLike]
) -> "ShallowPair":
    from transect.engine.pairs import load_pair
    from transect.engine.shallow.pair import ShallowPair

    loaded = load_pair(pair, direction=direction, sources=_folders(sources))
    if not isinstance(loaded, ShallowPair):
        raise TransectError(f"{os.fspath(pair)} is not an Apertium pair.")
    return loaded


def _analysing_pair(
    pair: PathLike | None, direction: str | None, sources: Sequence[PathLike], tagset: Path
) -> "ShallowPair":
    """Only the stages before the tagger, whose own model need not exist yet."""
    from transect.authoring.tagging.texts import direction_beside
    from transect.engine.pairs import find_mode
    from transect.engine.shallow.installed import installed_modes
    from transect.engine.shallow.pair import ShallowPair
    from transect.engine.shallow.sources.plan import plan_sources

    if pair is None and (direction := direction or direction_beside(tagset)):
        pair = tagset.absolute().parent
    if pair is None:
        raise TransectError("this text needs an analyser. Name its pair with --pair PAIR.")
    mode = find_mode(pair, direction)
    programs = [command.program for command in mode.commands]
    end = programs.index("apertium-tagger") if "apertium-tagger" in programs else 1
    mode, folders = mode._replace(commands=mode.commands[:end]), _folders(sources)
    if pair not in installed_modes() and any(Path(pair).glob("*.*dix")):
        folders.append(Path(pair))
    return ShallowPair(*plan_sources(mode, folders)) if folders else ShallowPair(mode)


def _corpora(source: Segments, translation: Segments, target: Segments) -> "Corpora":
    from transect.authoring.crossing.crossed import Corpora
    from transect.corpus.values import segments_of

    corpora = Corpora(*(segments_of(text, "a corpus") for text in (source, translation, target)))
    if corpora.translation:
        require_same_length({"the source text": corpora[0], "its translation": corpora[1]})
    return corpora


def _paths(paths: PathLike | Sequence[PathLike]) -> Sequence[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def _folders(sources: PathLike | Sequence[PathLike]) -> list[Path]:
    folders = [Path(each) for each in _paths(sources)]
    for folder in folders:
        if not folder.is_dir():
            raise InputError(folder, "there is no such folder of sources.")
    return folders
