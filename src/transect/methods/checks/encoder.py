"""A multilingual sentence encoder, which says how well each word is matched in another text."""

from collections.abc import Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transect.errors import MissingExtraError, TransectError
from transect.language.hub import model_folder
from transect.methods.checks.settings import FindingSettings
from transect.parallel import batched
from transect.screening.faults import Range

_FILES = ("*.json", "*.txt", "*.model", "model.safetensors")
_SENTENCES_AT_ONCE = 32
_MOST_TOKENS = 256
# Models differ in how alike they find any two words, so each is measured on these first.
_PROBES = (
    ("The train to the airport leaves every hour.", "Der Zug zum Flughafen fährt jede Stunde."),
    ("She forgot her umbrella at the library.", "Olvidó su paraguas en la biblioteca."),
    ("Prices rose faster than wages last year.", "В прошлом году цены росли быстрее зарплат."),
    ("Please restart the computer and try again.", "请重启电脑后再试一次。"),
    ("The doctor told him to drink more water.", "Le médecin lui a dit de boire plus d'eau."),
)
_LEAST_CONTRAST = 0.1


class Tokens(NamedTuple):
    vectors: NDArray[np.float32]
    """Of length 1, a row for each token."""
    spans: list[Range]


@cache
def _folder(model: str) -> Path:
    """The model's files, fetched if need be."""
    if not all(map(find_spec, ("torch", "transformers"))):
        raise MissingExtraError("`encoder`", "neural")
    return model_folder(model, _FILES)


def require_encoder(settings: FindingSettings) -> None:
    """A missing model must show before any system is paid."""
    if settings.encoder_model:
        _folder(settings.encoder_model)


class Encoder:
    def __init__(self, model: str) -> None:
        folder = _folder(model)
        import torch
        import transformers

        transformers.utils.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
            self._model = transformers.AutoModel.from_pretrained(folder, trust_remote_code=False)
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise TransectError(f"the encoder {model} cannot be loaded: {cause}") from None
        self._name = model
        self._model.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def encode(self, sentences: Sequence[str]) -> dict[str, Tokens]:
        """Each distinct sentence's tokens. Batches of like length waste least on padding."""
        encoded: dict[str, Tokens] = {}
        for batch in batched(sorted(set(sentences), key=lambda s: (len(s), s)), _SENTENCES_AT_ONCE):
            encoded.update(zip(batch, self._encode_batch(batch), strict=True))
        return encoded

    def matches(
        self, first: Tokens, second: Tokens
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """For each token of each text: 1 if matched as in a good translation, 0 as by chance."""
        chance, good = self._levels
        similarities = (first.vectors @ second.vectors.T - chance) / (good - chance)
        return similarities.max(axis=1), similarities.max(axis=0)

    @cached_property
    def _levels(self) -> tuple[float, float]:
        encoded = self.encode([sentence for pair in _PROBES for sentence in pair])
        recalls = np.array(
            [
                [(encoded[a].vectors @ encoded[b].vectors.T).max(axis=1).mean() for _, b in _PROBES]
                for a, _ in _PROBES
            ]
        )
        is_pair = np.eye(len(_PROBES), dtype=bool)
        chance, good = float(recalls[~is_pair].mean()), float(recalls[is_pair].mean())
        if good - chance < _LEAST_CONTRAST:
            raise TransectError(
                f"the encoder {self._name} does not tell translations from unrelated sentences. "
                "Name a multilingual sentence encoder."
            )
        return chance, good

    def _encode_batch(self, sentences: list[str]) -> list[Tokens]:
        import torch

        inputs: Any = self._tokenizer(
            sentences,
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = inputs.pop("offset_mapping").numpy()
        with torch.inference_mode():
            states = self._model(**inputs.to(self._model.device)).last_hidden_state
            vectors = torch.nn.functional.normalize(states.float(), dim=-1).cpu().numpy()
        is_text = offsets[..., 1] > offsets[..., 0]  # not padding, nor a model's own marks
        return [
            Tokens(rows[kept], [(start, end) for start, end in spans[kept].tolist()])
            for rows, spans, kept in zip(vectors, offsets, is_text, strict=True)
        ]


@cache
def open_encoder(model: str) -> Encoder:
    """Once in each process."""
    return Encoder(model)
