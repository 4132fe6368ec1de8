"""Small layers that the heads share."""

from torch import Tensor, nn


def perceptron(width: int, hidden_width: int, output_width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden_width), nn.GELU(), nn.Linear(hidden_width, output_width))


def vector_summary(width: int, output_width: int) -> nn.Module:
    """A few dimensions of a vector, under heavy dropout: with more, a model learns its training texts' topics."""
    return nn.Sequential(
        nn.LayerNorm(width, elementwise_affine=False), _Scaled(2 * width**-0.5), nn.Dropout(0.4),
        nn.Linear(width, output_width), nn.Dropout(0.2),
    )  # fmt: skip


class _Scaled(nn.Module):
    def __init__(self, factor: float) -> None:
        super().__init__()
        self.factor = factor

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs * self.factor
