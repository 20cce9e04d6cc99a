"""Compute the exact gain of every rule, and test rules for harm."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np

from transect.engine.missing_words import MissingWord, MissingWords
from transect.engine.rule_ids import rules_by_file
from transect.engine.rules import Engine, PartlyRead, Rule, RuleNumber, Trace, UnlistedRules
from transect.methods.rulebase.effects import is_borne_out, usual_rewording
from transect.methods.rulebase.intended import read_intentions
from transect.methods.rulebase.interactions import Interactions, find_interactions
from transect.methods.rulebase.problems import Group, group_rules
from transect.methods.rulebase.remedies.pricing import Remedy, find_remedies
from transect.methods.rulebase.rescoring import Effect, Rescorer
from transect.methods.rulebase.sample import Sample, texts_of
from transect.methods.rulebase.settings import BlameSettings
from transect.report.jsondata import not_in_json
from transect.report.segments import Texts
from transect.stats.discoveries import benjamini_hochberg, sign_flip_p

_RULES_WITH_EXAMPLES = 25
_EXAMPLES_PER_RULE = 3
_MOST_COMPARED = 40
_STRUCTURAL = ("grammar", "transfer")


class Verdict(StrEnum):
    HARMFUL = "harmful"
    UNPROVEN = "unproven"
    """Worsens the score, on too little evidence to call it harmful."""
    INTENDED = "intended"
    """Worsens the score, and the pair's authors have recorded that they want it."""
    INDIRECT = "indirect"
    """Worsens the score without ever applying: its presence changes which other rules do."""
    HELPFUL = "helpful"
    NEUTRAL = "neutral"
    SHADOWED = "shadowed"
    NEVER_FIRED = "never fired"


@dataclass(frozen=True, slots=True)
class Example:
    line: int
    source: str
    reference: str
    with_rule: str
    without_rule: str
    gain: float


@dataclass(frozen=True, slots=True)
class PricedRule:
    id: str
    kind: str
    headword: str
    summary: str
    text: str
    verdict: Verdict
    gain: float
    """The score with the rule against the score without. Positive means better, on any metric."""
    segments: int
    """How many outputs change without the rule."""
    helped: int
    hurt: int
    fired: int
    p: float | None
    """One-sided, for harm. Absent where too few segments change for a test to say anything."""
    q: float | None
    shadowed_by: tuple[str, ...]
    examples: tuple[Example, ...]
    lines: tuple[int, ...]
    """Of the outputs that change without the rule. Those that show its effect best come first."""
    helped_lines: tuple[int, ...]
    hurt_lines: tuple[int, ...]
    outputs_without: tuple[str, ...] = not_in_json()
    """One for each of `lines`."""


@dataclass(frozen=True)
class Problem:
    """Rules that lower the score in the same way."""

    effect: str | None
    """Their usual rewording, as `without them -> with them`, if they have one."""
    summary: str
    """That of the first rule."""
    rules: tuple[str, ...]
    verdict: Verdict
    """Harmful if one of the rules is, and otherwise unproven."""
    gain: float
    """The score with them all against the score with none."""
    helped: int
    hurt: int
    may_be_right: bool
    """For a grammar or transfer rule: no reference has the wording without it, in its context."""
    examples: tuple[Example, ...]
    remedies: tuple[Remedy, ...]
    lines: tuple[int, ...]
    outputs_without: tuple[str, ...] = not_in_json()


@dataclass(frozen=True)
class Prices:
    pair: str
    metric: str
    signature: str
    segments: int
    unreferenced: int
    """Segments that count for nothing in the score, as their references are blank."""
    score: float
    score_without_harmful: float
    false_discovery_rate: float
    rules_tested: int
    kinds: dict[str, int]
    """How many rules of each kind were priced."""
    not_priced: tuple[UnlistedRules, ...]
    """The files that have other rules, each with the reason."""
    problems: tuple[Problem, ...]
    """The harmful ones first. Within each verdict, those that may be right come last."""
    intended: dict[str, str]
    """The reason that the pair gives for each intended rule, by its id."""
    interactions: Interactions
    missing_words: tuple[MissingWord, ...]
    """The words to add."""
    names_and_endings: tuple[MissingWord, ...]
    """The other unknown or untranslated words."""
    rules: tuple[PricedRule, ...]
    """From the lowest gain to the highest."""
    texts: Texts = not_in_json()

    def with_verdict(self, verdict: str) -> list[PricedRule]:
        """The largest gains and losses first."""
        return sorted((r for r in self.rules if r.verdict == verdict), key=lambda r: -abs(r.gain))


def price_rules(
    engine: Engine, sample: Sample, priced: frozenset[RuleNumber], settings: BlameSettings
) -> Prices:
    rules, false_discovery_rate = engine.rules, settings.false_discovery_rate
    intentions = read_intentions(engine)
    survey = _Survey(sample, engine)
    text = engine.prepare(sample.sources, priced)
    rescorer = Rescorer(
        text, len(sample.sources), sample.metric, jobs=settings.jobs, observe=survey.add
    )
    outputs = [translation.output for translation in rescorer.translations]
    sample.require_aligned(outputs)
    effects = rescorer.effects(priced)
    survey.add_takeovers(rules, effects)
    tests = _test_for_harm(effects, false_discovery_rate)
    verdicts = {
        rule: survey.verdict(rule, effects.get(rule), tests.get(rule), false_discovery_rate)
        for rule in priced
    }
    gains = {rule: effects[rule].gain if rule in effects else 0.0 for rule in sorted(priced)}
    ranked = sorted(gains, key=gains.__getitem__)
    usual = {
        rule: usual_rewording([(v.output, outputs[v.segment]) for v in effects[rule].changed])
        for rule in ranked
        if verdicts[rule] in (Verdict.HARMFUL, Verdict.UNPROVEN)
    }
    intended = {
        rule: intention.why
        for intention in intentions
        for rule in usual
        if intention.covers(rules[rule], usual[rule])
    }
    verdicts |= dict.fromkeys(intended, Verdict.INTENDED)
    groups = group_rules([rule for rule in usual if rule not in intended], effects, usual, rescorer)
    harmful = [rule for rule in ranked if verdicts[rule] == Verdict.HARMFUL]
    shown = {id(group): _borne_out(sample, outputs, group.effect) for group in groups}

    def may_be_right(group: Group) -> bool:
        """A wrong entry can lose even to the untranslated word, which no reference has."""
        return rules[group.rules[0]].kind in _STRUCTURAL and not shown[id(group)]

    groups.sort(key=lambda group: (set(harmful).isdisjoint(group.rules), may_be_right(group)))
    tried = groups[: settings.remedies]
    remedies = find_remedies(engine, sample, rescorer, tried, effects, settings.jobs)
    illustrated = {
        *harmful,
        *[rule for rule in ranked if verdicts[rule] == Verdict.UNPROVEN][:_RULES_WITH_EXAMPLES],
        *sorted((r for r in gains if gains[r] > 0), key=lambda r: -gains[r])[:_RULES_WITH_EXAMPLES],
    }

    def illustrate(changes: Sequence[tuple[int, str, float]], whole: float) -> tuple[Example, ...]:
        return tuple(
            Example(*sample.context(segment), outputs[segment], without, gain)
            for segment, without, gain in changes[:_EXAMPLES_PER_RULE]
            if gain * whole > 0
        )

    def describe(group: Group, found: Sequence[Remedy]) -> Problem:
        changes, first = _clearest_first(sample, group.effect), rules[group.rules[0]]
        lengths = {segment: len(sample.sources[segment]) for segment in shown[id(group)]}
        changes.sort(key=lambda change: lengths.get(change[0], math.inf))
        return Problem(
            group.rewording and str(group.rewording),
            first.summary or first.text,
            tuple(rules[number].id for number in group.rules),
            Verdict.UNPROVEN if set(harmful).isdisjoint(group.rules) else Verdict.HARMFUL,
            group.effect.gain,
            sum(gain > 0 for _, _, gain in changes),
            sum(gain < 0 for _, _, gain in changes),
            may_be_right(group),
            illustrate(changes, group.effect.gain),
            tuple(found),
            tuple(segment + 1 for segment, _, _ in changes),
            tuple(without for _, without, _ in changes),
        )

    def price(number: RuleNumber) -> PricedRule:
        rule, effect = rules[number], effects.get(number)
        changes = _clearest_first(sample, effect) if effect else []
        helped = tuple(segment + 1 for segment, _, gain in changes if gain > 0)
        hurt = tuple(segment + 1 for segment, _, gain in changes if gain < 0)
        examples = illustrate(changes, gains[number]) if number in illustrated else ()
        p, q = tests.get(number, (None, None))
        winners = survey.winners[number] if verdicts[number] == Verdict.SHADOWED else Counter()
        return PricedRule(
            rule.id,
            rule.kind,
            rule.headword,
            rule.summary or rule.text,
            rule.text,
            verdicts[number],
            gains[number],
            segments=len(changes),
            helped=len(helped),
            hurt=len(hurt),
            fired=survey.fired[number],
            p=p,
            q=q,
            shadowed_by=tuple(rules[winner].id for winner, _ in winners.most_common()),
            examples=examples,
            lines=tuple(segment + 1 for segment, _, _ in changes),
            helped_lines=helped,
            hurt_lines=hurt,
            outputs_without=tuple(without for _, without, _ in changes),
        )

    return Prices(
        engine.name,
        sample.metric.name,
        sample.metric.signature,
        len(sample.sources),
        sample.unreferenced,
        rescorer.score,
        rescorer.score_after(harmful),
        false_discovery_rate,
        len(tests),
        dict(Counter(rules[number].kind for number in gains)),
        _not_priced(engine, priced),
        tuple(map(describe, groups, chain(remedies, repeat(())))),
        {rules[number].id: why for number, why in intended.items()},
        find_interactions(
            rules, sample, rescorer, effects, priced, survey.together, settings.pair_translations
        ),
        *survey.missing_words.ranked(),
        tuple(map(price, ranked)),
        texts_of(engine, sample.sources, sample.references, {engine.name: outputs}),
    )


def _not_priced(engine: Engine, priced: frozenset[RuleNumber]) -> tuple[UnlistedRules, ...]:
    left_out = [
        UnlistedRules(Path(path).name, "not asked for")
        for path, numbers in rules_by_file(engine.rules).items()
        if not priced.issuperset(numbers)
    ]
    return (*left_out, *(engine.unlisted_rules() if isinstance(engine, PartlyRead) else ()))


class _Survey:
    """What the traces of the whole rule base show."""

    def __init__(self, sample: Sample, engine: Engine) -> None:
        self.fired: Counter[RuleNumber] = Counter()
        self.winners: dict[RuleNumber, Counter[RuleNumber]] = defaultdict(Counter)
        self.together: list[set[Sequence[RuleNumber]]] = []
        self.missing_words = MissingWords(engine, sample.sources, sample.references)

    def add(self, segment: int, trace: Trace) -> None:
        self.fired.update(trace.applied)
        for loser, winner in sorted(trace.shadowed):
            self.winners[loser][winner] += 1
        self.together.append({word.applied for word in trace.words})
        self.missing_words.add(segment, trace)

    def add_takeovers(self, rules: Sequence[Rule], effects: Mapping[RuleNumber, Effect]) -> None:
        """A rule that fires once another of its stage is gone was shadowed by that one."""
        for winner, effect in effects.items():
            for variant in effect.outcome.variants:
                for loser in variant.uncovered:
                    if rules[loser].stage == rules[winner].stage:
                        self.winners[loser][winner] += 1

    def verdict(
        self, rule: RuleNumber, effect: Effect | None, test: tuple[float, float] | None, rate: float
    ) -> Verdict:
        if effect and effect.gain < 0 and not self.fired[rule]:
            return Verdict.INDIRECT
        if effect and effect.gain < 0:
            return Verdict.HARMFUL if test and test[1] <= rate else Verdict.UNPROVEN
        if effect and effect.gain > 0:
            return Verdict.HELPFUL
        if self.fired[rule] or (effect and effect.changed):
            return Verdict.NEUTRAL
        return Verdict.SHADOWED if rule in self.winners else Verdict.NEVER_FIRED


def _test_for_harm(
    effects: Mapping[RuleNumber, Effect], rate: float
) -> dict[RuleNumber, tuple[float, float]]:
    """Each testable rule's p-value and q-value."""
    # With n segments the least p is 2^-n. Leaving out rules that cannot reach the rate looks at no
    # sign, so it keeps the rate under control and spares the others some of the correction.
    fewest = math.ceil(-math.log2(rate))
    tested = [rule for rule, e in effects.items() if np.count_nonzero(e.segment_gains) >= fewest]
    p_values = [sign_flip_p(effects[rule].segment_gains) for rule in tested]
    results = zip(p_values, benjamini_hochberg(p_values).tolist(), strict=True)
    return dict(zip(tested, results, strict=True))


def _borne_out(sample: Sample, outputs: Sequence[str], effect: Effect) -> set[int]:
    """The first few hurt segments in which a reference sides with the output without the rules."""
    found = (
        segment
        for segment, without, gain in _clearest_first(sample, effect)[:_MOST_COMPARED]
        if gain < 0
        if any(is_borne_out(without, outputs[segment], each[segment]) for each in sample.references)
    )
    return set(islice(found, _EXAMPLES_PER_RULE))


def _clearest_first(sample: Sample, effect: Effect) -> list[tuple[int, str, float]]:
    """Each changed segment, its output without the rule and its gain.

    Those come first that show the rule's overall effect most clearly for their length.
    """
    gains, sign = effect.segment_gains.tolist(), np.sign(effect.gain).item()
    changes = [(v.segment, v.output, gain) for v, gain in zip(effect.changed, gains, strict=True)]
    return sorted(changes, key=lambda each: -sign * each[2] / (len(sample.sources[each[0]]) + 1))
