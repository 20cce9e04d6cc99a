"""Filled gaps, and their table."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Self

from transect.corpus.tables import Row, column_key, read_table, write_table
from transect.corpus.text import PathLike
from transect.errors import InputError, TransectError
from transect.judging.gaps import typed_word
from transect.methods.gisting.conditions import HINTS, TRANSLATED, Condition, parse_share

_REQUIRED = ("informant", "problem", "hint", "key", "answer")
_HEADINGS = (
    *("informant", "problem", "hint", "system", "density", "gap", "key", "answer"),
    *("seconds", "origin", "reference", "translation"),
)
_ALIASES = {"participant": "informant", "subject": "informant", "response": "answer"}
_HINT_SPELLINGS = {
    **{hint: hint for hint in HINTS},
    "no_hint": "none",
    "sl": "source",
    "sl_hint": "source",
    "mt_hint": "mt",
    "both_hints": "both",
}
MODEL_LABELLED = "model-labelled"
SET_ASIDE = "set aside"


class Problem(NamedTuple):
    """One informant's go at one sentence."""

    informant: str
    sentence: str
    condition: Condition
    keys: Sequence[str]
    answers: Sequence[str]
    seconds: float | None = None
    by_model: bool = False


@dataclass(frozen=True)
class Answers:
    problems: Sequence[Problem] = field(repr=False)
    """Keys and answers are in NFC and trimmed."""
    references: Mapping[str, str] = field(default_factory=dict, repr=False)
    """By sentence, where known."""
    translations: Mapping[tuple[str, str], str] = field(default_factory=dict, repr=False)
    """By sentence and system, where known."""
    systems: Sequence[str] = ()
    """In the study's order, where known."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The informants whose answers are not here, with the reason."""
    backgrounds: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False)
    """What informants said of their languages."""

    def without(self, informants: Collection[str]) -> Self:
        if unknown := set(informants) - {problem.informant for problem in self.problems}:
            raise TransectError(f"there is no informant named {min(unknown)!r}.")
        kept = [problem for problem in self.problems if problem.informant not in informants]
        return replace(self, problems=kept, left_out=dict.fromkeys(informants, SET_ASIDE))


def read_answers(path: PathLike) -> Answers:
    """A table with one row for each gap, in any order."""
    table = read_table(path, _REQUIRED, aliases=_ALIASES, exported=True)
    if not table.rows:
        raise InputError(path, "has a header but no answers.")
    condition_of, is_model, word_of = cache(_condition), cache(_is_model), cache(typed_word)
    problems: dict[tuple[str, str, Condition], tuple[Row, dict[str, Row]]] = {}
    for row in table.rows:
        cell = row.cells.get
        informant, sentence = cell("informant", "").strip(), cell("problem", "").strip()
        if not (informant and sentence and cell("key", "").strip()):
            empty = next(name for name in _REQUIRED if not row[name].strip())
            raise row.error(f"the {empty} is missing.")
        try:
            condition = condition_of(cell("hint", ""), cell("system", ""), cell("density", ""))
        except TransectError as error:
            raise row.error(str(error)) from None
        gaps = problems.setdefault((informant, sentence, condition), (row, {}))[1]
        gap = cell("gap", "").strip() or f"on line {row.line}"
        if (earlier := gaps.setdefault(gap, row)) is not row:
            raise row.error(
                f"{informant} has already filled gap {gap} of {sentence}, on line {earlier.line}."
            )

    for column in "informant", "problem", "system":
        _require_one_spelling(column, (first for first, _ in problems.values()))
    _require_systems({key[2]: first for key, (first, _) in reversed(problems.items())})
    found, references, translations = [], {}, {}
    for (informant, sentence, condition), (first, gaps) in problems.items():
        # Gaps go in their order, however the table was sorted.
        rows = [gaps[gap].cells for gap in sorted(gaps, key=lambda gap: (len(gap), gap))]
        keys = [word_of(row["key"]) for row in rows]
        answers = [word_of(row.get("answer", "")) for row in rows]
        cell = first.cells.get
        seconds = first.number("seconds") if cell("seconds", "").strip() else None
        if seconds is not None and seconds < 0:
            raise first.error(f"a problem cannot take {seconds:g} seconds.")
        by_model = is_model(cell("origin", ""))
        found.append(Problem(informant, sentence, condition, keys, answers, seconds, by_model))
        if reference := cell("reference"):
            references[sentence] = reference
        if "translation" in table.headings and condition.hint in TRANSLATED:
            translations[sentence, condition.system] = first["translation"]
    return Answers(found, references, translations)


def _require_one_spelling(column: str, rows: Iterable[Row]) -> None:
    """`Ana` and `ana.` would pass for two people, and make the intervals too narrow."""
    seen: dict[str, Row] = {}
    for name, row in {row[column].strip(): row for row in rows}.items():
        folded = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if (other := seen.setdefault(folded, row)) is not row:
            raise row.error(
                f"the {column} {name!r} is almost {other[column]!r}, on line {other.line}.\n"
                "Write them alike if they are one, and rename one if they are two."
            )


def _require_systems(rows: Mapping[Condition, Row]) -> None:
    """Beside named systems, a blank would be scored as one more."""
    if named := next((condition.system for condition in rows if condition.system), None):
        for condition, row in rows.items():
            if condition.hint in TRANSLATED and not condition.system:
                raise row.error(f"the system is missing, though other rows name {named!r}.")


def _condition(hint: str, system: str, density: str) -> Condition:
    if not (known := _HINT_SPELLINGS.get(column_key(hint))):
        raise TransectError(f"the hint must be one of {', '.join(HINTS)}, not {hint!r}.")
    share = parse_share(density, "a density") if density.strip() else None
    return Condition(known, system.strip() if known in TRANSLATED else "", share)


def _is_model(origin: str) -> bool:
    return origin.strip().casefold().startswith("model")


def write_answers(path: PathLike, answers: Answers) -> None:
    """A table that `read_answers` scores as the study itself is scored."""

    def rows(problem: Problem) -> Iterable[list[str | int | float | None]]:
        hint, system, density = problem.condition
        shown = answers.translations.get((problem.sentence, system)) if hint in TRANSLATED else ""
        for gap, (key, answer) in enumerate(zip(problem.keys, problem.answers, strict=True), 1):
            yield [
                *(problem.informant, problem.sentence, hint, system),
                *(density and f"{100 * density:g}%", gap, key, answer, problem.seconds),
                MODEL_LABELLED if problem.by_model else "person",
                *(answers.references.get(problem.sentence), shown),
            ]

    write_table(path, _HEADINGS, (row for problem in answers.problems for row in rows(problem)))
