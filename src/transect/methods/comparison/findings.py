"""What a comparison of systems found: its verdict, and then what qualifies it."""

from collections.abc import Iterator

from transect.methods.comparison.breakdown import Breakdown
from transect.methods.comparison.chosen_metrics import names_people
from transect.methods.comparison.scoring import Scores
from transect.methods.comparison.significance import Comparison
from transect.methods.comparison.verdict import Verdict
from transect.methods.comparison.verdict_rules import verdict_of_ratings
from transect.methods.comparison.verdict_sentences import changes_sentence
from transect.report.document import Link, Text
from transect.report.numbers import counted, in_prose, metric_label
from transect.report.segments import Selection
from transect.stats.resampling import ALPHA

_MOST_VERSIONS = 3


def findings(comparison: Comparison, ratings: str) -> list[str]:
    """What a campaign's ratings show, how sure that is, and what limited the tests."""
    verdict = verdict_of_ratings(comparison, ratings, names_people(ratings))
    doubts = [*_disagreements(comparison, ratings), *comparison.resampling_notes()]
    return [verdict.headline, verdict.how_sure, *doubts]


def ranking_findings(
    verdict: Verdict, scores: Scores, breakdown: Breakdown, segments: Selection
) -> list[Text]:
    """The headline, how sure it is, and the rest."""
    if scores.misalignments:
        first = scores.misalignments[0]
        slipped = Selection("Segments out of line", range(first.segment, first.last_segment + 1))
        system = first.name if first.kind.startswith("output") else None
        return [verdict.headline, [verdict.how_sure, " ", Link("See them", slipped, system), "."]]
    return [
        verdict.headline,
        verdict.how_sure,
        *([verdict.to_settle] if verdict.to_settle and not verdict.judgments else []),
        *_shortlist(verdict, len(scores.systems), segments),
        *_versions(verdict),
        *_metric_agreement(verdict),
        *_disagreements(scores, verdict.basis),
        *_other_leaders(scores, breakdown),
    ]


def _shortlist(verdict: Verdict, systems: int, segments: Selection) -> Iterator[Text]:
    if 1 < len(verdict.shortlist) < systems:
        names = [part for name in verdict.shortlist for part in (", ", Link(name, segments, name))]
        pairs = f"{len(verdict.better):,} of the {len(verdict.pairs):,} pairs"
        called = f"In {pairs} of systems, the evidence says which is better."
        yield ["The shortlist is ", names[1:], f". {called}"]


def _versions(verdict: Verdict) -> Iterator[Text]:
    for versions in verdict.versions[:_MOST_VERSIONS]:
        sentence = changes_sentence(verdict, versions)
        parts: list[Text] = [] if sentence == verdict.headline else [sentence, " "]
        if versions.changed:
            changed = Selection("Changed segments, worst first", versions.changed, order="b")
            link = Link("what changed", changed, versions.system, versions.against)
            parts += ["Most outputs are the same, so the report shows ", link, "."]
        if parts:
            yield parts


def _metric_agreement(verdict: Verdict) -> Iterator[str]:
    counts = [f"{metric_label(m.metric)} {m.pairs_agreed:,}" for m in verdict.metric_agreement]
    if counts and (pairs := verdict.metric_agreement[0].pairs):
        yield f"Pairs of systems put in these people's order, of {pairs:,}: {in_prose(counts)}."


def _disagreements(comparison: Comparison, basis: str) -> Iterator[str]:
    best = comparison.ranking(basis)[0].name
    for metric in comparison.signatures:
        rival = comparison.ranking(metric)[0].name
        if (margin := comparison.differences(metric, rival).get(best)) and margin.significant:
            yield f"{metric_label(metric)} disagrees: it puts {rival} significantly above {best}."


def _other_leaders(comparison: Comparison, breakdown: Breakdown) -> Iterator[Text]:
    """The parts on which another system is ahead of the first, allowing for every part tried."""
    best = comparison.ranking(breakdown.metric)[0].name
    parts = [(f"in the domain “{part.label}”", part) for part in breakdown.by_domain]
    parts += [(f"at {part.label} {breakdown.token}s", part) for part in breakdown.by_length]
    for place, part in parts:
        for lead in part.leads:
            if lead.against == best and lead.p_adjusted * len(parts) < ALPHA:
                segments = Selection(f"Segments {place}", part.numbers, order="a")
                link = Link(counted(part.segments, "segment"), segments, lead.system, best)
                yield [f"{lead.system} scores significantly above {best} {place} (", link, ")."]
