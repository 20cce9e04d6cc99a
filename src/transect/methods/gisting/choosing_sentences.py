"""Drawing a study's sentences. Only as many are tagged as it takes to find them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from transect.methods.gisting.gaps import content_positions, gap_count, room_apart
from transect.methods.gisting.words import Word, WordFinder
from transect.parallel import batched

FEWEST_CONTENT_WORDS = 3
MOST_WORDS = 60
_MOST_CHARACTERS = 20 * MOST_WORDS
_LINES_OF_A_PASSAGE = 10
_SENTENCES_A_BATCH = 48
# Past this many failures in a row, the text is a word list or whole documents, and not sentences.
_PATIENCE = 3000


class Candidate(NamedTuple):
    position: int
    text: str
    words: Sequence[Word]


def usable_sentences(
    sources: Sequence[str],
    references: Sequence[str],
    documents: Sequence[str] | None,
    finder: WordFinder,
    seed: int,
    density_apart: float | None = None,
) -> Iterator[Candidate]:
    """In random order. With `density_apart`, those with room for that many non-adjacent gaps."""
    distinct = _distinct(_spread_out(len(references), documents, seed), sources, references)
    failures = 0
    for positions in batched(distinct, _SENTENCES_A_BATCH):
        texts = [references[position].strip() for position in positions]
        for candidate in map(Candidate, positions, texts, finder.find(texts)):
            content = content_positions(candidate.words)
            fits = len(content) >= FEWEST_CONTENT_WORDS and len(candidate.words) <= MOST_WORDS
            if fits and density_apart:
                fits = gap_count(len(content), density_apart) <= room_apart(set(content))
            failures = 0 if fits else failures + 1
            if fits:
                yield candidate
        if failures > _PATIENCE:
            return


def _spread_out(count: int, documents: Sequence[str] | None, seed: int) -> list[int]:
    """Every document gives one sentence before any gives two: neighbours betray each other."""
    order = list(range(count))
    random.Random(seed).shuffle(order)
    drawn: Counter[str | int] = Counter()

    def turn(position: int) -> int:
        passage = (documents[position] if documents else "") or position // _LINES_OF_A_PASSAGE
        drawn[passage] += 1
        return drawn[passage]

    return sorted(order, key=turn)


def _distinct(
    order: Sequence[int], sources: Sequence[str], references: Sequence[str]
) -> Iterator[int]:
    """Leaves out repeats, blanks, and references that are a copy of their source."""
    seen = {""}
    for position in filterfalse(lambda n: len(references[n]) > _MOST_CHARACTERS, order):
        texts = sources[position], references[position]
        letters = {"".join(filter(str.isalpha, text)).casefold() for text in texts}
        if len(letters) == 2 and seen.isdisjoint(letters):
            seen |= letters
            yield position
