"""The numbers, strings and automata of which Apertium's compiled files are made."""

import math
import struct
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from transect.corpus.text import PathLike
from transect.engine.shallow.automaton import STANDARD, Arc
from transect.errors import InputError

Item = TypeVar("Item")

Tables = tuple[bytes, bytes, bytes, dict[int, float], dict[int, tuple[float, str]]]
"""For each state its first arc; for each arc its label, target and any weight; final states."""

_WIDE = 1 << 26


class Reader:
    """Raises IndexError or ValueError where the content is not what was asked for."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.position = 0

    @property
    def remaining(self) -> int:
        return len(self.content) - self.position

    def number(self) -> int:
        content, at = self.content, self.position
        first = content[at]
        if first < 0x40:
            self.position = at + 1
            return first
        if first < 0x80:
            self.position = at + 2
            return (first & 0x3F) << 8 | content[at + 1]
        value = (first & 0x3F) << 16 | content[at + 1] << 8 | content[at + 2]
        if first < 0xC0:
            self.position = at + 3
            return value
        self.position = at + 4
        return value << 8 | content[at + 3]

    def count(self) -> int:
        count = self.number()
        if count > self.remaining:
            raise ValueError("more items than bytes")
        return count

    def items(self, read: Callable[[], Item]) -> list[Item]:
        return [read() for _ in range(self.count())]

    def string(self) -> str:
        return "".join(map(_character, self.items(self.number)))

    def raw(self, size: int) -> bytes:
        if size > self.remaining:
            raise IndexError("the file ends early")
        self.position += size
        return self.content[self.position - size : self.position]

    def double(self) -> float:
        return float(struct.unpack(">d", self.raw(8))[0])

    def weight(self) -> float:
        mantissa, exponent = self._wide(), self._wide()
        if mantissa == -1 and exponent in (-1, -2):
            return math.inf if exponent == -1 else -math.inf
        return math.ldexp(mantissa / (1 << 30), exponent)

    def _wide(self) -> int:
        value = self.number()
        if value >= _WIDE:
            value = (value - _WIDE) * _WIDE + self.number()
        return (value + (1 << 31)) % (1 << 32) - (1 << 31)

    def header(self, magic: bytes, known_flags: int = 0) -> int:
        """The flags. Older files have no header."""
        if not self.content.startswith(magic, self.position):
            return 0
        flags = int.from_bytes(self.raw(len(magic) + 8)[len(magic) :])
        if flags & ~known_flags:
            raise ValueError("unknown flags")
        return flags

    def symbol_table(self) -> tuple[list[str], list[tuple[str, str]]]:
        """The tags, and the pairs of symbols that label arcs."""
        tags = [f"<{name}>" for name in self.items(self.string)]

        def symbol() -> str:
            return symbol_text(self.number() - len(tags), tags)

        return tags, self.items(lambda: (symbol(), symbol()))


def symbol_text(code: int, tags: list[str]) -> str:
    return _character(code) if code > 0 else tags[-code - 1] if code else ""


def _character(code: int) -> str:
    """Half of a UTF-16 pair cannot be written out, and the stages use such as marks."""
    return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)


@contextmanager
def reading(
    content: bytes, path: PathLike, expected: str, kind: type[Reader] = Reader
) -> Iterator[Reader]:
    """Yield a reader, which must be brought to the very end of the content."""
    reader = kind(content)
    try:
        yield reader
        if reader.remaining:
            raise ValueError("bytes are left over")
    except (IndexError, ValueError, OverflowError):
        cause = f"this is not {expected}, or it is cut short. Build or install the pair again."
        raise InputError(path, cause) from None


class TableBuilder:
    """Gathers a file's automata into one set of flat tables, which load at once from the cache."""

    def __init__(self) -> None:
        self.first = array("i", [0])
        self.labels = array("i")
        self.targets = array("i")
        self.weights: dict[int, float] = {}
        self.finals: dict[int, tuple[float, str]] = {}

    def read(self, reader: Reader, section_type: str = STANDARD, label_shift: int = 0) -> int:
        """Add the automaton that comes next, and return its start state."""
        weighted = reader.header(b"LTTD", known_flags=1)
        number, labels, targets = reader.number, self.labels, self.targets
        base = len(self.first) - 1
        start, final = number(), 0
        for _ in range(reader.count()):
            final += number()
            self.finals[base + final] = (reader.weight() if weighted else 0.0, section_type)
        size = reader.count()
        if max(start, final) >= size:
            raise ValueError("no such state")
        for state in range(size):
            label = 0
            for _ in range(number()):
                label += number() - label_shift
                labels.append(label)
                targets.append(base + (state + number()) % size)
                if weighted and (weight := reader.weight()):
                    self.weights[len(labels) - 1] = weight
            self.first.append(len(labels))
        return base + start

    def tables(self, pair_count: int) -> Tables:
        if max(self.labels, default=-1) >= pair_count:
            raise ValueError("no such label")
        flat = (self.first.tobytes(), self.labels.tobytes(), self.targets.tobytes())
        return (*flat, self.weights, self.finals)


class CompiledAutomaton:
    """An `Automaton` over flat tables."""

    def __init__(
        self,
        tables: Tables,
        pairs: list[tuple[str, str]],
        starts: list[int],
        alphabet: str = "",
        tags: Sequence[str] = (),
    ) -> None:
        self.tags = tags
        self.alphabet = alphabet
        self.starts = starts
        self._first, self._labels, self._targets = (memoryview(t).cast("i") for t in tables[:3])
        self._weights = tables[3]
        self._pairs = pairs
        self.final = tables[4].get

    def arcs(self, state: int) -> list[Arc]:
        arc, stop = self._first[state], self._first[state + 1]
        pairs, labels, targets, weights = self._pairs, self._labels, self._targets, self._weights
        arcs = []
        while arc < stop:  # most states have one arc, for which a range costs more than it saves
            symbol, output = pairs[labels[arc]]
            arcs.append((symbol, output, targets[arc], weights.get(arc, 0.0) if weights else 0.0))
            arc += 1
        return arcs
