"""Compiles a kernel on first use, and keeps it on disk. Importing this module imports Numba."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, cast

import numpy as np

from transect.imports import hidden
from transect.metrics.kernels.integers import unsigned

# Numba would take a user's folder named `coverage` for the package of that name, and crash.
with hidden("coverage"):
    from numba import njit
    from numba.core.caching import FunctionCache
    from numba.core.runtime import rtsys
    from numba.extending import overload, register_jitable

overload(unsigned)(lambda number: lambda number: np.uint64(number))
_register_once = cache(register_jitable(error_model="numpy"))


class _LoadOnlyCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing Numba's whole compiler.

    That import takes longer than scoring a test set, and only a cache miss needs it.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def compile_kernel(
    function: Callable[..., object], helpers: Iterable[Callable[..., object]]
) -> Callable[..., object]:
    for each in helpers:
        _register_once(each)
    dispatcher = njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = _LoadOnlyCache(function)
    return cast(Callable[..., object], dispatcher)
