"""FACT (Rosá et al., IberLEF 2019 and 2020): Spanish news with <event> elements."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..results.labels import MENTION_LABELS
from .markup import check_enclosed, parse_xml, text_and_events
from .records import Record, check_labels, located
from .spacing import delete, matched, surplus_spaces

_NUMBERED = re.compile(r"(\S*)(/(\d+))")


def read_fact(path: Path, lang: str | None = None) -> Iterator[Record]:
    """A record a text. Task 1's file gives spans with no label; task 2's gives numbered tokens and no spans."""
    root = parse_xml(path)
    check_enclosed(path, root, list(root.iter("text")), "event", "<text>")
    for number, element in enumerate(root.iter("text"), 1):
        name = element.get("id", str(number))
        with located(f"{path}, text {name}"):
            record = _read_text(element)
        yield {"id": name, "lang": lang or "es", **record}


def _read_text(element: Element) -> Record:
    text, events = text_and_events(element)
    for start, end, _ in events:
        if start == end:
            raise ValueError(f"The <event> after {text[:start].strip()[-30:]!r} is empty. Put its word inside it.")
    lines = [{"start": line.start(), "end": line.end()} for line in re.finditer(r"\S(?:.*\S)?", text)]
    record: Record = {"text": text, "sentences": lines}
    if not events and text.strip() and all(_NUMBERED.fullmatch(word) for word in text.split()):
        words = list(_NUMBERED.finditer(text))
        record["tokens"] = [
            {"start": word.start(), "end": word.end(1), "id": int(word[3])} for word in words if word[1]
        ]
        record = delete(record, {place for word in words for place in range(*word.span(2))})
    else:
        record["spans"] = [{"start": start, "end": end, **_details(event)} for start, end, event in events]
    surplus = matched(r"(?m)\A\s+|\s+\Z|^[ \t]+|[ \t]+$", record["text"])
    return delete(record, surplus | surplus_spaces(record["text"]))


def _details(event: Element) -> Record:
    if unknown := "factuality" not in event.attrib and set(event.attrib) - {"id", "type"}:
        raise ValueError(f'The <event> {event.text!r} has {", ".join(sorted(unknown))} but no factuality="…". Add it.')
    label = event.get("factuality", "").strip().upper() or None
    check_labels(label, MENTION_LABELS, f"FACT label (on {event.text!r})")
    details = {"label": label, "type": event.get("type", "verb")}
    return details | ({"id": event.get("id")} if "id" in event.attrib else {})
