"""The tables, as text cells that the terminal, the page and LaTeX all print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from transect.judging.background import SOURCE_LEVELS
from transect.methods.gisting.contrasts import Contrast, Difference
from transect.methods.gisting.scoring import GUESSABLE_RATE, ConditionScore, Rate, Scores
from transect.report.numbers import format_p, metric_label
from transect.stats.estimate import format_interval

HINT_LABELS = {"none": "No hint", "source": "Source", "mt": "MT", "both": "Both"}
UNKNOWN = "–"
_MOST_SENTENCES = 20


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    note: str = ""


def figure(value: float, form: str) -> str:
    return UNKNOWN if math.isnan(value) else format(value, form)


def points(share: float) -> str:
    return figure(round(100 * share, 1) + 0.0, "+.1f")  # the sum turns -0.0 into 0.0


def percentage(share: float) -> str:
    return f"{100 * share:g}%"


def arm_label(hint: str, system: str | None) -> str:
    return f"{HINT_LABELS[hint]} ({system})" if system else HINT_LABELS[hint]


def hints_table(scores: Scores, lenient: bool) -> Table:
    """The paper's table."""
    return _rates("Success by hint", scores.conditions, lenient)


def rate_tables(scores: Scores, lenient: bool) -> list[Table]:
    tables = [
        hints_table(scores, lenient),
        _rates("Success by system", scores.systems, lenient),
        _rates("Success by density", scores.densities, lenient, len(scores.systems) > 0),
    ]
    return [table for table in tables if table.rows]


def _rates(
    title: str, conditions: Sequence[ConditionScore], lenient: bool, named: bool = True
) -> Table:
    def cells(count: int, rate: Rate) -> list[str]:
        spread = "" if math.isnan(rate.sd) else f" (sd {rate.sd:.1%})"
        return [f"{count:,}", f"{rate.value:.1%}{spread}"]

    rows = [
        [
            arm_label(c.hint, c.system if named else None)
            + (f", {percentage(c.density)}" if c.density else ""),
            f"{c.gaps:,}",
            *cells(c.exact, c.exact_rate),
            *(cells(c.with_synonyms, c.with_synonyms_rate) if lenient else ()),
        ]
        for c in conditions
    ]
    headings = ["Hint", "Gaps", "Exact", "Rate", *(["With synonyms", "Rate"] * lenient)]
    has_spread = any(c.informants > 1 for c in conditions)
    note = "The standard deviation (sd) is across informants." * has_spread
    return Table(title, headings, rows, "<" + ">" * (len(headings) - 1), note)


def contrast_label(contrast: Contrast, named: bool) -> str:
    first = arm_label(contrast.hint, contrast.system if named else None)
    second = arm_label(contrast.against_hint, contrast.against_system if named else None)
    density = f", {percentage(contrast.density)}" if contrast.density else ""
    return f"{first} − {second}{density}"


def contrast_tables(scores: Scores, lenient: bool, by_density: bool = False) -> list[Table]:
    """One for exact success, and one with synonyms."""

    def cells(found: Difference) -> list[str]:
        if math.isnan(found.p):
            return [points(found.raw), *[UNKNOWN] * 4]
        interval = format_interval(100 * found.low, 100 * found.high, 1, signed=True)
        tests = format_p(found.p), format_p(found.p_adjusted)
        return [points(found.raw), points(found.value), interval, *tests]

    chosen = [c for c in scores.contrasts if bool(c.density) == by_density]
    sampled = "sentences" if scores.model else "both informants and sentences"
    note = (
        f"The adjusted difference, its interval and p allow for {sampled}. "
        "Holm's p also allows for the number of comparisons of one kind."
    )
    return [
        Table(
            f"Differences{' at each density' * by_density}, in points: {measure}",
            ["Comparison", "Observed", "Adjusted", "95% interval", "p", "Holm's p"],
            [[contrast_label(c, bool(scores.systems)), *cells(getattr(c, name))] for c in chosen],
            "<>>>>>",
            note,
        )
        for name, measure in [("exact", "exact"), ("with_synonyms", "with synonyms")][: 1 + lenient]
        if chosen
    ]


def informants_table(scores: Scores) -> Table:
    rows = [
        [
            *(each.name, f"{each.gaps:,}", f"{each.exact / each.gaps:.1%}"),
            figure(each.median_seconds, ".1f"),
            *(SOURCE_LEVELS.get(each.source_level, UNKNOWN), each.languages or UNKNOWN),
        ]
        for each in scores.by_informant
    ]
    headings = ["Informant", "Gaps", "Exact", "Median seconds", "Reads the source", "Languages"]
    return Table("Informants", headings, rows, "<>>><<")


def detail_tables(scores: Scores) -> list[Table]:
    conditions = scores.systems or scores.conditions
    behaviour = [
        [
            *(arm_label(c.hint, c.system), f"{c.problems:,}"),
            *(figure(c.median_seconds, ".1f"), figure(c.alpha, ".2f")),
        ]
        for c in conditions
        if not scores.model
    ]
    correlated = [
        [
            *(metric_label(c.measure), f"{c.outputs:,}", figure(c.spearman, "+.2f")),
            format_interval(c.low, c.high, signed=True),
            figure(c.system_pearson, "+.2f"),
        ]
        for c in scores.correlations
    ]
    guessable = [
        [s.problem, f"{s.exact}/{s.gaps}", ", ".join(s.keys)]
        for s in scores.guessable[:_MOST_SENTENCES]
    ]
    listed = f" These are the easiest {_MOST_SENTENCES}." * (len(scores.guessable) > len(guessable))
    tables = [
        Table(
            "Time and agreement",
            ["Hint", "Problems", "Median seconds", "Agreement"],
            behaviour,
            "<>>>",
            "Agreement is Krippendorff's alpha for success on the same gap under the same hint.",
        ),
        Table(
            "Correlation with exact success under the MT hint",
            ["Measure", "Outputs", "Spearman", "95% interval", "Pearson, by system"],
            correlated,
            "<>>>>",
            "TER counts errors, so its correlation should be negative."
            * any(c.measure == "ter" for c in scores.correlations),
        ),
        Table(
            "Guessable with no hint",
            ["Sentence", "Exact", "Keys"],
            guessable,
            "<><",
            f"At least {GUESSABLE_RATE:.0%} of their gaps were filled with no hint.{listed}",
        ),
    ]
    return [table for table in tables if table.rows]
