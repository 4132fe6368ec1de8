"""MAVEN-FACT (Li et al. 2024): JSON Lines of English documents, with five-valued mentions grouped by event."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..labels import VERDICT_LABELS
from .jsonl import json_lines
from .records import Record, check_labels, located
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
                spans.append(_span(mention, sentences, places) | {"event": str(event.get("id", number))})
    return record | {"spans": sorted(spans, key=lambda span: span["start"]), "linked": True}


def _span(mention: Any, sentences: list[list[str]], places: list[list[Record]]) -> Record:
    line, offset = _field(mention, "sent_id", int), _field(mention, "offset", list)
    label = _field(mention, "factuality", str)
    check_labels([label], VERDICT_LABELS, "MAVEN-FACT label")
    if not 0 <= line < len(sentences):
        raise ValueError(f'"sent_id" is {line}, but the sentences are numbered from 0 to {len(sentences) - 1}.')
    if [type(edge) for edge in offset] != [int, int] or not 0 <= offset[0] < offset[1] <= len(sentences[line]):
        raise ValueError(f'"offset" is {offset}, but must be [start, end) in {len(sentences[line])} tokens.')
    return {"start": places[line][offset[0]]["start"], "end": places[line][offset[1] - 1]["end"], "label": label}


def _field(item: Any, key: str, kind: type) -> Any:
    if not isinstance(item, dict) or not isinstance(item.get(key), kind):
        raise ValueError(f'MAVEN-FACT needs "{key}" here, of type {kind.__name__}.')
    return item[key]
