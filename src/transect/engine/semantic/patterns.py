"""Turning a pattern into a function that finds it at a node."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter

from transect.engine.semantic.statements import HEADWORD, Pattern, Test
from transect.engine.semantic.tree import Marks, Node

Found = list[Node]
"""The headword, then each word that the pattern takes in or names with a variable."""
Finder = Callable[[Node, Found], bool]


def _sentence(node: Node) -> Iterable[Node]:
    *_, root = node.lineage()
    return (root, *root.descendants())


def _neighbour(name: str) -> Callable[[Node], Iterable[Node]]:
    get = attrgetter(name)
    return lambda node: (other,) if (other := get(node)) else ()


_AXES: dict[str, Callable[[Node], Iterable[Node]]] = {
    "": attrgetter("children"),
    "^": _neighbour("parent"),
    "^^": lambda node: node.parent.lineage() if node.parent else (),
    "<": _neighbour("preceding"),
    ">": _neighbour("following"),
    "..": Node.descendants,
    "...": _sentence,
}


class MarkTest:
    """All the tests of one word, as set operations."""

    __slots__ = ("choices", "forbidden", "required")

    def __init__(self, tests: Sequence[Test]) -> None:
        required: list[str] = []
        forbidden: list[str] = []
        self.choices: list[Marks] = []
        for wanted, marks in tests:
            if not wanted:
                forbidden += marks
            elif len(marks) == 1:
                required += marks
            else:
                self.choices.append(frozenset(marks))
        self.required, self.forbidden = frozenset(required), frozenset(forbidden)

    def passes(self, marks: Marks) -> bool:
        if not (self.required <= marks and self.forbidden.isdisjoint(marks)):
            return False
        return not (self.choices and any(map(marks.isdisjoint, self.choices)))


mark_test = lru_cache(1 << 16)(MarkTest)
"""Many rules make the same tests of a word."""


class Matcher:
    def __init__(self, pattern: Pattern) -> None:
        self.variables = {HEADWORD: 0, pattern.variable: 0}
        """Where each variable's word is among those found."""
        self.taken: list[int] = []
        """Where the words are that the rule takes in."""
        self._count = 1
        self.finders = self._finders(pattern, taking=True)
        """All must succeed, in order, at a headword that passes its own test."""

    def _finders(self, pattern: Pattern, taking: bool, binding: bool = True) -> list[Finder]:
        parts = [self._finder(part, taking, binding) for part in pattern.parts]
        return parts + [self._finder(each, False, binding) for each in pattern.context]

    def _finder(self, pattern: Pattern, taking: bool, binding: bool) -> Finder:
        binding = binding and not pattern.absent
        binds = binding and bool(taking or pattern.variable)
        if binds:
            if pattern.variable:
                self.variables[pattern.variable] = self._count
            else:
                self.taken.append(self._count)
            self._count += 1
        inner = self._finders(pattern, taking, binding)
        test, reach, wanted = mark_test(pattern.tests), _AXES[pattern.axis], not pattern.absent
        required, forbidden, choices = test.required, test.forbidden, test.choices

        def find(node: Node, found: Found) -> bool:
            for other in reach(node):
                marks = other.marks
                if not (required <= marks and forbidden.isdisjoint(marks)):
                    continue
                if choices and any(map(marks.isdisjoint, choices)):
                    continue
                so_far = len(found)
                if binds:
                    if other in found:
                        continue
                    found.append(other)
                for finder in inner:
                    if not finder(other, found):
                        del found[so_far:]
                        break
                else:
                    return wanted
            return not wanted

        return find
