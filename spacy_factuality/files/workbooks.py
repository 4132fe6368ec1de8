"""The rows of an Excel workbook, with each cell as a CSV file would hold it."""

import re
import warnings
from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile
from zlib import error as ZlibError

from .articles import Fault, Fields, as_cell, plain_name
from .extra import needs_extra
from .lines import Row
from .tables import HEADER_LINES, check_header, header_fit, is_filler

#: How a workbook spells a control character.
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")


class _Table(NamedTuple):
    sheet: Any
    #: The header's row, from 1.
    number: int
    header: list[str]

    @property
    def names(self) -> set[str]:
        return set(map(plain_name, self.header)) - {""}


def read_workbook(path: Path, fields: Fields, warn: Callable[[str], None]) -> Iterator[Row | Fault]:
    with needs_extra("a workbook"):
        from openpyxl import load_workbook

    # openpyxl warns of the styles and extensions that it would lose in saving.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    try:
        with path.open("rb") as file:
            sheets = load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
            for table in _tables(sheets, fields, warn):
                yield from _read_sheet(f"{path}, sheet {table.sheet.title!r}", table, fields)
    except (BadZipFile, ZlibError, KeyError, SyntaxError):
        raise ValueError("This is not an .xlsx workbook, or it is damaged or has a password. Save it again.") from None


def _tables(sheets: list[Any], fields: Fields, warn: Callable[[str], None]) -> Iterator[_Table]:
    """The visible sheet whose header fits best, and those like it. A sheet of notes may have a cell "text" too."""
    tables = []
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
        top = [_Table(sheet, number, cells) for number, cells in islice(_rows(sheet), HEADER_LINES) if any(cells)]
        if top and sheet.sheet_state == "visible":
            tables.append(max(top, key=lambda table: header_fit(table.header, fields)))
        elif top:
            warn(f"Passed over the hidden sheet {sheet.title!r}.")
    if not tables:
        return
    best = max(tables, key=lambda table: (header_fit(table.header, fields), len(table.names), -table.number))
    for table in tables:
        alike = len(table.names & best.names) >= min(2, len(table.names))
        if table is best or alike and plain_name(fields.text) in table.names:
            yield table
        else:
            warn(f"Passed over the sheet {table.sheet.title!r}, which lacks the columns of {best.sheet.title!r}.")


def _read_sheet(name: str, table: _Table, fields: Fields) -> Iterator[Row | Fault]:
    header = table.header
    try:
        check_header(header, fields, f"Row {table.number}")
    except ValueError as error:
        yield Fault(name, str(error))
        return
    for number, cells in islice(_rows(table.sheet), table.number, None):
        cells = (cells + [""] * len(header))[: len(header)]
        if not is_filler(cells, header):
            yield f"{name}, row {number}", {column: cell for column, cell in zip(header, cells, strict=True) if column}


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    return enumerate(([_text(cell) for cell in row] for row in sheet.iter_rows()), 1)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)).strip()
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return as_cell(value)
