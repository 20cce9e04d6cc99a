"""The post-editing scale: the judge corrects the output. Its value is the TER of the change."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from transect.corpus.testset import TestSet
from transect.errors import TransectError
from transect.judging.tasks import TITLE, Answer, Level, Shown

UNCHANGED = "ok"


@dataclass(frozen=True)
class PostEditScale:
    name = "post-edit"
    title = TITLE
    question = "Edit the translation until it is correct."
    guidance = (
        "Make the fewest changes that give a correct translation. "
        "If it needs none, save it as it is.",
        "The time that you take is recorded. Close the page when you take a break.",
    )
    sheet_guidance = "Under `answer`, write the corrected translation, or ok if it needs no change."
    widget = "post-edit"
    level: Level = "interval"
    bounds = (100.0, 0.0)
    tolerance = math.inf  # two editors may correct a sentence differently, and both be right

    def check_ranges(self, task: Shown) -> tuple[tuple[float, float], tuple[float, float]]:
        return (45.0, 1e9), (0.0, 45.0)

    def allowed(self, task: Shown) -> dict[str, str]:
        return {"answer": f"the corrected translation, or {UNCHANGED} if it needs no change"}

    def read(self, fields: Mapping[str, str], task: Shown) -> Answer:
        """A page sends `edited`, in which `ok` is a translation like any other."""
        text = fields.get("edited", fields.get("answer", "")).strip()
        if "edited" not in fields and text.casefold() == UNCHANGED:
            text = task["output"]
        if not text:
            raise TransectError("The edited translation cannot be empty.")
        # TER's search for shifts would hold up every other judge.
        if len(text) > 500 + 5 * max(len(task[name]) for name in ("source", "output", "reference")):
            raise TransectError(
                "The edited translation is far longer than the source and the translation."
            )
        edits, words = count_edits(task["output"], text, task["extra"].get("tokenizer"))
        return Answer(100 * edits / max(words, 1), {"text": text, "edits": edits, "words": words})

    def label(self, value: float) -> str:
        return f"{value:.1f}"


POST_EDIT = PostEditScale()


def count_edits(output: str, edited: str, tokenizer: str | None) -> tuple[int, int]:
    """Count TER's edits from an output to its corrected form, and that form's words."""
    from transect.metrics.ter import Ter

    metric = Ter(tokenizer).prepare(TestSet(references={"edited": [edited]}))
    edits, words = metric.statistics([output])[0]
    return int(edits), int(words)
