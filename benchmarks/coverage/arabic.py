"""The paper's own case, English to Arabic, on the four commercial systems of WinoMT.

`arabic-verdicts.tsv` has model-labelled credits for the first sentences drawn. It names each by
its line in WinoMT and its clause's place. Run this module itself to print them for judging.
"""

import csv
from pathlib import Path

import numpy as np

import transect
from benchmarks.timing import data_folder
from transect.methods.coverage.choosing_sentences import free_signals
from transect.methods.coverage.grammatical import Design

SYSTEMS = ("aws", "bing", "google", "systran")
SENTENCES = 40


def draw():
    """The trial, and a name for each sentence to judge."""
    outputs = {}
    for name in SYSTEMS:
        lines = (data_folder() / f"winomt/en-ar.{name}.txt").read_text("utf-8").splitlines()
        sources, outputs[name] = zip(*(line.split(" ||| ") for line in lines), strict=True)
    files = {name: list(column) for name, column in outputs.items()}
    trial = transect.run_coverage(files, sources=list(sources), langs="en-ar").trial
    stripped = [text.strip() for text in sources]
    drawn = trial.sentences[:SENTENCES]
    return trial, [f"{stripped.index(each.text) + 1}@{each.marked[0][0]}" for each in drawn]


def show_sentences():
    trial, names = draw()
    for at, name in enumerate(names):
        sentence = trial.sentences[at]
        print(name, sentence.text, [sentence.text[start:end] for start, end in sentence.marked])
        for system in SYSTEMS:
            print("   ", trial.outputs[system][at])


def main():
    trial, names = draw()
    with Path(__file__).with_name("arabic-verdicts.tsv").open(encoding="utf-8") as file:
        verdicts = {row["sentence"]: row for row in csv.DictReader(file, delimiter="\t")}
    if list(verdicts) != names:
        raise SystemExit("Other sentences are drawn now, so they must be judged anew.")
    database = trial.database
    print(
        f"{database.occurrences:,} clauses, {len(database.structures)} structures, "
        f"{len(trial.sentences)} test sentences; untestable weight {trial.untestable[1]:.1%}"
    )
    design, signals = Design(database, trial.sentences), free_signals(trial.sentences, {})
    for system in SYSTEMS:
        credits = np.full(len(trial.sentences), np.nan)
        credits[: len(names)] = [float(verdicts[name][system]) for name in names]
        found = design.coverage(credits, trial.outputs[system], signals)
        for label, each in (("I", found.method_1), ("II", found.method_2)):
            print(f"{system:8} Method {label:2} {each.value:.1%} ({each.low:.1%}, {each.high:.1%})")
        for each in found.failing[:2]:
            print(f"    {each.cost:.1%} of the text, {each.judged} judged: {each.structure}")


if __name__ == "__main__":
    show_sentences()
