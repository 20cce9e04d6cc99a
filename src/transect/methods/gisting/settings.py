"""The options of `make_gist_study`, `score_gist` and `gist_power`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated

from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.methods.gisting.conditions import parse_densities, parse_hints
from transect.settings import Option, Seed, Settings, count_or_names


@dataclass(frozen=True)
class DesignSettings(Settings):
    hints: Annotated[str | Iterable[str], Option("Any of none, source, mt and both.", "LIST")] = (
        "none,source,mt,both"
    )
    density: Annotated[
        Sequence[str | float], Option("Of content words to blank. Several: 10,20.", "PERCENT")
    ] = ("20",)
    problems: Annotated[int | None, Option("For each informant. Default: 32.", "N", least=1)] = None
    sentences: Annotated[
        int | None, Option("In the study: a multiple of the problems.", "N", least=1)
    ] = None
    seed: Seed = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "hints", parse_hints(self.hints))
        parse_densities(self.density)

    @property
    def densities(self) -> list[float]:
        return parse_densities(self.density)


@dataclass(frozen=True)
class StudySettings(DesignSettings):
    name: Annotated[str | None, Option("The study's name.", "NAME")] = None
    informants: Annotated[
        int | Sequence[str] | None,
        Option(
            "Places behind one open link, or names for private links. Default: 24.",
            "N|NAMES",
            parse=count_or_names,
        ),
    ] = None
    gaps: Annotated[
        str, Option("random, or the hardest to guess by frequency or model:ID_OR_DIR.", "HOW")
    ] = "random"
    non_adjacent: Annotated[bool, Option("Leave a word between any two gaps.")] = False
    parser: Annotated[str | None, Option("A spaCy model of the references' language.", "MODEL")] = (
        None
    )
    analyser: Annotated[str | None, Option("A pair from the references' language.", "PAIR")] = None
    stop_words: Annotated[
        PathLike | Iterable[str] | None, Option("The words never to blank, one a line.", "FILE")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gaps not in ("random", "frequency") and not self.gaps.startswith("model:"):
            raise TransectError(
                f"`gaps` is random, frequency or model:ID_OR_DIR, not {self.gaps!r}."
            )
        if sum(way is not None for way in (self.parser, self.analyser, self.stop_words)) > 1:
            raise TransectError("give only one of `parser`, `analyser` and `stop_words`.")
        if isinstance(self.informants, int) and self.informants < 1:
            raise TransectError(f"`informants` must be 1 or more, not {self.informants}.")

    @property
    def places(self) -> int | None:
        return len(self.informants) if isinstance(self.informants, Sequence) else self.informants


@dataclass(frozen=True)
class PowerSettings(DesignSettings):
    power: Annotated[str | float, Option("How often to find the difference.", "PERCENT")] = "80"
    baseline: Annotated[str | float, Option("The lower of the two rates.", "PERCENT")] = "40"
    systems: Annotated[int, Option("In the study.", "N", least=1)] = 1
    gaps_per_problem: Annotated[float, Option("On average.", "MEAN", least=1, below=61)] = 2.5
    pilot: Annotated[
        PathLike | None, Option("Measure how people vary from these answers.", "ANSWERS")
    ] = None
    runs: Annotated[int, Option("Studies to simulate.", "N", least=1)] = 1000


@dataclass(frozen=True)
class ScoreSettings(Settings):
    synonyms: Annotated[
        PathLike | Iterable[tuple[str, str]] | None,
        Option("With the columns key and synonym.", "TABLE"),
    ] = None
    ratings: Annotated[
        PathLike | None, Option("With the columns problem, system and score.", "TABLE")
    ] = None
    leave_out: Annotated[Sequence[str], Option("An informant. Repeatable.", "NAME")] = ()
    keep_source_readers: Annotated[bool, Option("Count those who read the source too.")] = False
    seed: Seed = 0
