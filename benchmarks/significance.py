"""How often intervals hold and gates fire, in simulation: python -m benchmarks.significance"""

from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.timing import data_folder
from transect import TestSet
from transect.corpus.text import read_segments
from transect.methods.comparison.gates import Gates
from transect.methods.comparison.measurement import measure, measure_given
from transect.methods.comparison.significance import compare
from transect.metrics.catalogue import METRICS
from transect.metrics.means import GivenScores

SYSTEMS = ("GPT-4", "Claude-3.5", "ONLINE-B", "Aya23", "IKUN", "Llama3-70B")
PAIR = ["baseline", "candidate"]


@cache
def wmt24():
    """Six English-Spanish systems on every metric, and the segments of each document."""
    folder = data_folder() / "wmt24/en-es"
    outputs = {name: read_segments(folder / f"systems/{name}.txt") for name in SYSTEMS}
    test_set = TestSet(references={"A": read_segments(folder / "reference.txt")})
    labels = np.array(read_segments(folder / "documents.tsv"))
    documents = [np.flatnonzero(labels == label) for label in dict.fromkeys(labels)]
    metrics = {name: measure(kind().prepare(test_set), outputs) for name, kind in METRICS.items()}
    return metrics, documents


def _draw(documents, count, rng):
    drawn = [documents[index] for index in rng.integers(len(documents), size=count)]
    sizes = list(map(len, drawn))
    return np.concatenate(drawn), np.repeat(np.arange(count), sizes)


def _holds(measurement, labels, truth, seed):
    comparison = compare(PAIR, [measurement], documents=list(map(str, labels)), seed=seed)
    [pair] = comparison.pairs[measurement.name]
    return pair.low <= truth <= pair.high


def held_on_real_documents(metric, count, trials):
    """The share of intervals that hold the gain on all documents, from `count` of them."""
    metrics, documents = wmt24()
    whole, rng, held = metrics[metric], np.random.default_rng(count), 0
    truth = whole.score(whole.rows.sum(axis=0))
    for trial in range(trials):
        base, other = rng.choice(len(SYSTEMS), 2, replace=False)
        segments, labels = _draw(documents, count, rng)
        part = replace(whole, rows=whole.rows[segments][:, [base, other]])
        held += _holds(part, labels, truth[other] - truth[base], trial)
    return held / trials


def held_on_made_documents(count, trials, unevenness=1.0):
    """The same for equal systems, on documents of log-normal size that each favour one of them."""
    rng, held = np.random.default_rng(count), 0
    for trial in range(trials):
        sizes = np.ceil(rng.lognormal(2, unevenness, count)).astype(int)
        labels = np.repeat(np.arange(count), sizes)
        scores = rng.normal(size=(2, len(labels))) + rng.normal(size=(2, count))[:, labels]
        given = GivenScores("m", dict(zip(PAIR, scores, strict=True)))
        held += _holds(measure_given(given), labels, 0, trial)
    return held / trials


def gate_fires(trials, count=60, by_document=True):
    """How often `fail_if_worse` fails, on five metrics, a system that equals the baseline.

    The two are made by dealing two real systems' translations out at random.
    """
    metrics, documents = wmt24()
    rng, fired = np.random.default_rng(0), 0
    for trial in range(trials):
        segments, labels = _draw(documents, count, rng)
        if not by_document:
            labels = np.arange(len(segments))
        dealt = rng.integers(2, size=len(segments))[labels]
        systems = rng.choice(len(SYSTEMS), 2, replace=False)[np.column_stack([dealt, 1 - dealt])]
        parts = [replace(m, rows=m.rows[segments[:, None], systems]) for m in metrics.values()]
        named = list(map(str, labels)) if by_document else None
        fired += bool(Gates({}, True).failures(compare(PAIR, parts, documents=named, seed=trial)))
    return fired / trials


def main(trials=2000):
    for count in (14, 20, 30):
        real = {
            metric: held_on_real_documents(metric, count, trials) for metric in ("bleu", "chrf")
        }
        held = {**real, "made": held_on_made_documents(count, trials)}
        print(count, "documents:", *(f"{name} {share:.1%}" for name, share in held.items()))
    print(f"Gate on equal systems, 20 documents: {gate_fires(trials, 20):.1%}")
    print(f"Gate on equal systems, 60 documents: {gate_fires(trials):.1%}")
    print(f"Gate on equal systems, by segment: {gate_fires(trials, 30, by_document=False):.1%}")


if __name__ == "__main__":
    main()
