"""The Docs that `ask` was last given with spans, as the components before `doc_factuality` encoded and tagged them."""

from collections import OrderedDict
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..encoders.locks import lock_of
from ..encoders.wrapping import token_vectors
from ..events.tagged_text import TaggedText
from ..text.copies import bare_copy
from ..text.layout import get_layout
from .base import FactualityPipe
from .token_factuality import TokenFactuality

#: The texts that were read last are kept, up to this many tokens besides the last call's.
_CACHED_TOKENS = 20_000


class _Encoded(NamedTuple):
    """What the encoders left on a Doc, but not the Doc: it would outlive the host's `memory_zone`."""

    tensor: Any
    user_data: dict
    text: TaggedText


class TextCache:
    def __init__(self, component: FactualityPipe) -> None:
        self.nlp, self.component = component.nlp, component
        self._remembered: OrderedDict[Any, _Encoded] = OrderedDict()

    def forget(self) -> None:
        self._remembered.clear()

    def with_mentions(self, doc: Doc, bounds: list[tuple[int, int]]) -> tuple[TaggedText, list[int]]:
        """A text whose mentions include the given token bounds, and their numbers in it."""
        copy = bare_copy(doc, self.nlp.vocab)
        with lock_of(self):
            copy.tensor, copy.user_data, found = self._recall(doc)
        others = [(a, b) for a, b in found.mentions.tolist() if not any(a < end and start < b for start, end in bounds)]
        mentions = sorted([*bounds, *others])
        return self._tagged(copy, found.vectors, np.array(mentions)), [mentions.index(b) for b in bounds]

    def _recall(self, doc: Doc) -> _Encoded:
        layout = get_layout(doc)
        updates = sum(pipe.updates for _, pipe in self.nlp.components if isinstance(pipe, FactualityPipe))
        key = updates, layout.text, layout.starts.tobytes(), layout.sentences.tobytes()
        if key not in self._remembered:
            while sum(len(encoded.text.vectors) for encoded in self._remembered.values()) > _CACHED_TOKENS:
                self._remembered.popitem(last=False)
            self._remembered[key] = self._encode(doc)
        self._remembered.move_to_end(key)
        return self._remembered[key]

    def _encode(self, doc: Doc) -> _Encoded:
        (copy,) = self.component.encoded([doc])
        vectors = token_vectors(self.component.model, [copy])[0].cpu().numpy()
        return _Encoded(copy.tensor, copy.user_data, self._tagged(copy, vectors, None))

    def _tagged(self, doc: Doc, vectors: np.ndarray, given: np.ndarray | None) -> TaggedText:
        for component in reversed(self.component.upstream()):
            if isinstance(component, TokenFactuality) and component.attr == self.component.attr:
                return TaggedText(
                    get_layout(doc), vectors, component.tag([doc], None if given is None else [given])[0], None
                )
        return TaggedText(get_layout(doc), vectors, {}, np.zeros((0, 2), int) if given is None else given)
