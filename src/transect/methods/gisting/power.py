"""How many informants a difference needs, by simulating studies and scoring them as real ones.

A gap is filled when a standard normal variable passes a threshold. Parts of that variable are
shared by all answers of one informant, of one sentence, and so on.
"""

import math
import random
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from transect.errors import TransectError
from transect.methods.gisting.assignment import counterbalance, require_whole_sets
from transect.methods.gisting.crossed import Codes, Fit, differences
from transect.methods.gisting.outcomes import Outcomes

MOST_INFORMANTS = 400
_ANSWERS_AT_ONCE = 1_000_000


class Variation(NamedTuple):
    """Shares of the variance. The defaults are `measure_variation` of the Basque-Spanish study of
    Ageeva, Tyers, Forcada and Pérez-Ortiz (2015)."""

    informant: float = 0.006
    sentence: float = 0.017
    gap: float = 0.416
    informant_by_hint: float = 0.016
    sentence_by_hint: float = 0.031
    gap_by_hint: float = 0.193
    problem: float = 0.102


@dataclass(frozen=True)
class Scenario:
    """A design in which two of the `arms`, each a hint with its system, are compared."""

    problems: int = 32
    sentences: int = 32
    arms: int = 4
    densities: int = 1
    gaps: float = 2.5
    """The mean for a problem."""
    baseline: float = 0.4
    variation: Variation = Variation()  # noqa: RUF009
    runs: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        require_whole_sets(self.problems, self.sentences)
        if self.arms < 2 or self.problems < 2 or self.gaps < 1:
            raise TransectError(
                "a comparison needs two conditions, two problems and a gap in each."
            )

    @property
    def conditions(self) -> int:
        return self.arms * self.densities


@dataclass(frozen=True)
class PowerPoint:
    informants: int
    power: float


@dataclass(frozen=True)
class Power:
    difference: float
    wanted: float
    informants: int | None
    """The fewest whole rotations that reach the wanted power. None if no number does."""
    false_positives: float
    """The share of such studies with p < 0.05 when there is no difference."""
    curve: Sequence[PowerPoint]
    scenario: Scenario


def informants_needed(scenario: Scenario, difference: float, wanted: float = 0.8) -> Power:
    if scenario.baseline + difference >= 1 or wanted >= 1:
        raise TransectError("the power, and the baseline plus the difference, must be under 100%.")
    curve = {}

    @cache
    def is_enough(informants: int) -> bool:
        curve[informants] = rejection_rate(scenario, informants, difference)
        return curve[informants] >= wanted

    step = scenario.conditions
    most, size = max(1, MOST_INFORMANTS // step) * step, step
    while not is_enough(size) and size < most:
        size = min(2 * size, most)
    needed = None
    if is_enough(size):
        between = range(size // step // 2 * step + step, size + 1, step)
        size = needed = between[bisect_left(between, True, key=is_enough)]
    points = [PowerPoint(*point) for point in sorted(curve.items())]
    return Power(difference, wanted, needed, rejection_rate(scenario, size, 0), points, scenario)


def rejection_rate(scenario: Scenario, informants: int, difference: float) -> float:
    studies = simulate(scenario, informants, difference)
    return sum(int((found.p < 0.05).sum()) for found in studies) / scenario.runs


def detectable_difference(scenario: Scenario, informants: int) -> float:
    """The difference that is found four times in five. NaN where there is nothing to test with."""
    margins = [
        found.margin + special.stdtrit(found.freedom, 0.8) * found.error
        for found in simulate(scenario, informants, 0)
    ]
    return float(np.median(np.hstack(margins)))


def simulate(scenario: Scenario, informants: int, difference: float) -> Iterator[Fit]:
    """Batches of studies in which the second arm is better than the others by `difference`."""
    sizes = informants, scenario.problems, scenario.sentences, scenario.conditions
    places = counterbalance(*sizes, random.Random(scenario.seed))
    sentence, condition = np.array(places).reshape(-1, 2).T
    informant = np.repeat(np.arange(informants), scenario.problems)
    arm = condition % scenario.arms
    if not (arm == 1).any():
        return

    rng = np.random.default_rng(scenario.seed)
    gaps = _gap_counts(scenario.gaps, scenario.sentences, rng)[sentence]
    problem, firsts = np.repeat(np.arange(len(gaps)), gaps), gaps.cumsum() - gaps
    gap = _joint(sentence[problem], np.arange(len(problem)) - firsts[problem])
    groupings = _groupings(informant[problem], sentence[problem], gap, arm[problem])
    thresholds = special.ndtri(scenario.baseline + difference * (arm[problem, None] == 1))
    batch = max(1, _ANSWERS_AT_ONCE // len(problem))
    for runs in (min(batch, scenario.runs - done) for done in range(0, scenario.runs, batch)):
        own = math.sqrt(1 - sum(scenario.variation))
        latent = own * rng.standard_normal((len(problem), runs), np.float32)
        for codes, share in zip(groupings, scenario.variation, strict=True):
            if share:
                draws = rng.standard_normal((codes.max() + 1, runs), np.float32)
                latent += (math.sqrt(share) * draws)[codes]
        successes = np.add.reduceat(latent < thresholds, firsts, dtype=float)
        yield differences(successes, gaps.astype(float), [informant, sentence], arm, [(1, 0)])


def measure_variation(outcomes: Outcomes) -> Variation:
    """From how much more alike two answers are for each thing that they have in common."""
    problem = outcomes.gap_problem
    condition = outcomes.condition[problem]
    rates = (np.bincount(condition, outcomes.gap_exact) / np.bincount(condition))[condition]
    residuals = outcomes.gap_exact - rates
    slopes = np.exp(-(special.ndtri(rates) ** 2) / 2) / math.sqrt(2 * math.pi)
    informant, sentence = outcomes.informant[problem], outcomes.sentence[problem]
    groupings = _groupings(informant, sentence, outcomes.gap_word, condition)

    def over_pairs(values: np.ndarray, codes: Codes) -> float:
        return float((np.bincount(codes, values) ** 2).sum() - values @ values)

    observed = [over_pairs(residuals, codes) for codes in groupings]
    expected = [[over_pairs(slopes, _joint(a, b)) for b in groupings] for a in groupings]
    shares = np.maximum(np.linalg.lstsq(expected, observed)[0], 0)
    # Outcomes covary as the arcsine of the correlation behind them, and not in proportion.
    total = min(shares.sum(), 1.4)
    return Variation(*(shares * math.sin(total) / (shares.sum() or 1)).round(3).tolist())


def _groupings(informant: Codes, sentence: Codes, gap: Codes, hint: Codes) -> list[Codes]:
    """In the order of `Variation`."""
    by_hint = [_joint(codes, hint) for codes in (informant, sentence, gap)]
    return [informant, sentence, gap, *by_hint, _joint(informant, sentence)]


def _joint(first: Codes, second: Codes) -> Codes:
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def _gap_counts(mean: float, sentences: int, rng: np.random.Generator) -> Codes:
    """One in each sentence, and the rest at random."""
    extra = rng.multinomial(round((mean - 1) * sentences), np.full(sentences, 1 / sentences))
    return np.asarray(1 + extra, dtype=np.intp)
