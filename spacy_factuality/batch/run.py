"""One run of `annotate`: from articles to output, with progress and a report of what was left out."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from ..console import say
from ..files.articles import Article, Fault, Fields
from ..files.destination import print_all
from ..files.inputs import Source, read_articles
from ..files.lines import STDIN
from .job import Job, Result
from .journal import Journal
from .workers import annotate_all, load_model
from .writers import framed

#: Seconds between reports of progress, on a terminal and in a log.
_TERMINAL_INTERVAL, _LOG_INTERVAL = 0.5, 30


class Run:
    def __init__(self, job: Job, processes: int) -> None:
        self.job, self.processes = job, processes
        self.written = self.faults = 0
        self._unseen_fields = set(job.keep)

    def __call__(self, sources: list[Source], fields: Fields, encoding: str, output: Path | None, resume: bool) -> None:
        total = None
        if all(source.path != STDIN and source.path.is_file() for source in sources):
            total = sum(isinstance(item, Article) for item in read_articles(sources, fields, encoding))
        articles = self._good(_unless_all_bad(read_articles(sources, fields, encoding)))
        load_model(self.job)
        if output is None:
            parts = (result.part for result in self._results(articles, total, quiet=sys.stdout.isatty()))
            first = next(parts)  # With no result, not even a heading is printed.
            print_all(framed(chain([first], parts), self.job), self.job.format)
        else:
            with closing(Journal(output, self.job)) as journal:
                if resume:
                    articles = journal.remaining(articles)
                self.written = journal.resumed
                for result in self._results(articles, total, quiet=False):
                    journal.add(result)
                journal.finish()
            earlier = f", {journal.resumed:,} of them from the earlier run" if journal.resumed else ""
            say(f"Wrote {self.written:,} article{'s' * (self.written != 1)} to {output}{earlier}.")
        for name in sorted(self._unseen_fields):
            say(f"Warning: no article has a value for the field {name!r} of --keep.")
        if self.faults:
            say(f"Left out {self.faults:,} bad record{'s' * (self.faults != 1)}.")

    def _good(self, items: Iterable[Article | Fault]) -> Iterator[Article]:
        for item in items:
            if isinstance(item, Fault):
                self._report(item)
            else:
                self._unseen_fields -= {name for name, value in item.fields.items() if value is not None}
                yield item

    def _results(self, articles: Iterable[Article], total: int | None, *, quiet: bool) -> Iterator[Result]:
        interval = _TERMINAL_INTERVAL if sys.stderr.isatty() else _LOG_INTERVAL
        pace = {"mininterval": interval, "maxinterval": interval, "delay": interval, "smoothing": 0}
        with tqdm(total=total, initial=self.written, unit=" articles", disable=quiet, **pace) as progress:
            for result in annotate_all(articles, self.job, self.processes):
                if isinstance(result, Fault):
                    self._report(result)
                else:
                    yield result
                    self.written += 1
                progress.update()
        if not self.written:
            raise ValueError("No article could be annotated, so nothing was written.")

    def _report(self, fault: Fault) -> None:
        self.faults += 1
        say(f"Skipped {fault}")


def _unless_all_bad(items: Iterator[Article | Fault]) -> Iterator[Article | Fault]:
    """Look ahead to the first article, so that a wrong option gives one message, before the model is loaded."""
    faults: list[Fault] = []
    for item in items:
        if isinstance(item, Article):
            return chain(faults, [item], items)
        faults.append(item)
    if not faults:
        raise ValueError("The input holds no articles.")
    raise ValueError(f"{faults[0]}" + (f" All {len(faults):,} records are bad." if len(faults) > 1 else ""))
