"""Whether a rule's contexts hold at a position."""

from collections.abc import Iterable
from itertools import zip_longest

from transect.engine.shallow.grammar import model
from transect.engine.shallow.grammar.cohorts import Cohort, Reading
from transect.engine.shallow.grammar.model import Grammar
from transect.engine.shallow.grammar.sets import Bits, SetIndex
from transect.engine.shallow.grammar.unification import Bindings, Match, Matches

_WINDOWS_IN_REACH = 2
_NO_FENCE = -1


class SetTest:
    __slots__ = ("bit", "exact", "match")

    def __init__(self, bit: Bits, match: Match, exact: bool) -> None:
        self.bit, self.match = bit, match
        self.exact = exact
        """Whether the bit alone says if a reading matches."""


class Test:
    """A context, ready to run."""

    def __init__(self, tester: "Tester", number: int, stepwise: Bits) -> None:
        context = tester.grammar.contexts[number]
        flags = context.flags
        self.offset = context.offset
        self.negate, self.inverted = bool(flags & model.NEGATE), bool(flags & model.NOT)
        self.careful, self.absolute = bool(flags & model.CAREFUL), bool(flags & model.ABSOLUTE)
        self.scans = bool(flags & (model.SCAN | model.SCAN_ALL))
        self.scans_all = bool(flags & model.SCAN_ALL)
        self.spans_left = bool(flags & (model.SPAN_LEFT | model.SPAN_BOTH))
        self.spans_right = bool(flags & (model.SPAN_RIGHT | model.SPAN_BOTH))
        self.fences = bool(flags & model.NO_ORIGIN)
        self.own_reading, self.attaches = (
            bool(flags & model.OWN_READING),
            bool(flags & model.ATTACH),
        )
        self.set = tester.set_test(context.set, context.part, stepwise)
        self.by_bits = self.set.exact and not (self.own_reading or self.attaches)
        self.barrier, self.careful_barrier = (
            tester.set_test(barrier, 0, stepwise) if barrier else None
            for barrier in (context.barrier, context.careful_barrier)
        )
        self.link = Test(tester, context.link, stepwise) if context.link else None
        self.alternatives = [Test(tester, inner, stepwise) for inner in context.alternatives]


class Tester:
    """Looks at one segment: its windows in a row, each behind a start cohort, with gaps between."""

    def __init__(self, grammar: Grammar, index: SetIndex, outside: Cohort) -> None:
        self.grammar, self._index, self._outside = grammar, index, outside
        self.bindings = Bindings()
        self._matches = Matches(grammar, index, self.bindings)
        self.cohorts: list[Cohort] = []
        self.first = self.last = 0
        """The present window's start cohort and last cohort."""
        self.target: tuple[Reading, ...] = ()
        self.attached: tuple[int, Reading] | None = None

    def set_test(self, number: int, part: int, stepwise: Bits) -> SetTest:
        match = self._matches.of_set(number, part, stepwise)
        return SetTest(1 << self._index.shift(part) + number, match, not stepwise >> number & 1)

    def holds(self, test: Test, at: int, fence: int = _NO_FENCE) -> bool:
        """`fence` is a position that counts as outside the window."""
        if test.alternatives:
            return any(self.holds(inner, at, fence) for inner in test.alternatives) != test.negate
        if test.fences:
            fence = at
        first, last = (self.first, self.last) if self.first <= at <= self.last else self._window(at)
        offset = test.offset
        start = at + offset
        if test.absolute:
            start = offset + (last + 1 if offset < 0 else first)
        if not first <= start <= last:
            start = self._across(test, first, last, start > last)
        if start < 0 or (start == fence and offset):
            found = test.inverted and not test.link
        elif not test.scans:
            found = self._verdict(test, start, fence)
        elif offset:
            found = self._scan(test, self._path(test, start, 1 if offset > 0 else -1, fence), fence)
        else:
            found = self._scan_both_ways(test, start, fence)
        return found != test.negate

    def _window(self, at: int) -> tuple[int, int]:
        first = at
        while self.cohorts[first - 1] is not self._outside:
            first -= 1
        return first, self.cohorts.index(self._outside, at) - 1

    def _neighbours(self, step: int) -> list[int]:
        """The positions of the windows that contexts can reach on one side, nearest first."""
        stop = len(self.cohorts) if step > 0 else -1
        positions, entered = [], 0
        for at in range(self.last + 1 if step > 0 else self.first - 1, stop, step):
            if self.cohorts[at] is not self._outside:
                entered += self.cohorts[at - step] is self._outside
                if entered > _WINDOWS_IN_REACH:
                    break
                positions.append(at)
        return positions

    def _reach(self) -> list[int]:
        return [
            *self._neighbours(-1)[::-1],
            *range(self.first, self.last + 1),
            *self._neighbours(1),
        ]

    def _across(self, test: Test, first: int, last: int, rightwards: bool) -> int:
        """Where an offset that overshoots the window lands, or -1."""
        if rightwards and test.spans_right:
            return next((at for at in self._reach() if at > last), -1)
        if not rightwards and test.spans_left:
            return next((at for at in reversed(self._reach()) if at < first), -1)
        return -1

    def _path(self, test: Test, start: int, step: int, fence: int) -> Iterable[int]:
        """The positions that a scan may visit, from `start` on."""
        path: range | list[int]
        if test.spans_right if step > 0 else test.spans_left:
            path = [at for at in self._reach()[::step] if (at - start) * step >= 0]
        else:
            inside = self.first <= start <= self.last
            first, last = (self.first, self.last) if inside else self._window(start)
            path = range(start, last + 1) if step > 0 else range(start, first - 1, -1)
        return path[: path.index(fence)] if fence != start and fence in path else path

    def _scan(self, test: Test, path: Iterable[int], fence: int) -> bool:
        """The verdict of the last cohort visited."""
        cohorts, bit = self.cohorts, test.set.bit
        bars = test.barrier or test.careful_barrier
        for at in path:
            cohort = cohorts[at]
            if cohort.any & bit and (test.by_bits or self._any_matches(test.set, cohort)):
                if not test.scans_all:
                    break
                if not test.inverted and self._verdict(test, at, fence):
                    return True
            if bars and self._is_barrier(test, cohort):
                break
        return self._verdict(test, at, fence)

    def _scan_both_ways(self, test: Test, origin: int, fence: int) -> bool:
        sides = [list(self._path(test, origin, step, fence))[1:] for step in (-1, 1)]
        closed, verdict = [False, False], test.inverted and not test.link
        for places in zip_longest(*sides):
            for side, at in enumerate(places):
                if test.inverted and not sides[side]:  # the origin is at the window's edge
                    return not test.link
                if at is None or closed[side]:
                    continue
                cohort = self.cohorts[at]
                bindings = self.bindings.unified, self.bindings.groups
                matched = self._any_matches(test.set, cohort)
                verdict = self._verdict(test, at, fence)
                stops = matched and (not test.scans_all or (verdict and not test.inverted))
                if stops or self._is_barrier(test, cohort):
                    if verdict or test.inverted:
                        return verdict
                    closed[side] = True
                self.bindings.unified, self.bindings.groups = bindings
        return verdict

    def _is_barrier(self, test: Test, cohort: Cohort) -> bool:
        if test.barrier and self._any_matches(test.barrier, cohort) != test.inverted:
            return True
        if not (careful := test.careful_barrier):
            return False
        if test.inverted:
            return not self._some_match(careful, cohort.readings[:1], cohort)
        if careful.exact or not cohort.every & careful.bit:
            return cohort.every & careful.bit != 0
        return all(self._some_match(careful, (reading,), cohort) for reading in cohort.readings)

    def _any_matches(self, wanted: SetTest, cohort: Cohort) -> bool:
        if wanted.exact or not cohort.any & wanted.bit:
            return cohort.any & wanted.bit != 0
        return self._some_match(wanted, cohort.word.static + cohort.readings, cohort)

    def _some_match(self, wanted: SetTest, readings: Iterable[Reading], cohort: Cohort) -> bool:
        """Binds nothing."""
        bindings = self.bindings
        before = bindings.unified, bindings.groups
        for reading in readings:
            found = wanted.match(reading, cohort.word.form)
            bindings.unified, bindings.groups = before
            if found:
                return True
        return False

    def _verdict(self, test: Test, at: int, fence: int) -> bool:
        cohort, wanted, link = self.cohorts[at], test.set, test.link
        if test.by_bits and not (test.inverted and test.careful):
            found = (cohort.every if test.careful else cohort.any) & wanted.bit != 0
            return found != test.inverted and (link is None or self.holds(link, at, fence))
        readings = cohort.readings if test.careful else cohort.word.static + cohort.readings
        if test.own_reading:
            readings = self.target
        if test.careful:
            readings = tuple(r for r in readings if not r.profile.lacking & wanted.bit)
        if test.inverted:
            found = self._some_match(wanted, readings[:1] if test.careful else readings, cohort)
            return not found and (link is None or self.holds(link, at, fence))
        bindings, form = self.bindings, cohort.word.form
        before = bindings.unified, bindings.groups
        for reading in readings[:1] if test.careful else readings:
            if (
                wanted.match(reading, form)
                and (not test.careful or all(wanted.match(r, form) for r in readings[1:]))
                and (link is None or self.holds(link, at, fence))
            ):
                if test.attaches:
                    self.attached = at, reading
                return True
            bindings.unified, bindings.groups = before
        return False
