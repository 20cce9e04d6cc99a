"""Grammatical coverage by Methods I and II, from whichever test sentences have been judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from transect.methods.coverage.choosing_sentences import TestSentence
from transect.methods.coverage.database import Database
from transect.methods.coverage.skeletons import classes_in
from transect.methods.coverage.unfolding import Spans
from transect.stats.assisted import (
    Floats,
    Indexes,
    Mask,
    SampledMean,
    draw_order,
    estimate_mean,
    size_bands,
)

_MOST_TO_FIX = 3
_MOST_CHANGED = 0.25
"""With more of a sample changed and unjudged, the rest says too little to give a figure."""


@dataclass(frozen=True, slots=True)
class ClassCoverage:
    name: str
    method_1: SampledMean
    method_2: SampledMean


@dataclass(frozen=True, slots=True)
class FailingStructure:
    structure: str
    weight: float
    credit: float
    """The mean of its judged sentences."""
    cost: float
    """The share of the text that it loses."""
    judged: int
    source: str
    marked: Spans
    output: str
    test_sentences: tuple[int, ...]
    """The judged ones, numbered from 1, the worst first."""
    credits: tuple[float, ...]

    @property
    def faulty(self) -> int:
        return sum(credit < 1 for credit in self.credits)


@dataclass(frozen=True)
class GrammaticalCoverage:
    method_1: SampledMean
    """Equation E1 over all the database's structures: each counts the same."""
    method_2: SampledMean
    """Equation E3: each counts by its weight."""
    judged_structures: int
    method_1_of_judged: float
    """E1 over the judged structures alone, as in the paper. Under a budget they are common ones."""
    classes: Sequence[ClassCoverage] = field(repr=False)
    failing: Sequence[FailingStructure] = field(repr=False)


def structures_to_fix(coverage: GrammaticalCoverage | None) -> list[FailingStructure]:
    """The costliest of those that were judged faulty twice or more: once may be the sentence."""
    return [each for each in coverage.failing if each.faulty > 1][:_MOST_TO_FIX] if coverage else []


@dataclass(frozen=True)
class Grades:
    people: GrammaticalCoverage | None = None
    model: GrammaticalCoverage | None = None
    changed: int = 0
    """Sampled outputs that differ from those first put to the judges, and have no verdict."""


@dataclass(frozen=True, repr=False)
class Trial:
    """A database's test sentences, in the order in which they are judged."""

    database: Database
    corpora: Sequence[str]
    """The level, and the digests of the texts that gave the weights and the sentences."""
    sentences: Sequence[TestSentence]
    outputs: Mapping[str, Sequence[str | None]]
    chrf: Mapping[str, Mapping[str, float]]
    """By system and source text, where there are references."""

    @property
    def untestable(self) -> tuple[int, float]:
        """How many structures have no test sentence, and their weight."""
        tested = {sentence.structure for sentence in self.sentences}
        lacking = [weight for text, weight in self.database.weights().items() if text not in tested]
        return len(lacking), sum(lacking, 0.0)


class Sample(NamedTuple):
    drawn: Mask
    """The sentences that were asked about, answered or not."""
    changed: Mask
    """Outputs change for a reason, so those that did not cannot speak for these."""


class Design:
    """A database's test sentences as a population. A structure's sentences share its weight."""

    def __init__(self, database: Database, sentences: Sequence[TestSentence]) -> None:
        self.sentences = sentences
        ranked = database.ranked()
        position = {text: at for at, (text, _) in enumerate(ranked)}
        self._weights = np.array(list(database.weights().values()))
        self._groups = np.array([position[each.structure] for each in sentences], dtype=np.intp)
        self._pools = np.bincount(self._groups, minlength=len(ranked))
        self._sizes = self._weights[self._groups] / self._pools[self._groups]
        # Unless every occurrence is a test sentence, other sentences might have fared otherwise.
        self._is_census = bool((self._pools >= [entry.count for _, entry in ranked]).all())
        texts = {each.original or each.text: at for at, each in enumerate(sentences)}
        self._origins = np.array([texts[s.original or s.text] for s in sentences], dtype=np.intp)
        self._bands = size_bands(self._weights[self._groups], self._sizes)
        self._members = {
            name: np.array([name in entry.classes for _, entry in ranked])
            for name in classes_in(database.language)
        }

    def order(self, rng: np.random.Generator, drawn: Mask | None = None) -> Indexes:
        """The sentences in the order to judge them. Any first few are a sample by weight."""
        return draw_order(self._groups, self._weights, rng, drawn)

    def estimate(
        self,
        credits: Floats,
        signals: Sequence[Floats] = (),
        sample: Sample | None = None,
        *,
        weighted: bool = True,
        within: str | None = None,
    ) -> SampledMean:
        """`credits` has NaN for each sentence not judged. `within` names a class."""
        weights = self._weights if weighted else np.ones(len(self._weights))
        members = self._members[within] if within else np.ones(len(weights), dtype=np.bool_)
        taken = members[self._groups]
        groups = self._groups[taken]

        def estimate_from(credits: Floats) -> SampledMean:
            return estimate_mean(
                credits[taken],
                weights[groups] / self._pools[groups],
                self._sizes[taken],
                size_bands(self._weights[groups], self._sizes[taken]) if within else self._bands,
                [signal[taken] for signal in signals],
                unreached=float(weights[members & (self._pools == 0)].sum()),
                drawn=sample.drawn[taken] if sample else None,
                origins=None if self._is_census else self._origins[taken],
            )

        found = estimate_from(credits)
        if sample and (unknown := sample.changed & np.isnan(credits)).any():
            worst, best = (estimate_from(np.where(unknown, credit, credits)) for credit in (0, 1))
            return replace(found, low=min(found.low, worst.low), high=max(found.high, best.high))
        return found

    def coverage(
        self,
        credits: Floats,
        outputs: Sequence[str | None],
        signals: Sequence[Floats] = (),
        sample: Sample | None = None,
    ) -> GrammaticalCoverage | None:
        """None if nothing has been judged, or if too many outputs have changed since."""
        if sample and np.isnan(credits[sample.changed]).sum() > _MOST_CHANGED * sample.drawn.sum():
            return None
        judged: dict[int, list[int]] = {}
        for at in np.flatnonzero(~np.isnan(credits)).tolist():
            judged.setdefault(int(self._groups[at]), []).append(at)
        if not judged:
            return None
        means = {group: float(credits[found].mean()) for group, found in judged.items()}
        failing = []
        for group, credit in means.items():
            if credit < 1:
                worst, *_ = own = sorted(judged[group], key=credits.__getitem__)
                verdicts = tuple(at + 1 for at in own), tuple(credits[own].tolist())
                weight, sentence = float(self._weights[group]), self.sentences[worst]
                figures = weight, credit, weight * (1 - credit), len(judged[group])
                example = sentence.text, sentence.marked, outputs[worst] or ""
                failing.append(FailingStructure(sentence.structure, *figures, *example, *verdicts))
        failing.sort(key=lambda each: (-each.cost, each.structure))

        def both_methods(within: str | None) -> tuple[SampledMean, SampledMean]:
            return (
                self.estimate(credits, signals, sample, weighted=False, within=within),
                self.estimate(credits, signals, sample, within=within),
            )

        classes = [ClassCoverage(name, *both_methods(name)) for name in self._members]
        of_judged = sum(means.values()) / len(means)
        return GrammaticalCoverage(*both_methods(None), len(means), of_judged, classes, failing)
