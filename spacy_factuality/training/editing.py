"""Cutting, joining, recasing and normalising gold records."""

from collections.abc import Callable, Iterator

from ..corpora.records import Record, evidence_of
from ..text.languages import blank
from ..text.layout import get_layout
from ..text.normalise import PlainText


def split_sentences(record: Record) -> Iterator[Record]:
    """A record for each sentence of a text, and for each of its marked-up descriptions."""
    layout = get_layout(blank(record["lang"]).make_doc(record["text"]))
    for start, end in layout.to_characters(layout.sentences).tolist():
        part = {"lang": record["lang"], "text": record["text"][start:end]}
        if "spans" in record:
            part["spans"] = [_moved(s, -start, end - start) for s in record["spans"] if start <= s["start"] < end]
        regions = record.get("unlabelled", [])
        part["unlabelled"] = regions is True or _moved_ranges(regions, -start, end - start)
        part["sentences"] = [
            {"start": 0, "end": end - start, "roles": sentence["roles"]}
            for sentence in record.get("sentences", [])
            if "roles" in sentence and sentence["start"] <= start < sentence["end"]
        ]
        yield part
    for event in record.get("events", []):
        if event.get("spans"):
            yield {"lang": record["lang"], "text": event["description"], "spans": event["spans"], "unlabelled": True}


def join(records: list[Record], *, shared_ids: bool = False) -> Record:
    """Texts one after another. Their events stay apart unless `shared_ids`, and none is the main one."""
    joined: Record = {"lang": records[0]["lang"], "text": "", "spans": [], "sentences": [], "events": []}
    for number, record in enumerate(records):
        joined["text"] += "\n\n" if number else ""
        shift, prefix = len(joined["text"]), "" if shared_ids else f"{number}:"
        joined["text"] += record["text"]
        for span in record.get("spans", []):
            named = {"event": prefix + span["event"]} if "event" in span else {}
            joined["spans"].append(_moved(span, shift, len(joined["text"])) | named)
        for sentence in record.get("sentences", []):
            named = {"events": [prefix + name for name in sentence["events"]]} if "events" in sentence else {}
            joined["sentences"].append(_moved(sentence, shift, len(joined["text"])) | named)
        for event in record.get("events", []):
            if "id" in event:
                joined["events"].append(event | {"id": prefix + event["id"], "main": False})
    joined["linked"] = all(record.get("linked") for record in records)
    if not any("spans" in record for record in records):
        del joined["spans"]
    return joined


def recase(record: Record, change: Callable[[str], str]) -> Record:
    """The record in another letter case, unless that would move its offsets."""
    text = change(record["text"])
    return record | {"text": text} if len(text) == len(record["text"]) else record


def in_plain_form(record: Record, plain: PlainText) -> Record:
    """The record on the plain form of its text. What marked only markup goes."""

    def ranges(bounds: list[list[int]]) -> list[list[int]]:
        return [[start, end] for start, end in plain.to_plain(bounds).tolist() if plain.text[start:end].strip()]

    def with_ranges(item: Record) -> Record:
        return item | {key: ranges(item[key]) for key in ("unlabelled", "cues") if isinstance(item.get(key), list)}

    moved = with_ranges(record) | {"text": plain.text}
    for key in {"spans", "sentences", "tokens"} & set(record):
        found = ((item, ranges([[item["start"], item["end"]]])) for item in record[key])
        moved[key] = [with_ranges(item) | {"start": own[0][0], "end": own[0][1]} for item, own in found if own]
    return moved | {"events": [e | {"evidence": ranges(evidence_of(record, e))} for e in record.get("events", [])]}


def _moved(item: Record, shift: int, limit: int) -> Record:
    moved = item | {"start": item["start"] + shift, "end": min(item["end"] + shift, limit)}
    return moved | {"cues": _moved_ranges(item["cues"], shift, limit)} if "cues" in item else moved


def _moved_ranges(ranges: list[list[int]], shift: int, limit: int) -> list[list[int]]:
    clipped = ([max(start + shift, 0), min(end + shift, limit)] for start, end in ranges)
    return [[start, end] for start, end in clipped if start < end]
