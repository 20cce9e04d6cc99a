"""The options of `run_suite` and `sample_suite`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from transect.corpus.text import PathLike
from transect.settings import Database, ModelJudge, Option, Seed, Settings

Outputs = Mapping[str, Sequence[str | None]]
"""By system, in the suite's order, with None where it gave none."""

FEWEST_ITEMS = 20


@dataclass(frozen=True)
class SampleSettings(Settings):
    outputs: Annotated[
        PathLike | Outputs | None, Option("Outputs by item id: JSON Lines or a table.", "FILE")
    ] = None
    db: Database = None
    seed: Seed = 0


@dataclass(frozen=True)
class SuiteSettings(SampleSettings):
    judge: ModelJudge = None
    weights: Annotated[
        PathLike | Mapping[str, float] | None, Option("Phenomena and their frequencies.", "TABLE")
    ] = None
    fewest_items: Annotated[
        int, Option("Decided items that a paired test needs.", "N", "--min-items", least=1)
    ] = FEWEST_ITEMS
