"""False leads between equal systems with unequal judges: python -m benchmarks.strictness"""

import numpy as np

from transect.methods.comparison.significance import compare
from transect.stats.rater_effects import Votes, allow_for_raters
from transect.studies.ratings import mean_measurement


def false_leads(rng: np.random.Generator, segments: int, runs: int) -> tuple[float, float]:
    """The share of studies that call a difference, by plain means and by adjusted ones.

    The second judge is 10 points stricter, and rates a quarter of the first system's outputs again.
    """
    cells, bridges = np.arange(2 * segments).reshape(-1, 2), 2 * np.arange(segments // 4)
    task = np.concatenate([cells.ravel(), bridges])
    rater = np.concatenate([cells.ravel() % 2, np.ones_like(bridges)])
    counts = (rater == 1) | ~np.isin(task, bridges)
    called = np.zeros(2)
    for _ in range(runs):
        worth = rng.normal(70, 10, (segments, 1)) + rng.normal(0, 8, cells.shape)
        value = worth.ravel()[task] - 10 * rater + rng.normal(0, 8, len(task))
        table = np.bincount(task, value * counts)[cells]
        adjusted = allow_for_raters(table, cells, Votes(task, rater, value, counts))
        assert adjusted
        for index, scores in enumerate((table, adjusted.table)):
            comparison = compare(["a", "b"], [mean_measurement("m", "", ["a", "b"], scores)])
            called[index] += comparison.pairs["m"][0].significant
    return called[0] / runs, called[1] / runs


if __name__ == "__main__":
    for size in 40, 100:
        plain, adjusted = false_leads(np.random.default_rng(1), size, 2000)
        print(f"{size} segments: plain means {plain:.1%}, adjusted {adjusted:.1%}")
