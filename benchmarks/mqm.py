"""How often an MQM report's claims hold: python -m benchmarks.mqm FILE

FILE is Google's `mqm_ted_ende.tsv` (Freitag and others, 2021).
"""

import random
import sys
from dataclasses import replace

from transect.corpus.rated import read_finished_study
from transect.metrics.base import MarkedError
from transect.metrics.mqm import WMT_TYPOLOGY
from transect.studies.error_breakdown import break_down_errors

SHUFFLES, SYSTEMS_IN_A_STUDY, SPLITS = 300, 3, 10


def read_errors(path):
    ratings = read_finished_study(path)
    errors = {rating.system: [] for rating in ratings}
    for rating in ratings:
        where = {"system": rating.system, "segment": rating.segment}
        for kind in ((mark.category, mark.severity) for mark in rating.marks):
            errors[rating.system].append(MarkedError(*kind, WMT_TYPOLOGY.weight(*kind), **where))
    return errors, sorted({rating.segment for rating in ratings})


def false_alarms(errors, segments, rng):
    """Shuffling the systems within each segment makes them equal."""
    alarms = 0
    for _ in range(SHUFFLES):
        systems = rng.sample(list(errors), SYSTEMS_IN_A_STUDY)
        names = {
            n: dict(zip(systems, rng.sample(systems, len(systems)), strict=True)) for n in segments
        }
        mixed = [replace(e, system=names[e.segment][s]) for s in systems for e in errors[s]]
        pairs = break_down_errors(systems, mixed, segments).comparison.pairs
        alarms += any(pair.significant for own in pairs.values() for pair in own)
    print(f"Equal systems differ in some category in {alarms} of {SHUFFLES} studies.")


def repeats(errors, segments, rng):
    named = in_top_three = firsts = same_first = 0
    for system in [name for name in errors for _ in range(SPLITS)]:
        shuffled = rng.sample(segments, len(segments))
        one, other = (break_down_errors([system], errors[system], shuffled[n::2]) for n in (0, 1))
        finest = [name for top, under in other.groups.items() for name in under or [top]]
        finest.sort(key=lambda name: -other.penalties[system, name].penalty.value)
        fixes = [each.category for each in one.to_fix(system)]
        named, firsts = named + len(fixes), firsts + bool(fixes)
        in_top_three += len(set(fixes) & set(finest[:3]))
        same_first += fixes[:1] == finest[:1]
    print(f"Of {named} categories to fix, {in_top_three} are in the other half's costliest three.")
    print(f"The first is also the other half's first in {same_first} of {firsts} splits.")


if __name__ == "__main__":
    data = read_errors(sys.argv[1])
    false_alarms(*data, random.Random(0))
    repeats(*data, random.Random(0))
