"""Work on many index ranges at once, with no Python loop."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


def expand(bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For (n, 2) half-open ranges: the number of the range that each member comes from, and the members."""
    lengths = bounds[:, 1] - bounds[:, 0]
    owners = np.repeat(np.arange(len(bounds)), lengths)
    return owners, np.arange(len(owners)) + (bounds[:, 1] - lengths.cumsum())[owners]


def pool(vectors: Tensor, bounds: np.ndarray, mode: str = "mean") -> Tensor:
    """The mean or max of `vectors` (rows, width) over each of (n, 2) ranges: (n, width). Zero for an empty range."""
    lengths = bounds[:, 1] - bounds[:, 0]
    members = torch.as_tensor(expand(bounds)[1], device=vectors.device)
    offsets = torch.as_tensor(lengths.cumsum() - lengths, device=vectors.device)
    return functional.embedding_bag(members, vectors, offsets, mode=mode)


def length_batches(lengths: list[int], budget: int, *, slack: float = 1.25) -> list[list[int]]:
    """Indices in batches of like length, each of at most `budget` padded items."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batches:
            last = batches[-1]
            padded = (len(last) + 1) * lengths[index]
            if padded <= budget and (lengths[index] <= lengths[last[0]] * slack or padded <= budget // 4):
                last.append(index)
                continue
        batches.append([index])
    return batches


def pack(lengths: np.ndarray, row_length: int) -> np.ndarray:
    """Where each item starts when all are packed, longest first, into rows that are laid end to end."""
    starts = np.zeros_like(lengths)
    filled = np.zeros_like(lengths)
    for index in np.argsort(-lengths):
        row = np.argmax(filled + lengths[index] <= row_length)
        starts[index] = row * row_length + filled[row]
        filled[row] += lengths[index]
    return starts
