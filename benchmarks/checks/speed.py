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

    def texts(column):
        return (f"{name(n)} {column[n % len(column)]}" for n in range(size))

    return map(texts, columns)


def write_inputs(folder, size):
    for name, texts in zip(("en.txt", "de.txt"), units(size), strict=True):
        with (folder / name).open("w", encoding="utf-8") as stream:
            stream.writelines(f"{text}\n" for text in texts)
    if size <= LARGEST_FOR_PEER:
        with (folder / "de.po").open("w", encoding="utf-8") as stream:
            stream.write(_HEADER)
            for pair in zip(*units(size), strict=True):
                source, output = (json.dumps(text, ensure_ascii=False) for text in pair)
                stream.write(f"msgid {source}\nmsgstr {output}\n\n")


def time_api(size):
    sources, outputs = map(list, units(size))
    return time_call(lambda: transect.check(outputs, sources, langs="en-de"), repeats=1)


def main(pofilter, *sizes):
    print("| Units | Lines | PO file | API call | pofilter | Memory, lines |\n" + "|--:" * 6 + "|")
    transect.check(["Hallo 1"], ["Hello 2"], langs="en-de")  # imports are not part of a call
    for size in map(int, sizes or SIZES):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_inputs(folder, size)
            repeats = 3 if size < LARGEST_FOR_PEER else 1

            def cost(*command, repeats=repeats):
                return time_process(command, repeats=repeats, statuses=(0, 1))

            files = ["-s", folder / "en.txt", "--system", folder / "de.txt", "--langs", "en-de"]
            lines, seconds = cost(TRANSECT, "check", *files), ["", "", ""]
            if size <= LARGEST_FOR_PEER:
                po = cost(TRANSECT, "check", folder / "de.po")
                peer = cost(pofilter, "--progress=none", folder / "de.po", folder / "out.po")
                seconds = [f"{each:.2f}" for each in (po.cpu, time_api(size), peer.cpu)]
            cells = [f"{size:,}", f"{lines.cpu:.2f}", *seconds, f"{lines.megabytes:.0f} MB"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
