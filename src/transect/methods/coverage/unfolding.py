"""Extract grammatical structures from text or trees, at one of three levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from transect.language.forest import Forest, objects
from transect.language.parser import Parser
from transect.language.scripts import dominant_script
from transect.language.syntax import Tree, word_set
from transect.methods.coverage.chinese import relabel_chinese
from transect.methods.coverage.clauses import find_clauses
from transect.methods.coverage.german import relabel_german
from transect.methods.coverage.german_repairs import rejoin_first_word
from transect.methods.coverage.repairs import repair
from transect.methods.coverage.sentences import sentence_structures
from transect.methods.coverage.skeletons import CLASSES, classes_in, in_table_order

Spans = tuple[tuple[int, int], ...]

_ENGLISH_WORDS = word_set("the of and to is that for with you it on are this be have she they not")
_WORDS_TO_TELL = 50
_WORDS_TO_COUNT = 150
_FEWEST_ENGLISH = 0.05
# By language, and a label that tells spaCy's own scheme from Universal Dependencies.
_ADAPTERS = {
    ("en", "nsubjpass"): repair,
    ("de", "sb"): relabel_german,
    ("zh", "aux:asp"): relabel_chinese,
}


class Level(StrEnum):
    CLAUSE = "clause"
    SENTENCE = "sentence"
    FEATURES = "features"

    @property
    def unit(self) -> str:
        return "clause" if self is Level.CLAUSE else "sentence"


@dataclass(frozen=True, slots=True)
class Unfolded:
    """One segment."""

    text: str
    structures: tuple[str, ...]
    classes: tuple[str, ...]
    marked: tuple[Spans, ...]
    """For each structure, where its words are in the text."""


def parse(parser: Parser, segments: Sequence[str]) -> list[list[Tree]]:
    """Each segment's sentences, ready to unfold."""
    relations, parsed = parser.relations, parser.trees(segments)
    for (language, label), adapt in _ADAPTERS.items():
        if parser.language == language and label in relations:
            parsed = list(map(rejoin_first_word, parsed)) if language == "de" else parsed
            return [[adapt(tree) for tree in trees] for trees in parsed]
    return parsed


def looks_english(segments: Sequence[str]) -> bool:
    """The English parser would give any language English structures, all of them wrong."""
    sample = segments[:500]
    words = " ".join(sample).lower().split()
    if len(words) >= _WORDS_TO_TELL:
        found = sum(word in _ENGLISH_WORDS for word in words)
        if len(words) < _WORDS_TO_COUNT:  # a short text gets the benefit of the doubt
            return found > 0 or "a" in words
        return found >= _FEWEST_ENGLISH * len(words)
    return dominant_script(sample) in (None, "Latin")


class Unfolding:
    """A batch of segments taken apart into units: clauses, or else whole sentences."""

    def __init__(self, forest: Forest, level: Level, sizes: Sequence[int] | None = None) -> None:
        """`sizes` gives each segment's number of sentences. The default is one."""
        self.forest = forest
        clauses = find_clauses(forest)
        sentences, owners = forest.sentences[clauses.heads], clauses.owners
        if level is Level.CLAUSE:
            self.structures = [clause.structure for clause in clauses.found]
        else:
            self.structures = sentence_structures(forest, clauses, level is Level.FEATURES)
            sentences, numbers = np.unique(sentences, return_inverse=True)
            owners = np.append(numbers, -1)[owners]
        firsts = np.arange(len(forest.bounds)) if sizes is None else np.cumsum([0, *sizes])
        self.unit_bounds: list[int] = np.searchsorted(sentences, firsts).tolist()
        self.word_bounds: list[int] = forest.bounds[firsts].tolist()

        pieces = [""] * (2 * len(forest.types))
        pieces[::2], pieces[1::2] = objects(forest.forms)[forest.types].tolist(), forest.spaces
        self._text = "".join(pieces)
        lengths = np.fromiter(map(len, forest.forms), dtype=np.intp)[forest.types]
        spaced = lengths + np.fromiter(map(len, forest.spaces), dtype=np.intp)
        offsets = np.concatenate([[0], np.cumsum(spaced)])
        self._starts: list[int] = offsets[forest.bounds[firsts]].tolist()

        # A run of one unit's words may hold punctuation, but neither starts nor ends with it.
        shown = ~forest.where("PUNCT".__eq__, forest.pos) & (lengths > 0) & (owners >= 0)
        words = np.flatnonzero(shown)
        edges = np.flatnonzero(np.diff(owners[words], prepend=-1, append=-1))
        order = np.argsort(owners[words[edges[:-1]]], kind="stable")
        first, last = words[edges[:-1]][order], words[edges[1:] - 1][order]
        self._run_bounds = np.searchsorted(owners[first], range(len(self.structures) + 1)).tolist()
        self._runs = offsets[first].tolist(), (offsets[last] + lengths[last]).tolist()

    def keep_classes_of(self, language: str) -> None:
        if len(kept := classes_in(language)) < len(CLASSES):
            self.structures = [
                each._replace(classes=tuple(name for name in each.classes if name in kept))
                for each in self.structures
            ]

    def __len__(self) -> int:
        return len(self._starts) - 1

    def text(self, segment: int) -> str:
        return self._text[self._starts[segment] : self._starts[segment + 1]].rstrip()

    def units(self, segment: int) -> range:
        return range(self.unit_bounds[segment], self.unit_bounds[segment + 1])

    def marked(self, segment: int, unit: int, indent: int = 0) -> Spans:
        """The unit's own words, without the clauses inside it."""
        (starts, ends), origin = self._runs, self._starts[segment] - indent
        runs = range(self._run_bounds[unit], self._run_bounds[unit + 1])
        return tuple([(starts[run] - origin, ends[run] - origin) for run in runs])

    def unfolded(self, segment: int, text: str | None = None) -> Unfolded:
        """`text` is the segment as it was written, if it may begin with white space."""
        indent = len(text) - len(text.lstrip()) if text else 0
        units = self.units(segment)
        structures = self.structures[units.start : units.stop]
        return Unfolded(
            self.text(segment) if text is None else text,
            tuple([structure.text for structure in structures]),
            in_table_order({name for structure in structures for name in structure.classes}),
            tuple([self.marked(segment, unit, indent) for unit in units]),
        )


def unfold(segments: Sequence[Sequence[Tree]], level: Level) -> Unfolding:
    forest = Forest.of([tree for trees in segments for tree in trees])
    return Unfolding(forest, level, [len(trees) for trees in segments])
