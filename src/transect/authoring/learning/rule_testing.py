"""Test candidate rules, and keep those that help sentences they were not learned from."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from transect.authoring.learning.corpus import Corpus
from transect.engine.rules import PreparedText, RuleNumber
from transect.methods.rulebase.rescoring import Effect, Rescorer

_TRIALS_FOR_EACH_SEGMENT = 5
_FEWEST_TRIALS = 20_000
_COST_OF_READING = 3
_WAVES = 4
# The gain must be this many times the spread that it would have if its signs were chance.
_LEAST_CLARITY = 1.0
_TOLERATED_OVERLAP = 0.2


class Evidence(NamedTuple):
    """What a rule did to the sentences that it was not learned from."""

    gain: float
    helped: int
    hurt: int
    example: str = ""

    def __str__(self) -> str:
        return f"helps {self.helped:,}, hurts {self.hurt:,}"


class _Priced(Protocol):
    @property
    def promise(self) -> float: ...

    @property
    def cost(self) -> int: ...


_Proposal = TypeVar("_Proposal", bound=_Priced)


def within_budget(proposals: Iterable[_Proposal], segments: int) -> list[_Proposal]:
    """The proposals with the best expected gain for their cost. The best comes last."""
    budget = max(_FEWEST_TRIALS, _TRIALS_FOR_EACH_SEGMENT * segments)
    ranked = sorted(proposals, key=lambda each: -each.promise / (each.cost + _COST_OF_READING))
    costs = accumulate(each.cost + _COST_OF_READING for each in ranked)
    count = sum(1 for _ in takewhile(budget.__ge__, costs))
    return sorted(ranked[:count], key=lambda each: each.promise)


def keep_what_helps(
    text: PreparedText,
    corpus: Corpus,
    origins: Mapping[RuleNumber, int | None],
    jobs: int = 1,
    fewest_helped: Mapping[RuleNumber, int] | None = None,
) -> dict[RuleNumber, Evidence]:
    """Choose among an engine's candidate rules by translating the corpus with each.

    `origins` gives each candidate the segment that it was learned from, or None where that
    segment may count too.
    """

    def judge(rule: RuleNumber, effect: Effect, _: Rescorer) -> Evidence | None:
        gains, origin = gains_by_sentence(effect, corpus), origins[rule]
        if origin is not None:
            gains.pop(corpus.sentences[origin], None)
        evidence = evidence_in(gains.values()) if effect.gain > 0 else None
        is_rare = evidence and fewest_helped and evidence.helped < fewest_helped[rule]
        return None if is_rare else evidence

    return choose_rules(text, corpus, origins, judge, jobs)


def choose_rules(
    text: PreparedText,
    corpus: Corpus,
    candidates: Collection[RuleNumber],
    judge: Callable[[RuleNumber, Effect, Rescorer], Evidence | None],
    jobs: int = 1,
) -> dict[RuleNumber, Evidence]:
    """The candidates for which `judge` finds evidence.

    Rules that fix the same words are taken one at a time: the others are tried again with the
    first in place.
    """
    rescorer = Rescorer(text, len(corpus), corpus.metric, off=candidates, jobs=jobs)
    kept: dict[RuleNumber, Evidence] = {}
    waiting = set(candidates)
    for _ in range(_WAVES):
        effects = rescorer.effects(waiting)
        helpful = {
            rule: evidence
            for rule, effect in effects.items()
            if (evidence := judge(rule, effect, rescorer))
        }
        by_gain = sorted(helpful, key=lambda rule: -helpful[rule].gain)
        chosen = list(_non_overlapping({rule: effects[rule] for rule in by_gain}, rescorer))
        kept |= {rule: helpful[rule] for rule in chosen}
        waiting = helpful.keys() - chosen
        if not waiting:
            break
        rescorer.switch(chosen)
    return kept


def gains_by_sentence(effect: Effect, corpus: Corpus) -> dict[int, float]:
    by_sentence: dict[int, float] = defaultdict(float)
    for variant, gain in zip(effect.changed, effect.segment_gains.tolist(), strict=True):
        by_sentence[corpus.sentences[variant.segment]] += gain
    return by_sentence


def evidence_in(sentence_gains: Iterable[float]) -> Evidence | None:
    """None unless the gain is larger than chance would give."""
    gains = np.array(list(sentence_gains))
    total = float(gains.sum())
    if total <= 0 or total < _LEAST_CLARITY * np.linalg.norm(gains) * 0.999:
        return None
    return Evidence(total, int((gains > 0).sum()), int((gains < 0).sum()))


def _non_overlapping(
    effects: Mapping[RuleNumber, Effect], rescorer: Rescorer
) -> Iterator[RuleNumber]:
    """In order, the rules whose changes mostly do not overlap those of earlier rules."""
    claimed: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for rule, effect in effects.items():
        edits = [
            (each.segment, _edited(rescorer.translations[each.segment].output, each.output))
            for each in effect.changed
        ]
        clashes = sum(
            any(start <= other_end and other_start <= end for other_start, other_end in claimed[at])
            for at, (start, end) in edits
        )
        if clashes <= _TOLERATED_OVERLAP * len(edits):
            yield rule
            for at, span in edits:
                claimed[at].append(span)


def _edited(before: str, after: str) -> tuple[int, int]:
    """The span of `before` that `after` replaces."""
    start = _shared_start(before, after)
    return start, len(before) - _shared_start(before[start:][::-1], after[start:][::-1])


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
