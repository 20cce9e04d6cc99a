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
from benchmarks.timing import TRANSECT, data_folder, time_call, time_process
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
    parses = pair.parser.parse(source)
    parsing = time_call(lambda: pair.parser.parse(source), repeats=1)
    outputs = []
    # The pair is new, so compiling the rules that the text needs is part of the time.
    rest = time_call(lambda: outputs.extend(pair.translate_parsed(parses)), repeats=1)
    bleu, nist = (
        transect.score([outputs], [reference], metrics=[metric], tokenize=tokenize)
        .systems[0]
        .scores[metric]
        .value
        for metric, tokenize in (("bleu", "zh"), ("nist", "zh-words"))
    )
    again = time_call(lambda: pair.translate_parsed(parses), repeats=1)
    words, latin = (
        sum(bool(pattern.search(BRACKETED.sub("", output))) for output in outputs) / len(outputs)
        for pattern in (ORDINARY_WORD, LATIN_LETTERS)
    )
    print(
        f"| {name} | {len(source):,} | {bleu:.1f} | {nist:.2f} | {words:.1%} | {latin:.1%} "
        f"| {parsing:.2f} | {rest:.2f} | {again:.2f} |"
    )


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
    times = "Parsing, s | The rest, s | Again, s"
    print(f"| Test set | Segments | BLEU | NIST | Word left | Any Latin | {times} |")
    print("|---" * 9 + "|")
    for test_set in test_sets():
        measure(spec, *test_set)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        loading(spec, folder)
        for lines in (test_set[1][:1], test_set[1]):
            (folder / "text").write_text("\n".join(lines), encoding="utf-8")
            cost = time_process([TRANSECT, "translate", spec], folder / "text")
            print(f"transect translate, {len(lines):,}: {cost.cpu:.1f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
