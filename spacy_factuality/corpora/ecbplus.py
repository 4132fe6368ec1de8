"""ECB+ (Cybulska and Vossen): English news with verb and noun events, and their coreference."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .cat import anchors, clusters, linked_mentions, read_words
from .markup import parse_xml
from .records import Record

_DEV_TOPICS = {2, 5, 12, 18, 21, 23, 34, 35}
_FIRST_TEST_TOPIC = 36
_NO_HEADS = {"a", "an", "the", "to", "in", "on", "at", "not", "n't", "no", "is", "was", "are", "were", "be", "been"}


def read_ecbplus(folder: Path, split: str) -> Iterator[Record]:
    """A record a document, with only the sentences that were validated."""
    validated: dict[tuple[int, str], set[int]] = {}
    with (folder / "ECBplus_coreference_sentences.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            validated.setdefault((int(row["Topic"]), row["File"]), set()).add(int(row["Sentence Number"]))
    records = [
        _read_document(folder / "ECB+" / str(topic) / f"{topic}_{name}.xml", sentences)
        for (topic, name), sentences in validated.items()
        if split == ("test" if topic >= _FIRST_TEST_TOPIC else "dev" if topic in _DEV_TOPICS else "train")
    ]
    sizes = Counter(span["event"] for record in records for span in record["spans"])
    for record in records:
        for span in record["spans"]:
            if span["event"] is None or sizes[span["event"]] == 1:
                del span["event"]
        yield record


def _read_document(path: Path, sentences: set[int]) -> Record:
    root = parse_xml(path)
    record, places = read_words(root, sentences)
    events = clusters(root, ("CROSS_DOC_COREF", "INTRA_DOC_COREF"), path.stem)
    spans, others = {}, set()
    for mention in root.iterfind("Markables/*"):
        words = anchors(mention, places)
        if "ACTION" not in mention.tag or not words:
            continue
        head = next((w for w in words if _may_be_head(record["text"][w["start"] : w["end"]])), words[0])
        label = ["CF", "U"] if mention.tag.startswith("NEG_") else None
        spans[head["start"]] = head | {"label": label, "event": events.get(mention.attrib["m_id"])}
        others |= {(word["start"], word["end"]) for word in words}
    return record | {"id": path.stem, "lang": "en"} | linked_mentions(spans, others)


def _may_be_head(word: str) -> bool:
    return word.lower() not in _NO_HEADS and any(char.isalpha() for char in word)
