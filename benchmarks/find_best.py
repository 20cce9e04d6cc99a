"""Regret on rated sets, and false winners among equal systems: python -m benchmarks.find_best"""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

import transect
from transect.corpus.text import read_segments
from transect.judging.race import Course, Race
from transect.studies.replay import FinishedStudy
from transect.studies.settings import ReplaySettings

DESIGNED_ON = ("ted21.en-de", "news21.zh-en", "wmt23.en-de", "wmt24.en-hi")
HELD_OUT = ("news21.en-de", "wmt23.zh-en", "wmt24.en-cs")
BUDGETS = (400, 800, 1200)

Study = Callable[[np.random.Generator, tuple[int, int]], np.ndarray]


def _strict_and_lenient(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    judges = rng.integers(3, size=(shape[0], 1))
    levels, spreads = np.array([35, 65, 90])[judges], np.array([25, 15, 5])[judges]
    return np.clip(levels + spreads * rng.normal(size=shape), 0, 100)


def _rare_disasters(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """The first system is 5 points better 15 times in 16, and scores 0 otherwise."""
    scores = np.full(shape, 75.0)
    scores[:, 0] = np.where(rng.random(shape[0]) < 1 / 16, 0, 80)
    return scores


def _yes_or_no(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    return 100.0 * (rng.random(shape) < rng.choice([0.4, 0.8], size=(shape[0], 1)))


NULL_STUDIES: dict[str, Study] = {
    "strict and lenient judges": _strict_and_lenient,
    "rare disasters": _rare_disasters,
    "yes or no": _yes_or_no,
}


def false_winners(study: str, systems: int, budget: int, runs: int) -> float:
    """The share of studies that call any pair at any look, which a false winner would need."""
    rng, ones, called = np.random.default_rng(0), np.ones(budget, dtype=np.intp), 0
    distinct = np.tile(np.arange(systems), (budget, 1))
    for _ in range(runs):
        ratings = NULL_STUDIES[study](rng, distinct.shape)
        race = Race(Course(distinct, ones, ones, budget, 100, rng.normal(size=systems)))
        while not race.beats().any() and (deal := race.deal()):
            is_asked = np.isin(np.arange(systems), deal.systems)
            race.record([deal], np.where(is_asked, ratings[deal.unit], np.nan)[None])
        called += race.beats().any()
    return called / runs


def regrets(folder: Path, runs: int) -> list[float]:
    """Finding the best with the first budget, and an even spread with each."""
    test_set = transect.load_test_set(
        source=folder / "source.txt", references=[folder / "reference.txt"]
    )
    outputs = {path.stem: read_segments(path) for path in sorted((folder / "systems").iterdir())}
    study = FinishedStudy(folder / "human.tsv", test_set, outputs, ReplaySettings(runs=runs))
    spent = [study.run(BUDGETS[0]), *(study.run(budget, evenly=True) for budget in BUDGETS)]
    return [study.summary(outcomes).regret for outcomes in spent]


def main() -> None:
    rated = Path(os.environ["TRANSECT_DATA"], "rated")
    print(f"Regret: finding the best with {BUDGETS[0]}, and an even spread with {BUDGETS}")
    for names in HELD_OUT, DESIGNED_ON:
        rows = {name: regrets(rated / name, 300) for name in names}
        for name, row in (*rows.items(), ("mean", np.mean(list(rows.values()), axis=0))):
            print(f"{name:14}", *(f"{value:.2f}" for value in row), flush=True)
    for study in NULL_STUDIES:
        for systems in 2, 6:
            share = false_winners(study, systems, 400, 300)
            print(f"{study}, {systems} systems: {share:.1%} call a pair", flush=True)


if __name__ == "__main__":
    main()
