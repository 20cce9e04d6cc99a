"""What an evaluation finds, and its first step: running the systems and comparing them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from transect.corpus.testset import Segments, TestSet
from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.methods.comparison.breakdown import Breakdown, break_down
from transect.methods.comparison.chosen_metrics import find_metric
from transect.methods.comparison.gates import Gates
from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.scoring import Scorer, Scores, Scoring
from transect.metrics.base import Statistics
from transect.metrics.chrf import Chrf
from transect.result import Result
from transect.systems.protocol import System
from transect.systems.results import SystemRun
from transect.systems.running import run_on_test_set
from transect.systems.screening import Screen

if TYPE_CHECKING:
    from transect.methods.coverage.study import Coverage
    from transect.methods.rulebase.blame import Blame
    from transect.methods.suites.results import SuiteResult

# These count n-grams that one segment may well lack, so they say little about it.
_CORPUS_METRICS = ("bleu", "nist")


@dataclass(frozen=True)
class Problem:
    """Outputs of one system that are not translations at all."""

    system: str
    kind: str
    """`refused`, `cut off`, `failed`, `empty`, `untranslated` or `wrong script`."""
    segments: Sequence[int]
    """Counted from 1."""
    detail: str = ""


@dataclass(frozen=True)
class Ranking:
    scores: Scores
    lead: str
    """The metric that ranks the systems."""
    breakdown: Breakdown = field(repr=False)
    segment_scores: Mapping[str, Statistics] = field(repr=False)
    """For each metric that suits single segments, the scores by segment and system."""


@dataclass(frozen=True)
class Arguments:
    """How the inputs are named on a command line, for suggesting further commands."""

    test_set: Sequence[str] = ("-s", "SOURCE", "-r", "REFERENCE")
    systems: Mapping[str, str] = field(default_factory=dict)
    """The value of `--system`, by name. Those in the test set's own file have none."""
    compiled: Sequence[str] = ()
    """The pairs whose sources were not given."""
    pair_options: Sequence[str] = ()
    suite: str | None = None
    suite_outputs: tuple[str, Sequence[str]] | None = None
    """The file, and the systems in it."""
    db: str | None = None


@dataclass(frozen=True)
class Evaluation(Result):
    """A method's result is None, or empty, where the inputs did not allow it."""

    test_set: TestSet
    runs: Sequence[SystemRun]
    problems: Sequence[Problem]
    ranking: Ranking | None
    gate_failures: Sequence[str] = ()
    suite: "SuiteResult | None" = None
    coverage: "Coverage | None" = None
    blame: "Mapping[str, Blame]" = field(default_factory=dict, repr=False)
    """For each pair whose rules can be seen."""
    unknown_words: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    """For each pair, commonest first."""
    notes: Sequence[str] = ()
    arguments: Arguments = field(default_factory=Arguments, repr=False)

    @property
    def scores(self) -> Scores:
        if self.ranking is None:
            raise TransectError("there are no scores, since the test set has no references.")
        return self.ranking.scores

    @property
    def best_first(self) -> list[str]:
        if self.ranking is None:
            return [run.name for run in self.runs]
        return [system.name for system in self.scores.ranking(self.ranking.lead)]


def run_and_rank(
    test_set: TestSet,
    systems: Sequence[System],
    scoring: Scoring,
    *,
    rank_by: str | None = None,
    fail_below: Sequence[str] = (),
    fail_if_worse: bool = False,
    folder: PathLike | None = None,
) -> Evaluation:
    """The runs are left unfinished. Bad settings show before any system is paid."""
    names = [system.name for system in systems]
    scorer = Scorer(test_set, names, scoring)
    lead = find_metric(rank_by or _best_guide(scorer), scorer.metrics, "--rank-by")
    gates = Gates.parse(fail_below, fail_if_worse, list(scorer.metrics), len(systems))
    evaluation = run_unranked(test_set, systems, folder)
    outputs = {run.name: run.outputs for run in evaluation.runs}
    measurements = {each.name: each for each in scorer.measurements(outputs)}
    scores = scorer.compare(names, measurements.values())
    ranking = Ranking(
        scores,
        lead,
        break_down(scorer, outputs, measurements[lead]),
        _segment_scores(scorer, outputs, measurements, lead),
    )
    return replace(
        evaluation, ranking=ranking, gate_failures=gates.failures(scores), notes=scores.notes
    )


def run_unranked(
    test_set: TestSet, systems: Sequence[System], folder: PathLike | None = None
) -> Evaluation:
    runs = run_on_test_set(systems, test_set, folder)
    return Evaluation(test_set, runs, list(_problems(test_set, runs)), None)


def _best_guide(scorer: Scorer) -> str:
    """People's ratings and learned metrics agree with readers best, and chrF next."""
    kinds = ("people", "learned", "other")
    chosen = [name for kind in kinds for name, m in scorer.metrics.items() if m.kind == kind]
    preferred = [*chosen, "chrf", "chrf++", *scorer.metrics]
    return next(metric for metric in preferred if metric in scorer.metrics)


def _problems(test_set: TestSet, runs: Sequence[SystemRun]) -> Iterator[Problem]:
    screen = Screen(test_set.sources, list(test_set.references.values()), test_set.target_language)
    for run in runs:
        for kind in dict.fromkeys(failure.kind for failure in run.failures):
            failures = [failure for failure in run.failures if failure.kind == kind]
            yield Problem(run.name, kind, [f.segment + 1 for f in failures], failures[0].detail)
        failed = {failure.segment for failure in run.failures}
        found = screen.check(run.outputs)
        kinds = ("empty", "untranslated", "wrong script")
        for name, positions in zip(
            kinds, (found.empty, found.untranslated, found.wrong_script), strict=True
        ):
            if numbers := [position + 1 for position in positions if position not in failed]:
                yield Problem(run.name, name, numbers)


def _segment_scores(
    scorer: Scorer,
    outputs: Mapping[str, Segments],
    measurements: Mapping[str, Measurement],
    lead: str,
) -> dict[str, Statistics]:
    names = dict.fromkeys(name for name in (lead, *measurements) if name not in _CORPUS_METRICS)
    suitable = [measurements[name] for name in names] or [scorer.measurement(Chrf(), outputs)]
    by_metric = {each.name: each.score(each.rows) for each in suitable}
    for values in by_metric.values():
        values[scorer.left_out] = float("nan")
    return by_metric
