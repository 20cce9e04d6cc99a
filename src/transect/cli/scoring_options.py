"""The options that `score` and `evaluate` share."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from transect.cli.options import (
    CHECK_FAILED,
    Jobs,
    Langs,
    References,
    Scheduler,
    Seed,
    Source,
    Tokenize,
    valued,
)
from transect.corpus.file_options import current_file_options
from transect.errors import TransectError

if TYPE_CHECKING:
    from transect.corpus.formats import Reading
    from transect.corpus.testset import TestSet


class Test(StrEnum):
    bootstrap = "bootstrap"
    randomisation = "randomisation"


class Unit(StrEnum):
    documents = "documents"
    segments = "segments"


FailBelow = Annotated[
    list[str] | None,
    valued("--fail-below", "METRIC=VALUE", "Exit with 1 if a system scores worse. Repeatable."),
]
FailIfWorse = Annotated[
    bool,
    typer.Option(
        "--fail-if-worse", help="Exit with 1 if a system is significantly worse than the first."
    ),
]


@dataclass(frozen=True)
class TestFiles:
    """The files that make up a test set."""

    source: Source = None
    reference: References = None
    testset: Annotated[
        str | None,
        valued("--testset", "FILE", "A test set as TSV, CSV, XLSX, JSON Lines, XML, SGML or TMX."),
    ] = None
    documents: Annotated[
        str | None, valued("--documents", "FILE", "Each segment's document, one a line.")
    ] = None
    domains: Annotated[
        str | None, valued("--domains", "FILE", "Each segment's domain, one a line.")
    ] = None
    columns: Annotated[
        str | None,
        valued("--columns", "LIST", "As source=English,reference=German, or source,reference,-."),
    ] = None
    langs: Langs = None

    @property
    def arguments(self) -> list[str]:
        """The words that name this test set to another command. Empty if none was given."""
        named = [("--testset", self.testset), ("-s", self.source)]
        named += [("-r", reference) for reference in self.reference or ()]
        if not any(value for _, value in named):
            return []
        named += [("--documents", self.documents), ("--columns", self.columns)]
        words = [word for flag, value in named if value for word in (flag, value)]
        return [*words, *current_file_options().arguments]

    @property
    def reading(self) -> "Reading":
        from transect.corpus.formats import Reading
        from transect.language.codes import parse_langs

        return Reading(
            languages=parse_langs(self.langs) if self.langs else None, columns=self.columns
        )

    def load(self) -> "TestSet":
        from transect.corpus.formats import load_test_set

        return load_test_set(
            self.testset,
            source=self.source,
            references=self.reference or (),
            documents=self.documents,
            domains=self.domains,
            reading=self.reading,
        )


def scoring_settings(
    metrics: Annotated[
        list[str] | None,
        typer.Option(
            "--metrics",
            "-m",
            metavar="LIST",
            help="Any of bleu, chrf, chrf++, ter and nist.  [default: bleu,chrf]",
        ),
    ] = None,
    tokenize: Tokenize = None,
    segment_scores: Annotated[
        list[str] | None,
        valued("--segment-scores", "[NAME=]FILE", "Scores made elsewhere. Repeatable."),
    ] = None,
    lower_is_better: Annotated[
        list[str] | None, valued("--lower-is-better", "NAME", "For those that count errors.")
    ] = None,
    test: Annotated[Test, typer.Option(help="The paired test.")] = Test.bootstrap,
    resample: Annotated[Unit, typer.Option(help="What is drawn whole.")] = Unit.documents,
    resamples: Annotated[
        int | None, typer.Option(min=1, help="At least this many. Never under 1,000.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> dict[str, Any]:
    """The fields of `Scoring`."""
    files = dict(map(_named_file, segment_scores or ()))
    if len(files) < len(segment_scores or ()):
        raise TransectError("two --segment-scores have one name. Write them as NAME=FILE.")
    return {
        **({"metrics": metrics} if metrics else {}),
        "tokenize": tokenize,
        "segment_scores": files,
        "lower_is_better": lower_is_better or (),
        "test": test.value,
        "resample": resample.value,
        "resamples": resamples,
        "seed": seed,
        "jobs": jobs,
    }


def _named_file(argument: str) -> tuple[str, str]:
    name, equals, path = argument.partition("=")
    return (
        (name, path) if equals and not Path(argument).exists() else (Path(argument).stem, argument)
    )


def exit_if_failed(failures: Sequence[str]) -> None:
    for failure in failures:
        print(f"check failed: {failure}", file=sys.stderr)
    if failures:
        raise typer.Exit(CHECK_FAILED)
