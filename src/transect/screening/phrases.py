"""The wording of refusals and chatter in each language, from `phrases.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from transect.screening.cldr import language_names

# These scripts put prefixes or whole words before a word with no space.
_NO_WORD_STARTS = ("zh", "ja", "ko", "th", "ar", "he", "fa")
_SAME_WORDING = {"no": "nb", "nn": "nb", "ms": "id"}


@cache
def _by_language() -> dict[str, dict[str, Any]]:
    own = tomllib.loads(files(__package__).joinpath("phrases.toml").read_text("utf-8"))
    return own | {language: own[model] for language, model in _SAME_WORDING.items()}


def has_phrases(language: str | None) -> bool:
    return language in _by_language()


def phrase_languages() -> list[str]:
    return list(_by_language())


def plain_phrases(language: str, concept: str) -> list[str]:
    phrases: list[str] = _by_language()[language].get(concept, [])
    return phrases


@cache
def phrase_pattern(language: str, concept: str) -> re.Pattern[str]:
    """For text that has been through `fold`."""
    entry = _by_language()[language].get(concept, "(?!)")
    alternatives = entry if isinstance(entry, str) else "|".join(map(re.escape, entry))
    return re.compile(_at_word_start(language, alternatives))


@cache
def language_name_pattern(language: str, named: tuple[str, ...]) -> re.Pattern[str]:
    """What `language` calls the `named` languages, with any ending."""
    names = [name for code in named for name in language_names(code, language)]
    stems = [name[: max(4, len(name) - 3)] if len(name) > 5 else name for name in names]
    return re.compile(_at_word_start(language, "|".join(map(re.escape, stems)) or "(?!)"))


def _at_word_start(language: str, alternatives: str) -> str:
    return alternatives if language in _NO_WORD_STARTS else rf"(?<!\w)(?:{alternatives})"
