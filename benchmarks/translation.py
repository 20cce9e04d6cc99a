"""`transect translate` beside `apertium -u`: whole processes, on the same files.

python -m benchmarks.translation [--repeats 3] [--million | --all | --grammars]
"""

import argparse
import os
import tempfile
from itertools import chain, islice, product
from pathlib import Path
from subprocess import CalledProcessError

from benchmarks.apertium import ENVIRONMENT
from benchmarks.oracle import runnable_directions
from benchmarks.texts import source_text, written_lines
from benchmarks.timing import TRANSECT, time_process

DISTINCT_LINES = 20_000


def recombined(lines):
    """Endless distinct lines, each the first half of one line and the second half of another."""
    halves = [(w[: len(w) // 2], w[len(w) // 2 :]) for w in map(str.split, lines)]
    for shift, index in product(range(len(halves)), repeat=2):
        yield " ".join(halves[index][0] + halves[(index + shift) % len(halves)][1])


def distinct(lines, count):
    seen = set()
    return list(islice((x for x in lines if x not in seen and not seen.add(x)), count))


def saved(path, lines):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def compare(direction, label, path, repeats):
    theirs = time_process(["apertium", "-u", direction], path, repeats, {"LC_ALL": "C.UTF-8"})
    ours = time_process([TRANSECT, "translate", direction], path, repeats)
    two = time_process([TRANSECT, "translate", direction, "--jobs", 2], path, repeats)
    print(
        f"| {direction} | {label} | {theirs.cpu:.2f} | {ours.cpu:.2f} "
        f"| {theirs.cpu / ours.cpu:.1f}x | {theirs.wall:.2f} | {two.wall:.2f} "
        f"| {ours.megabytes:.0f} |",
        flush=True,
    )


def compare_all(directions, path, repeats):
    """A thousand lines in each direction, after a run that compiles the pair."""
    print(
        "| Direction | Lines | Apertium, CPU s | Transect, CPU s | Ratio |\n|---|--:|--:|--:|--:|"
    )
    for direction in directions:
        lines, _ = source_text(direction, 1000)
        time_process([TRANSECT, "translate", direction], os.devnull, 1)
        ours = time_process([TRANSECT, "translate", direction], saved(path, lines), repeats).cpu
        try:
            theirs = time_process(["apertium", "-u", direction], path, repeats, ENVIRONMENT).cpu
        except CalledProcessError:
            print(f"| {direction} | {len(lines)} | fails | {ours:.2f} | |", flush=True)
        else:
            costs = f"{theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}x"
            print(f"| {direction} | {len(lines)} | {costs} |", flush=True)


def compare_with_grammars(path, repeats):
    print("| Direction | Lines | Apertium, CPU s | Transect, CPU s | Ratio | Transect, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for direction, language in (("spa-cat", "es"), ("eng-cat", "en"), ("fra-cat", "fr")):
        time_process([TRANSECT, "translate", direction], os.devnull, 1)
        for count, times in ((1000, repeats), (10_000, 1)):
            saved(path, lines := distinct(written_lines(language), count))
            theirs = time_process(["apertium", "-u", direction], path, times, ENVIRONMENT).cpu
            ours = time_process([TRANSECT, "translate", direction], path, times)
            costs = f"{theirs:.2f} | {ours.cpu:.2f} | {theirs / ours.cpu:.1f}x"
            print(f"| {direction} | {len(lines):,} | {costs} | {ours.megabytes:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directions", nargs="*")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-large", action="store_true", help="leave out the 20,000 lines")
    parser.add_argument("--million", action="store_true", help="only memory, on eng-spa")
    parser.add_argument("--all", action="store_true", help="1,000 lines in every direction")
    parser.add_argument("--grammars", action="store_true", help="spa-cat, eng-cat and fra-cat")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.txt")
        # pip compiles what it installs. Where bytecode is switched off, each run would do so anew.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path(folder, "bytecode")))
        if options.all:
            compare_all(options.directions or runnable_directions(), path, options.repeats)
            return
        if options.grammars:
            compare_with_grammars(path, options.repeats)
            return
        if options.million:
            short = [line for line in written_lines("en") if len(line) < 60]
            for count in (100_000, 1_000_000):
                lines = (f"{n} {x}" for n, x in enumerate(islice(recombined(short), count)))
                cost = time_process([TRANSECT, "translate", "eng-spa"], saved(path, lines), 1)
                print(f"{count:,} lines: {cost.cpu:.0f} CPU s, {cost.megabytes:.0f} MB", flush=True)
            return
        print(
            "| Direction | Input | Apertium, CPU s | Transect, CPU s | Ratio "
            "| Apertium, wall s | `--jobs 2`, wall s | Transect, MB |"
        )
        print("|---|---|--:|--:|--:|--:|--:|--:|")
        for direction in options.directions or ["eu-en", "eng-spa"]:
            time_process([TRANSECT, "translate", direction], os.devnull, 1)  # compiles the pair
            news, _ = source_text(direction, 1997)
            compare(direction, "one sentence", saved(path, news[1:2]), options.repeats)
            compare(direction, f"{len(news):,} lines", saved(path, news), options.repeats)
            if not options.no_large:
                written = written_lines(direction[:2]) if direction[:2] in ("en", "eu") else []
                lines = distinct(chain(written, recombined(news)), DISTINCT_LINES)
                compare(direction, f"{len(lines):,} lines", saved(path, lines), 1)


if __name__ == "__main__":
    main()
