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
            start = len(text) + len(inner) - len(inner.lstrip())
            events.append((start, start + len(inner.strip()), child))
        events += [(len(text) + start, len(text) + end, event) for start, end, event in nested]
        text += inner + (child.tail or "")
    return text, events


def check_enclosed(path: Path, root: Element, containers: list[Element], tag: str, where: str) -> None:
    """Raise if a reader of these containers would pass over an element with this tag."""
    reached = {element for container in containers for element in container.iter(tag)}
    for element in root.iter(tag):
        if element not in reached:
            words = "".join(element.itertext()).strip()[:40]
            raise ValueError(f"{path}: the <{tag}> {words!r} stands in no {where}. Move it into one.")
