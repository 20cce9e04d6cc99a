"""The prices of rules, for the terminal, a page and a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from transect.corpus.tables import write_table
from transect.corpus.text import PathLike
from transect.methods.rulebase.blame import RULES_WITH_EXAMPLES, Blame, PricedRule, Verdict
from transect.methods.rulebase.rule_wording import (
    HELPERS,
    example_lines,
    format_gain,
    gist,
    unreferenced_findings,
)
from transect.report.numbers import counted, metric_label
from transect.report.terminal import printable, text_table

_ROWS_IN_PAGE = 100
_EXAMPLES_IN_TERMINAL = 3


def blame_findings(result: Blame) -> list[str]:
    """The main findings, a sentence or two each."""
    metric, verdicts = metric_label(result.metric), Counter(rule.verdict for rule in result.rules)
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in result.kinds.items())

    def tally(verdict: Verdict, singular: str, plural: str) -> str:
        return f"{verdicts[verdict]:,} {singular if verdicts[verdict] == 1 else plural}"

    findings = [
        f"{result.pair} scores {metric} {result.score:.4f} on "
        f"{counted(result.segments - result.unreferenced, 'segment')}. "
        f"Of its {counted(len(result.rules), 'rule')} priced ({kinds}), "
        f"{tally(Verdict.HELPFUL, 'helps', 'help')}, "
        f"{tally(Verdict.NEUTRAL, 'leaves', 'leave')} the score as it is, "
        f"{tally(Verdict.SHADOWED, 'is', 'are')} shadowed and "
        f"{verdicts[Verdict.NEVER_FIRED]:,} never fired.",
        *unreferenced_findings(result.unreferenced),
    ]
    if harmful := result.with_verdict(Verdict.HARMFUL):
        findings.append(
            f"{counted(len(harmful), 'rule')} {'does' if len(harmful) == 1 else 'do'} harm, at a "
            f"false discovery rate of {result.false_discovery_rate * 100:g}%. The worst is "
            f"{harmful[0].id} ({format_gain(harmful[0].gain)}). With "
            f"{'it' if len(harmful) == 1 else 'all of them'} removed, this text scores "
            f"{result.score_without_harmful:.4f}."
        )
    else:
        findings.append("No rule is shown to do harm on this text.")
    if unproven := verdicts[Verdict.UNPROVEN]:
        worsen = "worsens" if unproven == 1 else "worsen"
        findings.append(f"{counted(unproven, 'rule')} {worsen} the score on too little evidence.")
    if result.interactions.found:
        first = result.interactions.found[0]
        findings.append(
            f"On the {counted(first.segments, 'segment')} where the two meet, "
            f"{first.rule} hurts until {first.remedy} is present."
        )
    if words := result.missing_words:
        findings.append(
            f"{counted(len(words), 'word')} had no analysis or no translation, "
            f"in {counted(sum(word.occurrences for word in words), 'place')}."
        )
    return findings


def blame_context(result: Blame) -> dict[str, Any]:
    """What the fragment `rulebase/blame_body.html` needs, as its one variable `blame`."""
    by_file: dict[str, Counter[Verdict]] = defaultdict(Counter)
    never_fired: dict[str, list[PricedRule]] = defaultdict(list)
    for rule in result.rules:
        name = _file_name(rule)
        by_file[name][rule.verdict] += 1
        if rule.verdict == Verdict.NEVER_FIRED:
            never_fired[name].append(rule)
    return {
        "blame": {
            **HELPERS,
            "result": result,
            "findings": blame_findings(result),
            "verdicts": list(Verdict),
            "by_file": dict(sorted(by_file.items())),
            "never_fired": dict(sorted(never_fired.items())),
            "summaries": {rule.id: rule.summary for rule in result.rules},
            "most_rows": _ROWS_IN_PAGE,
            "most_examples": RULES_WITH_EXAMPLES,
        }
    }


def blame_page(result: Blame) -> str:
    from transect.report.page import render_page

    return render_page("rulebase/blame.html", **blame_context(result))


def write_rule_table(path: PathLike, result: Blame) -> None:
    columns = ("id", "kind", "headword", "verdict", "gain", "segments", "helped", "hurt", "fired")
    rows = (
        [*(getattr(r, c) for c in columns), r.p, r.q, " ".join(r.shadowed_by), gist(r.summary, 200)]
        for r in result.rules
    )
    write_table(path, [*columns, "p", "q", "shadowed_by", "rule"], rows)


def blame_text(result: Blame, top: int = 10) -> str:
    findings = "\n".join(map(printable, blame_findings(result)))
    sections = _sections(result, top) if top else ()
    return "\n\n".join([findings, *sections, f"{metric_label(result.metric)}: {result.signature}"])


def _sections(result: Blame, top: int) -> Iterator[str]:
    if harmful := result.with_verdict(Verdict.HARMFUL):
        yield _rule_table("Harmful rules", harmful, top)
        for rule in harmful[: min(top, _EXAMPLES_IN_TERMINAL)]:
            for example in rule.examples[:1]:
                yield f"{printable(rule.id)} on line {example.line}\n" + example_lines(
                    source=example.source,
                    with_it=example.with_rule,
                    without_it=example.without_rule,
                    reference=example.reference,
                )
    if unproven := result.with_verdict(Verdict.UNPROVEN):
        yield _rule_table("Losses with too little evidence", unproven, top)
    if helpful := result.with_verdict(Verdict.HELPFUL):
        yield _rule_table("Most valuable rules", helpful, top)
    if found := result.interactions.found:
        yield _heading("Rules that hurt until another is present", len(found), top) + text_table(
            ["Rule", "Remedy", "Gain alone", "Gain of both", "Segments"],
            [
                (
                    i.rule,
                    i.remedy,
                    format_gain(i.gain_alone),
                    format_gain(i.gain_of_both),
                    i.segments,
                )
                for i in found[:top]
            ],
            "<<>>>",
        )
        stages = found[0].example
        yield f"{printable(found[0].rule)} on line {stages.line}\n" + example_lines(
            source=stages.source,
            with_neither=stages.with_neither,
            with_the_rule=stages.with_rule,
            with_both=stages.with_both,
            reference=stages.reference,
        )
    if shadowed := result.with_verdict(Verdict.SHADOWED):
        yield _heading("Shadowed rules", len(shadowed), top) + text_table(
            ["Rule", "Shadowed by", "What it is"],
            [(rule.id, rule.shadowed_by[0], gist(rule.summary, 40)) for rule in shadowed[:top]],
        )
    if never := Counter(map(_file_name, result.with_verdict(Verdict.NEVER_FIRED))):
        rows = [(name, f"{count:,}") for name, count in sorted(never.items())]
        yield "Rules that never fired\n" + text_table(["File", "Rules"], rows, "<>")
    if words := result.missing_words:
        yield _heading("Words to add next", len(words), top) + text_table(
            ["Word", "Cause", "Times", "Segments", "Kept by the reference"],
            [(w.word, w.cause, w.occurrences, w.segments, w.in_reference) for w in words[:top]],
            "<<>>>",
        )


def _heading(title: str, total: int, top: int) -> str:
    return f"{title} ({top} of {total:,})\n" if total > top else f"{title}\n"


def _rule_table(title: str, rules: Sequence[PricedRule], top: int) -> str:
    return _heading(title, len(rules), top) + text_table(
        ["Rule", "Gain", "Helps", "Hurts", "What it is"],
        [(r.id, format_gain(r.gain), r.helped, r.hurt, gist(r.summary, 40)) for r in rules[:top]],
        "<>>>",
    )


def _file_name(rule: PricedRule) -> str:
    return rule.id.partition(":")[0]
