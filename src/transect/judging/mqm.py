"""The MQM scale: errors marked with a category and a severity. Its value is their penalty."""

from collections.abc import Mapping
from dataclasses import dataclass

from transect.corpus.tables import read_table
from transect.corpus.text import PathLike
from transect.errors import InputError, TransectError
from transect.judging.spans import clicked_spans, require_inside, typed_spans
from transect.judging.tasks import TITLE, Answer, Level, Shown
from transect.metrics.mqm import NON_TRANSLATION, SEVERITY_WEIGHTS, WMT_TYPOLOGY, Typology

_NO_ERRORS = ("none", "no error", "no errors", "no-error", "ok", "0")
_NOT_SEVERITIES = ("category", "subcategory", "description", "comment", "note", "notes")
_MOST_ERRORS = 100


def typology_of(task: Shown) -> Typology:
    """An owner's typology is part of each task, so answers under another are never reused."""
    own = task["extra"].get("typology")
    return Typology({category: dict(weights) for category, weights in own}) if own else WMT_TYPOLOGY


def stored_typology(typology: Typology) -> list[list[object]]:
    return [[category, list(own.items())] for category, own in typology.weights.items()]


@dataclass(frozen=True)
class MqmScale:
    name = "mqm"
    title = TITLE
    question = "Mark every error in the translation."
    guidance = (
        "Give each error its category and severity. "
        "If there are more than five, mark the five most serious.",
        "Major: it changes or hides the meaning, or is a real fault of grammar.",
        "Minor: the meaning is kept, but the text is less correct or less natural.",
        "Mark an omission on the words of the source that are left out.",
    )
    sheet_guidance = (
        "Under `answer`, write none, or list the errors as `major CATEGORY: WORDS | "
        "minor CATEGORY #2: A REPEATED WORD | major CATEGORY in source: WORDS`."
    )
    widget = "mqm"
    level: Level = "interval"
    bounds = (25.0, 0.0)
    tolerance = SEVERITY_WEIGHTS["major"]

    def check_ranges(self, task: Shown) -> tuple[tuple[float, float], tuple[float, float]]:
        """An unrelated translation has at least one major error, and a reference at most one."""
        typology = typology_of(task)
        usual = sorted(own.get("major", max(own.values())) for own in typology.weights.values())
        major = usual[len(usual) // 2]
        return (major, 1e9), (0.0, major)

    def allowed(self, task: Shown) -> dict[str, str]:
        typology = typology_of(task)
        return {
            "answer": "none, or SEVERITY CATEGORY: WORDS | SEVERITY CATEGORY in source: WORDS. "
            f"Severities: {', '.join(typology.severities)}. "
            f"Categories: {', '.join(typology.weights)}"
        }

    def read(self, fields: Mapping[str, str], task: Shown) -> Answer:
        typology, typed = typology_of(task), fields.get("answer", "").strip()
        if fields.get("spans"):
            spans = clicked_spans(fields["spans"])
        elif not typed:
            raise TransectError("list the errors under `answer`, or write none.")
        elif typed.casefold().rstrip(".") in _NO_ERRORS:
            spans = []
        else:
            spans = typed_spans(typed, task, typology.severities)
        if len(spans) > _MOST_ERRORS:
            raise TransectError(f"a translation takes at most {_MOST_ERRORS} marked errors.")
        require_inside(spans, task)
        for span in spans:
            span["category"] = _category(span.get("category", ""), span["severity"], typology)
        if len({tuple(span.values()) for span in spans}) < len(spans):
            raise TransectError("The same error is marked twice.")
        if len(spans) > 1 and any(span["category"] == NON_TRANSLATION for span in spans):
            raise TransectError(
                "Non-translation stands for the whole segment, so mark no other error beside it."
            )
        spans.sort(key=lambda span: ("side" in span, span["start"], span["end"], span["category"]))
        penalty = sum(typology.weight(span["category"], span["severity"]) for span in spans)
        return Answer(round(float(penalty), 6), {"spans": spans})

    def label(self, value: float) -> str:
        return f"{value:g}"


MQM = MqmScale()


def _category(typed: str, severity: str, typology: Typology) -> str:
    if not (category := typed if typed in typology.weights else typology.find(typed)):
        problem = f"there is no category {typed!r}" if typed else "an error needs a category"
        raise TransectError(f"{problem}. Choose from: {', '.join(typology.weights)}.")
    if severity not in (allowed := typology.weights[category]):
        raise TransectError(f"{category} can be {' or '.join(allowed)}, not {severity}.")
    return category


def read_typology(path: PathLike) -> Typology:
    """Read a table with a `category` column, and perhaps a column of weights for each severity.

    With no such columns, the severities and weights are WMT's. An empty cell rules a severity out.
    """
    table = read_table(path, ["category"])
    severities = {k: v.lower() for k, v in table.headings.items() if k not in _NOT_SEVERITIES}
    weights: dict[str, Mapping[str, float]] = {}
    for row in table.rows:
        parts = [*row["category"].split("/"), *filter(None, [row["subcategory"].strip()])]
        category = "/".join(part.strip() for part in parts)
        if not all(map(str.strip, parts)) or any(sign in category for sign in ":：#|;\n"):
            raise row.error(f"a category needs a name with no : # | or ;, not {category!r}.")
        if category.casefold() in map(str.casefold, weights):
            raise row.error(f"{category} is listed twice.")
        own = {name: row.number(key) for key, name in severities.items() if row[key].strip()}
        if severities and not (own and min(own.values()) >= 0):
            raise row.error(f"{category} needs a weight of 0 or more for at least one severity.")
        weights[category] = own or {s: WMT_TYPOLOGY.weight(category, s) for s in SEVERITY_WEIGHTS}
    if not weights:
        raise InputError(path, "has a header but no categories.")
    return Typology(weights)
