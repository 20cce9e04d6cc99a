"""Compile a rule's right-hand side into actions."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from transect.engine.semantic.statements import Piece, Statement
from transect.engine.semantic.tree import Attribute, Glued, Node


class Variable(NamedTuple):
    place: int
    """Among the words found."""


class SourceText(NamedTuple):
    """A word as it was written; a number may be multiplied."""

    place: int
    factor: str = ""

    def spell(self, form: str) -> str:
        if not (self.factor and is_number(form)):
            return form
        return f"{(Decimal(form.replace(',', '')) * Decimal(self.factor)).normalize():f}"


Planned = str | Attribute | Variable | SourceText


class Action:
    """Words are referred to by their place among those that the pattern found."""

    def __init__(
        self, statement: Statement, slots: Mapping[str, int], variables: Mapping[str, int]
    ) -> None:
        def plan(pieces: Sequence[Piece]) -> list[Planned]:
            return [_plan(piece, variables) for piece in pieces]

        self.head: Planned | None = None
        self.own_fills: list[tuple[int, list[Planned]]] = []
        """The rest of the translation, on either side of its head."""
        self.fills: list[tuple[int, int, list[Planned]]] = []
        self.places: list[tuple[int, int]] = []
        self.changes: list[tuple[int, str, str, str]] = []
        """The word, the kind of change, and a mark or an attribute with its value."""
        self.attachments: list[tuple[int, int]] = []
        planned = plan(statement.translation or ())
        if planned:
            self.head = planned[statement.head]
            sides = {"before": planned[: statement.head], "after": planned[statement.head + 1 :]}
            self.own_fills = [(slots[side], items) for side, items in sides.items() if items]
        for kind, name, pieces, variable in statement.effects:
            target = variables[variable]
            if kind == "fill":
                self.fills.append((target, slots[name], plan(pieces)))
                planned += self.fills[-1][2]
            elif kind == "place":
                self.places.append((target, slots[name]))
            elif kind == "attach":
                self.attachments.append((target, variables[name]))
            else:
                self.changes.append((target, kind, name, pieces[0].value if pieces else ""))
        self.moved = [item.place for item in planned if isinstance(item, Variable)]
        self.scaled = [i.place for i in planned if isinstance(i, SourceText) and i.factor]


def _plan(piece: Piece, variables: Mapping[str, int]) -> Planned:
    if piece.kind == "text":
        return Glued(piece.value) if piece.glued else piece.value
    if piece.kind == "attribute":
        return Attribute(piece.value, piece.glued)
    if piece.kind == "source":
        return SourceText(variables[piece.value], piece.factor)
    place = variables[piece.value]
    return SourceText(place, piece.factor) if piece.factor else Variable(place)


def realise(item: Planned, found: Sequence[Node]) -> str | Attribute | Node:
    if isinstance(item, Variable):
        return found[item.place]
    if isinstance(item, SourceText):
        return item.spell(found[item.place].token.form)
    return item


def is_number(text: str) -> bool:
    size = text.removeprefix("-")
    return size[:1].isdigit() and size.replace(",", "").replace(".", "", 1).isdecimal()
