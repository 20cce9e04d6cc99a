"""Reach a verdict from the best evidence that a comparison has."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from transect.corpus.testset import Segments
from transect.methods.comparison.measurement import Measurement
from transect.methods.comparison.metric_agreement import metric_agreement
from transect.methods.comparison.people_chance import FITTED, ChanceModel, SegmentSignals
from transect.methods.comparison.scoring import Scorer, Scores
from transect.methods.comparison.significance import Comparison, Difference
from transect.methods.comparison.verdict import (
    CHANCE_TO_CALL,
    Doubt,
    Evidence,
    PairVerdict,
    Verdict,
    VersionChanges,
)
from transect.methods.comparison.verdict_sentences import with_sentences
from transect.metrics.chrf import Chrf
from transect.stats.resampling import ALPHA, Floats
from transect.stats.signs import sign_test_p

SHARED_BY_VERSIONS = 0.5
SEGMENTS_TO_SETTLE = 200
"""Ratings of this many segments tell people's first choice from half of its shortlisted rivals."""

Errors = Mapping[str, Collection[int]]
"""For each system, the numbers of the segments in which the checks found an error."""


def reach_verdict(
    scorer: Scorer,
    outputs: Mapping[str, Segments],
    measurements: Mapping[str, Measurement],
    scores: Scores,
    errors: Errors | None = None,
    model: ChanceModel = FITTED,
) -> Verdict:
    """`measurements` are those that `scores` compared."""
    names, errors = list(outputs), errors or {}
    basis = measurements[scorer.best_evidence]
    if scores.misalignments:
        verdict = Verdict(basis.name, "none", names, [], [])
        return with_sentences(verdict, scores, scores.misalignments)

    evidence: Evidence = "people" if basis.kind == "people" else "unmeasured"
    by_segment, signals = basis, None
    if basis.kind == "overlap":
        evidence = "references"
        by_segment = measurements.get(Chrf.name) or scorer.measurement(Chrf(), outputs)
    merits = by_segment.segment_merits()
    if evidence == "references":
        signals = SegmentSignals(scorer.test_set, list(outputs.values()), merits)
    versions = list(_versions(outputs, merits))
    related = {frozenset((each.system, each.against)) for each in versions}

    def pair_verdict(lead: Difference) -> PairVerdict:
        doubt: Doubt | None = None if lead.significant else "chance"
        chance = None
        if signals and frozenset((lead.system, lead.against)) in related:
            doubt = "versions"
        elif signals:
            chance = model.chance(signals.of(names.index(lead.system), names.index(lead.against)))
            doubt = doubt or (None if chance >= CHANCE_TO_CALL else "people")
        if not doubt and evidence != "people" and _has_more_errors(errors, lead):
            doubt = "errors"
        return PairVerdict(lead.system, lead.against, lead.estimate, chance, doubt)

    verdict = _verdict(
        scores, basis.name, evidence, list(map(pair_verdict, _leads(scores, basis.name)))
    )
    others = [each for each in measurements.values() if each.kind != "people"]
    is_rated = evidence == "people" and len(names) > 1
    shortlisted = merits[:, [names.index(name) for name in verdict.shortlist]]
    rated = int(np.isfinite(shortlisted).all(axis=1).sum()) if is_rated else 0
    verdict = replace(
        verdict,
        rated=rated,
        versions=versions,
        errors={name: len(set(errors[name])) for name in names if name in errors},
        metric_agreement=[metric_agreement(scores, basis, each) for each in others if is_rated],
        judgments=_judgments(verdict.shortlist, versions, len(scorer.test_set), rated),
    )
    return with_sentences(verdict, scores)


def verdict_of_ratings(comparison: Comparison, ratings: str, by_people: bool = True) -> Verdict:
    """The verdict of people's ratings, or a model's, which `comparison` holds under this name."""
    pairs = [
        PairVerdict(d.system, d.against, d.estimate, None, None if d.significant else "chance")
        for d in _leads(comparison, ratings)
    ]
    evidence: Evidence = "people" if by_people else "unmeasured"
    return with_sentences(_verdict(comparison, ratings, evidence, pairs), comparison)


def _leads(comparison: Comparison, metric: str) -> list[Difference]:
    """Each pair, with the system that scores higher first."""
    return [pair if pair.gain > 0 else pair.reversed() for pair in comparison.pairs[metric]]


def _verdict(
    comparison: Comparison, basis: str, evidence: Evidence, pairs: Sequence[PairVerdict]
) -> Verdict:
    better = [(pair.system, pair.against) for pair in pairs if pair.called]
    beaten = {loser for _, loser in better}
    ranking = [system.name for system in comparison.ranking(basis)]
    shortlist = [name for name in ranking if name not in beaten]
    if len(shortlist) == 1:  # a winner must be called over every other, not just through a third
        beaten = {loser for winner, loser in better if winner == shortlist[0]}
        shortlist = [name for name in ranking if name not in beaten]
    return Verdict(basis, evidence, shortlist, better, pairs)


def _versions(outputs: Mapping[str, Segments], merits: Floats) -> Iterator[VersionChanges]:
    names = list(outputs)
    hashes = [np.array([hash(text.strip()) for text in texts]) for texts in outputs.values()]
    for old, new in combinations(range(len(names)), 2):
        changed = np.flatnonzero(hashes[old] != hashes[new])
        if len(changed) < (1 - SHARED_BY_VERSIONS) * len(merits):
            gains = merits[changed, new] - merits[changed, old]
            numbers = (each + 1 for each in (changed, changed[gains > 0], changed[gains < 0]))
            yield VersionChanges(names[new], names[old], *(each.tolist() for each in numbers))


def _has_more_errors(errors: Errors, lead: Difference) -> bool:
    ours, theirs = (set(errors.get(name, ())) for name in (lead.system, lead.against))
    return len(ours) > len(theirs) and sign_test_p(len(ours - theirs), len(theirs - ours)) < ALPHA


def _judgments(
    shortlist: Sequence[str], versions: Sequence[VersionChanges], segments: int, rated: int
) -> int | None:
    """Two versions need judging only where they differ. A study must be larger than the last."""
    for each in versions:
        if {each.system, each.against} == set(shortlist):
            segments = len(each.changed)
    wanted = min(SEGMENTS_TO_SETTLE, segments)
    return len(shortlist) * wanted if len(shortlist) > 1 and wanted > rated else None
