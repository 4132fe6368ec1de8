"""The head of `doc_factuality`: it links mentions, picks the main event, and gives verdicts."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from .event_graph import EventGraphs
from .judge import Aggregator, Judge, Judgement
from .layers import perceptron, vector_summary
from .losses import allowed_set_loss, binary_loss, choice_loss
from .ranges import pool

#: How many features pipeline/features gives a pair of mentions, a mention, and the two kinds of node.
PAIR_FEATURES, SALIENCE_FEATURES, NODE_FEATURES = 29, 35, (75, 25)


@dataclass
class DocumentGold:
    """Features beside their gold, for a batch. Bounds count the batch's tokens end to end.

    pairs (p, features), linked (p,). candidates (m, features), owners (m,), is_main (m,): each mention, its Doc's
    number, and whether it names the main event. sentences (s, 2), mentions (m, 2).
    allowed (graphs, 5). bearing (graphs, s), NaN where unknown.
    """

    pairs: np.ndarray
    linked: np.ndarray
    candidates: np.ndarray
    owners: np.ndarray
    is_main: np.ndarray
    sentences: np.ndarray
    mentions: np.ndarray
    graphs: EventGraphs | None
    allowed: np.ndarray
    bearing: np.ndarray


class DocumentHead(nn.Module):
    """`with_cls`: the second half of a token's vector is its sentence's, as `SentenceEncoder` can give it."""

    temperature: Tensor

    def __init__(
        self, *, width: int, feature_width: int, aggregator: Aggregator, dropout: float, with_cls: bool = False
    ) -> None:
        super().__init__()
        self.with_cls = with_cls
        width //= 1 + with_cls
        self.width = width
        self.linker = perceptron(PAIR_FEATURES, 32, 1)
        self.salience = perceptron(SALIENCE_FEATURES + 4, 32, 1)
        self.salience_vector = vector_summary(width, 4)
        self.topic = perceptron(15, 32, 1)  # Unused: saved models hold these weights.
        self.judge = Judge(
            width=width, feature_width=feature_width, features=NODE_FEATURES, aggregator=aggregator, dropout=dropout
        )
        self.register_buffer("temperature", torch.ones(()))

    def link(self, pairs: np.ndarray) -> Tensor:
        """The logit that two mentions name one event, for features (..., features)."""
        return self.linker(self._tensor(pairs))[..., 0]

    def rank(self, candidates: np.ndarray, mentions: Tensor | np.ndarray) -> Tensor:
        """The logit (m,) that a mention names the main event, for its features and its vector."""
        summaries = self.salience_vector(self._tensor(mentions)[:, : self.width])
        return self.salience(torch.cat([self._tensor(candidates), summaries], 1))[:, 0]

    def verdicts(self, sentences: Tensor | np.ndarray, mentions: Tensor | np.ndarray, graphs: EventGraphs) -> Judgement:
        """`sentences` and `mentions` hold the means of their tokens' vectors."""
        sentences, mentions = self._tensor(sentences), self._tensor(mentions)
        if self.with_cls:
            sentences, mentions = sentences.chunk(2, 1)[1], mentions.chunk(2, 1)[0]
        # Row -1 is what padding reads, also in a batch without mentions.
        return self.judge(sentences, torch.cat([mentions, torch.zeros_like(sentences[:1])]), graphs)

    def forward(self, vectors: Tensor, gold: DocumentGold) -> Tensor:
        """The loss, for vectors (tokens, width)."""
        mentions = pool(vectors, gold.mentions)
        loss = 0.3 * binary_loss(self.link(gold.pairs), gold.linked) + choice_loss(
            self.rank(gold.candidates, mentions), gold.owners, gold.is_main
        )
        if gold.graphs is None:
            return loss
        judgement = self.verdicts(pool(vectors, gold.sentences), mentions, gold.graphs)
        loss = loss + allowed_set_loss(judgement.logits, gold.allowed) + judgement.penalty  # Eq. 13 and 15
        if self.judge.uses_features:
            loss = loss + 0.5 * allowed_set_loss(judgement.votes.logsumexp(1), gold.allowed)
            loss = loss + 0.3 * binary_loss(judgement.bearing, gold.bearing)
        return loss

    def _tensor(self, array: Tensor | np.ndarray) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=self.temperature.device)
