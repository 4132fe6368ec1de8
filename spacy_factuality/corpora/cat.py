"""The XML of the Content Annotation Tool, in which ECB+ and MEANTIME are written."""

from collections.abc import Container
from xml.etree.ElementTree import Element

from .records import Record
from .spacing import join_words


def read_words(root: Element, sentences: Container[int]) -> tuple[Record, dict[str, Record]]:
    """A record of the chosen sentences, and the start and end of each of their words by its id."""
    lines: dict[int, list[Element]] = {}
    for token in root.iter("token"):
        if int(token.attrib["sentence"]) in sentences and (token.text or "").strip():
            lines.setdefault(int(token.attrib["sentence"]), []).append(token)
    record, places = join_words([(token.text or "").strip() for token in line] for line in lines.values())
    names = [token.attrib["t_id"] for line in lines.values() for token in line]
    return record, dict(zip(names, (place for line in places for place in line), strict=True))


def anchors(mention: Element, places: dict[str, Record]) -> list[Record]:
    """The words of a mention that stand in the chosen sentences, in order."""
    names = [anchor.attrib["t_id"] for anchor in mention.iter("token_anchor")]
    return sorted((places[name] for name in names if name in places), key=lambda place: place["start"])


def clusters(root: Element, tags: Container[str], document: str) -> dict[str, str]:
    """The event of each linked mention. A link across documents names it in a note."""
    return {
        source.attrib["m_id"]: link.get("note") or f"{document}:{link.get('r_id')}"
        for link in root.iterfind("Relations/*")
        if link.tag in tags
        for source in link.iter("source")
    }


def linked_mentions(spans: dict[int, Record], words: set[tuple[int, int]]) -> Record:
    """A record's gold, from its spans by their start. The other words of the mentions are unlabelled."""
    return {
        "spans": [spans[start] for start in sorted(spans)],
        "unlabelled": [[start, end] for start, end in sorted(words) if start not in spans],
        "linked": True,
    }
