"""The options of `blame`, `blame_since`, `growth` and `forecast_growth`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from transect.corpus.text import read_segments
from transect.errors import InputError, TransectError
from transect.settings import Direction, Jobs, Option, Seed, Settings, Sources, Tokenize

if TYPE_CHECKING:
    from transect.metrics.catalogue import MetricLike

DEFAULT_METRIC = "nist"


def _read_list(*paths: str) -> list[str]:
    items = [line.strip() for path in paths for line in read_segments(path) if line.strip()]
    if not items:
        raise InputError(paths[0], "lists nothing.")
    return items


@dataclass(frozen=True)
class PairSettings(Settings):
    """Where a pair's rules are, and how its output is scored."""

    sources: Sources = ()
    direction: Direction = None
    prefer: Annotated[
        Sequence[str], Option("Set one of the pair's preferences. Repeatable.", "NAME")
    ] = ()
    metric: Annotated[
        "MetricLike | None",
        Option("nist (the default), bleu, chrf or any other metric.", "NAME", "--metric -m"),
    ] = None
    tokenize: Tokenize = None


@dataclass(frozen=True)
class RuleSettings(PairSettings):
    """Which of a pair's rules are switched."""

    kinds: Annotated[
        Sequence[str],
        Option("Only rules of this kind or level, such as transfer. Repeatable.", "KIND", "--kind"),
    ] = ()
    monolingual: Annotated[bool, Option("Also the monolingual dictionaries' entries.")] = False
    jobs: Jobs = 1


@dataclass(frozen=True)
class BlameSettings(RuleSettings):
    false_discovery_rate: Annotated[
        float,
        Option("False discovery rate of the harmful rules.", "RATE", "--fdr", above=0, below=1),
    ] = 0.05
    pair_translations: Annotated[
        int, Option("Translations to spend on finding interactions.", "N", least=0)
    ] = 5000
    remedies: Annotated[
        int, Option("Problems for which edits are tried and priced.", "N", least=0)
    ] = 25


@dataclass(frozen=True)
class ForecastSettings(Settings):
    """What the user wants to know of the future."""

    hold_out: Annotated[
        int | None,
        Option("Last steps, to check the forecast. Default: 18; 0 for given points.", "N", least=0),
    ] = None
    more_rules: Annotated[
        Sequence[float],
        Option("Forecast what this many more rules buy. Repeatable.", "RULES", "--more", least=0),
    ] = ()
    target: Annotated[float | None, Option("Say what it takes to reach this score.", "SCORE")] = (
        None
    )
    cost_per_rule: Annotated[
        float | None, Option("For a target, in any currency.", "MONEY", least=0)
    ] = None
    minutes_per_rule: Annotated[
        float | None, Option("For a target. A day has 8 hours.", "N", least=0)
    ] = None
    level: Annotated[float, Option("Level of the bands.", "SHARE", above=0, below=1)] = 0.99

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.target is None and (self.cost_per_rule, self.minutes_per_rule) != (None, None):
            raise TransectError("a cost or time for each rule needs a score: give `target`.")


@dataclass(frozen=True)
class GrowthSettings(RuleSettings):
    """Which rules are there from the start, and how the others are added."""

    steps: Annotated[int | None, Option("Steps to fit the line on. Default: 66.", "N", least=2)] = (
        None
    )
    order: Annotated[
        Literal["history", "frequency", "random"] | None,
        Option("Default: history if git has it, else frequency."),
    ] = None
    frequency_text: Annotated[
        Sequence[str] | None,
        Option(
            "Source text, other than the test set, to count rules on.", "FILE", parse=read_segments
        ),
    ] = None
    orders: Annotated[
        int | None,
        Option("Random orders to compare with. Default: 0, or 1 for a report.", "N", least=0),
    ] = None
    basic: Annotated[
        Collection[str] | None,
        Option("The ids of the basic rules; in a file, one a line.", "FILE", parse=_read_list),
    ] = None
    basic_words: Annotated[
        Collection[str],
        Option(
            "Words whose rules are basic too; in a file, one a line.",
            "FILE",
            parse=lambda paths: _read_list(*paths),
        ),
    ] = ()
    basic_mark: Annotated[
        str | None, Option("The basic rules are those that hold this text.", "TEXT")
    ] = None
    seed: Seed = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.frequency_text is not None and self.order not in (None, "frequency"):
            raise TransectError(f"`frequency_text` is of no use in {self.order} order.")
