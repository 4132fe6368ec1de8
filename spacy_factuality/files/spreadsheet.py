"""CSV that is safe to open in a spreadsheet, and to print."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

from ..console import spelt_out

#: What an Excel cell holds, in UTF-16 units. The rest would spill into new rows, past the guard against formulas.
_CELL_LIMIT = 32_767
_CUT_LENGTH = 32_000
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@－＋＝＠]")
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
    whole = as_text(value)
    text = spelt_out(whole)
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = f"'{text}"
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _CELL_LIMIT:
        return text
    return f"{units[: 2 * _CUT_LENGTH].decode('utf-16-le', 'ignore')}… [cut from {len(whole):,} characters]"
