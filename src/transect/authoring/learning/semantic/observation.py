"""Compare a translated sentence with its reference, piece by piece."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from transect.authoring.learning.alignment import Floats
from transect.authoring.learning.semantic.references import Reference, Span, Spelling
from transect.engine.semantic.rule_usage import Record
from transect.engine.semantic.statements import LEVELS
from transect.engine.semantic.translator import Translator
from transect.engine.semantic.tree import Marks, Node
from transect.language.syntax import Parse

_LIKELY_LINK = 0.15


class Sighting(NamedTuple):
    """A word as a learned rule would find it: after the first level, before any restructuring."""

    marks: Marks
    parent: Node | None
    children: tuple[Node, ...]


class Observation:
    def __init__(
        self,
        translator: Translator,
        parse: Parse,
        reference: Reference,
        links: Floats,
        spelling: Spelling,
    ) -> None:
        self.generator, self.reference, self._links = translator.generator, reference, links
        self.sightings: dict[Node, Sighting] = {}
        self.nodes: list[Node] = []
        """Those that are left at the end."""
        self.pieces = []
        self._row: dict[Node, int] = {}
        record, offset = Record(frozenset()), 0
        first, *later = (translator.levels[name] for name in LEVELS[1:])
        for sentence in parse:
            tree = translator.repaired(sentence, record)
            first.apply(tree, record)
            for node in tree.nodes:
                self.sightings[node] = Sighting(node.marks, node.parent, tuple(node.children))
                self._row[node] = offset + node.position
            for level in later:
                level.apply(tree, record)
            self.nodes += tree.nodes
            self.pieces += self.generator.words(tree, record)
            offset += len(sentence)
        self.is_taken = [character.isspace() for character in reference.text]
        self.found: list[Span | None] = [None] * len(self.pieces)
        """Where the reference has each piece."""
        self._match(spelling)

    def _match(self, spelling: Spelling) -> None:
        """Long pieces first, each where it continues a neighbour or else lies nearest."""
        text, pieces, found = self.reference.text, self.pieces, self.found
        options = [list(spelling.places(piece.text, text)) for piece in pieces]
        for index in sorted(
            range(len(pieces)), key=lambda i: (-len(pieces[i].text), len(options[i]))
        ):
            free = [span for span in options[index] if self.is_free(span)]
            if len(free) > 1:
                free = [min(free, key=lambda span: self._distance(index, span))]
            for start, end in free:
                found[index] = start, end
                self.is_taken[start:end] = [True] * (end - start)

    def _distance(self, index: int, span: Span) -> float:
        before = self.found[index - 1] if index else None
        after = self.found[index + 1] if index + 1 < len(self.found) else None
        if (before and before[1] == span[0]) or (after and after[0] == span[1]):
            return -1
        return abs(span[0] / len(self.reference.text) - index / len(self.found))

    def is_free(self, span: Span) -> bool:
        start, end = span
        return not any(
            taken and not character.isspace()
            for taken, character in zip(
                self.is_taken[start:end], self.reference.text[start:end], strict=True
            )
        )

    def text(self, span: Span) -> str:
        return self.reference.text[span[0] : span[1]].strip()

    @cached_property
    def leftovers(self) -> list[tuple[int, Span]]:
        """What no piece accounts for of each reference word, with the word's number."""
        rests = []
        for number, (start, end) in enumerate(self.reference.spans):
            free = [at for at in range(start, end) if not self.is_taken[at]]
            if free and free[-1] - free[0] + 1 == len(free):
                rests.append((number, (free[0], free[-1] + 1)))
        return rests

    def linked(self, node: Node) -> Iterator[tuple[int, Span]]:
        """The leftovers that the alignment ties to a word."""
        row = self._links[self._row[node]]
        return ((number, span) for number, span in self.leftovers if row[number] > _LIKELY_LINK)

    def gaps(self) -> Iterator[tuple[range, Span]]:
        """Runs of pieces that the reference lacks, each with what it has in their place."""
        ends: Sequence[Span | None] = [*self.found, (len(self.is_taken),) * 2]
        first, left = 0, 0
        for index, span in enumerate(ends):
            if span is not None:
                if left <= span[0] and self.is_free((left, span[0])):
                    yield range(first, index), (left, span[0])
                first, left = index + 1, span[1]
