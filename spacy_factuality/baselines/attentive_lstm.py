"""The encoder of the BiLSTM-Att and Att-Adv baselines (Cao et al. 2021, section 3.3)."""

import numpy as np
import torch
from torch import Tensor, nn

from ..encoders.ranges import expand, length_batches, pool
from .aggregators import additive_attention


class AttentiveLSTM(nn.Module):
    """Hashed word embeddings, a BiLSTM over each sentence, and intra-sentence attention."""

    def __init__(self, *, width: int, word_width: int, rows: int, dropout: float) -> None:
        super().__init__()
        self.table, self.dropout = nn.Embedding(rows, word_width), nn.Dropout(dropout)
        nn.init.normal_(self.table.weight, std=0.1)
        # One network a direction: padding then always comes last, and cannot reach a word.
        self.directions = nn.ModuleList(nn.LSTM(word_width, width // 4) for _ in range(2))
        self.attention = additive_attention(width // 2)
        self.width = width

    def forward(self, batch: tuple[np.ndarray, np.ndarray]) -> Tensor:
        """From the tokens' hashes and the (s, 2) bounds of the sentences to (tokens, width): a token's two states,
        then its sentence's vector. A token outside all sentences gets zeros."""
        hashes, sentences = batch
        rows = (hashes % self.table.num_embeddings).astype(np.int64)
        words = self.dropout(self.table(torch.as_tensor(rows, device=self.table.weight.device)))
        vectors = words.new_zeros(len(words), self.width)
        if not len(sentences):
            return vectors + 0 * words.sum()
        states = torch.cat([self._read(words, sentences, direction) for direction in range(2)], 1)
        weights = self.attention(states).clamp(-30, 30).exp()
        summaries = pool(weights * states, sentences) / pool(weights, sentences)
        owners, tokens = (torch.as_tensor(array, device=words.device) for array in expand(sentences))
        return vectors.index_copy(
            0, tokens, torch.cat([states.index_select(0, tokens), summaries.index_select(0, owners)], 1)
        )

    def _read(self, words: Tensor, sentences: np.ndarray, backwards: int) -> Tensor:
        """One direction's states, (tokens, width / 4)."""
        lengths = sentences[:, 1] - sentences[:, 0]
        outputs, places, total = [], np.zeros(len(words), np.int64), 0
        for group in length_batches(lengths.tolist(), 4096, slack=1.5):
            steps, own = np.arange(lengths[group].max())[:, None], lengths[group]
            offsets = np.minimum(steps, own - 1)
            tokens = sentences[group, 0] + (own - 1 - offsets if backwards else offsets)
            inputs = nn.functional.embedding(torch.as_tensor(tokens, device=words.device), words)
            outputs.append(self.directions[backwards](inputs)[0].flatten(0, 1))
            places[tokens[steps < own]] = total + np.flatnonzero(steps < own)
            total += tokens.size
        return torch.cat(outputs).index_select(0, torch.as_tensor(places, device=words.device))
