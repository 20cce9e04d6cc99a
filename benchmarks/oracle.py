"""How often Transect's output equals Apertium's, line for line.

python -m benchmarks.oracle [DIRECTION... | --all] [--lines 200] [--skip 0] [--alone 3] [--marks]
python -m benchmarks.oracle --from-source [DIRECTION...] [--lines 1997]
"""

import argparse
import os
from typing import NamedTuple
from unittest.mock import patch

from benchmarks import apertium
from benchmarks.texts import source_text
from benchmarks.timing import data_folder
from transect.engine.inventory import list_pairs
from transect.engine.pairs import load_pair
from transect.engine.shallow.installed import installed_modes
from transect.errors import TransectError

NEWER_PAIRS = ["spa-cat", "cat-spa", "eng-cat", "cat-eng", "fra-cat", "cat-fra"]


class Agreement(NamedTuple):
    lines: int
    differences: list[tuple[str, str, str]]
    """Source, Apertium's output and ours."""
    needs_programs: bool = False


def runnable_directions():
    """Those whose files are installed, and whose programs Transect knows."""
    return [pair.name for pair in list_pairs() if pair.engine == "shallow" and not pair.problem]


def agreement(direction, segments, marks=False, alone=3):
    """Apertium's programs give the expected lines in bulk, which is twenty times as fast.

    The first `alone` lines, and all that differ, are settled by one `apertium` process each.
    We translate in reverse order, so that state carried between lines would show.
    """
    mode = installed_modes()[direction]
    try:
        with patch.dict(os.environ, PATH=""):
            ours, needs_programs = _translated(direction, segments, marks), False
    except TransectError:
        ours, needs_programs = _translated(direction, segments, marks), True
    try:
        expected = apertium.staged(mode, segments, marks)
    except RuntimeError:  # some program fails in null-flush mode
        expected = [None] * len(segments)
    differences = []
    for number, (segment, theirs, output) in enumerate(zip(segments, expected, ours, strict=True)):
        if number < alone or theirs != output:
            theirs = apertium.alone(mode, segment, marks)
        if theirs != output:
            differences.append((segment, theirs, output))
    return Agreement(len(segments), differences, needs_programs)


def _translated(direction, segments, marks):
    return load_pair(direction).translate(segments[::-1], marks=marks)[::-1]


def source_folder(direction):
    first, second = direction.split("-")
    names = (f"apertium-{first}-{second}", f"apertium-{second}-{first}")
    return next(path for name in names if (path := data_folder() / "apertium" / name).is_dir())


def source_agreement(direction, segments):
    """The pair from its sources, with no program on the path, beside the installed programs."""
    with patch.dict(os.environ, PATH=""):
        ours = load_pair(source_folder(direction), direction=direction).translate(segments)
    expected = apertium.staged(installed_modes()[direction], segments, False)
    lines = zip(segments, expected, ours, strict=True)
    return Agreement(len(segments), [line for line in lines if line[1] != line[2]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directions", nargs="*")
    parser.add_argument("--all", action="store_true", help="every installed direction that can run")
    parser.add_argument("--from-source", action="store_true", help="read the pairs' sources")
    parser.add_argument("--lines", type=int, default=200)
    parser.add_argument("--skip", type=int, default=0, help="lines of the text to pass over")
    parser.add_argument("--alone", type=int, default=3, help="lines given a process each")
    parser.add_argument("--marks", action="store_true")
    parser.add_argument("--show", action="store_true", help="print the lines that differ")
    options = parser.parse_args()
    usual = NEWER_PAIRS if options.from_source else ["eu-en", "eu-es", "eng-spa", "spa-eng"]
    print("| Direction | Text | Lines | Equal | Apertium writes nothing | Needs programs |")
    print("|---|---|--:|--:|--:|---|")
    met = 0
    for direction in runnable_directions() if options.all else options.directions or usual:
        segments, origin = source_text(direction, options.lines, options.skip)
        if options.from_source:
            found = source_agreement(direction, segments)
        else:
            found = agreement(direction, segments, options.marks, options.alone)
        equal = found.lines - len(found.differences)
        lost = sum(not theirs for _, theirs, _ in found.differences)
        needs = "yes" if found.needs_programs else "no"
        print(
            f"| {direction} | {origin} | {found.lines} | {equal} | {lost} | {needs} |", flush=True
        )
        met += not found.needs_programs and equal >= 0.995 * found.lines > 0
        for difference in found.differences[:5] if options.show else ():
            print(*difference, sep="\n", end="\n\n")
    print(f"{met} directions need no program and are equal on at least 99.5% of the lines.")


if __name__ == "__main__":
    main()
