"""From an event's graph to its verdict."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..encoders.layers import perceptron, vector_summary
from ..results.labels import VERDICT_LABELS
from .graphs import EventGraphs

#: Makes an aggregator, as ulgn.py describes them, from the keyword `width`.
Aggregator = Callable[..., Any]

_VECTOR_WIDTH = 24


class Judgement(NamedTuple):
    """logits (graphs, 5). votes (graphs, s, 5): the log-probability that a sentence decides, and for each verdict.
    bearing (graphs, s): the logit that a sentence bears on the event. penalty: the aggregator's."""

    logits: Tensor
    votes: Tensor
    bearing: Tensor
    penalty: Tensor


class Judge(nn.Module):
    """With `feature_width` 0 this is the paper's model: a node is its vector, and Eq. 12 reads the document node.

    Otherwise a node is made from how it bears on the event in question, and a few dimensions of its vector. Each
    sentence then also votes, which gives the evidence.
    """

    def __init__(
        self, *, width: int, feature_width: int, features: tuple[int, int], aggregator: Aggregator, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.uses_features = bool(feature_width)
        self.aggregator = aggregator(width=feature_width or width)
        self.output = nn.Linear(self.aggregator.output_width + feature_width, len(VERDICT_LABELS))
        if feature_width:
            self.vectors = nn.ModuleList(vector_summary(width, _VECTOR_WIDTH) for _ in features)
            self.nodes = nn.ModuleList(perceptron(n + _VECTOR_WIDTH, feature_width, feature_width) for n in features)
            self.votes = perceptron(2 * feature_width, feature_width, len(VERDICT_LABELS) + 2)

    def forward(self, sentences: Tensor, mentions: Tensor, graphs: EventGraphs) -> Judgement:
        """`sentences` and `mentions` are the batch's vectors, (rows, width)."""
        device = sentences.device
        mask, adjacency = (torch.as_tensor(array, device=device) for array in (graphs.mask(), graphs.adjacency()))
        sentence_nodes = self._nodes(0, sentences, graphs.sentences, graphs.sentence_features)
        local = torch.cat([sentence_nodes, self._nodes(1, mentions, graphs.mentions, graphs.mention_features)], 1)
        local = self.dropout(local)
        # The paper does not say how the document node starts.
        document = local.masked_fill(~mask[:, 1:, None], -torch.inf).amax(1, keepdim=True)
        summary, penalty = self.aggregator(torch.cat([document, local], 1), adjacency, mask)
        padding = ~mask[:, 1 : 1 + sentence_nodes.shape[1]]
        if not self.uses_features:
            return self._unvoted(self.output(summary), padding, graphs, penalty)
        ballots = self.votes(torch.cat([sentence_nodes, document.expand_as(sentence_nodes)], 2))
        bearing, priority, choices = ballots[..., 0], ballots[..., 1], ballots[..., 2:]
        decides = (functional.logsigmoid(bearing) + priority).masked_fill(padding, -1e4).log_softmax(1)
        votes = decides[..., None] + choices.log_softmax(2)
        logits = self.output(torch.cat([summary, document[:, 0]], 1)) + votes.logsumexp(1)
        return Judgement(logits, votes, bearing, penalty)

    def _nodes(self, kind: int, vectors: Tensor, rows: np.ndarray, features: np.ndarray) -> Tensor:
        if not self.uses_features:
            return vectors[rows]
        summaries = self.vectors[kind](vectors)[rows]
        return self.nodes[kind](torch.cat([torch.as_tensor(features, device=vectors.device), summaries], 2))

    def _unvoted(self, logits: Tensor, padding: Tensor, graphs: EventGraphs, penalty: Tensor) -> Judgement:
        """With no votes, the sentences that hold a mention count as the evidence, and all alike."""
        holds = ((graphs.sentences[:, :, None] == graphs.homes[:, None]) & (graphs.mentions >= 0)[:, None]).any(2)
        bearing = torch.as_tensor(np.where(holds, 10.0, -10.0), dtype=logits.dtype, device=logits.device)
        decides = bearing.masked_fill(padding, -1e4).log_softmax(1)
        return Judgement(logits, decides[..., None] + logits.detach().log_softmax(1)[:, None], bearing, penalty)
