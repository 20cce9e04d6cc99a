"""Sharing tasks among judges: who gets which pages, in what order, with which attention checks."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from transect.errors import TransectError
from transect.judging.scales import SCALES
from transect.judging.tasks import Task

Page = list[int]
"""The indexes of the tasks that are shown together, in their order."""
Unit = Sequence[Sequence[int]]
"""A segment or a document: for each distinct translation of it, its tasks in reading order."""

_TRIES_FOR_AN_UNRELATED_OUTPUT = 30


def group_into_units(tasks: Sequence[Task], indexes: Iterable[int]) -> list[Unit]:
    """Group tasks by their item, or by their document where whole documents are judged."""
    units: dict[str, dict[str | int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index in indexes:
        if document := tasks[index].extra.get("document"):
            units[document["source"]][document["translation"]].append(index)
        else:
            units[tasks[index].item][index].append(index)
    return [list(translations.values()) for translations in units.values()]


def assign_pages(
    units: Iterable[Unit], judges: int, per_task: int, rng: random.Random, side_by_side: int = 1
) -> list[list[Page]]:
    """Make each judge's shuffled list of pages.

    All translations of one unit go to the same judges, so that a strict judge lowers every system
    alike. They also stay together, so the source is read once and half a campaign is still paired.
    """
    shuffled = list(units)
    rng.shuffle(shuffled)
    shuffled.sort(key=_size, reverse=True)

    shares: list[list[list[Page]]] = [[] for _ in range(judges)]
    # Ties fall at random, so that judges overlap with many others rather than with one.
    loads = sorted((0, rng.random(), judge) for judge in range(judges))
    for unit in shuffled:
        for load, _, judge in [heapq.heappop(loads) for _ in range(per_task)]:
            shares[judge].append(lay_out(unit, side_by_side, rng))
            heapq.heappush(loads, (load + _size(unit), rng.random(), judge))
    for share in shares:
        rng.shuffle(share)
    return [[page for pages in share for page in pages] for share in shares]


def _size(unit: Unit) -> int:
    return sum(map(len, unit))


def lay_out(unit: Unit, side_by_side: int, rng: random.Random) -> list[Page]:
    """Put a unit's translations in random order on pages of at most `side_by_side` columns."""
    columns, pages = rng.sample(unit, len(unit)), -(-len(unit) // side_by_side)
    return [
        [index for row in zip(*columns[page::pages], strict=True) for index in row]
        for page in range(pages)
    ]


def add_attention_checks(
    tasks: list[Task],
    places: Sequence[list[Page]],
    each: int,
    rng: random.Random,
    side_by_side: bool = False,
) -> None:
    """Insert `each` checks into every place, beside a real task of the same item.

    They alternate between another sentence's translation, which must score badly, and the
    reference, which must score well. Items without a reference give only the first kind, as do
    those whose reference some system made: the judge would see one task twice.
    """
    if not each:
        return
    real = list(tasks)
    made = {(task.item, task.output.strip()) for task in real}
    for place in places:
        located = [(position, index) for position, page in enumerate(place) for index in page]
        chosen = sorted(rng.sample(located, min(each, len(located))), reverse=True)
        for number, (position, index) in enumerate(chosen):
            task = real[index]
            bad, good = SCALES[task.scale].check_ranges(task.shown())
            reference = task.reference or task.secret.get("reference")
            if number % 2 and reference and (task.item, reference) not in made:
                output, expected = reference, good
            else:
                output, expected = _unrelated_output(task, real, rng), bad
            # Inside a document, a check would spoil the context of the real tasks around it.
            if side_by_side and "document" not in task.extra:
                place[position].insert(rng.randrange(len(place[position]) + 1), len(tasks))
            else:
                place.insert(position + rng.randrange(2), [len(tasks)])
            tasks.append(replace(task, output=output, systems=(), expected=expected))


def _unrelated_output(task: Task, others: Sequence[Task], rng: random.Random) -> str:
    """A suite holds many near twins, and a twin's translation might fairly be passed."""
    for other in rng.choices(others, k=_TRIES_FOR_AN_UNRELATED_OUTPUT):
        pairs = (task.source, other.source), (task.output, other.output)
        alike = (a and SequenceMatcher(None, a[:200], b[:200]).ratio() > 0.5 for a, b in pairs)
        if other.item != task.item and other.output.strip() and not any(alike):
            return other.output
    raise TransectError("the sentences are too few or too alike to make attention checks from.")
