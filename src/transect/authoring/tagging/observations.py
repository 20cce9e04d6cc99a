"""Turn text into runs of ambiguity classes between unambiguous words."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from transect.authoring.tagging.recogniser import Recogniser
from transect.authoring.tagging.tagset import END_OF_TEXT, SENTENCE_END, UNDEFINED, Tagset
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import readings
from transect.engine.shallow.tagger.coarse import CoarseTags
from transect.engine.shallow.tagger.model import TaggerModel

_LARGEST_CLASS_DIVIDED = 7

Labels = tuple[int, ...]
Word = tuple[str, str]
"""A unit with all its analyses, and the right one or nothing."""


class Position(NamedTuple):
    ambiguity_class: int
    possible: Labels


Run = tuple[int, ...]
"""A certain label, and then positions by number, of which only the last is certain."""


class Observations:
    def __init__(self, tagset: Tagset, recogniser: Recogniser) -> None:
        self._tagset = tagset
        numbers = {f"TAG_{name}": number for number, name in enumerate(tagset.labels)}
        patterns = (0, recogniser.arcs, recogniser.labels, tagset.discards)
        untrained = TaggerModel(
            tagset.open_class, numbers, tagset.preferences, [], [], [], *patterns
        )
        self._coarse = CoarseTags(untrained)
        self._labels: Memo[str, list[Labels]] = Memo(self._labels_of, 500_000)
        self._words: Memo[Word, list[tuple[int, int | None]]] = Memo(self._positions_of, 500_000)
        self._numbers: dict[Position, int] = {}
        alone = ((label,) for label in range(len(tagset.labels)))
        self._classes = {c: n for n, c in enumerate(dict.fromkeys((tagset.open_class, *alone)))}
        self.undefined: dict[str, None] = {}
        """Analyses that no label matches."""
        self.impossible = 0
        """Distinct tagged words whose right analysis the analyser does not offer."""

    @property
    def classes(self) -> list[Labels]:
        return list(self._classes)

    @property
    def positions(self) -> list[Position]:
        return list(self._numbers)

    def add_classes(self, units: Iterable[str]) -> None:
        for unit in units:
            for labels in self._labels[unit]:
                self._classes.setdefault(labels, len(self._classes))

    def add_subsets(self) -> None:
        """Apertium lets a listed superset stand in for an unlisted class, and then for every
        unknown word that follows. With the subsets listed too, that does not happen."""
        for labels in self.classes[1:]:
            for size in range(2, len(labels)) if len(labels) <= _LARGEST_CLASS_DIVIDED else ():
                for subset in combinations(labels, size):
                    self._classes.setdefault(subset, len(self._classes))

    def runs(self, words: Iterable[Word]) -> Counter[Run]:
        runs: Counter[Run] = Counter()
        run = [SENTENCE_END]
        for word in words:
            for number, certain in self._words[word]:
                run.append(number)
                if certain is not None:
                    runs[tuple(run)] += 1
                    run = [certain]
        if len(run) > 1:
            runs[(*run, self._position((END_OF_TEXT,), (END_OF_TEXT,))[0])] += 1
        return runs

    def _labels_of(self, unit: str) -> list[Labels]:
        analyses = readings(unit)[1:]
        if not analyses or analyses[0].startswith("*"):
            return [self._tagset.open_class]
        for discard in self._tagset.discards:
            analyses = [analysis for analysis in analyses if discard not in analysis] or analyses
        positions = self._coarse.positions(analyses)
        self.undefined.update((texts[UNDEFINED], None) for texts in positions if UNDEFINED in texts)
        return [tuple(sorted(texts)) for texts in positions]

    def _positions_of(self, word: Word) -> list[tuple[int, int | None]]:
        unit, right = word
        offered = self._labels[unit]
        known = self._labels[f"/{right}"] if right and not right.startswith("*") else []
        if any(label not in labels for labels, (label,) in zip(offered, known, strict=False)):
            self.impossible += 1
        possible = [k if k[0] in o else o for o, k in zip(offered, known, strict=False)]
        possible += offered[len(possible) :]
        return list(map(self._position, offered, possible))

    def _position(self, labels: Labels, possible: Labels) -> tuple[int, int | None]:
        position = Position(self._classes.setdefault(labels, len(self._classes)), possible)
        number = self._numbers.setdefault(position, len(self._numbers))
        return number, possible[0] if len(possible) == 1 else None
