"""Drawing a stratified sample, and estimating a share from one."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from transect.stats.estimate import Estimate
from transect.stats.proportions import wilson_interval


@dataclass(frozen=True, slots=True)
class Stratum:
    weight: float
    """How much of the whole the stratum stands for, in any unit."""
    observed: int
    successes: float
    """The sum of the observed values, each from 0 to 1."""
    size: float = math.inf
    """How many units it has. One that is observed in full adds no uncertainty."""


def stratified_order(strata: Sequence[Hashable], seed: int) -> list[int]:
    """The units' positions in a random order whose every beginning is a proportional sample.

    All units are equally likely to be early, and a larger budget only adds to a smaller sample.
    """
    random = np.random.default_rng(seed)
    members: dict[Hashable, list[int]] = {}
    for position, stratum in enumerate(strata):
        members.setdefault(stratum, []).append(position)
    turns = np.empty(len(strata))
    for positions in members.values():
        turns[positions] = (random.permutation(len(positions)) + random.random()) / len(positions)
    order: list[int] = np.argsort(turns).tolist()
    return order


def stratified_share(strata: Sequence[Stratum], level: float = 0.95) -> Estimate:
    """The weighted share, with Wilson's interval at the design's effective sample size.

    A stratum with no observation may hold anything, so it widens the interval by its weight.
    """
    total = sum(stratum.weight for stratum in strata)
    seen = [stratum for stratum in strata if stratum.observed and stratum.weight]
    if not seen:
        return Estimate(math.nan, 0.0, 1.0)
    counted = [stratum for stratum in seen if stratum.observed >= stratum.size]
    sampled = [stratum for stratum in seen if stratum.observed < stratum.size]
    certain = sum(s.weight * s.successes / s.observed for s in counted)
    sampled_weight = sum(stratum.weight for stratum in sampled)
    unseen_weight = sum(stratum.weight for stratum in strata if not stratum.observed)
    share = _sampled_share(sampled, level) if sampled else Estimate(0.0, 0.0, 0.0)
    return Estimate(
        (certain + sampled_weight * share.value) / (total - unseen_weight),
        (certain + sampled_weight * share.low) / total,
        min(1.0, (certain + sampled_weight * share.high + unseen_weight) / total),
    )


def _sampled_share(strata: Sequence[Stratum], level: float) -> Estimate:
    total = sum(stratum.weight for stratum in strata)
    share = smoothed_share = variance = step = 0.0
    for stratum in strata:
        weight, count = stratum.weight / total, stratum.observed
        share += weight * stratum.successes / count
        # Half a success and half a failure keep a small, unanimous stratum from looking certain.
        smoothed = (stratum.successes + 0.5) / (count + 1)
        smoothed_share += weight * smoothed
        variance += weight**2 * smoothed * (1 - smoothed) / count * (1 - count / stratum.size)
        step += weight**2 / count
    effective = smoothed_share * (1 - smoothed_share) / variance
    # Counts move in steps. Without half a step of room, small samples cover too rarely.
    low = wilson_interval(max(share - step / 2, 0) * effective, effective, level)[0]
    high = wilson_interval(min(share + step / 2, 1) * effective, effective, level)[1]
    return Estimate(min(share, 1.0), low, high)
