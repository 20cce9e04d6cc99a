"""Fit the verdict's model to people's ratings, and check it on sets left out.

python -m benchmarks.verdict
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize

from benchmarks.rated import RatedSet, rated_sets
from benchmarks.timing import data_folder
from transect import TestSet
from transect.methods.checks.running import Translation, check_translations
from transect.methods.checks.settings import CheckSettings
from transect.methods.comparison.people_chance import FITTED, ChanceModel, SegmentSignals
from transect.methods.comparison.score_files import read_segment_scores
from transect.methods.comparison.scoring import Scorer
from transect.methods.comparison.settings import Scoring
from transect.methods.comparison.verdict_rules import reach_verdict

SIZES = (200, 100, 50, 25)
SAMPLES = 10
CHANCE_BANDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.01)


class Scored:
    """A rated set, scored once so that many models can be tried on it."""

    def __init__(self, rated: RatedSet, errors=None):
        self.rated, test_set = rated, rated.test_set
        self.outputs, self.errors = test_set.outputs, errors
        self.scorer = Scorer(test_set, list(self.outputs), Scoring())
        self.measurements = {each.name: each for each in self.scorer.measurements(self.outputs)}
        self.scores = self.scorer.compare(self.outputs, self.measurements.values())

    def verdict(self, model=FITTED):
        parts = self.scorer, self.outputs, self.measurements, self.scores
        return reach_verdict(*parts, self.errors, model)

    def signals(self):
        """For each pair of unrelated systems, those of the one that people rate higher."""
        names, means = list(self.outputs), self.rated.means
        chrf = self.measurements["chrf"].segment_merits()
        signals = SegmentSignals(self.rated.test_set, list(self.outputs.values()), chrf)
        pairs = [(p.system, p.against) for p in self.verdict().pairs if p.chance is not None]
        ordered = (sorted(pair, key=means.get, reverse=True) for pair in pairs)
        return [signals.of(*map(names.index, pair)) for pair in ordered]


def checks_errors(test_set):
    translations = [Translation(name, outputs) for name, outputs in test_set.outputs.items()]
    return {
        system.name: {each.segment for each in system.findings if each.severity == "error"}
        for system in check_translations(test_set, translations, CheckSettings()).systems
    }


def sampled(whole: Scored, size, rng):
    """Fewer segments, held against people's ratings of the whole."""
    test_set = whole.rated.test_set
    chosen = np.sort(rng.choice(len(test_set), min(size, len(test_set)), replace=False)).tolist()

    def part(columns):
        return {name: [texts[at] for at in chosen] for name, texts in columns.items()}

    errors = {
        name: {place for place, at in enumerate(chosen, start=1) if at + 1 in found}
        for name, found in whole.errors.items()
    }
    smaller = TestSet(
        references=part(test_set.references),
        outputs=part(test_set.outputs),
        target_language=test_set.target_language,
    )
    return Scored(replace(whole.rated, test_set=smaller), errors)


def fit(signals):
    """The weights under which people's choices are likeliest."""
    means = np.array([each.means for each in signals])
    covariances = np.array([each.covariance for each in signals])

    def model(weights):
        return ChanceModel(tuple(weights.tolist()), float(np.mean(np.abs(means @ weights))))

    def loss(weights):
        return np.logaddexp(0, -model(weights).log_odds(means, covariances)).sum()

    return model(minimize(loss, np.ones(means.shape[1]), method="Nelder-Mead").x)


def models_without_each(sets):
    signals = [each.signals() for each in sets]
    return [fit([s for other in signals if other is not own for s in other]) for own in signals]


@dataclass(frozen=True)
class Outcome:
    pairs: int
    called: int
    agreed: int
    sets: int
    held_first: int
    shortlist_share: float
    bands: list
    """For each band of stated chances: its pairs, their mean stated chance, the share observed."""

    def __str__(self):
        return (
            f"called {self.called:,} of {self.pairs:,} ({self.called / self.pairs:.1%}), "
            f"people agree with {self.agreed:,} ({self.agreed / max(self.called, 1):.1%}); "
            f"shortlist holds their first in {self.held_first} of {self.sets}, "
            f"with {self.shortlist_share:.0%} of the systems"
        )


def outcome(judged):
    """`judged` has a rated set and a verdict on it, for each trial."""
    called = [rated.means[a] > rated.means[b] for rated, v in judged for a, b in v.better]
    stated = np.array(
        [
            (
                max(p.chance, 1 - p.chance),
                (p.chance >= 0.5) == (r.means[p.system] > r.means[p.against]),
            )
            for r, verdict in judged
            for p in verdict.pairs
            if p.chance is not None
        ]
    )
    bands = (stated[(stated[:, 0] >= a) & (stated[:, 0] < b)] for a, b in pairwise(CHANCE_BANDS))
    return Outcome(
        sum(len(verdict.pairs) for _, verdict in judged),
        len(called),
        sum(called),
        len(judged),
        sum(rated.first in verdict.shortlist for rated, verdict in judged),
        float(np.mean([len(v.shortlist) / len(rated.means) for rated, v in judged])),
        [(len(band), *band.mean(axis=0)) for band in bands if len(band)],
    )


def segments_to_settle(judged):
    """The segments that a paired test needs, for people's first against each shortlisted rival."""
    needed = []
    for rated, verdict in judged:
        path = data_folder() / "rated" / rated.test_set.name / "human.tsv"
        if path.exists():
            ratings = read_segment_scores(path, list(rated.means), rated.test_set)
            for rival in set(verdict.shortlist) - {rated.first}:
                gains = np.subtract(ratings[rated.first], ratings[rival])
                needed.append((1.96 * np.nanstd(gains) / np.nanmean(gains)) ** 2)
    return np.array(needed)


def scored_sets(with_checks=True):
    return [Scored(r, checks_errors(r.test_set) if with_checks else {}) for r in rated_sets()]


def on_samples(trials, size, samples, rng):
    """`trials` has each set, with the model that was fitted without it."""
    return [
        (each.rated, sampled(each, size, rng).verdict(model))
        for each, model in trials
        for _ in range(samples)
    ]


def main():
    sets = scored_sets()
    print("Fitted on all:", fit([signals for each in sets for signals in each.signals()]))
    trials = list(zip(sets, models_without_each(sets), strict=True))
    judged = [(each.rated, each.verdict(model)) for each, model in trials]
    for rated, verdict in judged:
        print(f"  {rated.test_set.name:15}", outcome([(rated, verdict)]))
    rng, by_size = np.random.default_rng(0), {"Whole sets": judged}
    for size in SIZES:
        by_size[f"{size} segments"] = on_samples(trials, size, SAMPLES, rng)
    for label, found in by_size.items():
        print(f"{label}: {outcome(found)}")
        print(
            "  stated, observed:", *(f"{s:.0%} {o:.0%} ({n});" for n, s, o in outcome(found).bands)
        )
    needed = segments_to_settle(judged)
    print(
        f"Segments to settle {len(needed)} pairs, by quartile:", np.percentile(needed, [25, 50, 75])
    )


if __name__ == "__main__":
    main()
