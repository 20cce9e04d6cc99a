"""`coverage build` beside spaCy alone, as whole processes."""

import sys
import tempfile
from pathlib import Path

from benchmarks.coverage import TREEBANKS, ntrex, treebank
from benchmarks.timing import TRANSECT, data_folder, time_process
from transect import load_structure_database
from transect.language.parser_model import ENGLISH_MODEL, locate_model

SPACY_ALONE = """
import sys
sys.modules["torch"] = None  # as Transect does, or spaCy would spend seconds importing it
import spacy
nlp = spacy.load(sys.argv[1], exclude=["ner", "senter"])
for document in nlp.pipe(line.strip() for line in open(sys.argv[2], encoding="utf-8")):
    pass
"""


def build(label, corpus, jobs=1):
    out = corpus.with_suffix(".json")
    command = [TRANSECT, "coverage", "build", corpus, "-o", out, "--jobs", jobs]
    cost = time_process(command, repeats=1)
    words = load_structure_database(out).corpora[0].tokens
    show(label, words, cost)
    return words, cost


def show(label, words, cost):
    print(
        f"{label:28}{words:>10,} words {cost.cpu:6.1f} CPU s {cost.wall:6.1f} s "
        f"{words / cost.cpu:>8,.0f} words a CPU s {cost.megabytes:5.0f} MB",
        flush=True,
    )


def main():
    with tempfile.TemporaryDirectory() as name:
        text, trees = Path(name, "text.txt"), Path(name, "trees.conllu")
        english = [ntrex("src.eng"), *data_folder().glob("wmt22/**/*.en-de.src.en")]
        text.write_bytes(b"".join(path.read_bytes() for path in english))
        words, ours = build("raw text", text)
        build("raw text, --jobs 2", text, jobs=2)
        model = locate_model(ENGLISH_MODEL)
        alone = time_process([sys.executable, "-c", SPACY_ALONE, model, text], repeats=1)
        show("spaCy alone", words, alone)
        print(f"Building takes {ours.cpu / alone.cpu:.2f} times spaCy's CPU time.\n")

        sample = b"".join(treebank(each).read_bytes() for each in TREEBANKS)
        for copies in (1, 15, 45):
            # Written in pieces: a child's peak memory starts at its parent's.
            with trees.open("wb") as file:
                file.writelines([sample] * copies)
            build(f"CoNLL-U x {copies}", trees)
        build("CoNLL-U x 45, --jobs 2", trees, jobs=2)
