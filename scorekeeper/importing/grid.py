"""A worksheet or a CSV file as lines of text, whichever it came from."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from ..exporting import document
from ..rules.problems import N_, refuse
from .findings import Location, strip_invisible
from .limits import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_EXPORT_CELLS,
    MAX_EXPORT_ROWS,
    MAX_ROW_LENGTH,
    MAX_ROWS,
    MAX_SHEET_CELLS,
    MAX_SHEET_ROWS,
    too_much_text,
)

#: How far down the heading of an export may stand.
HEADING_LINES = 10

_RULE = re.compile(r"[-=_:+ ]{3,}|```\w*|")


class Line(NamedTuple):
    #: As the spreadsheet counts.
    number: int
    cells: Sequence[str]
    #: How many cells it was written with, empty ones at the end included.
    width: int = 0

    def get(self, position: int | None) -> str:
        return self.cells[position] if position is not None and position < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Grid:
    #: Only those with something in them.
    lines: Sequence[Line]
    number: int = 1
    title: str = ""
    #: Whether there are other worksheets, so that messages must name this one.
    named: bool = False
    #: The lines are the file's columns.
    turned: bool = False
    #: How many of the file's cells come before the first of each line.
    offset: int = 0
    #: Its cells are placed only by counting separators, so that a lost one moves the rest.
    delimited: bool = False
    #: The row and column of each formula that was saved without its value.
    unsaved: frozenset[tuple[int, int]] = frozenset()

    @property
    def width(self) -> int:
        return max((len(line.cells) for line in self.lines), default=0)

    def at(self, line: int = 0, position: int | None = None) -> Location:
        """Return the place of the line with this number, of this position in all lines, or of that cell."""
        if line and position is None and self.offset:
            # The row alone is also that of the game to the left.
            position = 0
        across = 0 if position is None else position + self.offset + 1
        row, column = (across, line) if self.turned else (line, across)
        return Location(row, column, self.number, self.title if self.named else "")

    def between(self, start: int, stop: int | None) -> Self:
        """Return the part that has only these positions of each line."""
        parts = (Line(line.number, line.cells[start:stop]) for line in self.lines)
        lines = [line for line in parts if any(line.cells)]
        return replace(self, lines=lines, offset=self.offset + start, delimited=False)

    def turn(self) -> Self | None:
        """Return the grid with its columns as lines, or None if that would be too many cells."""
        if self.lines[-1].number * self.width > MAX_SHEET_CELLS:
            return None
        columns = [[""] * self.lines[-1].number for _ in range(self.width)]
        for line in self.lines:
            for column, cell in zip(columns, line.cells, strict=False):
                column[line.number - 1] = cell
        lines = [Line(number, cells) for number, cells in enumerate(columns, 1) if any(cells)]
        return replace(self, lines=lines, turned=True, delimited=False)


class Worksheet(NamedTuple):
    title: str
    rows: Iterable[Sequence[str]]
    hidden: bool
    #: The row and column of each formula that was saved without its value.
    unsaved: frozenset[tuple[int, int]] = frozenset()


class LineReader:
    """Cleans rows into lines, and holds all the grids of one file to the limits together."""

    def __init__(self) -> None:
        self._max_rows, self._max_cells = MAX_SHEET_ROWS, MAX_SHEET_CELLS
        self._rows = self._cells = self._written_cells = self._characters = 0

    def read(self, rows: Iterable[Sequence[str]]) -> list[Line]:
        """Return the rows that have something in them. Raises `Refused` as soon as a limit is passed."""
        lines = list[Line]()
        for number, row in enumerate(rows, 1):
            self._written_cells += len(row) + 1
            if number > MAX_ROWS or len(row) > MAX_COLUMNS or self._written_cells > MAX_CELLS:
                raise refuse(
                    "too_many_cells",
                    N_("A file may have at most %(rows)s rows, %(columns)s columns and %(cells)s cells."),
                    rows=MAX_ROWS,
                    columns=MAX_COLUMNS,
                    cells=MAX_CELLS,
                )
            if not any(row):
                continue
            # In a workbook, every cell may name the same long text.
            length = sum(map(len, row))
            self._characters += length
            if length > MAX_ROW_LENGTH or self._characters > document.MAX_FILE:
                raise too_much_text()
            cells = [cell and _clean(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if len(lines) < HEADING_LINES and is_export_heading(cells):
                self._max_rows, self._max_cells = MAX_EXPORT_ROWS, MAX_EXPORT_CELLS
            self._rows += 1
            self._cells += len(cells)
            if self._rows > self._max_rows or self._cells > self._max_cells:
                raise refuse(
                    "sheet_too_large",
                    N_(
                        "This has more than %(rows)s filled rows or %(cells)s cells. Split it, and import"
                        " each part."
                    ),
                    rows=self._max_rows,
                    cells=self._max_cells,
                )
            if not all(map(_RULE.fullmatch, cells)):
                lines.append(Line(number, cells, len(row)))
        return lines


def is_export_heading(cells: Iterable[str]) -> bool:
    """Return whether these cells head the long table of our own CSV and XLSX files."""
    return set(map(str.lower, cells)) >= {"game", "step", "event", "player", "points", "details"}


@lru_cache(maxsize=4096)
def _clean(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", strip_invisible(cell)).split())
