"""A shortcut in `cg-proc` that changes results, and that pairs therefore depend on.

Once a set has failed on a word's main parts, `cg-proc` takes it to fail on the sub-readings too. So
after `(-1 Det)` has been tried on Catalan `del`, `(-1/* Det)` is false there.

The screen skips most failing tests, so they cannot be noted as they happen. Instead, when a rule is
about to act on the strength of a sub-reading, the window's past is searched for such a test.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from transect.engine.shallow.grammar import model
from transect.engine.shallow.grammar.actions import Action, Machinery
from transect.engine.shallow.grammar.cohorts import Cohort
from transect.engine.shallow.grammar.contexts import Test, Tester
from transect.engine.shallow.grammar.sets import Bits, bit_numbers
from transect.engine.shallow.memo import Memo

Event = tuple[Bits, int, int, Cohort | None]
"""The rules of a pass; then a rule that acted, its position and the cohort that it replaced.

The start of a pass has no cohort. A rule is given by the length of its bit.
"""

_MOVING = ~(model.CAREFUL | model.NOT | model.NEGATE | model.NO_ORIGIN)


class _Users(NamedTuple):
    """The rules that test one set on main parts."""

    rules: Bits
    offsets: dict[int, set[int | None]]
    """By the length of a rule's bit: where it does so. None stands for anywhere."""


class _Witness(Tester):
    """Notes whether one set was tested on the main parts at one position."""

    bit = position = 0
    tested = False

    def _notice(self, test: Test, at: int) -> None:
        if at == self.position:
            as_set = test.set.bit == self.bit and (test.scans or not test.careful)
            self.tested |= as_set or (test.barrier is not None and test.barrier.bit == self.bit)

    def _verdict(self, test: Test, at: int, fence: int) -> bool:
        self._notice(test, at)
        return super()._verdict(test, at, fence)

    def _scan(self, test: Test, path: Iterable[int], fence: int) -> bool:
        def noticed() -> Iterator[int]:
            for at in path:
                self._notice(test, at)
                yield at

        return super()._scan(test, noticed(), fence)


class RuledOutSets:
    def __init__(self, machinery: Machinery) -> None:
        index, cohorts, self._tester = machinery
        self._grammar = grammar = self._tester.grammar
        self._witness = _Witness(grammar, index, cohorts.outside)
        watched = machinery._replace(tester=self._witness)
        self._in_full: Memo[int, Action] = Memo(
            lambda top: Action(len(grammar.rules) - top, grammar.rules[-top].contexts, watched)
        )

    def stop(
        self, action: Action, at: int, past: list[Event], is_on: Callable[[int], bool] | None
    ) -> bool:
        """Whether a rule whose contexts hold fails all the same."""
        tester, top = self._tester, len(self._grammar.rules) - action.number
        row = tester.cohorts
        doubtful = [
            (position, number, bit)
            for number, bit in action.sub_reading_tests
            for position in range(tester.first, tester.last + 1)
            if row[position].any & bit and not row[position].any >> number & 1
        ]
        if not doubtful:
            return False
        self._witness.first, self._witness.last = tester.first, tester.last
        if self._holds_without(top, at, doubtful):
            return False
        failed = [each for each in doubtful if self._was_tested(*each[:2], top, past, is_on)]
        return bool(failed) and not self._holds_without(top, at, failed)

    def _holds_without(self, top: int, at: int, matches: list[tuple[int, int, Bits]]) -> bool:
        row = self._witness.cohorts = self._tester.cohorts.copy()
        for position, _, bit in matches:
            old = row[position]
            summary = old.any & ~bit, old.every & ~bit, old.allowed
            row[position] = Cohort(old.word, old.readings, summary)
        return bool(self._in_full[top].qualifying(at))

    def _was_tested(
        self,
        position: int,
        number: int,
        top: int,
        past: list[Event],
        is_on: Callable[[int], bool] | None,
    ) -> bool:
        """Undoes the past step by step, and tries the rules that ran on each state."""
        if number not in self._users:
            return False
        witness, users = self._witness, self._users[number]
        row = witness.cohorts = self._tester.cohorts.copy()
        witness.bit, witness.position = 1 << number, position
        for running, acted, at, replaced in reversed(past):
            ran = running & users.rules & -1 << top & ((1 << acted) - 1 if replaced else -1)
            for bit in bit_numbers(0 if row[position].any & witness.bit else ran):
                action = self._in_full[bit + 1]
                if self._tests(action, users.offsets[bit + 1]) and (
                    not is_on or is_on(action.number)
                ):
                    return True
            top = acted - 1 if replaced else 0
            if replaced:
                row[at] = replaced
        return False

    def _tests(self, action: Action, offsets: set[int | None]) -> bool:
        witness = self._witness
        witness.tested = False
        chooses = self._grammar.rules[action.number].action in model.CHOOSING
        for at in range(witness.first + 1, witness.last + 1):
            in_reach = None in offsets or witness.position - at in offsets
            if in_reach and (len(witness.cohorts[at].readings) > 1 or not chooses):
                action.qualifying(at)
        return witness.tested

    @cached_property
    def _users(self) -> dict[int, _Users]:
        grammar = self._grammar
        found: dict[int, dict[int, set[int | None]]] = {}

        def visit(number: int, offset: int | None, top: int) -> None:
            context = grammar.contexts[number]
            for inner in context.alternatives:
                visit(inner, offset, top)
            offset = None if offset is None or context.flags & _MOVING else offset + context.offset
            for tested in filter(None, (0 if context.part else context.set, context.barrier)):
                found.setdefault(tested, {}).setdefault(top, set()).add(offset)
            if context.link:
                visit(context.link, offset, top)

        for top, rule in enumerate(reversed(grammar.rules), 1):
            for number in rule.contexts:
                visit(number, 0, top)
        return {
            number: _Users(sum(1 << top - 1 for top in offsets), offsets)
            for number, offsets in found.items()
        }
