"""The objects of a JSON array, one at a time."""

import json
import re
from collections.abc import Iterator
from itertools import count

from .articles import MAX_RECORD, MAX_TEXT, TOO_LONG, Fault
from .lines import DECODER, Row

_BETWEEN_ITEMS = re.compile(r"[\s\ufeff,\[\]]*")


def read_array(name: str, pieces: Iterator[str]) -> Iterator[Row | Fault]:
    """Objects that follow each other with no array around them are read too. Broken JSON ends the reading."""
    text, at, line, depth, more = "", 0, 1, 0, True
    for number in count(1):
        place = f"{name}, record {number}"
        while True:
            if more and len(text) - at <= MAX_RECORD:
                line += text.count("\n", 0, at)
                text, more = _filled(text[at:], pieces)
                at = 0
            gap = _BETWEEN_ITEMS.match(text, at)[0]  # type: ignore[index]
            if not gap:
                break
            at, depth = at + len(gap), depth + gap.count("[") - gap.count("]")
        if at == len(text):
            if depth > 0:
                yield Fault(place, "The array does not end. The file is cut short: copy it again.")
            return
        try:
            value, at = DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            cause = f"This is not JSON ({error})."
            if isinstance(error, json.JSONDecodeError):
                ran_out = error.msg.startswith("Unterminated") or error.pos - at >= MAX_RECORD
                detail = f"{error.msg}, line {line + error.lineno - 1}"
                cause = TOO_LONG if more and ran_out else f"This is not JSON, or it is cut short ({detail})."
            yield Fault(place, f"{cause} The rest of the file is left out.")
            return
        remedy = 'Write each article as in {"text": "It rained."}.'
        yield (place, value) if isinstance(value, dict) else Fault(place, f"This is not an object. {remedy}")


def _filled(text: str, pieces: Iterator[str]) -> tuple[str, bool]:
    """`text` and enough pieces to hold the longest record, and whether there may be more."""
    parts, size = [text], len(text)
    for piece in pieces:
        parts.append(piece)
        size += len(piece)
        if size > MAX_RECORD + MAX_TEXT:
            return "".join(parts), True
    return "".join(parts), False
