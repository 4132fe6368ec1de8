"""A table of word vectors in which synonyms and translations lie close. In the entailment model's embeddings they do
not, and running a sentence encoder over a text would cost as much as reading a claim."""

import zlib
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..encoders.hub import load_transformer

WIDTH = 96
_BATCH, _NO_WORD = 512, 2**32


class Meanings(nn.Module):
    """keys (words,): the sorted checksums of words in lower case. vectors (words, width): in eight bits."""

    keys: Tensor
    vectors: Tensor

    def __init__(self, *, words: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.full((words + 1,), _NO_WORD))
        self.register_buffer("vectors", torch.zeros(words + 1, WIDTH, dtype=torch.int8))

    def forward(self, words: Sequence[str]) -> Tensor:
        """Unit vectors on the CPU, and zeros for a word that the table lacks."""
        keys = _checksums(words).to(self.keys.device)
        rows = torch.searchsorted(self.keys, keys)
        return functional.normalize(self.vectors[rows].float() * (self.keys[rows] == keys)[:, None]).cpu()

    @torch.no_grad()
    def distil(self, words: Sequence[str], teacher: str, revision: str | None) -> None:
        """Fill the table with what a sentence encoder makes of each word alone. The commonest words come first."""
        words = sorted(words[: len(self.keys) - 1], key=len)
        tokenizer, encoder = load_transformer(teacher, revision)
        sums = []
        for start in range(0, len(words), _BATCH):
            batch = tokenizer(words[start : start + _BATCH], padding=True, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            sums.append((encoder.eval()(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
        vectors = functional.normalize(torch.cat(sums) - torch.cat(sums).mean(0))
        # The principal components, half whitened: the first few say little more than "a rare word".
        left, spread, _ = torch.linalg.svd(vectors, full_matrices=False)
        vectors = left[:, :WIDTH] * spread[:WIDTH].sqrt()
        keys, order = _checksums(words).sort()
        self.keys[: len(words)] = keys
        scaled = vectors / vectors.abs().amax(1, keepdim=True).clamp(min=1e-9) * 127
        self.vectors[: len(words), : vectors.shape[1]] = scaled[order].round().to(torch.int8)


def _checksums(words: Sequence[str]) -> Tensor:
    return torch.tensor([zlib.crc32(word.encode(errors="replace")) for word in words])
