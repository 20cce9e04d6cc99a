"""Assemble Basque-English, let it learn, and compare each step with the released pair.

python -m benchmarks.assembling [FOLDER]

It learns from NTREX's last 997 lines and Tatoeba, and is measured on NTREX's first 1,000 lines.
The released pair serves only for the comparison. FOLDER keeps the pairs.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import transect
from benchmarks.learning_apertium import news
from benchmarks.timing import TRANSECT, data_folder, time_process

METRICS = ("chrf", "bleu")


def build(folder, with_bare=True):
    """Each step's pair, and its CPU seconds."""
    corpus = []
    for option, lines in zip(("-s", "-r"), zip(*news("eu-en")[0], strict=True), strict=True):
        path = folder / f"corpus{option}.txt"
        path.write_text("\n".join([*lines, ""]), encoding="utf-8")
        corpus += [option, path]
    new = ["new", "eu-en"]
    for name in ("apertium-eu-es", "apertium-eng-spa"):
        new += ["--from", data_folder() / "apertium" / name]
    steps = {"bare": new} if with_bare else {}
    steps |= {"assembled": [*new, *corpus], "learned": ["learn", folder / "assembled", *corpus]}
    return {
        name: time_process([TRANSECT, "pair", *words, "-o", folder / name], repeats=1).cpu
        for name, words in steps.items()
    }


def compare(folder, names):
    sources, references = map(list, zip(*news("eu-en")[1], strict=True))
    pairs = {"released": "eu-en", **{name: folder / name for name in names}}
    outputs = {name: transect.translate(pair, sources) for name, pair in pairs.items()}
    return transect.score(outputs, references, metrics=list(METRICS))


def report(found, costs):
    for system in found.systems:
        print(system.name, f"({costs[system.name]:.0f} CPU s)" if system.name in costs else "")
        for metric in METRICS:
            print(f"  {metric} {system.scores[metric].value:.2f}", end="")
            if lead := found.differences(metric, system.name).get("released"):
                interval = f"{lead.low:+.2f} to {lead.high:+.2f}"
                print(f", {lead.gain:+.2f} on the released ({interval}, p = {lead.p:.3f})", end="")
            print()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1] if sys.argv[1:] else scratch)
        kept.mkdir(parents=True, exist_ok=True)
        seconds = build(kept)
        report(compare(kept, seconds), seconds)
