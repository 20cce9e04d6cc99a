"""Keeping keys out of everything that is shown or saved."""

import json
import os
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

HIDDEN = "[hidden]"

_SECRET_NAME = re.compile(
    r"(?:key|token|secret|passw(?:or)?d|pass|auth|authorization|credentials?|sig|signature)$", re.I
)
_LOOKS_SECRET = re.compile(r"\b(?:sk-|hf_|gsk_|AIza)[\w*.-]{8,}|(?<=Bearer )[\w*.~+/=-]{8,}")
_WORDS = re.compile(r"[A-Za-z][a-z]{1,15}|[A-Z]{2,15}|[a-z]{1,7}-[a-z]{1,7}")
_SHORTEST_SECRET = 4
_SHORTEST_UNMISTAKABLE = 8
_SHORTEST_PIECE = 12
_LONGEST_MESSAGE = 300


def is_secret_name(name: str) -> bool:
    """Whether a variable, option or parameter of this name would hold a key."""
    return bool(_SECRET_NAME.search(name))


class Redactor:
    """Hides the given secrets, and the values of environment variables named like secrets."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        ambient = (value.strip() for name, value in os.environ.items() if is_secret_name(name))
        known = {*secrets, *filter(_is_unmistakable, ambient)}
        spellings = {
            spelling
            for secret in known
            if len(secret) >= _SHORTEST_SECRET
            for spelling in (secret, quote(secret), quote_plus(secret), json.dumps(secret)[1:-1])
        }
        self._secrets = sorted(spellings, key=len, reverse=True)
        self._unmistakable = list(filter(_is_unmistakable, self._secrets))

    def message(self, text: str) -> str:
        """Someone else's words, made fit to quote: without secrets, on one line and short."""
        for secret in self._secrets:
            if len(secret) > _SHORTEST_PIECE:  # servers echo the start or the end of a key
                first, last = map(re.escape, (secret[:_SHORTEST_PIECE], secret[-_SHORTEST_PIECE:]))
                text = text.replace(secret, HIDDEN)
                text = re.sub(rf"{first}[\w-]*|(?<![\w-])[\w-]*{last}", HIDDEN, text)
            else:
                text = text.replace(secret, HIDDEN)
        words = " ".join(_LOOKS_SECRET.sub(HIDDEN, text).split())
        shown = "".join(filter(str.isprintable, words[:_LONGEST_MESSAGE]))
        return shown + ("…" if len(words) > _LONGEST_MESSAGE else "")

    def output(self, text: str, source: str) -> str:
        """A translation, in which a stand-in key such as `ollama` or `EMPTY` is only a word."""
        for secret in self._unmistakable:
            if secret in text and secret not in source:
                text = text.replace(secret, HIDDEN)
        return text


def _is_unmistakable(secret: str) -> bool:
    return len(secret) >= _SHORTEST_UNMISTAKABLE and not _WORDS.fullmatch(secret)
