"""The finder: which sentences bear on a claim, and whether any does. It costs a hundredth of a reading."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ..encoders.layers import perceptron
from .indexed_text import MATCH_FEATURES, SENTENCE_FEATURES, WORD_FEATURES, IndexedText, Match
from .meanings import WIDTH, Meanings

_HIDDEN_WIDTH, _SUMMARY_WIDTH, _WEIGHTINGS = 32, 8, 3


class Finding(NamedTuple):
    """For `c` claims. ranks (c, sentences): the logits that each is the evidence. related (c,): the gate's logit."""

    ranks: Tensor
    related: Tensor


class Finder(nn.Module):
    #: The gate turns away a claim whose logit is lower.
    threshold: Tensor

    def __init__(self, *, words: int) -> None:
        super().__init__()
        self.meanings = Meanings(words=words)
        self.word_summary, self.sentence_summary = (
            nn.Sequential(nn.Dropout(0.15), nn.Linear(WIDTH, _SUMMARY_WIDTH)) for _ in range(2)
        )
        self.weights = perceptron(len(WORD_FEATURES) + _SUMMARY_WIDTH, _HIDDEN_WIDTH, _WEIGHTINGS)
        self.pairs = perceptron(len(MATCH_FEATURES) + len(WORD_FEATURES) + 1, _HIDDEN_WIDTH, _SUMMARY_WIDTH)
        matches = _WEIGHTINGS * _SUMMARY_WIDTH + 2
        self.sentences = perceptron(2 * matches + len(SENTENCE_FEATURES) + _SUMMARY_WIDTH, 64, _HIDDEN_WIDTH)
        # A denial may share no word with the claim ("Pure fiction"), but it stands next to a sentence that does.
        self.neighbours = nn.Conv1d(_HIDDEN_WIDTH, _HIDDEN_WIDTH, 5, padding=2)
        self.rank = perceptron(3 * _HIDDEN_WIDTH, _HIDDEN_WIDTH, 1)
        self.gate = perceptron(_HIDDEN_WIDTH + _WEIGHTINGS * len(WORD_FEATURES) + matches + 1, _HIDDEN_WIDTH, 1)
        self.register_buffer("threshold", torch.tensor(-torch.inf))

    def forward(self, text: IndexedText, matches: list[Match]) -> Finding:
        """In the shapes below, c counts claims, w their words, and s sentences."""
        device = self.threshold.device
        vectors, words, pairs = (
            pad_sequence([getattr(match, part) for match in matches], batch_first=True).to(device)
            for part in ("meanings", "words", "pairs")
        )
        present = pad_sequence([torch.ones(len(match.words), 1) for match in matches], batch_first=True).to(device)
        sentence_vectors, (count, _, length, _) = text.meanings.to(device), pairs.shape

        weights = self.weights(torch.cat([words, self.word_summary(3 * vectors)], 2)).sigmoid() * present
        weights = weights / (weights.sum(1, keepdim=True) + 0.5)  # (c, w, weightings)
        topical = 3 * (vectors @ sentence_vectors.T)[..., None]
        hidden = self.pairs(torch.cat([pairs, topical, words[:, :, None].expand(-1, -1, length, -1)], 3))
        matched = 4 * torch.einsum("cwk,cwsh->cskh", weights, hidden).flatten(2)
        weighted = 3 * torch.einsum("cw,cwsh->csh", weights[..., 0], topical)
        gists = functional.normalize((words[..., :1] * vectors).sum(1))  # By rarity, the first feature
        matched = torch.cat([matched, weighted, 4 * (gists @ sentence_vectors.T)[..., None]], 2)
        best = matched.amax(1, keepdim=True)

        own = torch.cat([text.features.to(device), self.sentence_summary(3 * sentence_vectors)], 1)
        states = self.sentences(torch.cat([matched, matched - best, own.expand(count, -1, -1)], 2))
        around = self.neighbours(states.mT).mT
        whole = states.amax(1, keepdim=True)
        ranks = self.rank(torch.cat([states, around, whole.expand_as(states)], 2))[..., 0]
        covered = torch.einsum("cwk,cwf->ckf", weights, words).flatten(1)
        on_topic = 4 * gists @ functional.normalize(sentence_vectors.sum(0, keepdim=True)).T
        return Finding(ranks, self.gate(torch.cat([whole[:, 0], 3 * covered, best[:, 0], on_topic], 1))[:, 0])
