"""From articles to records. `annotate` and the Ray callable both go through here."""

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..files.articles import Article
from ..reports import Checked, to_record
from ..results.verdict import Verdict
from ..text.copies import make_doc
from ..text.languages import blank

#: A vocabulary never forgets a word, so the tokenizer is replaced when it has seen this many.
_MAX_WORDS = 20_000


class Annotated(NamedTuple):
    doc: Doc
    asked: dict[str, Verdict | None]
    checked: Checked | None
    record: dict[str, Any]


class Annotator:
    """`config` is that of `factuality`. Without `events`, only the claims are judged, and the model never runs."""

    def __init__(
        self, *, lang: str, claims: Sequence[str], max_events: int | None, events: bool = True, **config: str | None
    ) -> None:
        # torch would keep a kernel for each shape of batch that `small` meets: 300 MB over a few thousand articles.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
        os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
        blank(lang)  # For its message, if there is no such language.
        self.component: Any = spacy.blank(lang).add_pipe("factuality", config=config)
        self.claims, self.max_events, self.events = claims, max_events, events

    def check(self, *, summaries: bool = False) -> None:
        """Fail now if the model, a setting or a claim is unusable, and not once for each article."""
        self._annotate([Article("", "", "1", summary="1" if summaries else None)])

    def __call__(self, articles: list[Article]) -> Iterator[Annotated | Exception]:
        """For each article, its results or what it provoked. A batch that fails is halved until one stands alone."""
        try:
            done: Sequence[Annotated | Exception] = self._annotate(articles)
        except MemoryError:
            raise  # No fault of an article's.
        except Exception as error:
            middle = len(articles) // 2
            done = [*self(articles[:middle]), *self(articles[middle:])] if middle else [error]
        yield from done

    def _annotate(self, articles: list[Article]) -> list[Annotated]:
        if len(self.component.nlp.vocab.strings) > _MAX_WORDS:
            self.component.nlp = type(self.component.nlp)()
        docs = [_to_doc(self.component.nlp, article) for article in articles]
        docs = list(self.component.pipe(docs)) if self.events else docs
        return [self._judge(doc, article.summary) for doc, article in zip(docs, articles, strict=True)]

    def _judge(self, doc: Doc, summary: str | None) -> Annotated:
        asked = dict(zip(self.claims, self.component.ask_many(doc, self.claims), strict=True))
        checked = None if summary is None else self.component.check(doc, summary)
        record = to_record(doc, asked=asked, checked=checked, max_events=self.max_events, events=self.events)
        return Annotated(doc, asked, checked, record)


def _to_doc(nlp: Language, article: Article) -> Doc:
    if article.doc is not None:
        return next(DocBin().from_bytes(article.doc).get_docs(nlp.vocab))
    return make_doc(nlp, article.text)
