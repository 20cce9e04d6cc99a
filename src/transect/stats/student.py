"""Student's t. Importing SciPy's would add a third to the time that `transect score` takes."""

import math
from functools import lru_cache

_PRECISION = 1e-12
_MOST_TERMS = 1000


def two_sided_p(t: float, freedom: float) -> float:
    x, a, b = freedom / (freedom + t * t), freedom / 2, 0.5
    if x in (0, 1):
        return x
    # The continued fraction converges quickly only on one side of the mean.
    if x < (a + 1) / (a + b + 2):
        return _incomplete_beta(x, a, b)
    return 1 - _incomplete_beta(1 - x, b, a)


@lru_cache
def critical_t(p: float, freedom: float) -> float:
    """The t whose two-sided p-value is `p`, by bisection. `freedom` is 1 or more."""
    low, high = 0.0, 1 / p
    while high - low > _PRECISION * high:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > p else (low, middle)
    return high


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised function, from its continued fraction by Lentz's method."""
    fraction, numerators, denominators = 1.0, 1.0, 0.0
    for n in range(1, _MOST_TERMS):
        m = n // 2
        term = -(a + m) * (a + b + m) if n % 2 else m * (b - m)
        term *= x / ((a + n - 1) * (a + n))
        numerators, denominators = 1 + term / numerators, 1 / (1 + term * denominators)
        fraction *= numerators * denominators
        if abs(numerators * denominators - 1) < _PRECISION:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
