"""How the report on rules presents a problem: an example first, and then what to do."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from transect.methods.rulebase.blame import Prices, Problem, Verdict
from transect.methods.rulebase.intended import entry_for
from transect.methods.rulebase.remedies.pricing import Remedy
from transect.methods.rulebase.rule_wording import example, format_gain, shortened
from transect.report.document import Code, Example, Link, Quote, Styled, Text, joined
from transect.report.numbers import counted
from transect.report.segments import Annotation, Selection

_RULES_NAMED = 6
_LONGEST_EDIT_SHOWN = 240


def problem_example(prices: Prices, problem: Problem, name: Callable[[str], Text]) -> Example:
    """`name` gives a rule's id with its link."""
    case = problem.examples[0]
    outputs = {"With it": case.with_rule, "Without it": case.without_rule}
    doubt = ", which may be chance" if problem.verdict == Verdict.UNPROVEN else ""
    doubt += ". It may be right: the references differ around it" if problem.may_be_right else ""
    counts = Link(problem_counts(problem), problem_segments(prices, problem), prices.pair)
    title = Styled(Code(problem_title(problem).text), "strong")
    caption: Text = [title, ": ", counts, doubt, f". Line {case.line}:"]
    shown = example(prices.texts, case.line, caption, outputs)
    others = len(problem.rules) - _RULES_NAMED
    rules = [*map(name, problem.rules[:_RULES_NAMED]), *([f"{others} more"] if others > 0 else [])]
    advice = [("Rules" if problem.rules[1:] else "Rule", joined(rules, ", "))]
    return replace(shown, lines=[*shown.lines, *advice, *_what_to_do(prices, problem)])


def problem_title(problem: Problem) -> Quote:
    return Quote(shortened(problem.effect or problem.summary, 120))


def problem_counts(problem: Problem) -> str:
    return f"hurts {counted(problem.hurt, 'segment')}, helps {problem.helped:,}"


def problem_segments(prices: Prices, problem: Problem) -> Selection:
    without = [
        Annotation(line, prices.pair, "Without them", alternative=output)
        for line, output in zip(problem.lines, problem.outputs_without, strict=True)
    ]
    label = f"Changed by {', '.join(problem.rules[:_RULES_NAMED])}"
    return Selection(label, problem.lines, annotations=without)


def _what_to_do(prices: Prices, problem: Problem) -> Iterator[tuple[str, Text]]:
    for remedy in problem.remedies:
        counts = f"helps {counted(remedy.helped, 'segment')}, hurts {remedy.hurt:,}"
        price = Link(f"{format_gain(remedy.gain)}: {counts}", _edited(prices, remedy), prices.pair)
        yield "Try", [f"{remedy.advice} (", price, ")"]
        place = f"Replace {remedy.replaces}" if remedy.replaces else f"In {Path(remedy.file).name}"
        text = " ".join(remedy.text.split())
        if len(text) <= _LONGEST_EDIT_SHOWN:
            yield "Edit", [f"{place} with " if remedy.replaces else f"{place}, add ", Code(text)]
        else:
            edited = Link("the rule as edited", _edited(prices, remedy), prices.pair)
            yield "Edit", [f"{place} with ", edited, ", which the page and the JSON give"]
    yield "Deleting", f"{format_gain(-problem.gain)} on this text"
    yield "If intended", Code(entry_for(problem.effect, problem.summary))


def _edited(prices: Prices, remedy: Remedy) -> Selection:
    edited = [
        Annotation(line, prices.pair, "With the edit", alternative=output)
        for line, output in zip(remedy.lines, remedy.outputs, strict=True)
    ]
    return Selection(remedy.advice, remedy.lines, annotations=edited, listing=remedy.text)
