"""Why each word of a translation came out as it did, for any engine."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from transect.engine.rules import Engine, Rule, RuleNumber, Trace, TracedWord
from transect.report.document import Code, Document, Quote, Section, Table, joined
from transect.report.result import Result


@dataclass(frozen=True, slots=True)
class RejectedReading:
    source: str
    analysis: str
    stage: str
    """Such as `grammar` or `tagger`."""
    rule: Rule | None
    """None for the tagger, and for a grammar that writes only a word's first reading."""

    @property
    def by(self) -> str:
        return self.rule.id if self.rule else self.stage


@dataclass(frozen=True, slots=True)
class ExplainedWord:
    text: str
    """Empty where the source words left nothing in the output."""
    source: tuple[str, ...]
    analyses: tuple[str, ...]
    rules: tuple[Rule, ...]
    """Those that were applied, in the order of the stages."""
    rejected: tuple[RejectedReading, ...] = ()
    """The other analyses of its source words, in the order in which they were rejected."""


@dataclass(frozen=True, slots=True)
class ShadowedRule:
    rule: Rule
    by: Rule


@dataclass(frozen=True, slots=True)
class Explanation(Result):
    source: str
    output: str
    words: tuple[ExplainedWord, ...]
    unknown: tuple[str, ...]
    missing: tuple[str, ...]
    shadowed: tuple[ShadowedRule, ...]

    def rows(self) -> tuple[ExplainedWord, ...]:
        return self.words

    def document(self) -> Document:
        rows = [
            [
                Quote(word.text),
                Quote(" ".join(word.source)),
                Code(" ".join(word.analyses)),
                joined([Code(f"{each.analysis} ({each.by})") for each in word.rejected]),
                joined([Code(rule.id) for rule in word.rules]),
            ]
            for word in self.words
        ]
        table = Table(["Word", "From", "Analyses", "Rejected (by)", "Rules"], rows)
        sections = [Section("words", "Words", [table])]
        return Document("Explanation", sections, Quote(self.source), [Quote(self.output)])


def explain_segments(
    engine: Engine, segments: Sequence[str], off: Set[RuleNumber] = frozenset()
) -> list[Explanation]:
    prepared = engine.prepare(segments)
    return [
        _explanation(segment, prepared.trace(number, off), engine.rules)
        for number, segment in enumerate(segments)
    ]


def _explanation(source: str, trace: Trace, rules: Sequence[Rule]) -> Explanation:
    words = tuple(_explained(word, rules) for word in trace.words)
    shadowed = tuple(ShadowedRule(rules[rule], rules[by]) for rule, by in sorted(trace.shadowed))
    return Explanation(source, trace.output, words, trace.unknown, trace.missing, shadowed)


def _explained(word: TracedWord, rules: Sequence[Rule]) -> ExplainedWord:
    rejected = tuple(
        RejectedReading(r.source, r.analysis, r.stage, None if r.rule is None else rules[r.rule])
        for r in word.rejected
    )
    applied = tuple(rules[number] for number in word.applied)
    return ExplainedWord(word.text, word.source, word.analyses, applied, rejected)
