"""Charts with two axes, as SVG. Positions are percentages, so text keeps its size on a phone."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

# Told apart with the common colour-vision deficiencies, on light and dark backgrounds.
PALETTE = ["#2f7ed8", "#e6851a", "#1b9e77", "#cc5f9e", "#8a6fdf", "#b8a000", "#56b4e9", "#d5493c"]
BLUE, ORANGE, GREEN, *_, RED = PALETTE
GREY = "#8a9099"

_MOST_TICKS = 6
_MOST_NAMES = 4
_LONGEST_NAME = 10
_MARGIN = 0.04


@dataclass(frozen=True)
class Axis:
    title: str = ""
    log: bool = False
    percent: bool = False
    """Its values are shares, written as percentages."""
    includes: Sequence[float] = ()
    """Values to keep in view, such as 0 and 1."""
    names: Sequence[str] = ()
    """Labels for the values 1, 2, 3 and so on."""


@dataclass(frozen=True)
class Series:
    """Points are `(x, y)`, or `(x, low, high)` in a band. Series of one label share a key."""

    label: str
    points: Sequence[Sequence[float]]
    style: Literal["line", "dashes", "faint", "dots", "rings", "band", "dotted line"] = "line"
    colour: str | None = None


@dataclass(frozen=True)
class Plot:
    description: str
    """Its caption, and what a screen reader says in its place."""
    x: Axis
    y: Axis
    series: Sequence[Series]


class Scale:
    """From values to percentages of an axis's length."""

    def __init__(self, values: Iterable[float], axis: Axis) -> None:
        self._axis = axis
        shown = [self._along(value) for value in (*values, *axis.includes) if self.shows(value)]
        least, most = min(shown, default=0), max(shown, default=1)
        margin = (most - least) * _MARGIN or abs(most) * _MARGIN or 1
        self._start, self._end = least - margin, most + margin

    def shows(self, value: float) -> bool:
        return math.isfinite(value) and (value > 0 or not self._axis.log)

    def __call__(self, value: float) -> float:
        return round(100 * (self._along(value) - self._start) / (self._end - self._start), 2)

    def ticks(self, most: int = _MOST_TICKS) -> list[tuple[float, str]]:
        """Round values, each as its position and its label."""
        if names := self._axis.names:
            every = math.ceil(len(names) / _MOST_NAMES)
            places = (n for n in range(len(names), 0, -every) if self._start <= n <= self._end)
            return [(self(n), escape(_shortened(names[n - 1]))) for n in places]
        rough = (self._end - self._start) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
        step = max(step, 1) if self._axis.log else step
        steps = range(math.ceil(self._start / step), math.floor(self._end / step) + 1)
        values = [10.0 ** (n * step) if self._axis.log else n * step for n in steps]
        if self._axis.percent:
            return [(self(value), f"{value * 100:.10g}%") for value in values]
        return [(self(value), f"{value:,.10g}".replace("-", "−")) for value in values]

    def _along(self, value: float) -> float:
        return math.log10(value) if self._axis.log else value


def _shortened(name: str) -> str:
    """By its end, where the names of runs and checkpoints differ."""
    return name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"


def plot_html(plot: Plot) -> str:
    points = [point for series in plot.series for point in series.points]
    x = Scale((point[0] for point in points), plot.x)
    y = Scale((value for point in points for value in point[1:]), plot.y)
    keys: dict[str, tuple[str, str]] = {}
    for series in plot.series:
        colour = series.colour or PALETTE[len(keys) % len(PALETTE)]
        keys.setdefault(series.label, (series.style, colour))
    shapes = "".join(
        f'<g class="{each.style}" color="{keys[each.label][1]}">{_shape(each, x, y)}</g>'
        for each in plot.series
    )
    legend = "".join(
        f'<span><i class="{style}" style="color:{colour}"></i>{escape(label)}</span>'
        for label, (style, colour) in keys.items()
        if len(keys) > 1
    )
    indent = max((len(label) for _, label in y.ticks()), default=0) + 1
    return (
        f'<figure class="plot"><figcaption>{escape(plot.description)}</figcaption>'
        f'<div class="axis">{escape(plot.y.title)}</div><div style="padding-left:{indent}ch">'
        f'<svg role="img" aria-label="{escape(plot.description)}">{"".join(_grid(x, y))}{shapes}'
        f'</svg></div><div class="axis below">{escape(plot.x.title)}</div>'
        f'<div class="legend">{legend}</div></figure>'
    )


def _grid(x: Scale, y: Scale) -> Iterator[str]:
    for at, label in x.ticks():
        yield f'<line class="grid" x1="{at}%" x2="{at}%" y2="100%"/>'
        yield f'<text x="{at}%" y="100%" dy="1.2em" text-anchor="middle">{label}</text>'
    for at, label in y.ticks():
        top = f"{100 - at:.2f}%"
        yield f'<line class="grid" y1="{top}" y2="{top}" x2="100%"/>'
        yield f'<text x="-5" y="{top}" dy=".35em" text-anchor="end">{label}</text>'


def _shape(series: Series, x: Scale, y: Scale) -> str:
    shown = [p for p in series.points if x.shows(p[0]) and all(map(y.shows, p[1:]))]
    outline = [(p[0], p[1]) for p in shown]
    if series.style == "band":
        outline += [(p[0], p[2]) for p in reversed(shown)]
    places = [(x(across), round(100 - y(up), 2)) for across, up in outline]
    dots = "".join(f'<circle cx="{a}%" cy="{b}%" r="3"/>' for a, b in places)
    if series.style in ("dots", "rings"):
        return dots
    # Lines take no percentages, so they lie in a box that stretches.
    corners = " ".join(f"{a},{b}" for a, b in places)
    box = 'viewBox="0 0 100 100" preserveAspectRatio="none"'
    line = f'<svg {box}><polyline points="{corners}"/></svg>'
    return line + dots if series.style == "dotted line" else line
