"""Cutting text into the pieces of a SentencePiece model."""

import hashlib
from functools import lru_cache
from typing import Any

from transect.corpus.text import open_binary
from transect.errors import InputError, MissingExtraError


def read_sentencepiece(path: str) -> tuple[bytes, str]:
    """The model, and a short digest that names it in a signature."""
    with open_binary(path) as stream:
        model = stream.read()
    try:
        _processor(model or b"empty")
    except RuntimeError:
        raise InputError(path, "is not a SentencePiece model.") from None
    return model, hashlib.sha256(model).hexdigest()[:8]


class Pieces:
    """A function from text to its pieces. It pickles as the model's bytes."""

    def __init__(self, model: bytes) -> None:
        self._model, self._encode = model, _processor(model).encode

    def __call__(self, text: str) -> list[str]:
        found: list[str] = self._encode(text, out_type=str)
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return Pieces, (self._model,)


@lru_cache(maxsize=2)
def _processor(model: bytes) -> Any:
    try:
        import sentencepiece
    except ImportError:
        raise MissingExtraError("SentencePiece tokenisation", "spm") from None
    return sentencepiece.SentencePieceProcessor(model_proto=model)
