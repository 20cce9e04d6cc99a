"""Intervals and tests for a share of successes."""

import math
from statistics import NormalDist


def wilson_interval(successes: float, total: float, level: float = 0.95) -> tuple[float, float]:
    """Wilson's score interval. With nothing observed, the share could be anything."""
    if total <= 0:
        return 0.0, 1.0
    z = NormalDist().inv_cdf((1 + level) / 2)
    centre = (successes + z * z / 2) / (total + z * z)
    spread = z * math.sqrt(successes * (total - successes) / total + z * z / 4) / (total + z * z)
    return (
        centre - spread if successes > 0 else 0.0,
        centre + spread if successes < total else 1.0,
    )


def excess_p(hits: int, size: int, all_hits: int, total: int) -> float:
    """The chance that a random part of this size holds so many of the hits: Fisher's exact test."""

    def log_ways(n: int, k: int) -> float:
        return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    return min(
        1.0,
        sum(
            math.exp(
                log_ways(all_hits, k) + log_ways(total - all_hits, size - k) - log_ways(total, size)
            )
            for k in range(hits, min(size, all_hits) + 1)
        ),
    )
