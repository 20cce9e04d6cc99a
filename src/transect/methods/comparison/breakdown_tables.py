"""Scores on parts of a test set as shaded tables, and each system's phrases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from transect.methods.comparison.breakdown import Breakdown
from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.slices import Slice
from transect.methods.comparison.tables import decimals
from transect.methods.comparison.wording import Phrase
from transect.report.document import (
    Block,
    Cell,
    Link,
    PageOnly,
    Paragraph,
    Quote,
    Styled,
    Table,
    Text,
    linked,
    numbers,
)
from transect.report.numbers import metric_label
from transect.report.segments import Selection


@dataclass(frozen=True)
class _Part:
    label: str
    size: int
    segments: Selection
    values: Mapping[str, float]
    hints: Mapping[str, str]


def part_tables(comparison: Comparison, breakdown: Breakdown) -> Iterator[Block]:
    metric, token = breakdown.metric, breakdown.token
    names = [system.name for system in comparison.ranking(metric)]
    places, label = decimals(comparison, metric), metric_label(metric)
    sign = 1 if comparison.higher_is_better[metric] else -1

    def scored(part: Slice, description: str) -> _Part:
        segments = Selection(description, part.numbers)
        values = {name: score.value for name, score in part.scores.items()}
        hints = {name: f"95% interval {s.interval_text(places)}" for name, s in part.scores.items()}
        return _Part(part.label, part.segments, segments, values, hints)

    if len(names) > 1 and (breakdown.by_domain or breakdown.by_length):
        legend = "Blue is better than the column's median system, and orange worse. "
        yield Paragraph(f"{legend}The best is bold. Parts are small, so chance counts.", "muted")
    if parts := [scored(each, f"Domain: {each.label}") for each in breakdown.by_domain]:
        yield _shaded(f"{label} by domain", names, parts, places - 1, sign)
    if parts := [scored(each, f"Length: {each.label} {token}s") for each in breakdown.by_length]:
        title = f"{label} by length, in {token}s of the reference"
        yield _shaded(title, names, parts, places - 1, sign)
    if parts := [
        _Part(
            band.label,
            band.words,
            Selection(f"{token.title()}s of frequency {band.label}", band.numbers, band.examples),
            band.f_scores,
            {},
        )
        for band in breakdown.by_frequency
    ]:
        title = f"F-score of {token}s, by how often they occur in the first reference"
        yield _shaded(title, names, parts, 1, 1, f"{token.title()}s")


def _shaded(
    title: str,
    names: Sequence[str],
    parts: Sequence[_Part],
    places: int,
    sign: int,
    unit: str = "Segments",
) -> Table:
    middles = [median(part.values.values()) for part in parts]
    leads = [
        {name: sign * (part.values[name] - middle) for name in names}
        for part, middle in zip(parts, middles, strict=True)
    ]
    # One far-off system must not wash out the differences between the rest.
    distances = [abs(value) for lead in leads for value in lead.values()]
    full = min(max(distances), 4 * median(distances) or max(distances)) or 1

    def cell(name: str, part: _Part, lead: Mapping[str, float]) -> Cell:
        figure = Link(f"{part.values[name]:.{places}f}", part.segments, name)
        is_best = min(lead.values()) < lead[name] == max(lead.values())
        content = Styled(figure, "strong") if is_best else figure
        return Cell(content, part.hints.get(name, ""), lead[name] / full)

    sizes = [Styled(Link(f"{part.size:,}", part.segments), "muted") for part in parts]
    rows: list[list[Text | Cell]] = [[Styled(unit, "muted"), *sizes]]
    rows += [[n, *(cell(n, *each) for each in zip(parts, leads, strict=True))] for n in names]
    return Table(["System", *numbers(*(part.label for part in parts))], rows, title)


def phrase_tables(
    comparison: Comparison, breakdown: Breakdown, language: str | None
) -> Iterator[Block]:
    if not any(lists.wins or lists.losses for lists in breakdown.phrases.values()):
        return
    yield Paragraph(
        "Phrases of the references that a system gets more often (wins) or less often (losses) "
        "than the others do on average. A loss leads to the segments where the system lacks it.",
        "muted",
    )
    for number, system in enumerate(comparison.ranking(breakdown.metric)):
        lists, name = breakdown.phrases[system.name], system.name
        tables = [
            Table(
                [title, *numbers("Matches", "Others")],
                [_phrase_row(phrase, name, language, title == "Wins") for phrase in phrases]
                or [[Styled("No phrase stands out.", "muted"), "", ""]],
            )
            for title, phrases in (("Wins", lists.wins), ("Losses", lists.losses))
        ]
        yield PageOnly(tables, name, unfolded=number == 0, side_by_side=True)


def _phrase_row(phrase: Phrase, system: str, language: str | None, is_win: bool) -> list[Text]:
    has = Selection(f"Where {system} has “{phrase.text}”", phrase.matched_in, [phrase.text])
    lacks = Selection(f"Where {system} lacks “{phrase.text}”", phrase.missed_in, [phrase.text])
    return [
        linked(
            Quote(phrase.text, language), lacks if lacks.segments and not is_win else has, system
        ),
        linked(f"{phrase.matches:,}", has, system),
        f"{phrase.others:,.1f}",
    ]
