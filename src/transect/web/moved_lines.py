"""Which lines of a pair's tests and corpus a save has moved, for better or worse."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from transect.authoring.regression.sentences import Sentence, reference_columns
from transect.corpus.testset import TestSet
from transect.engine.pairs import Pair
from transect.methods.rulebase.changes import compare_versions
from transect.methods.rulebase.changes_result import EditedRule
from transect.metrics.catalogue import open_metric

WORSE, CHANGED, BETTER = VERDICTS = ("worse", "changed", "better")
LINES_AT_ONCE = 10
_LINES_SHOWN = 50


@dataclass
class Version:
    """A pair as one save left it, with the translations that it has made so far."""

    pair: Pair
    outputs: dict[str, str] = field(default_factory=dict)

    def translate_more(self, sentences: Sequence[Sentence]) -> bool:
        """A few lines, so that requests need not wait. Returns whether any were left."""
        left = [each.source for each in sentences if each.source not in self.outputs]
        if batch := left[:LINES_AT_ONCE]:
            self.outputs.update(zip(batch, self.pair.translate(batch), strict=True))
        return bool(left)


@dataclass(frozen=True)
class MovedLine:
    sentence: Sentence
    before: str
    after: str
    verdict: str
    rules: Sequence[EditedRule]


@dataclass(frozen=True)
class Moves:
    compared: int
    counts: Counter[str]
    """By verdict."""
    shown: list[MovedLine]
    """The worse ones first."""


def find_moves(old: Version, new: Version, sentences: Sequence[Sentence]) -> Moves:
    moved = [each for each in sentences if old.outputs[each.source] != new.outputs[each.source]]
    verdicts = dict(zip(moved, _verdicts(old, new, moved), strict=True))
    shown = sorted(moved, key=lambda each: VERDICTS.index(verdicts[each]))[:_LINES_SHOWN]
    rules = defaultdict(list)
    if shown:
        for rule in compare_versions(old.pair, new.pair, [s.source for s in shown], None, "").rules:
            for line in rule.lines:
                rules[line].append(rule)
    lines = [
        MovedLine(
            each, old.outputs[each.source], new.outputs[each.source], verdicts[each], rules[n]
        )
        for n, each in enumerate(shown, start=1)
    ]
    return Moves(len(sentences), Counter(verdicts.values()), lines)


def closeness(sentences: Sequence[Sentence], version: Version) -> list[float]:
    """The chrF of each sentence's output against its own references."""
    references = {str(n): each for n, each in enumerate(reference_columns(sentences))}
    metric = open_metric("chrf").prepare(TestSet(references=references))
    rows = metric.statistics([version.outputs[each.source] for each in sentences])
    return [float(score) for score in metric.score(rows)]


def _verdicts(old: Version, new: Version, moved: Sequence[Sentence]) -> list[str]:
    found = {}
    if judged := [each for each in moved if each.references]:
        scores = zip(judged, closeness(judged, old), closeness(judged, new), strict=True)
        found = {each: BETTER if now > then else WORSE for each, then, now in scores if now != then}
    return [found.get(each, CHANGED) for each in moved]
