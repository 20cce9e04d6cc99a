"""Comparing systems that different people rated."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from transect.methods.comparison.significance import Comparison, Score
from transect.report.numbers import metric_label
from transect.stats.rater_effects import Adjusted


def strictness_note(adjusted: str, plain: str) -> str:
    return (
        f"The systems were not all rated by the same people, so “{metric_label(adjusted)}” allows "
        "for each judge's strictness, and its intervals for the doubt in that. "
        f"“{metric_label(plain)}” and any counts of errors do not."
    )


def unlinked_pairs(systems: Sequence[str], adjusted: Adjusted) -> list[tuple[str, str]]:
    """List the pairs whose difference cannot be told from that between their judges."""
    return [(systems[a], systems[b]) for a, b in np.argwhere(np.triu(~adjusted.comparable))]


def without_claims(comparison: Comparison, pairs: Sequence[tuple[str, str]]) -> Comparison:
    """Let no difference within these pairs count as significant."""
    unlinked, baseline = set(map(frozenset, pairs)), comparison.systems[0].name

    def doubted(name: str, score: Score) -> Score:
        is_unlinked = frozenset((name, baseline)) in unlinked
        return replace(replace(score, p=1.0, p_adjusted=1.0) if is_unlinked else score, cluster=1)

    if not unlinked:
        return comparison
    return replace(
        comparison,
        systems=[
            replace(each, scores={m: doubted(each.name, s) for m, s in each.scores.items()})
            for each in comparison.systems
        ],
        pairs={
            metric: [
                replace(d, p=1.0, p_adjusted=1.0) if {d.system, d.against} in unlinked else d
                for d in differences
            ]
            for metric, differences in comparison.pairs.items()
        },
    )
