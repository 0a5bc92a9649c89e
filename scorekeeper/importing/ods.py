"""Reads OpenDocument spreadsheets, as LibreOffice saves them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl
from zipfile import ZipFile

from ..exporting.document import MAX_FILE
from ..rules.problems import N_, refuse
from .grid import Worksheet
from .limits import check_archive, check_parts, check_reach, locked, not_scores, too_much_text

#: LibreOffice writes two elements and three attributes for a number.
MAX_ODS_ELEMENTS, MAX_ODS_ATTRIBUTES = 300_000, 600_000
_CONTENT, _MANIFEST = "content.xml", "META-INF/manifest.xml"
_CHUNK = 1 << 18


def is_open_document(archive: ZipFile) -> bool:
    return not {_CONTENT, "encrypted-package"}.isdisjoint(archive.namelist())


def read_ods(archive: ZipFile) -> list[Worksheet]:
    from defusedxml.expatreader import DefusedExpatParser

    check_archive(archive)
    if _MANIFEST in archive.namelist() and any(b"encryption-data" in c for c in _chunks(archive, _MANIFEST)):
        raise locked()
    _check_xml(archive)
    # Namespaces are left unresolved, since a long one would be copied into every name.
    parser, content = DefusedExpatParser(forbid_dtd=True), _Content()
    parser.setContentHandler(content)
    for chunk in _chunks(archive, _CONTENT):
        before = content.elements
        parser.feed(chunk)
        # The parser goes over an unfinished tag or comment again with every chunk.
        if len(chunk) == _CHUNK and content.elements == before:
            raise too_much_text()
    parser.close()
    if not content.tables:
        raise not_scores()
    return [Worksheet(t.title, t.rows, t.hidden, frozenset(t.unsaved)) for t in content.tables]


def _chunks(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as part:
        while chunk := part.read(_CHUNK):
            yield chunk


def _check_xml(archive: ZipFile) -> None:
    """Count ahead of the parser, which calls Python for each element, and for each line or entity of text."""
    pieces = attributes = 0
    for chunk in _chunks(archive, _CONTENT):
        lines = chunk.count(b"\n") + chunk.count(b"\r")
        pieces += chunk.count(b"<") - chunk.count(b"</") + chunk.count(b"&") + lines // 4
        attributes += chunk.count(b"=")
        if pieces > MAX_ODS_ELEMENTS or attributes > MAX_ODS_ATTRIBUTES:
            raise refuse(
                "ods_too_large",
                N_(
                    "An ODS file may have at most %(limit)s XML elements and %(values)s attributes. Save"
                    " the scores as XLSX or CSV, and import that."
                ),
                limit=MAX_ODS_ELEMENTS,
                values=MAX_ODS_ATTRIBUTES,
            )


@dataclass
class _Table:
    title: str
    hidden: bool
    #: Down to the last filled one.
    rows: list[list[str]] = field(default_factory=list)
    unsaved: list[tuple[int, int]] = field(default_factory=list)


class _Content(ContentHandler):
    """Collects the tables. Empty rows and cells are only counted, since a million may pad the last hand."""

    def __init__(self) -> None:
        super().__init__()
        self.tables, self.elements = list[_Table](), 0
        self._path = [""]
        self._style, self._hidden_styles = "", set[str]()
        #: How deep the element is whose content is passed over, or 0.
        self._ignored = 0
        self._rows_reached = self._cells_reached = self._characters = 0
        self._row_number, self._column, self._row_repeats = 0, 0, 1
        self._row, self._unsaved_columns = list[str](), list[int]()
        self._cell, self._text = dict[str, str](), list[str]()

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        name, parent = name.rpartition(":")[2], self._path[-1]
        self._path.append(name)
        self.elements += 1
        if self._ignored:
            return
        given = {key.rpartition(":")[2]: value for key, value in attrs.items()}
        self._count(sum(map(len, given.values())))
        if name == "table-cell":
            self._cell, self._text = given, []
        elif name in ("p", "s", "tab", "line-break"):
            self._text.append(" ")
        elif name == "table-row":
            self._row, self._unsaved_columns, self._column = [], [], 0
            self._row_repeats = _repeats(given, "number-rows-repeated")
        elif name == "table" and parent == "spreadsheet":
            self.tables.append(_Table(given.get("name", ""), given.get("style-name") in self._hidden_styles))
            self._row_number = 0
            check_parts(len(self.tables))
        elif name == "style":
            self._style = given.get("name", "")
        elif name == "table-properties" and given.get("display") == "false":
            self._hidden_styles.add(self._style)
        elif name == "covered-table-cell":
            # What a merged cell hides is not shown to the reader either.
            self._column += _repeats(given, "number-columns-repeated")
            self._ignored = len(self._path)
        elif name in ("table", "shapes") or parent == "table-cell":
            # Comments, drawings, and the tables of other kinds of document.
            self._ignored = len(self._path)

    def characters(self, content: str) -> None:
        if not self._ignored:
            self._text.append(content)
            self._count(len(content))

    def endElement(self, name: str) -> None:
        if self._ignored:
            self._ignored *= self._ignored != len(self._path)
        elif self._path[-1] == "table-cell":
            self._end_cell()
        elif self._path[-1] == "table-row":
            self._end_row()
        self._path.pop()

    def _end_cell(self) -> None:
        text, repeats = _value(self._cell, self._text), _repeats(self._cell, "number-columns-repeated")
        unsaved = "formula" in self._cell and not (text or self._text or "value-type" in self._cell)
        if text or unsaved:
            self._reach(cells=(self._column + repeats - len(self._row)) * self._row_repeats)
            self._row += [""] * (self._column - len(self._row)) + [text] * repeats
        if unsaved:
            self._unsaved_columns += range(self._column + 1, len(self._row) + 1)
        self._column += repeats
        self._cell, self._text = {}, []

    def _end_row(self) -> None:
        if self._row:
            table = self.tables[-1]
            gap = self._row_number - len(table.rows)
            self._reach(rows=gap + self._row_repeats)
            table.rows += [[]] * gap + [self._row] * self._row_repeats
            numbers = range(self._row_number + 1, len(table.rows) + 1)
            table.unsaved += [(row, column) for column in self._unsaved_columns for row in numbers]
        self._row_number += self._row_repeats
        self._row, self._unsaved_columns = [], []

    def _count(self, characters: int) -> None:
        self._characters += characters
        if self._characters > MAX_FILE:
            raise too_much_text()

    def _reach(self, rows: int = 0, cells: int = 0) -> None:
        self._rows_reached += rows
        self._cells_reached += cells
        check_reach(self._rows_reached, self._cells_reached)


def _repeats(attributes: dict[str, str], name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


def _value(cell: dict[str, str], pieces: list[str]) -> str:
    """Return the cell's value where it has one besides what it shows, which depends on the language."""
    shown = "".join(pieces).strip()
    if "formula" in cell and shown.startswith(("#", "Err:")) and shown.strip("#"):
        # A formula that failed may be saved with the value 0.
        return shown
    day = cell.get("date-value", "").replace("T", " ")
    return cell.get("value") or day or cell.get("boolean-value") or shown or cell.get("string-value", "")
