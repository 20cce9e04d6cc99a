"""Correlate gap-filling success with automatic metrics and people's ratings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from transect.corpus.tables import read_table
from transect.corpus.text import PathLike
from transect.judging.agreement import mid_ranks
from transect.methods.gisting.answers import Answers
from transect.methods.gisting.crossed import Codes, Floats
from transect.methods.gisting.outcomes import EXACT, Outcomes, number
from transect.stats.resampling import (
    FEWEST_RESAMPLES,
    bootstrap_counts,
    percentile_interval,
    weighted_totals,
)

Output = tuple[str, str]
"""A sentence and a system."""
Ratings = Mapping[Output, float]

METRICS = ("chrf", "bleu", "ter")
_FEWEST_SENTENCES = 5
_FEWEST_SYSTEMS = 3


@dataclass(frozen=True)
class Correlation:
    """With exact success under the hint `mt`."""

    measure: str
    outputs: int
    spearman: float
    """Over outputs. The interval comes from resampling sentences."""
    low: float
    high: float
    system_pearson: float
    """Over systems, where there are three or more."""


def read_ratings(path: PathLike) -> dict[Output, float]:
    """The mean for each output, from columns `problem` (or `segment`), `system` and `score`."""
    aliases = {"segment": "problem", "sentence": "problem", "rating": "score"}
    table = read_table(path, ("problem", "score"), aliases=aliases, exported=True)
    scores: dict[Output, list[float]] = {}
    for row in table.rows:
        output = row["problem"].strip(), row["system"].strip()
        scores.setdefault(output, []).append(row.number("score"))
    return {output: sum(each) / len(each) for output, each in scores.items()}


def correlations(
    outcomes: Outcomes,
    answers: Answers,
    ratings: Mapping[str, Ratings],
    language: str | None = None,
    seed: int = 0,
) -> list[Correlation]:
    chosen = outcomes.where("mt")
    if not chosen.any():
        return []
    systems, system_codes = number(condition.system for condition in outcomes.conditions)
    cells = outcomes.sentence * len(systems) + system_codes[outcomes.condition]
    present, gaps, successes = outcomes.totals_by(cells, chosen)
    sentence, system = np.divmod(present, len(systems))
    outputs = [(outcomes.sentences[a], systems[b]) for a, b in zip(sentence, system, strict=True)]

    def correlate(name: str, kept: Sequence[int], scores: Floats, by_system: Floats) -> Correlation:
        right, asked = successes[kept, EXACT], gaps[kept]
        spearman = _spearman(scores, right / asked, sentence[kept], seed)
        system_rates = _sums(right, system[kept]) / _sums(asked, system[kept])
        enough = len(by_system) >= _FEWEST_SYSTEMS
        pearson = _from_moments(_moments(by_system, system_rates).sum(axis=1))
        return Correlation(name, len(kept), *spearman, float(pearson) if enough else math.nan)

    found = []
    kept = [
        n
        for n, output in enumerate(outputs)
        if output in answers.translations and output[0] in answers.references
    ]
    if len(set(sentence[kept])) >= _FEWEST_SENTENCES:
        from transect.metrics.catalogue import prepare_metric

        references = [answers.references[outputs[n][0]] for n in kept]
        translations = [answers.translations[outputs[n]] for n in kept]
        for name in METRICS:
            metric = prepare_metric(name, [references], language=language)
            rows = metric.statistics(translations)
            by_system = metric.score(_sums(rows, system[kept]))
            found.append(correlate(name, kept, metric.score(rows), by_system))
    for name, rated in ratings.items():
        kept = [n for n, output in enumerate(outputs) if output in rated]
        if len(set(sentence[kept])) >= _FEWEST_SENTENCES:
            scores = np.array([rated[outputs[n]] for n in kept])
            means = _sums(scores, system[kept]) / _sums(np.ones(len(kept)), system[kept])
            found.append(correlate(name, kept, scores, means))
    return found


def _sums(rows: Floats, groups: Codes) -> Floats:
    return np.array([rows[groups == group].sum(axis=0) for group in np.unique(groups)])


def _spearman(x: Floats, y: Floats, sentences: Codes, seed: int) -> tuple[float, float, float]:
    x, y = mid_ranks(x), mid_ranks(y)
    _, sentences = np.unique(sentences, return_inverse=True)
    moments = np.transpose([np.bincount(sentences, each) for each in _moments(x, y)]).astype(float)
    if math.isnan(value := float(_from_moments(moments.sum(axis=0)))):
        return math.nan, math.nan, math.nan
    [drawn] = weighted_totals(bootstrap_counts(len(moments), FEWEST_RESAMPLES, seed), [moments])
    return value, *percentile_interval(_from_moments(drawn.T), len(moments))


def _moments(x: Floats, y: Floats) -> Floats:
    x, y = x - x.mean(), y - y.mean()
    return np.array([np.ones(len(x)), x, y, x * x, y * y, x * y])


def _from_moments(sums: Floats) -> Floats:
    """Pearson's correlation, or NaN where either side is constant."""
    n, x, y, xx, yy, xy = sums
    spread = (xx - x * x / n) * (yy - y * y / n)
    return np.asarray((xy - x * y / n) / np.sqrt(np.where(spread > 1e-12, spread, np.nan)))
