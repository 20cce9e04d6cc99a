"""A value with its interval, and how both are written for people."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. Methods extend it with the counts behind it."""

    value: float
    low: float
    high: float

    def interval_text(self, places: int = 2, *, percent: bool = False, signed: bool = False) -> str:
        """`1.20 to 3.40`"""
        return format_interval(self.low, self.high, places, percent=percent, signed=signed)

    def text(
        self, places: int = 2, *, percent: bool = False, signed: bool = False, label: bool = False
    ) -> str:
        """`2.30 (1.20 to 3.40)`. With `label`, for prose: `2.30 (95% interval 1.20 to 3.40)`."""
        value = format_number(self.value, places, percent=percent, signed=signed)
        interval = self.interval_text(places, percent=percent, signed=signed)
        if UNKNOWN in (value, interval):
            return value
        return f"{value} ({'95% interval ' if label else ''}{interval})"


UNKNOWN = "-"


def format_number(
    value: float | None, places: int = 2, *, percent: bool = False, signed: bool = False
) -> str:
    """With `percent`, a share from 0 to 1 is written out of 100."""
    if value is None or math.isnan(value):
        return UNKNOWN
    return f"{value:{'+' if signed else ''}z.{places}{'%' if percent else 'f'}}"


def format_interval(
    low: float, high: float, places: int = 2, *, percent: bool = False, signed: bool = False
) -> str:
    """The ends are joined by `to`, since a dash would read as a minus sign."""
    ends = [format_number(end, places, percent=percent, signed=signed) for end in (low, high)]
    return UNKNOWN if UNKNOWN in ends else " to ".join(ends)
