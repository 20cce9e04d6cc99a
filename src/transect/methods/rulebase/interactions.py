"""Rules that hurt until another is present, like "give away" without "give away X to Y"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from transect.engine.rules import Rule, RuleNumber
from transect.methods.rulebase.rescoring import Effect, Outcome, Rescorer, Switch, improvement
from transect.methods.rulebase.sample import Sample
from transect.metrics.base import Statistics

Pair = tuple[RuleNumber, RuleNumber]
"""The rule under suspicion, and the rule that may be its remedy."""


@dataclass(frozen=True)
class Stages:
    line: int
    source: str
    reference: str
    with_neither: str
    with_rule: str
    with_both: str


@dataclass(frozen=True)
class Interaction:
    """Gains are those of the whole text's score, from the segments where the two rules meet."""

    rule: str
    remedy: str
    displaces: tuple[str, ...]
    """The rules that do the work when both are absent."""
    segments: int
    gain_alone: float
    """Of the rule while the remedy is absent: negative."""
    gain_with_remedy: float
    gain_of_both: float
    example: Stages
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Interactions:
    found: tuple[Interaction, ...]
    pairs_tried: int
    pairs_possible: int


def find_interactions(
    rules: Sequence[Rule],
    text: Sample,
    rescorer: Rescorer,
    effects: Mapping[RuleNumber, Effect],
    priced: frozenset[RuleNumber],
    together: Sequence[Iterable[Sequence[RuleNumber]]],
    budget: int,
) -> Interactions:
    """Try pairs, likeliest first, until `budget` translations are spent.

    `together` has, for each segment, the rules applied to each of its words.
    """
    search = _Search(rules, text, rescorer, effects)
    possible = search.candidates(priced, together)
    chosen: dict[Pair, list[int]] = {}
    segments_of: dict[Switch, set[int]] = defaultdict(set)
    for pair, segments in possible.items():
        if len(segments) <= budget:
            budget -= len(segments)
            chosen[pair] = segments
            segments_of[Switch(pair)].update(segments)
    outcomes = rescorer.outcomes({switch: sorted(where) for switch, where in segments_of.items()})
    is_obvious = {
        found: _is_obvious(rules[pair[0]], rules[pair[1]])
        for pair, where in chosen.items()
        if (found := search.test(pair, where, outcomes[Switch(pair)]))
    }
    ranked = sorted(is_obvious, key=lambda e: (is_obvious[e], e.gain_alone, e.rule, e.remedy))
    return Interactions(tuple(ranked), len(chosen), len(possible))


def _is_obvious(rule: Rule, remedy: Rule) -> bool:
    """It is no news that "the" needs its entry, or that a homograph's would take its place."""
    are_homographs = rule.stage == "bilingual" and " " not in rule.headword + remedy.headword
    return remedy.stage == "bilingual" and (remedy.basic or are_homographs)


class _Search:
    def __init__(
        self,
        rules: Sequence[Rule],
        text: Sample,
        rescorer: Rescorer,
        effects: Mapping[RuleNumber, Effect],
    ) -> None:
        self._rules = rules
        self._text = text
        self._rescorer = rescorer
        self._effects = effects
        self._totals = rescorer.totals
        self._gains = {
            rule: dict(zip((v.segment for v in e.changed), e.segment_gains.tolist(), strict=True))
            for rule, e in effects.items()
        }

    def candidates(
        self, priced: frozenset[RuleNumber], together: Sequence[Iterable[Sequence[RuleNumber]]]
    ) -> dict[Pair, list[int]]:
        """Pairs in which the remedy helps and the rule does no harm, with where they meet."""
        meetings: dict[Pair, set[int]] = defaultdict(set)
        for pair, segment in self._takeovers():
            meetings[pair].add(segment)
        takeovers = {p for p in meetings if self._rules[p[0]].stage == self._rules[p[1]].stage}
        for segment, words in enumerate(together):
            for applied in words:
                for rule, remedy in permutations(priced.intersection(applied), 2):
                    if segment in self._gains.get(remedy, ()):
                        meetings[rule, remedy].add(segment)

        ranks = {}
        for (rule, remedy), segments in meetings.items():
            rescue = self._gain(remedy, segments)
            if rule in priced and rescue > 0 and self._gain(rule, segments) >= 0:
                ranks[rule, remedy] = (rule, remedy) not in takeovers, -rescue / len(segments)
        return {
            pair: sorted(meetings[pair]) for pair in sorted(sorted(ranks), key=ranks.__getitem__)
        }

    def test(self, pair: Pair, segments: Sequence[int], neither: Outcome) -> Interaction | None:
        rule, remedy = pair
        metric, both = self._rescorer.metric, self._totals
        without_remedy = self._effects[remedy].outcome
        with_neither = self._differences(neither, segments)
        with_rule = self._differences(without_remedy, segments)
        none, rule_only = both + with_neither.sum(axis=0), both + with_rule.sum(axis=0)
        gain_alone = float(improvement(metric, none, rule_only))
        if gain_alone >= 0:
            return None
        remedy_only = both
        if rule in self._effects:
            remedy_only = both + self._differences(self._effects[rule].outcome, segments).sum(
                axis=0
            )
        gain_with_remedy = float(improvement(metric, remedy_only, both))
        gain_of_both = float(improvement(metric, none, both))
        if gain_with_remedy < 0 or gain_of_both < 0:
            return None

        worst = segments[int(improvement(metric, both + with_neither, both + with_rule).argmin())]
        first, second = (
            next(variant for variant in outcome.variants if variant.segment == worst)
            for outcome in (neither, without_remedy)
        )
        displaced = set(first.uncovered) - set(second.uncovered)
        return Interaction(
            self._rules[rule].id,
            self._rules[remedy].id,
            tuple(self._rules[number].id for number in sorted(displaced)),
            len(segments),
            gain_alone,
            gain_with_remedy,
            gain_of_both,
            Stages(
                *self._text.context(worst),
                first.output,
                second.output,
                self._rescorer.translations[worst].output,
            ),
            tuple(segment + 1 for segment in segments),
        )

    def _takeovers(self) -> Iterator[tuple[Pair, int]]:
        for remedy, effect in self._effects.items():
            for variant in effect.changed:
                for rule in variant.uncovered:
                    yield (rule, remedy), variant.segment

    def _gain(self, rule: RuleNumber, segments: Iterable[int]) -> float:
        gains = self._gains.get(rule, {})
        return sum(gains.get(segment, 0.0) for segment in segments)

    def _differences(self, outcome: Outcome, segments: Sequence[int]) -> Statistics:
        """A row for each segment: zeros where the switch did not reach it."""
        rows = np.zeros((len(segments), len(self._totals)))
        reached = [variant.segment for variant in outcome.variants]
        _, wanted, held = np.intersect1d(segments, reached, assume_unique=True, return_indices=True)
        rows[wanted] = outcome.differences[held]
        return rows
