"""The native grammar stage beside `cg-proc` alone, on the streams that Apertium's pairs give it.

python -m benchmarks.grammar [--lines 500] [--skip 1000] [DIRECTION...]
python -m benchmarks.grammar --random 500 [--skip 10000]
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import apertium
from benchmarks.random_grammars import RandomGrammar
from benchmarks.texts import source_text
from transect.engine.shallow.grammar.loading import load_compiled, load_source
from transect.engine.shallow.grammar.readings import Format
from transect.engine.shallow.grammar.stage import Disambiguator
from transect.engine.shallow.grammar.tags import UnsupportedFeatureError
from transect.engine.shallow.installed import installed_modes
from transect.engine.shallow.modes import read_mode
from transect.engine.shallow.pair import ShallowPair
from transect.engine.shallow.plaintext import deformat
from transect.engine.shallow.stream import parse_stream, write_stream


class Comparison(NamedTuple):
    grammar: str
    rules: int
    lines: int
    differing: int
    theirs: float
    ours: float


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def comparisons(direction, lines, skip, seen):
    """One for each of the direction's grammars whose content is not in `seen`, which grows."""
    pair = ShallowPair(read_mode(installed_modes()[direction]))
    streams, done = None, 0
    for index, command in enumerate(pair.mode.commands):
        path = Path(command.files[0] if command.program == "cg-proc" else "")
        if not path.is_file() or path.read_bytes() in seen:
            continue
        seen.add(path.read_bytes())
        try:
            load_compiled(path)
        except UnsupportedFeatureError:
            continue
        if streams is None:
            streams = list(map(deformat, source_text(direction, lines, skip)[0]))
        streams, done = pair.run(streams, span=slice(done, index)), index
        program = ["cg-proc", *command.options, str(path)]
        started = children_cpu()
        written = apertium.run(program, "".join(f"{write_stream(s)}\0" for s in streams))
        theirs, started = children_cpu() - started, time.process_time()
        outputs = pair.run(streams, span=slice(index, index + 1))
        ours = time.process_time() - started
        # Earlier lines change the order in which `cg-proc` tests contexts, so it is asked again.
        differing = sum(
            output != expected and output != apertium.run(program, write_stream(stream))
            for stream, output, expected in zip(
                streams, map(write_stream, outputs), written.split("\0"), strict=False
            )
        )
        rules = len(load_compiled(path).grammar.rules)
        yield Comparison(path.name, rules, len(streams), differing, theirs, ours)


def random_results(seed, folder, sub_readings=False):
    """What `cg-proc` writes, and what Transect does from the compiled file and from source."""
    generator = RandomGrammar(seed, sub_readings)
    source, compiled = folder / "random.rlx", folder / "random.bin"
    source.write_text(generator.source())
    stream = generator.stream()
    apertium.run(["cg-comp", source, compiled], "")
    grammars = load_compiled(compiled), load_source({source: source.read_bytes()})
    ours = (write_stream(Disambiguator(g, Format())(parse_stream(stream))) for g in grammars)
    return apertium.run(["cg-proc", compiled], stream), *ours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directions", nargs="*")
    parser.add_argument("--lines", type=int, default=500)
    parser.add_argument("--skip", type=int, default=1000, help="lines, or seeds, to leave out")
    parser.add_argument("--random", type=int, default=0, help="this many random grammars")
    options = parser.parse_args()
    if options.random:
        for sub_readings in (False, True):
            with tempfile.TemporaryDirectory() as folder:
                seeds = range(options.skip, options.skip + options.random)
                results = [random_results(seed, Path(folder), sub_readings) for seed in seeds]
            compiled, source = (sum(r[0] == r[n] for r in results) for n in (1, 2))
            print(f"{sub_readings=}: of {len(results)}, equal {compiled=} and from {source=}")
        return
    print("| Grammar | Rules | Lines | Differ | `cg-proc`, CPU s | Transect, CPU s |")
    print("|---|--:|--:|--:|--:|--:|")
    seen, done = set(), []
    for direction in options.directions or installed_modes():
        for row in comparisons(direction, options.lines, options.skip, seen):
            done.append(row)
            print("| {} | {} | {} | {} | {:.2f} | {:.2f} |".format(*row), flush=True)
    totals = (sum(row[column] for row in done) for column in range(1, 6))
    print("| all {} | {} | {} | {} | {:.2f} | {:.2f} |".format(len(done), *totals))


if __name__ == "__main__":
    main()
