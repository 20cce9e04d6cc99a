"""Every command, API call and HTTP route at three sizes: python -m benchmarks [WORD...]

Words choose features by the start of their names; `routes` and `report` choose the last two parts.
The tables are Markdown, for docs/benchmarks.md.
"""

import gc
import shlex
import sys
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

import transect
from benchmarks.features import evaluating, inputs, pairs, studies
from benchmarks.features.feature import LIGHT
from benchmarks.features.opening import time_opening
from benchmarks.features.routes import time_routes
from benchmarks.timing import TRANSECT, time_call, time_process
from tests.servers import ChatServer

FOUND_FAULTS = 1


def is_wanted(name):
    return not sys.argv[1:] or name.startswith(tuple(sys.argv[1:]))


def time_feature(feature, size, folder):
    """CPU seconds of the command, the call and the peer."""

    def process(program, line):
        command = [*program, *shlex.split(line)]
        return time_process(command, repeats=1, statuses=(0, FOUND_FAULTS)).cpu

    ways = {
        "command": lambda: process([TRANSECT], feature.command),
        "call": feature.call and (lambda: time_call(feature.call, repeats=1)),
        "peer": feature.peer and (lambda: process([], feature.peer)),
    }
    seconds = []
    for way, measure in ways.items():
        with chdir(folder(way, size)):
            if measure:
                feature.before()
            gc.collect()  # or a call would pay for the garbage of the one before
            seconds.append(measure() if measure else None)
    return seconds


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def main(scratch, chat):
    @cache
    def folder(way, size):
        inputs.prepare(place := scratch / f"{way}-{size}", size)
        return place

    # Few lines are scored without the kernels, so the runs that warm up would not compile them.
    transect.score([text := ["Enough words to need the kernels."] * 5000], text)
    row("Feature", "Lines", "Command", "API call", "Peer")
    row("---", *["--:"] * 4)
    features = [*evaluating.features(), *studies.features(chat), *pairs.features()]
    for feature in filter(lambda each: is_wanted(each.name), features):
        # Compiling kernels and pairs, and importing, happen once: not in the timed runs.
        time_feature(feature, feature.sizes[0], lambda way, size: folder(f"warm-{way}", size))
        measured = [time_feature(feature, size, folder) for size in feature.sizes]
        columns = [
            "" if None in column else " / ".join(f"{each:.2f}" for each in column)
            for column in zip(*measured, strict=True)
        ]
        sizes = " / ".join(f"{size:,}" for size in feature.sizes) * (len(feature.sizes) > 1)
        row(f"`{feature.name}`", sizes, *columns)

    if is_wanted("routes"):
        by_size = []
        for size in LIGHT:
            with chdir(folder("site", size)):
                by_size.append(time_routes(size))
        print()
        row("Route", *(f"{size:,} segments" for size in LIGHT))
        row("---", *["--:"] * len(LIGHT))
        for route in by_size[0]:
            row(f"`{route}`", *(f"{each[route]:.1f}" for each in by_size))
    if is_wanted("report"):
        time_opening(scratch / "report")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, ChatServer(lambda _: "50") as server:
        main(Path(name), server.spec)
