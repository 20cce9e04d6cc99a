"""Which language a corpus is in, and so which parser reads it."""

from collections.abc import Sequence

from transect.language.parser_model import FETCHED_MODELS
from transect.language.scripts import dominant_script
from transect.methods.coverage.unfolding import looks_english
from transect.screening.identification import language_shares

_SAMPLED_SEGMENTS = 500
_MOST_OF_TEXT = 70


def evident_language(segments: Sequence[str]) -> str | None:
    """None for a text that is too short or too mixed to tell."""
    sample = segments[:_SAMPLED_SEGMENTS]
    if dominant_script(sample) == "Han":
        return "zh"
    shares = language_shares(" ".join(sample).encode(errors="replace").decode())
    return next((code for code, share in shares.items() if share >= _MOST_OF_TEXT), None)


def likely_language(segments: Sequence[str]) -> str | None:
    """As `evident_language`, but English gets the benefit of any doubt."""
    evident = evident_language(segments)
    if evident != "en" and evident in FETCHED_MODELS:
        return evident
    return "en" if evident == "en" or looks_english(segments) else evident
