"""Text with its labels inline, as in assets/written/README.md."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..results.labels import ROLES, VERDICT_LABELS
from .records import Record, gold_lines

_LABELS = {"F": "F", "CF": "CF", "P": "PS+", "N": "PS-", "U": "Uu"}
_MARK = re.compile(r"\[([^\[\]|]+)\|([^\[\]]*)\]|<([^<>|]+)\|([^<>]*)>")
_HEAD = re.compile(r"(.+?)(\*?)(?:#(\d+))?(\*?)")
_EVENT = re.compile(r"@(?:-|(\d+)(\*?) (\S+)) (.+)")


def read_inline(path: Path, lang: str | None = None) -> Iterator[Record]:
    """Gold records: one a line, or one a document where the file has `==` lines.

    The language defaults to the first part of the file's name, as in `es-news.txt`.
    """
    lang = lang or path.stem.split("-")[0]
    document: Record | None = None
    for number, line in enumerate(gold_lines(path), 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        name = {"id": f"{path.stem}:{number}", "lang": lang}
        try:
            if line.startswith("=="):
                if document:
                    yield _finished(document)
                document = {**name, "text": "", "spans": [], "sentences": [], "events": [], "linked": True}
            elif document is None:
                yield {**name, **parse_line(line)}
            elif line.startswith("@"):
                _add_event(document, line)
            else:
                _add_sentence(document, line)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if document:
        yield _finished(document)


def _finished(document: Record) -> Record:
    """A document with verdicts and no marks says nothing of its mentions."""
    if document["events"] and not document["spans"]:
        del document["spans"], document["linked"]
    return document


def parse_line(line: str, offset: int = 0) -> Record:
    """The text and spans of one marked-up sentence that starts at `offset`."""
    text, position, marks = "", 0, []
    for match in _MARK.finditer(line):
        text += line[position : match.start()]
        head = _HEAD.fullmatch(match[1] or match[3])
        assert head is not None
        marks.append((len(text), head, match[2] or match[4] or "", bool(match[3])))
        text += head[1]
        position = match.end()
    text += line[position:]
    if "|" in text:
        raise ValueError(f"a mark is not closed, or stands inside another, in {text!r}")
    spans = []
    for start, head, tail, is_entity in marks:
        label, _, cues = tail.partition("|")
        if label not in _LABELS:
            raise ValueError(f"{label!r} is no label; use one of {', '.join(_LABELS)}")
        found = [_find_cue(text, cue.strip(), start) for cue in cues.split(";") if cue.strip()]
        span = {"start": offset + start, "end": offset + start + len(head[1]), "label": _LABELS[label]}
        if label != "F":
            span["cues"] = [[offset + left, offset + right] for left, right in found]
        extras = {"event": head[3], "main": bool(head[2] or head[4]), "entity": is_entity}
        spans.append(span | {key: value for key, value in extras.items() if value})
    return {"text": text, "spans": spans}


def _find_cue(text: str, cue: str, near: int) -> tuple[int, int]:
    """The occurrence of a cue nearest to its event; one before it wins a close call."""
    letter = "[A-Za-zÀ-ɏ]"
    before = f"(?<!{letter})" if re.match(letter, cue[0]) else ""
    after = f"(?!{letter})" if re.match(letter, cue[-1]) else ""
    places = [match.span() for match in re.finditer(before + re.escape(cue) + after, text, re.IGNORECASE)]
    if not places:
        raise ValueError(f"the cue {cue!r} is not in its sentence")
    return min(places, key=lambda place: near - place[0] if place[0] <= near else 3 * (place[0] - near))


def _add_sentence(document: Record, line: str) -> None:
    prefix, bar, rest = line.partition("|")
    roles = re.findall(r"[^\s\d>,]+", prefix)
    if not bar or not set(roles) <= set(ROLES):
        raise ValueError(f"a sentence starts with its roles ({', '.join(ROLES)}), if any, and a bar")
    if document["sentences"]:
        breaks = {"headline", "junk", "update", "old"} & {*roles, *document["sentences"][-1]["roles"]}
        ended = document["text"][-1] in '.!?"”»'
        document["text"] += " " if ended and not breaks else "\n"
    start = len(document["text"])
    sentence = parse_line(rest.strip(), start)
    if not sentence["text"]:
        raise ValueError("the sentence is empty")
    document["text"] += sentence["text"]
    document["spans"] += sentence["spans"]
    document["sentences"].append(
        {"start": start, "end": len(document["text"]), "roles": roles, "events": re.findall(r"\d+", prefix)}
    )


def _add_event(document: Record, line: str) -> None:
    match = _EVENT.fullmatch(line)
    if not match or (match[1] and match[3] not in VERDICT_LABELS):
        raise ValueError(f"expected '@NUMBER VERDICT description', with one of {', '.join(VERDICT_LABELS)}, or '@- …'")
    description = parse_line(match[4])
    event = {"description": description["text"], "spans": description["spans"]}
    if match[1]:
        event |= {"id": match[1], "verdict": match[3], "main": bool(match[2])}
    else:
        event["absent"] = True
    document["events"].append(event)
