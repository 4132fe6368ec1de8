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

from ..encoders.bundled import check_model
from ..files.articles import Article, Fault
from .annotator import Annotated, Annotator
from .job import Job, Result
from .writers import make_part

_BATCH_CHARACTERS, _BATCH_ARTICLES = 40_000, 64


@lru_cache(maxsize=1)
def _annotator(job: Job) -> Annotator:
    settings = {"model": job.model, "reader": job.reader}
    return Annotator(lang=job.lang, claims=job.claims, max_events=job.max_events, events=job.needs_events, **settings)


def load_model(job: Job) -> None:
    """Forked workers inherit what is loaded here."""
    check_model(job.model)
    _annotator(job).check(summaries=job.ask_field is not None)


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
    return [_result(article, done, job) for article, done in zip(articles, _annotator(job)(articles), strict=True)]


def _result(article: Article, done: Annotated | Exception, job: Job) -> Result | Fault:
    if isinstance(done, Exception):
        return Fault(article.place, str(done) if isinstance(done, ValueError) else repr(done))
    record = {"version": done.record["version"], "id": article.id, "fields": article.fields, "options": job.options}
    record |= done.record | ({} if article.summary is None else {"summary": article.summary})
    return Result(record, make_part(done._replace(record=record), job))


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
