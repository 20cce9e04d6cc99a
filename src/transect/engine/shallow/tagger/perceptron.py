"""Tagging with an averaged perceptron and a beam search, as `apertium-tagger -gx` does."""

import re
from collections.abc import Sequence
from functools import reduce
from heapq import heapify, heappop, heapreplace
from itertools import repeat
from operator import add, call, itemgetter
from typing import NamedTuple

from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream, readings, split_lemma
from transect.engine.shallow.tagger.coarse import CoarsePatterns
from transect.engine.shallow.tagger.features import (
    COARSE_TAGS,
    LEMMA,
    SURFACE,
    Term,
    read_features,
    scored_piece,
)
from transect.engine.shallow.tagger.perceptron_model import PerceptronModel

_PIECE = re.compile(r"(?:[^\\+<]|\\.|<[^>]*>|<)+", re.S)
_TAGS_AND_TAIL = re.compile(r"((?:<[^>]*>)*)(.*)", re.S)
_BEFORE, _AFTER = "!SURF_UNDERFLOW!", "!SURF_OVERFLOW!"
_UNDERFLOW, _UNTAGGED = "!TOK_UNDERFLOW!<!TUF!>", "!UNTAGGED!<!UT!>"

_Strings = tuple[bytes, ...]


class _Reading(NamedTuple):
    text: str
    own: list[_Strings]
    """For each piece that scores, the terms that it gives while it is the candidate."""
    earlier: _Strings
    """The terms that it gives once chosen, to later units."""


class _Word(NamedTuple):
    text: str
    """What is written if there is no choice."""
    surface: str
    analyses: Sequence[str]
    ends_sentence: bool


_Choices = tuple[int, _Reading, "_Choices"] | None
"""A place in the sentence, the reading chosen there, and the choices before it."""


class _Hypothesis(float):
    """Its value is the score. Apertium's order of ties needs a heap that compares nothing else."""

    __slots__ = ("choices",)
    choices: _Choices


class PerceptronTagger:
    def __init__(self, model: PerceptronModel) -> None:
        """Raises `UnknownProgramError` for a model that only the installed program can run."""
        features = read_features(model.programs, model.shared_programs, model.constants)
        self._scored_piece = scored_piece(model.guard)
        self._model = model
        self._patterns = CoarsePatterns(model.pattern_start, model.pattern_arcs, model.pattern_tags)
        terms = list(dict.fromkeys(term for feature in features for term in feature))
        self._surface_terms = [term for term in terms if term.reads == SURFACE]
        self._own_terms = [term for term in terms if term.reads != SURFACE and not term.offset]
        self._earlier_terms = [term for term in terms if term.reads != SURFACE and term.offset]
        places = (self._surface_terms + self._earlier_terms + self._own_terms).index
        self._keys = [itemgetter(*map(places, feature)) for feature in features]
        self._weights = [model.weights.get(number, {}) for number in range(len(features))]
        self._words: Memo[str, _Word] = Memo(self._word)
        self._readings: Memo[str, _Reading] = Memo(self._reading)
        self._surfaces: Memo[str, _Strings] = Memo(self._surface)

    def __call__(self, stream: Stream) -> Stream:
        words = list(map(self._words.__getitem__, stream[1::2]))
        texts = [word.text for word in words]
        start = 0
        for end, word in enumerate(words, 1):
            if word.ends_sentence or end == len(words):
                choices = self._search(words[start:end])
                while choices:
                    place, reading, choices = choices
                    texts[start + place] = reading.text
                start = end
        tagged = stream.copy()
        tagged[1::2] = texts
        return tagged

    def _search(self, sentence: list[_Word]) -> _Choices:
        """Only ambiguous words score, or change the order of the beam."""
        beam = [_Hypothesis()]
        beam[0].choices = None
        for place, word in enumerate(sentence):
            if len(word.analyses) > 1:
                beam = self._best(self._candidates(beam, sentence, place))
        return beam[0].choices

    def _candidates(
        self, beam: list[_Hypothesis], sentence: list[_Word], place: int
    ) -> list[_Hypothesis]:
        around = []
        for number, term in enumerate(self._surface_terms):
            at = place + term.offset
            surface = _BEFORE if at < 0 else sentence[at].surface if at < len(sentence) else _AFTER
            around.append(self._surfaces[surface][number])
        options = list(map(self._readings.__getitem__, sentence[place].analyses))
        scores: dict[_Strings, float] = {}
        candidates = []
        for hypothesis in beam:
            context = (*around, *self._earlier(hypothesis.choices, sentence, place))
            for reading in options:
                total: float = hypothesis
                for own in reading.own:
                    if (terms := context + own) not in scores:
                        keys = map(call, self._keys, repeat(terms))
                        # Not `sum`, which rounds in another way from Python 3.12 on.
                        scores[terms] = reduce(add, map(dict.get, self._weights, keys, repeat(0.0)))
                    total += scores[terms]
                candidate = _Hypothesis(total)
                candidate.choices = (place, reading, hypothesis.choices)
                candidates.append(candidate)
        return candidates

    def _earlier(self, choices: _Choices, sentence: list[_Word], place: int) -> list[bytes]:
        strings = []
        for number, term in enumerate(self._earlier_terms):
            at, choice = place + term.offset, choices
            while choice and choice[0] > at:
                choice = choice[2]
            if choice and choice[0] == at:
                reading = choice[1]
            else:
                reading = self._readings[sentence[at].analyses[0] if at >= 0 else _UNDERFLOW]
            strings.append(reading.earlier[number])
        return strings

    def _best(self, candidates: list[_Hypothesis]) -> list[_Hypothesis]:
        heap = candidates[: self._model.beam_width]
        heapify(heap)
        for candidate in candidates[len(heap) :]:
            if candidate > heap[0]:
                heapreplace(heap, candidate)
        return [heappop(heap) for _ in range(len(heap))][::-1]

    def _word(self, unit: str) -> _Word:
        surface, *analyses = readings(unit)
        if not analyses or analyses[0].startswith("*"):
            return _Word(f"*{surface}", surface, [_UNTAGGED], False)
        first = analyses[0]
        text = _written(_pieces(first)) if "#" in first else first
        ends_sentence = len(analyses) == 1 and split_lemma(first)[1] == "<sent>"
        return _Word(text, surface, analyses, ends_sentence)

    def _surface(self, surface: str) -> _Strings:
        return tuple(_sliced(surface.encode(), term) for term in self._surface_terms)

    def _reading(self, analysis: str) -> _Reading:
        pieces = _pieces(analysis)
        names = self._model.tag_names
        found = (self._patterns.tag_of(lemma + tags) for lemma, tags in pieces)
        coarse = [b"TAG_kUNDEF" if tag is None else names[tag].encode() for tag in found]

        def string(term: Term, piece: int) -> bytes:
            if term.reads == COARSE_TAGS:
                return _sliced(term.separator.join(coarse), term)
            whole = pieces[piece][0].encode() if term.reads == LEMMA else coarse[piece]
            return _sliced(whole, term)

        own = [
            tuple(string(term, piece) for term in self._own_terms)
            for piece in range(len(pieces))
            if self._scored_piece in (None, piece)
        ]
        return _Reading(_written(pieces), own, tuple(string(t, 0) for t in self._earlier_terms))


def _pieces(analysis: str) -> list[tuple[str, str]]:
    """The lemma and tags of each part. A multiword's tail joins the lemma of its own part."""
    if "+" not in analysis and "#" not in analysis:
        return [split_lemma(analysis)]
    pieces = []
    for lemma, rest in map(split_lemma, _PIECE.findall(analysis)):
        tags, tail = _TAGS_AND_TAIL.findall(rest)[0]
        pieces.append((lemma + tail, tags))
    # A plus sign that is the word itself joins nothing.
    return pieces if all(lemma and tags for lemma, tags in pieces) else [split_lemma(analysis)]


def _written(pieces: list[tuple[str, str]]) -> str:
    return "+".join(lemma + tags for lemma, tags in pieces)


def _sliced(string: bytes, term: Term) -> bytes:
    for start, stop in term.slices:
        string = string[start:stop]
    return string
