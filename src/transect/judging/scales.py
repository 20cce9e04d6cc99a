"""The forms that an answer can take.

A page's form, a spreadsheet's row and a model's reply are all named text fields, so one `read`
serves the three. A new scale needs an entry in `SCALES` and a template in `web/templates/scales`.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from transect.errors import TransectError
from transect.judging.gaps import GAPS
from transect.judging.interface import translations_of
from transect.judging.mqm import MQM
from transect.judging.post_editing import POST_EDIT
from transect.judging.spans import PENALTIES, read_severity_spans
from transect.judging.tasks import TITLE, Answer, Level, Shown

Range = tuple[float, float]

LONGEST_COMMENT = 5000
_LIST_ERRORS = (
    "List errors in the `errors` column, as `minor: WORDS | major: WORDS | major: [missing]`."
)


class Scale(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def title(self) -> str:
        """The heading of the judges' pages."""

    @property
    def question(self) -> str:
        """What is asked where a task has no question of its own."""

    @property
    def guidance(self) -> Sequence[str]:
        """How to answer, in sentences for people and models alike."""

    @property
    def sheet_guidance(self) -> str:
        """How to write an answer in a spreadsheet, where that needs saying."""

    @property
    def widget(self) -> str:
        """The template that draws its tasks."""

    @property
    def level(self) -> Level:
        """How distances between answers count towards agreement."""

    @property
    def bounds(self) -> tuple[float, float]:
        """The worst value and the best. The best may be the lower."""

    def check_ranges(self, task: Shown) -> tuple[Range, Range]:
        """The values that pass an attention check with a bad translation, and with a good one."""

    @property
    def tolerance(self) -> float:
        """Answers further apart than this are a disagreement."""

    def allowed(self, task: Shown) -> Mapping[str, str]:
        """The fields that a judge fills in a spreadsheet, `answer` first, and what each takes."""

    def read(self, fields: Mapping[str, str], task: Shown) -> Answer:
        """Raises `TransectError` where the fields are no answer to the task."""

    def label(self, value: float) -> str: ...


@dataclass(frozen=True)
class Choice:
    label: str
    value: float
    meaning: str
    spellings: tuple[str, ...] = ()
    """What else people type for it, beside its label in any interface."""


@dataclass(frozen=True)
class ChoiceScale:
    name: str
    question: str
    choices: tuple[Choice, ...]
    """The best comes first."""
    level: Level = "ordinal"
    title = TITLE
    widget = "choice"
    sheet_guidance = ""
    tolerance = 0.0

    @property
    def bounds(self) -> tuple[float, float]:
        return self.choices[-1].value, self.choices[0].value

    def check_ranges(self, task: Shown) -> tuple[Range, Range]:
        worst, best = self.bounds
        return (worst, worst), (best, best)

    @property
    def guidance(self) -> list[str]:
        return [choice.meaning for choice in self.choices]

    def allowed(self, task: Shown) -> dict[str, str]:
        return {"answer": " / ".join(choice.label for choice in self.choices)}

    def read(self, fields: Mapping[str, str], task: Shown) -> Answer:
        typed = _tidy(fields.get("answer", ""))
        number = _number(typed)
        for choice in self.choices:
            spellings = *choice.spellings, *translations_of(choice.label)
            if typed in spellings or number == choice.value:
                return Answer(choice.value)
        raise TransectError(f"the answer must be {self.allowed(task)['answer']}, not {typed!r}.")

    def label(self, value: float) -> str:
        return next(choice.label for choice in self.choices if choice.value == value)


@dataclass(frozen=True)
class RatingScale:
    name: str
    spans: bool = False
    level: Level = "interval"
    title = TITLE
    question = "How good is the translation?"
    guidance = (
        "0: hardly any of the meaning is kept.",
        "33: some of the meaning is kept, but much is missing or wrong.",
        "66: most of the meaning is kept, with a few faults of grammar or wording.",
        "100: the meaning and the grammar are both right.",
    )
    widget = "rating"
    bounds = (0.0, 100.0)
    tolerance = 33.0  # the distance between two of the scale's four anchors

    @property
    def sheet_guidance(self) -> str:
        return _LIST_ERRORS if self.spans else ""

    def check_ranges(self, task: Shown) -> tuple[Range, Range]:
        return (0.0, 45.0), (55.0, 100.0)

    def allowed(self, task: Shown) -> dict[str, str]:
        errors = {"errors": "minor: WORDS | major: WORDS | major: [missing]"}
        return {"answer": "0 to 100", **(errors if self.spans else {})}

    def read(self, fields: Mapping[str, str], task: Shown) -> Answer:
        typed = _tidy(fields.get("answer", ""))
        value = _number(typed)
        if value is None or value > 100:
            raise TransectError(f"the answer must be a number from 0 to 100, not {typed!r}.")
        # A cell typed as 80% arrives as 0.8.
        if 0 < value < 1:
            raise TransectError(f"{typed} is ambiguous on a scale of 0 to 100. Use a whole number.")
        if not self.spans:
            return Answer(value)
        spans = read_severity_spans(fields, task)
        penalty = sum(PENALTIES[span["severity"]] for span in spans)
        return Answer(value, {"spans": spans, "penalty": penalty} if spans else None)

    def label(self, value: float) -> str:
        return f"{value:g}"


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().rstrip(".").casefold()


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else None


YES_NO = ChoiceScale(
    "yes-no",
    "Is the translation correct?",
    (
        Choice(
            "yes",
            1.0,
            "Yes: the translation does what the question asks, whatever its other faults.",
            ("y", "true", "pass", "네", "si"),
        ),
        Choice(
            "no",
            0.0,
            "No: it does not, or it is empty, or it translates some other sentence.",
            ("n", "false", "fail", "아니오"),
        ),
    ),
    level="nominal",
)
# Koh, Maeng, Lee, Chae and Choi, section 3.2.
COMPREHENSION = ChoiceScale(
    "comprehension",
    "How much of the message does the translation convey?",
    (
        Choice("good", 10.0, "Good: the whole message comes across."),
        Choice("middling", 5.0, "Middling: part of it comes across."),
        Choice("bad", 0.0, "Bad: none of it comes across."),
    ),
)
# Guessoum and Zantout's credit for a structure.
GRAMMAR = ChoiceScale(
    "grammar",
    "Is the grammar of the marked clause translated rightly? Ignore the choice of words.",
    (
        Choice("right", 1.0, "Right (1): the structure is right and its meaning is clear."),
        Choice("roughly", 0.5, "Roughly (0.5): an ending, agreement or a pronoun is wrong."),
        Choice("wrong", 0.0, "Wrong (0): the structure is wrong or missing."),
    ),
)
RATING = RatingScale("rating")
RATING_WITH_SPANS = RatingScale("rating-spans", spans=True)

SCALES: dict[str, Scale] = {
    scale.name: scale
    for scale in (YES_NO, COMPREHENSION, GRAMMAR, RATING, RATING_WITH_SPANS, MQM, POST_EDIT, GAPS)
}


def score_factor(scale: str) -> int:
    """Yes and no count as 100 and 0, so that a mean is a percentage."""
    return 100 if scale == YES_NO.name else 1


def find_scale(name: str) -> Scale:
    """Find a scale for judging outputs. The gap scale needs a study of its own."""
    names = [each for each in SCALES if each != GAPS.name]
    if name not in names:
        raise TransectError(f"there is no scale {name!r}. The scales are: {', '.join(names)}.")
    return SCALES[name]


def read_answer(scale: Scale, fields: Mapping[str, str], task: Shown) -> Answer:
    """Read a form's or a spreadsheet row's answer, with its comment."""
    comment = fields.get("comment", "").strip()
    if len(comment) > LONGEST_COMMENT:
        raise TransectError(f"a comment holds at most {LONGEST_COMMENT:,} characters.")
    answer = scale.read(fields, task)
    return replace(answer, comment=comment) if comment else answer
