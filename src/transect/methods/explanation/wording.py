"""Explanations of translations, for a terminal and as JSON."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from transect.engine.rules import Rule
from transect.methods.explanation.result import ExplainedWord, Explanation
from transect.report.terminal import printable

_SUMMARY_WIDTH = 70


def explanations_data(pair: str, explanations: Iterable[Explanation]) -> dict[str, Any]:
    """Words name their rules by id, and each rule is described once, under `rules`."""
    rules: dict[str, dict[str, object]] = {}

    def named(rule: Rule) -> str:
        rules[rule.id] = {
            "path": rule.path,
            "line": rule.line,
            "last_line": rule.last_line or rule.line,
            "kind": rule.kind,
            "stage": rule.stage,
            "summary": rule_summary(rule),
            "text": rule.text,
        }
        return rule.id

    segments = [
        {
            "source": explanation.source,
            "output": explanation.output,
            "words": [
                {
                    "text": word.text,
                    "source": list(word.source),
                    "analyses": list(word.analyses),
                    "rules": [named(rule) for rule in word.rules],
                    "rejected": [
                        {
                            "source": each.source,
                            "analysis": each.analysis,
                            "stage": each.stage,
                            "rule": each.rule and named(each.rule),
                        }
                        for each in word.rejected
                    ],
                }
                for word in explanation.words
            ],
            "unknown": list(explanation.unknown),
            "missing": list(explanation.missing),
            "shadowed": [{"rule": named(s.rule), "by": named(s.by)} for s in explanation.shadowed],
        }
        for explanation in explanations
    ]
    return {"pair": pair, "segments": segments, "rules": rules}


def explanation_text(explanation: Explanation) -> str:
    return "\n".join(printable(line).rstrip() for line in _lines(explanation))


def rule_summary(rule: Rule) -> str:
    text = " ".join((rule.summary or rule.text).split())
    return text if len(text) <= _SUMMARY_WIDTH else f"{text[: _SUMMARY_WIDTH - 1]}…"


def _lines(explanation: Explanation) -> Iterator[str]:
    yield f"Source: {explanation.source}"
    yield f"Output: {explanation.output}"
    width = max((len(rule.id) for word in explanation.words for rule in word.rules), default=0)
    if explanation.words:
        yield ""
    for word in explanation.words:
        yield _heading(word)
        longest = max((len(each.analysis) for each in word.rejected), default=0)
        for each in word.rejected:
            yield f"    rejected {each.analysis:<{longest}}  by {each.by}"
        for rule in word.rules:
            yield f"    {rule.id:<{width}}  {rule_summary(rule)}"
    notes = {"Unknown words": explanation.unknown, "No bilingual entry": explanation.missing}
    if any(notes.values()):
        yield ""
    for title, words in notes.items():
        if words:
            note = f"{title}: {', '.join(dict.fromkeys(words))}"
            yield from textwrap.wrap(note, 100, subsequent_indent="    ", break_long_words=False)


def _heading(word: ExplainedWord) -> str:
    origin = f"{' '.join(word.source)}  {' '.join(word.analyses)}" if word.source else "(added)"
    return f"{word.text or '(dropped)'}  <-  {origin}"
