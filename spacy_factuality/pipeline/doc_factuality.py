"""The component that groups mentions into events, and gives each event one verdict for the whole text."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..corpora.records import Record
from ..encoders.wrapping import DEFAULT_TOK2VEC, token_vectors
from ..events.linking import link_mentions
from ..events.tagged_text import TaggedText
from ..results.labels import VERDICT_LABELS
from ..results.stored import Results, StoredVerdict, get_results, on_users_text
from ..results.verdict import Verdict
from ..text.copies import check_doc, plain_copy
from ..text.layout import get_layout
from ..text.targets import target_bounds
from ..verdicts.gold import GoldBuilder
from ..verdicts.judging import inference, judge
from ..verdicts.scopes import Scope, scope_of, scopes
from .base import FactualityPipe
from .claim_factuality import bundled_reader, reader_of
from .text_cache import TextCache


@Language.factory(
    "doc_factuality",
    assigns=["doc._.factuality", "doc._.factuality_events"],
    default_config={
        "model": {
            "@architectures": "spacy-factuality.EventJudge.v1",
            "tok2vec": DEFAULT_TOK2VEC,
            "aggregator": {"@architectures": "spacy-factuality.ULGN.v1"},
        },
        "attr": "factuality",
        "targets": None,
        "link": True,
        "max_sentences": 12,
        "scorer": {"@scorers": "spacy-factuality.verdict_scorer.v1"},
    },
    default_score_weights={"verdict_macro_f": 1.0, "verdict_accuracy": 0.0},
)
def make_doc_factuality(
    nlp: Language,
    name: str,
    model: Model,
    attr: str,
    targets: str | None,
    link: bool,
    max_sentences: int | None,
    scorer: Callable | None,
) -> "DocFactuality":
    return DocFactuality(
        nlp, model, name, attr=attr, targets=targets, link=link, max_sentences=max_sentences, scorer=scorer
    )


class DocFactuality(FactualityPipe):
    """Its mentions are those of a `token_factuality` before it; failing that, its `targets`; failing that, it judges
    the text as one event. Without `link`, all mentions name one event. `max_sentences` bounds each graph."""

    def __init__(
        self, nlp: Language, model: Model, name: str, *, link: bool, max_sentences: int | None, **settings: Any
    ) -> None:
        super().__init__(nlp, model, name, **settings)
        if max_sentences is not None and max_sentences < 1:
            raise ValueError(f"max_sentences must be at least 1, or null for all sentences, not {max_sentences}.")
        self.link, self.max_sentences = link, max_sentences
        self.asked = TextCache(self)

    @property
    def labels(self) -> tuple[str, ...]:
        return VERDICT_LABELS

    def predict_plain(self, docs: list[Doc]) -> list[Results]:
        self.head.eval()
        events: list[list[StoredVerdict]] = [[] for _ in docs]
        owners: list[int] = []
        with inference():
            for number, found in enumerate(judge(self.head, self._scopes(docs, owners), self.max_sentences)):
                events[owners[number]] += found
        return [{"events": own} for own in events]

    def from_disk(self, *arguments: Any, **settings: Any) -> "DocFactuality":
        self.asked.forget()
        return super().from_disk(*arguments, **settings)

    def from_bytes(self, *arguments: Any, **settings: Any) -> "DocFactuality":
        self.asked.forget()
        return super().from_bytes(*arguments, **settings)

    def ask(self, doc: Doc, event: str | Span | Iterable[Span]) -> Verdict | None:
        """The verdict on the event that some spans of `doc` mention. A description goes to the claim reader."""
        check_doc(doc)
        if isinstance(event, str):
            return (reader_of(self.nlp) or bundled_reader(self.model.ops.name)).ask_many(doc, [event], self.attr)[0]
        spans = [event] if isinstance(event, Span) else list(event) if isinstance(event, Iterable) else []
        if not spans or not all(isinstance(span, Span) and span.doc is doc and len(span) for span in spans):
            raise ValueError("The event must be a description, or one or more non-empty spans of this Doc.")
        bounds = sorted({(span.start_char, span.end_char) for span in spans})
        copy = plain_copy(doc, self.nlp, self.nlp.vocab, bounds)
        given = {(first, last): own for own in bounds for first, last in copy.tokens([own]).tolist()}
        tokens = sorted(given)
        if not (tokens and len(get_layout(copy.doc).sentences)):
            return None
        self.head.eval()
        with inference():
            text, mentions = self.asked.with_mentions(copy.doc, tokens)
            scope = scope_of(self.head, text, link_mentions(self.head, text, link=self.link), mentions)
            (found,) = judge(self.head, [scope], self.max_sentences)
        (stored,) = on_users_text({"events": found}, copy.plain)["events"]
        labelled = zip(tokens, stored["mentions"], strict=True)
        return Verdict(doc, stored | {"mentions": [[*given[own], label] for own, (*_, label) in labelled]})

    def prepare(self, docs: list[Doc], records: list[Record], vectors: list[np.ndarray]) -> Any:
        with torch.no_grad():
            gold = GoldBuilder(self.head, link=self.link, max_sentences=self.max_sentences)
            for doc, record, array in zip(docs, records, vectors, strict=True):
                gold.add(self._text(doc, array), record)
        return gold.finish()

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, attr=self.attr, links=self.link) if self.scorer else {}

    def _scopes(self, docs: list[Doc], owners: list[int]) -> Iterator[Scope]:
        """Appends to `owners` the number of each scope's Doc."""
        numbers = [number for number, doc in enumerate(docs) if len(get_layout(doc).sentences)]
        arrays = token_vectors(self.model, docs) if numbers else []
        for number in numbers:
            text = self._text(docs[number], arrays[number].cpu().numpy())
            if not (self.link and not len(text.mentions) and (text.tagged or self.targets)):
                for scope in scopes(self.head, text, link_mentions(self.head, text, link=self.link)):
                    owners.append(number)
                    yield scope

    def _text(self, doc: Doc, vectors: np.ndarray) -> TaggedText:
        """For a Doc that has been through the components before this one."""
        results, given = get_results(doc, self.attr), None
        if "mentions" not in results:
            given = target_bounds(doc, self.targets) if self.targets else np.zeros((0, 2), int)
        return TaggedText(get_layout(doc), vectors, results, given)
