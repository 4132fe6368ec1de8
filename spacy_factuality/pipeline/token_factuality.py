"""The component that finds event mentions and labels them F, CF or U."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model

from ..corpora.records import Record
from ..encoders.wrapping import DEFAULT_TOK2VEC, token_vectors
from ..mentions.gold import tagger_gold
from ..mentions.tagging import tag, untagged
from ..results.labels import MENTION_LABELS
from ..results.stored import Results, annotate, on_users_text, set_results
from ..text.copies import plain_copy
from ..text.layout import get_layout
from ..text.targets import target_bounds
from .base import FactualityPipe


@Language.factory(
    "token_factuality",
    assigns=["doc.spans", "token._.factuality", "span._.factuality"],
    default_config={
        "model": {"@architectures": "spacy-factuality.MentionTagger.v1", "tok2vec": DEFAULT_TOK2VEC},
        "attr": "factuality",
        "targets": None,
        "cues": True,
        "scorer": {"@scorers": "spacy-factuality.mention_scorer.v1"},
    },
    default_score_weights={"mention_macro_f": 0.7, "mention_found_f": 0.3, "mention_accuracy": 0.0},
)
def make_token_factuality(
    nlp: Language, name: str, model: Model, attr: str, targets: str | None, cues: bool, scorer: Callable | None
) -> "TokenFactuality":
    component = TokenFactuality(nlp, model, name, attr=attr, targets=targets, scorer=scorer)
    component.cues = cues
    return component


class TokenFactuality(FactualityPipe):
    cues = True
    #: Off inside `factuality`, which lists the spans on the user's Doc itself.
    lists_spans = True

    @property
    def labels(self) -> tuple[str, ...]:
        return MENTION_LABELS

    def prepare(self, docs: list[Doc], records: list[Record], vectors: list[np.ndarray]) -> Any:
        return tagger_gold(docs, records)

    def predict_plain(self, docs: list[Doc]) -> list[Results]:
        return self.tag(docs, [target_bounds(doc, self.targets) for doc in docs] if self.targets else None)

    def tag(self, docs: list[Doc], given: list[np.ndarray] | None) -> list[Results]:
        """Label the mentions with the given token bounds or, with None, those that it finds."""
        self.head.eval()
        layouts = [get_layout(doc) for doc in docs]
        if not any(len(layout.sentences) for layout in layouts):
            return list(map(untagged, layouts))
        with torch.no_grad():
            return tag(self.head, torch.cat(token_vectors(self.model, docs)), layouts, given, with_cues=self.cues)

    def set_annotations(self, docs: list[Doc], scores: list[Results]) -> None:
        for doc, results in zip(docs, scores, strict=True):
            (annotate if self.lists_spans else set_results)(doc, self.attr, results)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return (
            self.scorer(examples, attr=self.attr, label=self._label_given, finds=not self.targets)
            if self.scorer
            else {}
        )

    def _label_given(self, docs: list[Doc], offsets: list[list[list[int]]]) -> Iterator[Results]:
        for batch in minibatch(zip(docs, offsets, strict=True), self.nlp.batch_size):
            copies = [plain_copy(doc, self.nlp, self.vocab, own) for doc, own in batch]
            given = [copy.tokens(own) for copy, (_, own) in zip(copies, batch, strict=True)]
            tagged = self.tag(self.encoded([copy.doc for copy in copies]), given)
            yield from map(on_users_text, tagged, (copy.plain for copy in copies))
