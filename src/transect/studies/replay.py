"""What a budget of judgments would have found in a finished study, beside an even spread."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from transect.cache import cache_directory
from transect.corpus.file_options import PerFile, applies_file_options
from transect.corpus.testset import Segments, TestSet
from transect.corpus.text import PathLike
from transect.errors import InputError
from transect.judging.race import Course
from transect.judging.replaying import Archive, Cell, Outcome
from transect.methods.comparison.score_files import read_segment_ratings
from transect.report.document import Bar, Column, Document, Rows, Section, Table, numbers
from transect.report.numbers import counted
from transect.report.result import Result
from transect.settings import takes_settings
from transect.studies.find_best import metric_hints, require_a_race, require_margin_within
from transect.studies.settings import ReplaySettings
from transect.studies.testset import translate
from transect.systems.opening import SystemLike
from transect.systems.options import SystemOptions
from transect.systems.running import finish_runs


@dataclass(frozen=True)
class Runs:
    """How one way of spending the budget did."""

    picks: Mapping[str, int]
    """The runs that chose each system."""
    regret: float
    """How far the pick is below the best on average, in standard deviations of the means."""
    judgments: float
    """The mean that a run used."""


@dataclass(frozen=True)
class Replay(Runs, Result):
    even: Runs
    winners: Mapping[str, int]
    """The runs that declared each system the winner."""
    means: Mapping[str, float]
    """Over all the ratings, from the best system to the worst."""
    budget: int
    runs: int
    ratings: int
    segments: int

    def rows(self) -> Iterable[Any]:
        return [
            {"system": name, "mean": mean, "picks": self.picks[name], "even": self.even.picks[name]}
            for name, mean in self.means.items()
        ]

    def document(self) -> Document:
        best = next(iter(self.means))
        rows: Rows = [
            [name, f"{mean:.3f}", Bar(self.picks[name]), f"{self.picks[name]:,}", f"{even:,}"]
            for name, mean in self.means.items()
            for even in [self.even.picks[name]]
        ]
        columns = ["System", *numbers("Mean rating"), Column("", from_zero=True)]
        columns += numbers("Runs that pick it", "With an even spread")
        return Document(
            "Replay",
            [Section("picks", "Picks", [Table(columns, rows)])],  # type: ignore[arg-type]
            f"{counted(self.ratings, 'rating')} of {counted(self.segments, 'segment')}",
            findings=[
                f"With {self.budget:,} judgments, {self.picks[best]:,} of "
                f"{counted(self.runs, 'run')} pick {best}, people's best. "
                f"With an even spread, {self.even.picks[best]:,} do.",
                f"The pick is on average {self.regret:.2f} standard deviations of the systems' "
                f"means below the best, and {self.even.regret:.2f} with an even spread.",
                f"A run used {self.judgments:,.0f} judgments on average, and "
                f"{self.even.judgments:,.0f} with an even spread. "
                f"Runs that could declare a winner: {sum(self.winners.values()):,}.",
            ],
        )


@applies_file_options
@takes_settings(ReplaySettings)
def replay(
    ratings: PathLike,
    test_set: TestSet,
    systems: Iterable[SystemLike] | Mapping[str, SystemLike] = (),
    *,
    options: SystemOptions | None = None,
    encoding: PerFile = None,
    sheet: PerFile = None,
    **settings: Any,
) -> Replay:
    """Run `find_best`'s allocation many times on finished ratings, paying for each one seen.

    `ratings` is any file that `segment_scores` takes. It may have several rows for an output.
    """
    chosen = ReplaySettings(**settings)
    options = options or SystemOptions()
    test_set, translated = translate(test_set, systems, options, cache_directory("outputs"))
    outputs = {run.name: run.outputs for run in translated}
    study = FinishedStudy(ratings, test_set, outputs, chosen)
    adaptive = study.run(chosen.budget)
    winners = Counter(run.pick for run in adaptive if len(run.shortlist) == 1)
    finish_runs(translated)
    names, means = study.names, study.means
    return Replay(
        **vars(study.summary(adaptive)),
        even=study.summary(study.run(chosen.budget, evenly=True)),
        winners={name: winners[n] for n, name in enumerate(names)},
        means={names[n]: study.sign * float(means[n]) for n in np.argsort(-means, kind="stable")},
        budget=chosen.budget,
        runs=chosen.runs,
        ratings=study.ratings,
        segments=study.segments,
    )


class FinishedStudy:
    """The segments that are rated for every system, ready to be raced over."""

    def __init__(
        self,
        ratings: PathLike,
        test_set: TestSet,
        outputs: Mapping[str, Segments],
        settings: ReplaySettings,
    ) -> None:
        self.names = names = list(outputs)
        rated, kind = read_segment_ratings(ratings, names, test_set)
        self.sign = -1 if settings.lower_is_better or kind == "penalties" else 1
        rows = [row for row in range(len(test_set)) if all(rated[name][row] for name in names)]
        if not rows:
            raise InputError(ratings, "has no segment that is rated for every system.")
        raters: dict[str | int, int] = {}

        def cell(given: Sequence[tuple[str, float]]) -> Cell:
            """Ratings with no name are told apart by their order."""
            return [
                (raters.setdefault(name or order, len(raters)), self.sign * score)
                for order, (name, score) in enumerate(given)
            ]

        cells = [[cell(rated[name][row]) for name in names] for row in rows]
        texts = ([outputs[name][row].strip() for name in names] for row in rows)
        translations = [list(map(row.index, row)) for row in texts]
        costs = [count for row in translations if (count := len(set(row))) > 1]
        require_a_race(len(names), costs, settings.budget)
        values = [value for row in cells for each in row for _, value in each]
        span = float(np.ptp(values)) or 1.0
        require_margin_within(settings.margin, span)
        passes = np.array([min(map(len, row)) for row in cells])
        self._course = Course(
            *(np.array(translations), np.ones_like(passes), passes, settings.budget, span),
            *(metric_hints(test_set, outputs), settings.margin),
        )
        self._archive = Archive(cells)
        self._seeds = [(settings.seed, run) for run in range(settings.runs)]
        self.means = np.mean([[fmean(x for _, x in each) for each in row] for row in cells], axis=0)
        self.ratings, self.segments = len(values), len(rows)

    def run(self, budget: int, evenly: bool = False) -> list[Outcome]:
        course = replace(self._course, budget=budget, evenly=evenly)
        return [self._archive.run(course, seed) for seed in self._seeds]

    def summary(self, outcomes: Sequence[Outcome]) -> Runs:
        picks, means = [outcome.pick for outcome in outcomes], self.means
        return Runs(
            {name: picks.count(n) for n, name in enumerate(self.names)},
            float((means.max() - means[picks]).mean() / (means.std() or 1)),
            fmean(outcome.judgments for outcome in outcomes),
        )
