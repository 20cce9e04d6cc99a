"""False alarms and finds of the check for slipped files: python -m benchmarks.misalignment"""

from dataclasses import replace

import numpy as np

from benchmarks.rated import rated_sets
from benchmarks.timing import data_folder
from transect import TestSet
from transect.corpus.text import read_segments
from transect.metrics.misalignment import find_misalignments


def real_test_sets():
    """Every set of real systems' outputs that has a source and a reference."""
    yield from (rated.test_set for rated in rated_sets() if "wmt22" not in rated.test_set.name)
    for folder in sorted((data_folder() / "wmt24").glob("en-*")):
        yield _test_set(
            f"wmt24/{folder.name}",
            folder / "source.txt",
            [folder / "reference.txt"],
            (folder / "systems").iterdir(),
        )
    text = data_folder() / "wmt22/txt"
    for source in sorted((text / "sources").iterdir()):
        pattern = f"*.{source.name.split('.')[1]}.*"
        references, systems = (
            (text / kind).glob(pattern) for kind in ("references", "system-outputs")
        )
        yield _test_set(source.stem, source, references, systems)


def _test_set(name, source, references, systems):
    columns = ({p.name: read_segments(p) for p in sorted(paths)} for paths in (references, systems))
    return TestSet(name, read_segments(source), *columns)


def slipped(segments, at, lines):
    """With `lines` taken out at a place, or put in if it is negative, and the length kept."""
    if lines > 0:
        return [*segments[:at], *segments[at + lines :], *[""] * lines]
    return [*segments[:at], *[""] * -lines, *segments[at:lines]]


def trial(test_set, system, rng):
    """Whether each made fault is found, and how many lines off a slip's named place is."""
    outputs = {system: test_set.outputs[system]}
    name, reference = next(iter(test_set.references.items()))
    plain = replace(test_set, references={name: reference}, outputs={})
    at, lines = int(rng.integers(len(plain) - 30)), int(rng.choice([1, 1, -1, -1, 2, -3, 10]))
    faults = {
        "output": (plain, {system: slipped(outputs[system], at, lines)}),
        "reference": (replace(plain, references={name: slipped(reference, at, lines)}), outputs),
        "swapped": (replace(plain, sources=reference, references={name: plain.sources}), outputs),
    }
    for kind, arguments in faults.items():
        found = [each for each in find_misalignments(*arguments) if each.kind == kind]
        yield kind, abs(found[0].segment - 1 - at) if found else None


def main():
    rng, misses, systems = np.random.default_rng(0), {}, 0
    for test_set in real_test_sets():
        systems += len(test_set.outputs)
        alone = (find_misalignments(test_set, {n: o}) for n, o in test_set.outputs.items())
        for found in [find_misalignments(test_set, test_set.outputs), *alone]:
            for each in found:
                print(test_set.name, each.message)
        for system in test_set.outputs:
            for kind, distance in trial(test_set, system, rng):
                misses.setdefault(kind, []).append(distance)
    print(f"{systems} real systems, with any alarms above")
    for kind, distances in misses.items():
        found = np.array([each for each in distances if each is not None])
        place = f", {np.sum(found == 0)} at the line and {np.sum(found <= 2)} within two"
        print(f"{kind}: {len(found)} of {len(distances)} found{'' if kind == 'swapped' else place}")


if __name__ == "__main__":
    main()
