"""The paper's other aggregators. verdicts/ulgn.py says what each takes and gives."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..verdicts.ulgn import GaussianNodes, kl_penalty, normalised, sample


class GCN(nn.Module):
    """Eq. 4, on plain vectors."""

    def __init__(self, *, width: int, hidden_width: int, layers: int) -> None:
        super().__init__()
        self.output_width = hidden_width
        self.layers = nn.ModuleList(nn.Linear(hidden_width if n else width, hidden_width, False) for n in range(layers))

    def forward(self, nodes: Tensor, adjacency: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        weights = normalised(adjacency)
        for layer in self.layers:
            nodes = (weights @ layer(nodes)).relu()
        return nodes[:, 0], nodes.new_zeros(())


class GraphAttention(nn.Module):
    """One layer of Veličković et al.'s network, with its heads side by side."""

    def __init__(self, *, width: int, hidden_width: int, heads: int) -> None:
        super().__init__()
        self.values = nn.Linear(width, hidden_width, bias=False)
        self.attention = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, hidden_width // heads, 2)))

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        values = self.values(nodes).unflatten(2, self.attention.shape[:2]).transpose(1, 2)  # (graphs, heads, nodes, _)
        receiving, sending = (values @ self.attention).unbind(3)
        logits = functional.leaky_relu(receiving[..., None] + sending[:, :, None], 0.2)
        weights = logits.masked_fill(~edges[:, None], -torch.inf).softmax(3)
        return functional.elu(weights @ values).transpose(1, 2).flatten(2)


class GAT(nn.Module):
    def __init__(self, *, width: int, hidden_width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.output_width = hidden_width
        self.layers = nn.ModuleList(
            GraphAttention(width=hidden_width if n else width, hidden_width=hidden_width, heads=heads)
            for n in range(layers)
        )

    def forward(self, nodes: Tensor, adjacency: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        edges = normalised(adjacency) > 0
        for layer in self.layers:
            nodes = layer(nodes, edges)
        return nodes[:, 0], nodes.new_zeros(())


class SampledMaxPool(nn.Module):
    """The maximum over a sample from each sentence and mention node's Gaussian; in prediction, over their means."""

    def __init__(self, *, width: int, hidden_width: int, beta: float) -> None:
        super().__init__()
        self.output_width, self.beta = hidden_width, beta
        self.nodes = GaussianNodes(width=width, hidden_width=hidden_width)

    def forward(self, nodes: Tensor, adjacency: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        (mean, variance), kept = self.nodes(nodes[:, 1:]), mask[:, 1:]
        drawn = sample(mean, variance) if self.training else mean
        return drawn.masked_fill(~kept[..., None], -torch.inf).amax(1), self.beta * kl_penalty(mean, variance, kept)


class MaxPool(nn.Module):
    """No aggregation: the document node as it starts, which is the maximum over the other nodes."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.output_width = width

    def forward(self, nodes: Tensor, adjacency: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return nodes[:, 0], nodes.new_zeros(())


class AttentionPool(nn.Module):
    """Inter-sentence attention: a weighted mean of the sentence and mention nodes."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.output_width, self.attention = width, additive_attention(width)

    def forward(self, nodes: Tensor, adjacency: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        weights = self.attention(nodes[:, 1:]).masked_fill(~mask[:, 1:, None], -torch.inf).softmax(1)
        return (weights * nodes[:, 1:]).sum(1), nodes.new_zeros(())


def additive_attention(width: int) -> nn.Module:
    """The logit v · tanh(Wh + b), for (..., width) to (..., 1)."""
    return nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))
