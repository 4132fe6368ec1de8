"""The two protocols: folds of one corpus, and seeds on fixed splits."""

import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ...corpora.formats import read_records
from ...corpora.records import Record, as_set
from ...text.languages import blank
from ...text.layout import get_layout


class Run(NamedTuple):
    """The three parts hold numbers of records."""

    name: str
    seed: int
    train: list[int]
    dev: list[int]
    test: list[int]


def read_judged(path: Path) -> list[Record]:
    """A file's records, each of which must have a verdict on its main event."""
    records = list(read_records(path))
    for record in records:
        if not _verdict(record):
            raise ValueError(f"{path}, record {record['id']}: it has no verdict on a main event. Add one.")
    return records


def cross_validation(records: list[Record], count: int) -> list[Run]:
    """Stratified folds, shuffled with seed 0. Of a test fold's training part, the fold after it is held out as dev."""
    from sklearn.model_selection import StratifiedKFold

    verdicts = [_verdict(record) for record in records]
    if not 3 <= count <= (most := max(Counter(verdicts).values())):
        raise ValueError(
            f"{count} folds cannot be made: there must be at least 3, and at most {most}, the number of texts with the "
            "commonest verdict. Change --folds, or add texts."
        )
    splitter = StratifiedKFold(count, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # A rare verdict cannot be in every fold.
        folds = [test.tolist() for _, test in splitter.split(verdicts, verdicts)]
    return [
        Run(f"fold-{number}", 0, sorted(set(range(len(records))) - {*dev, *test}), dev, test)
        for number, (test, dev) in enumerate(zip(folds, folds[1:] + folds[:1], strict=True), 1)
    ]


def repeated(sizes: list[int], seeds: int) -> list[Run]:
    """Runs on so many train, dev and test records, which stand in that order."""
    (train, dev, _), numbers = sizes, list(range(sum(sizes)))
    parts = numbers[:train], numbers[train : train + dev], numbers[train + dev :]
    return [Run(f"seed-{seed}", seed, *parts) for seed in range(seeds)]


def first_sentences(record: Record, count: int) -> Record:
    """The record's opening sentences, with their mentions and its verdicts."""
    if not (sentences := record.get("sentences")):
        layout = get_layout(blank(record.get("lang", "xx")).make_doc(record["text"]))
        sentences = [{"start": start, "end": end} for start, end in layout.to_characters(layout.sentences).tolist()]
    end = max((sentence["end"] for sentence in sentences[:count]), default=0)
    spans = [span for span in record.get("spans", []) if span["end"] <= end]
    kept = {"id": record["id"], "lang": record.get("lang", "xx"), "events": [_main_event(record)]}
    return kept | {"text": record["text"][:end], "sentences": sentences[:count], "spans": spans}


def _main_event(record: Record) -> Record:
    return next((event for event in record.get("events", []) if event.get("main")), {})


def _verdict(record: Record) -> str:
    return "|".join(as_set(_main_event(record).get("verdict")))
