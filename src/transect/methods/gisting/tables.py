"""A study's tables and charts."""

import math
from collections.abc import Iterator, Sequence

from transect.judging.language_background import SOURCE_LEVELS
from transect.methods.gisting.browsing import Links, arm_label
from transect.methods.gisting.contrasts import Contrast, Difference
from transect.methods.gisting.scoring import GUESSABLE_RATE, ConditionScore, Rate, Scores
from transect.report.document import (
    Bar,
    Block,
    Cell,
    Column,
    Columns,
    PageOnly,
    Quote,
    Rows,
    Table,
    Text,
    numbers,
)
from transect.report.numbers import format_p, metric_label
from transect.report.plots import Axis, Plot, Series
from transect.stats.estimate import UNKNOWN, format_interval, format_number
from transect.stats.resampling import ALPHA

_ROWS_AT_FIRST = 20


def points(share: float) -> str:
    return format_number(100 * share, 1, signed=True)


def percentage(share: float) -> str:
    return f"{100 * share:g}%"


def views(scores: Scores, lenient: bool, links: Links) -> dict[str, list[Block]]:
    """By title. `lenient` adds the figures with synonyms."""
    differences: list[Block] = [*contrast_tables(scores, lenient)]
    if at_densities := contrast_tables(scores, lenient, by_density=True):
        differences.append(PageOnly(at_densities, "Differences at each density"))
    details: list[Block] = [table for table in _detail_tables(scores, links) if table.rows]
    if scores.by_informant:
        details.append(PageOnly([_informants_table(scores)]))
    return {
        "Success": [*rate_tables(scores, lenient, links), *_densities_chart(scores)],
        "Differences": differences,
        "Details": details,
    }


def rates_chart(scores: Scores, lenient: bool, links: Links) -> Table:
    rows: Rows = []
    for each in scores.systems or scores.conditions:
        name = links.condition(arm_label(each.hint, each.system), scores.model, each)
        rows.append([name, _bar(each.exact_rate), f"{each.exact_rate.value:.1%}"])
        if lenient:
            rows[-1].append(f"{each.with_synonyms_rate.value:.1%}")
    rates = numbers("Exact", "With synonyms") if lenient else numbers("Exact")
    note = "Lines are 95% intervals. To compare two hints, the differences are more precise."
    columns: Columns = ["Hint", Column("", from_zero=True), *rates]
    return Table(columns, rows, "Gaps filled, in per cent", note)


def _bar(found: Rate | Difference) -> Bar:
    return Bar(100 * found.value, 100 * found.low, 100 * found.high)


def _densities_chart(scores: Scores) -> Iterator[Plot]:
    lines: dict[str, list[tuple[float, float]]] = {}
    for each in scores.densities:
        label = arm_label(each.hint, each.system if scores.systems else None)
        lines.setdefault(label, []).append((each.density or 0, each.exact_rate.value))
    if lines:
        yield Plot(
            "The share of gaps filled at each density",
            Axis("Content words blanked", percent=True),
            Axis("Gaps filled exactly", percent=True, includes=(0, 1)),
            [Series(label, sorted(line), "dotted line") for label, line in lines.items()],
        )


def rate_tables(scores: Scores, lenient: bool, links: Links) -> list[Table]:
    """The first is the paper's table."""

    def table(title: str, conditions: Sequence[ConditionScore], named: bool = True) -> Table:
        rows: Rows = [
            [
                links.condition(_label(c.hint, c.system, named) + _at(c.density), scores.model, c),
                f"{c.gaps:,}",
                *_successes(c.exact, c.exact_rate),
                *(_successes(c.with_synonyms, c.with_synonyms_rate) if lenient else ()),
            ]
            for c in conditions
        ]
        columns: Columns = ["Hint", *numbers("Gaps", "Exact", "Rate")]
        columns += numbers("With synonyms", "Rate", minor=True) if lenient else []
        has_spread = any(c.informants > 1 for c in conditions)
        note = "The standard deviation (sd) is across informants." if has_spread else ""
        return Table(columns, rows, title, note)

    tables = [
        table("Success by hint", scores.conditions),
        table("Success by system", scores.systems),
        table("Success by density", scores.densities, named=bool(scores.systems)),
    ]
    return [each for each in tables if each.rows]


def _successes(count: int, rate: Rate) -> list[str]:
    spread = "" if math.isnan(rate.sd) else f" (sd {rate.sd:.1%})"
    return [f"{count:,}", f"{rate.value:.1%}{spread}"]


def _label(hint: str, system: str | None, named: bool) -> str:
    return arm_label(hint, system if named else None)


def _at(density: float | None) -> str:
    return f", {percentage(density)}" if density else ""


def contrast_tables(scores: Scores, lenient: bool, by_density: bool = False) -> list[Table]:
    """One for exact success, and one with synonyms."""

    def row(contrast: Contrast, found: Difference) -> list[Text | Cell | Bar]:
        first = _label(contrast.hint, contrast.system, bool(scores.systems))
        second = _label(contrast.against_hint, contrast.against_system, bool(scores.systems))
        cells: list[Text | Cell | Bar] = [
            f"{first} − {second}{_at(contrast.density)}",
            points(found.raw),
        ]
        if math.isnan(found.p):
            return [*cells, Bar(math.nan), *[UNKNOWN] * 4]
        low, high = 100 * found.low, 100 * found.high
        bar = Bar(100 * found.value, low, high, None if found.p_adjusted < ALPHA else "muted")
        interval = format_interval(low, high, 1, signed=True)
        tests = format_p(found.p), format_p(found.p_adjusted)
        return [*cells, bar, points(found.value), interval, *tests]

    chosen = [c for c in scores.contrasts if bool(c.density) == by_density]
    sampled = "sentences" if scores.model else "both informants and sentences"
    note = (
        f"The adjusted difference, its interval and p allow for {sampled}. "
        "Holm's p also allows for the number of comparisons of one kind."
    )
    columns: Columns = [
        Column("Comparison"),
        *numbers("Observed", minor=True),
        Column("", from_zero=True),
    ]
    columns += [
        *numbers("Adjusted"),
        *numbers("95% interval", "p", minor=True),
        *numbers("Holm's p"),
    ]
    measures = {"exact": [row(c, c.exact) for c in chosen]}
    if lenient:
        measures["with synonyms"] = [row(c, c.with_synonyms) for c in chosen]
    title = "Differences at each density" if by_density else "Differences"
    return [
        Table(columns, rows, f"{title}, in points: {measure}", note)
        for measure, rows in measures.items()
        if rows
    ]


def _informants_table(scores: Scores) -> Table:
    rows: Rows = [
        [
            Quote(each.name),
            f"{each.gaps:,}",
            f"{each.exact / each.gaps:.1%}",
            format_number(each.median_seconds, 1),
            SOURCE_LEVELS.get(each.source_level, UNKNOWN),
            Quote(each.languages or UNKNOWN),
        ]
        for each in scores.by_informant
    ]
    columns: Columns = [
        "Informant",
        *numbers("Gaps", "Exact", "Median seconds"),
        "Reads the source",
    ]
    return Table([*columns, "Languages"], rows, "Informants", first=_ROWS_AT_FIRST, searchable=True)


def _detail_tables(scores: Scores, links: Links) -> Iterator[Table]:
    behaviour = [
        [
            arm_label(c.hint, c.system),
            f"{c.problems:,}",
            format_number(c.median_seconds, 1),
            format_number(c.alpha),
        ]
        for c in scores.systems or scores.conditions
    ]
    if not scores.model:
        yield Table(
            ["Hint", *numbers("Problems", "Median seconds", "Agreement")],
            behaviour,
            "Time and agreement",
            "Agreement is Krippendorff's alpha for success on the same gap under the same hint.",
        )
    correlated = [
        [
            metric_label(c.measure),
            f"{c.outputs:,}",
            format_number(c.spearman, signed=True),
            format_interval(c.low, c.high, signed=True),
            format_number(c.system_pearson, signed=True),
        ]
        for c in scores.correlations
    ]
    has_ter = any(c.measure == "ter" for c in scores.correlations)
    yield Table(
        ["Measure", *numbers("Outputs", "Spearman", "95% interval", "Pearson, by system")],
        correlated,
        "Correlation with exact success under the MT hint",
        "TER counts errors, so its correlation should be negative." if has_ter else "",
    )
    guessable: Rows = [
        [links.sentence(s.problem, scores.model), f"{s.exact}/{s.gaps}", Quote(", ".join(s.keys))]
        for s in scores.guessable
    ]
    note = f"At least {GUESSABLE_RATE:.0%} of their gaps were filled with no hint."
    columns: Columns = ["Sentence", *numbers("Exact"), "Keys"]
    yield Table(columns, guessable, "Guessable with no hint", note, _ROWS_AT_FIRST)
