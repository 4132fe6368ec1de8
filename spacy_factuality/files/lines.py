"""The lines of a text file or of standard input, and the objects of JSON Lines."""

import gzip
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from .articles import TOO_LONG, Fault

STDIN = Path("-")
#: A record's place and its named values.
Row = tuple[str, dict[str, Any]]
DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes a missing value as NaN.
#: How files that are no text begin, when read as UTF-8.
_NOT_TEXT = {
    "\x1f\udc8b": "This is gzip data. Unpack it, or give it as a file whose name ends in .gz.",
    "PK\x03\x04": "This is a workbook or a zip archive. Give it as an .xlsx file, or unpack it.",
    "PAR1\x15": "This is Parquet. Give it as a .parquet file.",
    "%PDF-": "This is a PDF. Save its text as UTF-8.",
}


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """A binary stream, unpacked if the name ends in .gz."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with sys.stdin.buffer if path == STDIN else opener(path, "rb") as file:
            yield file
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"This is not gzip data, or it is cut short ({error}). Copy or pack it again.") from None


def read_lines(path: Path, encoding: str = "utf-8", limit: int = -1) -> Iterator[str]:
    """Every kind of line end becomes "\\n". A byte that does not decode becomes a lone surrogate.

    A line of over `limit` characters comes in pieces of that length.
    """
    remedy = f"This is not {encoding} text. Name its encoding, as in --encoding utf-16, or save it as UTF-8."
    with open_bytes(path) as stream, TextIOWrapper(stream, encoding, "surrogateescape") as file:
        try:
            line = file.readline(limit)
            for start, cause in _NOT_TEXT.items():
                if line.startswith(start):
                    raise ValueError(cause)
            if "\0" in line:
                raise UnicodeError
            while line:
                yield line if len(line) == limit else line.removeprefix("\ufeff")
                line = file.readline(limit)
        except UnicodeError:
            raise UnicodeError(remedy) from None


def read_objects(name: str, lines: Iterable[str], limit: int = -1) -> Iterator[Row | Fault]:
    """`limit` is the one that `lines` were read with."""
    lines = iter(lines)
    for number, line in enumerate(lines, 1):
        place, remedy = f"{name}, line {number}", "Write one whole JSON object on each line."
        if len(line) == limit:
            while not line.endswith("\n"):
                line = next(lines, "\n")
            yield Fault(place, TOO_LONG)
        elif line.strip():
            try:
                value = DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                detail = f"{error.msg}, column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
                yield Fault(place, f"This is not JSON ({detail}). {remedy}")
            else:
                yield (place, value) if isinstance(value, dict) else Fault(place, f"This is not an object. {remedy}")
