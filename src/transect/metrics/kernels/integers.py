"""Makes Python's integers overflow as those of compiled code do."""

from typing import Any


def unsigned(number: Any) -> Any:
    """Its low 64 bits, as `np.uint64` gives them to compiled code."""
    return number & 0xFFFFFFFFFFFFFFFF
