"""Adversarial training, for Att-Adv."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model
from torch import nn

from ..encoders.wrapping import deferred


@registry.architectures("spacy-factuality.Adversarial.v1")
def build_adversarial(judge: Model, epsilon: float = 1.0) -> Model:
    """Learns from each batch twice: as it is, then with the embedding tables moved by `epsilon` up their gradient."""
    if not judge.get_ref("tok2vec").has_ref("torch"):
        raise ValueError(
            "Adversarial training moves the embeddings of the judge's own tok2vec, so it cannot be a listener or a "
            "plain thinc model. Put a tok2vec such as spacy-factuality.AttentiveLSTM.v1 inside the judge."
        )
    return Model(
        "adversarial",
        _forward,
        init=lambda model, X=None, Y=None: model.layers[0].initialize(X=X, Y=Y),
        layers=[judge],
        refs={name: judge.get_ref(name) for name in judge.ref_names},
        attrs={"epsilon": epsilon},
    )


def _forward(model: Model, inputs: Any, is_train: bool) -> tuple[Any, Callable]:
    (judge,) = model.layers
    loss, backprop_clean = judge(inputs, is_train)

    def backprop(d_loss: Any) -> Any:
        backprop_clean(d_loss)
        with _perturbed(deferred(model.get_ref("tok2vec")), model.attrs["epsilon"]):
            return judge(inputs, is_train)[1](d_loss)

    return loss, backprop


@contextmanager
def _perturbed(encoder: nn.Module, epsilon: float) -> Iterator[None]:
    tables = [module.weight for module in encoder.modules() if isinstance(module, nn.Embedding)]
    originals = [table.data for table in tables]
    for table in tables:
        if table.grad is not None:
            table.data = table.data + epsilon * table.grad / torch.linalg.vector_norm(table.grad).clamp(min=1e-12)
    try:
        yield
    finally:
        for table, original in zip(tables, originals, strict=True):
            table.data = original
