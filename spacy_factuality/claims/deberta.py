"""DeBERTa-v3 (He et al., 2021) for a few sequences at a time, with adapters on its upper layers.

The library's model projects all 512 relative positions in every layer of every call, which on a short passage is a
third of the work. Here the adapters leave positions alone, so they are projected once. Nothing is padded.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

#: What this forward pass takes for granted, as all of DeBERTa-v3's configs have it.
_REQUIRED = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "hidden_act": "gelu",
    "conv_kernel_size": 0,
}
#: Our name for each part of a layer, and the checkpoint's.
_LAYER_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "norm": "output.LayerNorm",
}
_NAMES = {
    "embeddings": "deberta.embeddings.word_embeddings",
    "embedding_norm": "deberta.embeddings.LayerNorm",
    "positions": "deberta.encoder.rel_embeddings",
    "position_norm": "deberta.encoder.LayerNorm",
    "pooler": "pooler.dense",
}


class Layer(nn.Module):
    def __init__(self, *, width: int, hidden_width: int, heads: int, epsilon: float) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.expand, self.shrink = nn.Linear(width, hidden_width), nn.Linear(hidden_width, width)
        self.mix_norm, self.norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        self._projected: Tensor | None = None

    def forward(self, states: Tensor, distances: list[Tensor], positions: Tensor, *, firsts: bool = False) -> Tensor:
        """`states` (pieces, width) holds the sequences end to end, and `distances` an (n, n) index into `positions`
        for each. With `firsts`, only each sequence's first piece comes out."""
        if self._projected is None or self._projected.device != states.device:
            projected = [functional.linear(positions, part.weight, part.bias) for part in (self.query, self.key)]
            self._projected = torch.stack([self._by_head(part) for part in projected]).contiguous()
        lengths = [len(index) for index in distances]
        keys, values = (self._by_head(part(states)).split(lengths, 1) for part in (self.key, self.value))
        if firsts:
            states = torch.stack([sequence[0] for sequence in states.split(lengths)])
        queries = self._by_head(self.query(states)).split(1 if firsts else lengths, 1)
        mixed = [self._attend(*parts, self._projected) for parts in zip(queries, keys, values, distances, strict=True)]
        states = self.mix_norm(states + self.mix(torch.cat(mixed, 1).transpose(0, 1).flatten(1)))
        return self.norm(states + self.shrink(functional.gelu(self.expand(states))))

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(1, (self.heads, -1)).transpose(0, 1)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, distances: Tensor, projected: Tensor) -> Tensor:
        """Eq. 4 of the paper, for one sequence: (heads, queries, head width)."""
        distances = distances[: queries.shape[1]]
        lowest, highest = int(distances[0, -1]), int(distances[-1, 0])
        position_queries, position_keys = projected[:, :, lowest : highest + 1]
        index = (distances - lowest).expand(self.heads, -1, -1)
        scores = (queries @ position_keys.mT).gather(2, index) + (position_queries @ keys.mT).gather(1, index)
        scale = (3 * queries.shape[2]) ** -0.5
        return torch.baddbmm(scores, queries, keys.mT, beta=scale, alpha=scale).softmax(2) @ values


class Deberta(nn.Module):
    """It is built empty, for `load_state_dict(assign=True)`. The embeddings stay in the precision that they come in."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        if wrong := [key for key, value in _REQUIRED.items() if config.get(key, 0) != value]:
            raise ValueError(f"The claim reader needs a DeBERTa-v3 model, and this one has another {wrong[0]}.")
        self.width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.buckets, self.longest = config["position_buckets"], config["max_position_embeddings"]
        sizes = {"hidden_width": config["intermediate_size"], "heads": config["num_attention_heads"]}
        with torch.device("meta"):
            self.embeddings = nn.Embedding.from_pretrained(torch.empty(config["vocab_size"], self.width))
            self.positions = nn.Embedding.from_pretrained(torch.empty(2 * self.buckets, self.width))
            self.embedding_norm, self.position_norm = (nn.LayerNorm(self.width, epsilon) for _ in range(2))
            self.layers = nn.ModuleList(
                Layer(width=self.width, epsilon=epsilon, **sizes) for _ in range(config["num_hidden_layers"])
            )
            self.pooler = nn.Linear(self.width, self.width)
        self.to_empty(device="cpu").requires_grad_(False)

    def load_checkpoint(self, weights: dict[str, Tensor]) -> None:
        """Take the weights of a `DebertaV2ForSequenceClassification`."""
        own = {}
        for key in self.state_dict():
            *path, part, kind = key.split(".")
            name = f"deberta.encoder.layer.{path[1]}.{_LAYER_NAMES[part]}" if path else _NAMES[part]
            own[key] = weights[f"{name}.{kind}"] if part == "embeddings" else weights[f"{name}.{kind}"].float()
        self.load_state_dict(own, assign=True)

    def embed(self, pieces: Tensor) -> Tensor:
        return self.embedding_norm(self.embeddings(pieces).float())

    def forward(self, states: Tensor, lengths: list[int], layers: slice, *, firsts: bool = False) -> Tensor:
        """Run some of the layers, as `Layer.forward` says."""
        positions = self.position_norm(self.positions.weight)
        distances = [self._distances(length, states.device) for length in lengths]
        for layer in self.layers[layers]:  # type: ignore[union-attr]
            states = layer(states, distances, positions, firsts=firsts)
        return states

    def _distances(self, length: int, device: torch.device) -> Tensor:
        """Near distances have a bucket each, and far ones share theirs on a log scale."""
        steps, near = torch.arange(1 - length, length, device=device), self.buckets // 2
        far = (torch.log(steps.abs().clamp(min=1) / near) / math.log((self.longest - 1) / near) * (near - 1)).ceil()
        buckets = torch.where(steps.abs() <= near, steps, (far.long() + near) * steps.sign()) + self.buckets
        places = torch.arange(length, device=device)
        return buckets.clamp(0, 2 * self.buckets - 1)[places[:, None] - places + length - 1]
