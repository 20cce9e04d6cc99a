"""The result of `growth` and `forecast_growth`, and its report."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from statistics import fmean

from transect.methods.rulebase import growth_charts
from transect.methods.rulebase.drops import Culprit
from transect.methods.rulebase.growth import Experiment, GrowthCurve, OrderTest
from transect.methods.rulebase.orders import Ordering
from transect.methods.rulebase.prediction import Plan, Point, Range
from transect.methods.rulebase.rule_wording import (
    format_size,
    gain_cell,
    shortened,
    signature_line,
    unreferenced_notes,
)
from transect.report.document import (
    Block,
    Code,
    Column,
    Columns,
    Document,
    Link,
    PageOnly,
    Paragraph,
    Quote,
    Rows,
    Section,
    Table,
    numbers,
)
from transect.report.numbers import counted, metric_label
from transect.report.result import Result
from transect.report.segments import Selection, Texts
from transect.stats.estimate import format_interval, format_number

_CURVE_NAMES = {
    "line": "a straight line",
    "recent line": "a straight line at the recent pace",
    "logarithmic": "a logarithmic curve",
    "saturating": "a saturating curve",
}
_ORDER_NAMES = {
    Ordering.HISTORY: "in the order of git history",
    Ordering.FREQUENCY: "commonest first",
    Ordering.RANDOM: "in random order",
}
_LIKE_THE_LAST = (
    "The band is for rules like those added last. Entries for rarer words may buy less, "
    "and entries for this text's unknown words may buy more."
)
_DROPS = "Sudden drops"
_ROWS_AT_FIRST = 20
_FEWEST_HELD = 0.75


@dataclass(frozen=True)
class Growth(GrowthCurve, Result):
    def rows(self) -> Sequence[Point]:
        return self.points

    def document(self) -> Document:
        experiment = self.experiment
        has_drops = experiment and any(drop.culprits for drop in experiment.drops)
        return Document(
            f"The growth of {self.name}",
            [
                Section("forecast", f"What more {self.unit}s will buy", list(self._forecast())),
                Section("fit", "The fit", list(self._fit())),
                Section("drops", _DROPS, [_drops(experiment)] if experiment and has_drops else []),
            ],
            about=_about(experiment) if experiment else counted(len(self.points), "point"),
            findings=list(self._findings()),
            warnings=list(self._warnings()),
            figure=growth_charts.forecast_chart(self),
            notes=unreferenced_notes(experiment.unreferenced if experiment else 0),
            texts=[_drop_texts(experiment)] if experiment and has_drops else [],
        )

    @property
    def _level(self) -> str:
        return f"{self.level * 100:g}%"

    @property
    def _is_optimistic(self) -> bool:
        return self.experiment is not None and self.experiment.optimistic

    def _findings(self) -> Iterator[str]:
        first, last, metric = self.points[0], self.points[-1], metric_label(self.metric)
        if self.target:
            yield _plan_sentence(self.target, metric, self.unit)
        farthest = max(self.forecasts, key=lambda outlook: outlook.more_rules)
        change = f"take {metric} from {last.score:.4f} to {farthest.score:.4f}"
        may_stay = farthest.low <= last.score <= farthest.high
        outcome = f"may {change}, or change nothing" if may_stay else f"would {change}"
        yield (
            f"{'Optimistic forecast' if self._is_optimistic else 'Forecast'}: "
            f"{_more(farthest.more_rules, self.unit)} {outcome}."
        )
        band = format_interval(farthest.low, farthest.high, 4)
        sureness = f"It follows {_CURVE_NAMES[self.model.curve]} ({self._level} band: {band})."
        if check := self.check:
            sureness += (
                f" A band made from the earlier points held {check.within_band} of "
                f"{counted(check.points, 'later score')}."
            )
        yield sureness
        how = f", added {_ORDER_NAMES[self.experiment.order]}," if self.experiment else ""
        if self.experiment and self.experiment.counted_on_test_set:
            how = ", added commonest first as counted on the test set,"
        noun = "advanced rules" if self.experiment else f"more {self.unit}s"
        yield (
            f"So far, {format_size(last.rules - first.rules)} {noun}{how} take {metric} "
            f"from {first.score:.4f} to {last.score:.4f}."
            + (" Growth is flattening." if self.flattening else "")
        )

    def _warnings(self) -> Iterator[str]:
        if self.experiment and len({point.score for point in self.points}) == 1:
            yield (
                "No step changed the score, so this text says nothing about more rules. "
                "Is it in the pair's source language?"
            )
        if (check := self.check) and check.within_band < _FEWEST_HELD * check.points:
            yield (
                f"The band missed {check.points - check.within_band} of "
                f"{counted(check.points, 'held-out score')}, so do not rely on this forecast."
            )
        if self._is_optimistic:
            yield (
                "A forecast from random order is optimistic: people add common words first, so the "
                "rules still to be written are worth less than a random one of today's."
            )
        span = self.points[-1].rules - self.points[0].rules
        needed = self.target.rules.expected if self.target else None
        if max(needed or 0, *(outlook.more_rules for outlook in self.forecasts)) > span:
            yield (
                "The forecast looks further ahead than the measured points reach back. So far out, "
                "the curve's shape matters more than the band can show."
            )

    def _forecast(self) -> Iterator[Block]:
        rows: Rows = [
            [format_size(each.more_rules), f"{each.score:.4f}", _band(each.low, each.high)]
            for each in self.forecasts
        ]
        yield Table(
            numbers(f"More {self.unit}s", metric_label(self.metric), f"{self._level} band"),
            rows,
            note=_LIKE_THE_LAST if self.experiment and not self._is_optimistic else "",
        )
        shapes = [
            [_CURVE_NAMES[curve].capitalize(), f"{error:.4f}"]
            for curve, error in self.model.backtest_errors.items()
        ]
        note = (
            "Each shape was fitted to earlier points and made to predict the later ones. "
            "A curve replaces the line only if it does clearly better."
        )
        if shapes:
            table = Table(["Shape", *numbers("Typical error")], shapes, note=note)
            yield PageOnly([table], "How the shape was chosen")

    def _fit(self) -> Iterator[Block]:
        fit, metric = self.fit, metric_label(self.metric)
        slope = f"{'-' if fit.slope < 0 else '+'} {abs(fit.slope):.4g}"
        line = f"{fit.intercept:.4f} {slope} × {self.unit}s"
        strength = "" if math.isnan(fit.r) else f"r = {fit.r:.4f}, r² = {fit.r2:.4f}, "
        yield growth_charts.fit_chart(self)
        yield Paragraph(
            f"Fitted line: {metric} = {line}; "
            f"{strength}residual deviation {fit.residual_deviation:.4f}."
        )
        if self.experiment and (test := self.experiment.order_test):
            yield growth_charts.orders_chart(self, test.scores)
            yield Paragraph(_order_sentence(test))
        if check := self.check:
            yield growth_charts.check_chart(self)
            yield Paragraph(
                f"Of {counted(check.points, 'held-out score')}, Transect's {self._level} band "
                f"around {_CURVE_NAMES[check.model.curve]} holds {check.within_band} (mean "
                f"half-width {check.half_width:.4f}). Zhu and Wang's band holds "
                f"{check.within_paper_band} (half-width {check.paper_half_width:.4f})."
            )
            difference = (
                "Zhu and Wang's band has a fixed width around the line, as if each score strayed "
                "from it on its own. But a score holds all the gains before it, so Transect's band "
                "sets out from the last fitted score and widens with distance. The method is from "
                "their paper, The Effect of Adding Rules into the Rule-based MT System."
            )
            yield PageOnly([Paragraph(difference, "muted")])
        rows: Rows = [
            [
                format_size(point.rules),
                format_number(point.score, 4),
                _band(point.low, point.high),
                _band(point.paper_low, point.paper_high),
            ]
            for point in self.points
        ]
        columns: Columns = [
            *numbers(f"{self.unit.capitalize()}s", metric, "Transect's band"),
            *numbers("Zhu and Wang's"),
        ]
        yield PageOnly([Table(columns, rows)], "Every point")
        if self.experiment:
            yield signature_line(self.metric, self.experiment.signature)


def _about(experiment: Experiment) -> str:
    return (
        f"{counted(experiment.basic_rules, 'rule')} always on, {experiment.advanced_rules:,} added "
        f"in equal steps · {counted(experiment.segments - experiment.unreferenced, 'segment')}"
    )


def _drops(experiment: Experiment) -> Table:
    places = count(1)

    def changed_by(rule: Culprit) -> Selection:
        own = list(islice(places, len(rule.changes)))
        return Selection(f"Changed by {rule.id}", own, listing=rule.text, texts=_DROPS)

    rows: Rows = [
        [
            str(drop.step),
            gain_cell(drop.gain),
            Link(Code(rule.id), segments := changed_by(rule)),
            gain_cell(rule.gain),
            Link(f"{rule.segments:,}", segments),
            Quote(shortened(rule.summary)),
        ]
        for drop in experiment.drops
        for rule in drop.culprits
    ]
    columns: Columns = [*numbers("Step"), *numbers("Drop", minor=True), "Rule"]
    columns += [*numbers("Its gain", "Segments"), Column("What it is", minor=True)]
    return Table(columns, rows, "The rules behind each sudden drop", first=_ROWS_AT_FIRST)


def _drop_texts(experiment: Experiment) -> Texts:
    """Each segment that a culprit changed, as it was at that step, in the order of `_drops`."""
    culprits = [rule for drop in experiment.drops for rule in drop.culprits]
    changes = (change for rule in culprits for change in rule.changes)
    sources, references, before, after = zip(*changes, strict=True)
    labels = [f"line {line} · {rule.id}" for rule in culprits for line in rule.lines]
    outputs = {"Before the rule": before, "After it": after}
    return Texts(
        outputs, sources, {"Reference": references}, experiment.languages, labels, name=_DROPS
    )


def _band(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else format_interval(low, high, 4)


def _order_sentence(test: OrderTest) -> str:
    verdict = {
        True: "Order matters",
        False: "There is no sign that order matters",
        None: "It takes 19 random orders to test whether order matters",
    }[test.matters]
    r2 = fmean(test.r2)
    return (
        f"{verdict}: against {counted(test.orders, 'random order')}, this one is "
        f"{abs(test.mean_lead):.4f} {'ahead' if test.mean_lead >= 0 else 'behind'} on average"
        + ("." if test.matters is None else f" (p = {test.p:.3f}).")
        + ("" if math.isnan(r2) else f" In random order, as in the paper, r² is {r2:.4f}.")
    )


def _more(size: float, unit: str) -> str:
    return f"{format_size(size)} more {unit if size == 1 else f'{unit}s'}"


def _plan_sentence(plan: Plan, metric: str, unit: str) -> str:
    goal = f"{metric} {plan.score:g}"
    if plan.rules.expected == 0:
        return f"{goal} is already reached."
    if not plan.reachable:
        return f"The fitted curve never reaches {goal}."
    rules = f"{{}} more {unit}" if plan.rules.expected == 1 else f"{{}} more {unit}s"
    amounts = {rules: plan.rules, "a cost of {}": plan.cost, "{} working days": plan.days}
    parts = [_range(amount, phrase) for phrase, amount in amounts.items() if amount]
    doubt = " At the band's worse edge it is never reached." if plan.rules.high is None else ""
    return f"{goal} takes {', '.join(parts)}.{doubt}"


def _range(amount: Range, phrase: str) -> str:
    low = format_size(amount.low or 0)
    bounds = f"at least {low}" if amount.high is None else f"{low} to {format_size(amount.high)}"
    return f"{phrase.format(format_size(amount.expected or 0))} ({bounds})"
