"""The dependency tree that rules read and rewrite."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from transect.engine.rules import RuleNumber
from transect.language.syntax import Token

Marks = frozenset[str]
"""All that a pattern can test of one word: lemma, form, tags, relation, classes and features."""
PLACE_FEATURES = frozenset(("+left", "+right", "+comma", "+long", "+first", "+last"))


class Glued(str):
    """Text that joins the word before it with no space."""

    __slots__ = ()


class Attribute(NamedTuple):
    """Stands for an attribute of the word or its head, which generation looks up."""

    name: str
    glued: bool


_NOTHING: dict[str, str] = {}


class Node:
    __slots__ = (
        "attributes",
        "children",
        "default_fills",
        "entry",
        "fills",
        "following",
        "head",
        "held",
        "marks",
        "parent",
        "place_rule",
        "position",
        "preceding",
        "rules",
        "slot",
        "successor",
        "token",
        "tokens",
        "word_rule",
    )

    def __init__(self, position: int, token: Token) -> None:
        self.position = position
        self.token = token
        self.tokens: tuple[Token, ...] = (token,)
        """With those of the words that it took in."""
        self.marks: Marks = frozenset()
        self.attributes = _NOTHING
        self.parent: Node | None = None
        self.children: list[Node] = []
        self.preceding: Node | None = None
        self.following: Node | None = None
        self.successor: Node | None = None
        """The node that took this one in."""
        self.head: str | Attribute | None = None
        """The word's own translation."""
        self.fills: dict[int, Fill] = {}
        """What rules put into its slots."""
        self.default_fills: dict[int, Fill] | None = None
        """What its entry puts there, which goes if a rule translates the word otherwise."""
        self.slot: int | None = None
        """Its place among its head's slots."""
        self.held = False
        """Whether a rule has written it into one of its head's fills."""
        self.entry: RuleNumber | None = None
        self.word_rule: RuleNumber | None = None
        self.place_rule: RuleNumber | None = None
        self.rules: tuple[RuleNumber, ...] = ()
        """Those that gave it a class, feature, attribute or head."""

    def survivor(self) -> "Node":
        node = self
        while node.successor is not None:
            node = node.successor
        return node

    def descendants(self) -> Iterator["Node"]:
        pending = self.children[::-1]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]

    def lineage(self) -> Iterator["Node"]:
        """The node itself, then each head above it."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent


class Fill(NamedTuple):
    items: Sequence[str | Attribute | Node]
    rule: RuleNumber


by_position = attrgetter("position")


class Tree:
    """A sentence's nodes in source order. Words that rules took in are no longer among them."""

    __slots__ = ("all_nodes", "nodes")

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.all_nodes = tuple(nodes)
        """Also those that were taken in, which are still their neighbours' neighbours."""

    def dismantle(self) -> None:
        """Leave no cycles, which only the slow garbage collector could free."""
        for node in self.all_nodes:
            node.parent = node.preceding = node.following = node.successor = None

    def state(self) -> list[tuple[Marks, Node | None]]:
        """All that patterns can see."""
        return [(node.marks, node.parent) for node in self.nodes]

    @property
    def roots(self) -> list[Node]:
        return [node for node in self.nodes if node.parent is None]

    def attach(self, node: Node, parent: Node) -> None:
        """Hang a node under another. One that was below it first moves up to its place."""
        if node is parent or node.parent is parent:
            return
        if node in parent.lineage():
            _move(parent, node.parent)
            _take_role(parent, node)
        _move(node, parent)

    def absorb(self, node: Node, into: Node) -> None:
        """Remove a word. Its dependents pass to the word that takes it in."""
        if node is into:
            return
        if node in into.lineage():
            _move(into, node.parent)
            _take_role(into, node)
        _move(node, None)
        for child in [*node.children]:
            _move(child, into)
        node.successor = into
        into.tokens += node.tokens
        self.nodes.remove(node)


def _move(node: Node, parent: Node | None) -> None:
    if node.parent is not None:
        node.parent.children.remove(node)
    node.parent = parent
    if parent is not None:
        parent.children.append(node)
        parent.children.sort(key=by_position)


def _take_role(node: Node, of: Node) -> None:
    def is_role(mark: str) -> bool:
        return mark[0] == ":" or mark in PLACE_FEATURES

    own = (mark for mark in node.marks if not is_role(mark))
    node.marks = frozenset((*own, *filter(is_role, of.marks)))
