"""What holds for a whole test set: its languages, script and usual ratio of lengths."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transect.corpus.testset import TestSet
from transect.language.codes import canonical_code
from transect.language.scripts import dominant_script
from transect.methods.checks.column import Column
from transect.methods.checks.identification import main_language

_SAMPLED_SEGMENTS = 400
_LONGEST_SAMPLED = 1_000
_SHORTEST_MEASURED = 30
# The ratio starts at 1, with the weight of this many segments, and stays in the range that
# languages span. So a system that drops half of everything cannot make that look usual.
_PRIOR_SEGMENTS = 5
_USUAL_RATIOS = (0.75, 1.3)


@dataclass(frozen=True)
class Profile:
    source_language: str | None
    target_language: str | None
    """Bare codes such as `zh`: as given, or else as detected."""
    target_tag: str | None
    """As the user wrote it, with any script or region."""
    reference_script: str | None
    ratio: float
    """The usual size of a translation, over its source's."""


def profile_of(test_set: TestSet, outputs: Sequence[Sequence[str | None]]) -> Profile:
    """References speak for the target language where there are some, and else all the outputs."""
    positions = range(0, len(test_set), max(1, len(test_set) // _SAMPLED_SEGMENTS))
    given = test_set.sources
    sources = Column([given[at][:_LONGEST_SAMPLED] if given else "" for at in positions]).prose
    targets = [
        Column([(column[at] or "")[:_LONGEST_SAMPLED] for at in positions]).prose
        for column in list(test_set.references.values()) or outputs
    ]
    # Copies of the source would vote for its language.
    translated = [
        text
        for column in targets
        for text, source in zip(column.texts, sources.texts, strict=True)
        if text != source
    ]
    translated = translated[:: max(1, len(translated) // _SAMPLED_SEGMENTS)]
    source_language = _language(test_set.source_language, sources.texts)
    target_language = _language(test_set.target_language, translated)
    if target_language == source_language and not (test_set.target_language or test_set.references):
        target_language = None  # more likely a few refusals than a task within one language
    return Profile(
        source_language,
        target_language,
        test_set.target_language,
        dominant_script(translated) if test_set.references else None,
        _usual_ratio(sources, targets),
    )


def _language(given: str | None, texts: Sequence[str]) -> str | None:
    return canonical_code(given) if given else main_language(texts)


def _usual_ratio(sources: Column, targets: Sequence[Column]) -> float:
    measured = (sources.sizes >= _SHORTEST_MEASURED) & (sources.sizes < _LONGEST_SAMPLED / 2)
    ratios = [(column.sizes[measured] / sources.sizes[measured]).tolist() for column in targets]
    known = sorted(ratio for column in ratios for ratio in column if ratio > 0)
    if not known:
        return 1.0
    trust = measured.sum() / (measured.sum() + _PRIOR_SEGMENTS)
    # Rounded, so that editing a few segments leaves the others' findings as they were.
    return round(float(np.clip(known[len(known) // 2], *_USUAL_RATIOS) ** trust) * 50) / 50
