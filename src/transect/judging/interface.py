"""The words that judges read, in their language."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from transect.errors import TransectError

INTERFACES = ("en", "ar", "de", "es", "fr", "ko", "zh")


@cache
def interface_words(language: str) -> Mapping[str, str]:
    """Map each English phrase to its translation."""
    if language not in INTERFACES:
        raise TransectError(f"the judges' pages come in {', '.join(INTERFACES)}, not {language!r}.")
    if language == "en":
        return {}
    return dict(json.loads((files("transect.judging") / f"words/{language}.json").read_bytes()))


@cache
def translations_of(english: str) -> frozenset[str]:
    """Collect a phrase's translations in every interface, without letter case."""
    return frozenset(interface_words(each).get(english, english).casefold() for each in INTERFACES)


def error_message(english: str, language: str) -> str:
    """Translate an error. One that the pages' own checks should have caught gets a general text."""
    sentence = english[:1].upper() + english[1:]
    if language == "en":
        return sentence
    words = interface_words(language)
    return words.get(sentence) or words["That did not work. Check your answer, or reload the page."]
