"""Losses for gold that is partial, or a set of allowed labels. Each is a sum over its items."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


def allowed_set_loss(logits: Tensor, allowed: np.ndarray) -> Tensor:
    """-log of the probability of the allowed labels. Both are (n, labels); a row that allows none is skipped."""
    mask = torch.as_tensor(allowed | ~allowed.any(-1, keepdims=True), device=logits.device)
    return (logits.logsumexp(-1) - logits.masked_fill(~mask, -torch.inf).logsumexp(-1)).sum()


def binary_loss(logits: Tensor, targets: np.ndarray) -> Tensor:
    """Cross-entropy against targets from 0 to 1, skipping those that are NaN."""
    gold = torch.as_tensor(targets, dtype=logits.dtype, device=logits.device)
    known = ~gold.isnan()
    return functional.binary_cross_entropy_with_logits(logits[known], gold[known], reduction="sum")


def choice_loss(logits: Tensor, groups: np.ndarray, chosen: np.ndarray) -> Tensor:
    """-log of the probability of the chosen items within their group. A group with none chosen is skipped."""
    names = np.unique(groups[chosen])
    members = groups == names[:, None]
    rows = logits.expand(len(names), -1).masked_fill(~torch.as_tensor(members, device=logits.device), -1e4)
    return allowed_set_loss(rows, members & chosen)
