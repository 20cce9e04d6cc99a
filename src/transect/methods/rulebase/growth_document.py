"""Growth and its forecast, for the terminal and as a page."""

import math
from typing import Any

from transect.methods.rulebase.growth import Growth, OrderTest
from transect.methods.rulebase.orders import Ordering
from transect.methods.rulebase.prediction import Plan, Range
from transect.methods.rulebase.rule_wording import (
    HELPERS,
    format_gain,
    format_size,
    gist,
    unreferenced_findings,
)
from transect.report.numbers import counted, metric_label
from transect.report.terminal import printable, text_table
from transect.stats.estimate import format_interval

CURVE_NAMES = {
    "line": "a straight line",
    "recent line": "a straight line at the recent pace",
    "logarithmic": "a logarithmic curve",
    "saturating": "a saturating curve",
}
_ORDER_NAMES = {
    Ordering.HISTORY: "in the order of git history",
    Ordering.FREQUENCY: "commonest first",
    Ordering.RANDOM: "in random order",
}


def growth_findings(result: Growth) -> list[str]:
    first, last, metric = result.points[0], result.points[-1], metric_label(result.metric)
    how = f", added {_ORDER_NAMES[result.experiment.order]}," if result.experiment else ""
    if result.experiment and result.experiment.counted_on_test_set:
        how = ", added commonest first as counted on the test set,"
    noun = "advanced rule" if result.experiment else "more rule"
    findings = [
        f"{format_size(last.rules - first.rules)} {noun}s{how} take {metric} "
        f"from {first.score:.4f} to {last.score:.4f}."
        + (" Growth is flattening." if result.flattening else "")
    ]
    farthest = max(result.forecasts, key=lambda outlook: outlook.more_rules)
    findings.append(
        f"{'Optimistic forecast' if _optimistic(result) else 'Forecast'}, by "
        f"{CURVE_NAMES[result.model.curve]}: {_more_rules(farthest.more_rules)} "
        f"would give {farthest.score:.4f} "
        f"({_level(result)} band: {format_interval(farthest.low, farthest.high, 4)})."
    )
    if result.target:
        findings.append(_plan_sentence(result.target, metric))
    return findings


def growth_cautions(result: Growth) -> list[str]:
    cautions = unreferenced_findings(result.experiment.unreferenced if result.experiment else 0)
    if result.experiment and len({point.score for point in result.points}) == 1:
        cautions.append(
            "No step changed the score, so this text says nothing about more rules. "
            "Is it in the pair's source language?"
        )
    if _optimistic(result):
        cautions.append(
            "A forecast from random order is optimistic: people add common words first, so the "
            "rules still to be written are worth less than a random one of today's."
        )
    span = result.points[-1].rules - result.points[0].rules
    needed = result.target.rules.expected if result.target else None
    if max(needed or 0, *(outlook.more_rules for outlook in result.forecasts)) > span:
        cautions.append(
            "This looks further ahead than the measured points reach back. So far out, the curve's "
            "shape matters more than the band can show."
        )
    return cautions


def fit_sentence(result: Growth) -> str:
    fit = result.fit
    line = f"{fit.intercept:.4f} {'-' if fit.slope < 0 else '+'} {abs(fit.slope):.4g} × rules"
    strength = "" if math.isnan(fit.r) else f"r = {fit.r:.4f}, r² = {fit.r2:.4f}, "
    return (
        f"Fitted line: {metric_label(result.metric)} = {line}; "
        f"{strength}residual deviation {fit.residual_deviation:.4f}."
    )


def check_sentence(result: Growth) -> str:
    if not (check := result.check):
        return ""
    return (
        f"Of {counted(check.points, 'held-out score')}, Transect's {_level(result)} band around "
        f"{CURVE_NAMES[check.model.curve]} holds {check.within_band} (mean half-width "
        f"{check.half_width:.4f}). Zhu and Wang's band holds {check.within_paper_band} "
        f"(half-width {check.paper_half_width:.4f})."
    )


def order_sentence(test: OrderTest) -> str:
    verdict = {
        True: "Order matters",
        False: "There is no sign that order matters",
        None: "It takes 19 random orders to test whether order matters",
    }[test.matters]
    return (
        f"{verdict}: against {counted(test.orders, 'random order')}, this one is "
        f"{abs(test.mean_lead):.4f} {'ahead' if test.mean_lead >= 0 else 'behind'} on average"
        + ("." if test.matters is None else f" (p = {test.p:.3f}).")
    )


def growth_context(result: Growth) -> dict[str, Any]:
    """What the fragment `rulebase/growth_body.html` needs, as its one variable `growth`."""
    from transect.methods.rulebase.growth_charts import figures

    test = result.experiment.order_test if result.experiment else None
    return {
        "growth": {
            **HELPERS,
            "result": result,
            "level": _level(result),
            "findings": growth_findings(result),
            "cautions": growth_cautions(result),
            "fit": fit_sentence(result),
            "check": check_sentence(result),
            "order": order_sentence(test) if test else "",
            "curve_names": CURVE_NAMES,
            "figures": figures(result),
        }
    }


def growth_page(result: Growth) -> str:
    from transect.report.page import render_page

    return render_page("rulebase/growth.html", **growth_context(result))


def growth_text(result: Growth) -> str:
    experiment, metric = result.experiment, metric_label(result.metric)
    method = [fit_sentence(result), check_sentence(result)]
    if experiment and experiment.order_test:
        method.append(order_sentence(experiment.order_test))
    paragraphs = [growth_findings(result), growth_cautions(result), method]
    sections = ["\n".join(printable(line) for line in lines if line) for lines in paragraphs]
    rows = [
        (format_size(o.more_rules), f"{o.score:.4f}", f"{o.low:.4f}", f"{o.high:.4f}")
        for o in result.forecasts
    ]
    sections.append(text_table(["More rules", metric, "Low", "High"], rows, ">>>>"))
    if experiment and experiment.drops:
        culprits = [
            (
                drop.step,
                format_gain(drop.gain),
                rule.id,
                format_gain(rule.gain),
                gist(rule.summary, 40),
            )
            for drop in experiment.drops
            for rule in drop.culprits[:2]
        ]
        headings = ["Step", "Drop", "Rule", "Its gain", "What it is"]
        sections.append("Sudden drops\n" + text_table(headings, culprits, ">><>"))
    if experiment:
        sections.append(f"{metric}: {experiment.signature}")
    return "\n\n".join(filter(None, sections))


def _optimistic(result: Growth) -> bool:
    return result.experiment is not None and result.experiment.optimistic


def _more_rules(size: float) -> str:
    return f"{format_size(size)} more rule{'s' * (size != 1)}"


def _level(result: Growth) -> str:
    return f"{result.level * 100:g}%"


def _plan_sentence(plan: Plan, metric: str) -> str:
    goal = f"{metric} {plan.score:g}"
    if plan.rules.expected == 0:
        return f"{goal} is already reached."
    if not plan.reachable:
        return f"The fitted curve never reaches {goal}."
    rules = "{} more rule" if plan.rules.expected == 1 else "{} more rules"
    amounts = {rules: plan.rules, "a cost of {}": plan.cost, "{} working days": plan.days}
    parts = [_range(amount, phrase) for phrase, amount in amounts.items() if amount]
    doubt = " At the band's worse edge it is never reached." if plan.rules.high is None else ""
    return f"{goal} takes {', '.join(parts)}.{doubt}"


def _range(amount: Range, phrase: str) -> str:
    low = format_size(amount.low or 0)
    bounds = f"at least {low}" if amount.high is None else f"{low} to {format_size(amount.high)}"
    return f"{phrase.format(format_size(amount.expected or 0))} ({bounds})"
