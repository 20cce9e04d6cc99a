"""Intervals from 100 judgments, against professional translators' labels of every segment.

Each clause takes its segment's worst label. The plain random sample's interval is the usual
normal one, narrowed by the finite-population correction.
"""

import re
from collections import defaultdict
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

import transect
from benchmarks.timing import data_folder
from transect.methods.coverage.choosing_sentences import TestSentence, free_signals
from transect.methods.coverage.grammatical import Design

CREDITS = {"no-error": 1.0, "neutral": 1.0, "minor": 0.5, "major": 0.0}
JUDGMENTS = 100
DRAWS = 4000


class Outcome(NamedTuple):
    truth: float
    held: float
    bias: float
    width: float
    plain_width: float


def read_labels():
    """Sources by segment, and each system's outputs and credits by segment."""
    sources, outputs, credits = {}, defaultdict(dict), defaultdict(dict)
    text = (data_folder() / "mqm-ted-ende/mqm_ted_ende.tsv").read_text(encoding="utf-8")
    for row in re.sub("</?v>", "", text).rstrip("\n").split("\n")[1:]:
        system, _, _, segment, _, source, output, _, severity, *_ = row.split("\t")
        sources[segment], outputs[system][segment] = source.strip(), output
        credits[system][segment] = min(CREDITS[severity.lower()], credits[system].get(segment, 1))
    return sources, outputs, credits


def populations():
    """For each system: the design over every clause, the clauses' credits, and the free signals."""
    sources, outputs, credits = read_labels()
    texts = list(sources.values())
    clauses = [
        (segment, TestSentence(structure, found.text, marked))
        for segment, found in zip(sources, transect.find_structures(texts), strict=True)
        for structure, marked in zip(found.structures, found.marked, strict=True)
    ]
    sentences = [sentence for _, sentence in clauses]
    design = Design(transect.build_structure_database(texts), sentences)
    chrf = transect.prepare_metric("chrf", [[outputs["ref"][segment] for segment in sources]])
    for system in sorted(set(outputs) - {"ref"}):
        scores = chrf.score(chrf.statistics([outputs[system][segment] for segment in sources]))
        signals = free_signals(sentences, dict(zip(texts, scores, strict=True)))
        labels = np.array([credits[system][segment] for segment, _ in clauses])
        yield system, design, labels, signals


def simulate(design, labels, signals, draws=DRAWS, **which):
    rng, size = np.random.default_rng(0), len(labels)
    truth = design.estimate(labels, **which).value
    scale = 2 * NormalDist().inv_cdf(0.975) * np.sqrt((1 - JUDGMENTS / size) / JUDGMENTS)
    found, plain = [], []
    for _ in range(draws):
        credits, drawn = np.full(size, np.nan), design.order(rng)[:JUDGMENTS]
        credits[drawn] = labels[drawn]
        found.append(design.estimate(credits, signals, **which))
        plain.append(scale * rng.choice(labels, JUDGMENTS, replace=False).std(ddof=1))
    return Outcome(
        truth,
        fmean(each.low <= truth <= each.high for each in found),
        fmean(each.value for each in found if each.value is not None) - truth,
        fmean(each.high - each.low for each in found),
        fmean(plain),
    )


def main():
    print(f"{'System':16}{'Truth':>8}{'Held':>8}{'Bias':>9}{'Width':>8}{'Plain':>8}{'Ratio':>8}")
    for system, *population in populations():
        truth, held, bias, width, plain = simulate(*population)
        print(
            f"{system:16}{truth:8.3f}{held:8.1%}{bias:+9.4f}{width:8.4f}{plain:8.4f}"
            f"{width / plain:8.3f}",
            flush=True,
        )
