"""What the two trainable components share."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
from spacy.attrs import NORM
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..corpora.gold import get_gold
from ..corpora.records import Record
from ..extensions import register
from ..models.wrapping import built
from ..text.layout import get_layout, share_layout

#: For a component that is added with no model of its own.
DEFAULT_TOK2VEC = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 96,
    "depth": 4,
    "embed_size": 2000,
    "window_size": 1,
    "maxout_pieces": 3,
    "subword_features": True,
}


def claim_attr(attr: str, targets: str | None) -> None:
    if targets == attr:
        raise ValueError(f"targets and attr are both {attr!r}, so results would replace the targets. Rename one.")
    register(attr)


def target_bounds(doc: Doc, targets: str) -> np.ndarray:
    """The (n, 2) token bounds of the given spans, in order."""
    if targets != "ents" and targets not in doc.spans:
        raise ValueError(
            f"targets is {targets!r}, but the Doc has no such span group (it has {list(doc.spans)}). Set "
            f'doc.spans[{targets!r}] in an earlier component, or use targets="ents" or None.'
        )
    spans = doc.ents if targets == "ents" else doc.spans[targets]
    return np.array(sorted((span.start, span.end) for span in spans if len(span)), dtype=np.int64).reshape(-1, 2)


def bare_copy(doc: Doc, vocab: Vocab) -> Doc:
    """A Doc with the same tokens, and no annotation."""
    layout = get_layout(doc)
    spaces = (np.append(layout.starts[1:], len(layout.text)) > layout.ends).tolist() if len(doc) else []
    # The Doc's own vocabulary saves filling a second one, but a model with static vectors needs its own.
    copy = Doc(vocab if vocab.vectors.size else doc.vocab, words=layout.words, spaces=spaces)
    norms: Any = doc.to_array([NORM])  # The tokenizer reads "n't" as "not", and spaCy's CNN learns that.
    copy.from_array([NORM], norms)
    share_layout(doc, copy)
    return copy


class FactualityPipe(TrainablePipe):
    """A trainable component whose model is a tok2vec under a torch head."""

    #: How often `update` has run, so that what was worked out with older weights can be told apart.
    updates = 0

    def __init__(self, nlp: Language, model: Model, name: str, *, attr: str, targets: str | None, scorer: Any) -> None:
        claim_attr(attr, targets)
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, model, name, scorer
        # Settings stay out of `cfg`, which is saved and would override `spacy.load(config=...)`.
        self.cfg: dict[str, Any] = {}
        self.attr, self.targets = attr, targets

    @property
    def head(self) -> Any:
        return built(self.model, self.name)

    def prepare(self, docs: list[Doc], records: list[Record], vectors: list[np.ndarray]) -> Any:
        """The gold that the head's loss takes."""
        raise NotImplementedError

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        examples = list(islice(get_examples(), 10))
        for example in examples:
            if self.attr in example.reference.spans:
                get_gold(example.reference, self.attr)
        self.model.initialize(X=[example.predicted for example in examples])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        docs = [example.predicted for example in examples]
        if not any(len(doc) for doc in docs):
            return losses
        records = [get_gold(example.reference, self.attr) for example in examples]
        self.head.train()
        self.updates += 1
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update((docs, lambda vectors: self.prepare(docs, records, vectors)))
        backprop(self.model.ops.xp.ones_like(loss))
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] += float(loss.sum())
        return losses

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, attr=self.attr) if self.scorer else {}
