"""Giudice's character network as a tok2vec."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..text.layout import GIVEN_TARGETS, get_layout
from .character_windows import WindowNetwork, make_windows
from .wrapping import Encoder, built, deferred, wrap


@registry.architectures("spacy-factuality.CharacterWindows.v1")
def build_character_windows(
    width: int = 64,
    window: int = 20,
    filters: int = 128,
    kernels: Sequence[int] = (5, 3),
    character_width: int = 64,
    dropout: float = 0.5,
    targets: str | None = None,
) -> Encoder:
    """Only words are read: punctuation and whitespace get zeros, and show in the windows of their neighbours.

    window: the characters that stand for a word, its own among them.
    kernels: the width of each convolution, which max-pooling over pairs follows.
    targets: "ents" or the key of the span group whose tokens get the event flag. With None, no token does.
    """
    if not kernels or min(width, window, filters, character_width, *kernels) < 1:
        raise ValueError("CharacterWindows needs at least one kernel, and every size must be 1 or more.")
    sizes = {"width": width, "filters": filters, "character_width": character_width}
    layer = wrap(partial(WindowNetwork, kernels=kernels, dropout=dropout, **sizes))
    return Model(
        "character_windows",
        partial(_forward, window=window, targets=targets),
        init=lambda model, X=None, Y=None: deferred(model).build({}),
        layers=[layer],
        refs={"torch": layer},
        dims={"nO": width},
    )


def _forward(
    model: Model, docs: list[Doc], is_train: bool, *, window: int, targets: str | None
) -> tuple[list[Any], Callable]:
    built(model, "tok2vec")
    xp, ends = model.ops.xp, np.cumsum([len(doc) for doc in docs])
    layouts = [get_layout(doc) for doc in docs]
    flags = [_event_flags(doc, targets) for doc in docs]
    read = [layout.is_word | is_event for layout, is_event in zip(layouts, flags, strict=True)]
    vectors: Any = model.ops.alloc2f(sum(map(len, docs)), model.get_dim("nO"))
    if not any(mask.any() for mask in read):
        return xp.split(vectors, ends[:-1].tolist())[: len(docs)], lambda gradients: []

    words = [np.stack([layout.starts, layout.ends], 1)[mask] for layout, mask in zip(layouts, read, strict=True)]
    tokens = np.flatnonzero(np.concatenate(read))
    windows = make_windows([layout.text for layout in layouts], words, np.concatenate(flags)[tokens], window)
    vectors[tokens], backprop = model.layers[0](windows, is_train)
    return xp.split(vectors, ends[:-1].tolist()), lambda gradients: backprop(xp.concatenate(gradients)[tokens])


def _event_flags(doc: Doc, targets: str | None) -> np.ndarray:
    is_event = np.zeros(len(doc), bool)
    if targets is None or not len(doc):
        return is_event
    # Inside `factuality`, that component's own `targets` count, whatever the model was trained with.
    key = GIVEN_TARGETS if GIVEN_TARGETS in doc.spans else targets
    if key != "ents" and key not in doc.spans:
        raise ValueError(
            "This model reads an event flag, so it labels given events and cannot find them. Put the events in "
            f"doc.spans[{targets!r}], or set `targets` on the factuality component."
        )
    for span in doc.ents if key == "ents" else doc.spans[key]:
        is_event[span.start : span.end] = True
    return is_event
