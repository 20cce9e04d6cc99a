"""A corpus as a stream of batches, whether lines, running text or CoNLL-U, and their trees."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from transect.corpus.formats import is_structured, load_test_set
from transect.corpus.formats.plain import refuse_by_content, refuse_by_name
from transect.corpus.text import PathLike, display_name, open_binary, segments_in, stream_text
from transect.errors import InputError
from transect.language.codes import language_name
from transect.language.conllu import Excerpt, excerpts, looks_like_conllu
from transect.language.parser import Parser, cut_long_text
from transect.language.parser_model import ENGLISH_MODEL, FETCHED_MODELS, parser_advice
from transect.language.syntax import Tree
from transect.methods.coverage.source_language import likely_language
from transect.methods.coverage.unfolding import (
    Level,
    Unfolded,
    Unfolding,
    parse,
    unfold,
)
from transect.parallel import parallel_map

Batch = Excerpt | list[str]

_BATCH_CHARACTERS = 30_000


def is_treebank(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".conllu", ".conll")


def read_batches(path: PathLike, running_text: bool = False) -> Iterator[Batch]:
    """In running text a line break is a space, and an empty line ends a paragraph."""
    if is_structured(path):
        yield from text_batches(load_test_set(source=path).sources or ())
        return
    name = display_name(path)
    if not is_treebank(path):
        refuse_by_name(path)
    with open_binary(path) as stream:
        texts, start = stream_text(stream, name), ""
        for text in texts:  # a pipe may give a few bytes at a time
            start += text
            if len(start) >= _BATCH_CHARACTERS:
                break
        if is_treebank(path) or looks_like_conllu(start):
            yield from excerpts(chain([start], texts), name)
        else:
            refuse_by_content(path, start)
            lines = chain.from_iterable(segments_in(chain([start], texts)))
            yield from text_batches(lines, running_text)


def text_batches(lines: Iterable[str], running_text: bool = False) -> Iterator[list[str]]:
    batch, size = [], 0
    for segment in _paragraphs(lines) if running_text else lines:
        batch.append(segment)
        size += len(segment) + 1
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def choose_parser(
    batches: Iterable[Batch], name: str, model: str | None
) -> tuple[Parser | None, Iterable[Batch]]:
    """The parser that a corpus needs, going by its first batch, and the corpus back again."""
    batches = iter(batches)
    first = next(batches, None)
    if first is None:
        return None, ()
    if isinstance(first, Excerpt):
        return None, chain([first], batches)
    if model is None:
        language = likely_language(first)
        if language not in FETCHED_MODELS:
            seems = f", but like {language_name(language)}" if language else ""
            raise InputError(
                name,
                f"does not look like English, German or Chinese{seems}.\n{parser_advice(language)}"
                f'\nIf it is English, use `parser="{ENGLISH_MODEL}"`.',
            )
        model = FETCHED_MODELS[language]
    return Parser(model), chain([first], batches)


def unfold_batch(
    batch: Batch, level: Level, parser: Parser | None, running_text: bool, longest: int = 0
) -> Unfolding:
    """In running text each sentence is a segment, as it is in a line of over `longest` words."""
    if isinstance(batch, Excerpt):
        return Unfolding(batch.forest(), level)
    assert parser is not None
    segments: list[list[Tree]] = []
    for trees in parse(parser, batch):
        split = running_text or 0 < longest < sum(len(tree.forms) for tree in trees)
        segments += ([tree] for tree in trees) if split else [trees]
    found = unfold(segments, level)
    found.keep_classes_of(parser.language)
    return found


def unfold_corpus(
    batches: Iterable[Batch],
    name: str,
    level: Level,
    model: str | None,
    running_text: bool,
    jobs: int,
) -> Iterator[Unfolded]:
    parser, batches = choose_parser(batches, name, model)
    work = partial(_segments_of, level, parser, running_text)
    return chain.from_iterable(parallel_map(work, batches, jobs))


def _segments_of(
    level: Level, parser: Parser | None, running_text: bool, batch: Batch
) -> list[Unfolded]:
    found = unfold_batch(batch, level, parser, running_text)
    if running_text or isinstance(batch, Excerpt):
        return [found.unfolded(segment) for segment in range(len(found))]
    return [found.unfolded(segment, text) for segment, text in enumerate(batch)]


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """A long one comes in pieces, so text with no empty line is never held whole."""
    held = ""
    for line in chain(lines, [""]):
        words = line.split()
        pieces = list(cut_long_text(" ".join([held, *words]).strip()))
        held = pieces.pop() if words else ""
        yield from pieces
