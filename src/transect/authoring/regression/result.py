"""The result of `run_pair_tests`, and its report."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from transect.engine.shallow.stream import parse_stream, write_stream
from transect.report.differences import with_differences
from transect.report.document import Block, Code, Document, Example, Paragraph, Quote, Section, Text
from transect.report.jsondata import plain
from transect.report.numbers import counted
from transect.report.result import Result

_RULES_SHOWN = 5
_SUMMARY_WIDTH = 70


@dataclass(frozen=True)
class RuleBehind:
    id: str
    """For a removed rule, its place in the old version."""
    change: str | None
    """`added`, `changed`, `removed` or `reordered`. None for a rule that merely applies there."""
    summary: str


@dataclass(frozen=True)
class ChangedTest:
    line: int
    hash: str
    input: str
    expected: str
    output: str
    gold: tuple[str, ...]
    passed: bool
    """A changed output passes if it is a gold one."""
    stage: str
    """The first step that differs."""
    stage_expected: str
    stage_output: str
    rules: tuple[RuleBehind, ...]


@dataclass(frozen=True)
class NewTest:
    line: int
    input: str
    output: str


@dataclass(frozen=True)
class CorpusResult:
    name: str
    mode: str
    file: str
    tests: int
    """Those that have an expected output."""
    passed: int
    matching_gold: int
    changed: tuple[ChangedTest, ...]
    changed_inside: tuple[int, ...]
    """The lines that differ only at steps which are not relevant."""
    added: tuple[NewTest, ...]
    removed: int


@dataclass(frozen=True)
class PairTests(Result):
    corpora: tuple[CorpusResult, ...]
    not_run: tuple[str, ...]
    """The corpora that give a shell command."""
    accepted: bool
    written: tuple[str, ...]
    notes: tuple[str, ...]
    not_accepted: int = 0
    """The tests that `gold` left failing, since they had given a gold output."""

    @property
    def share_passed(self) -> float:
        """In per cent, counting those that were accepted."""
        tests = sum(corpus.tests for corpus in self.corpora)
        passed = tests - self.not_accepted if self.accepted else sum(c.passed for c in self.corpora)
        return 100 * passed / tests if tests else 100.0

    def rows(self) -> Iterator[dict[str, Any]]:
        return ({"corpus": c.name, **plain(test)} for c in self.corpora for test in c.changed)

    def document(self) -> Document:
        notes: list[Text] = [*self.notes]
        if self.not_run:
            notes.append(f"Not run, since each gives a shell command: {', '.join(self.not_run)}.")
        if self.accepted:
            worse = counted(self.not_accepted, "test")
            but = f", except {worse} that no longer gave a gold output" if self.not_accepted else ""
            notes.append(f"Accepted{but}. Wrote {counted(len(self.written), 'file')}.")
        elif any(corpus.changed or corpus.added or corpus.removed for corpus in self.corpora):
            notes.append("Nothing was written. Where these outputs are right, accept them.")
        return Document(
            "Regression tests",
            [Section(f"corpus-{n}", c.name, list(_blocks(c))) for n, c in enumerate(self.corpora)],
            findings=[_summary(corpus) for corpus in self.corpora],
            notes=notes,
        )


def _summary(corpus: CorpusResult) -> str:
    counts = {
        "changed": len(corpus.changed),
        "new": len(corpus.added),
        "removed": corpus.removed,
        "changed only between stages": len(corpus.changed_inside),
    }
    others = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
    return (
        f"{corpus.name}: {corpus.passed:,} of {counted(corpus.tests, 'test')} passed "
        f"({corpus.matching_gold:,} with a gold output){others}."
    )


def _blocks(corpus: CorpusResult) -> Iterator[Block]:
    for test in sorted(corpus.changed, key=lambda each: each.passed):
        verdict = "worse: it was gold" if test.expected in test.gold else "changed"
        if test.passed:
            verdict = "changed to a gold output"
        caption: Text = [Code(f"{corpus.file}:{test.line}"), f": {verdict}"]
        yield Example(list(_lines(test)), caption)
    for new in corpus.added[:10]:
        lines = [("Input", Quote(new.input)), ("Now", Quote(new.output))]
        yield Example(lines, [Code(f"{corpus.file}:{new.line}"), ": new"])
    if len(corpus.added) > 10:
        yield Paragraph(f"{corpus.name} has {counted(len(corpus.added) - 10, 'more new test')}.")


def _lines(test: ChangedTest) -> Iterator[tuple[str, Text]]:
    yield "Input", Quote(test.input)
    yield "Expected", with_differences(test.expected, test.output)
    yield "Now", with_differences(test.output, test.expected)
    for gold in test.gold:
        if gold not in (test.expected, test.output):
            yield "Gold", Quote(gold)
    was, now = _differing_units(test.stage_expected, test.stage_output)
    yield "First at", [f"{test.stage}: ", Code(was), " -> ", Code(now)]
    for rule in test.rules[:_RULES_SHOWN]:
        summary = " ".join(rule.summary.split())[:_SUMMARY_WIDTH]
        yield (rule.change or "applies").capitalize(), [Code(rule.id), "  ", Quote(summary)]
    if len(test.rules) > _RULES_SHOWN:
        yield "And", counted(len(test.rules) - _RULES_SHOWN, "more rule")


def _differing_units(before: str, after: str) -> list[str]:
    """Both streams, without the units that they share at either end."""
    old, new = parse_stream(before), parse_stream(after)
    while min(len(old), len(new)) > 3 and old[:2] == new[:2]:
        old, new = old[2:], new[2:]
    while min(len(old), len(new)) > 3 and old[-2:] == new[-2:]:
        old, new = old[:-2], new[:-2]
    return [write_stream(stream).strip() for stream in (old, new)]
