"""What holds for a whole test set: its languages, script and usual ratio of lengths."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transect.corpus.language_tags import implied_script, parse_tag
from transect.corpus.testset import TestSet
from transect.language.codes import canonical_code
from transect.language.scripts import dominant_script
from transect.screening.column import Column
from transect.screening.identification import main_language

_SAMPLED_SEGMENTS = 400
_LONGEST_SAMPLED = 1_000
_SHORTEST_MEASURED = 30
# A human translation's size over that of its English source, from NTREX and WMT's references.
_SIZES = {
    "ar": 0.92,
    "cs": 1.02,
    "de": 1.2,
    "en": 1.0,
    "es": 1.14,
    "eu": 1.17,
    "hi": 1.0,
    "ja": 0.98,
    "ko": 0.98,
    "uk": 1.1,
    "zh": 0.92,
}
# The test set's own ratio may differ from the languages' by this factor and no more, so that a
# system that drops half of everything cannot make that look usual.
_LEEWAY = 1.2
_LEEWAY_IF_UNKNOWN = 1.35
_PRIOR_SEGMENTS = 5
_USUALLY_WHOLE = 0.6
# Translations into and out of these vary more in length.
_FREEDOM_INTO = dict.fromkeys(("zh", "ja", "ko", "ar", "th"), 1.25)
_FREEDOM_FROM = _FREEDOM_INTO | {"zh": 1.45, "ja": 1.45}
# ISO 15924's codes, and what `script_of` calls them.
_SCRIPT_OF_CODE = {
    "Latn": "Latin",
    "Cyrl": "Cyrillic",
    "Grek": "Greek",
    "Arab": "Arabic",
    "Hebr": "Hebrew",
    "Hans": "Han",
    "Hant": "Han",
    "Jpan": "Japanese",
    "Kore": "Hangul",
    "Hang": "Hangul",
    "Deva": "Devanagari",
    "Beng": "Bengali",
    "Guru": "Gurmukhi",
    "Gujr": "Gujarati",
    "Taml": "Tamil",
    "Telu": "Telugu",
    "Knda": "Kannada",
    "Mlym": "Malayalam",
    "Sinh": "Sinhala",
    "Thai": "Thai",
    "Laoo": "Lao",
    "Khmr": "Khmer",
    "Mymr": "Myanmar",
    "Armn": "Armenian",
    "Geor": "Georgian",
    "Ethi": "Ethiopic",
}
_PARTS_OF_SCRIPT = {"Japanese": ("Kana", "Han"), "Hangul": ("Hangul", "Han")}


@dataclass(frozen=True)
class Profile:
    source_language: str | None
    target_language: str | None
    """Bare codes such as `zh`: as given, or else as detected."""
    scripts: tuple[str, ...]
    """Those that the target language is written in, main one first. Empty if unknown."""
    ratio: float
    """The usual size of a translation, over its source's."""
    freedom: float
    """How widely sound translations vary from that, where 1 is as between European languages."""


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
        _scripts(test_set, target_language, translated),
        _usual_ratio(sources, targets, source_language, target_language),
        max(
            _FREEDOM_FROM.get(source_language or "", 1.0),
            _FREEDOM_INTO.get(target_language or "", 1.0),
        ),
    )


def _language(given: str | None, texts: Sequence[str]) -> str | None:
    code = canonical_code(given) if given else main_language(texts)
    return {"no": "nb", "fil": "tl"}.get(code, code) if code else None


def _scripts(test_set: TestSet, language: str | None, texts: Sequence[str]) -> tuple[str, ...]:
    """The script of the references, or else of the language's tag, or else of most outputs."""
    script = dominant_script(texts) if test_set.references else None
    if not script and (tag := test_set.target_language or language):
        code = implied_script(parse_tag(tag))
        script = _SCRIPT_OF_CODE.get(code) or (dominant_script(texts) if not code else None)
    return _PARTS_OF_SCRIPT.get(script, (script,)) if script else ()


def _usual_ratio(
    sources: Column, targets: Sequence[Column], source: str | None, target: str | None
) -> float:
    """The median of translations that look whole, drawn towards what the languages lead to."""
    prior = _SIZES.get(target or "", 1.05) / _SIZES.get(source or "", 1.05)
    leeway = _LEEWAY if source in _SIZES and target in _SIZES else _LEEWAY_IF_UNKNOWN
    is_measurable = (sources.sizes >= _SHORTEST_MEASURED) & (sources.sizes < _LONGEST_SAMPLED / 2)
    ratios: list[float] = []
    for column in targets:
        is_whole = is_measurable & (column.sizes > 0) & (column.stops == sources.stops)
        ratios += (column.sizes[is_whole] / sources.sizes[is_whole]).tolist()
    if not ratios:
        return prior
    count = len(ratios) / len(targets)
    departure = np.clip(np.median(ratios) / prior, 1 / leeway, leeway)
    # Where few translations have their source's sentences, those few may be so by chance.
    trust = (
        count
        / (count + _PRIOR_SEGMENTS)
        * min(1.0, count / is_measurable.sum() / _USUALLY_WHOLE) ** 2
    )
    # Rounded, so that editing a few segments leaves the others' findings as they were.
    return round(prior * float(departure**trust) * 50) / 50
