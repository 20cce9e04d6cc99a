"""The words that judges read, in their language."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from transect.errors import TransectError

INTERFACES = ("en", "ar", "ko")


@cache
def interface_words(language: str) -> Mapping[str, str]:
    """From each English phrase to its translation."""
    if language not in INTERFACES:
        raise TransectError(f"the judges' pages come in {', '.join(INTERFACES)}, not {language!r}.")
    if language == "en":
        return {}
    return dict(json.loads((files("transect.judging") / f"words/{language}.json").read_bytes()))
