"""An evaluation as a page, as JSON and for the terminal."""

from dataclasses import replace
from typing import Any

from transect import __version__
from transect.evaluation.next_steps import next_steps
from transect.evaluation.priorities import KINDS, has_telling_vocabulary, weak_points
from transect.evaluation.result import Evaluation, Problem
from transect.evaluation.segments import browser_data
from transect.language.codes import language_name
from transect.methods.comparison import document as comparison
from transect.methods.comparison.breakdown_document import breakdown_context
from transect.methods.comparison.scoring import name_segments
from transect.report.coverage import results as coverage
from transect.report.coverage.page import coverage_fragment
from transect.report.jsondata import plain
from transect.report.numbers import counted
from transect.report.page import render_page
from transect.report.terminal import printable

RESULTS_VERSION = 1
_SYSTEMS_AT_FIRST = 5

_PROBLEMS = {
    "refused": "refused, and scored as empty",
    "cut off": "cut off, and scored as empty",
    "failed": "failed, and scored as empty",
    "empty": "empty",
    "untranslated": "untranslated",
    "wrong script": "in the wrong script",
}


def findings(evaluation: Evaluation) -> list[str]:
    """The ranking's findings, then the first of each other method's."""
    found = []
    if ranking := evaluation.ranking:
        found += comparison.findings(ranking.scores, ranking.lead)
        found += comparison.where_they_differ(ranking.scores, ranking.breakdown)
    if evaluation.suite:
        from transect.report.suites import suite_findings

        found += suite_findings(evaluation.suite)[:1]
    if covered := evaluation.coverage:
        best = [system for system in covered.systems if system.name == evaluation.best_first[0]]
        if any(s.grammatical or s.model_labelled or has_telling_vocabulary(s) for s in best):
            found += coverage.findings(replace(covered, systems=best))
    return found


def evaluation_text(evaluation: Evaluation) -> str:
    problems = [
        f"{problem.system}: {_count(problem)} ({name_segments(problem.segments, 5)})."
        for problem in evaluation.problems
    ]
    weak = [
        [f"To fix first in {system}"]
        + [f"  {KINDS[kind]}: {', '.join(map(str, each))}" for kind, each in points.items()]
        for system, points in list(weak_points(evaluation).items())[:_SYSTEMS_AT_FIRST]
    ]
    steps = [line for s in next_steps(evaluation) for line in (s.question, f"  {s.command}")]
    paragraphs = [problems, evaluation.notes, findings(evaluation), *weak, steps]
    prose = ["\n".join(map(printable, lines)) for lines in paragraphs if lines]
    tables = [comparison.comparison_text(evaluation.scores)] if evaluation.ranking else []
    return "\n\n".join([*tables, *prose])


def evaluation_json(evaluation: Evaluation) -> dict[str, Any]:
    test_set, ranking = evaluation.test_set, evaluation.ranking
    unscored = {"systems": [{"name": r.name, "scores": {}} for r in evaluation.runs]}
    return {
        "format_version": RESULTS_VERSION,
        "transect": __version__,
        "findings": findings(evaluation),
        "weak_points": weak_points(evaluation),
        "next_steps": [
            {"question": step.question, "command": step.public_command}
            for step in next_steps(evaluation)
        ],
        "ranked_by": ranking and ranking.lead,
        **(plain(ranking.scores) if ranking else {**unscored, "signatures": {}}),
        "notes": evaluation.notes,
        "gate_failures": evaluation.gate_failures,
        "languages": {"source": test_set.source_language, "target": test_set.target_language},
        "problems": evaluation.problems,
        "runs": [
            {
                "name": run.name,
                "description": run.description,
                "usage": run.usage,
                "resumed": run.resumed,
                "reused": run.reused,
                "failures": [{**vars(f), "segment": f.segment + 1} for f in run.failures],
            }
            for run in evaluation.runs
        ],
        "breakdown": ranking and ranking.breakdown,
        "suite": _suite_json(evaluation),
        "coverage": evaluation.coverage and coverage.coverage_json(evaluation.coverage),
        "blame": {
            system: replace(blame, rules=tuple(rule for rule in blame.rules if rule.segments))
            for system, blame in evaluation.blame.items()
        },
        "unknown_words": evaluation.unknown_words,
    }


def evaluation_html(evaluation: Evaluation) -> str:
    langs, ranking = evaluation.test_set.langs, evaluation.ranking
    groups = {f"{problem.system}: {problem.kind}": problem for problem in evaluation.problems}
    context: dict[str, Any] = {"browser": None}
    if ranking:
        context |= comparison.ranking_context(ranking.scores, ranking.lead)
        context |= breakdown_context(ranking.scores, ranking.breakdown)
    if evaluation.runs:
        browser = browser_data(evaluation, {label: p.segments for label, p in groups.items()})
        context |= {"browser": browser, "target_language": browser["languages"]["target"]}
    weak = weak_points(evaluation)
    return render_page(
        "evaluation.html",
        **context,
        title=" to ".join(map(language_name, langs)) if langs else "Evaluation",
        evaluation=evaluation,
        findings=findings(evaluation),
        problems=[(label, p, _count(p), name_segments(p.segments)) for label, p in groups.items()],
        weak_points=list(weak.items()),
        kinds={k: label for k, label in KINDS.items() if any(k in p for p in weak.values())},
        systems_at_first=_SYSTEMS_AT_FIRST,
        steps=next_steps(evaluation),
        suite=_suite_section(evaluation),
        coverage=evaluation.coverage and coverage_fragment(evaluation.coverage),
        priced=_blame_sections(evaluation),
        version=__version__,
    )


# The other methods' modules are imported only for an evaluation that has their results.


def _suite_json(evaluation: Evaluation) -> dict[str, Any] | None:
    if not evaluation.suite:
        return None
    from transect.report.suites import suite_json

    return suite_json(evaluation.suite)


def _suite_section(evaluation: Evaluation) -> tuple[list[str], str] | None:
    if not evaluation.suite:
        return None
    from transect.report.suites import suite_findings, suite_fragment

    return suite_findings(evaluation.suite), suite_fragment(evaluation.suite)


def _blame_sections(evaluation: Evaluation) -> list[tuple[str, Any]]:
    if not evaluation.blame:
        return []
    from transect.methods.rulebase.blame_document import blame_context

    return [
        (system, blame_context(evaluation.blame[system])["blame"])
        for system in evaluation.best_first
        if system in evaluation.blame
    ]


def _count(problem: Problem) -> str:
    return f"{counted(len(problem.segments), 'output')} {_PROBLEMS[problem.kind]}"
