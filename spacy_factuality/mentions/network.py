"""The head that finds mentions and labels them."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ..encoders.losses import allowed_set_loss, binary_loss, choice_loss
from ..encoders.ranges import expand, pool
from ..results.labels import ROLES, VERDICT_LABELS

_CUE_WIDTH = 32
_CUE_REACH = 12


@dataclass
class TaggerGold:
    """Gold over a batch's tokens, end to end. NaN is unknown.

    is_event, continues: (tokens,). mentions: (m, 2) token bounds. allowed: (m, 5). certainty, main: (m,).
    homes: (m, 2), the bounds of each mention's sentence. cued: the mentions whose cues are known, and is_cue: a
    value for each token of their sentences. sentences: (s, 2). roles: (s, 9).
    """

    is_event: np.ndarray
    continues: np.ndarray
    mentions: np.ndarray
    allowed: np.ndarray
    certainty: np.ndarray
    main: np.ndarray
    homes: np.ndarray
    cued: np.ndarray
    is_cue: np.ndarray
    sentences: np.ndarray
    roles: np.ndarray


@dataclass(frozen=True)
class Thresholds:
    """event, cue: a token is one where its probability is over this. With no cue, the likeliest token is still one if
    it reaches `lone_cue`."""

    event: float
    cue: float
    lone_cue: float


class MentionTagger(nn.Module):
    """Mentions get the five verdict labels, which sum to F, CF and U, so that "will" and "will not" stay apart."""

    temperature: Tensor

    def __init__(self, *, width: int, hidden_width: int | None, dropout: float, thresholds: Thresholds) -> None:
        super().__init__()
        self.thresholds = thresholds
        layers = [nn.Linear(width, hidden_width), nn.GELU()] if hidden_width else []
        self.hidden = nn.Sequential(nn.Dropout(dropout), *layers)
        hidden_width = hidden_width or width
        self.boundaries = nn.Linear(hidden_width, 3)
        self.labels = nn.Linear(hidden_width, len(VERDICT_LABELS) + 1)
        self.cue_query = nn.Linear(hidden_width, _CUE_WIDTH)
        self.cue_key = nn.Linear(hidden_width, _CUE_WIDTH + 1)
        self.cue_distance = nn.Parameter(torch.zeros(2 * _CUE_REACH + 1))
        self.roles = nn.Linear(hidden_width, len(ROLES))
        self.register_buffer("temperature", torch.ones(()))

    def find(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Two logits a token: it is in a mention; it continues the mention of the token before."""
        is_event, joins_back, joins_forward = self.boundaries(hidden).unbind(1)
        return is_event, joins_back + joins_forward.roll(1)

    def label(self, mentions: Tensor) -> tuple[Tensor, Tensor]:
        """Label logits (m, 5), and the logit (m,) that a mention is the news of its sentence."""
        logits = self.labels(mentions)
        return logits[:, :-1], logits[:, -1]

    def cues(self, hidden: Tensor, mentions: np.ndarray, homes: np.ndarray) -> Tensor:
        """A logit for each mention and each token of its sentence, in the order of `expand(homes)`."""
        owners, tokens = expand(homes)
        keys = self.cue_key(hidden).index_select(0, torch.as_tensor(tokens, device=hidden.device))
        queries = self.cue_query(pool(hidden, mentions))[owners]
        distances = np.clip(tokens - mentions[owners, 0], -_CUE_REACH, _CUE_REACH) + _CUE_REACH
        return (queries * keys[:, 1:]).sum(1) / _CUE_WIDTH**0.5 + keys[:, 0] + 4 * self.cue_distance[distances]

    def sentence_roles(self, hidden: Tensor, sentences: np.ndarray) -> Tensor:
        """Logits (s, 9)."""
        return self.roles(pool(hidden, sentences, "max"))

    def forward(self, vectors: Tensor, gold: TaggerGold) -> Tensor:
        """The loss, for vectors (tokens, width)."""
        hidden = self.hidden(vectors)
        is_event, continues = self.find(hidden)
        logits, main = self.label(pool(hidden, gold.mentions))
        fact_odds = logits[:, 0] - logits[:, 1:].logsumexp(1)
        cues = self.cues(hidden, gold.mentions[gold.cued], gold.homes[gold.cued])
        return (
            allowed_set_loss(logits, gold.allowed)
            + 0.5 * binary_loss(fact_odds, gold.certainty)
            + 0.5 * (binary_loss(is_event, gold.is_event) + binary_loss(continues, gold.continues))
            + 0.3 * (binary_loss(cues, gold.is_cue) + choice_loss(main, gold.homes[:, 0], gold.main))
            + 0.5 * binary_loss(self.sentence_roles(hidden, gold.sentences), gold.roles)
        )
