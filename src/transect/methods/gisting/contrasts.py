"""Compare success rates between hints and between systems."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from transect.methods.gisting.conditions import TRANSLATED
from transect.methods.gisting.crossed import Floats, differences
from transect.methods.gisting.outcomes import Outcomes, number
from transect.stats.corrections import holm
from transect.stats.estimate import Estimate

Kind = Literal["gain", "systems", "source"]
"""Against no hint; between two systems; or what the source adds to a system's translation."""


class Arm(NamedTuple):
    hint: str
    system: str = ""


@dataclass(frozen=True)
class Difference(Estimate):
    """In shares of gaps, with each informant's ability and each sentence's difficulty taken out.

    All but `raw` are NaN where the data are too few.
    """

    raw: float
    """Between the two plain rates."""
    p: float
    p_adjusted: float
    """By Holm's method, among the contrasts of one kind."""


@dataclass(frozen=True)
class Contrast:
    kind: Kind
    hint: str
    system: str
    against_hint: str
    against_system: str
    density: float | None
    """None where all densities are taken together."""
    exact: Difference
    with_synonyms: Difference


def contrasts(outcomes: Outcomes, density: float | None = None) -> list[Contrast]:
    chosen = outcomes.where(density=density)
    present, dense = np.unique(outcomes.condition[chosen], return_inverse=True)
    conditions = [outcomes.conditions[n] for n in present]
    arms, arm_codes = number(Arm(c.hint, c.system) for c in conditions)
    if not (planned := list(_plan(arms))):
        return []
    groups, strata = arm_codes[dense], number(c.density for c in conditions)[1][dense]
    successes, gaps = outcomes.successes[chosen], outcomes.gaps[chosen]
    pairs = [(arms.index(first), arms.index(second)) for _, first, second in planned]
    clusters = [codes[chosen] for codes in outcomes.clusters]
    found = differences(successes, gaps, clusters, groups, pairs, strata)

    rates = np.transpose([np.bincount(groups, c) / np.bincount(groups, gaps) for c in successes.T])
    raw = np.array([rates[first] - rates[second] for first, second in pairs])
    value, margin, p = found.value, found.margin, found.p
    low, high = np.clip([value - margin, value + margin], -1, 1)
    figures = np.stack(
        [value, low, high, raw, p, _adjusted(p, [kind for kind, _, _ in planned])], -1
    )
    return [
        Contrast(kind, *first, *second, density, Difference(*exact), Difference(*lenient))
        for (kind, first, second), (exact, lenient) in zip(planned, figures.tolist(), strict=True)
    ]


def _plan(arms: Sequence[Arm]) -> Iterator[tuple[Kind, Arm, Arm]]:
    if (none := Arm("none")) in arms:
        yield from (("gain", arm, none) for arm in arms if arm != none)
    for first, second in combinations(arms, 2):
        if first.hint == second.hint and first.hint in TRANSLATED:
            yield "systems", second, first
    for arm in arms:
        if arm.hint == "both" and (alone := Arm("mt", arm.system)) in arms:
            yield "source", arm, alone


def _adjusted(p: Floats, kinds: Sequence[Kind]) -> Floats:
    adjusted = p.copy()
    for kind in set(kinds):
        for raw, column in zip(p.T, adjusted.T, strict=True):
            family = (np.array(kinds) == kind) & ~np.isnan(raw)
            column[family] = holm(raw[family])
    return adjusted
