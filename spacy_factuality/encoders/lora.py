"""Low-rank adapters (Hu et al., 2021)."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional


class LowRankLinear(nn.Module):
    """A frozen linear layer plus a trained low-rank update, scaled by 2 (alpha is twice the rank)."""

    def __init__(self, linear: nn.Linear, *, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.down = nn.Parameter(nn.init.kaiming_uniform_(torch.empty(rank, linear.in_features), a=5**0.5))
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))
        self.enabled = True

    def forward(self, inputs: Tensor) -> Tensor:
        if torch.jit.is_tracing():  # An exported graph folds this sum into one constant.
            return functional.linear(inputs, self.weight + 2 * self.up @ self.down, self.bias)
        rows = inputs.flatten(0, -2)
        if torch.is_autocast_enabled(inputs.device.type):
            rows = rows.to(torch.get_autocast_dtype(inputs.device.type))
        outputs = functional.linear(rows, self.weight, self.bias)
        if self.enabled:
            outputs.addmm_(functional.linear(rows, self.down), self.up.T.to(outputs.dtype), alpha=2)
        return outputs.unflatten(0, inputs.shape[:-1])


def add_adapters(model: nn.Module, *, rank: int) -> None:
    """Freeze a model, and give each of its linear layers an adapter."""
    model.requires_grad_(False)
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, LowRankLinear(child, rank=rank))


@contextmanager
def as_pretrained(model: nn.Module) -> Iterator[None]:
    """Run a model that is in training without its adapters, dropout or gradients."""
    adapters = [module for module in model.modules() if isinstance(module, LowRankLinear)]
    model.eval()
    for adapter in adapters:
        adapter.enabled = False
    try:
        with torch.no_grad():
            yield
    finally:
        for adapter in adapters:
            adapter.enabled = True
        model.train()
