"""A trained tagger, as its `.prob` file holds it."""

import struct
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from transect.corpus.text import PathLike
from transect.engine.shallow.binary import Reader, TableBuilder, reading, symbol_text
from transect.engine.shallow.store import cached

UNSEEN_EMISSION = 1e-10


class TaggerModel(NamedTuple):
    """Tags are the model's coarse tags, by number."""

    open_class: tuple[int, ...]
    tag_numbers: dict[str, int]
    preferences: list[str]
    classes: list[tuple[int, ...]]
    arriving: list[tuple[float, ...]]
    """`arriving[tag][previous]` is the probability of that transition."""
    emissions: list[dict[int, float]]
    """For each class, by tag."""
    pattern_start: int
    pattern_arcs: list[dict[str, int]]
    pattern_tags: dict[int, int]
    """The coarse tag that each accepting state stands for."""
    discards: list[str]


def load_tagger(path: PathLike) -> TaggerModel:
    def parse(content: bytes) -> tuple[Any, ...]:
        with reading(content, path, "a hidden Markov model trained by apertium-tagger") as reader:
            return tuple(_read_model(reader))

    return TaggerModel(*cached(path, "tagger", parse))


def _read_model(reader: Reader) -> TaggerModel:
    number, string, items = reader.number, reader.string, reader.items
    open_class = tuple(accumulate(items(number)))
    items(lambda: (number(), number()))  # forbidden sequences
    items(string)  # tag names
    tag_numbers = dict(items(lambda: (string(), number())))
    items(lambda: (number(), items(number)))  # enforced sequences
    preferences = items(string)
    items(lambda: (string(), number()))  # constants
    classes = items(lambda: tuple(sorted(items(number))))
    tag_count, class_count = reader.count(), reader.count()
    transitions = struct.unpack(f">{tag_count**2}d", reader.raw(8 * tag_count**2))
    emissions: list[dict[int, float]] = [{} for _ in range(max(class_count, len(classes)))]
    for tag, ambiguity_class, probability in items(lambda: (number(), number(), reader.double())):
        emissions[ambiguity_class][tag] = probability
    start, arcs = _read_patterns(reader)
    pattern_tags = dict(items(lambda: (number(), number())))
    discards = items(string) if reader.remaining > 1 else []
    if reader.remaining == 1:  # no discards, or the line end that some released models have
        reader.raw(1)
    special = [tag_numbers.get(name, tag_count) for name in ("TAG_SENT", "TAG_kEOF", "TAG_kUNDEF")]
    in_classes = (tag for tags in classes for tag in tags)
    if (
        not open_class
        or max(*special, *open_class, *in_classes, *pattern_tags.values()) >= tag_count
    ):
        raise ValueError("no such tag")
    arriving = [transitions[tag::tag_count] for tag in range(tag_count)]
    return TaggerModel(
        open_class, tag_numbers, preferences, classes, arriving, emissions,
        start, arcs, pattern_tags, discards,
    )  # fmt: skip


def _read_patterns(reader: Reader) -> tuple[int, list[dict[str, int]]]:
    tags, _ = reader.symbol_table()
    reader.number()
    reader.string()
    table = TableBuilder()
    start = table.read(reader, label_shift=len(tags))
    spans = map(slice, table.first, table.first[1:])
    return start, [followed_arcs(table.labels[s], table.targets[s], tags) for s in spans]


def followed_arcs(labels: Sequence[int], targets: Sequence[int], tags: list[str]) -> dict[str, int]:
    """One state's targets by symbol."""
    return {symbol_text(label, tags): targets[_search(labels, label)] for label in labels}


def _search(labels: Sequence[int], label: int) -> int:
    """Where a state repeats a label, Apertium follows only the arc that a binary search hits."""
    low, high = 0, len(labels) - 1
    while low <= high:
        middle = (low + high) // 2
        if labels[middle] == label:
            return middle
        low, high = (middle + 1, high) if labels[middle] < label else (low, middle - 1)
    raise ValueError("labels are out of order")
