"""How many held-out scores the 99% bands hold, and what removing harmful rules gains elsewhere.

python -m benchmarks.bands [random] [frequency] [harmful]
"""

import sys

import numpy as np

import transect
from benchmarks.pricing import ntrex, sources_of
from benchmarks.timing import data_folder
from transect.corpus.text import read_segments
from transect.engine.pairs import load_pair
from transect.engine.rule_ids import rules_named
from transect.methods.rulebase.rule_wording import shortened

DIRECTIONS = ("eu-en", "eu-es", "eng-spa", "spa-eng")


def pair_of(direction):
    return load_pair(direction, sources=[sources_of(direction)])


def tatoeba():
    return [read_segments(data_folder() / f"tatoeba-eng-eus/test.{c}") for c in ("eus", "eng")]


def random_checks(orders=100, lines=1000):
    source, reference = ntrex("eu-en")
    result = transect.growth(pair_of("eu-en"), source[:lines], reference[:lines], orders=orders)
    sizes = [point.rules for point in result.points]
    return [
        transect.forecast_growth(zip(sizes, scores, strict=True), hold_out=18).check
        for scores in result.experiment.order_test.scores
    ]


def frequency_checks():
    """Each pair on two parts of NTREX, with rules counted on the rest; eu-en on Tatoeba too.

    The last test set of each pair also serves to count the rules, as it does by default.
    """
    for direction in DIRECTIONS:
        pair, (source, reference) = pair_of(direction), ntrex(direction)
        trials = [
            (source[start:end], reference[start:end], source[:start] + source[end:])
            for start, end in ((300, 900), (1200, 1800))
        ]
        if direction == "eu-en":
            trials.append((*tatoeba(), source[:1000]))
        for segments, references, other in [*trials, (*trials[-1][:2], None)]:
            yield transect.growth(pair, segments, references, frequency_text=other).check


def summary(checks):
    """Share held and mean half-width: Transect's band, and then the paper's."""
    rows = [
        (c.within_band / c.points, c.half_width, c.within_paper_band / c.points, c.paper_half_width)
        for c in checks
    ]
    return len(rows), *np.mean(rows, axis=0).tolist()


def show(order, checks):
    print("| {} | {} | {:.1%} | {:.3f} | {:.1%} | {:.3f} |".format(order, *summary(checks)))


def harmful():
    """Rules are found on NTREX, and their removal is scored on Tatoeba."""
    pair, (source, reference) = pair_of("eu-en"), tatoeba()
    found = transect.blame(pair, *ntrex("eu-en"), pair_translations=0)
    rules = found.with_verdict("harmful")
    print(f"{len(rules)} harmful; NIST {found.score:.4f} to {found.score_without_harmful:.4f}")
    outputs = {"whole": pair.translate(source)}
    ten = [*rules, *found.with_verdict("unproven")][:10]
    for name, removed in {**{r.id: [r] for r in ten}, "harmful": rules, "ten": ten}.items():
        outputs[name] = pair.translate(source, rules_named(pair, [rule.id for rule in removed]))
    scored = transect.score(outputs, [reference], metrics=["nist", "bleu", "chrf"])
    scores = {system.name: system.scores for system in scored.systems}
    for rule in ten:
        gain = scores[rule.id]["nist"].value - scores["whole"]["nist"].value
        print(
            f"| `{rule.id}` | {shortened(rule.summary, 60)} | {rule.gain:+.4f} | {rule.helped} "
            f"| {rule.hurt} | {rule.q or 1:.2g} | {gain:+.4f} |"
        )
    for name in ("whole", "harmful", "ten"):
        print(name, *(f"{m} {s.value:.4f} (p = {s.p})" for m, s in scores[name].items()))


if __name__ == "__main__":
    parts = {
        "random": lambda: show("Random", random_checks()),
        "frequency": lambda: show("Frequency", frequency_checks()),
        "harmful": harmful,
    }
    for part in sys.argv[1:] or ["frequency", "harmful"]:
        parts[part]()
