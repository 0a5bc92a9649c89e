"""Files of text: their encoding, and the cells of CSV and its relatives."""

import csv
import re
from collections.abc import Iterator

from ..exporting.tables import FORMULA
from ..rules.problems import N_, Refused, refuse
from .findings import Location
from .grid import Grid, LineReader
from .limits import MAX_ROW_LENGTH, not_scores, too_much_text
from .options import ENCODINGS
from .sheets.cells import is_figure

#: The encodings that are guessed. With more of them, Windows-1252 is too often taken for another.
_GUESSED = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac_roman", "cp850", "cp1251", "cp932"),
)
#: Excel's "sep=;" line, or the heading of our own export, whose names and notes may hold any separator.
_STATED_SEPARATOR = re.compile(r'(?i)"?sep=([\t;,|])"?[,;\t ]*(?=[\r\n])|(?=Game([,;\t])Date\2Step\2)')
#: In "15|3" a bar stands before a phase. It can be the separator only where it also stands before a name.
_BAR_BEFORE_NAME = re.compile(r'\|[ "]*[^\W\d]+\b(?![. ]*\d)')
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n)?")
_SAMPLE = 8000


def decode(data: bytes, wanted: str | None = None) -> tuple[str, str]:
    """Return the text and its encoding, which is guessed unless one is `wanted`. Raises `Refused`."""
    if not (encoding := wanted):
        import chardet

        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_GUESSED, compat_names=False)
        if not (encoding := found["encoding"]):
            raise not_scores()
        encoding = encoding.replace("mac-", "mac_")
    try:
        return data.decode(encoding).lstrip("\ufeff"), encoding
    except UnicodeError:
        raise refuse(
            "wrong_encoding",
            N_("This file cannot be read as %(encoding)s."),
            encoding=ENCODINGS.get(encoding, encoding.upper()),
        ) from None


def read_delimited(text: str) -> Grid:
    """Return the text's cells. Raises `Refused` if they cannot be told apart, or pass a limit."""
    if stated := _STATED_SEPARATOR.match(text):
        separator, text = stated[1] or stated[2], text[stated.end() :]
    else:
        separator = _guess_separator(text[:_SAMPLE])
    rows = _rows(text, separator) if separator else _spaced_rows(text)
    lines = LineReader().read([_unescaped(c.strip()) if "'" in c else c for c in row] for row in rows)
    return Grid(lines, delimited=True)


def _unescaped(cell: str) -> str:
    """Return the cell without the apostrophe that an export puts before what looks like a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _guess_separator(sample: str) -> str:
    """Return the separator that gives the most whole cells: numbers, or texts without another separator."""
    candidates = "\t;,|" if _BAR_BEFORE_NAME.search(sample) else "\t;,"

    def whole_cells(separator: str) -> int:
        rows = csv.reader(sample.splitlines(), delimiter=separator or " ", skipinitialspace=True)
        cells = [cell.strip() for row in rows if len(row) > 1 for cell in row]
        # Any sentence has spaces, so only numbers speak for them.
        return sum(is_figure(cell) or (separator > "" and set(cell).isdisjoint(candidates)) for cell in cells)

    return max([*candidates, ""], key=whole_cells)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    number = length = 0

    def lines() -> Iterator[str]:
        # Quoted line breaks let one row run over any number of lines.
        nonlocal length
        for line in _lines(text):
            length += len(line)
            if length > MAX_ROW_LENGTH:
                raise too_much_text()
            yield line

    rows = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(rows, 1):
            length = 0
            # A quotation mark that never closes swallows the rows below it.
            if rows.line_num > number and any(_holds_rows(cell, separator) for cell in row):
                raise _open_quote(number)
            yield row
    except csv.Error:
        raise (_open_quote(number + 1) if '"' in text else not_scores()) from None


def _open_quote(row: int) -> Refused:
    return refuse("open_quote", N_("A quotation mark opens here and never closes."), at=Location(row))


def _lines(text: str) -> Iterator[str]:
    # A StringIO would copy the text, at four bytes for each character.
    for line in _LINE.finditer(text):
        if len(line[1]) > MAX_ROW_LENGTH:
            raise too_much_text()
        yield line[1] + "\n"


def _holds_rows(cell: str, separator: str) -> bool:
    return bool(re.search(rf"\n[^\n]{{0,50}}[0-9] ?{re.escape(separator)} ?[-0-9]", cell))


def _spaced_rows(text: str) -> Iterator[list[str]]:
    """Yield rows split at spaces. Raises `Refused` at an uneven one, whose points may have moved."""
    width = 0
    for number, line in enumerate(_lines(text), 1):
        cells = line.split()
        if sum(cell.isdigit() for cell in cells) > len(cells) / 2:
            if width not in (0, len(cells)):
                raise refuse(
                    "uneven_row",
                    N_(
                        "This row has a different number of cells from the others, and with only spaces"
                        " between them it is not clear whose they are. Separate them with commas or tabs."
                    ),
                    at=Location(number),
                )
            width = len(cells)
        yield cells
