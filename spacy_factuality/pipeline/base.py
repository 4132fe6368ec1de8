"""What `token_factuality` and `doc_factuality` share."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer, set_dropout_rate

from ..corpora.gold import get_gold
from ..corpora.records import Record
from ..encoders.wrapping import built
from ..results.extensions import register
from ..results.stored import Results, get_results, on_users_text, set_results
from ..text.copies import IS_PLAIN, PlainCopy, bare_copy, plain_copy
from ..text.targets import give_targets, given_offsets


def reserve_attr(attr: str, targets: str | None) -> None:
    if targets == attr:
        raise ValueError(f"targets and attr are both {attr!r}, so results would replace the targets. Rename one.")
    register(attr)


class FactualityPipe(TrainablePipe):
    """A trainable component whose model is a tok2vec under a torch head."""

    #: How often `update` has run, so that what was worked out with older weights can be told apart.
    updates = 0

    def __init__(self, nlp: Language, model: Model, name: str, *, attr: str, targets: str | None, scorer: Any) -> None:
        reserve_attr(attr, targets)
        self.nlp, self.vocab, self.model, self.name, self.scorer = nlp, nlp.vocab, model, name, scorer
        # Settings stay out of `cfg`, which is saved and would override `spacy.load(config=...)`.
        self.cfg: dict[str, Any] = {}
        self.attr, self.targets = attr, targets

    @property
    def head(self) -> Any:
        return built(self.model, self.name)

    def predict_plain(self, docs: list[Doc]) -> list[Results]:
        """This component's part of the results, for Docs in plain form that have been through those before it."""
        raise NotImplementedError

    def predict(self, docs: list[Doc]) -> list[Results]:
        """Inside `factuality` every Doc is in plain form. Outside, one that is not is read again, as a copy."""
        again = [None if doc.user_data.get(IS_PLAIN) else self._read_again(doc) for doc in docs]
        plain = iter(self.predict_plain([doc for doc, results in zip(docs, again, strict=True) if results is None]))
        return [next(plain) if results is None else results for results in again]

    def set_annotations(self, docs: list[Doc], scores: list[Results]) -> None:
        for doc, results in zip(docs, scores, strict=True):
            set_results(doc, self.attr, get_results(doc, self.attr) | results)

    def upstream(self) -> list[Any]:
        components = [pipe for _, pipe in self.nlp.components]
        return components[: next((n for n, pipe in enumerate(components) if pipe is self), 0)]

    def encoded(self, docs: list[Doc]) -> list[Doc]:
        """Copies that have been through each tok2vec or transformer before this component."""
        copies = [bare_copy(doc, self.vocab) for doc in docs]
        for encoder in (pipe for pipe in self.upstream() if hasattr(pipe, "listeners")):
            copies = list(encoder.pipe(copies))
        return copies

    def _read_again(self, doc: Doc) -> Results | None:
        ours = [pipe for pipe in self.upstream() if isinstance(pipe, FactualityPipe) and pipe.attr == self.attr]
        offsets = given_offsets(doc, next((pipe.targets for pipe in [*ours, self] if pipe.targets), None))
        copy = plain_copy(doc, self.nlp, self.vocab, offsets)
        if copy.plain is None:
            return None
        copy = PlainCopy(self.encoded([copy.doc])[0], copy.plain)
        give_targets(copy, offsets)
        for pipe in ours:
            pipe(copy.doc)
        return on_users_text(self.predict_plain([copy.doc])[0], copy.plain)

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
