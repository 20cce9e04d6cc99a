"""Count in corpora how common words are, and which of them translate each other."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from transect.authoring.dictionaries.language import Language
from transect.authoring.dictionaries.units import Unit, loosely, parse_unit
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.pretransfer import Pretransfer
from transect.engine.shallow.stream import readings
from transect.language.words import WORD

Word = tuple[str, str]
"""A lemma in small letters, and its part of speech where an analyser gives one."""

_LONGEST_PHRASE = 3
_TRUST_IN_PARALLEL_TEXT = 30


class Text:
    """Lemmatised if the language has an analyser. Otherwise words count as they are written."""

    def __init__(self, language: Language | None, parallel: Sequence[str], more: Sequence[str]):
        self._language = language
        self._readings: Memo[str, set[Word]] = Memo(_words_of_unit, 200_000)
        self.counts: Counter[Word] = Counter()
        self.lines: dict[Word, set[int]] = {}
        for number, segment in enumerate(parallel):
            for word in self._words(segment):
                self.counts[word] += 1
                self.lines.setdefault(word, set()).add(number)
        for segment in more:
            self.counts.update(self._words(segment))

    def word(self, unit: Unit) -> Word:
        return loosely(unit.lemma).lower(), unit.pos if self._language else ""

    def frequency(self, unit: Unit) -> int:
        return self.counts.get(self.word(unit), 0) if self.counts else 0

    def _words(self, segment: str) -> Iterator[Word]:
        if self._language:
            for unit in self._language.analyser(deformat(segment))[1::2]:
                yield from self._readings[unit]
            return
        words = WORD.findall(segment.lower())
        for size in range(1, _LONGEST_PHRASE + 1):
            yield from ((" ".join(words[i : i + size]), "") for i in range(len(words) - size + 1))


def support(source: Unit, target: Unit, sources: Text, targets: Text) -> float:
    """The factor by which the corpora favour this translation. It is 1 without them."""
    if not targets.counts:
        return 1.0
    factor = math.sqrt(1 + math.log1p(targets.frequency(target)))
    here, there = sources.lines.get(sources.word(source)), targets.lines.get(targets.word(target))
    if here and there:
        # Dice's coefficient, discounted so that one shared line proves little.
        together = max(0.0, len(here & there) - 0.5)
        factor *= 1 + _TRUST_IN_PARALLEL_TEXT * 2 * together / (len(here) + len(there) + 2)
    return factor


def _words_of_unit(unit: str) -> set[Word]:
    split = Pretransfer().split
    units = (parse_unit(part) for reading in readings(unit)[1:] for part in split(reading)[::2])
    return {(loosely(lemma).lower(), tags[0]) for lemma, tags in units if tags}
