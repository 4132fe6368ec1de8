"""The encoder of `small`: a character network for each word type, under a recurrent network over each sentence.

Unlike Giudice's, its characters are the word's own, so a word is spelt out once however often it stands.
"""

import unicodedata
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .ranges import length_batches

_LETTERS, _ALPHABET, _CHARACTER_WIDTH = 16, 512, 24
_CACHED_WORDS = 100_000


@dataclass
class Words:
    """A batch's tokens, end to end, and the (s, 2) bounds of its sentences."""

    words: list[str]
    sentences: np.ndarray


@lru_cache(maxsize=_CACHED_WORDS)
def _codes(word: str) -> tuple[int, ...]:
    """Two hashes of the word, one of its first five letters, its letter case, and its first and last characters."""
    lower = unicodedata.normalize("NFKC", word).lower().replace("’", "'")
    hashes = [zlib.crc32(key.encode(errors="replace")) for key in (lower, f"#{lower[::-1]}", f"^{lower[:5]}")]
    kept = lower if len(lower) <= _LETTERS - 2 else lower[: _LETTERS // 2 - 1] + lower[1 - _LETTERS // 2 :]
    letters = [1, *(3 + ord(letter) % (_ALPHABET - 3) for letter in kept), 2]
    return *hashes, word[0].isupper() + word.isupper(), *letters, *[0] * (_LETTERS - len(letters))


class WordRNN(nn.Module):
    def __init__(self, *, width: int, word_width: int, rows: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.width, self.dropout = width, nn.Dropout(dropout)
        self.table = nn.Embedding(rows, word_width // 2)
        nn.init.normal_(self.table.weight, std=0.1)
        self.case = nn.Embedding(3, word_width)
        nn.init.zeros_(self.case.weight)
        self.characters = nn.Embedding(_ALPHABET, _CHARACTER_WIDTH)
        self.convolution = nn.Linear(4 * _CHARACTER_WIDTH, word_width)
        self.mix = nn.Linear(word_width + 2 * self.table.embedding_dim, word_width)
        self.norm = nn.LayerNorm(word_width)
        # One network a direction, on padded batches: torch's fast CPU kernel does not take packed sequences.
        self.layers: Any = nn.ModuleList(
            nn.ModuleList(nn.LSTM(width if depth else word_width, width // 2) for _ in range(2))
            for depth in range(layers)
        )
        self.shortcut = nn.Linear(word_width, width)
        self._rows: dict[str, int] = {}
        self._cached = torch.zeros(0)
        #: A few weights as they were when the cache was filled. Every training step moves them.
        self._stamp: list[float] = []

    def __getstate__(self) -> dict[str, Any]:
        """torch would put the cache in shared memory, where each worker process would overwrite the others' words."""
        return self.__dict__ | {"_rows": {}, "_cached": torch.zeros(0), "_stamp": []}

    def forward(self, batch: Words) -> Tensor:
        """(tokens, width). A token outside all sentences, which is whitespace, gets zeros."""
        types, rows = self._spell_anew(batch.words) if self.training else self._recall(batch.words)
        device, lengths = types.device, batch.sentences[:, 1] - batch.sentences[:, 0]
        places, outputs = [np.zeros(0, int)], [self.shortcut(types[:0])]
        for group in length_batches(lengths.tolist(), 4096, slack=1.5):
            steps, own = np.arange(lengths[group].max())[:, None], lengths[group]
            tokens = batch.sentences[group, 0] + np.minimum(steps, own - 1)
            backwards = np.where(steps < own, own - 1 - steps, steps) * len(group) + np.arange(len(group))
            words = self.dropout(types[rows[tokens]])
            states = self._recur(words, torch.as_tensor(backwards.ravel(), device=device)) + self.shortcut(words)
            places.append(tokens[steps < own])
            outputs.append(states.flatten(0, 1)[np.flatnonzero(steps < own)])
        index = torch.as_tensor(np.concatenate(places), device=device)
        return types.new_zeros(len(batch.words), self.width).index_copy(0, index, torch.cat(outputs))

    def _recur(self, states: Tensor, backwards: Tensor) -> Tensor:
        """`states` is (steps, sentences, width), and `backwards` the order that reverses each of its sentences."""

        def reverse(inputs: Tensor) -> Tensor:
            return inputs.flatten(0, 1).index_select(0, backwards).view_as(inputs)

        for depth, (rightwards, leftwards) in enumerate(self.layers):
            outputs = torch.cat([rightwards(states)[0], reverse(leftwards(reverse(states))[0])], 2)
            states = states + outputs if depth else outputs
        return states

    def _spell(self, words: list[str]) -> Tensor:
        device = self.table.weight.device
        codes = torch.as_tensor(np.array([_codes(word) for word in words], np.int64), device=device).view(
            -1, 4 + _LETTERS
        )
        hashed = self.table(codes[:, :3] % self.table.num_embeddings)
        known = torch.cat([hashed[:, 0] + hashed[:, 1], hashed[:, 2]], 1)
        if self.training:  # Some words pass for unseen ones, so that spelling has to carry them.
            known = known * (torch.rand(len(words), 1, device=device) > 0.15)
        spelling = self.convolution(self.characters(codes[:, 4:]).unfold(1, 4, 1).flatten(2)).max(1).values.relu()
        return self.norm(self.mix(torch.cat([known, spelling], 1)) + self.case(codes[:, 3]))

    def _spell_anew(self, words: list[str]) -> tuple[Tensor, np.ndarray]:
        numbers: dict[str, int] = {}
        rows = np.array([numbers.setdefault(word, len(numbers)) for word in words], int)
        return self._spell(list(numbers)), rows

    def _recall(self, words: list[str]) -> tuple[Tensor, np.ndarray]:
        """The vectors of word types, which are kept between calls, and each word's row in them."""
        new = [word for word in dict.fromkeys(words) if word not in self._rows]
        stamp = self.norm.bias.tolist()
        if stamp != self._stamp or len(self._rows) + len(new) > len(self._cached):
            self._rows, self._stamp, new = {}, stamp, list(dict.fromkeys(words))
            self._cached = self.norm.weight.new_empty(max(_CACHED_WORDS, len(new)), len(self.norm.weight))
        for start in range(0, len(new), 2048):
            part, first = new[start : start + 2048], len(self._rows)
            self._cached[first : first + len(part)] = self._spell(part).detach()
            self._rows.update(zip(part, range(first, first + len(part)), strict=True))
        return self._cached, np.fromiter(map(self._rows.__getitem__, words), int, len(words))
