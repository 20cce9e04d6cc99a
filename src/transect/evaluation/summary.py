"""A project's test sets on one page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from transect.evaluation.document import problem_warnings
from transect.evaluation.problems import failed_requests
from transect.evaluation.result import RESULTS_VERSION, Evaluation
from transect.report.document import (
    Cell,
    Document,
    Link,
    PageOnly,
    Section,
    Styled,
    Table,
    Text,
    joined,
    numbers,
    plain_text,
)
from transect.report.jsondata import plain
from transect.report.numbers import counted, decimals_for, in_prose, metric_label, p_clause
from transect.report.result import Result

_NAMED_AT_MOST = 6


@dataclass(frozen=True)
class Standing:
    """One system on one test set."""

    testset: str
    system: str
    metric: str | None
    value: float | None
    gain: float | None
    """Against the baseline. None for the baseline, and where the test set has none or slips."""
    p_adjusted: float | None
    errors_per_1000: float | None
    better: Sequence[str]
    worse: Sequence[str]
    """The metrics and kinds of error on which it differs significantly from the baseline."""


class Project(dict[str, Evaluation], Result):
    """Each test set's evaluation, by name. Their tests allow for the number of test sets."""

    def __init__(self) -> None:
        self.absent: Mapping[str, Sequence[str]] = {}
        """By test set: the systems that have no outputs for it."""
        self.without_baseline: list[str] = []
        self.notes: list[str] = []
        self.own_failures: list[str] = []

    @property
    def gate_failures(self) -> list[str]:
        failed = ((name, each) for name in self for each in self[name].gate_failures)
        return [*self.own_failures, *(f"{name}: {each}" if name else each for name, each in failed)]

    def rows(self) -> list[Standing]:
        return [s for name in self for s in _standings(name, self[name], self._is_compared(name))]

    def _is_compared(self, name: str) -> bool:
        return name not in self.without_baseline and not _slips(self[name])

    @property
    def _warnings(self) -> list[str]:
        """What makes a test set's scores wrong."""
        return _by_test_sets(
            {
                name: [
                    *_slips(each),
                    *map(plain_text, problem_warnings(failed_requests(each.runs))),
                ]
                for name, each in self.items()
            }
        )

    @property
    def _all_notes(self) -> list[str]:
        return [*self.notes, *_by_test_sets({name: each.notes for name, each in self.items()})]

    def summary(self) -> dict[str, Any]:
        return {
            "format_version": RESULTS_VERSION,
            "testsets": [
                {"name": name, "report": _report(name), "finding": next(iter(each.findings), None)}
                for name, each in self.items()
            ],
            "standings": plain(self.rows()),
            "absent": {name: list(systems) for name, systems in self.absent.items() if systems},
            "notes": [*self._all_notes, *self._warnings],
            "gate_failures": self.gate_failures,
        }

    def to_data(self) -> dict[str, Any]:
        test_sets = {name: each.to_data() for name, each in self.items()}
        return {"testsets": test_sets, "summary": self.summary()}

    def document(self) -> Document:
        standings = self.rows()
        systems = list(dict.fromkeys(each.system for each in standings))
        grid = {(each.testset, each.system): each for each in standings}

        def table(cell: Any, title: str, note: str) -> Table:
            rows = [
                [_link(name), *(cell(grid[name, s]) if (name, s) in grid else "-" for s in systems)]
                for name in self
            ]
            return Table(["Test set", *numbers(*systems)], rows, title, note, None, len(rows) > 12)

        metrics = list(dict.fromkeys(metric_label(s.metric) for s in standings if s.metric))
        legend = "▲ is significantly better than the baseline, and ▼ worse."
        tables = [table(_score, in_prose(metrics), legend)] if metrics else []
        tables.append(table(_errors, "Errors for each 1,000 segments", legend))
        verdicts: list[list[Text]] = [
            [_link(name), next(iter(e.findings), "")] for name, e in self.items()
        ]
        return Document(
            "All test sets",
            [
                Section("scores", "Systems by test set", tables),
                Section(
                    "verdicts", "Verdicts", [PageOnly([Table(["Test set", "Verdict"], verdicts)])]
                ),
            ],
            f"{counted(len(self), 'test set')} · {counted(len(systems), 'system')}",
            list(self._findings(standings)),
            [
                *self._warnings,
                *(f"Check failed: {each}" for each in self.gate_failures[:_NAMED_AT_MOST]),
            ],
            notes=[*self._absences(), *self._all_notes],
        )

    def _findings(self, standings: Sequence[Standing]) -> Iterator[Text]:
        firsts = {n: e.runs[0].name for n, e in self.items() if e.runs and self._is_compared(n)}
        baselines = list(dict.fromkeys(firsts.values()))
        compared = [s for s in standings if s.system != firsts.get(s.testset, s.system)]
        if not compared:
            return
        baseline = baselines[0] if len(baselines) == 1 else "the baseline"
        worse = [each for each in compared if each.worse]
        losers = list(dict.fromkeys(each.system for each in worse))
        tested = len({each.testset for each in compared})
        sets = f"{len({each.testset for each in worse}):,} of {counted(tested, 'test set')}"
        if losers:
            verb = "does" if len(losers) == 1 else "do"
            yield f"{in_prose(losers, most=3)} {verb} worse than {baseline} on {sets}."
        else:
            where = (
                "any test set" if tested == len(self) else f"{tested:,} of {len(self):,} test sets"
            )
            yield f"No system does significantly worse than {baseline} on {where}."
        if left := [name for name in self if name not in {each.testset for each in compared}]:
            yield f"Nothing was compared on {in_prose(left, most=_NAMED_AT_MOST)}."
        yield (
            f"The tests allow for {counted(len(compared), 'comparison')} with the baseline. "
            "They are of scores and errors: each test set's verdict says what people might think."
        )
        for system in dict.fromkeys(each.system for each in compared):
            own = [each for each in compared if each.system == system]
            behind: list[Text] = [
                [_link(e.testset), f" ({', '.join(e.worse)})"] for e in own if e.worse
            ]
            ahead = sum(bool(each.better) and not each.worse for each in own)
            counts = (
                f"{system} is ahead by some measure on {ahead:,} of {len(own):,}, and behind on "
            )
            yield [counts, joined(behind, ", ") or "none", "."]

    def _absences(self) -> Iterator[str]:
        for system in dict.fromkeys(name for each in self.absent.values() for name in each):
            names = [name for name in self if system in self.absent.get(name, ())]
            if names:
                yield f"{system} has no outputs for {in_prose(names, most=_NAMED_AT_MOST)}."


def _slips(evaluation: Evaluation) -> list[str]:
    ranking = evaluation.ranking
    return [each.message for each in ranking.scores.misalignments] if ranking else []


def _by_test_sets(said: Mapping[str, Sequence[str]]) -> list[str]:
    """What several test sets say alike is said once."""
    names: dict[str, list[str]] = {}
    for name, texts in said.items():
        for text in dict.fromkeys(texts):
            names.setdefault(text, []).append(name)
    return [f"{in_prose(own, most=_NAMED_AT_MOST)}: {text}" for text, own in names.items()]


def _standings(name: str, evaluation: Evaluation, is_compared: bool) -> Iterator[Standing]:
    ranking, checks = evaluation.ranking, evaluation.results.get("checks")
    rates, changes = (checks.error_rates(), checks.error_changes()) if checks else ({}, {})
    scores = {each.name: each.scores for each in ranking.scores.systems} if ranking else {}
    for run in evaluation.runs:
        own = scores.get(run.name, {})
        lead = own[ranking.lead] if ranking else None
        gains = {metric_label(m): s.gain for m, s in own.items() if s.significant}
        gains |= changes.get(run.name, {})
        gains, change = (gains, lead) if is_compared else ({}, None)
        yield Standing(
            name,
            run.name,
            ranking and ranking.lead,
            lead and lead.value,
            change and change.gain,
            change and change.p_adjusted,
            rates.get(run.name),
            [measure for measure, gain in gains.items() if gain > 0],
            [measure for measure, gain in gains.items() if gain < 0],
        )


def _report(name: str) -> str:
    return f"{quote(name)}/report.html"


def _link(name: str) -> Link:
    return Link(name, _report(name))


def _score(standing: Standing) -> Text | Cell:
    if standing.metric is None or standing.value is None:
        return "-"
    places, label = decimals_for(standing.metric, [standing.value]), metric_label(standing.metric)
    hint = f"{standing.gain or 0:+.{places}f}; adjusted {p_clause(standing.p_adjusted or 0)}"
    figure = f"{standing.value:.{places - 1}f}"
    hint = "" if standing.gain is None else hint
    return _marked(standing, figure, hint, label in standing.better, label in standing.worse)


def _errors(standing: Standing) -> Text | Cell:
    if standing.errors_per_1000 is None:
        return "-"
    fewer, more = (
        [m for m in each if m.endswith("errors")] for each in (standing.better, standing.worse)
    )
    figure = f"{standing.errors_per_1000:,.1f}"
    return _marked(standing, figure, ", ".join(more or fewer), bool(fewer), bool(more))


def _marked(standing: Standing, figure: str, hint: str, better: bool, worse: bool) -> Cell:
    link = Link(figure, _report(standing.testset))
    if not (better or worse):
        return Cell(link, hint)
    return Cell(
        [Styled("▼ " if worse else "▲ ", "strong"), link],
        hint,
        -0.8 if worse else 0.6,
        float(figure.replace(",", "")),
    )
