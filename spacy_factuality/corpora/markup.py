"""What the XML corpora share."""

from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree


def parse_xml(source: Path | IO[bytes]) -> Element:
    try:
        return ElementTree.parse(source).getroot()
    except DefusedXmlException:
        raise ValueError(f"{source}: XML that declares entities is not read. Remove its DOCTYPE.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise ValueError(f"{source}: this is not well-formed XML: {error}.") from None


def text_and_events(element: Element) -> tuple[str, list[tuple[int, int, Element]]]:
    """An element's text, and the start and end in it of each <event>, however deep."""
    text, events = element.text or "", []
    for child in element:
        inner, nested = text_and_events(child)
        if child.tag == "event":
            if not inner.strip():
                raise ValueError(f"the <event> after {text[-30:].strip()!r} holds no text. Put its word inside it.")
            events.append((len(text) + len(inner) - len(inner.lstrip()), len(text) + len(inner.rstrip()), child))
        events += [(len(text) + start, len(text) + end, event) for start, end, event in nested]
        text += inner + (child.tail or "")
    return text, events
