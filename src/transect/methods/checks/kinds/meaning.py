"""With an encoder: fluent text that does not say what the source says."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transect.language.sentences import sentence_spans
from transect.methods.checks.encoder import Tokens, open_encoder
from transect.screening.batch import Batch
from transect.screening.column import Column
from transect.screening.faults import Fault, Range, quoted

_FEWEST_TOKENS = 4
_FEWEST_FOR_AN_ERROR = 7
_WINDOW = 4
# On the encoder's scale, from 0 for unrelated sentences to 1 for a good translation.
_SURELY_UNMATCHED = 0.43
_PERHAPS_UNRELATED = 0.55
_UNMATCHED_IN_SOURCE = 0.6
_UNMATCHED_IN_OUTPUT = 0.4


class _Side(NamedTuple):
    text: str
    spans: list[Range]
    matches: NDArray[np.float32]
    """For each token, how well the other side matches it."""


def find(batch: Batch, outputs: Column) -> Iterator[Fault]:
    if not (model := batch.encoder_model):
        return
    sources = batch.sources.once(_encoded, model, batch.profile.source_language)
    given = _encoded(outputs, model, batch.profile.target_language)
    for at, (source, output) in enumerate(zip(sources, given, strict=True)):
        if source and output and max(len(source.spans), len(output.spans)) >= _FEWEST_TOKENS:
            recall, precision = open_encoder(model).matches(source, output)
            sides = (
                _Side(batch.sources[at], source.spans, recall),
                _Side(outputs[at], output.spans, precision),
            )
            yield from filter(None, [_fault(at, *sides)])


def _encoded(column: Column, model: str, language: str | None) -> list[Tokens | None]:
    """A sentence at a time, since that is what encoders learn from, and a paragraph may not fit."""
    texts = column.prose.texts
    sentences = [sentence_spans(text, language) for text in texts]
    pieces = [text[a:b] for text, spans in zip(texts, sentences, strict=True) for a, b in spans]
    encoded = open_encoder(model).encode(pieces)
    whole: list[Tokens | None] = []
    for text, spans in zip(texts, sentences, strict=True):
        parts = [(start, encoded[text[start:end]]) for start, end in spans]
        places = [(start + a, start + b) for start, tokens in parts for a, b in tokens.spans]
        whole.append(
            Tokens(np.concatenate([t.vectors for _, t in parts]), places) if places else None
        )
    return whole


def _fault(at: int, source: _Side, output: _Side) -> Fault | None:
    """The surest thing that can be said."""
    overall = max(source.matches.mean(), output.matches.mean())
    whole = [(0, len(source.text))], [(0, len(output.text))]
    lost = _unmatched(source, _UNMATCHED_IN_SOURCE)
    # A short phrase is often translated by an idiom, with no word in common.
    if len(source.matches) >= _FEWEST_FOR_AN_ERROR:
        if overall < _SURELY_UNMATCHED:
            message = "The output does not say what the source says."
            return Fault(at, "addition", "error", message, *whole)
        if lost and _unmatched(source, _SURELY_UNMATCHED):
            message = f"Nothing in the output says {quoted(source.text[slice(*lost)])}."
            return Fault(at, "omission", "error", message, [lost])
    if overall < _PERHAPS_UNRELATED:
        message = "The output may not say what the source says."
        return Fault(at, "addition", "warning", message, *whole)
    if lost:
        message = f"Nothing in the output seems to say {quoted(source.text[slice(*lost)])}."
        return Fault(at, "omission", "warning", message, [lost])
    if new := _unmatched(output, _UNMATCHED_IN_OUTPUT):
        message = f"Nothing in the source seems to say {quoted(output.text[slice(*new)])}."
        return Fault(at, "addition", "warning", message, (), [new])
    return None


def _unmatched(side: _Side, bar: float) -> Range | None:
    """The worst-matched stretch of whole words, if it is under the bar."""
    text, spans, matches = side
    if len(matches) < _WINDOW:
        return None
    means = np.convolve(matches, np.ones(_WINDOW) / _WINDOW, "valid")
    first = last = int(means.argmin())
    if means[first] >= bar:
        return None
    while first and means[first - 1] < bar:
        first -= 1
    while last + 1 < len(means) and means[last + 1] < bar:
        last += 1
    start, end = spans[first][0], spans[last + _WINDOW - 1][1]
    while start and _joins(text[start - 1]) and _joins(text[start]):
        start -= 1
    while end < len(text) and _joins(text[end]) and _joins(text[end - 1]):
        end += 1
    return start, end


def _joins(character: str) -> bool:
    """Whether it is part of a word, in a script that has spaces between words."""
    return character.isalnum() and character < "\u0e00"
