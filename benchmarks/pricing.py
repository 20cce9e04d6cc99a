"""Pairs from source, blame and growth: whole processes, beside Apertium's tools.

python -m benchmarks.pricing [edits] [blame] [grammar] [large]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import TRANSECT, data_folder, time_process
from transect.corpus.text import read_segments
from transect.engine.pairs import load_pair

NTREX = {"eu": "ref.eus", "en": "src.eng", "eng": "src.eng", "spa": "ref.spa", "es": "ref.spa"}
UTF8 = {"LC_ALL": "C.UTF-8"}


def sources_of(direction):
    return data_folder() / "apertium" / f"apertium-{direction.replace('spa-eng', 'eng-spa')}"


def ntrex(direction):
    """The source and the reference."""
    folder = data_folder() / "ntrex"
    return [read_segments(folder / f"newstest2019-{NTREX[c]}.txt") for c in direction.split("-")]


def saved(path, segments):
    path.write_text("".join(f"{segment}\n" for segment in segments))
    return path


def compiling(source, scratch):
    tool = ["lt-comp", "lr"] if source.suffix == ".dix" else ["apertium-preprocess-transfer"]
    return time_process([*tool, source, scratch / "compiled.bin"], repeats=1, env=UTF8).cpu


def edits(scratch):
    print("| Edited file | Next translation | Apertium: recompiling alone |\n|---|--:|--:|")
    sentence = saved(scratch / "sentence", ntrex("eu-en")[0][:1])
    for direction, name in [("eu-en", "eu-en.dix"), ("eu-en", "eu-en.t1x"), ("eu-es", "eu.dix")]:
        folder = scratch / name
        shutil.copytree(sources_of(direction), folder, copy_function=shutil.copyfile)
        source = folder / f"apertium-{direction}.{name}"
        command, seconds = [TRANSECT, "translate", folder, sentence], []
        time_process(command, repeats=1)
        for edit in range(3):
            before, end, after = source.read_bytes().rpartition(b"</section")
            added = b"<e><i>x%d%b</i></e>" % (edit, scratch.name.encode())
            added = added if name.endswith("dix") else b"<!-- %b -->" % added
            source.write_bytes(before + added + end + after)
            seconds.append(time_process(command, repeats=1).cpu)
        theirs = compiling(source, scratch)
        print(f"| `{source.name}` | {sorted(seconds)[1]:.2f} s | {theirs:.2f} s |", flush=True)


def price(direction, segments, references, scratch, note=""):
    source = saved(scratch / "source", segments)
    options = [direction, "--sources", sources_of(direction)]
    time_process([TRANSECT, "translate", *options], repeats=1)  # fills the cache of dictionaries
    options += ["-s", source, "-r", saved(scratch / "reference", references)]
    blame, growth = (time_process([TRANSECT, c, *options], repeats=1) for c in ("blame", "growth"))
    once = time_process(["apertium", "-u", direction], stdin=source, repeats=1, env=UTF8).cpu
    rules = len(load_pair(direction, sources=[sources_of(direction)]).rules)
    print(
        f"| {direction} | {len(segments):,}{note} | {rules:,} "
        f"| {blame.cpu:.1f} s, {blame.megabytes:.0f} MB | {rules * once / 3600:.1f} h "
        f"| {growth.cpu:.1f} s | {85 * once:.0f} s |",
        flush=True,
    )


def blame(scratch):
    print("| Pair | Lines | Rules | `blame` | Apertium | `growth` | Apertium |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for direction in ("eu-en", "eng-spa"):
        price(direction, *(column[:1000] for column in ntrex(direction)), scratch)


def grammar(scratch):
    """NTREX has no Catalan here, so eng-cat's output of the English side stands in for it."""
    spanish, english = (column[:300] for column in ntrex("spa-eng"))
    price("spa-cat", spanish, load_pair("eng-cat").translate(english), scratch)


def large(scratch):
    """NTREX has 1,997 lines, so each line here joins halves of two. No line comes twice."""

    def spliced(lines):
        words = [line.split() for line in lines]
        pairs = ((n % len(words), (n + n // len(words)) % len(words)) for n in range(10_000))
        return [
            " ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :])
            for a, b in pairs
        ]

    price("eu-en", *map(spliced, ntrex("eu-en")), scratch, ", spliced")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["edits", "blame"]:
        with tempfile.TemporaryDirectory() as folder:
            {"edits": edits, "blame": blame, "grammar": grammar, "large": large}[part](Path(folder))
