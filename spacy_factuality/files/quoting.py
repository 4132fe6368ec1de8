"""Splits a CSV file into rows, and says how far the harm of a stray quote or a cut reaches."""

import csv
import re
from collections.abc import Iterator

from .articles import MAX_RECORD, TOO_LONG

QUOTING = 'Put quotes around a cell that holds a separator or a line break, and write a quote inside it as "".'
_STRAY = f"A quoted cell does not end where it should: there is a stray quote. {QUOTING}"
_CUT = "A quoted cell does not end: the file is cut short, or the cell starts with a stray quote."
#: A row's first line, and its cells or the cause for which it has none.
Split = tuple[int, list[str] | str]


class Splitter:
    """The lines after a broken quote may be rows, or the paragraphs of its cell. They are read as rows only where
    they are built like rows, and are otherwise reported with it. No line is parsed more than twice.
    """

    def __init__(self, lines: Iterator[str], first: int, separator: str, width: int) -> None:
        self._lines, self._separator, self._width = lines, separator, width
        #: The number of the next line, and that line if it was put back.
        self._number, self._again = first, ""
        #: The lines of the current row, their length and quotes, and whether the file ended in it.
        self._taken: list[str] = []
        self._size, self._quotes, self._ended = 0, 0, False
        mark = re.escape(separator)
        # In prose a space follows a comma, or it groups digits.
        prose = "" if separator == "\t" else r"(?! )(?!(?<=\d,)\d{3}\b)" if width == 2 else "(?! )"
        self._cell_end = re.compile(mark + prose)
        self._opens_quoted_cell = re.compile(rf'(?:(?:"[^"]*+"|[^"{mark}]*+){mark})++"[^\s{mark}]')

    def __iter__(self) -> Iterator[Split]:
        while True:
            first, self._taken, self._size, self._quotes = self._number, [], 0, 0
            reader = csv.reader(iter(self._feed, ""), delimiter=self._separator, skipinitialspace=True, strict=True)
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                yield from self._broken(first)
            else:
                # Two stray quotes make one valid cell of all the rows between them.
                merged = len(self._taken) > 1 and self._are_rows(self._taken)
                yield from self._broken(first) if merged else [(first, cells)]

    def _next(self) -> str:
        line, self._again = self._again or next(self._lines, ""), ""
        self._number += line.endswith("\n")
        return line

    def _put_back(self, line: str) -> None:
        self._again = line
        self._number -= line.endswith("\n")

    def _feed(self) -> str:
        line = self._next()
        self._ended = not line
        if line:
            self._taken.append(line)
            self._size += len(line)
            self._quotes += line.count('"')
        if self._size > MAX_RECORD:
            raise csv.Error
        # Spaces may follow the quote that closes a row's last cell.
        return trimmed + "\n" if self._quotes % 2 == 0 and (trimmed := line.rstrip(" \n")).endswith('"') else line

    def _broken(self, first: int) -> Iterator[Split]:
        lines, too_long = self._taken, self._size > MAX_RECORD
        if len(lines) == 1 and not (self._ended or too_long):
            if self._quotes % 2 == 0 or self._literal(lines[0]):
                yield first, self._literal(lines[0]) or _STRAY
                return
            if line := self._next():
                lines.append(line)
        are_rows = len(lines) > 1 and len(lines[-1]) <= MAX_RECORD and self._are_rows(lines)
        cause = _STRAY
        if are_rows or len(lines) > 1 and not (self._ended or too_long) and self._opens_quoted_cell.match(lines[-1]):
            self._put_back(lines.pop())
            if are_rows or len(lines) == 1 or self._are_rows(lines):
                yield first, self._literal(lines[0]) or _STRAY
                yield from enumerate(csv.reader(lines[1:], delimiter=self._separator), first + 1)
                return
            line = lines[-1]
        elif too_long:
            cause, line, quotes = TOO_LONG, lines[-1], self._quotes
            while (quotes % 2 or not line.endswith("\n")) and (following := self._next()):
                line, quotes = following, quotes + following.count('"')
        else:
            cause, line = _CUT if self._ended else _STRAY, lines[-1]
            while (following := self._next()) and not self._opens_quoted_cell.match(following):
                line = following
            self._put_back(following)
        last = self._number - line.endswith("\n")
        yield first, cause + (f" Lines {first} to {last} are left out." if last > first else "")

    def _literal(self, line: str) -> list[str] | None:
        """Many programs write tab-separated values with no quoting, and a quote in them is text."""
        cells = line.split("\t") if self._separator == "\t" else []
        return cells if len(cells) == self._width else None

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether, but for quotes, each line has a row's cells, and some column, such as the id, is alike in all."""
        rows = []
        for line in filter(str.strip, lines):
            cells = self._cell_end.split(line.replace('"', "").rstrip("\n"))
            if not 1 < self._width <= len(cells) or any(cells[self._width :]):
                return False
            rows.append([_shape(cell) for cell in cells[: self._width]])
        return len(rows) > 1 and any(len(set(column)) == 1 and column[0] for column in zip(*rows, strict=True))


def _shape(cell: str) -> str:
    """Empty for a blank cell and for prose."""
    words = cell.split(maxsplit=3)
    if not words or len(words) > 3:
        return ""
    return f"{len(words)} {'numbers' if any(map(str.isdigit, cell)) else 'words'}"
