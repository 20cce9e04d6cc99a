"""Write the patterns by which a learned rule matches a word and its context."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from sys import intern

from transect.authoring.learning.semantic.observation import Sighting
from transect.engine.semantic.statements import quote, write_word
from transect.engine.semantic.tree import Marks, Node

Context = tuple[str, str]
"""Further tests of the word itself, and the conditions that go in parentheses."""

ANYWHERE: Context = ("", "")

_WRITABLE_MARK = re.compile(r"@[a-z][a-z-]*|\+[a-z][a-z0-9]*(-[a-z0-9]+)*|[A-Z]{2,5}")
_WRITABLE_RELATION = re.compile(r":[a-z]+(:[a-z]+)?")
_OF_SHAPE = ("+left", "+right", "+long", "+capital", "PUNCT")


def lemma_of(node: Node) -> str:
    return _written(node.token.lemma)


def word_class(node: Node) -> str:
    """A part of speech of one letter would be read as a variable."""
    return node.token.pos if _WRITABLE_MARK.fullmatch(node.token.pos) else ""


def contexts(node: Node, sightings: Mapping[Node, Sighting]) -> list[Context]:
    return [(intern(a), intern(b)) for a, b in dict.fromkeys(_contexts(node, sightings))]


def _contexts(node: Node, sightings: Mapping[Node, Sighting]) -> Iterator[Context]:
    marks, parent, children = sightings[node]
    relation, qualities = _described(marks)
    yield ANYWHERE
    yield relation, ""
    yield from ((quality, "") for quality in qualities if quality != node.token.pos)
    for child in children:
        role, kinds = _described(sightings[child].marks)
        yield "", f"{lemma_of(child)} {role}"
        if role != ":punct":
            yield "", role
            yield from (("", f"{kind} {role}") for kind in kinds if kind[0] == "@")
        for below in sightings[child].children if role == ":prep" else ():
            yield "", f"{lemma_of(child)} ({lemma_of(below)})"
    if parent is not None:
        yield relation, f"^{lemma_of(parent)}"
        yield from ((relation, f"^{each}") for each in _described(sightings[parent].marks)[1])
        for sibling in sightings[parent].children:
            if sibling is not node:
                yield relation, f"^({lemma_of(sibling)} {_described(sightings[sibling].marks)[0]})"
    sides = (("<", node.preceding), (">", node.following))
    beside = [f"{axis}{_form_of(other)}" for axis, other in sides if other is not None]
    yield from (("", each) for each in (*beside, ", ".join(beside)))


def _form_of(node: Node) -> str:
    return quote(node.token.form.lower()) if " " not in node.token.form else lemma_of(node)


@cache
def _written(lemma: str) -> str:
    return write_word(lemma.lower())


@cache
def _described(marks: Marks) -> tuple[str, list[str]]:
    """A word's relation, and its tags, classes and features."""
    relation = next(filter(_WRITABLE_RELATION.fullmatch, marks), "")
    return relation, sorted(m for m in marks if _WRITABLE_MARK.fullmatch(m) and m not in _OF_SHAPE)
