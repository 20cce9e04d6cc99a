"""Corrections for testing many things at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

_families: ContextVar[int] = ContextVar("families", default=1)


@contextmanager
def among_families(count: int) -> Iterator[None]:
    """Within this block, each family of tests is one of `count` that share the chance of error."""
    token = _families.set(count)
    try:
        yield
    finally:
        _families.reset(token)


def family_count() -> int:
    return _families.get()


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Adjusted p-values, in the order given, that bound the chance of any false finding."""
    raw = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(raw, kind="stable")
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted * family_count(), 1.0)
