"""The forecast beyond the last point, and Zhu and Wang's three figures."""

from collections.abc import Iterable, Sequence

from transect.methods.rulebase.growth import GrowthCurve
from transect.methods.rulebase.prediction import Point
from transect.report.numbers import metric_label
from transect.report.plots import BLUE, GREEN, GREY, ORANGE, RED, Axis, Plot, Series

_MOST_ORDERS_DRAWN = 30
_BAND = "Transect's band"


def forecast_chart(curve: GrowthCurve) -> Plot:
    series = [
        Series(_BAND, [(each.rules, each.low, each.high) for each in curve.path], "band", GREY),
        Series("Forecast", [(each.rules, each.score) for each in curve.path], "line", ORANGE),
        _measured(curve.points),
    ]
    if curve.target:
        ends = curve.points[0].rules, curve.path[-1].rules
        series.append(Series("Target", [(x, curve.target.score) for x in ends], "dashes", RED))
    return _plot(curve, "The forecast and its band", series)


def fit_chart(curve: GrowthCurve) -> Plot:
    fitted = _fitted(curve)
    series = [_measured(fitted), _fitted_line(fitted)]
    drops = curve.experiment.drops if curve.experiment else ()
    if dropped := [fitted[drop.step] for drop in drops if drop.step < len(fitted)]:
        series.append(Series("Sudden drop", _places(dropped), "rings", RED))
    return _plot(curve, "The scores and the fitted line", series)


def orders_chart(curve: GrowthCurve, orders: Sequence[Sequence[float]]) -> Plot:
    fitted = _fitted(curve)
    others = [
        Series(
            "A random order",
            [(point.rules, scores[step]) for step, point in enumerate(fitted)],
            "dots" if len(orders) == 1 else "faint",
            GREEN,
        )
        for scores in orders[:_MOST_ORDERS_DRAWN]
    ]
    return _plot(curve, "Does order matter?", [*others, _measured(fitted), _fitted_line(fitted)])


def check_chart(curve: GrowthCurve) -> Plot:
    fitted = _fitted(curve)
    held_out, last = curve.points[len(fitted) :], fitted[-1]
    before = fitted[-max(len(held_out), 5) :]
    band = [(p.rules, p.low, p.high) for p in held_out if p.low is not None and p.high is not None]
    edges = [[(p.rules, p.paper_low) for p in (*before, *held_out)]]
    edges.append([(p.rules, p.paper_high) for p in (*before, *held_out)])
    series = [
        Series(_BAND, [(last.rules, last.score, last.score), *band], "band", GREY),
        *(Series("Zhu and Wang's band", edge, "dashes", ORANGE) for edge in edges),
        _measured(before),
        Series("Held out", _places(held_out), "dots", GREEN),
    ]
    return _plot(curve, "The forecast, checked on held-out steps", series)


def _plot(curve: GrowthCurve, description: str, series: Sequence[Series]) -> Plot:
    size = Axis("Advanced rules" if curve.experiment else f"{curve.unit.capitalize()}s")
    return Plot(description, size, Axis(metric_label(curve.metric)), series)


def _fitted(curve: GrowthCurve) -> list[Point]:
    return [point for point in curve.points if not point.held_out]


def _places(points: Iterable[Point]) -> list[tuple[float, float]]:
    return [(point.rules, point.score) for point in points]


def _measured(points: Iterable[Point]) -> Series:
    return Series("Measured", _places(points), "dots", BLUE)


def _fitted_line(fitted: Sequence[Point]) -> Series:
    ends = [(p.rules, (p.paper_low + p.paper_high) / 2) for p in (fitted[0], fitted[-1])]
    return Series("Fitted line", ends, "line", ORANGE)
