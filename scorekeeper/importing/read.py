"""Recognises a file from its content, never from its name, and has that format's module read it."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Literal
from zipfile import ZipFile

from ..exporting.document import FORMAT, Head
from ..rules.problems import N_, Refused, quote, refuse
from .bgstats import read_bgstats
from .exports import find_heading, read_document, read_long_table
from .findings import Findings, IncomingGame
from .grid import Grid, LineReader, Worksheet
from .json_text import parse_json
from .limits import check_size, damaged, not_scores
from .ods import is_open_document, read_ods
from .options import ENCODINGS, ImportContext
from .phase10counter import read_backup
from .sheets.guess import guess_tables
from .sheets.mapping import Table
from .sheets.reader import read_tables
from .text import decode, read_delimited
from .xlsx import is_xlsx, read_xlsx

_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_DATABASE = re.compile(rb"SQLite format 3\x00")
_PICTURE_OR_LETTER = re.compile(rb"%PDF|\x89PNG|\xff\xd8\xff|GIF8|\{\\rtf")
_OUR_JSON = re.compile(rb'(?s)\s*\{.*?"format"\s*:\s*"scorekeeper"')
_JSON_START = re.compile(r'\s*(?:```\w*\s*)?(?=\{\s*["}]|\[\s*[\[{\]])')
_MARKUP_START = re.compile(r"\s*<(?:[!?]|html)")
_ENDINGS = (".json", ".csv", ".xlsx", ".xls", ".ods", ".bgsplay")
#: With any of these, a sheet without games is the user's doing.
_MAPPING_KEYS = {"layout", "line", "column", "entry", "player", "players", "titles"}


@dataclass(frozen=True)
class Contents:
    """What a file holds, and what had to be noted or asked to read it."""

    format: Literal["sheet", "bgstats", "phase10counter", "export", "memory"]
    games: Sequence[IncomingGame]
    findings: Findings = field(default_factory=Findings)
    head: Head = field(default_factory=Head)
    #: How a score sheet was read.
    tables: Sequence[Table] = ()
    #: None unless it is text, and more than ASCII.
    encoding: str | None = None


def read_file(data: bytes, context: ImportContext) -> Contents:
    """Return the file's contents. Raises `Refused` if it cannot be read."""
    check_size(len(data))
    findings = Findings()
    if _WORKBOOK.match(data):
        contents = _read_grids(_workbook(data, context, findings), context, findings)
    elif _DATABASE.match(data):
        contents = Contents("phase10counter", read_backup(data, context.options, findings), findings)
    elif _PICTURE_OR_LETTER.match(data):
        raise not_scores()
    else:
        contents = _read_text(data, context, findings)
    return contents if contents.format == "export" else replace(contents, games=_numbered(contents.games))


def lacks_encoding(data: bytes) -> bool:
    """Return whether this is text that does not state its encoding, so that another might read it better."""
    known = any(start.match(data) for start in (_WORKBOOK, _DATABASE, _PICTURE_OR_LETTER, _OUR_JSON))
    # UTF-16 without a byte-order mark is ASCII with zeros in between.
    return not known and (not data.isascii() or b"\0" in data)


def _workbook(data: bytes, context: ImportContext, findings: Findings) -> list[Grid]:
    """Return the visible worksheets that are not empty, and note the hidden ones."""
    reader, grids = LineReader(), []
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            sheets = _worksheets(data, context)
            for number, sheet in enumerate(sheets, 1):
                lines, title = reader.read(sheet.rows), quote(sheet.title)
                grid = Grid(lines, number, title, named=len(sheets) > 1, unsaved=sheet.unsaved)
                if lines and sheet.hidden:
                    findings.note(
                        grid.at(), "hidden_sheet", N_("This worksheet is hidden, and was left out.")
                    )
                elif lines:
                    grids.append(grid)
    except Refused:
        raise
    except Exception as error:
        # A damaged file fails wherever a library happens to be looking.
        raise damaged() from error
    return grids


def _worksheets(data: bytes, context: ImportContext) -> list[Worksheet]:
    if not data.startswith(b"PK"):
        from .xls import read_xls

        return read_xls(data)
    archive = ZipFile(BytesIO(data))
    if is_xlsx(archive):
        return read_xlsx(archive, data, context.progress)
    if is_open_document(archive):
        return read_ods(archive)
    if "Index/Document.iwa" in archive.namelist():
        raise refuse("other_spreadsheet", N_("Save this spreadsheet as XLSX or CSV, and import that."))
    if any(name.lower().endswith(_ENDINGS) for name in archive.namelist()):
        raise refuse("unpack_first", N_("This is a ZIP file. Unpack it, and import each file in it."))
    raise not_scores()


def _read_text(data: bytes, context: ImportContext, findings: Findings) -> Contents:
    wanted = context.options.get("encoding") or (None if lacks_encoding(data) else "utf-8")
    text, encoding = decode(data, wanted)
    if not (wanted or data.isascii() or encoding.startswith("utf")):
        findings.note(
            None,
            "encoding_guessed",
            N_("The text seems to be in %(encoding)s. Check the spelling of the names."),
            encoding=ENCODINGS.get(encoding, encoding),
        )
    if start := _JSON_START.match(text):
        parsed = parse_json(text[start.end() :].rstrip().removesuffix("```"))
        if isinstance(parsed, dict) and parsed.get("format") == FORMAT:
            games, head = read_document(parsed, context.progress)
            return Contents("export", games, findings, head)
        if isinstance(parsed, dict) and "plays" in parsed:
            games, head = read_bgstats(parsed, context.options, findings)
            return Contents("bgstats", games, findings, head)
    if start or _MARKUP_START.match(text):
        raise not_scores()
    contents = _read_grids([read_delimited(text)], context, findings)
    return replace(contents, encoding=None if data.isascii() else encoding)


def _read_grids(grids: Sequence[Grid], context: ImportContext, findings: Findings) -> Contents:
    options = context.options
    for grid in grids:
        if heading := find_heading(grid):
            if len(grids) > 2:
                findings.note(
                    grid.at(),
                    "only_data_read",
                    N_("This is our own export, so only this worksheet was read."),
                )
            return Contents("export", read_long_table(grid, heading, options, findings), findings)
    if not any(grid.lines for grid in grids):
        raise refuse("file_empty", N_("This file is empty."))
    tables = list[Table]()
    for done, grid in enumerate(grids):
        context.progress("reading", done, len(grids))
        tables += guess_tables(grid, options)
    games = read_tables(tables, options, findings)
    if not (games or findings.questions or options.kinds & _MAPPING_KEYS):
        if any(len(table.players) > 1 for table in tables):
            raise refuse("sheet_unfilled", N_("This sheet has names, but holds no scores."))
        raise not_scores()
    return Contents("sheet", games, findings, tables=tables)


def _numbered(games: Sequence[IncomingGame]) -> list[IncomingGame]:
    """Return the games with repeated fingerprints numbered: two of an evening can have equal totals."""
    seen, numbered = Counter[str | None](), []
    for record, at in games:
        seen[record.fingerprint] += 1
        # Equal hands are no chance, but one game written twice.
        if record.fingerprint and seen[record.fingerprint] > 1 and not record.hands:
            record = replace(record, fingerprint=f"{record.fingerprint}-{seen[record.fingerprint]}")
        numbered.append(IncomingGame(record, at))
    return numbered
