"""How well each metric follows people's ratings of the same outputs."""

from itertools import combinations

import numpy as np

from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.verdict import MetricAgreement
from transect.stats import resampling
from transect.stats.estimate import Estimate


def metric_agreement(
    comparison: Comparison, people: Measurement, metric: Measurement
) -> MetricAgreement:
    both = zip(comparison.pairs[people.name], comparison.pairs[metric.name], strict=True)
    pairs = [
        (rated.significant, rated.gain * scored.gain > 0) for rated, scored in both if rated.gain
    ]
    clear = [agrees for is_clear, agrees in pairs if is_clear]
    return MetricAgreement(
        metric.name,
        len(pairs),
        sum(agrees for _, agrees in pairs),
        len(clear),
        sum(clear),
        _within_segments(people, metric, comparison.resampling.seed),
        comparison.ranking(metric.name)[0].scores[people.name].rank == 1,
    )


def _within_segments(people: Measurement, metric: Measurement, seed: int) -> Estimate | None:
    ratings, scores = people.segment_merits().T, metric.segment_merits().T
    rows = np.zeros((len(people.rows), 2))
    for one, other in combinations(range(len(ratings)), 2):
        preferred = np.sign(ratings[one] - ratings[other])
        agreement = preferred * np.sign(scores[one] - scores[other])
        counts = (preferred != 0) & ~np.isnan(agreement)
        rows[:, 0] += np.where(counts, (1 + agreement) / 2, 0)
        rows[:, 1] += counts
    rows = rows[rows[:, 1] > 0]
    if len(rows) < 2:
        return None
    counts_drawn = resampling.bootstrap_counts(len(rows), resampling.FEWEST_RESAMPLES, seed)
    [drawn] = resampling.weighted_totals(counts_drawn, [rows])
    interval = resampling.percentile_interval(drawn[:, 0] / drawn[:, 1], len(rows))
    return Estimate(float(rows[:, 0].sum() / rows[:, 1].sum()), *interval)
