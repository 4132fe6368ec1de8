"""Make the training data of the bundled models.

    python -m spacy_factuality.training.mix WRITTEN_DIR PUBLIC_DIR OUT_DIR

OUT_DIR gets the folders mentions-train, mentions-dev, verdicts-train and verdicts-dev. No test split is read.
"""

import csv
import random
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import srsly
import typer

from ..corpora.formats import read_records
from ..corpora.records import Record, as_set
from ..results.labels import fine_labels
from .editing import join, recase, split_sentences

Corpora = dict[str, list[Record]]


def read_written(folder: Path, kind: str, split: str) -> list[Record]:
    """The "sentences", "documents" or "verdicts" of one split of the written corpus."""
    paths = sorted(folder.glob(f"*-{kind}-*.txt"))
    splits = [next((name for name in ("dev", "test") if path.stem.endswith(f"-{name}")), "train") for path in paths]
    return [record for path, own in zip(paths, splits, strict=True) if own == split for record in read_records(path)]


def mention_corpora(written: Path, public: Path, split: str, chance: random.Random) -> Corpora:
    sentences = read_written(written, "sentences", split)
    # The document level must meet the tagger's mistakes, so the tagger does not see every third document.
    documents = [record for number, record in enumerate(read_written(written, "documents", split)) if number % 3]
    corpora = {"sentences": sentences, "documents": _sentences(documents)}
    for name in ("fact", "uds", "ecb", "starsem", "megaveridicality"):
        if (path := public / f"{name}-{split}.jsonl").exists():
            corpora[name] = [record for record in _sentences(read_records(path)) if record["spans"]]
    if split == "train":
        cases = chance.choices([str.lower, str.upper, str.title], [6, 1, 2], k=len(sentences))
        corpora["recased"] = [recase(record, case) for record, case in zip(sentences, cases, strict=True)]
        corpora["roles"] = role_sentences(written.parent / "fnc1-roles.tsv", public / "fnc1-train.jsonl")
    else:
        corpora["uds"] = corpora["uds"][::3]
    return corpora


def verdict_corpora(written: Path, public: Path, split: str, chance: random.Random) -> Corpora:
    documents = read_written(written, "documents", split) + read_written(written, "verdicts", split)
    corpora = {
        "documents": documents,
        "fnc1": list(read_records(public / f"fnc1-{split}.jsonl")),
        "ecb": join_topics(list(read_records(public / f"ecb-{split}.jsonl")), chance),
    }
    if split == "train":
        corpora["sentences"] = [r for r in map(as_document, read_written(written, "sentences", split)) if r["events"]]
        pairs = (chance.sample(documents, 2) for _ in documents)
        corpora["joined"] = [join(pair) for pair in pairs if pair[0]["lang"] == pair[1]["lang"]]
    return corpora


def role_sentences(roles: Path, articles: Path) -> list[Record]:
    """Sentences of FNC-1's training articles with model-labelled roles, which are kept apart from their text."""
    texts = {record["id"]: record["text"] for record in read_records(articles)}
    records = []
    for row in csv.DictReader(roles.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
        text = texts[row["article"]][int(row["start"]) : int(row["end"])]
        sentence = {"start": 0, "end": len(text), "roles": as_set(row["roles"])}
        records.append({"lang": "en", "text": text, "sentences": [sentence]})
    return records


def as_document(record: Record) -> Record:
    """A sentence as a text of its own, whose verdict is the label of its main mention."""
    main = [span for span in record["spans"] if span.get("main")][:1]
    spans = [span | {"event": "1"} if span in main else span for span in record["spans"]]
    events = [{"id": "1", "main": True, "verdict": fine_labels(as_set(span["label"]))} for span in main]
    return record | {"spans": spans, "events": events}


def join_topics(records: list[Record], chance: random.Random, size: int = 4) -> list[Record]:
    """ECB+ labels two or three sentences a text. Joined by topic, they hold repeated mentions, and look-alikes."""
    joined = []
    for _, group in groupby(records, key=lambda record: record["id"].split("_")[0]):
        texts = list(group)
        chance.shuffle(texts)
        joined += [join(texts[start : start + size], shared_ids=True) for start in range(0, len(texts), size)]
    return joined


def _sentences(records: Iterable[Record]) -> list[Record]:
    return [sentence for record in records for sentence in split_sentences(record)]


def main(written: Path, public: Path, output: Path) -> None:
    for level, make in (("mentions", mention_corpora), ("verdicts", verdict_corpora)):
        for split in ("train", "dev"):
            folder = output / f"{level}-{split}"
            folder.mkdir(parents=True, exist_ok=True)
            for name, records in make(written, public, split, random.Random(0)).items():
                if records:
                    srsly.write_jsonl(folder / f"{name}.jsonl", records)
                words = sum(len(record["text"].split()) for record in records)
                print(f"{folder / name}: {len(records)} texts, {words} words")


if __name__ == "__main__":
    typer.run(main)
