"""The dependency parser that coverage, gap filling and the semantic engine share."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from transect.language.parser_import import import_spacy
from transect.language.parser_model import ENGLISH_MODEL, locate_model, model_files, place_model
from transect.language.syntax import Parse, Token, Tree

if TYPE_CHECKING:
    from spacy.language import Language

    from transect.language.parser_pipeline import Pipeline

_BATCH_CHARACTERS = 6_000
_LONGEST_PIECE = 5_000
# The last sentence end that fits in a piece, or else the last space.
_CUTS = (
    re.compile(r".*(?:[.!?][\"”’)]*\s+(?=[^\sa-z])|[。！？])", re.S),
    re.compile(r".*\s", re.S),
)


class Parser:
    """A spaCy pipeline, by package name or folder. The default is the small English one.

    It loads on first use, and pickles with its folder's files for workers on other machines.
    A segment's parse depends on that segment alone.
    """

    def __init__(self, model: str | None = None) -> None:
        self.model = locate_model(ENGLISH_MODEL if model is None else str(model))

    @property
    def name(self) -> str:
        """Such as `en_core_web_sm 3.8.0`."""
        meta = self._pipeline().nlp.meta
        return f"{meta['lang']}_{meta['name']} {meta['version']}"

    @property
    def language(self) -> str:
        return str(self._pipeline().nlp.lang)

    @property
    def spacy_pipeline(self) -> "Language":
        return self._pipeline().nlp

    @property
    def relations(self) -> frozenset[str]:
        """The labels that the parser can give."""
        return frozenset(self._pipeline().nlp.pipe_labels.get("parser", ()))

    def parse(self, segments: Iterable[str]) -> list[Parse]:
        """The sentences of each segment. A blank segment has none."""
        return [
            tuple(tuple(map(Token._make, zip(*tree, strict=True))) for tree in trees)
            for trees in self.trees(segments)
        ]

    def trees(self, segments: Iterable[str]) -> list[list[Tree]]:
        """As `parse`, by columns."""
        pieces = [list(cut_long_text(segment)) for segment in segments]
        parsed = (
            trees
            for batch in _batches(piece for segment in pieces for piece in segment)
            for trees in self._pipeline().parse(batch)
        )
        return [[tree for trees in islice(parsed, len(cut)) for tree in trees] for cut in pieces]

    def _pipeline(self) -> "Pipeline":
        import_spacy()
        from transect.language.parser_pipeline import load_pipeline

        return load_pipeline(self.model)

    def __getstate__(self) -> tuple[str, dict[str, bytes]]:
        return self.model, model_files(self.model)

    def __setstate__(self, state: tuple[str, dict[str, bytes]]) -> None:
        self.model = place_model(*state)


def cut_long_text(text: str) -> Iterator[str]:
    """Pieces that spell the text from its first word on. The parser's memory follows their size."""
    start = len(text) - len(text.lstrip())
    while len(text) - start > _LONGEST_PIECE:
        limit = start + _LONGEST_PIECE
        cuts = (pattern.match(text, start, limit) for pattern in _CUTS)
        end = next((cut.end() for cut in cuts if cut), limit)
        while end < len(text) and text[end].isspace():
            end += 1
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Small enough for the network's activations to stay in the processor's cache."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
