"""A comparison of systems in plain sentences, as a terminal table and for the ranking page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from transect.methods.comparison.significance import Comparison, Difference, Score
from transect.report.numbers import decimals_for, format_p, in_prose, metric_label, p_clause
from transect.report.terminal import text_table
from transect.stats.resampling import ALPHA

if TYPE_CHECKING:
    from transect.methods.comparison.breakdown import Breakdown


def decimals(comparison: Comparison, metric: str) -> int:
    return decimals_for(metric, [system.scores[metric].value for system in comparison.systems])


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


def where_they_differ(comparison: Comparison, breakdown: "Breakdown") -> list[str]:
    """The parts of the test set on which another system leads."""
    if len(comparison.systems) < 2:
        return []
    best = comparison.ranking(breakdown.metric)[0].name
    parts = [(f"in the domain “{part.label}”", part) for part in breakdown.by_domain]
    parts += [(f"at {part.label} {breakdown.token}s", part) for part in breakdown.by_length]
    led_by: dict[str, list[str]] = {}
    for place, part in parts:
        if part.scores[best].rank > 1:
            leader = next(name for name, score in part.scores.items() if score.rank == 1)
            led_by.setdefault(leader, []).append(place)
    if led_by:
        leads = "; ".join(f"{name} {in_prose(places)}" for name, places in led_by.items())
        return [
            f"Parts of the test set, where chance counts for more, have other leaders: {leads}."
        ]
    if len(parts) < 2:
        return []
    kinds = ["at any length"] * bool(breakdown.by_length) + ["in any domain"] * bool(
        breakdown.by_domain
    )
    return [f"No system is ahead of {best} {in_prose(kinds, 'or')}."]


def method_sentence(comparison: Comparison) -> str:
    plan = comparison.resampling
    test = "paired bootstrap" if plan.test == "bootstrap" else "approximate randomisation"
    drawn = f"{plan.resamples:,} resamples of {plan.units:,} {plan.unit}{'s' * (plan.units != 1)}"
    tests = f" p: two-sided {test}, with Holm's correction." * (len(comparison.systems) > 1)
    return f"95% bootstrap intervals from {drawn}, seed {plan.seed}.{tests}"


def comparison_text(comparison: Comparison) -> str:
    """One table for each metric, with the systems in the order given."""
    baseline, *others = comparison.systems
    blocks = []
    for metric, signature in comparison.signatures.items():
        places = decimals(comparison, metric)
        label = metric_label(metric) + " (lower is better)" * (
            not comparison.higher_is_better[metric]
        )
        headings = ["System", label, "95% interval"]
        headings += ["Rank", "Cluster", "Gain", "p", "Adjusted p"] if others else []
        rows = [[s.name, *_cells(s.scores[metric], places)] for s in comparison.systems]
        table = text_table(
            headings, [row[: len(headings)] for row in rows], "<>>>>>><"[: len(headings)]
        )
        blocks.append(f"{table}\n{metric_label(metric)}|{signature}")
    against = f" Gains and p are against {baseline.name}; * marks significance." * bool(others)
    return "\n\n".join([*blocks, method_sentence(comparison) + against])


def _cells(score: Score, places: int) -> list[object]:
    interval = score.interval_text(places)
    cells: list[object] = [f"{score.value:.{places}f}", interval, score.rank, score.cluster]
    if score.p is None or score.p_adjusted is None:
        return [*cells, "baseline", "", ""]
    adjusted = format_p(score.p_adjusted) + " *" * (score.p_adjusted < ALPHA)
    return [*cells, f"{score.gain:+.{places}f}", format_p(score.p), adjusted]


def ranking_context(comparison: Comparison, lead: str) -> dict[str, Any]:
    """What `comparison/ranking.html` needs."""
    ranking = comparison.ranking(lead)
    scores = [system.scores[lead] for system in ranking]
    least, most = min(score.low for score in scores), max(score.high for score in scores)

    def position(value: float) -> str:
        share = (value - least) / (most - least) if most > least else 0.5
        return f"{4 + 92 * share:.1f}%"

    return {
        "comparison": comparison,
        "lead": lead,
        "ranking": ranking,
        "position": position,
        "decimals": {metric: decimals(comparison, metric) for metric in comparison.signatures},
        "method": method_sentence(comparison),
    }
