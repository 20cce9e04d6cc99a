"""How outputs are scored and compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from transect.errors import TransectError
from transect.settings import FailIfWorse, Jobs, Option, Seed, Settings, Tokenize


def _named_files(arguments: Sequence[str]) -> dict[str, str]:
    files = {}
    for argument in arguments:
        name, equals, path = argument.partition("=")
        if not equals or Path(argument).exists():
            name, path = Path(argument).stem, argument
        if name in files:
            raise TransectError("two `segment_scores` have one name. Write them as NAME=FILE.")
        files[name] = path
    return files


@dataclass(frozen=True)
class Scoring(Settings):
    """In Python, a metric may also be a `Metric` or a function, and scores may be lists."""

    metrics: Annotated[
        Sequence[Any],
        Option(
            "Any of bleu, chrf, chrf++, ter, nist, comet[:ID_OR_DIR] and judge:URL#MODEL.",
            "LIST",
            "--metrics -m",
        ),
    ] = ("bleu", "chrf")
    tokenize: Tokenize = None
    segment_scores: Annotated[
        Mapping[str, Any],
        Option("Scores made elsewhere. Repeatable.", "[NAME=]FILE", parse=_named_files),
    ] = field(default_factory=dict)
    lower_is_better: Annotated[Sequence[str], Option("For scores that count errors.", "NAME")] = ()
    test: Annotated[Literal["bootstrap", "randomisation"], Option("The paired test.")] = "bootstrap"
    resample: Annotated[Literal["documents", "segments"], Option("What is drawn whole.")] = (
        "documents"
    )
    resamples: Annotated[
        int | None, Option("At least this many. Never under 1,000.", "N", least=1)
    ] = None
    fail_below: Annotated[
        Sequence[str], Option("Fail if a system scores worse. Repeatable.", "METRIC=VALUE")
    ] = ()
    fail_if_worse: FailIfWorse = False
    seed: Seed = 0
    jobs: Jobs = 1


@dataclass(frozen=True)
class RankingSettings(Scoring):
    rank_by: Annotated[
        str | None,
        Option("By default people's scores, then a learned metric, then chrF.", "METRIC"),
    ] = None
