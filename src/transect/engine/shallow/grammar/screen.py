"""Finding the few rules that can apply at a word, by testing all rules at once.

Most contexts look at a fixed position near the word. Each kind of cohort gets five integers, with a
bit for each rule: the rules that it allows at itself, and at one and two places to either side.
The rules that can apply at a word are then the AND of five integers, whatever the grammar's size.
Of a scan, the screen asks only that what it seeks is somewhere in the window. The rest is left to
`contexts`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from transect.engine.shallow.grammar import model
from transect.engine.shallow.grammar.model import CAREFUL, NEGATE, NOT, POOLED, Grammar, GrammarRule
from transect.engine.shallow.grammar.sets import Bits, SetIndex, bit_numbers, union
from transect.engine.shallow.memo import Memo

REACH = 2

# Each rule has room for _SLOTS tests in each lane. Rules test their own word most, so it has two.
_LANES = (-2, -1, 0, 0, 1, 2)
_SLOTS = 3
_GROUPS_KEPT = 4_000
_SPANNING = model.SPAN_LEFT | model.SPAN_RIGHT | model.SPAN_BOTH
_NOT_FIXED = ~(CAREFUL | NOT | NEGATE | model.OWN_READING | model.ATTACH)

Allowed = tuple[Bits, Bits, Bits, Bits, Bits, Bits]
"""The rules that accept a cohort at each offset from -2 to 2; the first rule has the top bit.

Last comes what it offers to scans, for `Screen.allowed_in`.
"""


class _Test(NamedTuple):
    offset: int
    column: int
    """A bit of a reading's sets."""
    every: bool
    """Whether it asks for every reading, or for any."""
    negated: bool


class ScreenIndex(NamedTuple):
    slots: dict[int, list[int]]
    """For each bit of a reading's sets, the tests that look at it."""
    of_any: Bits
    of_every: Bits
    negated: Bits
    """With the slots that no test uses, so that those pass."""
    sought: Bits
    """The slots of scans. They are the lowest, and the three masks above start after them."""
    undecided: list[tuple[int, ...]]
    """For each rule, the contexts that may still fail where the screen allows it."""


def index_screen(grammar: Grammar, sets: SetIndex) -> ScreenIndex:
    count = len(grammar.rules)
    slots: dict[int, list[int]] = {}
    # Slots are listed first, since setting bits one by one would copy the whole integer each time.
    of_any: list[int] = []
    of_every: list[int] = []
    plain: list[int] = []
    sought: list[int] = []
    undecided = []
    for number, rule in enumerate(grammar.rules):
        free: dict[int, list[int]] = {}
        for slot in range(_SLOTS * len(_LANES)):
            free.setdefault(_LANES[slot % len(_LANES)], []).append((slot + 1) * count - 1 - number)
        placed: set[_Test] = set()
        remaining = []
        for context, tests, decisive in _tests_of(rule, grammar, sets):
            for test in tests:
                if test not in placed and free.get(test.offset):
                    placed.add(test)
                    slot = free[test.offset].pop()
                    slots.setdefault(test.column, []).append(slot + _SLOTS * count)
                    (of_every if test.every else of_any).append(slot)
                    if not test.negated:
                        plain.append(slot)
            if context and not (decisive and placed.issuperset(tests)):
                remaining.append(context)
        undecided.append(tuple(remaining))
        for lane, column in enumerate(_sought(remaining, grammar, sets)[:_SLOTS], 1):
            sought.append(lane * count - 1 - number)
            slots.setdefault(column, []).append(sought[-1])
    everything = (1 << count * _SLOTS * len(_LANES)) - 1
    negated = everything ^ _bits(plain)
    return ScreenIndex(slots, _bits(of_any), _bits(of_every), negated, _bits(sought), undecided)


def _bits(numbers: list[int]) -> Bits:
    octets = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        octets[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(octets, "little")


def _tests_of(
    rule: GrammarRule, grammar: Grammar, sets: SetIndex
) -> Iterator[tuple[int, list[_Test], bool]]:
    """For the target and each context: tests that must pass, and whether passing is enough."""
    column = sets.shift(rule.part) + rule.target
    flags = union(c.flags for context in rule.contexts for c in grammar.within(context))
    tests = [_Test(0, column, every=False, negated=False)]
    choosing = rule.action in model.CHOOSING
    if choosing and not (sets.inexact >> rule.target & 1 or flags & model.OWN_READING):
        tests.append(_Test(0, column, every=True, negated=True))
    yield 0, tests, True
    for context in rule.contexts:
        yield context, *_chain(context, grammar, sets)


def _chain(number: int, grammar: Grammar, sets: SetIndex) -> tuple[list[_Test], bool]:
    tests: list[_Test] = []
    offset, decisive = 0, True
    while number:
        context = grammar.contexts[number]
        flags = context.flags
        if context.alternatives or flags & _NOT_FIXED or (flags & NEGATE and context.link):
            return tests, False
        offset += context.offset
        negated = bool(flags & NOT) != bool(flags & NEGATE)
        exact = not (sets.inexact >> context.set & 1 or flags & model.OWN_READING)
        every = bool(flags & CAREFUL)
        if every and (context.part not in (0, POOLED) or flags & model.OWN_READING):
            every = exact = False
        if flags & NOT and flags & NEGATE and flags & CAREFUL:
            every = exact = False
        if exact or not negated:
            tests.append(_Test(offset, sets.shift(context.part) + context.set, every, negated))
        decisive &= exact and not (
            flags & model.ATTACH
            or sets.capturing >> context.set & 1
            or (flags & NOT and (flags & CAREFUL or context.link))
        )
        number = context.link
    return tests, decisive


def _sought(contexts: list[int], grammar: Grammar, sets: SetIndex) -> list[int]:
    """The columns that must be somewhere in the window, those likely to be rarest first."""
    found = {}
    for number in contexts:
        while number and not (context := grammar.contexts[number]).flags & (NEGATE | _SPANNING):
            if context.set and not context.flags & NOT:
                size = len(grammar.sets[context.set].entries) or len(grammar.tags)
                found[sets.shift(context.part) + context.set] = (
                    ~sets.lexical >> context.set & 1,
                    size,
                )
            number = context.link
    return sorted(found, key=found.__getitem__)


class Screen:
    def __init__(self, index: ScreenIndex, sets: SetIndex) -> None:
        self._index = index
        self._count = rule_count = len(index.undecided)
        columns = _bits(list(index.slots))
        self._lexical = columns & union(sets.lexical << sets.shift(part) for part in sets.parts)
        self._grammatical = columns ^ self._lexical
        # Readings that differ in their lemma alone share most of their sets.
        self._by_group: Memo[Bits, Bits] = Memo(self._answers, _GROUPS_KEPT)
        self._slots: Memo[int, Bits] = Memo(lambda column: _bits(index.slots[column]))
        self._all_rules = (1 << rule_count) - 1

    def answers(self, sets: Bits) -> Bits:
        """The tests that look at any of these sets."""
        return self._by_group[sets & self._grammatical] | self._by_group[sets & self._lexical]

    def _answers(self, sets: Bits) -> Bits:
        return union(map(self._slots.__getitem__, bit_numbers(sets)))

    def allowed(self, by_any: Bits, by_every: Bits, eligible: Bits) -> Allowed:
        """From the OR and the AND of the readings' answers, and the rules that may act here."""
        index, count, mask = self._index, self._count, self._all_rules
        some, every = by_any >> _SLOTS * count, by_every >> _SLOTS * count
        passed = (some & index.of_any | every & index.of_every) ^ index.negated
        width = count * len(_LANES)
        lanes = passed >> 2 * width & passed >> width & passed
        return (
            lanes & mask,
            lanes >> count & mask,
            lanes >> 2 * count & lanes >> 3 * count & eligible,
            lanes >> 4 * count & mask,
            lanes >> 5 * count,
            by_any & index.sought,
        )

    def allowed_in(self, offers: Bits) -> Bits:
        """The rules whose scans may succeed in a window, from the OR of its cohorts' offers."""
        lacking = self._index.sought ^ offers
        return ~(lacking | lacking >> self._count | lacking >> 2 * self._count)
