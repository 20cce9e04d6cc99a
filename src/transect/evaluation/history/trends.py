"""Each system's measures from run to run, and the runs where one got significantly worse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Literal

from transect.evaluation.history.records import Record, RecordedSystem
from transect.methods.comparison.scoring import Scorer, Scores
from transect.methods.comparison.settings import Scoring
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


def follow_runs(records: Sequence[Record]) -> Trends:
    """`records` are in the order of their runs. One correction covers every test."""
    trends, tested = Trends(), []
    for test_set in dict.fromkeys(record.testset for record in records):
        for name, steps in _lines([r for r in records if r.testset == test_set]).items():
            trends.steps |= {(test_set, name, step.record.run): step for step in steps}
            for find, key in ((_scores, _test_set_key), (_phenomena, _suite_key)):
                editions = groupby(steps, lambda step, key=key: key(step.record))  # type: ignore[misc]
                for edition, (_, same) in enumerate(editions):
                    for points, tests in find(name, list(same), edition):
                        trends.points += points
                        tested += tests
    trends.tests = len(tested)
    adjusted = holm([test.p_adjusted for test in tested]).tolist()
    found = [replace(t, p_adjusted=p) for t, p in zip(tested, adjusted, strict=True) if p < ALPHA]
    sudden = {_series(each.after) for each in found if not each.gradual}
    trends.regressions = [r for r in found if not (r.gradual and _series(r.after) in sudden)]
    return trends


def _series(point: Point) -> tuple[str, str, str, int]:
    return point.testset, point.system, point.measure, point.edition


def _lines(records: Sequence[Record]) -> dict[str, list[Step]]:
    """A system is followed by its name, or as the last one where each run names that anew."""
    lines: dict[str, list[Step]] = {}
    for record in records:
        names = [system.name for system in record.systems]
        latest = {steps[-1].system.name: line for line, steps in lines.items()}
        ended = [line for name, line in latest.items() if name not in names]
        for system in record.systems:
            continues = ended[-1] if ended and system is record.systems[-1] else system.name
            lines.setdefault(latest.get(system.name, continues), []).append(Step(record, system))
    return {steps[-1].system.name: steps for steps in lines.values()}


def _test_set_key(record: Record) -> object:
    signatures = [(m.name, m.signature.partition("|transect:")[0]) for m in record.metrics[:1]]
    return record.sources, record.references, signatures


def _suite_key(record: Record) -> object:
    return record.suite_sources, record.suite_phenomena


def _compared(values: Sequence[float]) -> list[tuple[int, int, bool]]:
    """Each run with the one before, and the last with the best. Higher values are better."""
    best, last = max(range(len(values)), key=values.__getitem__), len(values) - 1
    steps = [(before, after, False) for before, after in pairwise(range(len(values)))]
    return [*steps, (best, last, True)] if best < last - 1 else steps


_Found = Iterator[tuple[list[Point], list[Regression]]]


def _scores(name: str, steps: Sequence[Step], edition: int) -> _Found:
    first = steps[0].record
    runs = {step.record.run: step.system for step in steps}
    in_all = [m for m in first.metrics if all(m.name in _metric_names(s.record) for s in steps)]
    errors = _error_columns(runs, len(first.test_set))
    means = {
        m.name: {r: s.segment_scores[m.name] for r, s in runs.items()} for m in in_all if m.is_mean
    }
    if not (in_all or errors):
        return
    scoring = Scoring(
        metrics=[metric.name for metric in in_all if not metric.is_mean],
        tokenize=first.tokenize,
        segment_scores=means | errors,
        lower_is_better=[
            *errors,
            *(m.name for m in in_all if m.is_mean and not m.higher_is_better),
        ],
    )
    outputs = {run: system.outputs for run, system in runs.items()}
    scores = Scorer(first.test_set, list(runs), scoring).score(outputs)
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


def _metric_names(record: Record) -> list[str]:
    return [metric.name for metric in record.metrics]


def _error_columns(
    runs: Mapping[str, RecordedSystem], length: int
) -> dict[str, dict[str, Sequence[float | None]]]:
    """By measure and run, a score for each segment whose mean is the rate in 1,000."""
    found = {run: system.errors for run, system in runs.items() if system.errors is not None}
    if len(found) < len(runs):
        return {}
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
    steps = [step for step in steps if step.system.suite_passes]
    groups: dict[str, list[int]] = {}
    for position, phenomenon in enumerate(steps[0].record.suite_phenomena if steps else ()):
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
