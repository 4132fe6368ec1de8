"""The two small networks of this stage: one links mentions, and one ranks them for the main event."""

import numpy as np
import torch
from torch import Tensor, nn

from ..encoders.layers import perceptron, vector_summary
from .pairs import PAIR
from .salience import CANDIDATE

_HIDDEN_WIDTH, _VECTOR_WIDTH = 32, 4


class EventNetwork(nn.Module):
    """`link_threshold`: two groups of mentions are one event where their mean link is over it."""

    def __init__(self, *, width: int, link_threshold: float) -> None:
        super().__init__()
        self.width, self.link_threshold = width, link_threshold
        self.linker = perceptron(len(PAIR), _HIDDEN_WIDTH, 1)
        self.salience = perceptron(len(CANDIDATE) + _VECTOR_WIDTH, _HIDDEN_WIDTH, 1)
        self.salience_vector = vector_summary(width, _VECTOR_WIDTH)

    def link(self, pairs: np.ndarray) -> Tensor:
        """The logit that two mentions name one event, for features (..., `PAIR`)."""
        return self.linker(self._tensor(pairs))[..., 0]

    def rank(self, candidates: np.ndarray, mentions: Tensor | np.ndarray) -> Tensor:
        """The logit (m,) that a mention names the main event, for its features and its vector."""
        summaries = self.salience_vector(self._tensor(mentions)[:, : self.width])
        return self.salience(torch.cat([self._tensor(candidates), summaries], 1))[:, 0]

    def _tensor(self, array: Tensor | np.ndarray) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=next(self.parameters()).device)
