"""Fully judged coverage of two halves of one text, on professional translators' labels.

A test sentence takes its segment's worst label. The two intervals should nearly always overlap.
"""

import numpy as np

import transect
from benchmarks.coverage.estimator import read_labels
from transect.methods.coverage.choosing_sentences import candidates_of, sentences_wanted
from transect.methods.coverage.grammatical import Design


def estimates(segments, sources, credits):
    """Each system's Method II, with every test sentence of these segments judged."""
    database = transect.build_structure_database([sources[segment] for segment in segments])
    examples = candidates_of(database, ())
    wanted = sentences_wanted(database, None).items()
    sentences = [each for name, count in wanted for each in examples.get(name, [])[:count]]
    origins = [next(s for s in segments if each.text in sources[s]) for each in sentences]
    design = Design(database, sentences)
    systems = sorted(set(credits) - {"ref"})
    return [design.estimate(np.array([credits[name][s] for s in origins])) for name in systems]


def trials(splits):
    """The two halves' estimates, for each random split and system."""
    sources, _, credits = read_labels()
    rng = np.random.default_rng(0)
    for _ in range(splits):
        halves = np.array_split(rng.permutation(list(sources)), 2)
        yield from zip(*(estimates(h.tolist(), sources, credits) for h in halves), strict=True)


def overlap(first, second):
    return first.low <= second.high and second.low <= first.high


def main():
    sources, _, credits = read_labels()
    in_order = (half.tolist() for half in np.array_split(list(sources), 2))
    agree = list(map(overlap, *(estimates(half, sources, credits) for half in in_order)))
    print(f"First against second half: overlap in {sum(agree)} of {len(agree)}")
    found = list(trials(12))
    width = np.mean([each.high - each.low for pair in found for each in pair])
    print(f"Overlap in {sum(overlap(*pair) for pair in found)} of {len(found)}; width {width:.3f}")
