"""MAVEN-FACT (Li et al. 2024): JSON Lines of English documents, with five-valued mentions grouped by event."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..results.labels import VERDICT_LABELS
from .jsonl import json_lines
from .records import Record, as_int, check_labels, located
from .spacing import join_words


def read_maven(path: Path, lang: str | None = None) -> Iterator[Record]:
    """A record a document."""
    for number, document in json_lines(path):
        with located(f"{path}, line {number}"):
            record = _read_document(document)
        yield {"id": document.get("id", f"{path.stem}:{number}"), "lang": lang or "en", **record}


def _read_document(document: Any) -> Record:
    sentences = _field(document, "tokens", list)
    if not all(isinstance(words, list) and all(isinstance(word, str) for word in words) for words in sentences):
        raise ValueError('"tokens" must hold a list of strings for each sentence.')
    record, places = join_words(sentences)
    spans = []
    for number, event in enumerate(_field(document, "events", list), 1):
        with located(f"event {number}"):
            for mention in _field(event, "mention", list):
                spans.append(_span(mention, places) | {"event": str(event.get("id", number))})
    return record | {"spans": sorted(spans, key=lambda span: span["start"]), "linked": True}


def _span(mention: Any, places: list[list[Record]]) -> Record:
    offset, label = _field(mention, "offset", list), _field(mention, "factuality", str)
    check_labels([label], VERDICT_LABELS, "MAVEN-FACT label")
    words = _item(places, mention.get("sent_id"), '"sent_id"')
    start, end = map(as_int, offset) if len(offset) == 2 else (None, None)
    if start is None or end is None or not 0 <= start < end <= len(words):
        raise ValueError(f'"offset" is {offset}, but must be [start, end) in {len(words)} tokens.')
    span = {"start": words[start]["start"], "end": words[end - 1]["end"], "label": label}
    cues = _cues(mention.get("evidence_offset") or [], places)
    return span | {"cues": cues} if cues else span


def _cues(evidence: Any, places: list[list[Record]]) -> list[list[int]]:
    if not (isinstance(evidence, list) and all(isinstance(pair, list) and len(pair) == 2 for pair in evidence)):
        raise ValueError(f'"evidence_offset" is {evidence!r}, but must be a list of [sentence, token].')
    words = [
        _item(_item(places, line, 'A sentence of "evidence_offset"'), token, 'A token of "evidence_offset"')
        for line, token in evidence
    ]
    return sorted([word["start"], word["end"]] for word in words if word["start"] < word["end"])


def _item(items: list, number: Any, what: str) -> Any:
    index = as_int(number)
    if index is None or not 0 <= index < len(items):
        raise ValueError(f"{what} is {number!r}, but must be a number from 0 to {len(items) - 1}.")
    return items[index]


def _field(item: Any, key: str, kind: type) -> Any:
    if not isinstance(item, dict) or not isinstance(item.get(key), kind):
        raise ValueError(f'MAVEN-FACT needs "{key}" here, of type {kind.__name__}.')
    return item[key]
