"""Exact scores with rules switched, translating again only the segments that depend on them.

rescorer = Rescorer(engine.prepare(sources), len(sources), metric, off=candidates)
helpful = [rule for rule, effect in rescorer.effects(candidates).items() if effect.gain > 0]
rescorer.switch(helpful)
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from transect.engine.rules import PreparedText, RuleNumber, Trace
from transect.methods.rulebase.switches import flip
from transect.metrics.base import Metric, Statistics
from transect.parallel import batched, parallel_map
from transect.progress import progress
from transect.stats.forecasting import ROUNDING_ERROR

Switch = frozenset[RuleNumber]
"""Rules to be switched the other way together."""

Observer = Callable[[int, Trace], None]
"""Is shown each segment's full trace, which is too large to keep."""

_SEGMENTS_PER_TASK = 25


class Translation(NamedTuple):
    output: str
    consulted: frozenset[RuleNumber]
    applied: frozenset[RuleNumber]


class Variant(NamedTuple):
    """A segment as it comes out after a switch."""

    segment: int
    output: str
    uncovered: tuple[RuleNumber, ...]
    """The rules that apply now and did not before."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """A switch's variants, and how each one's statistics differ from its segment's present ones."""

    variants: Sequence[Variant]
    differences: Statistics


@dataclass(frozen=True, slots=True)
class Effect:
    """What one rule does. Gains are with the rule against without it; positive means better."""

    gain: float
    changed: Sequence[Variant]
    """The segments whose output changes when the rule is switched."""
    segment_gains: Statistics
    """For each of those, the gain in the whole text's score if that segment alone changed."""
    outcome: Outcome


def improvement(metric: Metric, before: Statistics, after: Statistics) -> Statistics:
    """How much better the totals `after` score than `before`, whichever way the metric runs."""
    difference = (metric.score(after) - metric.score(before)) * (
        1 if metric.higher_is_better else -1
    )
    return np.where(np.abs(difference) < ROUNDING_ERROR, 0.0, difference)


class Rescorer:
    """A test set's translation and score under one rule base, and under its neighbours."""

    def __init__(
        self,
        text: PreparedText,
        segment_count: int,
        metric: Metric,
        off: Iterable[RuleNumber] = (),
        jobs: int = 1,
        observe: Observer | None = None,
    ) -> None:
        self.text = text
        self.metric = metric
        self.off = frozenset(off)
        self._jobs = jobs
        self.translations = translate_all(text, range(segment_count), self.off, observe)
        self._rows = metric.statistics([each.output for each in self.translations])

    @property
    def totals(self) -> Statistics:
        return np.asarray(self._rows.sum(axis=0))

    @property
    def score(self) -> float:
        return float(self.metric.score(self.totals))

    def effects(self, rules: Iterable[RuleNumber]) -> dict[RuleNumber, Effect]:
        """Each rule's effect alone: of removing it if it is on, of adding it if it is off.

        A rule that no segment consults has none, and is left out.
        """
        wanted = frozenset(rules)
        segments_of: dict[RuleNumber, list[int]] = defaultdict(list)
        for segment, translation in enumerate(self.translations):
            for rule in translation.consulted & wanted:
                segments_of[rule].append(segment)
        outcomes = self.outcomes({Switch([rule]): where for rule, where in segments_of.items()})
        totals = self.totals
        return {
            rule: self._effect(outcomes[Switch([rule])], totals, rule in self.off)
            for rule in sorted(segments_of)
        }

    def joint_effects(self, switches: Iterable[Switch]) -> dict[Switch, Effect]:
        """For each switch, the effect of leaving its rules as they are now."""
        outcomes = self.outcomes({switch: self._dependents(switch) for switch in switches})
        totals = self.totals
        return {switch: self._effect(each, totals, False) for switch, each in outcomes.items()}

    def score_after(self, rules: Iterable[RuleNumber]) -> float:
        """The score if all these rules were switched together."""
        switch = Switch(rules)
        outcome = self.outcomes({switch: self._dependents(switch)})[switch]
        return float(self.metric.score(self.totals + outcome.differences.sum(axis=0)))

    def switch(self, rules: Iterable[RuleNumber]) -> None:
        """Make the rule base with these rules switched the present one."""
        switch = Switch(rules)
        segments = self._dependents(switch)
        self.off ^= switch
        translations = translate_all(self.text, segments, self.off)
        self._rows[segments] = self.metric.statistics([t.output for t in translations], segments)
        for segment, translation in zip(segments, translations, strict=True):
            self.translations[segment] = translation

    def outcomes(self, segments_of: Mapping[Switch, Sequence[int]]) -> dict[Switch, Outcome]:
        """Translate the given segments, in rising order, under each switch."""
        # Segment by segment, so that the engine can reuse what a switch leaves as it was.
        switches_at: dict[int, list[Switch]] = defaultdict(list)
        for switch, segments in segments_of.items():
            for segment in segments:
                switches_at[segment].append(switch)
        work = [(s, self.translations[s].applied, switches_at[s]) for s in sorted(switches_at)]
        variants: list[Variant] = []
        places: dict[Switch, list[int]] = {switch: [] for switch in segments_of}
        tasks = batched(work, _SEGMENTS_PER_TASK)
        with progress("Switching rules", sum(map(len, switches_at.values()))) as advance:
            for done in parallel_map(partial(_vary, self.text, self.off), tasks, self._jobs):
                for switch, variant in done:
                    places[switch].append(len(variants))
                    variants.append(variant)
                advance(len(done))
        differences = self._differences(variants)
        return {
            switch: Outcome([variants[place] for place in where], differences[where])
            for switch, where in places.items()
        }

    def _dependents(self, switch: Switch) -> list[int]:
        return [s for s, t in enumerate(self.translations) if not switch.isdisjoint(t.consulted)]

    def _changed(self, variants: Sequence[Variant]) -> list[int]:
        present = self.translations
        return [i for i, v in enumerate(variants) if v.output != present[v.segment].output]

    def _differences(self, variants: Sequence[Variant]) -> Statistics:
        changed = self._changed(variants)
        segments = [variants[i].segment for i in changed]
        rows = self.metric.statistics([variants[i].output for i in changed], segments)
        differences = np.zeros((len(variants), self._rows.shape[1]))
        differences[changed] = rows - self._rows[segments]
        return differences

    def _effect(self, outcome: Outcome, totals: Statistics, is_added: bool) -> Effect:
        changed = self._changed(outcome.variants)
        differences = outcome.differences[changed]
        switched = totals + np.vstack([differences.sum(axis=0), differences])
        without, with_rule = (totals, switched) if is_added else (switched, totals)
        gains = improvement(self.metric, without, with_rule)
        return Effect(float(gains[0]), [outcome.variants[i] for i in changed], gains[1:], outcome)


def translate_all(
    text: PreparedText,
    segments: Sequence[int],
    off: frozenset[RuleNumber] = frozenset(),
    observe: Observer | None = None,
) -> list[Translation]:
    translations = []
    with progress("Translating", len(segments)) as advance:
        for segment in segments:
            trace = text.trace(segment, off, words=observe is not None)
            translations.append(Translation(trace.output, trace.consulted, trace.applied))
            if observe:
                observe(segment, trace)
            advance(1)
    return translations


def _vary(
    text: PreparedText,
    off: frozenset[RuleNumber],
    work: Sequence[tuple[int, frozenset[RuleNumber], Sequence[Switch]]],
) -> list[tuple[Switch, Variant]]:
    variants = []
    for segment, applied, switches in work:
        for switch in switches:
            trace = text.trace(segment, flip(off, switch), words=False)
            variants.append(
                (switch, Variant(segment, trace.output, tuple(trace.applied - applied)))
            )
    return variants
