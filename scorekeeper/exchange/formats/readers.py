"""Recognises a file from its content, never from its name, and hands it to that format's reader."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from typing import NoReturn
from zipfile import ZipFile

from ...models import Json
from ...rules.problems import refuse
from ..importing.reading import Reading, TooManyQuestions
from ..limits import check_size
from ..sheets.grid import Grid
from ..sheets.reader import read_sheets
from .bgstats import is_bgstats, read_bgstats
from .delimited import read_delimited
from .encodings import decode
from .json_fields import parse_json
from .native.document import is_document, read_document
from .native.flat import find_heading, read_flat
from .ods import is_open_document, read_ods
from .phase10counter.reader import read_backup
from .workbooks import grids_of, refusing_damage
from .xlsx.reader import is_xlsx, read_workbook

_JSON_START = re.compile(r'\s*(?:```\w*\s*)?(?=\{\s*["}]|\[\s*[\[{\]])')
_MARKUP_START = re.compile(r"\s*<(?:[!?]|html)")
_ENDINGS = (".json", ".csv", ".xlsx", ".xls", ".ods", ".bgsplay")


def read_file(data: bytes, reading: Reading, *, pure_python: bool = False) -> None:
    """Fill in `reading` with the file's games, notes and questions.

    With `pure_python`, formats that need a compiled library are refused.
    Raises `Refused` if the file cannot be read. What was learnt until then stays, for the preview.
    """
    check_size(len(data))
    formats = PURE_PYTHON_FORMATS if pure_python else FILE_FORMATS
    read = next(read for signature, read in formats if re.match(signature, data))
    with suppress(TooManyQuestions):
        read(data, reading)


def _read_zip(data: bytes, reading: Reading) -> None:
    reading.format = "workbook"
    with refusing_damage():
        archive = ZipFile(BytesIO(data))
        if is_xlsx(archive):
            grids = read_workbook(data, reading)
        elif is_open_document(archive):
            grids = grids_of(read_ods(archive), reading)
        elif "Index/Document.iwa" in archive.namelist():
            raise refuse("other_spreadsheet")
        else:
            packed = any(name.lower().endswith(_ENDINGS) for name in archive.namelist())
            raise refuse("unpack_first" if packed else "not_scores")
    _read_grids(grids, reading)


def _read_xls(data: bytes, reading: Reading) -> None:
    from .xls.reader import read_xls

    reading.format = "workbook"
    with refusing_damage():
        grids = grids_of(read_xls(data), reading)
    _read_grids(grids, reading)


def _read_json_export(data: bytes, reading: Reading) -> None:
    _read_text(data, reading, "utf-8")


def _read_text(data: bytes, reading: Reading, known_encoding: str | None = None) -> None:
    wanted = reading.choices.get("encoding") or known_encoding
    # UTF-16 without a byte-order mark is ASCII with zeros in between.
    reading.encoding_unstated = not known_encoding and (not data.isascii() or b"\0" in data)
    text, encoding = decode(data, wanted)
    reading.encoding = None if data.isascii() else encoding
    if not text or text.isspace():
        raise refuse("file_empty")
    if reading.encoding and not wanted and not encoding.startswith("utf"):
        reading.note("encoding_guessed", encoding=encoding)
    if start := _JSON_START.match(text):
        _read_json(parse_json(text[start.end() :].rstrip().removesuffix("```")), reading)
    elif _MARKUP_START.match(text):
        raise refuse("not_scores")
    else:
        _read_grids([read_delimited(text)], reading)


def _read_json(data: object, reading: Reading) -> None:
    for recognises, read in JSON_FORMATS:
        if isinstance(data, dict) and recognises(data):
            return read(data, reading)
    raise refuse("not_scores")


def _read_grids(grids: Sequence[Grid], reading: Reading) -> None:
    for grid in grids:
        if heading := find_heading(grid):
            reading.format = "export"
            if len(grids) > 2:
                reading.note("only_data_read", grid.spot())
            read_flat(grid, heading, reading)
            return
    if not any(grid.lines for grid in grids):
        raise refuse("file_empty")
    read_sheets(grids, reading)
    if not (reading.games or reading.questions or any(sheet.skipped for sheet in reading.sheets)):
        raise refuse("not_scores")


def _refuse_as(code: str) -> Callable[[bytes, Reading], None]:
    def read(data: bytes, reading: Reading) -> NoReturn:
        raise refuse(code)

    return read


#: How a file starts, and what reads it. The first that matches is taken.
FILE_FORMATS: list[tuple[bytes, Callable[[bytes, Reading], None]]] = [
    (rb"PK\x03\x04", _read_zip),
    (rb"\xd0\xcf\x11\xe0", _read_xls),
    (rb"SQLite format 3\x00", read_backup),
    (rb"%PDF|\x89PNG|\xff\xd8\xff|GIF8|\{\\rtf", _refuse_as("not_scores")),
    (rb'(?s)\s*\{.*?"format"\s*:\s*"scorekeeper"', _read_json_export),
    (rb"", _read_text),
]
#: The same without `_read_text`, since guessing an encoding or a delimiter takes compiled libraries.
PURE_PYTHON_FORMATS = [
    *FILE_FORMATS[:-1],
    (rb'(?:\xef\xbb\xbf)?\s*\{\s*"', _read_json_export),
    (rb"", _refuse_as("import_at_home")),
]
#: What recognises a JSON object, and what reads it.
JSON_FORMATS: list[tuple[Callable[[Json], bool], Callable[[Json, Reading], None]]] = [
    (is_document, read_document),
    (is_bgstats, read_bgstats),
]
