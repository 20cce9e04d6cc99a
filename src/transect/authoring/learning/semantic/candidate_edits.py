"""Propose edits that bring an output closer to its reference."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from transect.authoring.learning.semantic.observation import Observation
from transect.authoring.learning.semantic.patterns import lemma_of
from transect.authoring.learning.semantic.references import Span, Spelling
from transect.engine.semantic.generation import Word
from transect.engine.semantic.rulebase import HEAD_SLOT
from transect.engine.semantic.statements import write_text
from transect.engine.semantic.tree import Node

_GRAMMATICAL = ("ADP", "AUX", "PART", "PUNCT")
_LONGEST_IDIOM = 4
_LONGEST_GAP = 3
"""In words of the reference."""


class CandidateEdit(NamedTuple):
    node: Node
    action: str
    """A rule's right-hand side, from its `=` or `->` on."""
    parts: str = ""
    """For an idiom, the pattern's `[parts]`."""


class SlotUsage:
    """Counts the slots in which the pair puts each particle and relation."""

    def __init__(self, slots: Mapping[str, int]) -> None:
        self.number = slots
        self.name = {number: name for name, number in slots.items()}
        self.head = slots[HEAD_SLOT]
        self.of_text: dict[str, Counter[int]] = defaultdict(Counter)
        self.of_relation: dict[str, Counter[int]] = defaultdict(Counter)

    def note(self, seen: Observation) -> None:
        for piece in seen.pieces:
            if piece.slot != self.head:
                self.of_text[piece.text][piece.slot] += 1
        for node in seen.nodes:
            if node.slot is not None:
                self.of_relation[node.token.relation][node.slot] += 1


class EditFinder:
    def __init__(
        self,
        seen: Observation,
        usage: SlotUsage,
        glosses: Mapping[str, Sequence[str]],
        spelling: Spelling,
    ) -> None:
        self.seen, self.usage, self.glosses, self.spelling = seen, usage, glosses, spelling
        self.own_pieces: dict[Node, list[int]] = defaultdict(list)
        self.extent: dict[Node, list[int]] = defaultdict(list)
        self._arranged: dict[Node, dict[Node, int]] = {}
        for index, piece in enumerate(seen.pieces):
            self.own_pieces[piece.node].append(index)
            for above in piece.node.lineage():
                self.extent[above].append(index)

    def edits(self) -> set[CandidateEdit]:
        return {*self._senses(), *self._gaps(), *self._particles(), *self._orders()}

    def is_confirmed(self, node: Node) -> bool:
        """Whether the reference has the word's present translation."""
        index = self._head_piece(node)
        return index is not None and self.seen.found[index] is not None

    def _head_piece(self, node: Node) -> int | None:
        own = self.own_pieces.get(node, ())
        return next((i for i in own if self.seen.pieces[i].slot == self.usage.head), None)

    def _senses(self) -> Iterator[CandidateEdit]:
        for node in self.seen.nodes:
            texts = set(self._other_wordings(node))
            for text in texts:
                yield CandidateEdit(node, f"= {write_text(text)}")
            if self.is_confirmed(node) and not texts:
                continue
            for child in self.seen.sightings[node].children:
                if child.successor is None and not self.is_confirmed(child):
                    for text in {*texts, *self._other_wordings(child)} - {""}:
                        if not self.is_confirmed(node) or text in texts:
                            yield CandidateEdit(
                                node, f"= {write_text(text)}", self._parts(node, {child})
                            )

    def _other_wordings(self, node: Node) -> Iterator[str]:
        seen, index = self.seen, self._head_piece(node)
        own = None if index is None else seen.found[index]
        if own is not None:  # the reference may have it only as part of a longer word
            for _, (start, end) in seen.linked(node):
                if start == own[1] or end == own[0]:
                    yield seen.text((min(start, own[0]), max(end, own[1])))
            return
        if index is not None and _may_go_unsaid(node):
            yield ""
        linked = list(seen.linked(node))
        for number, span in linked:
            yield seen.text(span)
            yield seen.reference.words[number]
        for (_, (start, middle)), (_, (following, end)) in pairwise(linked):
            if not seen.text((middle, following)):
                yield seen.text((start, end))
        for gloss in self.glosses.get(node.token.lemma.lower(), ()) if index is not None else ():
            if any(map(seen.is_free, self.spelling.places(gloss, seen.reference.text))):
                yield gloss

    def _gaps(self) -> Iterator[CandidateEdit]:
        """Where both neighbours match the reference, propose the text that it has between them."""
        seen = self.seen
        for run, span in seen.gaps():
            text = seen.text(span)
            if not run or not text or self._words_in(span) > _LONGEST_GAP:
                continue
            pieces = [seen.pieces[index] for index in run]
            nodes = {piece.node for piece in pieces if piece.slot == self.usage.head}
            if len(pieces) == 1 and not nodes:
                yield from self._refill(pieces[0], text)
            tops = [node for node in nodes if seen.sightings[node].parent not in nodes]
            links = (start for node in nodes for _, (start, _) in seen.linked(node))
            is_aligned = any(span[0] <= start < span[1] for start in links)
            if len(tops) == 1 and len(nodes) <= _LONGEST_IDIOM and is_aligned:
                yield CandidateEdit(tops[0], f"= {write_text(text)}", self._parts(tops[0], nodes))

    def _words_in(self, span: Span) -> int:
        return sum(start < span[1] and span[0] < end for start, end in self.seen.reference.spans)

    def _parts(self, node: Node, among: set[Node]) -> str:
        children = [child for child in self.seen.sightings[node].children if child in among]
        parts = [f"{lemma_of(child)} {self._parts(child, among)}".rstrip() for child in children]
        return f"[{', '.join(parts)}]" if parts else ""

    def _refill(self, piece: Word, text: str) -> Iterator[CandidateEdit]:
        fill = piece.node.fills.get(piece.slot)
        # In a word that took others in, the piece may be all that is left of a negation.
        is_particle = (not text or self.usage.of_text[text]) and len(piece.node.tokens) == 1
        if is_particle and (fill is None or len(fill.items) == 1):
            yield CandidateEdit(piece.node, f"-> {self.usage.name[piece.slot]}({write_text(text)})")

    def _particles(self) -> Iterator[CandidateEdit]:
        seen = self.seen
        for piece, span in zip(seen.pieces, seen.found, strict=True):
            if span is None and piece.slot != self.usage.head:
                yield from self._refill(piece, "")
        after = {span[1]: index + 1 for index, span in enumerate(seen.found) if span}
        before = {span[0]: index for index, span in enumerate(seen.found) if span}
        space = self.spelling.spaces
        for _, (start, end) in seen.leftovers:
            for gap in {after.get(start - space), before.get(end + space)}:
                if gap is not None and self.usage.of_text[seen.text((start, end))]:
                    yield from self._insertions(gap, seen.text((start, end)))

    def _insertions(self, gap: int, text: str) -> Iterator[CandidateEdit]:
        """Fill a slot, of any phrase that ends, starts or parts here, that lies in this gap."""
        usage, pieces = self.usage, self.seen.pieces
        beside = pieces[max(gap - 1, 0) : gap + 1]
        for node in {above for piece in beside for above in piece.node.lineage()}:
            slots = [(self._slot_within(node, i), i >= gap) for i in self.extent[node]]
            low = max((slot for slot, is_later in slots if not is_later), default=-1)
            high = min((slot for slot, is_later in slots if is_later), default=len(usage.name) - 1)
            filled = {usage.head, *node.fills, *(node.default_fills or ())}
            free = [slot for slot in range(low + 1, high + 1) if slot not in filled]
            if usual := [slot for slot in free if usage.of_text[text][slot]]:
                slot = max(usual, key=usage.of_text[text].__getitem__)
                yield CandidateEdit(node, f"-> {usage.name[slot]}({write_text(text)})")

    def _slot_within(self, node: Node, index: int) -> int:
        piece = self.seen.pieces[index]
        if piece.node is node:
            return piece.slot
        branch = next(above for above in piece.node.lineage() if above.parent is node)
        return self._arrangement(node)[branch]

    def _arrangement(self, node: Node) -> dict[Node, int]:
        if node not in self._arranged:
            items = self.seen.generator.arrange(node)
            self._arranged[node] = {item: slot for slot, item in items if isinstance(item, Node)}
        return self._arranged[node]

    def _orders(self) -> Iterator[CandidateEdit]:
        """Move a phrase to between the two that stand around it in the reference."""
        found, usage = self.seen.found, self.usage
        for node in self.seen.nodes:
            if not node.children:
                continue
            members: list[tuple[int, int, Node | None]] = []
            for child, slot in self._arrangement(node).items():
                if spans := [span for i in self.extent.get(child, ()) if (span := found[i])]:
                    members.append((max(spans, key=lambda s: s[1] - s[0])[0], slot, child))
            if (index := self._head_piece(node)) is not None and (span := found[index]):
                members.append((span[0], usage.head, None))
            members.sort(key=lambda member: member[0])
            slots = [0, *(slot for _, slot, _ in members), len(usage.name) - 1]
            for place, (_, slot, moved) in enumerate(members):
                low, high = slots[place], slots[place + 2]
                if moved is None or moved.held or low <= slot <= high:
                    continue
                between = [each for each in range(low + 1, high) if each != usage.head]
                if between:
                    usual = usage.of_relation[moved.token.relation]
                    yield CandidateEdit(
                        moved, f"-> >{usage.name[max(between, key=usual.__getitem__)]}"
                    )


def _may_go_unsaid(node: Node) -> bool:
    """A metric rewards leaving out any word that is hard to get right, but a reader does not."""
    token = node.token
    if token.feature("Polarity") == "Neg" or token.feature("VerbType") == "Mod":
        return False
    return token.pos in _GRAMMATICAL or token.feature("PronType") in ("Art", "Prs")
