"""Runs the model over a stream of articles, in order and in steady memory, in one process or several."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from typing import Any

import spacy
from spacy.tokens import Doc, DocBin

from ..files.articles import Article, Fault
from ..reports import to_record
from ..text.languages import blank
from .job import Job, Result
from .writers import make_part

_BATCH_CHARACTERS, _BATCH_ARTICLES = 40_000, 64
#: A vocabulary never forgets a word, so the tokenizer is replaced when it has seen this many.
_MAX_WORDS = 100_000


class _Annotator:
    def __init__(self, model: str, lang: str) -> None:
        self.nlp = type(blank(lang))()
        self.component: Any = spacy.blank(lang).add_pipe("factuality", config={"model": model})

    def annotate(self, articles: list[Article], job: Job) -> list[Result]:
        if len(self.nlp.vocab) > _MAX_WORDS:
            self.nlp = type(self.nlp)()
        docs = self.component.pipe([self._tokenize(article) for article in articles])
        return [self._result(article, doc, job) for article, doc in zip(articles, docs, strict=True)]

    def _tokenize(self, article: Article) -> Doc:
        if article.doc is not None:
            return next(DocBin().from_bytes(article.doc).get_docs(self.nlp.vocab))
        if len(article.text) > self.nlp.max_length:
            raise ValueError(
                f"The text has {len(article.text):,} characters, and the limit is {self.nlp.max_length:,}. Split it."
            )
        return self.nlp.make_doc(article.text)

    def _result(self, article: Article, doc: Doc, job: Job) -> Result:
        asked = {claim: self.component.ask(doc, claim) for claim in job.claims}
        found = to_record(doc, asked=asked, max_events=job.max_events)
        record = {"version": found["version"], "id": article.id, "fields": article.fields, "options": job.options}
        record |= found
        return Result(record, make_part(record, doc, asked, job))


_annotator = lru_cache(maxsize=1)(_Annotator)


def load_model(job: Job) -> None:
    """Fail now if the model or a claim is unusable. Forked workers inherit what is loaded here."""
    _annotator(job.model, job.lang).annotate([Article("", "", "It rained.")], job)


def annotate_all(articles: Iterable[Article], job: Job, processes: int) -> Iterator[Result | Fault]:
    if processes == 1:
        for batch in _batches(articles):
            yield from _annotate_batch(batch, job)
        return
    pool = ProcessPoolExecutor(processes, initializer=_start_worker)
    waiting: deque[Future] = deque()
    try:
        for batch in _batches(articles):
            waiting.append(pool.submit(_annotate_batch, batch, job))
            if len(waiting) >= 2 * processes:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    except BrokenProcessPool:
        raise OSError("A worker died, perhaps for lack of memory. Add --resume, with a lower --n-process.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _annotate_batch(articles: list[Article], job: Job) -> list[Result | Fault]:
    try:
        return [*_annotator(job.model, job.lang).annotate(articles, job)]
    except Exception as error:  # Whatever one article provokes, the others must get their results.
        if len(articles) > 1:
            return [result for article in articles for result in _annotate_batch([article], job)]
        return [Fault(articles[0].place, str(error) if isinstance(error, ValueError) else repr(error))]


def _batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    batch: list[Article] = []
    for article in articles:
        batch.append(article)
        if len(batch) >= _BATCH_ARTICLES or sum(len(member.text) for member in batch) >= _BATCH_CHARACTERS:
            yield batch
            batch = []
    if batch:
        yield batch


def _start_worker() -> None:
    """Ctrl-C is for the parent to handle, and a worker does not outlive a parent that was killed."""
    import torch

    def follow_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
