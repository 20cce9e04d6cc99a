"""Zhu and Wang's three figures, and the forecast beyond the last point."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from transect.methods.rulebase.growth import Growth
from transect.methods.rulebase.prediction import Point
from transect.report.charts import GREY, PALETTE, chart
from transect.report.numbers import metric_label

BLUE, ORANGE, GREEN, *_ = PALETTE
RED = PALETTE[-1]
_MOST_ORDERS_DRAWN = 30
_DOTS = {"type": "point", "filled": True, "size": 28, "opacity": 1}
_LINE = {"type": "line", "strokeWidth": 1.5}
_DASHES = {**_LINE, "strokeDash": [5, 4]}


@dataclass(frozen=True)
class Series:
    label: str
    colour: str
    mark: dict[str, Any]
    rows: Sequence[Sequence[float | None]]
    """A size and a score; then a band's upper edge, or the number of one line among several."""


def figures(result: Growth) -> dict[str, Markup]:
    return {
        name: chart(specification, description)
        for name, (specification, description) in specifications(result).items()
    }


def specifications(result: Growth) -> dict[str, tuple[dict[str, Any], str]]:
    """Each figure that the result allows, with its description."""
    fitted = [point for point in result.points if not point.held_out]
    plans = {"fit": (_fit(result, fitted), "The scores and the fitted line")}
    if result.experiment and (test := result.experiment.order_test):
        plans["orders"] = _orders(result, fitted, test.scores), "Random orders and the fitted line"
    if result.check:
        plans["check"] = _check(result, fitted), "The held-out scores and the two bands"
    plans["forecast"] = _forecast(result), "The forecast and its band"
    return {name: (_draw(result, series), text) for name, (series, text) in plans.items()}


def _fit(result: Growth, fitted: Sequence[Point]) -> list[Series]:
    series = [_scores(fitted), _fitted_line(fitted)]
    drops = result.experiment.drops if result.experiment else ()
    if dropped := [fitted[drop.step] for drop in drops if drop.step < len(fitted)]:
        ring = {"type": "point", "size": 130, "strokeWidth": 1.5, "opacity": 1}
        series.append(_scores(dropped, "Sudden drop", RED, ring))
    return series


def _orders(
    result: Growth, fitted: Sequence[Point], curves: Sequence[Sequence[float]]
) -> list[Series]:
    rows = [
        (point.rules, curve[step], number)
        for number, curve in enumerate(curves[:_MOST_ORDERS_DRAWN])
        for step, point in enumerate(fitted)
    ]
    if len(curves) == 1:
        others = Series("A random order", GREEN, _DOTS, rows)
    else:
        others = Series("Random orders", GREEN, {**_LINE, "strokeWidth": 1, "opacity": 0.35}, rows)
    return [others, _scores(fitted), _fitted_line(fitted)]


def _check(result: Growth, fitted: Sequence[Point]) -> list[Series]:
    held_out, last = result.points[len(fitted) :], fitted[-1]
    shown = [*fitted[-max(len(held_out), 5) :], *held_out]
    band = [(last.rules, last.score, last.score), *((p.rules, p.low, p.high) for p in held_out)]
    edges = [
        (p.rules, edge, n) for p in shown for n, edge in enumerate((p.paper_low, p.paper_high))
    ]
    return [
        _band(band),
        Series("Zhu and Wang's band", ORANGE, _DASHES, edges),
        _scores(point for point in shown if not point.held_out),
        _scores(held_out, "Held out", GREEN, {**_DOTS, "shape": "triangle-up", "size": 60}),
    ]


def _forecast(result: Growth) -> list[Series]:
    series = [
        _band([(outlook.rules, outlook.low, outlook.high) for outlook in result.path]),
        Series("Forecast", ORANGE, _LINE, [(o.rules, o.score) for o in result.path]),
        _scores(result.points),
    ]
    if result.target:
        ends = (result.points[0].rules, result.path[-1].rules)
        series.append(Series("Target", RED, _DASHES, [(x, result.target.score) for x in ends]))
    return series


def _scores(
    points: Iterable[Point],
    label: str = "Measured",
    colour: str = BLUE,
    mark: dict[str, Any] = _DOTS,
) -> Series:
    return Series(label, colour, mark, [(point.rules, point.score) for point in points])


def _fitted_line(fitted: Sequence[Point]) -> Series:
    ends = [(p.rules, (p.paper_low + p.paper_high) / 2) for p in (fitted[0], fitted[-1])]
    return Series("Fitted line", ORANGE, _LINE, ends)


def _band(rows: Sequence[Sequence[float | None]]) -> Series:
    return Series("Transect's band", GREY, {"type": "area", "opacity": 0.35}, rows)


def _draw(result: Growth, series: Sequence[Series]) -> dict[str, Any]:
    size = "Advanced rules" if result.experiment else "Rules"
    colours = {"domain": [s.label for s in series], "range": [s.colour for s in series]}
    legend = {"orient": "bottom", "title": None, "symbolType": "circle", "symbolOpacity": 1}
    axis = {"type": "quantitative", "axis": {"tickCount": 6}}
    layers = [
        {
            "data": {
                "values": [
                    {"series": each.label, **dict(zip("xyz", row, strict=False))}
                    for row in each.rows
                ]
            },
            "mark": each.mark,
            "encoding": {
                "x": {**axis, "field": "x", "title": size, "scale": {"zero": False, "nice": False}},
                "y": {
                    **axis,
                    "field": "y",
                    "title": metric_label(result.metric),
                    "scale": {"zero": False},
                },
                "color": {"field": "series", "scale": colours, "legend": legend},
                "y2" if each.mark["type"] == "area" else "detail": {"field": "z"},
            },
        }
        for each in series
    ]
    return {"width": 560, "height": 280, "layer": layers}
