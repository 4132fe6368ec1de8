"""The lines of a text file or of standard input, and the objects of JSON Lines."""

import json
import sys
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from .articles import Fault

STDIN = Path("-")
#: A record's place and its named values.
Row = tuple[str, dict[str, Any]]


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Every kind of line end becomes "\\n". A byte that does not decode becomes a lone surrogate."""
    remedy = f"This is not {encoding} text. Name its encoding, as in --encoding utf-16, or save it as UTF-8."
    with TextIOWrapper(sys.stdin.buffer if path == STDIN else path.open("rb"), encoding, "surrogateescape") as file:
        try:
            for number, line in enumerate(file):
                if number == 0 and "\0" in line:
                    raise ValueError(remedy)
                yield line.removeprefix("\ufeff")
        except UnicodeError:
            raise ValueError(remedy) from None


def read_objects(name: str, lines: Iterable[str]) -> Iterator[Row | Fault]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place, remedy = f"{name}, line {number}", "Write one whole JSON object on each line."
        try:
            value = json.loads(line, parse_constant=lambda _: None)  # pandas writes a missing value as NaN.
        except (ValueError, RecursionError) as error:
            detail = f"{error.msg}, column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
            yield Fault(place, f"This is not JSON ({detail}). {remedy}")
        else:
            yield (place, value) if isinstance(value, dict) else Fault(place, f"This is not an object. {remedy}")
