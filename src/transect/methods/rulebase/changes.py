"""Which edits between two versions of a pair moved which segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from transect.engine.rules import Engine, RuleNumber
from transect.methods.rulebase.changes_result import Changes, EditedRule, MovedSegment
from transect.methods.rulebase.edits import Change, Edit, find_edits
from transect.methods.rulebase.rescoring import improvement, translate_all
from transect.methods.rulebase.sample import Sample, texts_of


def compare_versions(
    old: Engine,
    new: Engine,
    sources: Sequence[str],
    sample: Sample | None,
    since: str,
    files: Iterable[str] = (),
    not_compared: Iterable[str] = (),
    changed_unseen: Iterable[str] = (),
) -> Changes:
    edits = find_edits(old.rules, new.rules)
    before = _Version(old, sources, {e.old: e for e in edits if e.old is not None})
    after = _Version(new, sources, {e.new: e for e in edits if e.new is not None})
    moved = [s for s in range(len(sources)) if before.outputs[s] != after.outputs[s]]
    causes = {segment: _causes(before, after, segment) for segment in moved}
    segments_of: dict[Edit, list[int]] = defaultdict(list)
    for segment, found in causes.items():
        for edit in found:
            segments_of[edit].append(segment)
    scores = _Scores(sample, before.outputs, after.outputs) if sample else None

    def describe(edit: Edit) -> EditedRule:
        earlier = None if edit.old is None else old.rules[edit.old]
        rule = earlier if edit.new is None else new.rules[edit.new]
        assert rule
        segments = segments_of[edit]
        return EditedRule(
            rule.id,
            edit.change,
            rule.kind,
            rule.summary or rule.text,
            rule.text,
            earlier.id if earlier else None,
            earlier.text if earlier else None,
            len(segments),
            tuple(segment + 1 for segment in segments),
            scores.gain(segments) if scores else None,
        )

    # Sorting a dictionary reorders thousands of rules, and only those that matter are news.
    rules = {e: describe(e) for e in edits if e.change != Change.REORDERED or segments_of[e]}
    segments = [
        MovedSegment(
            *(sample.context(segment) if sample else (segment + 1, sources[segment], "")),
            before.outputs[segment],
            after.outputs[segment],
            scores.gain([segment]) if scores else None,
            tuple(sorted(rules[edit].id for edit in causes[segment])),
        )
        for segment in moved
    ]
    outputs = {"Before": before.outputs, "After": after.outputs}
    return Changes(
        new.name,
        since,
        tuple(files),
        tuple(not_compared),
        tuple(changed_unseen),
        len(sources),
        sample.unreferenced if sample else 0,
        sample.metric.name if sample else None,
        sample.metric.signature if sample else None,
        scores.before if scores else None,
        scores.after if scores else None,
        scores.gain(moved) if scores else None,
        tuple(sorted(rules.values(), key=lambda r: (not r.segments, r.gain or 0, -r.segments))),
        tuple(sorted(segments, key=lambda segment: segment.gain or 0)),
        texts_of(new, sources, sample.references if sample else (), outputs),
    )


class _Version:
    def __init__(
        self, engine: Engine, sources: Sequence[str], edits: dict[RuleNumber, Edit]
    ) -> None:
        self._edits = edits
        self._text = engine.prepare(sources, frozenset(edits))
        self._translations = translate_all(self._text, range(len(sources)))
        self.outputs = [translation.output for translation in self._translations]
        self._rewritten = frozenset(n for n, e in edits.items() if e.change != Change.REORDERED)

    def applied(self, segment: int) -> set[Edit]:
        return {self._edits[n] for n in self._translations[segment].applied if n in self._edits}

    def needed(self, segment: int) -> set[Edit]:
        """The rewritten rules without which this version's output would differ."""
        return {
            self._edits[rule]
            for rule in self._translations[segment].consulted & self._rewritten
            if self._output(segment, frozenset([rule])) != self.outputs[segment]
        }

    def output_with_only(self, segment: int, kept: RuleNumber | None) -> str:
        return self._output(segment, self._rewritten - {kept})

    def _output(self, segment: int, off: frozenset[RuleNumber]) -> str:
        return self._text.trace(segment, off, words=False).output


def _causes(before: _Version, after: _Version, segment: int) -> set[Edit]:
    # A changed rule is not to blame merely for firing: its two forms must give different outputs.
    causes = {
        edit
        for edit in before.needed(segment) | after.needed(segment)
        if edit.change != Change.CHANGED
        or before.output_with_only(segment, edit.old) != after.output_with_only(segment, edit.new)
    }
    # Left over are reordered rules, and rules with a twin that would do the same work.
    return causes or before.applied(segment) ^ after.applied(segment)


class _Scores:
    def __init__(self, sample: Sample, before: Sequence[str], after: Sequence[str]) -> None:
        sample.require_aligned(after)
        self._metric = sample.metric
        old_rows, new_rows = self._metric.statistics(before), self._metric.statistics(after)
        self._undoing = old_rows - new_rows
        self._totals = new_rows.sum(axis=0)
        self.before = float(self._metric.score(old_rows.sum(axis=0)))
        self.after = float(self._metric.score(self._totals))

    def gain(self, segments: list[int]) -> float:
        undone = self._totals + self._undoing[segments].sum(axis=0)
        return float(improvement(self._metric, undone, self._totals))
