"""Reads XLSX workbooks, once they are known to be within the limits. Only then is openpyxl imported."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import IO, Any
from xml.parsers import expat
from zipfile import ZipFile

from ..exporting.document import MEGABYTE
from ..rules.problems import N_, refuse
from .grid import Worksheet
from .limits import MAX_WORKBOOK_ROWS, check_archive
from .options import Progress

#: The largest workbook that we write has fewer.
MAX_WORKBOOK_ELEMENTS = 4_000_000
#: Styles, shared strings and all else that is loaded whole, rather than a row at a time.
MAX_LOADED_ELEMENTS, MAX_LOADED_BYTES = 100_000, 10 * MEGABYTE

_STRICT = b"purl.oclc.org/ooxml/spreadsheetml/main"
_ROWS_PER_REPORT = 2000
#: A formula whose value is an empty text is marked t="str".
_UNSAVED = re.compile(
    rb'<c r="([A-Z]{1,3})([0-9]{1,7})"(?![^<>]*t="str")[^<>]*>'
    rb"<f(?: [^<>]*)?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"
)
_CHUNK, _OVERLAP = 1 << 18, 1 << 14
_MAX_UNSAVED = 100_000


def is_xlsx(archive: ZipFile) -> bool:
    return any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist())


def read_xlsx(archive: ZipFile, data: bytes, progress: Progress) -> list[Worksheet]:
    check_archive(archive)
    _check_xml(archive)
    if "xl/workbook.xml" in archive.namelist() and _STRICT in archive.read("xl/workbook.xml"):
        message = N_(
            "This workbook was saved as “Strict Open XML”. Save it as an ordinary Excel workbook,"
            " and import that."
        )
        raise refuse("strict_workbook", message)
    return _worksheets(data, progress)


def _check_xml(archive: ZipFile) -> None:
    """Count ahead of openpyxl, which is slow and keeps in memory all but the rows that it has passed."""
    rows = elements = loaded_elements = loaded_bytes = 0
    for member in archive.infolist():
        for chunk, ended in _chunks_of_xml(archive.open(member)):
            ended_rows = sum(count for name, count in ended.items() if name.rpartition(":")[2] == "row")
            begun = max(ended.total(), chunk.count(b"<") - chunk.count(b"</"))
            rows += ended_rows
            elements += begun
            loaded_elements += begun - ended.total() if ended_rows else begun
            loaded_bytes += 0 if ended_rows else len(chunk)
            if rows > MAX_WORKBOOK_ROWS or elements > MAX_WORKBOOK_ELEMENTS:
                raise refuse(
                    "workbook_too_large",
                    N_("A workbook may have at most %(rows)s rows and %(limit)s XML elements."),
                    rows=MAX_WORKBOOK_ROWS,
                    limit=MAX_WORKBOOK_ELEMENTS,
                )
            if loaded_elements > MAX_LOADED_ELEMENTS or loaded_bytes > MAX_LOADED_BYTES:
                raise refuse(
                    "workbook_too_complex",
                    N_(
                        "A workbook's styles, texts and overlong rows may come to at most %(limit)s XML"
                        " elements and %(size)s MB. Save the scores as CSV, and import that."
                    ),
                    limit=MAX_LOADED_ELEMENTS,
                    size=MAX_LOADED_BYTES // MEGABYTE,
                )


def _chunks_of_xml(part: IO[bytes]) -> Iterator[tuple[bytes, Counter[str]]]:
    """Yield each chunk and the elements that end in it, for as long as the part is XML."""
    parser, names = expat.ParserCreate(), list[str]()
    parser.EndElementHandler = names.append
    parser.EntityDeclHandler = _stop_at_entity
    with part, suppress(expat.ExpatError):
        while chunk := part.read(_CHUNK):
            parser.Parse(chunk)
            yield chunk, Counter(names)
            names.clear()


def _stop_at_entity(*_: object) -> None:
    # It could expand without limit. openpyxl, through defusedxml, refuses one in any part it reads.
    raise expat.ExpatError


def _worksheets(data: bytes, progress: Progress) -> list[Worksheet]:
    from openpyxl.reader.excel import ExcelReader

    file = BytesIO(data)
    book = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    book.read()
    parts = {sheet.name: relation.target for sheet, relation in book.parser.find_sheets()}

    def texts(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
        for number, row in enumerate(rows):
            if number % _ROWS_PER_REPORT == 0:
                progress("reading", file.tell(), len(data))
            yield ["" if value is None else str(value) for value in row]

    sheets = []
    for sheet in list[Any](book.wb.worksheets):
        # Some programs write a wrong size, which would cut rows off.
        sheet.reset_dimensions()
        with book.archive.open(parts[sheet.title]) as source:
            unsaved = _unsaved_formulas(source)
        rows = texts(sheet.iter_rows(values_only=True))
        sheets.append(Worksheet(sheet.title, rows, sheet.sheet_state != "visible", unsaved))
    return sheets


def _unsaved_formulas(source: IO[bytes]) -> frozenset[tuple[int, int]]:
    """Return where formulas were saved without a value. openpyxl gives those as empty cells."""
    from openpyxl.utils import column_index_from_string

    found, text = set[tuple[int, int]](), b""
    while len(found) < _MAX_UNSAVED and (chunk := source.read(_CHUNK)):
        text = text[-_OVERLAP:] + chunk
        if b"<f" in text:
            found |= {(int(row), column_index_from_string(at.decode())) for at, row in _UNSAVED.findall(text)}
    return frozenset(found)
