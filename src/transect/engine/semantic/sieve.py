"""Ruling out most of a level's rules at a word with a few operations on integers.

Each rule has a bit. A word's marks say which rules it could head, and which could use it as a
dependent, a head, a neighbour or a word of the sentence. Only what passes is matched in full.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

from transect.engine.rules import RuleNumber
from transect.engine.semantic.statements import Pattern, commonness
from transect.engine.semantic.tree import Marks, Node, Tree

_REMEMBERED_WORDS = 30_000
_SENTENCE = "..."
_AXES = ("", "^", "<", ">", _SENTENCE)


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
        wanted = [[test.marks for test in each.tests if test.wanted] for each in patterns]
        self._own_tests = max(map(len, wanted), default=0)
        self._all = (1 << width) - 1
        self._fields = [field * width for field in range(self._own_tests + len(_AXES) + 1)]
        self._by_mark: dict[str, int] = defaultdict(int)
        """A field of bits for each test, side by side in one integer."""
        self._untested = 0
        for place, (pattern, own) in enumerate(zip(patterns, wanted, strict=True)):
            own += [()] * (self._own_tests - len(own))
            forbidden = [mark for test in pattern.tests if not test.wanted for mark in test.marks]
            tests = [*own, *_rarest_needs(pattern), forbidden]
            for start, marks in zip(self._fields, tests, strict=True):
                bit = 1 << (start + place)
                for mark in marks:
                    self._by_mark[mark] |= bit
                if not marks and marks is not forbidden:
                    self._untested |= bit
        self._tested = frozenset(self._by_mark)
        self._by_tested = lru_cache(_REMEMBERED_WORDS)(self._roles_of)
        self._roles = lru_cache(_REMEMBERED_WORDS)(lambda m: self._by_tested(m & self._tested))
        self._nobody = self._roles(frozenset())

    def _roles_of(self, marks: Marks) -> Roles:
        packed = reduce(or_, map(self._by_mark.__getitem__, marks), self._untested)
        used, own = self._all, self._own_tests
        *fields, forbidden = [(packed >> at) & used for at in self._fields]
        return Roles(reduce(and_, fields[:own], used ^ forbidden), *fields[own:])

    def sift(self, tree: Tree) -> Iterator[tuple[Node, int]]:
        """Each word with the place of each rule that it can head, and that may match there."""
        roles: dict[Node | None, Roles] = {node: self._roles(node.marks) for node in tree.all_nodes}
        roles[None] = self._nobody
        sentence = reduce(or_, [each.in_sentence for each in roles.values()])
        no_dependents = self._nobody.dependent
        for node in tree.nodes:
            bits = roles[node].headword & sentence & roles[node.parent].head
            if not bits:
                continue
            dependents = no_dependents
            for child in node.children:
                dependents |= roles[child].dependent
            bits &= dependents & roles[node.preceding].preceding & roles[node.following].following
            while bits:
                place = bits.bit_length() - 1
                bits ^= 1 << place
                yield node, place


class WordSieve:
    """Which of one headword's rules find all the marks that they need in a sentence.

    A rule has a bit for each need, and one more above them. Adding 1 to its lowest bit carries
    into that one only if all its needs are met.
    """

    __slots__ = ("_by_mark", "_lowest", "_needed", "_rules", "_tops")

    def __init__(self, rules: Iterable[tuple[RuleNumber, Sequence[Sequence[str]]]]) -> None:
        by_mark: dict[str, int] = {}
        self._by_mark, self._lowest, self._tops = by_mark, 0, 0
        self._rules: dict[int, RuleNumber] = {}
        bit = 1
        for number, needs in rules:
            self._lowest |= bit
            for marks in needs:
                for mark in marks:
                    by_mark[mark] = by_mark.get(mark, 0) | bit
                bit <<= 1
            self._tops |= bit
            self._rules[bit.bit_length()] = number
            bit <<= 1
        self._needed = frozenset(by_mark)

    def sift(self, present: set[str]) -> list[RuleNumber]:
        by_mark, met = self._by_mark, 0
        for mark in self._needed & present:
            met |= by_mark[mark]
        bits, numbers = (met + self._lowest) & self._tops, []
        while bits:
            length = bits.bit_length()
            bits ^= 1 << (length - 1)
            numbers.append(self._rules[length])
        return numbers


def _rarest_needs(pattern: Pattern) -> list[Sequence[str]]:
    """For each axis, the marks of which some word on it must have one."""
    needs: dict[str, list[Sequence[str]]] = {axis: [] for axis in _AXES}
    for near in (*pattern.parts, *pattern.context):
        for node in near.walk(present_only=True):
            axis = node.axis if node is near and node.axis in needs else _SENTENCE
            needs[axis] += [test.marks for test in node.tests if test.wanted]
    return [min(each, key=commonness, default=()) for each in needs.values()]
