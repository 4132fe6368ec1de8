"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

_FORMULA = re.compile(r"[\t\r]|[\s\0]*[-+=@－＋＝＠]")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    lines = io.StringIO()
    csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC).writerows([_cell(value) for value in row] for row in rows)
    return lines.getvalue()


def kept_columns(names: Iterable[str], own: Iterable[str]) -> list[str]:
    """Headings for the fields that are carried through, apart from our own."""
    taken = set(own)
    return [f"input_{name}" if name.casefold() in taken else name for name in names]


def as_text(value: Any) -> str:
    """A kept field, which may be any JSON value."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _cell(value: Any) -> Any:
    if isinstance(value, (int, float)):
        return value
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
