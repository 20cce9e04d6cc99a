"""The grammar stage: windows, sections and passes, in the order that `cg-proc` takes them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from transect.engine.shallow.grammar import model
from transect.engine.shallow.grammar.actions import Action, Machinery
from transect.engine.shallow.grammar.cohorts import Cohort, Cohorts
from transect.engine.shallow.grammar.contexts import Tester
from transect.engine.shallow.grammar.loading import IndexedGrammar
from transect.engine.shallow.grammar.readings import Format
from transect.engine.shallow.grammar.ruling_out import Event, RuledOutSets
from transect.engine.shallow.grammar.screen import REACH, Screen
from transect.engine.shallow.grammar.sets import Bits
from transect.engine.shallow.grammar.tags import VARIABLE
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.stream import Stream, readings

ADDED = -1
"""The unit of a cohort that a rule made."""

_SOFT_LIMIT, _HARD_LIMIT = 299, 499
_MOST_PASSES = 1000
_MOST_COHORTS_ADDED = 10_000
_STREAM_COMMAND = re.compile(r"\[<STREAMCMD:(SET|REM)VAR:([^>]*)>\]")


class Firing(NamedTuple):
    rule: int
    """Its index in the grammar."""
    unit: int
    """Which of the input's units it changed, or ADDED."""
    before: Cohort | None
    after: Cohort | None


class Log:
    """What happened to one segment."""

    def __init__(self) -> None:
        self.firings: list[Firing] = []
        self.units: list[int] = []
        """For each cohort of the output, the unit of the input that it was."""
        self.cohorts: list[Cohort] = []
        self.stream: Stream = []
        """The output, with its words kept apart even where they are written as text."""


class Disambiguator:
    def __init__(
        self, indexed: IndexedGrammar, options: Format, variables: Iterable[str] = ()
    ) -> None:
        """`variables` are set at the start of each segment, as `name` or `name=value`."""
        self.indexed, grammar = indexed, indexed.grammar
        self.options, self._variables = options, _settings(variables)
        rules = grammar.rules
        self._screen = Screen(indexed.screen, indexed.sets)
        self.cohorts = cohorts = Cohorts(grammar, indexed.sets, self._screen)
        self.variables = {
            tag.text.partition("=")[0] for tag in grammar.tags if tag.kind == VARIABLE
        }
        """The names that its rules test."""
        self._variable_bits = cohorts.membership.of_variables(self._variables)
        self._tester = Tester(grammar, indexed.sets, cohorts.outside)
        machinery = Machinery(indexed.sets, cohorts, self._tester)
        self._ruled_out = RuledOutSets(machinery)
        undecided = indexed.screen.undecided
        self._actions: Memo[int, Action] = Memo(
            lambda top: Action(len(rules) - top, undecided[-top], machinery), len(rules) + 1
        )
        self._units: Memo[str, Cohort] = Memo(lambda unit: cohorts.read(unit, self._variable_bits))
        self._variants: Memo[tuple[str, Bits, bool], Cohort] = Memo(lambda key: cohorts.read(*key))
        self._delimiter, self._soft_delimiter = (
            1 << grammar.delimiters,
            1 << grammar.soft_delimiters,
        )
        sections = sorted({rule.section for rule in rules if rule.section >= 0})
        stages = [
            ([model.BEFORE_SECTIONS], 1),
            *((sections[: n + 1], _MOST_PASSES) for n in range(len(sections))),
            ([model.AFTER_SECTIONS], 1),
        ]
        self._stages = [
            (mask, passes)
            for running, passes in stages
            if (mask := cohorts.rules_that([rule.section in running for rule in rules]))
        ]

    def run(
        self, stream: Stream, is_on: Callable[[int], bool] | None = None, log: Log | None = None
    ) -> Stream:
        """`is_on` is asked about a rule only where the rule would change something."""
        if len(stream) == 1:
            if log:
                log.stream = stream
            return stream
        outside, start = self.cohorts.outside, self.cohorts.start
        row, units = [outside], [ADDED]
        firsts = []
        for first, window in self._windows(stream):
            firsts.append(len(row))
            row += (start, *window, outside, outside)
            units += (ADDED, *range(first, first + len(window)), ADDED, ADDED)
        size, self._tester.cohorts = len(row), row
        reshaped = False
        for first in firsts:
            reshaped |= self._run_window(first + len(row) - size, units, is_on, log)
        final = [cohort for cohort in row if cohort is not outside and cohort is not start]
        texts = [cohort.text or self._text(cohort) for cohort in final]
        if reshaped or log:
            units = [
                u for u, c in zip(units, row, strict=True) if c is not outside and c is not start
            ]
        if reshaped:
            output = _with_blanks(stream, units, texts)
        else:
            output = stream.copy()
            output[1::2] = texts
        if log:
            log.units, log.cohorts, log.stream = units, final, output
        return ["".join(output)] if self.options.as_text else output

    __call__ = run

    def analyses(self, cohort: Cohort) -> list[str]:
        """Its readings, each written out in full."""
        in_full = Format(self.options.form_case, hide_form=True)
        return readings(self.cohorts.write(cohort, in_full)) if cohort.readings else []

    def _text(self, cohort: Cohort) -> str:
        cohort.text = self.cohorts.write(cohort, self.options)
        return cohort.text

    def _windows(self, stream: Stream) -> Iterator[tuple[int, list[Cohort]]]:
        """Each window's first unit and cohorts."""
        membership, units = self.cohorts.membership, stream[1::2]
        cohorts = list(map(self._units.__getitem__, units))
        blanks = stream[2::2]
        in_blanks = (
            list(map(membership.of_blank.__getitem__, blanks)) if membership.reads_blanks else []
        )
        commanded = "STREAMCMD" in "".join(stream[::2])
        variables, variable_bits = self._variables, self._variable_bits
        if any(in_blanks):
            for at, bits in enumerate(in_blanks):
                if bits:
                    cohorts[at] = self._variants[units[at], variable_bits | bits, False]
        first = obeyed = 0
        for last in self._window_ends(cohorts):
            changed = range(last, last + 1)
            if commanded:
                variables = _obeying(variables, stream[obeyed : 2 * first + 1 : 2])
                variable_bits, obeyed = membership.of_variables(variables), 2 * first + 2
                changed = range(first, last + 1)
            for at in changed:
                bits = variable_bits | in_blanks[at] if in_blanks else variable_bits
                cohorts[at] = self._variants[units[at], bits, at == last]
            yield first, cohorts[first : last + 1]
            first = last + 1

    def _window_ends(self, cohorts: list[Cohort]) -> list[int]:
        delimiter, final = self._delimiter, len(cohorts) - 1
        ends = [at for at in range(final) if cohorts[at].any & delimiter] + [final]
        if final < _SOFT_LIMIT:
            return ends
        delimited, ends, first = set(ends), [], 0
        for at, cohort in enumerate(cohorts):
            size = at - first + 1
            is_soft_end = size >= _SOFT_LIMIT and cohort.any & self._soft_delimiter
            if at in delimited or is_soft_end or size == _HARD_LIMIT:
                ends.append(at)
                first = at + 1
        return ends

    def _run_window(
        self, first: int, units: list[int], is_on: Callable[[int], bool] | None, log: Log | None
    ) -> bool:
        """Whether cohorts were added or removed.

        Each rule visits every cohort before the next rule starts. So the next thing to try is
        always the earliest rule that the screen allows anywhere, at the leftmost such cohort.
        """
        tester, actions, stop_rule = self._tester, self._actions, self._ruled_out.stop
        row, base = tester.cohorts, first + 1
        tester.first, tester.last = first, row.index(self.cohorts.outside, first) - 1
        allowed = _allowed(row, base, tester.last + 1)
        untried, reshaped, room = allowed.copy(), False, _MOST_COHORTS_ADDED
        past: list[Event] = []
        for in_stage, passes in self._stages:
            for _ in range(passes):
                if not any(untried):
                    return reshaped
                past.append((in_stage, 0, 0, None))
                running = in_stage & self._allowed_in_window()
                waiting = [rules and rules & running for rules in untried]
                tops = list(map(int.bit_length, waiting))
                again = False
                while top := max(tops, default=0):
                    place, action, bit = tops.index(top), actions[top], 1 << top - 1
                    edit = action.edit(base + place)
                    if (
                        edit is None
                        or (is_on and not is_on(action.number))
                        or (
                            action.sub_reading_tests
                            and stop_rule(action, base + place, past, is_on)
                        )
                    ):
                        untried[place] &= ~bit
                        waiting[place] ^= bit
                        tops[place] = waiting[place].bit_length()
                        continue
                    start, stop, cohorts = edit
                    if log:
                        before = row[start] if stop > start else None
                        unit = units[start] if before else ADDED
                        log.firings.append(
                            Firing(action.number, unit, before, cohorts[0] if cohorts else None)
                        )
                    past.append((in_stage, top, start, row[start]))
                    row[start:stop] = cohorts
                    again |= action.iterates
                    if len(cohorts) == stop - start:
                        low, high = max(start - REACH, base), min(stop + REACH, tester.last + 1)
                        waiting[place] ^= bit
                        tops[place] = waiting[place].bit_length()
                    else:
                        past = [(in_stage & bit - 1, 0, 0, None)]
                        units[start:stop] = [ADDED] * len(cohorts)
                        tester.last += len(cohorts) - (stop - start)
                        low, high, reshaped = base, tester.last + 1, True
                        place += len(cohorts) - (stop - start)
                        allowed, waiting, tops = ([0] * (high - low) for _ in range(3))
                        if not (room := room - 1):
                            return reshaped
                    if action.retags and (now := in_stage & self._allowed_in_window()) & ~running:
                        running, low, high = now, base, tester.last + 1
                    later = running & bit - 1
                    for near, rules in enumerate(_allowed(row, low, high), low - base):
                        if rules or allowed[near]:
                            allowed[near] = rules
                            waiting[near] = rules & (later | bit if near > place else later)
                            tops[near] = waiting[near].bit_length()
                    untried = allowed.copy()
                if not again:
                    break
        return reshaped

    def _allowed_in_window(self) -> Bits:
        tester, offers = self._tester, 0
        for cohort in tester.cohorts[tester.first : tester.last + 1]:
            offers |= cohort.allowed[5]
        return self._screen.allowed_in(offers)


def _allowed(row: list[Cohort], start: int, stop: int) -> list[Bits]:
    """The rules that the screen allows at each of these positions."""
    return [
        (here := row[at].here)
        and here
        & row[at - 1].allowed[1]
        & row[at + 1].allowed[3]
        & row[at - 2].allowed[0]
        & row[at + 2].allowed[4]
        for at in range(start, stop)
    ]


def _with_blanks(stream: Stream, units: list[int], texts: list[str]) -> Stream:
    """A cohort that was added has no blank, and one that was removed leaves its blank."""
    output, done = [stream[0]], 0
    for unit, text in zip(units, texts, strict=True):
        if unit == ADDED:
            output += (text, "")
        else:
            output[-1] += "".join(stream[2 * done + 2 : 2 * unit + 2 : 2])
            output += (text, stream[2 * unit + 2])
            done = unit + 1
    output[-1] += "".join(stream[2 * done + 2 :: 2])
    return output


def _settings(items: Iterable[str]) -> dict[str, str]:
    return {name: value for name, _, value in (item.partition("=") for item in items)}


def _obeying(variables: dict[str, str], blanks: Iterable[str]) -> dict[str, str]:
    for command in filter(None, map(_STREAM_COMMAND.match, blanks)):
        named = _settings(command[2].split(","))
        kept = {name: value for name, value in variables.items() if name not in named}
        variables = kept | named if command[1] == "SET" else kept
    return variables
