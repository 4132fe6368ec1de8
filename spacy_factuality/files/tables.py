"""The rows of a CSV file, as spreadsheets and people save it."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from .articles import Fault, Fields, find_name, listed, plain_name
from .lines import Row

_SEPARATORS = ",;\t|"
#: The separator of a table of one column, whose commas belong to its text.
_NO_SEPARATOR = "\x1f"
_HEADER_LINES = 50
_SPACE_AFTER_LAST_QUOTE = re.compile(r'" +$')
_QUOTING = 'Put quotes around a cell that holds a separator or a line break, and write a quote inside it as "".'


def read_table(name: str, lines: Iterator[str], fields: Fields) -> Iterator[Row | Fault]:
    csv.field_size_limit(2**31 - 1)
    top = list(islice(lines, _HEADER_LINES))
    if not "".join(top).strip():
        return
    above, separator, header = _find_header(top, fields)
    width = max(number for number, column in enumerate(header, 1) if column)
    for number, cells in _split(enumerate(chain(top[above + 1 :], lines), above + 2), separator):
        place = f"{name}, line {number}"
        if cells is None:
            yield Fault(place, f"A quoted cell does not end where it should. {_QUOTING}")
        elif not "".join(cells).strip() or [cell.strip() for cell in cells] == header:
            continue
        elif len(cells) < width or "".join(cells[len(header) :]).strip():
            yield Fault(place, f"The header has {width} cells, and this row has {len(cells)}. {_QUOTING}")
        else:
            yield place, {column: cell.strip() for column, cell in zip(header, cells, strict=False) if column}


def _find_header(lines: list[str], fields: Fields) -> tuple[int, str, list[str]]:
    """The index, the separator and the cells of the first line that names the most of the wanted columns."""
    wanted = {plain_name(name) for name in [*fields.required, fields.id or "id"]}
    readings = [
        (number, separator, [cell.strip() for cell in cells])
        for number, line in enumerate(lines)
        for separator in _SEPARATORS
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
        if len(cells) > 1 or not any(other in line for other in _SEPARATORS)
    ]

    def fit(cells: list[str]) -> tuple[bool, int, bool]:
        names = {plain_name(cell) for cell in cells} - {""}
        return plain_name(fields.text) in names, len(wanted & names), len(names) > 1

    number, separator, header = max(readings, key=lambda reading: fit(reading[2]), default=(0, ",", []))
    for name in [*fields.required, fields.id or "id"]:
        if find_name(name, header) is None and name in fields.required:
            option = "--text-field" if name == fields.text else "--id-field" if name == fields.id else "--keep"
            raise ValueError(
                f"There is no column {name!r}. Line {number + 1} has {listed(filter(None, header))}. "
                f"Name one with {option}, or add a header row."
            )
    return number, separator if len(header) > 1 else _NO_SEPARATOR, header


def _split(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """The first line and the cells of each row, or None for broken quoting.

    The lines that a broken row swallowed are read again, so that a stray quote costs only its own row.
    """
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield _SPACE_AFTER_LAST_QUOTE.sub('"', line[1])

    while True:
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            cells = None
            again.extendleft(reversed(taken[1:]))
        yield taken[0][0], cells
        taken.clear()
