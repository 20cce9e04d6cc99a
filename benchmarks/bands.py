"""How many held-out scores the 99% bands hold, and what removing harmful rules gains elsewhere.

python -m benchmarks.bands [random] [frequency] [unseen] [unwritten] [harmful]
"""

import json
import sys
from collections import Counter
from itertools import product
from typing import NamedTuple

import numpy as np

import transect
from benchmarks import semantic
from benchmarks.pricing import ntrex, sources_of
from benchmarks.timing import data_folder
from transect.corpus.text import read_segments
from transect.engine.pairs import load_pair
from transect.engine.rule_ids import rules_named
from transect.methods.rulebase.curves import trace_curves
from transect.methods.rulebase.orders import random_order
from transect.methods.rulebase.rescoring import translate_all
from transect.methods.rulebase.rule_wording import shortened
from transect.methods.rulebase.switches import Order
from transect.metrics.catalogue import prepare_metric

DIRECTIONS = ("eu-en", "eu-es", "eng-spa", "spa-eng")


def pair_of(direction):
    return load_pair(direction, sources=[sources_of(direction)])


def tatoeba():
    return [read_segments(data_folder() / f"tatoeba-eng-eus/test.{c}") for c in ("eus", "eng")]


def random_curves(orders=100, lines=1000):
    source, reference = ntrex("eu-en")
    result = transect.growth(pair_of("eu-en"), source[:lines], reference[:lines], orders=orders)
    sizes = [point.rules for point in result.points]
    return [list(zip(sizes, each, strict=True)) for each in result.experiment.order_test.scores]


def curve(pair, segments, references, other, seed=0):
    result = transect.growth(pair, segments, references, frequency_text=other, seed=seed)
    return [(point.rules, point.score) for point in result.points]


def design_curves():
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
        for trial in [*trials, (*trials[-1][:2], None)]:
            yield curve(pair, *trial)


def unseen_texts():
    """Those that the band was not designed on: a pair, its test set, and text to count rules on."""
    folder = data_folder() / "wmt24/en-es"
    wmt = [read_segments(folder / f"{name}.txt")[1::5] for name in ("source", "reference")]
    for direction in DIRECTIONS:
        pair, sides = pair_of(direction), ntrex(direction)
        source = sides[0]
        yield (
            pair,
            *(side[:300] + side[900:1200] for side in sides),
            source[300:900] + source[1200:],
        )
        if direction in ("eng-spa", "spa-eng"):
            yield pair, *(wmt if direction == "eng-spa" else wmt[::-1]), source[:1000]
    pair, sets = load_pair("eng-zho"), list(semantic.test_sets())
    for (_, source, reference), lines in zip(sets, (None, 500, 500), strict=True):
        yield pair, source[:lines], reference[:lines], sets[-1][1][500:]


def unseen_curves(seeds=3):
    """Seeds break the ties between equally common rules."""
    for pair, source, reference, other in unseen_texts():
        for counted, seed in product((other, None), range(seeds)):
            yield curve(pair, source, reference, counted, seed)


class Summary(NamedTuple):
    held: float
    half_width: float
    no_gain: int
    """The bands that, at their far end, still allow for no gain."""
    paper_held: float
    paper_half_width: float


def summary(curves, fitted=66):
    """Each curve is cut after so many steps, and its next 18 scores are forecast."""
    rows = []
    for points in curves:
        known = points[: fitted + 19]
        result = transect.forecast_growth(known, metric="nist", hold_out=len(known) - fitted - 1)
        c, no_gain = result.check, result.points[-1].low <= known[fitted][1]
        held, paper_held = c.within_band / c.points, c.within_paper_band / c.points
        rows.append((held, c.half_width, no_gain * len(curves), paper_held, c.paper_half_width))
    return Summary(*np.mean(rows, axis=0).tolist())


def show(name, curves, cuts=(66,)):
    curves = list(curves)
    for cut in cuts:
        figures = "{:.1%} | {:.3f} | {:.0f} | {:.1%} | {:.3f}".format(*summary(curves, cut))
        print(f"| {name} | {len(curves)} | {cut} | {figures} |")


def unwritten():
    """Forecasts for entries that do not exist yet: the next ones by ECDICT's word frequencies."""
    words = json.loads((data_folder() / "ecdict/words_frq_only.json").read_text("utf-8"))
    ranks = {each["w"].lower(): each["f"] for each in reversed(words)}
    trials = [(pair_of("eng-spa"), *(side[300:900] for side in ntrex("eng-spa")))]
    trials += [(load_pair("eng-zho"), *sides) for _, *sides in list(semantic.test_sets())[1:]]
    for (pair, source, reference), share in product(trials, (0.33, 0.66)):
        rank = {
            number: ranks.get(rule.headword.lower())
            for number, rule in enumerate(pair.rules)
            if not rule.basic and " " not in rule.headword
        }
        ranked = sorted(filter(rank.get, rank), key=rank.get)
        count, lines = int(len(ranked) * share), range(len(source[:600]))
        text = pair.prepare(source[:600], frozenset(ranked))
        found = translate_all(text, lines, frozenset(ranked[count:]))
        uses = Counter(rule for each in found for rule in each.consulted)
        today = sorted(random_order(ranked[:count], 0), key=lambda rule: -max(uses[rule] - 1, 0))
        sizes = [count * step // 84 for step in range(85)] + [
            count + count // n for n in (10, 4, 2)
        ]
        metric = prepare_metric("nist", [reference[:600]])
        order = Order(today + ranked[count:], len(pair.rules))
        scores = metric.score(trace_curves(text, lines, metric, [order], sizes).totals)[0]
        result = transect.forecast_growth(zip(sizes, scores, strict=True), hold_out=3)
        ratio = (scores[-1] - scores[84]) / (result.points[-1].predicted - scores[84])
        print(f"{pair.name}, {count:,}: {result.check.within_band} of 3 held; gain x {ratio:.2f}")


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
        "random": lambda: show("Random", random_curves()),
        "frequency": lambda: show("Frequency, design", design_curves()),
        "unseen": lambda: show("Frequency, unseen", unseen_curves(), (39, 48, 57, 66, 75)),
        "unwritten": unwritten,
        "harmful": harmful,
    }
    for part in sys.argv[1:] or ["frequency", "harmful"]:
        parts[part]()
