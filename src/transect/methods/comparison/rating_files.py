"""Placing a finished study's ratings on a test set."""

import math
from collections.abc import Mapping, Sequence

from transect.corpus.matching import rated_positions
from transect.corpus.rated.ratings import Rating, rated_segments
from transect.corpus.testset import TestSet
from transect.errors import InputError
from transect.metrics.mqm import rating_penalty

Rated = dict[str, list[list[tuple[str, float]]]]
"""By system and segment, each rater's name and score."""


def place_ratings(
    ratings: Sequence[Rating], names: Mapping[str, str], systems: Sequence[str], test_set: TestSet
) -> Rated:
    """`names` leads from the study's systems to ours. Where it has no scores, MQM's penalties."""
    positions = _positions(ratings, test_set)
    placed: Rated = {system: [[] for _ in range(len(test_set))] for system in systems}
    for rating in ratings:
        if rating.system in names and rating.segment in positions:
            score = rating_penalty(rating) if rating.score is None else rating.score
            placed[names[rating.system]][positions[rating.segment]].append((rating.rater, score))
    for system in systems:
        if not any(placed[system]):
            named = ", ".join(dict.fromkeys(rating.system for rating in ratings))
            cause = f"has no scores for system {system} on this text, only for: {named}."
            raise InputError(ratings[0].path, cause)
    return placed


def _positions(ratings: Sequence[Rating], test_set: TestSet) -> dict[int, int]:
    """A study with texts is matched by source, since its numbers may be those of a larger set."""
    segments = rated_segments(ratings)
    if not any(rating.source for rating in ratings):
        for number, rating in segments.items():
            if not 1 <= number <= len(test_set):
                cause = f"this is about line {number:,}, but there are {len(test_set):,} segments."
                raise rating.error(cause)
            ours = test_set.documents[number - 1] if test_set.documents else rating.document
            if rating.document not in ("", ours):
                raise rating.error(f"line {number:,} is in {ours}, not in {rating.document}.")
        return {number: number - 1 for number in segments}
    if not test_set.sources:
        if len(segments) == len(test_set):
            return {number: position for position, number in enumerate(segments)}
        cause = (
            f"rates {len(segments):,} segments, not {len(test_set):,}. Give `source` to match them."
        )
        raise InputError(ratings[0].path, cause)
    sources = {number: rating.source for number, rating in segments.items()}
    if not (positions := rated_positions(sources, test_set.sources)):
        raise InputError(ratings[0].path, "rates none of this test set's sources.")
    return positions


def mean_scores(rated: Rated) -> dict[str, list[float]]:
    """NaN where there is no rating."""
    return {
        system: [sum(score for _, score in own) / len(own) if own else math.nan for own in cells]
        for system, cells in rated.items()
    }
