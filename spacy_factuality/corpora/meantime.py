"""MEANTIME English (NewsReader): Wikinews, with the certainty, polarity and time of each event."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from .cat import anchors, clusters, linked_mentions, read_words
from .markup import parse_xml
from .records import Record

_LABELLED_SENTENCES = range(6)
_SETTLED = {("CERTAIN", "NON_FUTURE", "POS"): "F", ("CERTAIN", "NON_FUTURE", "NEG"): "CF"}


def read_meantime(path: Path) -> Iterator[Record]:
    """A record a document, from the corpus's zip file. A mention's first word stands for it."""
    with ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if "/intra-doc_annotation/" in name and name.endswith(".xml"):
                with archive.open(name) as file:
                    yield _read_document(parse_xml(file), Path(name).stem)


def _read_document(root: Element, name: str) -> Record:
    record, places = read_words(root, _LABELLED_SENTENCES)
    events = clusters(root, ("REFERS_TO",), root.get("doc_id", name))
    spans: dict[int, Record] = {}
    others = set()
    for mention in root.iter("EVENT_MENTION"):
        words = anchors(mention, places)
        values = (mention.get("certainty", ""), mention.get("time", ""), mention.get("polarity", ""))
        if words and all(values):
            span: Record = words.pop(0) | {"label": _SETTLED.get(values, "U")}
            if mention.get("pos") in ("VERB", "NOUN"):
                span["type"] = mention.attrib["pos"].lower()
            if mention.attrib["m_id"] in events:
                span["event"] = events[mention.attrib["m_id"]]
            spans.setdefault(span["start"], span)
        others |= {(word["start"], word["end"]) for word in words}
    return record | {"id": name, "lang": "en"} | linked_mentions(spans, others)
