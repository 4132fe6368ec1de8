"""The head of `doc_factuality`: the networks of `events`, and the judge."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..encoders.layers import perceptron
from ..encoders.losses import allowed_set_loss, binary_loss, choice_loss
from ..encoders.ranges import pool
from ..events.network import EventNetwork
from .graphs import EventGraphs
from .judge import Aggregator, Judge, Judgement
from .nodes import MENTION_NODE, SENTENCE_NODE


@dataclass(frozen=True)
class Thresholds:
    """link: two groups of mentions are one event where their mean link is over it. node: a mention with a weaker link
    to the event gets no node. evidence: a sentence of less weight is not listed. dispute: over it, a mention or a
    sentence counts as a denial or as a report."""

    link: float
    node: float
    evidence: float
    dispute: float


@dataclass
class VerdictGold:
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


class VerdictNetwork(EventNetwork):
    """`with_cls`: the second half of a token's vector is its sentence's, as `SentenceEncoder` can give it."""

    temperature: Tensor

    def __init__(
        self,
        *,
        width: int,
        feature_width: int,
        aggregator: Aggregator,
        dropout: float,
        with_cls: bool,
        thresholds: Thresholds,
    ) -> None:
        super().__init__(width=width // (1 + with_cls), link_threshold=thresholds.link)
        self.with_cls, self.thresholds = with_cls, thresholds
        self.topic = perceptron(15, 32, 1)  # Unused: saved models hold these weights.
        features = len(SENTENCE_NODE), len(MENTION_NODE)
        self.judge = Judge(
            width=self.width, feature_width=feature_width, features=features, aggregator=aggregator, dropout=dropout
        )
        self.register_buffer("temperature", torch.ones(()))

    def verdicts(self, sentences: Tensor | np.ndarray, mentions: Tensor | np.ndarray, graphs: EventGraphs) -> Judgement:
        """`sentences` and `mentions` hold the means of their tokens' vectors."""
        sentences, mentions = self._tensor(sentences), self._tensor(mentions)
        if self.with_cls:
            sentences, mentions = sentences.chunk(2, 1)[1], mentions.chunk(2, 1)[0]
        # Row -1 is what padding reads, also in a batch without mentions.
        return self.judge(sentences, torch.cat([mentions, torch.zeros_like(sentences[:1])]), graphs)

    def forward(self, vectors: Tensor, gold: VerdictGold) -> Tensor:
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
