"""Files that are cheap to send and would be costly to read, each with the limit that its refusal names."""

import io
from struct import pack
from zipfile import ZIP_DEFLATED, ZipFile

from tests.importing import other_workbooks as other
from tests.importing.counter_backups import altered, many
from tests.importing.files import as_workbook, sample_rows

MB = 1024 * 1024
BOOK = as_workbook(One=sample_rows("per-hand.csv"))
SHEET = "xl/worksheets/sheet1.xml"
EXPORT = b'{"format":"scorekeeper","version":1,'
ATTRIBUTES = " ".join(f'b{n}=""' for n in range(9999))


def zipped(members, method=ZIP_DEFLATED):
    file = io.BytesIO()
    with ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def members_of(book):
    with ZipFile(io.BytesIO(book)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook_with(old, new, part=SHEET, book=BOOK):
    members = members_of(book)
    assert old in members[part]
    return zipped({**members, part: members[part].replace(old, new)})


def with_rows(rows, book=BOOK):
    return workbook_with(b"</sheetData>", rows + b"</sheetData>", book=book)


def with_shared_strings(strings, rows=b""):
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = b'<Override PartName="/xl/sharedStrings.xml" ContentType="%s"/></Types>' % kind
    book = with_rows(rows, workbook_with(b"</Types>", listed, "[Content_Types].xml"))
    table = b'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">%s</sst>' % strings
    return zipped({**members_of(book), "xl/sharedStrings.xml": table})


def bank_statement(rows):
    line = b"20%02d-%02d-%02d,Card payment to shop number %d,DE%010d,-%d.%02d,%d.50\n"
    return b"Date,Description,Reference,Amount,Balance\n" + b"".join(
        line % (n % 25, 1 + n % 12, 1 + n % 28, n, n, n % 300, n % 100, n) for n in range(rows)
    )


def repeated(piece, start=b"[", end=b"0]"):
    return start + piece * ((20 * MB - len(start + end)) // len(piece)) + end


COSTLY = {
    "one row of 20 million cells": (lambda: with_rows(b"<row>%s</row>" % (b"<c/>" * 20_000_000)), "100,000"),
    "3 million styles": (
        lambda: workbook_with(b"</cellXfs>", b"<xf/>" * 3_000_000 + b"</cellXfs>", "xl/styles.xml"),
        "100,000",
    ),
    "a bank statement": (lambda: bank_statement(240_000), "50,000"),
    "a million rows of numbers": (lambda: b"Ann,Ben,Cy\n" + b"15,0,60\n" * 1_000_000, "50,000"),
    "empty lists": (lambda: repeated(b"[],"), "850,000"),
    "empty objects": (lambda: repeated(b"{},", EXPORT + b'"games":[', b"{}]}"), "850,000"),
    "zeros": (lambda: repeated(b"0,", b'{"plays":[', b"0]}"), "2,500,000"),
    "deep lists": (lambda: repeated(b"["), "850,000"),
    "a wide object": (lambda: b'{%s"":0}' % b"".join(b'"%x":0,' % n for n in range(1_500_000)), "400,000"),
    "rule sets": (lambda: EXPORT + b'"rule_sets":[%s{}]}' % (b'{"name":"a"},' * 100_000), "1,000"),
    "one line": (lambda: repeated(b"10,", b"", b""), "500,000"),
    "one row over many lines": (lambda: repeated(b'"a\n",', b"Ann,Ben\n0,5\n" * 200, b""), "500,000"),
    "empty lines": (lambda: repeated(b"\n", b"Ann,Ben\n0,5", b""), "1,048,576"),
    "wide rows": (lambda: repeated(b"5," * 500 + b"\n", b"", b""), "600,000"),
    "a million rows in a workbook": (lambda: with_rows(b"<row><c><v>5</v></c></row>" * 1_000_000), "200,000"),
    "many rows of empty cells": (lambda: with_rows(b"<row>%s</row>" % (b"<c/>" * 9999) * 2000), "4,000,000"),
    "a far-off cell in each row": (
        lambda: with_rows(b'<row><c r="XFD1"><v>5</v></c></row>' * 9999),
        "600,000",
    ),
    "deep XML": (lambda: with_rows(b"<a>" * 20_000_000), "100,000"),
    "many shared strings": (lambda: with_shared_strings(b"<si><t>a</t></si>" * 3_000_000), "100,000"),
    "a huge shared string": (lambda: with_shared_strings(b"<si><t>%s</t></si>" % (b"a" * 90 * MB)), "10 MB"),
    "one long string in every cell": (
        lambda: with_shared_strings(
            b"<si><t>%s</t></si>" % (b"a" * 30_000), b'<row><c t="s"><v>0</v></c></row>' * 20_000
        ),
        "20 MB",
    ),
    "many parts": (lambda: zipped({**members_of(BOOK), **{str(n): b"" for n in range(3000)}}), "3,000"),
    "a repeated ODS row": (lambda: other.ods(other.row(other.FIVE, 10**9)), "600,000"),
    "a repeated ODS cell": (lambda: other.ods(other.row(other.cell("5", 10**9))), "600,000"),
    "a far-off ODS cell": (lambda: other.ods(other.row(other.cell("", 10**9) + other.FIVE)), "600,000"),
    "a far-down ODS row": (lambda: other.ods(other.row("", 10**9) + other.row(other.FIVE)), "200,000"),
    "a long ODS text, repeated": (lambda: other.ods(other.row(other.cell("a" * 30_000), 20_000)), "20 MB"),
    "a huge ODS text": (lambda: other.ods(other.row(other.cell("a" * 90 * MB))), "500,000"),
    "ODS entities": (lambda: other.ods(other.row(other.cell("&amp;" * 40_000) * 400)), "300,000"),
    "deep ODS": (lambda: other.ods("<a>" * 20_000_000), "300,000"),
    "ODS attributes": (lambda: other.ods(f"<a {ATTRIBUTES}/>" * 800), "600,000"),
    "an endless ODS comment": (lambda: other.ods("<!--" + ("<" + " " * 1000) * 90_000), "500,000"),
    "long ODS values": (
        lambda: other.ods(other.row(other.cell("", 1, f'office:value="😀{"a" * 200_000}"')) * 450),
        "20 MB",
    ),
    "an ODS bomb": (lambda: other.ods(" " * 101 * MB), "100 MB"),
    "many ODS tables": (lambda: other.ods(*[""] * 50_000), "3,000"),
    "empty XLS records": (lambda: other.xls(bytes(19 * MB)), "300,000"),
    "a far-off XLS cell in each row": (
        lambda: other.xls(b"".join(other.number(row, 255) for row in range(65_536))),
        "600,000",
    ),
    "one XLS row over and over": (
        lambda: other.xls(other.record(0xBD, bytes(4 + 6 * 256) + pack("<H", 255)) * 12_000),
        "600,000",
    ),
    "far-down XLS cells": (lambda: other.xls(*[other.number(65_535, 0)] * 2_000), "200,000"),
    "many XLS texts": (
        lambda: other.xls(b"", head=other.record(0xFC, bytes(8)) + other.record(0x3C, bytes(8_000)) * 2_000),
        "1 MB",
    ),
    "a million scores": (
        lambda: altered(
            "DROP INDEX index_PointHistory_game_id; DROP INDEX index_PointHistory_player_id;"
            f"INSERT INTO PointHistory SELECT 500, 1, 1, NULL, 500 {many(1_000_000)}"
        ),
        "400,000",
    ),
    "a million counted games": (
        lambda: altered(f"INSERT INTO Game SELECT '', '', NULL, 1, 1 {many(1_000_000)}"),
        "20,000",
    ),
    "many tables": (
        lambda: altered(
            "PRAGMA writable_schema=1; INSERT INTO sqlite_master"
            f" SELECT 'table', 't' || n, 't' || n, 2, 'CREATE TABLE t' || n || '(a)' {many(200_000)}"
        ),
        "400,000",
    ),
}
#: These also go to the page and the command. The rest go only to the API, to save time.
BY_EVERY_WAY = list(COSTLY)[:5]
