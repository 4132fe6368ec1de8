"""The tok2vec of `small`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..text.layout import get_layout
from .word_rnn import WordRNN, Words
from .wrapping import Encoder, built, deferred, encode_docs, wrap


@registry.architectures("spacy-factuality.WordRNN.v1")
def build_word_rnn(
    width: int = 128, word_width: int = 96, rows: int = 40_000, layers: int = 2, dropout: float = 0.1
) -> Encoder:
    layer = wrap(partial(WordRNN, width=width, word_width=word_width, rows=rows, layers=layers, dropout=dropout))
    return Model("word_rnn", _forward, init=_init, layers=[layer], refs={"torch": layer}, dims={"nO": width})


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    deferred(model).build({})


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    built(model, "tok2vec")
    words: list[str] = []
    sentences = []
    for layout in map(get_layout, docs):
        sentences.append(layout.sentences + len(words))
        words += layout.words
    return encode_docs(model, docs, Words(words, np.concatenate(sentences)), is_train)
