"""The tables behind a verdict: each pair's chance, and how well metrics follow people."""

from collections.abc import Iterator

from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.tables import decimals
from transect.methods.comparison.verdict import Doubt, Verdict
from transect.report.document import Block, Link, PageOnly, Styled, Table, Text, numbers
from transect.report.numbers import metric_label
from transect.report.segments import Selection
from transect.stats.estimate import UNKNOWN

_DOUBTS: dict[Doubt, str] = {
    "chance": "no: it could be chance",
    "people": "no: people too often disagree",
    "errors": "no: it has more errors",
    "versions": "no: most outputs are the same",
}
_ROWS_AT_FIRST = 20


def verdict_tables(
    verdict: Verdict, comparison: Comparison, segments: Selection
) -> Iterator[Block]:
    if verdict.metric_agreement:
        yield agreement_table(verdict)
    if verdict.pairs:
        yield PageOnly([_pair_table(verdict, comparison, segments)], "Which pairs can be called")


def _pair_table(verdict: Verdict, comparison: Comparison, segments: Selection) -> Table:
    places, has_chances = decimals(comparison, verdict.basis), verdict.evidence == "references"
    rank = {system.name: system.scores[verdict.basis].rank for system in comparison.systems}
    rows: list[list[Text]] = [
        [
            Link(pair.system, segments, pair.system, pair.against),
            pair.against,
            pair.gain.text(places),
            *([pair.chance_text] if has_chances else []),
            Styled(_DOUBTS[pair.doubt], "muted") if pair.doubt else Styled("yes", "strong"),
        ]
        for pair in sorted(verdict.pairs, key=lambda each: (rank[each.system], rank[each.against]))
    ]
    figures = [f"Lead on {metric_label(verdict.basis)}", *(["People agree"] if has_chances else [])]
    note = (
        "The chance that people agree is fitted to ratings of unrelated WMT systems. It follows "
        "how many segments each system wins on chrF, and how many it cuts short."
    )
    return Table(
        ["Scores higher", "Than", *numbers(*figures), "Called"],
        rows,
        note=note if has_chances else "",
        first=_ROWS_AT_FIRST,
        searchable=len(rows) > _ROWS_AT_FIRST,
    )


def agreement_table(verdict: Verdict) -> Table:
    rows = [
        [
            metric_label(each.metric),
            f"{each.pairs_agreed:,} of {each.pairs:,}",
            f"{each.clear_pairs_agreed:,} of {each.clear_pairs:,}",
            each.segments.text(0, percent=True) if each.segments else UNKNOWN,
            "yes" if each.same_first else "no",
        ]
        for each in verdict.metric_agreement
    ]
    figures = numbers("Pairs", "Clear pairs", "Segments")
    note = (
        "Pairs of systems that the metric orders as people do; clear pairs are those that people "
        "tell apart significantly. Segments: how often it prefers the translation that people "
        "prefer, where 50% is chance."
    )
    return Table(
        ["Metric", *figures, "Same first"], rows, "How well each metric follows these people", note
    )
