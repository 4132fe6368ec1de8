"""The tok2vec of BiLSTM-Att and Att-Adv."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..encoders.wrapping import Encoder, built, deferred, encode_docs, wrap
from ..text.layout import get_layout
from .attentive_lstm import AttentiveLSTM


@registry.architectures("spacy-factuality.AttentiveLSTM.v1")
def build_attentive_lstm(width: int = 400, word_width: int = 100, rows: int = 30_000, dropout: float = 0.2) -> Encoder:
    """The second half of a token's vector is its sentence's, for an `EventJudge` that has `with_cls`."""
    if width % 4:
        raise ValueError(f"width must be a multiple of 4, as it is four times a direction's state, not {width}.")
    layer = wrap(partial(AttentiveLSTM, width=width, word_width=word_width, rows=rows, dropout=dropout))
    return Model(
        "attentive_lstm",
        _forward,
        init=lambda model, X=None, Y=None: deferred(model).build({}),
        layers=[layer],
        refs={"torch": layer},
        dims={"nO": width},
    )


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    built(model, "tok2vec")
    firsts = np.cumsum([0, *map(len, docs)])
    sentences = np.concatenate([get_layout(doc).sentences + first for doc, first in zip(docs, firsts, strict=False)])
    return encode_docs(model, docs, (np.concatenate([doc.to_array("LOWER") for doc in docs]), sentences), is_train)
