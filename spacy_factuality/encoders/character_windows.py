"""Giudice's (2019) character-level convolutional RNN, up to its classifier."""

import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .ranges import length_batches

_ALPHABET = string.ascii_lowercase + "0 \n.,;:¿?¡!\"'()-%"
_FOLDED = str.maketrans("123456789“”«»‘’–—\r\t", '000000000""""\'\'--\n ')
#: Besides the alphabet: any other letter, any other sign, upper case, an accent, and the token flag.
FLAGS = len(_ALPHABET) + 5
_WORDS_A_BATCH = 2048


@dataclass
class Windows:
    """A batch's words, end to end, and how many of them each text has.

    flags: (characters, FLAGS - 1), whose row 0 is empty. rows: (words, window), each word's characters in `flags`.
    in_word: (words, window), the token flag. is_event: (words,), the event flag.
    """

    flags: np.ndarray
    rows: np.ndarray
    in_word: np.ndarray
    is_event: np.ndarray
    lengths: list[int]


def make_windows(texts: Sequence[str], words: Sequence[np.ndarray], is_event: np.ndarray, window: int) -> Windows:
    """Centre each word, given by its (n, 2) character bounds, among its neighbours. Beyond a text there is nothing."""
    codes = np.fromiter(map(ord, "".join(texts)), np.int64)
    distinct, numbers = np.unique(codes, return_inverse=True)
    numbers = np.append(0, numbers + 1)
    rows, in_word, shift = [], [], 1
    for text, bounds in zip(texts, words, strict=True):
        starts, ends = bounds[:, :1], bounds[:, 1:]
        places = (starts + ends - window + 1) // 2 + np.arange(window)
        rows.append(numbers[np.where((places >= 0) & (places < len(text)), places + shift, 0)])
        in_word.append((starts <= places) & (places < ends))
        shift += len(text)
    flags = np.array([[False] * (FLAGS - 1), *(_flags(chr(code)) for code in distinct.tolist())])
    return Windows(flags, np.concatenate(rows), np.concatenate(in_word), is_event, [len(bounds) for bounds in words])


@cache
def _flags(character: str) -> list[bool]:
    decomposed = unicodedata.normalize("NFKD", character.lower()).translate(_FOLDED)
    base, marks = decomposed[0], decomposed[1:]
    other = base not in _ALPHABET
    kinds = [other and base.isalpha(), other and not base.isalpha(), character.isupper()]
    return [*(base == known for known in _ALPHABET), *kinds, any(map(unicodedata.combining, marks))]


class WindowNetwork(nn.Module):
    """The paper's networkA reads each word's window. A forward LSTM then reads those vectors and the event flags."""

    def __init__(
        self, *, width: int, filters: int, kernels: Sequence[int], character_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.convolutions = nn.Sequential()
        for depth, kernel in enumerate(kernels):
            convolution = nn.Conv1d(filters if depth else FLAGS, filters, kernel, padding=kernel // 2)
            self.convolutions.extend([convolution, nn.MaxPool1d(2, ceil_mode=True), nn.ReLU()])
        self.dropout = nn.Dropout(dropout)
        self.characters = _remembering(nn.LSTM(filters, character_width, batch_first=True, bidirectional=True))
        # At first all words get nearly the same vector. Without centring, training sticks at the majority label.
        self.norm = nn.BatchNorm1d(2 * character_width)
        self.words = nn.LSTM(2 * character_width + 1, width)

    def forward(self, batch: Windows) -> Tensor:
        """(words, width)."""
        device = self.norm.weight.device
        flags, in_word, is_event = (
            torch.as_tensor(array, device=device).float() for array in (batch.flags, batch.in_word, batch.is_event)
        )
        parts = [slice(start, start + _WORDS_A_BATCH) for start in range(0, len(batch.rows), _WORDS_A_BATCH)]
        spelt = [self._read(torch.cat([flags[batch.rows[part]], in_word[part, :, None]], 2)) for part in parts]
        self.norm.train(self.training and len(batch.rows) > 1)  # One word has no variance.
        texts = torch.cat([self.dropout(self.norm(torch.cat(spelt))), is_event[:, None]], 1).split(batch.lengths)
        states: dict[int, Tensor] = {}
        for group in length_batches(batch.lengths, 8 * _WORDS_A_BATCH):
            if batch.lengths[group[-1]]:
                outputs = self.words(pad_sequence([texts[number] for number in group]))[0]
                states |= {number: outputs[: batch.lengths[number], row] for row, number in enumerate(group)}
        return torch.cat([states[number] for number in sorted(states)])

    def _read(self, windows: Tensor) -> Tensor:
        """networkA: from (words, window, FLAGS) to the last states of both directions, (words, 2 * character_width)."""
        features = self.convolutions(windows.transpose(1, 2)).transpose(1, 2)
        _, (last, _) = self.characters(features)
        return torch.cat([*last], 1)


def _remembering(lstm: nn.LSTM) -> nn.LSTM:
    """Open the forget gates, so that from the first step a word's own letters reach the ends of its window."""
    for name, bias in lstm.named_parameters():
        if name.startswith("bias_ih"):
            nn.init.ones_(bias[lstm.hidden_size : 2 * lstm.hidden_size])
    return lstm
