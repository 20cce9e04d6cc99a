"""Scores on parts of the test set: by length and by domain."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.significance import Difference, Score, compare

_LENGTH_STARTS = (1, 10, 20, 30, 40, 60)
_MOST_DOMAINS = 20


@dataclass(frozen=True)
class Slice:
    label: str
    segments: int
    scores: Mapping[str, Score]
    """By system. The tests are within this slice."""
    numbers: Sequence[int]
    """Of its segments, from 1."""
    leads: Sequence[Difference]
    """Those of the system that scores best here, over each other one."""


def range_labels(starts: Sequence[int]) -> list[str]:
    """`1`, `2–4`, `5+` for the ranges that start at 1, 2 and 5."""
    ends = [start - 1 for start in starts[1:]]
    closed = zip(starts[:-1], ends, strict=True)
    return [*(f"{a:,}" if a == b else f"{a:,}–{b:,}" for a, b in closed), f"{starts[-1]:,}+"]


def length_groups(lengths: Mapping[int, int]) -> dict[str, list[int]]:
    """The segments of each range of lengths, from each segment's length."""
    labels = range_labels(_LENGTH_STARTS)
    groups: dict[str, list[int]] = {label: [] for label in labels}
    buckets = np.searchsorted(_LENGTH_STARTS[1:], list(lengths.values()), side="right")
    for segment, bucket in zip(lengths, buckets.tolist(), strict=True):
        groups[labels[bucket]].append(segment)
    return {label: segments for label, segments in groups.items() if segments}


def domain_groups(domains: Mapping[int, str]) -> dict[str, list[int]]:
    """The segments of each domain, from each segment's domain. Rare domains are pooled."""
    common = dict(Counter(domains.values()).most_common(_MOST_DOMAINS))
    groups = defaultdict(list)
    for segment, domain in domains.items():
        groups[(domain or "(none)") if domain in common else "(others)"].append(segment)
    return dict(sorted(groups.items())) if len(groups) > 1 else {}


def score_slices(
    names: Sequence[str],
    measurement: Measurement,
    groups: Mapping[str, Sequence[int]],
    documents: Sequence[str] | None,
    seed: int,
) -> list[Slice]:
    slices = []
    for label, segments in groups.items():
        part = measurement.of_segments(segments)
        if np.isnan(part.score(part.rows.sum(axis=0))).any():
            continue  # some system has no outside score here
        within = [documents[segment] for segment in segments] if documents else None
        found = compare(names, [part], documents=within, seed=seed)
        scores = {system.name: system.scores[part.name] for system in found.systems}
        leads = found.differences(part.name, found.ranking(part.name)[0].name).values()
        slices.append(Slice(label, len(segments), scores, [at + 1 for at in segments], list(leads)))
    return slices
