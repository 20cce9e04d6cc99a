"""The classes found in raw German sentences, against model-labelled ones.

`german-classes.tsv` has 200 random lines from the second half of NTREX, and that half's other
questions. They were labelled without the parser's answers, once its corrections were written.
"""

import csv
from pathlib import Path

from benchmarks.coverage.chinese import compare, show
from benchmarks.timing import data_folder
from transect import find_structures
from transect.corpus.text import read_segments
from transect.methods.coverage.skeletons import classes_in


def agreement():
    lines = read_segments(data_folder() / "ntrex/newstest2019-ref.deu.txt")
    with Path(__file__).with_name("german-classes.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = find_structures([lines[int(row["line"]) - 1] for row in rows])
    gold = [row["classes"].split() for row in rows]
    return compare(gold, [each.classes for each in found], classes_in("de"))


def main():
    show(agreement())
