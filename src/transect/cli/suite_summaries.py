"""What `suite check` and `suite sample` print."""

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Any

from transect.methods.suites.checking import Problem
from transect.methods.suites.items import Sample, Suite, phenomenon_name
from transect.methods.suites.sampling import sample_cost
from transect.report.terminal import printable, text_table


def check_json(suite: Suite, problems: Sequence[Problem]) -> dict[str, Any]:
    severities = Counter(problem.severity for problem in problems)
    return {
        "suite": suite.name,
        "items": len(suite.items),
        "phenomena": len({item.phenomenon for item in suite.items}),
        "languages": suite.languages,
        "items_with_patterns": sum(
            any(target.pass_pattern or target.fail_pattern for target in item.targets.values())
            for item in suite.items
        ),
        "unused_columns": list(dict.fromkeys(name for item in suite.items for name in item.extra)),
        "errors": severities["error"],
        "warnings": severities["warning"],
        "problems": problems,
    }


def check_text(suite: Suite, problems: Sequence[Problem]) -> str:
    lines = []
    for problem in problems:
        place = f"{suite.path}:{problem.line}" if problem.line else suite.path
        language = f" ({problem.language})" if problem.language else ""
        subject = f"{problem.kind} in item {problem.item}{language}"
        lines.append(f"{place}: {problem.severity}: {subject}: {problem.message}")
    facts = check_json(suite, problems)
    if facts["unused_columns"]:
        lines.append(f"Kept, but not used: {', '.join(facts['unused_columns'])}.")
    lines.append(
        "Items: {items:,}, of which {items_with_patterns:,} have patterns. "
        "Phenomena: {phenomena:,}. Errors: {errors:,}. Warnings: {warnings:,}.".format(**facts)
    )
    return "\n".join(map(printable, lines))


def sample_json(suite: Suite) -> dict[str, Any]:
    sample = suite.sample or Sample(())
    chosen, outputs = set(sample.chosen), sample.open_outputs
    frame = Counter(i.phenomenon for i in suite.items if outputs is None or i.id in outputs)
    drawn = Counter(item.phenomenon for item in suite.items if item.id in chosen)
    return {
        "suite": suite.name,
        "judgments": sample_cost(sample),
        "drawn_from": frame.total(),
        "items": sample.chosen,
        "strata": [
            {"phenomenon": place, "items": size, "sampled": drawn[place]}
            for place, size in frame.items()
        ],
    }


def sample_text(suite: Suite, saved_as: str | None) -> str:
    facts = sample_json(suite)
    if not facts["drawn_from"]:
        return "No output is open, so there is nothing to judge."
    rows = [(phenomenon_name(s["phenomenon"]), s["items"], s["sampled"]) for s in facts["strata"]]
    drawn = f"Drew {len(facts['items']):,} of {facts['drawn_from']:,}"
    if suite.sample and suite.sample.open_outputs:
        drawn += f" items with an open output, which take {facts['judgments']:,} judgments."
    else:
        drawn += " items. Name the systems to spend the budget on open outputs alone."
    advice = "Add -o FILE.json to keep the sample."
    if saved_as:
        saved_as = shlex.quote(saved_as)
        advice = (
            f"Have it judged:  transect judge new --suite {saved_as} --system ... --reuse\n"
            f"Then estimate:   transect suite run {saved_as} --system ... --reuse --db ..."
        )
    return f"{text_table(['Phenomenon', 'Items', 'Sampled'], rows, '<>>')}\n\n{drawn}\n{advice}"
