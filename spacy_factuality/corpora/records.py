"""The gold record: one line of our JSON Lines, as docs/data.md describes it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from numbers import Real
from pathlib import Path
from typing import Any

from ..migrations import GOLD
from ..results.labels import MENTION_LABELS, ROLES, VERDICT_LABELS, fine_labels

Record = dict[str, Any]

_FIELDS = ("id", "lang", "text", "tokens", "spans", "unlabelled", "sentences", "events", "linked")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a file and a place in it before the message of any ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def gold_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path}, byte {error.start}: this is not UTF-8 text. Save the file as UTF-8.") from None


def as_set(value: str | list[str] | None) -> list[str]:
    """The labels that a gold value allows. Several are a list, or one string as in `CF|U`."""
    if not value:
        return []
    return value.split("|") if isinstance(value, str) else list(value)


def as_int(value: Any) -> int | None:
    """The value if it is a whole number. A table with gaps writes 16 as 16.0."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return int(value) if is_number and value % 1 == 0 else None


def allowed_row(value: str | list[str] | None) -> list[bool]:
    """Which of the five labels a gold value allows. None of them where it is unknown."""
    allowed = fine_labels(as_set(value))
    return [label in allowed for label in VERDICT_LABELS]


def bounds_of(items: list[Record]) -> list[list[int]]:
    return [[item["start"], item["end"]] for item in items]


def check_labels(value: Any, known: tuple[str, ...], what: str) -> None:
    labels = as_set(value) if value is None or isinstance(value, (str, list)) else [value]
    for label in labels:
        if label not in known:
            raise ValueError(f"{label!r} is not a {what}. Change it to one of {', '.join(known)}, or a list of them.")


def check_record(record: Any) -> Record:
    """The record without other tools' fields, or a ValueError that says what is wrong with it."""
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError('A record must be an object with a "text" string.')
    record = GOLD.upgraded({"version": 1} | record)
    clean: Record = {"version": GOLD.version}
    clean |= {key: record[key] for key in _FIELDS if record.get(key) is not None}
    text = record["text"]
    if not isinstance(clean.get("lang", ""), str):
        raise ValueError(f'"lang" must be a language code such as "en", not {clean["lang"]!r}.')
    for token in _objects(clean, "tokens"):
        _check_bounds(text, token, "token")
    _check_spans(text, _objects(clean, "spans"))
    if not isinstance(clean.get("unlabelled", False), bool):
        clean["unlabelled"] = _ranges(text, clean["unlabelled"], "unlabelled region")
    for sentence in _objects(clean, "sentences"):
        _check_bounds(text, sentence, "sentence")
        check_labels(sentence.get("roles"), ROLES, "sentence role")
    events = _objects(clean, "events")
    if record.get("verdict") is not None:
        events = clean["events"] = [{"verdict": record["verdict"], "main": True}, *events]
    for name in [*(span.get("event") for span in clean.get("spans", [])), *(event.get("id") for event in events)]:
        if isinstance(name, (list, dict)):
            raise ValueError(f"An event's id must be a string or a number, not {name!r}.")
    named = {span.get("event") for span in clean.get("spans", [])} - {None}
    for event in events:
        check_labels(event.get("verdict"), VERDICT_LABELS, "verdict")
        description = event.get("description")
        if description is not None and not (isinstance(description, str) and description.strip()):
            raise ValueError(f'An event\'s "description" must be some text, not {description!r}.')
        if not (description or event.get("main") or event.get("id") in named):
            raise ValueError('An event needs a "description", "main": true, or an "id" that a span gives as "event".')
        _check_spans(description or "", _objects(event, "spans"))
    return clean


def evidence_of(record: Record, event: Record) -> list[list[int]]:
    """An event's evidence as ranges. It may be given as ranges, or as quotes."""
    given, text, ranges = event.get("evidence"), record["text"], []
    for item in given if isinstance(given, list) else [given]:
        if isinstance(item, str) and item.strip() and item in text:
            ranges.append([text.index(item), text.index(item) + len(item)])
        elif isinstance(item, list | tuple):
            with suppress(ValueError):
                ranges.append(_range(text, item, "evidence"))
    if isinstance(given, list | str) and len(ranges) < (len(given) if isinstance(given, list) else bool(given)):
        warnings.warn(f"Some evidence is no quote or range of its text, and is not used: {given!r:.80}", stacklevel=2)
    return ranges


def _objects(record: Record, key: str) -> list[Record]:
    items = record.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f'"{key}" must be a list of objects.')
    return items


def _check_spans(text: str, spans: list[Record]) -> None:
    for span in spans:
        _check_bounds(text, span, "span")
        if not text[span["start"] : span["end"]].strip():
            raise ValueError(f"The span at {span['start']}-{span['end']} holds only whitespace.")
        check_labels(span.get("label"), MENTION_LABELS + VERDICT_LABELS, "mention label")
        if "cues" in span:
            span["cues"] = _ranges(text, span["cues"], "cue")


def _check_bounds(text: str, item: Record, what: str) -> None:
    item["start"], item["end"] = _range(text, [item.get("start"), item.get("end")], what)


def _ranges(text: str, ranges: Any, what: str) -> list[list[int]]:
    return [_range(text, bounds, what) for bounds in (ranges if isinstance(ranges, list) else [ranges])]


def _range(text: str, bounds: Any, what: str) -> list[int]:
    start, end = map(as_int, bounds) if isinstance(bounds, (list, tuple)) and len(bounds) == 2 else (None, None)
    if start is None or end is None or not 0 <= start < end <= len(text):
        raise ValueError(
            f"The {what} at {bounds!r} needs a start and an end, as whole numbers of characters with "
            f"0 <= start < end <= {len(text)}, the length of its text."
        )
    return [start, end]
