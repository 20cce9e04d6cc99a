"""Each system's measures from run to run, and the runs where one got significantly worse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise
from typing import Literal

from transect.evaluation.history.records import Record, RecordedSystem
from transect.methods.comparison.scoring import Scorer, Scores
from transect.methods.comparison.settings import Scoring
from transect.report.numbers import metric_label
from transect.stats.corrections import holm
from transect.stats.estimate import Estimate
from transect.stats.proportions import wilson_interval
from transect.stats.resampling import ALPHA
from transect.stats.signs import sign_test_p

Kind = Literal["score", "errors", "phenomena"]
ALL_ERRORS, WHOLE_SUITE = "errors", "the suite"
_PER = 1000.0


@dataclass(frozen=True)
class Point(Estimate):
    """Errors are segments with one in each 1,000, and a phenomenon's value is the share passed."""

    testset: str
    system: str
    kind: Kind
    measure: str
    run: str
    size: float | None
    edition: int
    """Rises where the test set or the metrics changed. Only points of one edition are compared."""


@dataclass(frozen=True)
class Regression:
    before: Point
    after: Point
    p_adjusted: float
    segments: Sequence[int]
    """Those that broke, worst first, from 1. For a phenomenon they are the suite's items."""
    gradual: bool = False
    """Whether the last run is held against the best, since no single step shows the loss."""


@dataclass(frozen=True)
class Step:
    """A system in one run."""

    record: Record
    system: RecordedSystem


@dataclass
class Trends:
    points: list[Point] = field(default_factory=list)
    regressions: list[Regression] = field(default_factory=list)
    tests: int = 0
    steps: dict[tuple[str, str, str], Step] = field(default_factory=dict)
    """By test set, system and run."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def follow_runs(records: Sequence[Record]) -> Trends:
    """`records` are in the order of their runs. One correction covers every test."""
    trends, tested = Trends(), []
    for test_set in dict.fromkeys(record.testset for record in records):
        for name, steps in _lines([r for r in records if r.testset == test_set]).items():
            trends.steps |= {(test_set, name, step.record.run): step for step in steps}
            for (edition, runs), measures in _comparable(steps, trends.notes).items():
                same = [step for step in steps if step.record.run in runs]
                found = _scores(name, same, edition, measures, trends.warnings)
                suite = _phenomena(name, same, edition) if WHOLE_SUITE in measures else ()
                for points, tests in chain(found, suite):
                    trends.points += points
                    tested += tests
    trends.tests = len(tested)
    adjusted = holm([test.p_adjusted for test in tested]).tolist()
    worse = [replace(t, p_adjusted=p) for t, p in zip(tested, adjusted, strict=True) if p < ALPHA]
    sudden = {series_of(each.after) for each in worse if not each.gradual}
    trends.regressions = [r for r in worse if not (r.gradual and series_of(r.after) in sudden)]
    return trends


def series_of(point: Point) -> tuple[str, str, str, int]:
    return point.testset, point.system, point.measure, point.edition


def _lines(records: Sequence[Record]) -> dict[str, list[Step]]:
    """A system is followed by its name, or as the last one where each run names that anew."""
    names = [[system.name for system in record.systems] for record in records]
    last_run = {name: at for at, own in enumerate(names) for name in own}
    lines: dict[str, list[Step]] = {}
    for at, record in enumerate(records):
        # A system that comes back later, or was there before, is one of its own.
        ended = [name for name in names[at - 1] if last_run[name] == at - 1] if at else []
        if ended and names[at] and names[at][-1] not in lines:
            lines[names[at][-1]] = lines.pop(ended[-1])
        for system in record.systems:
            lines.setdefault(system.name, []).append(Step(record, system))
    return lines


def _comparable(
    steps: Sequence[Step], notes: list[str]
) -> dict[tuple[int, tuple[str, ...]], list[str]]:
    """The measures that were taken alike in some runs, by their edition and those runs."""
    taken = [(step.record, _how_measured(step)) for step in steps]
    groups: dict[tuple[int, tuple[str, ...]], list[str]] = {}
    for measure in dict.fromkeys(name for _, how in taken for name in how):
        own = [(record, how[measure]) for record, how in taken if measure in how]
        for edition, (_, same) in enumerate(groupby(own, lambda each: each[1])):
            runs = tuple(record.run for record, _ in same)
            groups.setdefault((edition, runs), []).append(measure)
        for (_, before), (record, after) in pairwise(own):
            if before != after:
                notes.append(_change_note(record, measure, before[0] != after[0]))
    return groups


def _how_measured(step: Step) -> dict[str, tuple[object, str]]:
    """By measure: the texts that it was taken on, and its settings."""
    record = step.record
    texts = record.sources, record.references
    how: dict[str, tuple[object, str]] = {
        metric.name: (texts, metric.signature.partition("|transect:")[0])
        for metric in record.metrics
    }
    if step.system.errors is not None:
        how[ALL_ERRORS] = texts, record.checks
    if step.system.suite_passes:
        how[WHOLE_SUITE] = (record.suite_sources, record.suite_phenomena), ""
    return how


def _change_note(record: Record, measure: str, in_texts: bool) -> str:
    if in_texts:
        what = "The suite" if measure == WHOLE_SUITE else record.testset or "The test set"
        return f"{what} changed in {record.run}, so that run is not held against earlier ones."
    if measure == ALL_ERRORS:
        what = "The checks, their terms or Transect's version"
    else:
        what = f"The settings of {metric_label(measure)}"
    return f"{what} changed in {record.run}, so those figures are not held against earlier ones."


def _compared(values: Sequence[float]) -> list[tuple[int, int, bool]]:
    """Each run with the one before, and the last with the best. Higher values are better."""
    best, last = max(range(len(values)), key=values.__getitem__), len(values) - 1
    steps = [(before, after, False) for before, after in pairwise(range(len(values)))]
    return [*steps, (best, last, True)] if best < last - 1 else steps


_Found = Iterator[tuple[list[Point], list[Regression]]]


def _scores(
    name: str, steps: Sequence[Step], edition: int, measures: Sequence[str], warnings: list[str]
) -> _Found:
    first = steps[0].record
    runs = {step.record.run: step.system for step in steps}
    metrics = [metric for metric in first.metrics if metric.name in measures]
    errors = _error_columns(runs, len(first.test_set)) if ALL_ERRORS in measures else {}
    means = {
        m.name: {r: s.segment_scores[m.name] for r, s in runs.items()} for m in metrics if m.is_mean
    }
    if not (metrics or errors):
        return
    scoring = Scoring(
        metrics=[metric.name for metric in metrics if not metric.is_mean],
        tokenize=first.tokenize,
        segment_scores=means | errors,
        lower_is_better=[
            *errors,
            *(m.name for m in metrics if m.is_mean and not m.higher_is_better),
        ],
    )
    outputs = {run: system.outputs for run, system in runs.items()}
    scores = Scorer(first.test_set, list(runs), scoring).score(outputs)
    place = f"{first.testset}: " if first.testset else ""
    warnings += [place + each.message for each in scores.misalignments]
    for measure, higher_is_better in scores.higher_is_better.items():
        kind: Kind = "errors" if measure in errors else "score"
        estimates = {each.name: each.scores[measure] for each in scores.systems}
        points = [
            Point(
                e.value,
                e.low,
                e.high,
                first.testset,
                name,
                kind,
                measure,
                run,
                runs[run].size,
                edition,
            )
            for run, e in estimates.items()
        ]
        sign, tests = 1 if higher_is_better else -1, []
        for before, after, gradual in _compared([sign * point.value for point in points]):
            old, new = points[before], points[after]
            change = scores.differences(measure, new.run)[old.run]
            if kind == "errors":
                broke = _fallen(errors[measure][old.run], errors[measure][new.run], -1)
            else:
                broke = _fallen_in_score(runs[old.run], runs[new.run], measure, scores)
            tests.append(Regression(old, new, change.p if change.gain < 0 else 1, broke, gradual))
        yield points, tests


def _error_columns(
    runs: Mapping[str, RecordedSystem], length: int
) -> dict[str, dict[str, Sequence[float | None]]]:
    """By measure and run, a score for each segment whose mean is the rate in 1,000."""
    found = {run: system.errors or {} for run, system in runs.items()}
    kinds = sorted({kind for errors in found.values() for kind in errors})
    columns: dict[str, dict[str, Sequence[float | None]]] = {}
    for measure, counted in {ALL_ERRORS: kinds, **{f"{k} errors": [k] for k in kinds}}.items():
        faulty = {
            run: {n for k in counted for n in errors.get(k, ())} for run, errors in found.items()
        }
        numbers = range(1, length + 1)
        columns[measure] = {run: [_PER * (n in faulty[run]) for n in numbers] for run in runs}
    return columns


def _fallen_in_score(
    old: RecordedSystem, new: RecordedSystem, measure: str, scores: Scores
) -> list[int]:
    """BLEU and NIST have no scores for segments, so another metric's stand in."""
    shared = [name for name in new.segment_scores if name in old.segment_scores]
    if not shared:
        pairs = enumerate(zip(old.outputs, new.outputs, strict=True), start=1)
        return [number for number, (was, now) in pairs if was != now]
    metric = measure if measure in shared else shared[0]
    sign = 1 if scores.higher_is_better.get(metric, metric != "ter") else -1
    return _fallen(old.segment_scores[metric], new.segment_scores[metric], sign)


def _fallen(old: Sequence[float | None], new: Sequence[float | None], sign: int) -> list[int]:
    pairs = enumerate(zip(old, new, strict=True), start=1)
    changes = [
        (sign * (b - a), number) for number, (a, b) in pairs if a is not None and b is not None
    ]
    return [number for change, number in sorted(changes) if change < 0]


def _phenomena(name: str, steps: Sequence[Step], edition: int) -> _Found:
    groups: dict[str, list[int]] = {}
    for position, phenomenon in enumerate(steps[0].record.suite_phenomena):
        for label in dict.fromkeys([WHOLE_SUITE, *(" > ".join(phenomenon[:n]) for n in (1, 2))]):
            groups.setdefault(label, []).append(position)
    for label, items in groups.items():
        passes = [[step.system.suite_passes[at] for at in items] for step in steps]
        decided = [(s, own) for s, own in zip(steps, passes, strict=True) if set(own) - {None}]
        points = []
        for step, own in decided:
            passed, count = own.count(True), len(own) - own.count(None)
            share = passed / count, *wilson_interval(passed, count)
            place = step.record.run, step.system.size, edition
            points.append(Point(*share, step.record.testset, name, "phenomena", label, *place))
        tests = []
        for before, after, gradual in _compared([p.value for p in points]) if points else ():
            changes = list(zip(decided[before][1], decided[after][1], strict=True))
            broke = [
                at + 1 for at, each in zip(items, changes, strict=True) if each == (True, False)
            ]
            mended = changes.count((False, True))
            p = sign_test_p(mended, len(broke)) if len(broke) > mended else 1
            tests.append(Regression(points[before], points[after], p, broke, gradual))
        yield points, tests
