"""A plain text, and the signs that a file is something else."""

import csv
import re
from itertools import islice
from pathlib import Path

from .articles import MAX_TEXT, plain_name
from .lines import read_lines
from .tables import SEPARATORS

_JSON = re.compile(r'[\s\[]*+\{\s*+"[^"\n]*+"\s*+:')
_PAGE = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html)\b", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"(?![\d ]*\d\b)(?=.*\w)[^!?]{0,40}(?<!\.)|")
_KEY = re.compile(r"[\w:/-]{0,40}\d")
#: How much of a text is searched for a table, and how many rows may be a title, or are compared with the header.
_CHARACTERS, _ROWS = 100_000, 6


def read_text(path: Path, encoding: str, *, stated: bool) -> str:
    """`stated`: the user has said that this is plain text."""
    lines, size = [], 0
    for line in read_lines(path, encoding, MAX_TEXT + 1):
        lines.append(line)
        if (size := size + len(line)) > MAX_TEXT:
            break
    text = "".join(lines)
    if not stated and (other := _other_format(text[:_CHARACTERS])):
        raise ValueError(
            f"This looks like {other[0]}, not an article. Add --input-format {other[1]}, or --input-format text to "
            "read it as it is."
        )
    if size > MAX_TEXT:
        raise ValueError(f"The text has over {MAX_TEXT:,} characters, which is the limit. Split it.")
    return text


def _other_format(text: str) -> tuple[str, str] | None:
    if _JSON.match(text):
        return "JSON", "jsonl"
    if _PAGE.match(text):
        return "a web page", "html"
    lines = text.lstrip("\ufeff\n").split("\n")
    if lines[0] in ("text", '"text"') or any(_is_table(lines, separator) for separator in SEPARATORS):
        return "a table", "csv"
    return None


def _is_table(lines: list[str], separator: str) -> bool:
    """Whether most rows have as many cells as a header near the top, or, with no header, all start with a key."""
    rows = list(islice((row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()), 2 * _ROWS))

    def is_tight(cells: list[str]) -> bool:  # In prose, a space follows a comma.
        return sum(map(bool, cells)) > 1 and not any(cell.startswith(" ") for cell in cells)

    for number, cells in enumerate(rows[:_ROWS], 1):
        below = rows[number : number + _ROWS]
        names_text = len(cells) > 1 and "text" in map(plain_name, cells)
        is_header = (names_text or is_tight(cells)) and all(map(_COLUMN_NAME.fullmatch, cells))
        if is_header and 2 * sum(len(row) == len(cells) for row in below) > len(below):
            return True
    return len(rows) > 1 and all(len(row) == len(rows[0]) and is_tight(row) and _KEY.fullmatch(row[0]) for row in rows)
