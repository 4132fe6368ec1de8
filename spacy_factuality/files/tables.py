"""The header and the rows of a table, as spreadsheets and people save it."""

import csv
from collections.abc import Iterator
from itertools import chain

from .articles import MAX_RECORD, Fault, Fields, find_name, listed, plain_name
from .lines import Row
from .quoting import QUOTING, Splitter

SEPARATORS = ",;\t|"
HEADER_LINES = 50
#: The separator of a table of one column, whose commas belong to its text.
_NO_SEPARATOR = "\x1f"
_HEADER_CHARACTERS = 1_000_000


def read_table(name: str, lines: Iterator[str], fields: Fields) -> Iterator[Row | Fault]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD))
    top: list[str] = []
    for line in lines:
        top.append(line)
        if len(top) == HEADER_LINES or len(line) > _HEADER_CHARACTERS:
            break
    if not any(line.strip() for line in top):
        return
    above, separator, header = _find_header(top, fields)
    check_header(header, fields, f"Line {above + 1}")
    width = max(number for number, column in enumerate(header, 1) if column)
    for number, cells in Splitter(chain(top[above + 1 :], lines), above + 2, separator, width):
        place = f"{name}, line {number}"
        if isinstance(cells, str):
            yield Fault(place, cells)
        elif is_filler(cells, header):
            continue
        elif len(cells) < width or "".join(cells[len(header) :]).strip():
            yield Fault(place, f"The header has {width} cells, and this row has {len(cells)}. {QUOTING}")
        else:
            yield place, {column: cell.strip() for column, cell in zip(header, cells, strict=False) if column}


def header_fit(cells: list[str], fields: Fields) -> tuple[bool, int, bool]:
    """The header is the first row with the highest fit. The first value says if it names the text."""
    names = {plain_name(cell) for cell in cells} - {""}
    return plain_name(fields.text) in names, len(names & set(map(plain_name, fields.wanted))), len(names) > 1


def check_header(header: list[str], fields: Fields, place: str) -> None:
    options = {fields.ask: "--ask-field", fields.id: "--id-field", fields.text: "--text-field"}
    for name in fields.wanted:
        if find_name(name, header) is None and name in fields.required:
            raise ValueError(
                f"There is no column {name!r}. {place} has {listed(filter(None, header))}. "
                f"Name one with {options.get(name, '--keep')}, or add a header row."
            )


def is_filler(cells: list[str], header: list[str]) -> bool:
    """Whether a row is empty, or the header again."""
    cells = [cell.strip() for cell in cells]
    return not any(cells) or cells == header


def _find_header(lines: list[str], fields: Fields) -> tuple[int, str, list[str]]:
    """The header's index, separator and cells."""
    readings = (
        (number, separator, [cell.strip() for cell in cells])
        for number, line in enumerate(lines)
        for separator in SEPARATORS
        for cells in csv.reader([line[:_HEADER_CHARACTERS]], delimiter=separator, skipinitialspace=True)
        if len(cells) > 1 or not any(other in line for other in SEPARATORS)
    )
    number, separator, header = max(readings, key=lambda reading: header_fit(reading[2], fields), default=(0, ",", []))
    return number, separator if len(header) > 1 else _NO_SEPARATOR, header
