"""The options of the functions that build, check, train and improve a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from transect.corpus.text import PathLike
from transect.errors import InputError, TransectError
from transect.settings import Direction, Jobs, Langs, Option, Seed, Settings, Sources

if TYPE_CHECKING:
    from transect.metrics.catalogue import MetricLike


@dataclass(frozen=True)
class SourceSettings(Settings):
    sources: Sources = ()

    @property
    def folders(self) -> list[Path]:
        folders = [Path(each) for each in self.sources]
        for folder in folders:
            if not folder.is_dir():
                raise InputError(folder, "there is no such folder of sources.")
        return folders


@dataclass(frozen=True)
class CrossSettings(SourceSettings):
    model: Annotated[
        PathLike | None, Option("A dixtools cross model, to override tags.", "FILE")
    ] = None


@dataclass(frozen=True)
class MergeSettings(SourceSettings):
    langs: Langs = None
    only_missing: Annotated[bool, Option("Keep every translation that the dictionary has.")] = False


@dataclass(frozen=True)
class PairSettings(SourceSettings):
    direction: Direction = None


@dataclass(frozen=True)
class PairCheckSettings(PairSettings):
    testvoc: Annotated[
        bool, Option("Try every form of every word, not one word of each kind. Slower.")
    ] = False


@dataclass(frozen=True)
class TaggerSettings(PairSettings):
    tagged: Annotated[
        PathLike | None, Option("Text with words as in ^dogs/dog<n><pl>$.", "FILE")
    ] = None
    untagged: Annotated[
        PathLike | None, Option("The tagged text with all its analyses.", "FILE")
    ] = None
    text: Annotated[
        Sequence[PathLike], Option("Raw text, plain or analysed. Repeatable.", "FILE")
    ] = ()
    words: Annotated[
        Sequence[PathLike], Option("Further words whose ambiguities the model should list.", "FILE")
    ] = ()
    test: Annotated[
        PathLike | None, Option("Other tagged text, to measure accuracy on.", "FILE")
    ] = None
    pair: Annotated[
        PathLike | None,
        Option("Whose analyser to use. The default is the TSX file's folder.", "PAIR"),
    ] = None
    iterations: Annotated[int, Option("Passes over raw text.", "N", least=0)] = 8

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tagged is None and (self.untagged is not None or not self.text):
            raise TransectError("give tagged text with `tagged`, or raw text with `text`.")


@dataclass(frozen=True)
class LearningSettings(PairSettings):
    dictionaries: Annotated[
        Sequence[PathLike],
        Option("Two columns, or ECDICT's CSV or JSON. Repeatable.", "FILE", "--dictionary"),
    ] = ()
    columns: Annotated[str | None, Option("A corpus's columns, as reference,source,-.", "LIST")] = (
        None
    )
    metric: Annotated[
        "MetricLike | None",
        Option("Judges the rules. Default: a mean of BLEU and chrF.", "NAME", "--metric -m"),
    ] = None
    rounds: Annotated[int | None, Option("Of finding and fixing errors.", "N", least=1)] = None
    most_words: Annotated[int, Option("Of the dictionaries, commonest first.", "N", least=1)] = (
        100_000
    )
    seed: Seed = 0
    jobs: Jobs = 1
