"""A transfer stage: at each unit, the best rule that is switched on."""

from collections.abc import Callable, Container
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from transect.corpus.text import PathLike, read_bytes
from transect.engine.shallow.memo import Memo
from transect.engine.shallow.store import cached
from transect.engine.shallow.stream import Stream, readings
from transect.engine.shallow.transfer.actions import Actions, Outcome
from transect.engine.shallow.transfer.delimiters import recut
from transect.engine.shallow.transfer.patterns import UNMATCHED, Candidate, Categories, Patterns
from transect.engine.shallow.transfer.program import (
    POSTCHUNK,
    RESTART,
    TRANSFER,
    Program,
)
from transect.engine.shallow.transfer.words import split_chunk
from transect.errors import InputError


class Step(NamedTuple):
    """One rule's turn. A rule that rejects itself has one too, with the length that it used up."""

    rule: int | None
    """Its index in the file, or None for a unit that no rule took."""
    start: int
    length: int
    matched: tuple[Candidate, ...]
    """Every rule whose pattern matched here, on or off, best first."""
    written: int
    """Units of output so far, this step's included."""


def load_transfer(path: PathLike, bilingual: bool, content: bytes | None = None) -> "Transfer":
    """`bilingual` says that units come with their translations. `content` replaces the file's."""
    return Transfer(_load_program(path, content), bilingual, path)


def compiled_long_ago(path: str) -> bool:
    """Whether the compiled rules embed PCRE patterns, which try an attribute's items in order."""
    return Path(path).is_file() and b"ERCP" in read_bytes(path)


class Transfer:
    def __init__(self, program: Program, bilingual: bool, path: PathLike) -> None:
        self.level = program.level
        self._path = path
        self._bilingual = bilingual and program.level == TRANSFER
        self._first_values = program.variables
        self._program = program
        self._keeps_unmatched = not (
            self._bilingual or program.chunks_by_default or program.level == POSTCHUNK
        )
        self.rule_count = len(program.signatures)
        self._patterns = Patterns([pattern for pattern, *_ in program.signatures])
        self._inputs: list[tuple[Callable[[list[str]], Any] | None, int]] = [
            (itemgetter(*reads) if reads else None, max(0, reach - len(pattern)))
            for pattern, reach, reads, _ in program.signatures
        ]
        categories = Categories(program.categories, self._patterns.number)
        self._head_categories: Memo[str, int] = Memo(categories.of)
        self._categories: Memo[str, int] = (
            Memo(self._categorise)
            if self._bilingual or self.level != TRANSFER
            else self._head_categories
        )
        self.clip_attributes(first_listed=False)

    def clip_attributes(self, *, first_listed: bool) -> None:
        """Choose which of an attribute's items counts: the longest, or the first listed."""
        actions = Actions(self._program, self._bilingual, first_listed)
        self._outcomes: Memo[tuple[Any, ...], Outcome] = Memo(actions.fire)
        self._unmatched = Memo(actions.unmatched).__getitem__

    def run(
        self, stream: Stream, off: Container[int] = (), log: list[Step] | None = None
    ) -> Stream:
        """Each application of a rule is remembered, so running much the same input is cheap."""
        stream = self.as_read(stream)
        units = stream[1::2]
        categories = [*map(self._categories.__getitem__, units), 0]
        copying = self._keeps_unmatched and log is None and "" not in units
        root, step = self._patterns.start, self._patterns.step
        inputs, outcomes, unmatched = self._inputs, self._outcomes.__getitem__, self._unmatched
        variables = self._first_values.copy()
        output = [stream[0]]
        switching = bool(off)
        start, count = 0, len(categories) - 1
        while start < count:
            candidates = root.get(categories[start]) or step(root, categories[start])
            read = start + 1
            while type(candidates) is dict:
                candidates = candidates.get(categories[read]) or step(candidates, categories[read])
                read += 1
            if candidates is UNMATCHED and copying:
                output.append(units[start])
                start += 1
                output.append(stream[2 * start])
                continue
            for rule, length in candidates:
                end = start + length
                if rule is None:
                    blank, items = unmatched(units[start])
                    deferred = ""
                elif switching and rule in off:
                    continue
                else:
                    values, beyond = inputs[rule]
                    seen = min(end + beyond, read, count) if beyond else end
                    key = (rule, values and values(variables), *stream[2 * start + 1 : 2 * seen])
                    try:
                        blank, items, deferred, assignments, rejection = outcomes(key)
                    except RecursionError:
                        raise InputError(self._path, "a macro calls itself without end.") from None
                    for number, value in assignments:
                        variables[number] = value
                    if rejection:
                        end = start if rejection == RESTART else start + 1
                if blank:
                    output[-1] += blank
                output += items
                if log is not None:
                    log.append(Step(rule, start, end - start, candidates[:-1], len(output) // 2))
                if end > start:
                    break
            output[-1] += stream[2 * end] + deferred
            start = end
        return output

    __call__ = run

    def as_read(self, stream: Stream) -> Stream:
        """The stream with the units that the stage sees, to which a `Step` refers."""
        return recut(stream) if self.level == TRANSFER else stream

    def reading_ahead(self) -> tuple[set[int], list[int]]:
        """The rules that look past their pattern, and those that decide how far they see."""
        lengths = [len(pattern) for pattern, *_ in self._program.signatures]
        looking = {n for n, (_, beyond) in enumerate(self._inputs) if beyond}
        if not looking or self.level == POSTCHUNK:
            return set(), []
        shortest = min(lengths[rule] for rule in looking)
        return looking, [rule for rule, length in enumerate(lengths) if length > shortest]

    def without(self, rules: Container[int]) -> "Transfer":
        """Unlike rules that are off, these do not even make the stage read on."""
        signatures = [
            (() if rule in rules else pattern, *rest)
            for rule, (pattern, *rest) in enumerate(self._program.signatures)
        ]
        other = Transfer(self._program._replace(signatures=signatures), self._bilingual, self._path)
        other._outcomes = self._outcomes
        return other

    def _categorise(self, unit: str) -> int:
        if "\\" not in unit:
            return self._head_categories[unit.partition("/" if self._bilingual else "{")[0]]
        return self._head_categories[(readings if self._bilingual else split_chunk)(unit)[0]]


def _load_program(path: PathLike, content: bytes | None = None) -> Program:
    def build(content: bytes) -> tuple[Any, ...]:
        from transect.engine.shallow.transfer.compiler import compile_rules

        return tuple(compile_rules(content, path))

    return Program(*cached(path, "transfer", build, content))
