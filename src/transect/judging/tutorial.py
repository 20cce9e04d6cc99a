"""Practice tasks with known answers, which a judge must get right before the study begins."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from transect.corpus.tables import Row, read_table
from transect.corpus.text import PathLike
from transect.errors import InputError, TransectError
from transect.judging.mqm import MQM
from transect.judging.post_editing import POST_EDIT
from transect.judging.scales import RatingScale, Scale
from transect.judging.spans import Span, read_severity_spans
from transect.judging.tasks import Answer, Shown, Task

_ALIASES = {"output": "translation", "target": "translation", "expected": "answer"}
_RANGE = re.compile(r"(\d+)\s*(?:-|–|\.\.|to)\s*(\d+)")
_LEAST_OVERLAP = 1 / 3


class PracticeTask(TypedDict):
    """One practice task, as it is stored. An answer must meet every condition that is present."""

    shown: Shown
    expected: str
    """The right answer, as the owner wrote it."""
    explanation: str
    values: NotRequired[Sequence[float]]
    """The lowest and the highest that pass."""
    spans: NotRequired[Sequence[Span]]
    texts: NotRequired[Sequence[str]]


def read_tutorial(
    path: PathLike, scale: Scale, question: str = "", extra: Mapping[str, Any] | None = None
) -> list[PracticeTask]:
    """Read a table of `source`, `translation` and `answer`, and perhaps `explanation`.

    `extra` is what the scale needs in every task.
    """
    table = read_table(path, ("source", "translation", "answer"), aliases=_ALIASES)
    if not table.rows:
        raise InputError(path, "has a header but no practice tasks.")
    practice = []
    for row in table.rows:
        source, output, reference = (
            row.text(name).strip() for name in ("source", "translation", "reference")
        )
        asked = row["question"].strip() or question
        task = Task(scale.name, "", source, output, asked, reference, extra=extra or {})
        try:
            practice.append(_practice_task(row, scale, task.shown()))
        except TransectError as error:
            raise row.error(str(error)) from None
    return practice


def _practice_task(row: Row, scale: Scale, shown: Shown) -> PracticeTask:
    typed, errors = row["answer"].strip(), row["errors"].strip()
    known = PracticeTask(shown=shown, expected=typed, explanation=row["explanation"].strip())
    if errors and not (isinstance(scale, RatingScale) and scale.spans):
        raise TransectError(f"on the scale {scale.name}, the `errors` column has no use.")
    if isinstance(scale, RatingScale):
        if not (ends := _RANGE.fullmatch(typed)) or not int(ends[1]) <= int(ends[2]) <= 100:
            raise TransectError(f"give the ratings that pass as `0 to 30`, not {typed!r}.")
        known["values"] = int(ends[1]), int(ends[2])
        if errors:
            known["spans"] = read_severity_spans({"errors": errors}, shown)
            known["expected"] = f"{typed}; {errors}"
    elif scale is POST_EDIT:
        accepted = (scale.read({"answer": line}, shown) for line in typed.split("\n"))
        known["texts"] = [_detail(answer)["text"] for answer in accepted]
        known["expected"] = known["texts"][0]
    elif scale is MQM:
        known["spans"] = _detail(scale.read({"answer": typed}, shown))["spans"]
    else:
        value = scale.read({"answer": typed}, shown).value or 0.0
        known["values"], known["expected"] = (value, value), scale.label(value)
    return known


def passes(known: PracticeTask, answer: Answer) -> bool:
    detail = _detail(answer)
    if "texts" in known:
        return detail["text"].split() in [text.split() for text in known["texts"]]
    if "values" in known and not known["values"][0] <= (answer.value or 0) <= known["values"][1]:
        return False
    return "spans" not in known or _errors_match(known["spans"], detail.get("spans", ()))


def _detail(answer: Answer) -> Mapping[str, Any]:
    return answer.detail or {}


def _errors_match(expected: Sequence[Span], marked: Sequence[Span]) -> bool:
    """Every expected error is found. Further ones must be slight, and a clean text has none."""
    if not all(any(_is_same_error(one, other) for other in marked) for one in expected):
        return False
    further = [one for one in marked if not any(_is_same_error(one, other) for other in expected)]
    slight = ("minor", "neutral") if expected else ("neutral",)
    return all(span["severity"] in slight for span in further)


def _is_same_error(one: Span, other: Span) -> bool:
    """People differ on where an error ends, so a third of the marked text in common is enough."""
    if any(one.get(key) != other.get(key) for key in ("severity", "category")):
        return False
    is_omission = one.get("category", "").endswith("Omission")
    if one.get("side") != other.get("side"):  # in the source, or as [missing]
        return is_omission and any(span["start"] == span["end"] for span in (one, other))
    shared = min(one["end"], other["end"]) - max(one["start"], other["start"])
    whole = max(one["end"], other["end"]) - min(one["start"], other["start"])
    return shared >= _LEAST_OVERLAP * whole
