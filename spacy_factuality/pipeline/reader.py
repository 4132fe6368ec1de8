"""How `doc_factuality` reads the Docs that `ask` is given, and descriptions: through the pipeline before it."""

from collections import OrderedDict
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..locks import lock_of
from ..models.wrapping import token_vectors
from ..stored import get_results
from ..text.layout import get_layout
from .base import FactualityPipe, bare_copy, target_bounds
from .features.reading import Reading
from .token_factuality import TokenFactuality

#: The texts and descriptions that were read last are kept, up to this many tokens besides the last call's.
_CACHED_TOKENS = 20_000


class _Encoded(NamedTuple):
    """What the encoders left on a Doc, but not the Doc: it would outlive the host's `memory_zone`."""

    tensor: Any
    user_data: dict
    reading: Reading


class Reader:
    def __init__(self, nlp: Language, component: FactualityPipe) -> None:
        self.nlp, self.component = nlp, component
        self._remembered: OrderedDict[Any, _Encoded] = OrderedDict()

    def forget(self) -> None:
        self._remembered.clear()

    def reading(self, doc: Doc, vectors: np.ndarray) -> Reading:
        """The reading of a Doc that has been through the components before ours."""
        results, targets = get_results(doc, self.component.attr), self.component.targets
        given = None
        if "mentions" not in results:
            given = target_bounds(doc, targets) if targets else np.zeros((0, 2), int)
        return Reading(get_layout(doc), vectors, results, given)

    def read(self, docs: list[Doc], *, remember: bool = True) -> list[Reading]:
        """Readings with the events that the tagger finds, whatever its `targets`. The Docs are left as they are."""
        with lock_of(self):
            return [encoded.reading for encoded in (self._recall(docs) if remember else self._encode(docs))]

    def read_with(self, doc: Doc, bounds: list[tuple[int, int]]) -> tuple[Reading, list[int]]:
        """A reading whose mentions include the given token bounds, and their numbers in it."""
        copy = bare_copy(doc, self.nlp.vocab)
        with lock_of(self):
            ((copy.tensor, copy.user_data, found),) = self._recall([doc])
        others = [(a, b) for a, b in found.mentions.tolist() if not any(a < end and start < b for start, end in bounds)]
        mentions = sorted([*bounds, *others])
        return self._tagged([copy], [found.vectors], [np.array(mentions)])[0], [mentions.index(b) for b in bounds]

    def _recall(self, docs: list[Doc]) -> list[_Encoded]:
        layouts = [get_layout(doc) for doc in docs]
        updates = sum(pipe.updates for _, pipe in self.nlp.components if isinstance(pipe, FactualityPipe))
        keys = [(updates, layout.text, layout.starts.tobytes(), layout.sentences.tobytes()) for layout in layouts]
        missing = {key: doc for key, doc in zip(keys, docs, strict=True) if key not in self._remembered}
        self._remembered.update(zip(missing, self._encode(list(missing.values())), strict=True))
        for key in keys:
            self._remembered.move_to_end(key)
        if missing:
            older = [key for key in self._remembered if key not in keys]
            total = sum(len(self._remembered[key].reading.vectors) for key in older)
            for key in older:
                if total > _CACHED_TOKENS:
                    total -= len(self._remembered.pop(key).reading.vectors)
        return [self._remembered[key] for key in keys]

    def _encode(self, docs: list[Doc]) -> list[_Encoded]:
        if not docs:
            return []
        copies = [bare_copy(doc, self.nlp.vocab) for doc in docs]
        for _, component in self._upstream():
            if hasattr(component, "listeners"):  # A tok2vec or a transformer
                copies = list(component.pipe(copies))
        vectors = [array.cpu().numpy().copy() for array in token_vectors(self.component.model, copies)]
        readings = zip(copies, self._tagged(copies, vectors, None), strict=True)
        # Arrays are copied, or each would keep its whole batch alive.
        return [_Encoded(copy.tensor.copy(), copy.user_data, reading) for copy, reading in readings]

    def _tagged(self, docs: list[Doc], vectors: list[np.ndarray], given: list[np.ndarray] | None) -> list[Reading]:
        layouts = [get_layout(doc) for doc in docs]
        for _, component in reversed(self._upstream()):
            if isinstance(component, TokenFactuality) and component.attr == self.component.attr:
                tagged = zip(layouts, vectors, component.tag(docs, given), strict=True)
                return [Reading(layout, array, results, None) for layout, array, results in tagged]
        untagged = zip(layouts, vectors, given or [np.zeros((0, 2), int)] * len(docs), strict=True)
        return [Reading(layout, array, {}, bounds) for layout, array, bounds in untagged]

    def _upstream(self) -> list[tuple[str, Any]]:
        components = self.nlp.components
        return components[: next((n for n, (_, pipe) in enumerate(components) if pipe is self.component), 0)]
