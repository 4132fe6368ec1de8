"""The Uncertain Local-to-Global Network (Cao et al. 2021). Equation numbers are the paper's.

An aggregator, as `ULGN` is, takes nodes (graphs, nodes, width), with the document node first, their adjacency
(graphs, nodes, nodes) and their mask (graphs, nodes). It gives a vector (graphs, output_width) and a penalty for the
loss, summed over the graphs.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

_MIN_VARIANCE = 1e-6


def normalised(adjacency: Tensor) -> Tensor:
    """Eq. 4: D^-1/2 (A + I) D^-1/2."""
    looped = adjacency.float() + torch.eye(adjacency.shape[-1], device=adjacency.device)
    scale = looped.sum(-1).rsqrt()
    return looped * scale[:, :, None] * scale[:, None]


def sample(mean: Tensor, variance: Tensor) -> Tensor:
    """Eq. 11."""
    return mean + torch.randn_like(mean) * (variance + _MIN_VARIANCE).sqrt()


def kl_penalty(mean: Tensor, variance: Tensor, mask: Tensor) -> Tensor:
    """Eq. 14: the divergence from N(0, I), summed over the nodes that `mask` keeps."""
    return (0.5 * (variance + mean.square() - 1 - variance.log()).sum(-1))[mask].sum()


class GaussianNodes(nn.Module):
    """Eq. 2, with a softplus that keeps the variance positive."""

    def __init__(self, *, width: int, hidden_width: int) -> None:
        super().__init__()
        self.mean = nn.Linear(width, hidden_width, bias=False)
        self.variance = nn.Linear(width, hidden_width, bias=False)

    def forward(self, nodes: Tensor) -> tuple[Tensor, Tensor]:
        return self.mean(nodes), functional.softplus(self.variance(nodes)) + _MIN_VARIANCE


class UncertainGraphConvolution(nn.Module):
    """Eq. 8. Means and variances are (graphs, nodes, width). With `gamma` 0 there is no variance attention."""

    def __init__(self, *, width: int, gamma: float) -> None:
        super().__init__()
        self.gamma = gamma
        self.mean = nn.Linear(width, width, bias=False)
        self.variance = nn.Linear(width, width, bias=False)

    def forward(self, mean: Tensor, variance: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
        """`weights` (graphs, receivers, nodes) holds rows of the normalised adjacency."""
        attention = torch.exp(-self.gamma * variance)  # Eq. 6
        return (
            self.mean(weights @ (mean * attention)).relu(),
            self.variance(weights.square() @ (variance * attention.square())).relu(),
        )


class ULGN(nn.Module):
    """Samples the document node in training, and predicts from its mean."""

    def __init__(self, *, width: int, hidden_width: int, layers: int, gamma: float, beta: float) -> None:
        super().__init__()
        self.output_width, self.beta = hidden_width, beta
        self.nodes = GaussianNodes(width=width, hidden_width=hidden_width)
        self.layers = nn.ModuleList(UncertainGraphConvolution(width=hidden_width, gamma=gamma) for _ in range(layers))

    def forward(self, nodes: Tensor, adjacency: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        mean, variance = self.nodes(nodes)
        penalty = self.beta * kl_penalty(mean, variance, mask) if self.training else nodes.new_zeros(())  # Eq. 15
        weights = normalised(adjacency)
        for layer in self.layers:
            # Of the last layer, only the document node is read.
            mean, variance = layer(mean, variance, weights[:, :1] if layer is self.layers[-1] else weights)
        return sample(mean[:, 0], variance[:, 0]) if self.training else mean[:, 0], penalty
