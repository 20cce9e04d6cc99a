"""The metrics' inner loops. Numba compiles them, but a few lines are done before it could load."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., object])

_helpers: list[Callable[..., object]] = []
_left_to_interpret = 50_000
"""Characters and tokens. Python gets through these in a third of the time that Numba loads in."""


def helper(function: Function) -> Function:
    """A function that kernels call."""
    _helpers.append(function)
    return function


def compiled_kernel(function: Function) -> Function:
    @cache
    def compiled() -> Callable[..., object]:
        global _left_to_interpret
        from transect.metrics.kernels.compiling import compile_kernel

        _left_to_interpret = 0
        return compile_kernel(function, _helpers)

    return cast(Function, wraps(function)(lambda *arguments: compiled()(*arguments)))


def kernel(function: Function) -> Function:
    """Its work follows its first argument's length. It must also run on memoryviews of its arrays.

    Those give Python's own integers, which are quick but need `unsigned` to overflow.
    """
    compiled = compiled_kernel(function)

    @wraps(function)
    def run(*arguments: Any) -> object:
        global _left_to_interpret
        _left_to_interpret -= len(arguments[0])
        if _left_to_interpret <= 0:
            return compiled(*arguments)
        return function(*(a.data if isinstance(a, np.ndarray) else a for a in arguments))

    return cast(Function, run)
