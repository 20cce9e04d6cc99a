"""The options of a campaign, for `new_campaign` and `transect judge new`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from transect.corpus.text import PathLike
from transect.errors import TransectError
from transect.settings import Option, Seed, Settings


def _number_or_names(typed: object) -> int | list[str]:
    text = str(typed)
    return int(text) if text.isdecimal() else [name.strip() for name in text.split(",")]


Margin = Annotated[
    float, Option("Stop once no system can be better than the first by this much.", "X", least=0)
]


@dataclass(frozen=True)
class CampaignSettings(Settings):
    name: Annotated[str | None, Option("The campaign's name.", "NAME")] = None
    scale: Annotated[
        str | None,
        Option(
            "yes-no (a suite's default), comprehension, rating (a test set's), rating-spans, "
            "mqm or post-edit.",
            "NAME",
        ),
    ] = None
    find_best: Annotated[
        bool, Option("Spend the judgments on the systems that may still be the best.")
    ] = False
    budget: Annotated[
        int | None, Option("In finding the best: the most judgments to ask for.", "N", least=1)
    ] = None
    margin: Margin = 0.0
    typology: Annotated[
        PathLike | None, Option("For mqm: your own categories and weights.", "TABLE")
    ] = None
    whole_documents: Annotated[bool, Option("Show each document on one page.")] = False
    side_by_side: Annotated[
        int, Option("Show up to this many translations of a source on one page.", "N", least=1)
    ] = 1
    tutorial: Annotated[
        PathLike | None, Option("Tasks with known answers that judges must pass first.", "TABLE")
    ] = None
    question: Annotated[str, Option("For a test set: what to ask.", "TEXT")] = ""
    segments: Annotated[int | None, Option("For a test set: draw this many.", "N", least=1)] = None
    outputs: Annotated[PathLike | None, Option("For a suite: outputs by item id.", "FILE")] = None
    show_reference: Annotated[
        bool | None,
        Option(
            "The default shows it only where the answer is a choice.",
            flags="--show-reference/--hide-reference",
        ),
    ] = None
    judges: Annotated[
        int | Sequence[str],
        Option("How many judges, or their names with commas.", "N|NAMES", parse=_number_or_names),
    ] = 1
    per_task: Annotated[
        int | None, Option("Judges for each task: two, where there are two.", "N", least=1)
    ] = None
    checks: Annotated[int, Option("Attention checks for each judge.", "N", least=0)] = 0
    ask_again: Annotated[bool, Option("Ask even what is already known.")] = False
    open_link: Annotated[
        bool, Option("Print one link for all, as crowd platforms need.", flags="--open")
    ] = False
    seed: Seed = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.find_best and not self.budget:
            raise TransectError("`find_best` needs a `budget`: the most judgments to ask for.")
        if (self.budget or self.margin) and not self.find_best:
            raise TransectError("`budget` and `margin` go with `find_best`.")
        if self.typology and self.scale != "mqm":
            raise TransectError('`typology` goes with `scale="mqm"`.')
        if self.scale == "post-edit" and self.side_by_side > 1:
            raise TransectError(
                "a post-editor could copy from the translation beside it, so `side_by_side` "
                'does not go with `scale="post-edit"`.'
            )


@dataclass(frozen=True)
class ReplaySettings(Settings):
    budget: Annotated[int, Option("The most judgments that a run may use.", "N", least=1)] = 400
    runs: Annotated[int, Option("How often to run the study.", "N", least=1)] = 100
    margin: Margin = 0.0
    lower_is_better: Annotated[bool, Option("For ratings that count errors.")] = False
    seed: Seed = 0
