"""Ruling out most of a level's rules at a word with a few operations on integers.

Each rule has a bit. A word's marks say which rules it could head, and which could use it as a
dependent, a head, a neighbour or a word of the sentence. Only what passes is matched in full.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from transect.engine.semantic.statements import Pattern, commonness
from transect.engine.semantic.tree import Marks, Node

_REMEMBERED_WORDS = 30_000
_HEADWORD_TESTS = 3
_SENTENCE = "..."
_AXES = ("", "^", "<", ">", _SENTENCE)
_FORBIDDEN = _HEADWORD_TESTS + len(_AXES)


class Roles(NamedTuple):
    """The rules that a word would satisfy in each role, as bits."""

    headword: int
    dependent: int
    head: int
    preceding: int
    following: int
    in_sentence: int


class Sieve:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        width = len(patterns)
        self._all = (1 << width) - 1
        self._fields = [field * width for field in range(_FORBIDDEN + 1)]
        self._by_mark: dict[str, int] = defaultdict(int)
        """A field of bits for each test, side by side in one integer."""
        self._untested = 0
        for place, pattern in enumerate(patterns):
            own = sorted((test.marks for test in pattern.tests if test.wanted), key=commonness)
            own = [*own, *[()] * _HEADWORD_TESTS][:_HEADWORD_TESTS]
            forbidden = [mark for test in pattern.tests if not test.wanted for mark in test.marks]
            tests = [*own, *_rarest_needs(pattern), forbidden]
            for start, marks in zip(self._fields, tests, strict=True):
                bit = 1 << (start + place)
                for mark in marks:
                    self._by_mark[mark] |= bit
                if not marks and marks is not forbidden:
                    self._untested |= bit
        self._tested = frozenset(self._by_mark)
        self._roles = lru_cache(_REMEMBERED_WORDS)(self._roles_of)
        self._nobody = self.roles(frozenset())

    def roles(self, marks: Marks) -> Roles:
        return self._roles(marks & self._tested)

    def _roles_of(self, marks: Marks) -> Roles:
        packed = reduce(or_, map(self._by_mark.__getitem__, marks), self._untested)
        used = self._all
        first, second, third, *others, forbidden = [(packed >> at) & used for at in self._fields]
        return Roles(first & second & third & ~forbidden, *others)

    def sift(self, roles: dict[Node, Roles]) -> Iterator[tuple[Node, int]]:
        """Each word with the bit's place of each rule that may match there."""
        nobody = self._nobody
        sentence = reduce(or_, [each.in_sentence for each in roles.values()], 0)
        for node, own in roles.items():
            dependents = nobody.dependent
            for child in node.children:
                dependents |= roles[child].dependent
            bits = own.headword & dependents & sentence
            bits &= roles[node.parent].head if node.parent else nobody.head
            # A neighbour that a rule took in has left the tree, but is still a neighbour.
            if node.preceding is None or node.preceding in roles:
                bits &= (roles[node.preceding] if node.preceding else nobody).preceding
            if node.following is None or node.following in roles:
                bits &= (roles[node.following] if node.following else nobody).following
            while bits:
                place = bits.bit_length() - 1
                bits ^= 1 << place
                yield node, place


def _rarest_needs(pattern: Pattern) -> list[Sequence[str]]:
    """For each axis, the marks of which some word on it must have one."""
    needs: dict[str, list[Sequence[str]]] = {axis: [] for axis in _AXES}
    for near in (*pattern.parts, *pattern.context):
        for node in near.walk(present_only=True):
            axis = node.axis if node is near and node.axis in needs else _SENTENCE
            needs[axis] += [test.marks for test in node.tests if test.wanted]
    return [min(each, key=commonness, default=()) for each in needs.values()]
