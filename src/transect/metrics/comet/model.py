"""COMET's network: a mix of the encoder's layers, pooled over a text, and a head that scores it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import AddedToken, Tokenizer

from transect.corpus.jsonfiles import read_json
from transect.errors import InputError
from transect.language.hub import model_file
from transect.metrics.comet.checkpoint import Checkpoint
from transect.metrics.comet.encoder import Encoder, Linear, Tensor

Vectors = NDArray[np.float32]

_MINILM_TOKENISER = "xlm-roberta-base"
_BATCH_TOKENS = {"cpu": 2048, "cuda": 16384, "mps": 8192}
_POOLS = ("avg", "max", "cls", "default")


class CometModel:
    def __init__(self, checkpoint: Checkpoint, file: Path, precision: str) -> None:
        settings, weights = checkpoint.load(file)
        self._device = _best_device()
        self._pool, family = settings["pool"], settings["encoder_model"]
        encoder = str(settings["pretrained_model"])
        config = read_json(model_file(encoder, "config.json"))
        self._tokenizer = _open_tokenizer(_MINILM_TOKENISER if family == "MiniLM" else encoder)
        self._padding = self._tokenizer.token_to_id("<pad>")
        try:
            self._longest = int(config["max_position_embeddings"]) - 2
            self._tokenizer.enable_truncation(self._longest - 2)
            own = _under("encoder.model.", weights)
            self._encoder = Encoder(family, config, own, self._device, getattr(torch, precision))
            self._mix = _layer_mix(settings, weights, self._encoder.layers)
            self._normalises = bool(settings["layer_norm"]) and _is_mixed(settings)
            self._head = _head(settings, _under("estimator.ff.", weights), self._device)
            if self._pool not in _POOLS:
                raise ValueError(f"its pool is {self._pool}")
            self.embed([""])  # a weight that is missing shows now
        except KeyError as error:
            raise InputError(
                file, f"does not fit its encoder {encoder}: it lacks {error}."
            ) from None
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(file, f"cannot be run: {error}.") from None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A vector for each text. One that is too long is cut off, as in COMET."""
        return self._embed_tokens(self._tokens(texts))

    def embed_joined(self, groups: Sequence[Sequence[str]]) -> Vectors:
        """A vector for each group of texts, read as one: `<s> A </s></s> B </s>`."""
        texts = list(dict.fromkeys(text for group in groups for text in group))
        tokens = {
            text: [token for token in own if token != self._padding]
            for text, own in zip(texts, self._tokens(texts), strict=True)
        }
        joined = []
        for first, *others in groups:
            sequence = list(tokens[first])
            for other in others:
                sequence += [sequence[-1], *tokens[other][1:]]
            joined.append(sequence[: self._longest])
        return self._embed_tokens(joined)

    def estimate(self, features: Vectors) -> list[float]:
        values = torch.from_numpy(features).to(self._device)
        for step in self._head:
            values = step(values)
        return list(values.view(-1).tolist())

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]

    def _embed_tokens(self, texts: Sequence[list[int]]) -> Vectors:
        vectors: dict[int, Vectors] = {}
        for batch in self._batches(texts):
            pooled = self._embed_batch([texts[at] for at in batch])
            vectors.update(zip(batch, pooled.cpu().numpy(), strict=True))
        return np.array([vectors[at] for at in range(len(texts))])

    def _batches(self, texts: Sequence[list[int]]) -> Iterator[list[int]]:
        batch: list[int] = []
        for at in sorted(range(len(texts)), key=lambda at: len(texts[at])):
            batch.append(at)
            if len(batch) * len(texts[at]) >= _BATCH_TOKENS[self._device]:
                yield batch
                batch = []
        if batch:
            yield batch

    def _embed_batch(self, texts: Sequence[list[int]]) -> Tensor:
        lengths = [len(text) for text in texts]
        mixed = None
        layers = islice(self._encoder.hidden_states(texts), len(self._mix))
        for weight, states in zip(self._mix, layers, strict=True):
            if weight:
                if self._normalises:  # over the whole of each text, and not token by token
                    parts = states.split(lengths)
                    states = torch.cat([torch.layer_norm(p, p.shape, eps=1e-12) for p in parts])
                mixed = states * weight if mixed is None else mixed.add_(states, alpha=weight)
        assert mixed is not None
        return torch.stack(list(map(self._pooled, mixed.split(lengths), texts)))

    def _pooled(self, states: Tensor, tokens: list[int]) -> Tensor:
        if self._pool in ("cls", "default"):
            return states[0]
        if self._padding in tokens:  # COMET leaves out a `<pad>` in the text, but counts it
            states = states[[token != self._padding for token in tokens]]
        return states.amax(0) if self._pool == "max" else states.sum(0) / len(tokens)


def _best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _open_tokenizer(encoder: str) -> Any:
    path = model_file(encoder, "tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise InputError(path, f"COMET's encoder needs this tokeniser: {error}.") from None
    tokenizer.no_padding()
    tokenizer.add_special_tokens([AddedToken("<mask>", lstrip=True)])  # as Transformers does
    return tokenizer


def _under(prefix: str, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name.removeprefix(prefix): w.detach()
        for name, w in weights.items()
        if name.startswith(prefix)
    }


def _is_mixed(settings: Mapping[str, Any]) -> bool:
    """The pool `default` takes the last layer, whatever `layer` says."""
    return bool(settings["layer"] == "mix" and settings["pool"] != "default")


def _layer_mix(
    settings: Mapping[str, Any], weights: Mapping[str, Tensor], layers: int
) -> list[float]:
    """Each layer's weight, up to the last that has any: those above it need not be computed."""
    if not _is_mixed(settings):
        layer = layers if settings["pool"] == "default" else settings["layer"]
        if layer not in range(layers + 1):
            raise ValueError(f"its encoder has no layer {layer}")
        return [*[0.0] * layer, 1.0]
    names = (f"layerwise_attention.scalar_parameters.{number}" for number in range(layers + 1))
    scores = np.array([weights[name].item() for name in names])
    if settings["layer_transformation"] == "sparsemax":
        shares = _sparsemax(scores)
    else:
        shares = np.exp(scores - np.logaddexp.reduce(scores))
    gamma = weights["layerwise_attention.gamma"].item()
    return [float(share * gamma) for share in np.trim_zeros(shares, "b")]


def _sparsemax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The nearest point whose parts are not negative and sum to 1 (Martins and Astudillo, 2016)."""
    thresholds = (np.sort(scores)[::-1].cumsum() - 1) / np.arange(1, len(scores) + 1)
    return np.asarray(np.maximum(scores - thresholds.max(), 0))


def _head(settings: Mapping[str, Any], weights: Mapping[str, Tensor], device: str) -> list[Any]:
    """It is small, so it stays in float32 at any precision."""
    steps: list[Any] = []
    for number in sorted({int(name.partition(".")[0]) for name in weights}):
        weight, bias = weights[f"{number}.weight"], weights[f"{number}.bias"]
        steps += [Linear(weight, bias, device, torch.float32), settings["activations"]]
    steps[-1] = settings["final_activation"]
    return [_activation(step) if isinstance(step, str) else step for step in steps if step]


def _activation(name: str) -> Any:
    return getattr(torch.nn.modules.activation, name.title())()
