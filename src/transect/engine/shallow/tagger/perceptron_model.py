"""A trained perceptron tagger, as its `.prob` file holds it."""

import struct
from typing import Any, NamedTuple, cast

from transect.corpus.text import PathLike
from transect.engine.shallow.binary import Reader, reading
from transect.engine.shallow.store import cached
from transect.engine.shallow.tagger.features import UnknownProgramError, read_features, scored_piece
from transect.engine.shallow.tagger.model import followed_arcs


class PerceptronModel(NamedTuple):
    beam_width: int
    constants: list[bytes]
    programs: list[bytes]
    shared_programs: list[bytes]
    guard: bytes
    tag_names: list[str]
    pattern_start: int
    pattern_arcs: list[dict[str, int]]
    pattern_tags: dict[int, int]
    weights: dict[int, dict[bytes | tuple[bytes, ...], float]]
    """For each feature, by the strings of its key. A lone string is not in a tuple."""


class _Reader(Reader):
    """This file spells its numbers in another way: a length, and then the bytes."""

    def number(self) -> int:
        return int.from_bytes(self.raw(self.raw(1)[0]))

    def signed(self) -> int:
        return (self.number() + (1 << 31)) % (1 << 32) - (1 << 31)

    def double(self) -> float:
        return float(struct.unpack(">d", self.number().to_bytes(8))[0])

    def octets(self) -> bytes:
        return bytes(code & 0xFF for code in self.items(self.number))


def load_perceptron(path: PathLike) -> PerceptronModel:
    def parse(content: bytes) -> tuple[Any, ...]:
        expected = "a perceptron trained by apertium-tagger"
        with reading(content, path, expected, _Reader) as reader:
            return tuple(_read_model(cast(_Reader, reader)))

    return PerceptronModel(*cached(path, "perceptron", parse))


def needs_program(path: PathLike) -> bool:
    """Whether a model computes something that only apertium-tagger can."""

    def is_unsupported(_: bytes) -> bool:
        model = load_perceptron(path)
        try:
            read_features(model.programs, model.shared_programs, model.constants)
            scored_piece(model.guard)
        except UnknownProgramError:
            return True
        return False

    return cached(path, "perceptron-support", is_unsupported)


def _read_model(reader: _Reader) -> PerceptronModel:
    octets, items = reader.octets, reader.items
    beam_width, constants = reader.number(), items(octets)
    items(lambda: items(octets))  # sets of strings
    programs, shared, guard = items(octets), items(octets), octets()
    coarse = _read_coarse_tags(reader) if reader.number() else ([], 0, [{}], {})
    weights: dict[int, dict[bytes | tuple[bytes, ...], float]] = {}
    for (feature, *key), weight in items(lambda: (items(octets), reader.double())):
        weights.setdefault(feature[0], {})[key[0] if len(key) == 1 else tuple(key)] = weight
    if not beam_width:
        raise ValueError("no beam")
    return PerceptronModel(beam_width, constants, programs, shared, guard, *coarse, weights)


def _read_coarse_tags(
    reader: _Reader,
) -> tuple[list[str], int, list[dict[str, int]], dict[int, int]]:
    number, string, items = reader.number, reader.string, reader.items
    items(number)  # the open class
    names = items(string)
    for _ in range(2):  # numbers by name, and constants
        items(lambda: (string(), number()))
    items(lambda: items(number))  # ambiguity classes
    tags = items(string)
    items(lambda: (number(), number()))  # symbol pairs
    start = number()
    items(lambda: (number(), reader.double()))  # final states
    states = dict(items(lambda: (number(), items(lambda: (reader.signed(), number(), number())))))
    pattern_tags = dict(items(lambda: (number(), number())))
    targets = (arc[1] for arcs in states.values() for arc in arcs)
    if max(start, *targets, 0) >= len(states) or max(0, *pattern_tags.values(), 0) >= len(names):
        raise ValueError("no such state or tag")
    arcs = [
        followed_arcs([arc[0] for arc in found], [arc[1] for arc in found], tags)
        for _, found in sorted(states.items())
    ]
    return names, start, arcs, pattern_tags
