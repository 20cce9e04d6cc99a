"""What a comparison of systems found, in plain sentences."""

from collections.abc import Iterator

from transect.methods.comparison.breakdown import Breakdown
from transect.methods.comparison.significance import Comparison, Difference
from transect.methods.comparison.tables import decimals
from transect.report.document import Link, Text
from transect.report.numbers import counted, in_prose, metric_label, p_clause
from transect.report.segments import Selection


def findings(comparison: Comparison, lead: str) -> list[str]:
    """Which system is best on the leading metric, how sure that is, and whether others agree."""
    best, *rest = comparison.ranking(lead)
    score, label, places = best.scores[lead], metric_label(lead), decimals(comparison, lead)
    value = f"{score.value:.{places}f}"
    if not rest:
        interval = score.interval_text(places)
        return [f"{best.name} scores {value} on {label} (95% interval {interval})."]

    leads = comparison.differences(lead, best.name)
    level = [system.name for system in rest if not leads[system.name].significant]
    nearest = leads[rest[0].name]
    margin = _margin(nearest, places, comparison.resampling.resamples)
    if not level:
        verdict = (
            f"{best.name} is the best system on {label}, with {value}. "
            f"Its lead over {nearest.against} is {margin}, "
            "which is unlikely to be chance."
        )
    elif nearest.gain == 0:
        tied = [best.name, *(name for name in level if leads[name].gain == 0)]
        verdict = f"{in_prose(tied)} have the same {label} score, {value}."
    else:
        verdict = (
            f"{best.name} has the best {label} score, {value}, but this test set cannot tell it "
            f"from {in_prose(level, 'or')}. Its lead over {nearest.against} is "
            f"{margin}."
        )
    if level and (beaten := [system.name for system in rest if system.name not in level]):
        verdict += f" It is significantly better than {in_prose(beaten)}."
    return [verdict, *_agreement(comparison, lead, best.name), *_baseline(comparison, lead)]


def _margin(difference: Difference, places: int, resamples: int) -> str:
    p = p_clause(difference.p_adjusted)
    if difference.p * resamples < 1:  # no resample came near, so this is only a bound
        p = p.replace("=", "≤")
    interval = difference.estimate.interval_text(places)
    return f"{difference.gain:.{places}f} (95% interval {interval}; adjusted {p})"


def _agreement(comparison: Comparison, lead: str, best: str) -> Iterator[str]:
    agreeing = []
    for metric in (metric for metric in comparison.signatures if metric != lead):
        rival = comparison.ranking(metric)[0].name
        margin = comparison.differences(metric, rival).get(best)
        if margin is None or margin.gain == 0:
            agreeing.append(metric_label(metric))
        elif margin.significant:
            yield f"{metric_label(metric)} disagrees: it puts {rival} significantly above {best}."
        else:
            yield f"{metric_label(metric)} puts {rival} first, but not significantly above {best}."
    if agreeing:
        yield f"No system scores better on {in_prose(agreeing, 'or')} either."


def _baseline(comparison: Comparison, lead: str) -> Iterator[str]:
    baseline, *others = comparison.systems
    if len(others) < 2:
        return
    margins = comparison.differences(lead, baseline.name).values()
    better = [margin.against for margin in margins if margin.significant and margin.gain < 0]
    if better:
        yield f"The baseline, {baseline.name}, is significantly behind {in_prose(better)}."
    elif baseline.scores[lead].rank > 1:
        yield f"No system is significantly better than the baseline, {baseline.name}."


def where_they_differ(comparison: Comparison, breakdown: Breakdown) -> list[Text]:
    """The parts of the test set on which another system is significantly ahead of the first."""
    best = comparison.ranking(breakdown.metric)[0].name
    parts = [(f"in the domain “{part.label}”", part) for part in breakdown.by_domain]
    parts += [(f"at {part.label} {breakdown.token}s", part) for part in breakdown.by_length]
    found: list[Text] = []
    for place, part in parts:
        leader = min(part.scores, key=lambda name: part.scores[name].rank)
        if part.scores[leader].cluster < part.scores[best].cluster:
            segments = Selection(f"Segments {place}", part.numbers, order="a")
            link = Link(counted(part.segments, "segment"), segments, leader, best)
            found.append([f"{leader} scores significantly above {best} {place} (", link, ")."])
    return found
