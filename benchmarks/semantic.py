"""A semantic-transfer pair: its quality, and what translating costs beyond parsing.

python -m benchmarks.semantic [PAIR]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from opencc import OpenCC

import transect
from benchmarks.timing import TRANSECT, data_folder, time_process
from transect.corpus.text import read_segments
from transect.engine.pairs import load_pair
from transect.engine.semantic.folders import built_in_pairs

ORDINARY_WORD = re.compile(r"(?<![A-Za-z])[a-z]{2,}")
LATIN_LETTERS = re.compile(r"[A-Za-z]{2}")
BRACKETED = re.compile(r"（[A-Z][^（）]*）")  # a name's original, which the pair gives on purpose
LOAD = """
import sys, time
started = time.process_time()
from transect.engine.pairs import load_pair
load_pair(sys.argv[1])
print(time.process_time() - started)
"""
FIRST_TEXT = """
import sys, time
from transect.corpus.text import read_segments
from transect.engine.pairs import load_pair
pair, lines = load_pair(sys.argv[1]), read_segments(sys.argv[2])
pair.parser.parse(["This loads the model."])
times = [time.process_time()]
parses = pair.parser.parse(lines)
times.append(time.process_time())
for _ in range(2):
    pair.translate_parsed(parses)
    times.append(time.process_time())
print(" | ".join(f"{end - start:.2f}" for start, end in zip(times, times[1:])))
"""


def test_sets():
    data = data_folder()
    rows = [line.split("\t") for line in read_segments(data / "tatoeba-eng-zho/dev.tsv")]
    yield "Tatoeba dev", [row[0] for row in rows], [row[1] for row in rows]
    yield "PUD, held out", *zip(*held_out_pud(data), strict=True)
    yield "NTREX, held out", *zip(*held_out_ntrex(data), strict=True)


def held_out_pud(data):
    """Documents with an odd number. The references are in traditional characters."""
    lines = read_segments(data / "ud/UD_Chinese-PUD/zh_pud-ud-test.conllu")
    columns = (
        [line.removeprefix(start) for line in lines if line.startswith(start)]
        for start in ("# sent_id = ", "# text_en = ", "# text = ")
    )
    simplified = OpenCC("t2s").convert
    rows = zip(*columns, strict=True)
    return [(english, simplified(chinese)) for id_, english, chinese in rows if int(id_[1:6]) % 2]


def held_out_ntrex(data):
    """Every second document."""
    names = ("DOCUMENT_IDS.tsv", "newstest2019-src.eng.txt", "newstest2019-ref.zho-CN.txt")
    documents, *sides = (read_segments(data / "ntrex" / name) for name in names)
    held_out = set(list(dict.fromkeys(documents))[1::2])
    return [pair for name, *pair in zip(documents, *sides, strict=True) if name in held_out]


def measure(spec, name, source, reference):
    pair = load_pair(spec)
    outputs = pair.translate(source)
    bleu, nist = (
        transect.score([outputs], [reference], metrics=[metric], tokenize=tokenize)
        .systems[0]
        .scores[metric]
        .value
        for metric, tokenize in (("bleu", "zh"), ("nist", "zh-words"))
    )
    words, latin = (
        sum(bool(pattern.search(BRACKETED.sub("", output))) for output in outputs) / len(outputs)
        for pattern in (ORDINARY_WORD, LATIN_LETTERS)
    )
    print(f"| {name} | {len(source):,} | {bleu:.1f} | {nist:.2f} | {words:.1%} | {latin:.1%} |")


def first_text(spec, lines, folder):
    """Each in a new process, since rules are parsed and compiled on first use."""
    text = folder / "text"
    print(
        "\n| Lines | Parsing, s | The rest, s | Again, s | Command, s | MB |\n" + "|--:" * 6 + "|"
    )
    for count in (1, 100, len(lines)):
        text.write_text("\n".join(lines[:count]), encoding="utf-8")
        steps = subprocess.check_output([sys.executable, "-c", FIRST_TEXT, spec, text], text=True)
        cost = time_process([TRANSECT, "translate", spec], text)
        print(f"| {count:,} | {steps.strip()} | {cost.cpu:.1f} | {cost.megabytes:.0f} |")


def loading(spec, folder):
    """A built-in pair is taken on trust, and a copy of its folder is checked as a user's own."""
    pairs = {spec: spec}
    if spec in built_in_pairs():
        pairs["A copy"] = shutil.copytree(built_in_pairs()[spec], folder / "copy")
    environment = {**os.environ, "TRANSECT_CACHE": str(folder / "cache")}
    print()
    for name, pair in pairs.items():
        command = [sys.executable, "-c", LOAD, pair]
        first, *later = (float(subprocess.check_output(command, env=environment)) for _ in range(4))
        print(f"{name} loads in {first:.2f} s at first, then in {sorted(later)[1]:.2f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pair", nargs="?", default="eng-zho")
    spec = parser.parse_args().pair
    sets = list(test_sets())
    with tempfile.TemporaryDirectory() as scratch:
        first_text(spec, sets[-1][1], Path(scratch))
        loading(spec, Path(scratch))
    print("\n| Test set | Segments | BLEU | NIST | Word left | Any Latin |\n" + "|---" * 6 + "|")
    for test_set in sets:
        measure(spec, *test_set)


if __name__ == "__main__":
    main()
