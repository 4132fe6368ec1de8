"""DLEF (Qian et al. 2019): English and Chinese documents, each with the mentions of one event and a verdict on it."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..results.labels import VERDICT_LABELS
from .markup import check_enclosed, parse_xml, text_and_events
from .records import Record, check_labels, located
from .spacing import delete, matched, naturalise

_VERDICT = "document_level_value"
_PARAGRAPH_END = r"\s*-EOP-(?: ?[.。])?"


def read_dlef(path: Path, lang: str | None = None) -> Iterator[Record]:
    """A record a document. The language, unless given, is told from the script."""
    root = parse_xml(path)
    documents = [element for element in root.iter() if _VERDICT in element.attrib]
    check_enclosed(path, root, documents, "sentence", f"element with a {_VERDICT}")
    check_enclosed(path, root, list(root.iter("sentence")), "event", "<sentence>")
    for number, document in enumerate(documents, 1):
        name = document.get("id", str(number))
        with located(f"{path}, document {name}"):
            record = _read_document(document, lang or _language("".join(document.itertext())))
        if lost := len(list(document.iter("event"))) - len(record["spans"]):
            warnings.warn(f"{path}, document {name}: left out {lost} <event> with no word inside.", stacklevel=2)
        yield {"id": name, **record}


def _language(text: str) -> str:
    return "zh" if len(re.findall("[\u4e00-\u9fff]", text)) > len(re.findall("[A-Za-z]+", text)) / 2 else "en"


def _read_document(document: Element, lang: str) -> Record:
    event = {"id": "1", "main": True, "verdict": _label(document, _VERDICT)}
    text, gap, spans, sentences = "", "", [], []
    for number, element in enumerate(document.iter("sentence"), 1):
        with located(f"sentence {element.get('id', number)}"):
            sentence = _read_sentence(element, lang)
        if sentence["text"]:
            start = len(text) + len(gap)
            text += gap + sentence["text"]
            spans += [span | {"start": start + span["start"], "end": start + span["end"]} for span in sentence["spans"]]
            sentences.append({"start": start, "end": len(text)})
            gap = "" if lang == "zh" else " "
        if text and "-EOP-" in "".join(element.itertext()):
            gap = "\n"
    record = {"lang": lang, "text": text, "spans": spans, "sentences": sentences}
    return record | {"events": [event], "unlabelled": True, "linked": True}


def _read_sentence(element: Element, lang: str) -> Record:
    text, events = text_and_events(element)
    spans = [
        {"start": start, "end": end, "label": _label(event, "sentence_level_value"), "event": "1"}
        for start, end, event in events
        if start < end
    ]
    record = delete({"text": re.sub(r"\s", " ", text), "spans": spans}, matched(_PARAGRAPH_END, text))
    record = delete(record, matched(r"^ +| +$|(?<= ) +", record["text"]))
    if lang == "zh":
        return record
    return naturalise(record | {"text": re.sub(r"(?<=\w)_(?=\w)", "-", record["text"])})


def _label(element: Element, attribute: str) -> str:
    label = element.get(attribute, "").strip()
    check_labels([label], VERDICT_LABELS, attribute)
    return label
