"""A study's conditions: the hint, the system and the density of gaps."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from transect.errors import TransectError

HINTS = ("none", "source", "mt", "both")
TRANSLATED = ("mt", "both")
WITH_SOURCE = ("source", "both")


class Condition(NamedTuple):
    hint: str
    system: str = ""
    density: float | None = None
    """The share of content words that are blanked."""


def cross(
    hints: Sequence[str], systems: Sequence[str], densities: Sequence[float]
) -> list[Condition]:
    """Every hint at every density. Neighbours differ in both, so any run of them is well mixed."""
    arms = [
        (hint, system) for hint in hints for system in (systems if hint in TRANSLATED else [""])
    ]
    cycle = math.lcm(len(arms), len(densities))
    return [
        Condition(*arms[n % len(arms)], densities[(n + n // cycle) % len(densities)])
        for n in range(len(arms) * len(densities))
    ]


def parse_hints(given: str | Iterable[str]) -> list[str]:
    """Known hints, each once and in the paper's order, from lists such as `none,mt`."""
    listed = given if isinstance(given, str) else ",".join(given)
    names = set(listed.lower().replace(",", " ").split())
    if not names or names - set(HINTS):
        raise TransectError(f"the hints are {', '.join(HINTS)}, not {listed!r}.")
    return [hint for hint in HINTS if hint in names]


def parse_share(given: str | float, what: str) -> float:
    """`20`, `20%` and `0.2` are all one fifth."""
    match = re.fullmatch(
        r"((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?)\s*(%?)", str(given).strip()
    )
    value = float(match[1].replace(",", ".")) if match else math.nan
    if match and value == 1 and not match[2]:
        raise TransectError(f"{what} of 1 is ambiguous. Write 1% or 100%.")
    share = value / 100 if match and (match[2] or value > 1) else value
    if not 0 < share <= 1:
        raise TransectError(f"{what} is a percentage above 0 and up to 100, not {given!r}.")
    return round(share, 6)


def parse_densities(given: str | float | Iterable[str | float]) -> list[float]:
    values = [given] if isinstance(given, str | int | float) else given
    # A comma separates densities, except in `0,2`: no density is zero.
    parts = [part for value in values for part in re.split(r"(?<!\b0),", str(value))]
    if not parts:
        raise TransectError("a study needs at least one density.")
    return sorted({parse_share(part, "a density") for part in parts})
