"""Reads XLSX files. openpyxl takes long to import, so that waits until one comes."""

import re
import warnings
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import IO, Any
from zipfile import ZipFile

from ..rules.problems import Problem, Refused, quote, refuse
from .grid import Grid, LineReader
from .limits import MAX_UNPACKED, MEGABYTE, TooLarge, check_games
from .reading import Reading

_ROWS_PER_REPORT = 2000
#: A formula whose value is an empty text is marked t="str".
_UNSAVED = re.compile(
    rb'<c r="([A-Z]{1,3})([0-9]{1,7})"(?![^<>]*t="str")[^<>]*>'
    rb"<f(?: [^<>]*)?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"
)
_CHUNK, _OVERLAP = 1 << 20, 1 << 14
_MOST_UNSAVED = 100_000


def read_workbook(data: bytes, reading: Reading) -> list[Grid]:
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return _grids(data, reading)
    except Refused:
        raise
    except Exception as error:
        # openpyxl has no error of its own: a damaged file fails wherever it happens to be looking.
        raise refuse("workbook_damaged") from error


def _check_archive(data: bytes) -> None:
    with ZipFile(BytesIO(data)) as archive:
        members = archive.infolist()
    # No member is ever unpacked beyond the size that it declares.
    if sum(member.file_size for member in members) > MAX_UNPACKED:
        raise TooLarge(Problem("unpacks_too_large", {"limit": MAX_UNPACKED // MEGABYTE}))
    names = [member.filename for member in members]
    if not any(name.startswith("xl/") and name.endswith(".xml") for name in names):
        other_spreadsheet = "content.xml" in names or "Index/Document.iwa" in names
        packed = any(name.lower().endswith((".json", ".csv", ".xlsx", ".bgsplay")) for name in names)
        raise refuse("other_spreadsheet" if other_spreadsheet else "unpack_first" if packed else "not_scores")
    check_games(sum(name.startswith("xl/worksheets/") and name.endswith(".xml") for name in names))


def _grids(data: bytes, reading: Reading) -> list[Grid]:
    from openpyxl import load_workbook

    file = BytesIO(data)
    book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets: list[Any] = list(book.worksheets)
    check_games(len(sheets))
    reader, grids = LineReader(), []

    def texts(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
        for number, row in enumerate(rows):
            if number % _ROWS_PER_REPORT == 0:
                reading.progress("reading", file.tell(), len(data))
            yield ["" if value is None else str(value) for value in row]

    for number, sheet in enumerate(sheets, 1):
        # Some programs write a wrong size, which would cut rows off.
        sheet.reset_dimensions()
        lines = reader.read(texts(sheet.iter_rows(values_only=True)))
        with sheet._get_source() as source:
            unsaved = _unsaved_formulas(source)
        grid = Grid(lines, number, quote(sheet.title), named=len(sheets) > 1, unsaved=unsaved)
        if lines and sheet.sheet_state != "visible":
            reading.note("hidden_sheet", grid.spot())
        elif lines:
            grids.append(grid)
    return grids


def _unsaved_formulas(source: IO[bytes]) -> frozenset[tuple[int, int]]:
    """openpyxl gives these as empty cells, and would have to parse the sheet again to tell them apart."""
    from openpyxl.utils import column_index_from_string

    found, text = set[tuple[int, int]](), b""
    while len(found) < _MOST_UNSAVED and (chunk := source.read(_CHUNK)):
        text = text[-_OVERLAP:] + chunk
        if b"<f" in text:
            found |= {(int(row), column_index_from_string(at.decode())) for at, row in _UNSAVED.findall(text)}
    return frozenset(found)
