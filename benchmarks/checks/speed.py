"""`transect check` beside pofilter, whole process: python -m benchmarks.checks.speed POFILTER

POFILTER is the program of translate-toolkit. It is GPL, so install it in an environment of its own.
"""

import json
import sys
import tempfile
from pathlib import Path

import transect
from benchmarks.timing import TRANSECT, data_folder, time_call, time_process
from transect.corpus.text import read_segments

SIZES = (100, 10_000, 100_000, 1_000_000)
LARGEST_FOR_PEER = 100_000
_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n\n'


def units(size):
    """NTREX's English and German, repeated. A word of its own keeps each unit distinct."""
    folder = data_folder() / "ntrex"
    columns = [read_segments(folder / f"newstest2019-{n}.txt") for n in ("src.eng", "ref.deu")]

    def name(number):
        return "X" + "".join(chr(ord("a") + int(digit)) for digit in str(number))

    return [[f"{name(n)} {column[n % len(column)]}" for n in range(size)] for column in columns]


def write_inputs(folder, size):
    sources, outputs = units(size)
    for name, texts in (("en.txt", sources), ("de.txt", outputs)):
        (folder / name).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    if size <= LARGEST_FOR_PEER:
        quoted = (
            [json.dumps(text, ensure_ascii=False) for text in side] for side in (sources, outputs)
        )
        entries = (
            f"msgid {source}\nmsgstr {output}\n\n" for source, output in zip(*quoted, strict=True)
        )
        (folder / "de.po").write_text(_HEADER + "".join(entries), encoding="utf-8")
        return time_call(lambda: transect.check(outputs, sources, langs="en-de"), repeats=1)
    return None


def main(pofilter, *sizes):
    print("| Units | Lines | PO file | API call | pofilter | Memory, lines |\n" + "|--:" * 6 + "|")
    transect.check(["Hallo 1"], ["Hello 2"], langs="en-de")  # imports are not part of a call
    for size in map(int, sizes or SIZES):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            call, repeats = write_inputs(folder, size), 3 if size < LARGEST_FOR_PEER else 1

            def cost(*command, repeats=repeats):
                return time_process(command, repeats=repeats, statuses=(0, 1))

            files = ["-s", folder / "en.txt", "--system", folder / "de.txt", "--langs", "en-de"]
            lines, seconds = cost(TRANSECT, "check", *files), ["", "", ""]
            if call is not None:
                po = cost(TRANSECT, "check", folder / "de.po")
                peer = cost(pofilter, "--progress=none", folder / "de.po", folder / "out.po")
                seconds = [f"{each:.2f}" for each in (po.cpu, call, peer.cpu)]
            cells = [f"{size:,}", f"{lines.cpu:.2f}", *seconds, f"{lines.megabytes:.0f} MB"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
