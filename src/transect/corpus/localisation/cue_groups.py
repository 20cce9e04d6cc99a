"""Joining a test set's subtitles where an output has one subtitle for several of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from transect.corpus.localisation.pairing import most_overlapped
from transect.corpus.localisation.units import Catalogue, Cue
from transect.corpus.testset import Segments, TestSet


def cue_groups(test_set: TestSet, catalogues: Iterable[Catalogue]) -> list[range]:
    """The test set's segments, in runs such that no catalogue's subtitle belongs to two."""
    cues = [slot.cue for slot in test_set.slots or () if slot.cue]
    order = sorted(range(len(cues)), key=cues.__getitem__)
    joined_to_previous: set[int] = set()
    for catalogue in catalogues:
        own = sorted(unit.cue for unit in catalogue.units if unit.cue)
        homes = [None if at is None else order[at] for at in most_overlapped(own, sorted(cues))]
        taken = set(homes)
        for at, other in enumerate(most_overlapped(cues, own)):
            # A subtitle that was left out only touches its neighbour's, and stays missing.
            if at in taken or other is None or not _is_mostly_in(cues[at], own[other]):
                continue
            if (home := homes[other]) is not None:
                joined_to_previous.update(range(min(at, home) + 1, max(at, home) + 1))
    starts = [at for at in range(len(cues) + 1) if at not in joined_to_previous]
    return [range(start, end) for start, end in pairwise(starts)]


def _is_mostly_in(cue: Cue, other: Cue) -> bool:
    return 3 * cue.overlap(other) >= cue.end - cue.start


def joined_segments(segments: Segments, groups: Sequence[range]) -> list[str]:
    return [" ".join(filter(None, (segments[at] for at in group))) for group in groups]


def joined_test_set(test_set: TestSet, groups: Sequence[range]) -> TestSet:
    slots = []
    for group in groups:
        own = [(test_set.slots or ())[at] for at in group]
        cues = [slot.cue for slot in own if slot.cue]
        whole = Cue(min(cue.start for cue in cues), max(cue.end for cue in cues))
        slots.append(own[0]._replace(cue=whole))
    note = (
        f"The test set's {len(test_set):,} subtitles were joined into {len(groups):,}, "
        "since an output has one for several of them."
    )
    return replace(
        test_set.select([group.start for group in groups]),
        sources=test_set.sources and joined_segments(test_set.sources, groups),
        references={n: joined_segments(each, groups) for n, each in test_set.references.items()},
        outputs={n: joined_segments(each, groups) for n, each in test_set.outputs.items()},
        slots=slots,
        notes=[*test_set.notes, note],
    )
