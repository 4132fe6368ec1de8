"""Our JSON Lines, one gold record a line. A Prodigy span export is such a file."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .records import Record, check_record, gold_lines, located


def read_jsonl(path: Path, lang: str | None = None) -> Iterator[Record]:
    """The records, without those that were rejected or ignored in Prodigy."""
    skipped = 0
    for number, row in json_lines(path):
        answer = row.get("answer") if isinstance(row, dict) else None
        if answer in ("reject", "ignore"):
            skipped += 1
            continue
        with located(f"{path}, line {number}"):
            record: Record = {"id": f"{path.stem}:{number}"} | check_record(row) | ({"lang": lang} if lang else {})
            if answer == "accept" and "events" not in record:
                record.setdefault("spans", [])  # Prodigy leaves the key out where nothing was marked.
            for span in record.get("spans", []):
                _check_words(record["text"], span)
        yield record
    if skipped:
        warnings.warn(f'{path}: left out {skipped} with the "answer" reject or ignore.', stacklevel=2)


def json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line that is not blank."""
    for number, line in enumerate(gold_lines(path), 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{path}, line {number}, column {error.colno}: this is not JSON ({error.msg}). "
                "Write one whole object on each line."
            ) from None
        yield number, value


def _check_words(text: str, span: Record) -> None:
    words = text[span["start"] : span["end"]]
    if span.get("text") not in (None, words):
        raise ValueError(
            f"The span at {span['start']}-{span['end']} covers {words!r}, but gives its text as {span['text']!r}. "
            "Count offsets in characters, from 0."
        )
