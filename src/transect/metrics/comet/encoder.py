"""XLM-RoBERTa and its relatives, on texts packed end to end so that no time goes to padding."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import torch
from torch.nn import functional

Tensor = Any


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor, device: str, precision: Any) -> None:
        self._weight, self._bias = weight.to(device, precision), bias.to(device, precision)
        # PyTorch's own choice for float32, MKL, is less than half as fast on AMD's processors.
        self._uses_onednn = (
            device == "cpu"
            and precision == torch.float32
            and torch.backends.mkldnn.is_available()
            and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        )

    def __call__(self, inputs: Tensor) -> Tensor:
        if self._uses_onednn:
            return torch.ops.mkldnn._linear_pointwise(
                inputs, self._weight, self._bias, "none", [], ""
            )
        return functional.linear(inputs.to(self._weight.dtype), self._weight, self._bias)


class Encoder:
    """`weights` have Transformers' names. Sums and norms are in float32 at any precision."""

    def __init__(
        self,
        family: str,
        config: Mapping[str, Any],
        weights: Mapping[str, Tensor],
        device: str,
        precision: Any,
    ) -> None:
        self.layers = int(config["num_hidden_layers"])
        self._weights, self._device, self._precision = weights, device, precision
        self._heads = int(config["num_attention_heads"])
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        self._normalises_first = family == "XLM-RoBERTa-XL"
        # BERT, which MiniLM is, counts positions from 0. RoBERTa starts after its padding token.
        self._padding = None if family == "MiniLM" else int(config.get("pad_token_id", 1))
        if (activation := config.get("hidden_act", "gelu")) != "gelu":
            raise ValueError(f"its encoder's activation is {activation}, not gelu")
        self._linears: dict[str, Linear] = {}

    def hidden_states(self, texts: Sequence[Sequence[int]]) -> Iterator[Tensor]:
        """The embeddings and then each layer's output, with a row for each token of each text.

        Texts of one length should be neighbours. A layer is computed only when it is asked for.
        """
        runs = [(length, len(list(run))) for length, run in groupby(map(len, texts))]
        states = self._embed(texts)
        for number in range(self.layers):
            yield states
            states = self._layer(f"encoder.layer.{number}.", states, runs)
        yield self._norm("encoder.LayerNorm", states) if self._normalises_first else states

    def _embed(self, texts: Sequence[Sequence[int]]) -> Tensor:
        tokens = [torch.tensor(text) for text in texts]
        if self._padding is None:
            positions = [torch.arange(len(text)) for text in texts]
        else:  # a text may hold `<pad>` itself
            counted = [text != self._padding for text in tokens]
            positions = [each.cumsum(0) * each + self._padding for each in counted]
        # The tables stay in the checkpoint's file, of which only the rows in use are read.
        states = (
            self._weights["embeddings.word_embeddings.weight"][torch.cat(tokens)].float()
            + self._weights["embeddings.token_type_embeddings.weight"][0]
            + self._weights["embeddings.position_embeddings.weight"][torch.cat(positions)]
        ).to(self._device)
        return states if self._normalises_first else self._norm("embeddings.LayerNorm", states)

    def _layer(self, name: str, states: Tensor, runs: Sequence[tuple[int, int]]) -> Tensor:
        if self._normalises_first:
            normed = self._norm(f"{name}attention.self_attn_layer_norm", states)
            states = states + self._attend(name, normed, runs)
            return states + self._feed_forward(name, self._norm(f"{name}LayerNorm", states))
        states = states + self._attend(name, states, runs)
        states = self._norm(f"{name}attention.output.LayerNorm", states)
        return self._norm(f"{name}output.LayerNorm", states + self._feed_forward(name, states))

    def _attend(self, name: str, states: Tensor, runs: Sequence[tuple[int, int]]) -> Tensor:
        """Each run of texts of one length is a batch that needs no mask."""
        states = states.to(self._precision)
        sizes = [length * count for length, count in runs]
        projected = [
            self._linear(f"{name}attention.self.{part}")(states).split(sizes)
            for part in ("query", "key", "value")
        ]
        attended = []
        for (length, count), *parts in zip(runs, *projected, strict=True):
            by_head = [part.view(count, length, self._heads, -1).transpose(1, 2) for part in parts]
            mixed = functional.scaled_dot_product_attention(*by_head)
            attended.append(mixed.transpose(1, 2).reshape(count * length, -1))
        return self._linear(f"{name}attention.output.dense")(torch.cat(attended))

    def _feed_forward(self, name: str, states: Tensor) -> Tensor:
        inner = torch.ops.aten.gelu_(self._linear(f"{name}intermediate.dense")(states))
        return self._linear(f"{name}output.dense")(inner)

    def _linear(self, name: str) -> Linear:
        if name not in self._linears:
            weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
            self._linears[name] = Linear(weight, bias, self._device, self._precision)
        return self._linears[name]

    def _norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.{p}"].to(states) for p in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self._epsilon)
