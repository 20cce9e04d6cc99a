"""A history of runs, and its report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from transect.errors import TransectError
from transect.evaluation.history.trends import (
    ALL_ERRORS,
    WHOLE_SUITE,
    Kind,
    Point,
    Regression,
    Trends,
    series_of,
)
from transect.report.document import (
    Block,
    Cell,
    Document,
    Fix,
    PageOnly,
    Section,
    Styled,
    Table,
    Text,
    linked,
    numbers,
)
from transect.report.jsondata import plain
from transect.report.numbers import counted, decimals_for, metric_label, p_clause
from transect.report.plots import RED, Axis, Plot, Series
from transect.report.result import Result
from transect.report.segments import Annotation, Selection, Texts
from transect.stats.estimate import format_number

if TYPE_CHECKING:
    from transect.methods.rulebase.growth_result import Growth

_KINDS: dict[Kind, str] = {"score": "Scores", "errors": "Errors", "phenomena": "Phenomena"}
_RUNS_IN_TABLES = 8
_TEST_SETS_UNFOLDED = 2


@dataclass(frozen=True)
class History(Result):
    runs: Sequence[str]
    """Oldest first."""
    trends: Trends = field(repr=False)

    @property
    def regressions(self) -> list[Regression]:
        """The latest first."""
        return sorted(self.trends.regressions, key=lambda each: -self.runs.index(each.after.run))

    def rows(self) -> Sequence[Point]:
        return self.trends.points

    def forecast(self, metric: str | None = None, **settings: Any) -> "Growth":
        """`forecast_growth` for the last system. Runs are counted where no sizes were recorded."""
        from transect.methods.rulebase.api import forecast_growth

        scores = [point for point in self.trends.points if point.kind == "score"]
        if len({point.testset for point in scores}) > 1:
            raise TransectError("a forecast is for one test set. Choose it with `testset`.")
        chosen = [p for p in scores if p.measure.lower() == (metric or scores[0].measure).lower()]
        if not chosen:
            raise TransectError(f"no run has a score{f' on {metric}' if metric else ''}.")
        last = chosen[-1]
        line = [p for p in chosen if (p.system, p.edition) == (last.system, last.edition)]
        step = self.trends.steps[last.testset, last.system, last.run]
        has_sizes = len({point.size for point in line} - {None}) == len(line)
        sizes = [p.size or 0 if has_sizes else self.runs.index(p.run) + 1 for p in line]
        return forecast_growth(
            zip(sizes, (point.value for point in line), strict=True),
            name=last.system,
            metric=last.measure,
            lower_is_better=any(
                each.name == last.measure and not each.higher_is_better
                for each in step.record.metrics
            ),
            unit=step.system.size_unit if has_sizes else "run",
            **settings,
        )

    def to_data(self) -> dict[str, Any]:
        found = {"points": self.trends.points, "regressions": self.regressions}
        notes = [*dict.fromkeys(self.trends.warnings), *self._notes()]
        return {"runs": list(self.runs), **plain(found), "notes": notes}

    def document(self) -> Document:
        evidence = [self._evidence(each) for each in self.regressions]
        fixes = [fix for fix, _ in evidence]
        sections = [
            Section(kind, title, list(self._blocks(kind))) for kind, title in _KINDS.items()
        ]
        if fixes:
            rows = [[linked(f.name, f.segments, f.system), f.evidence] for f in fixes]
            table = Table(["What got worse", "Evidence"], rows, first=20)
            sections.append(Section("worse", "What got worse", [PageOnly([table])]))
        return Document(
            "History",
            sections,
            f"{counted(len(self.runs), 'run')}, from {self.runs[0]} to {self.runs[-1]}",
            list(self._findings()),
            list(dict.fromkeys(self.trends.warnings)),
            fixes=[f for f, r in zip(fixes, self.regressions, strict=True) if self._lasts(r)][:3],
            notes=list(self._notes()),
            texts=[texts for _, texts in evidence],
        )

    def _findings(self) -> Iterator[Text]:
        if not self.trends.tests:
            yield "There are no two runs of one system on one test set to compare yet."
            return
        if not (found := self.regressions):
            yield "Nothing got significantly worse in any run."
        elif found[0].gradual:
            yield f"{found[0].after.run} has slid below {found[0].before.run}, a little at a time."
        else:
            yield f"The run {found[0].after.run} got worse than {found[0].before.run}."
        if found and not any(map(self._lasts, found)):
            yield "The last run is back at the earlier level, or above it."
        yield (
            "Each run is held against the one before, and the last against the best. "
            f"The tests allow for all {counted(self.trends.tests, 'comparison')}."
        )
        if earlier := list(dict.fromkeys(each.after.run for each in found))[1:]:
            yield f"Something also got worse in {', '.join(earlier)}."

    def _lasts(self, regression: Regression) -> bool:
        """Whether the measure's last value is still on the bad side of the one before the loss."""
        old, new = regression.before, regression.after
        last = [point for point in self.trends.points if series_of(point) == series_of(new)][-1]
        return (last.value - old.value) * (new.value - old.value) > 0

    def _notes(self) -> list[str]:
        return list(dict.fromkeys(self.trends.notes))

    def _evidence(self, regression: Regression) -> tuple[Fix, Texts]:
        old, new = regression.before, regression.after
        was, now = (self.trends.steps[p.testset, p.system, p.run] for p in (old, new))
        name = f"{new.testset or 'Test set'}: {new.system}, {old.run} and {new.run}"
        if new.kind == "phenomena":
            outputs = {s.record.run: [o or "" for o in s.system.suite_outputs] for s in (now, was)}
            labels = [" > ".join(each) for each in now.record.suite_phenomena]
            languages = now.record.languages[0], now.record.languages[1]
            texts = Texts(outputs, now.record.suite_sources, {}, languages, labels)
            name += ", on the suite"
        else:
            outputs = {s.record.run: list(s.system.outputs) for s in (now, was)}
            texts = Texts.of(now.record.test_set, outputs)
        label = f"{_label(new)} in {new.run}"
        notes = [Annotation(n, new.run, f"New: {new.measure}", "bad") for n in regression.segments]
        is_error = new.kind == "errors"
        broke = Selection(
            label, regression.segments, annotations=notes if is_error else (), texts=name
        )
        places = [each for each in (new.testset, now.system.name) if each]
        evidence = (
            f"{', '.join(places)}: from {_figure(old)} in {old.run} to {_figure(new)}; "
            f"{counted(len(broke.segments), 'segment')} worse; "
            f"adjusted {p_clause(regression.p_adjusted)}"
        )
        return Fix(_KINDS[new.kind], label, evidence, broke, new.run), replace(texts, name=name)

    def _blocks(self, kind: Kind) -> Iterator[Block]:
        points = [point for point in self.trends.points if point.kind == kind]
        test_sets = list(dict.fromkeys(point.testset for point in points))
        for name in test_sets:
            own = [point for point in points if point.testset == name]
            measures = list(dict.fromkeys(point.measure for point in own))
            drawn = [m for m in measures if kind == "score" or m in (ALL_ERRORS, WHOLE_SUITE)]
            plots = [self._plot([p for p in own if p.measure == measure]) for measure in drawn]
            blocks: list[Block] = [PageOnly(plots, side_by_side=True), self._table(own, name)]
            if len(test_sets) > _TEST_SETS_UNFOLDED:
                yield PageOnly(blocks, name, unfolded=name == test_sets[0])
            else:
                yield from blocks

    def _plot(self, points: Sequence[Point]) -> Plot:
        def at(point: Point) -> int:
            return self.runs.index(point.run) + 1

        series = []
        for system, edition in dict.fromkeys((point.system, point.edition) for point in points):
            line = [p for p in points if (p.system, p.edition) == (system, edition)]
            series.append(Series(system, [(at(p), p.value) for p in line], "dotted line"))
            series.append(Series(system, [(at(p), p.low, p.high) for p in line], "band"))
        worse = [(at(r.after), r.after.value) for r in self.trends.regressions if r.after in points]
        series += [Series("Got worse", worse, "rings", RED)] if worse else []
        title = ": ".join(filter(None, (points[0].testset, _label(points[0]))))
        shares = Axis(percent=points[0].kind == "phenomena")
        return Plot(f"{title}, with 95% intervals", Axis("Run", names=self.runs), shares, series)

    def _table(self, points: Sequence[Point], test_set: str) -> Table:
        runs = [run for run in self.runs if any(p.run == run for p in points)][-_RUNS_IN_TABLES:]
        worse = {each.after for each in self.trends.regressions}
        lines: dict[tuple[str, str], dict[str, Text | Cell]] = {}
        for point in points:
            text = Styled(f"▼ {_figure(point)}", "strong") if point in worse else _figure(point)
            interval = " to ".join(_figure(point, end) for end in (point.low, point.high))
            cell = Cell(text, f"95% interval {interval}", -0.8 if point in worse else None)
            lines.setdefault((_label(point), point.system), {})[point.run] = cell
        rows = [[*key, *(cells.get(run, "-") for run in runs)] for key, cells in lines.items()]
        title = ": ".join(filter(None, (test_set, _KINDS[points[0].kind])))
        note = f"The last {len(runs)} runs." if any(p.run not in runs for p in points) else ""
        return Table(["Measure", "System", *numbers(*runs)], rows, title, note, 20)


def _label(point: Point) -> str:
    if point.kind == "errors":
        return f"{point.measure.capitalize()} per 1,000"
    return metric_label(point.measure) if point.kind == "score" else f"Accuracy on {point.measure}"


def _figure(point: Point, value: float | None = None) -> str:
    places = decimals_for(point.measure, [point.value]) if point.kind == "score" else 1
    shown = point.value if value is None else value
    return format_number(shown, places, percent=point.kind == "phenomena")
