"""The parts of an evaluation's report that belong to no method."""

from collections.abc import Iterable, Iterator, Sequence

from transect.corpus.testset import TestSet
from transect.evaluation.problems import Problem
from transect.language.codes import language_name
from transect.report.document import Block, Link, Paragraph, Quote, Table, Text, numbers
from transect.report.numbers import counted
from transect.report.segments import Selection
from transect.stats.estimate import format_number
from transect.systems.results import SystemRun

_USAGE = ("Requests", "Prompt tokens", "Reply tokens", "Median latency, s", "95th percentile, s")


def title(test_set: TestSet) -> str:
    return " to ".join(map(language_name, test_set.langs)) if test_set.langs else "Evaluation"


def about(test_set: TestSet, systems: int) -> str:
    counts = {"system": systems, "segment": len(test_set), "reference": len(test_set.references)}
    return " · ".join(counted(count, noun) for noun, count in counts.items())


def problem_warnings(problems: Iterable[Problem]) -> Iterator[Text]:
    for problem in problems:
        segments = Selection(f"{problem.system}: {problem.kind}", problem.segments)
        count = f"{counted(len(problem.segments), 'output')} {problem.kind}"
        cause: Text = [": ", Quote(problem.detail)] if problem.detail else "."
        link = Link(count, segments, problem.system)
        yield [f"{problem.system}: ", link, ", and scored as empty", cause]


def origin_blocks(test_set: TestSet, runs: Sequence[SystemRun]) -> Iterator[Block]:
    is_metered = any(run.usage for run in runs)
    rows = [[run.name, _origin(run), *(_usage(run) if is_metered else ())] for run in runs]
    columns = numbers(*_USAGE) if is_metered else []
    yield Table(["System", "Origin", *columns], rows, "Where the outputs came from")
    for number, name in enumerate(test_set.references, start=1):
        yield Paragraph(f"Reference {number}: {name}", "muted")


def _origin(run: SystemRun) -> str:
    taken = {"resumed": run.resumed, "reused": run.reused}
    return "; ".join([run.description, *(f"{n:,} outputs {how}" for how, n in taken.items() if n)])


def _usage(run: SystemRun) -> list[str]:
    if not (usage := run.usage):
        return [""] * len(_USAGE)
    counts = usage.requests, usage.prompt_tokens, usage.completion_tokens
    seconds = map(format_number, (usage.median_latency, usage.p95_latency))
    return [*("-" if count is None else f"{count:,}" for count in counts), *seconds]
