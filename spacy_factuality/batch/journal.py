"""The file that a run adds a line to for each finished article, and that `--resume` continues from.

JSON Lines output is its own journal. Any other format is written at the end, from the journal OUTPUT.partial.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import lock_descriptor

from ..console import replacing
from ..files.articles import Article
from ..migrations import RECORD, NewerFormat
from .job import Job, Result
from .writers import json_line, write_file

_LINE_START = b'{"version": '
_START_AGAIN = "To start again, use --overwrite without --resume."


def journal_path(output: Path, format: str) -> Path:
    return output if format == "jsonl" else output.with_name(f"{output.name}.partial")


class Journal:
    """What the file holds stays until there is a new result. It is then dropped, unless `remaining` accepted it."""

    def __init__(self, output: Path, job: Job) -> None:
        self.output, self.job, self.path = output, job, journal_path(output, job.format)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        was_there = self.path.exists()
        mode = 0o600 if output.exists() else 0o666  # The texts of a private output are private on their way too.
        self._file = open(self.path, "a+b", opener=lambda path, flags: os.open(path, flags, mode))  # noqa: SIM115
        if not lock_descriptor(self._file.fileno(), blocking=False):
            self._file.close()
            raise ValueError(f"Another run is writing {output}. Wait for it to end, or stop it.")
        self._is_new = not (was_there or self._file.seek(0, os.SEEK_END))
        self._is_stale = True
        #: How many articles an earlier run finished.
        self.resumed = 0

    def remaining(self, articles: Iterable[Article]) -> Iterator[Article]:
        """The articles that have no line yet. The file stays as it is until each of its lines is accounted for."""
        done: Counter[bytes] = Counter()
        whole_bytes, is_ended = 0, True
        self._file.seek(0)
        for number, line in enumerate(self._file, 1):
            if _is_cut_short(line):
                break
            if line.strip():
                done[self._check(line, number)] += 1
            whole_bytes, is_ended = whole_bytes + len(line), line.endswith(b"\n")
        self.resumed = missing = done.total()
        articles, held = iter(articles), []
        while missing and (article := next(articles, None)):
            key = _key(article.id, article.text, article.fields, article.summary)
            if done[key]:
                done[key], missing = done[key] - 1, missing - 1
            else:
                held.append(article)
        if missing:
            raise ValueError(
                f"Cannot resume: {missing:,} of the {self.resumed:,} articles in {self.path} are not in the input with "
                f"the same id, text and kept fields. {_START_AGAIN}"
            )
        self._file.truncate(whole_bytes)
        if not is_ended:
            self._file.write(b"\n")
        self._is_stale = False
        return chain(held, articles)

    def add(self, result: Result) -> None:
        is_output = self.path == self.output
        line = result.part if is_output else json_line(result.record | {self.job.format: result.part})
        data = line.encode()
        if self._is_stale:
            self._file.truncate(0)
        self._is_stale = self._is_new = False
        self._file.write(data)
        self._file.flush()

    def finish(self) -> None:
        if self.path != self.output:
            self._file.seek(0)
            parts = (json.loads(line)[self.job.format] for line in self._file if line.strip())
            with replacing(self.output) as draft:
                write_file(draft, parts, self.job)
            self.close()
            self.path.unlink()

    def close(self) -> None:
        """Release the lock. A run that had no result leaves no file."""
        self._file.close()
        if self._is_new:
            self.path.resolve().unlink(missing_ok=True)

    def _check(self, line: bytes, number: int) -> bytes:
        try:
            record = RECORD.upgraded(json.loads(line))
            claims = tuple(answer["claim"] for answer in record["asked"])
            before = {"ask": claims, **record["options"]}
            before["format"] = next((name for name in ("csv", "html", "spacy") if name in record), "jsonl")
            key = _key(record["id"], record["text"], record["fields"], record.get("summary"))
        except NewerFormat:
            raise
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"Cannot resume: {self.path}, line {number} is not a result. {_START_AGAIN}") from None
        now = {"ask": self.job.claims, **self.job.options, "format": self.job.format}
        for name in now | before:
            if before.get(name) != (value := now.get(name)):
                raise ValueError(
                    f"Cannot resume: {self.path} was made with {name} {before.get(name)!r}, not {value!r}. "
                    f"Give the same options. {_START_AGAIN}"
                )
        return key


def _is_cut_short(line: bytes) -> bool:
    """Whether an interruption left only the start of a record. A whole one may lack its newline too."""
    if line.endswith(b"\n") or not _LINE_START.startswith(line[: len(_LINE_START)]):
        return False
    try:
        json.loads(line)
    except ValueError:
        return True
    return False


def _key(id: str, text: str, fields: dict[str, Any], summary: str | None) -> bytes:
    return hashlib.blake2b(json.dumps([id, text, fields, summary]).encode(), digest_size=16).digest()
