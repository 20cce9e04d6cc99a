"""A comparison's tables: the ranking, the differences between systems, and every pair."""

from collections.abc import Iterator

from transect.methods.comparison.significance import Comparison, Difference, Score
from transect.report.document import (
    Bar,
    Block,
    Cell,
    Code,
    Column,
    Link,
    PageOnly,
    Paragraph,
    Row,
    Styled,
    Table,
    Text,
    numbers,
)
from transect.report.numbers import counted, decimals_for, format_p, metric_label
from transect.report.segments import Selection
from transect.stats.resampling import ALPHA

_RIVALS_IN_FRONT = 5


def decimals(comparison: Comparison, metric: str) -> int:
    return decimals_for(metric, [system.scores[metric].value for system in comparison.systems])


def method_sentence(comparison: Comparison) -> str:
    plan = comparison.resampling
    drawn = f"{plan.resamples:,} resamples of {counted(plan.units, plan.unit)}"
    sentence = f"95% bootstrap intervals from {drawn}, seed {plan.seed}."
    if len(comparison.systems) == 1:
        return sentence
    test = "paired bootstrap" if plan.test == "bootstrap" else "approximate randomisation"
    return f"{sentence} p: two-sided {test}, with Holm's correction."


def baseline_tables(comparison: Comparison) -> Iterator[Block]:
    """One table for each metric, with the systems in the order given."""
    baseline, *others = comparison.systems
    for metric, signature in comparison.signatures.items():
        places = decimals(comparison, metric)
        headings = [_heading(comparison, metric), "95% interval"]
        headings += ["Rank", "Cluster", "Gain", "p", "Adjusted p"] if others else []
        rows = [
            [system.name, *_against_baseline(system.scores[metric], places)[: len(headings)]]
            for system in comparison.systems
        ]
        note = Code(f"{metric_label(metric)}|{signature}")
        yield Table(["System", *numbers(*headings)], rows, note=note)
    against = f" Gains and p are against {baseline.name}; * marks significance." if others else ""
    yield Paragraph(method_sentence(comparison) + against, "muted")


def _against_baseline(score: Score, places: int) -> list[Text]:
    cells: list[Text] = [f"{score.value:.{places}f}", score.interval_text(places)]
    cells += [str(score.rank), str(score.cluster)]
    if score.p is None or score.p_adjusted is None:
        return [*cells, "baseline", "", ""]
    star = " *" if score.p_adjusted < ALPHA else ""
    return [
        *cells,
        f"{score.gain:+.{places}f}",
        format_p(score.p),
        format_p(score.p_adjusted) + star,
    ]


def difference_chart(comparison: Comparison, lead: str, segments: Selection | None) -> Table | None:
    """The nearest rivals' distance from the first. Each system's own interval would hide it."""
    best, *rest = comparison.ranking(lead)
    if not rest:
        return None
    places, leads = decimals(comparison, lead), comparison.differences(lead, best.name)
    rows = [
        [
            _system(rival.name, segments, best.name),
            _bar(behind := leads[rival.name].reversed()),
            behind.estimate.text(places, signed=True),
        ]
        for rival in rest[:_RIVALS_IN_FRONT]
    ]
    columns = [Column("System"), Column("", from_zero=True), Column("95% interval", numeric=True)]
    title = f"Difference from {best.name}, in {metric_label(lead)}"
    note = "Grey: chance cannot be ruled out, once every pair is allowed for."
    is_unsure = any(not leads[rival.name].significant for rival in rest[:_RIVALS_IN_FRONT])
    return Table(columns, rows, title, note if is_unsure else "")


def ranking_table(comparison: Comparison, lead: str, segments: Selection | None) -> Table:
    ranking = comparison.ranking(lead)
    best, baseline = ranking[0].name, comparison.systems[0].name
    leads = comparison.differences(lead, best)
    others = [metric for metric in comparison.signatures if metric != lead]
    places = {metric: decimals(comparison, metric) for metric in comparison.signatures}
    has_bars = len(leads) > _RIVALS_IN_FRONT
    rows = []
    for above, system in zip([ranking[0], *ranking], ranking, strict=False):
        score, name = system.scores[lead], _system(system.name, segments, best)
        is_baseline = system.name == baseline and bool(leads)
        cells: list[Text | Cell | Bar] = [
            str(score.rank),
            [name, Styled(" (baseline)", "muted")] if is_baseline else name,
            Styled(f"{score.value:.{places[lead]}f}", "strong"),
            Styled(score.interval_text(places[lead]), "muted"),
        ]
        if has_bars:
            cells.append(
                _bar(leads[system.name].reversed()) if system.name in leads else Bar(0, 0, 0)
            )
        cells += [_score(system.scores[metric], places[metric]) for metric in others]
        rows.append(Row(cells, starts_group=score.cluster != above.scores[lead].cluster))
    columns = [
        *numbers("#"),
        Column("System"),
        *numbers(_heading(comparison, lead)),
        *numbers("95% interval", minor=True),
        *([Column("Difference from the first", from_zero=True)] if has_bars else []),
        *numbers(*(_heading(comparison, metric) for metric in others)),
    ]
    return Table(columns, rows, note=method_sentence(comparison))


def pair_tables(comparison: Comparison, lead: str, segments: Selection | None) -> Iterator[Block]:
    if len(comparison.systems) < 2:
        return
    clusters = (
        "A thick line ends a cluster: every system above it scores significantly better than every "
        "one below. Two systems' intervals can overlap and their difference still be significant, "
        "because both translated the same text."
    )
    yield PageOnly([Paragraph(clusters, "muted")])
    for metric in dict.fromkeys([lead, *comparison.signatures]):
        names = [system.name for system in comparison.ranking(metric)]
        places = decimals(comparison, metric)
        rows = []
        for name in names:
            margins = comparison.differences(metric, name)
            cells = [_margin(margins[n], places, segments) if n in margins else "" for n in names]
            rows.append([name, *cells])
        note = "How much better the row scores than the column. * marks an adjusted p under 0.05."
        table = Table(["System", *numbers(*names)], rows, note=note)
        yield PageOnly([table], f"Every pair on {metric_label(metric)}")


def _heading(comparison: Comparison, metric: str) -> str:
    label = metric_label(metric)
    return label if comparison.higher_is_better[metric] else f"{label} (lower is better)"


def _system(name: str, segments: Selection | None, best: str) -> Text:
    return Link(name, segments, name, None if name == best else best) if segments else name


def _score(score: Score, places: int) -> Cell:
    return Cell(f"{score.value:.{places}f}", f"95% interval {score.interval_text(places)}")


def _bar(difference: Difference) -> Bar:
    tone = None if difference.significant else "muted"
    return Bar(difference.gain, difference.low, difference.high, tone)  # type: ignore[arg-type]


def _margin(margin: Difference, places: int, segments: Selection | None) -> Cell:
    text = f"{margin.gain:+.{places}f}{'*' if margin.significant else ''}"
    hint = (
        f"{margin.estimate.interval_text(places)}; "
        f"p {format_p(margin.p)}, adjusted {format_p(margin.p_adjusted)}"
    )
    shade = (0.7 if margin.gain > 0 else -0.7) if margin.significant else None
    content = Link(text, segments, margin.system, margin.against) if segments else text
    return Cell(content, hint, shade)
