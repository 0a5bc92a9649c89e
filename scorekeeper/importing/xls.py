"""Reads XLS workbooks, of Excel 95 to 2003. xlrd trusts a file, so it sees only what has been checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO
from struct import Struct, iter_unpack, unpack_from
from typing import Any

import xlrd
from xlrd import biffh
from xlrd.book import unpack_SST_table

from ..exporting.document import MEGABYTE
from ..rules.problems import N_, Refused, refuse
from .grid import Worksheet
from .limits import check_parts, check_reach, damaged, locked, not_scores

MAX_XLS_RECORDS = 300_000
#: Shared texts and formats.
MAX_XLS_LOADED = MEGABYTE

_ENTRY, _SMALL_SECTOR, _SMALLEST_LARGE_STREAM = 128, 64, 4096
_STREAM = 2
_CELLS = {
    *(biffh.XL_NUMBER, biffh.XL_RK, biffh.XL_MULRK, biffh.XL_BOOLERR),
    *(biffh.XL_LABEL, biffh.XL_LABELSST, biffh.XL_RSTRING, biffh.XL_FORMULA),
}
#: What costs time for each of its bytes.
_LOADED = {biffh.XL_SST, biffh.XL_FORMAT, biffh.XL_XF, biffh.XL_RSTRING}
#: Others can cost xlrd without limit: it works out named formulas, and lists each cell under a hyperlink.
_NEEDED = {
    *_CELLS,
    *_LOADED,
    *(biffh.XL_BOF, biffh.XL_EOF, biffh.XL_BOUNDSHEET, biffh.XL_CODEPAGE, biffh.XL_DATEMODE),
    *(biffh.XL_STRING, biffh.XL_CONTINUE, biffh.XL_SHRFMLA, biffh.XL_ARRAY, biffh.XL_TABLEOP),
}
_UNKNOWN = b"\xff\xff"
_PAIR = Struct("<HH")


def read_xls(data: bytes) -> list[Worksheet]:
    records = _checked_records(_workbook_stream(data))
    # xlrd prints its warnings, by default to standard output.
    book = xlrd.open_workbook(file_contents=records, ragged_rows=True, logfile=StringIO())
    return [Worksheet(sheet.name, _rows(sheet, book), bool(sheet.visibility)) for sheet in book.sheets()]


def _rows(sheet: xlrd.sheet.Sheet, book: xlrd.Book) -> Iterator[list[str]]:
    for row in range(sheet.nrows):
        cells = zip(sheet.row_types(row), sheet.row_values(row), strict=True)
        yield [value if isinstance(value, str) else _text(kind, value, book) for kind, value in cells]


def _text(kind: int, number: float, book: xlrd.Book) -> str:
    """Return what XLSX gives for the same cell."""
    if kind == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(int(number), "#N/A")
    if kind == xlrd.XL_CELL_BOOLEAN:
        return str(bool(number))
    if kind == xlrd.XL_CELL_DATE:
        with suppress(OverflowError, ValueError):
            moment = xlrd.xldate_as_datetime(number, book.datemode)
            return str(moment.time() if 0 <= number < 1 else moment)
    return str(number).removesuffix(".0")


def _workbook_stream(data: bytes) -> bytes:
    """Return the workbook's records, out of their compound file. A damaged one raises whatever it meets.

    The libraries for this follow chains of sectors that run in circles until memory is full.
    """
    size = {9: 512, 12: 4096}[data[30]]
    body = data[size:]
    table = _allocation_table(data, body, size)
    first_entry, first_of_small_table = unpack_from("<i8xi", data, 48)
    directory = _chain(body, size, table, first_entry)
    entries = [directory[at : at + _ENTRY] for at in range(0, len(directory), _ENTRY)]
    # The first of a name, since embedded documents come later and may have a workbook too.
    streams = {_name(entry): entry for entry in reversed(entries) if entry[66] == _STREAM}
    entry = streams.get("workbook") or streams.get("book")
    if entry is None:
        # XLSX with a password comes in this container, and so do the old files of Word.
        raise locked() if "encryptedpackage" in streams else not_scores()
    first, length = unpack_from("<iI", entry, 116)
    if length < _SMALLEST_LARGE_STREAM:
        small_body = _chain(body, size, table, unpack_from("<i", entries[0], 116)[0])
        needed = len(small_body) // _SMALL_SECTOR + 1
        small_table = _numbers(_chain(body, size, table, first_of_small_table)[: 4 * needed])
        return _chain(small_body, _SMALL_SECTOR, small_table, first)[:length]
    return _chain(body, size, table, first)[:length]


def _allocation_table(data: bytes, body: bytes, size: int) -> list[int]:
    """Return, for each sector, the one that follows it."""
    needed = len(body) // size // (size // 4) + 1
    sectors, (more,) = _numbers(data[76:512]), unpack_from("<i", data, 68)
    while more >= 0 and len(sectors) < needed:
        *listed, more = _numbers(body[more * size : (more + 1) * size])
        sectors += listed
    return _numbers(b"".join(body[at * size : (at + 1) * size] for at in sectors[:needed] if at >= 0))


def _chain(body: bytes, size: int, table: Sequence[int], sector: int) -> bytes:
    pieces = list[bytes]()
    while sector >= 0:
        if max(len(pieces), sector) * size >= len(body):
            raise damaged()
        pieces.append(body[sector * size : (sector + 1) * size])
        sector = table[sector]
    return b"".join(pieces)


def _numbers(data: bytes) -> list[int]:
    return [number for (number,) in iter_unpack("<i", data)]


def _name(entry: bytes) -> str:
    return entry[:64].decode("utf-16-le", "replace").partition("\0")[0].lower()


def _checked_records(stream: bytes) -> bytes:
    """Return the records with the needless ones made unknown. Raises `Refused` if they pass a limit."""
    checked, reach = bytearray(stream), _Reach()
    listed, begun, strings = list[int](), set[int](), list[bytes]()
    depth = loaded = continued = 0
    for at, kind, data in _records(stream):
        if kind != biffh.XL_CONTINUE:
            continued = kind
        if continued in _LOADED:
            loaded += len(data) + 4
        if continued == biffh.XL_SST:
            if kind == biffh.XL_SST and strings:
                raise damaged()
            strings.append(data)
        elif kind in _CELLS:
            reach.add(kind, data)
        elif kind == biffh.XL_BOF:
            if not depth:
                begun.add(at)
                reach.start_sheet()
            depth += 1
        elif kind == biffh.XL_EOF:
            depth = max(0, depth - 1)
        elif kind == biffh.XL_BOUNDSHEET:
            listed += unpack_from("<I", data)
        elif kind == biffh.XL_FILEPASS:
            raise locked()
        elif kind not in _NEEDED:
            checked[at : at + 2] = _UNKNOWN
    check_parts(len(listed))
    if loaded > MAX_XLS_LOADED:
        raise _too_large()
    # A worksheet that starts anywhere else would be made of unchecked records.
    if len(begun.intersection(listed)) < len(listed):
        raise damaged()
    if strings:
        # A false length can send xlrd back over the same strings for ever.
        unpack_SST_table(list[Any](map(_ReadOnce, strings)), unpack_from("<i", strings[0], 4)[0])
    return bytes(checked)


def _records(stream: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Yield where each record starts, its kind and its data."""
    at = 0
    for _ in range(MAX_XLS_RECORDS + 1):
        if at + 4 > len(stream):
            return
        kind, length = _PAIR.unpack_from(stream, at)
        yield at, kind, stream[at + 4 : at + 4 + length]
        at += 4 + length
    raise _too_large()


def _too_large() -> Refused:
    size = MAX_XLS_LOADED // MEGABYTE
    return refuse(
        "xls_too_large",
        N_(
            "An XLS file may have at most %(limit)s records, and %(size)s MB of texts and"
            " formats. Save the scores as XLSX or CSV, and import that."
        ),
        limit=MAX_XLS_RECORDS,
        size=size,
    )


class _Reach:
    """Counts the rows and cells that xlrd will make room for, and those that it will write again."""

    def __init__(self) -> None:
        self._rows = self._cells = 0
        self.start_sheet()

    def start_sheet(self) -> None:
        self._height, self._widths = 0, dict[int, int]()

    def add(self, kind: int, data: bytes) -> None:
        row, first = _PAIR.unpack_from(data)
        last = max(first, int.from_bytes(data[-2:], "little")) if kind == biffh.XL_MULRK else first
        width = self._widths.get(row, 0)
        self._cells += last + 1 - min(first, width)
        self._widths[row] = max(width, last + 1)
        if row >= self._height:
            self._rows, self._height = self._rows + row + 1 - self._height, row + 1
        check_reach(self._rows, self._cells)


class _ReadOnce:
    """Bytes that give out no more than they hold."""

    def __init__(self, data: bytes) -> None:
        self._data, self._left = data, len(data)

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, key: Any) -> Any:
        piece = self._data[key]
        self._left -= len(piece) if isinstance(key, slice) else 1
        if self._left < 0:
            raise damaged()
        return piece
