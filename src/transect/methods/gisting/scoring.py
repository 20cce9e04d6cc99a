"""Score filled gaps by condition, sentence and informant."""

import math
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

from transect.judging.agreement import agreement
from transect.methods.gisting import crossed
from transect.methods.gisting.answers import Answers, Problem
from transect.methods.gisting.conditions import HINTS, TRANSLATED
from transect.methods.gisting.contrasts import Contrast, contrasts
from transect.methods.gisting.correlations import Correlation, Ratings, correlations
from transect.methods.gisting.outcomes import EXACT, Mask, Outcomes, mark
from transect.methods.gisting.synonyms import Synonym
from transect.stats.estimate import Estimate

GUESSABLE_RATE = 0.5
_FEWEST_GUESSES = 3


@dataclass(frozen=True)
class Rate(Estimate):
    sd: float
    """Of the informants' own rates."""


@dataclass(frozen=True)
class ConditionScore:
    hint: str
    system: str | None
    density: float | None
    """Both are None where all are taken together."""
    gaps: int
    exact: int
    with_synonyms: int
    exact_rate: Rate
    with_synonyms_rate: Rate
    problems: int
    informants: int
    median_seconds: float
    alpha: float
    """Krippendorff's, for whether informants succeed on the same gaps."""


@dataclass(frozen=True)
class GuessableSentence:
    problem: str
    gaps: int
    exact: int
    """Both count answers with no hint."""
    keys: Sequence[str]
    reference: str


@dataclass(frozen=True)
class InformantScore:
    """For noticing someone who hurried, or who knows a close language."""

    name: str
    gaps: int
    exact: int
    median_seconds: float
    source_level: str
    languages: str


@dataclass(frozen=True)
class Scores:
    """Of people together, or of one model."""

    model: str | None
    informants: int
    sentences: int
    conditions: Sequence[ConditionScore]
    """The paper's table: one row for each hint."""
    systems: Sequence[ConditionScore]
    """One row for each hint and system, where there are several systems."""
    densities: Sequence[ConditionScore]
    """One row for each hint, system and density, where there are several densities."""
    contrasts: Sequence[Contrast]
    alpha: float
    guessable: Sequence[GuessableSentence]
    correlations: Sequence[Correlation]
    by_informant: Sequence[InformantScore]


def score(
    answers: Answers,
    synonyms: Set[Synonym] = frozenset(),
    ratings: Mapping[str, Ratings] | None = None,
    language: str | None = None,
    seed: int = 0,
) -> list[Scores]:
    """People's scores, if any have answered, and then each model's."""
    groups: dict[str | None, list[Problem]] = {None: []}
    for problem in answers.problems:
        groups.setdefault(problem.informant if problem.by_model else None, []).append(problem)

    def score_group(model: str | None, problems: Sequence[Problem]) -> Scores:
        outcomes = mark(problems, synonyms, answers.systems)
        arms = dict.fromkeys((c.hint, c.system) for c in outcomes.conditions)
        densities = outcomes.densities if len(outcomes.densities) > 1 else []
        return Scores(
            model,
            len(outcomes.informants),
            len(outcomes.sentences),
            [_condition(outcomes, hint) for hint in HINTS if outcomes.where(hint).any()],
            [_condition(outcomes, *arm) for arm in arms if len(outcomes.systems) > 1],
            [_condition(outcomes, *c) for c in outcomes.conditions if c.density in densities],
            [found for density in (None, *densities) for found in contrasts(outcomes, density)],
            _alpha(outcomes, outcomes.where()),
            _guessable(outcomes, problems, answers.references),
            correlations(outcomes, answers, ratings or {}, language, seed),
            [] if model else _informants(outcomes, problems, answers.backgrounds),
        )

    return [score_group(model, problems) for model, problems in groups.items() if problems]


def _condition(
    outcomes: Outcomes, hint: str, system: str | None = None, density: float | None = None
) -> ConditionScore:
    chosen = outcomes.where(hint, system, density)
    _, gaps, successes = outcomes.totals_by(outcomes.informant, chosen)
    rates = successes.sum(axis=0) / gaps.sum()
    spread = (successes / gaps[:, None]).std(axis=0, ddof=1) if len(gaps) > 1 else [math.nan] * 2
    clusters = [codes[chosen] for codes in outcomes.clusters]
    margin = crossed.mean(outcomes.successes[chosen], outcomes.gaps[chosen], clusters).margin[0]
    low, high = np.clip([rates - margin, rates + margin], 0, 1)
    exact, lenient = (Rate(*row) for row in np.transpose([rates, low, high, spread]).tolist())
    right, accepted = map(int, successes.sum(axis=0))
    timed = outcomes.seconds[chosen & ~np.isnan(outcomes.seconds)]
    return ConditionScore(
        hint=hint,
        system=system if hint in TRANSLATED else None,
        density=density,
        gaps=int(gaps.sum()),
        exact=right,
        with_synonyms=accepted,
        exact_rate=exact,
        with_synonyms_rate=lenient,
        problems=int(chosen.sum()),
        informants=len(gaps),
        median_seconds=float(np.median(timed)) if len(timed) else math.nan,
        alpha=_alpha(outcomes, chosen),
    )


def _informants(
    outcomes: Outcomes, problems: Sequence[Problem], backgrounds: Mapping[str, Mapping[str, str]]
) -> list[InformantScore]:
    times: dict[str, list[float]] = defaultdict(list)
    for problem in problems:
        if problem.seconds is not None:
            times[problem.informant].append(problem.seconds)
    _, gaps, successes = outcomes.totals_by(outcomes.informant, outcomes.where())
    found = []
    for name, asked, right in zip(outcomes.informants, gaps, successes[:, EXACT], strict=True):
        said = (backgrounds.get(name, {}).get(key, "") for key in ("source_level", "languages"))
        seconds = statistics.median(times[name] or [math.nan])
        found.append(InformantScore(name, int(asked), int(right), seconds, *said))
    return sorted(found, key=lambda informant: (len(informant.name), informant.name))


def _alpha(outcomes: Outcomes, chosen: Mask) -> float:
    """Only answers to the same gap under the same condition are compared."""
    gaps = chosen[outcomes.gap_problem]
    problems = outcomes.gap_problem[gaps]
    units = outcomes.gap_word[gaps] * len(outcomes.conditions) + outcomes.condition[problems]
    return agreement(units, outcomes.informant[problems], outcomes.gap_exact[gaps], "nominal").alpha


def _guessable(
    outcomes: Outcomes, problems: Sequence[Problem], references: Mapping[str, str]
) -> list[GuessableSentence]:
    """The easiest first."""
    if not (unaided := outcomes.where("none")).any():
        return []
    keys: dict[str, Sequence[str]] = {}
    for problem in problems:
        if len(problem.keys) > len(keys.get(problem.sentence, ())):
            keys[problem.sentence] = problem.keys
    found = [
        GuessableSentence(name, int(gaps), int(right[EXACT]), keys[name], references.get(name, ""))
        for code, gaps, right in zip(*outcomes.totals_by(outcomes.sentence, unaided), strict=True)
        if gaps >= _FEWEST_GUESSES and right[EXACT] >= GUESSABLE_RATE * gaps
        for name in [outcomes.sentences[code]]
    ]
    return sorted(found, key=lambda sentence: -sentence.exact / sentence.gaps)
