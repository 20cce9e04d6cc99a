"""The options of `find_structures`, `build_structure_database` and `run_coverage`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from transect.settings import Database, Jobs, ModelJudge, Option, Seed, Settings, count_or_names

ParserName = Annotated[
    str | None,
    Option("A spaCy pipeline's name or folder, in place of the language's own.", "MODEL"),
]


@dataclass(frozen=True)
class StructureSettings(Settings):
    level: Annotated[
        Literal["clause", "sentence", "features"] | None,
        Option("How much detail. Default: the database's, or else clause."),
    ] = None
    parser: ParserName = None


@dataclass(frozen=True)
class CorpusSettings(StructureSettings):
    running_text: Annotated[bool, Option("Split the text into sentences, whatever its lines.")] = (
        False
    )
    jobs: Jobs = 1


@dataclass(frozen=True)
class CoverageSettings(StructureSettings):
    db: Database = None
    budget: Annotated[
        int | None, Option("Outputs to judge in all. Default: every one.", "N", least=1)
    ] = None
    judges: Annotated[
        int | Sequence[str],
        Option("How many share the work, or their names.", "N|NAMES", parse=count_or_names),
    ] = 1
    per_task: Annotated[int, Option("Judges for each output.", "N", least=1)] = 1
    judge: ModelJudge = None
    model_budget: Annotated[int, Option("Tasks for the model judge.", "N", least=1)] = 1000
    per_structure: Annotated[
        int | None, Option("Test sentences. Default: by its weight.", "N", least=1)
    ] = None
    words: Annotated[int, Option("A database's words to try on a black box.", "N", least=1)] = 3000
    seed: Seed = 0
