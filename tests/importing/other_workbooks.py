"""ODS and XLS files, put together piece by piece."""

import io
from struct import pack
from zipfile import ZIP_DEFLATED, ZipFile

from xlwt.CompoundDoc import XlsDoc

PREFIXES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def cell(text, repeats=1, attributes=""):
    start = f'<table:table-cell table:number-columns-repeated="{repeats}" {attributes}>'
    return f"{start}{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


def row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


FIVE = cell("5")


def ods(*tables, before="", manifest="<manifest/>"):
    body = "".join(f'<table:table table:name="T{n}">{rows}</table:table>' for n, rows in enumerate(tables))
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("META-INF/manifest.xml", manifest)
        archive.writestr(
            "content.xml",
            f"{before}<office:document-content {PREFIXES}><office:body><office:spreadsheet>{body}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def record(kind, data=b""):
    return pack("<HH", kind, len(data)) + data


def number(row, column, value=5):
    return record(0x203, pack("<HHHd", row, column, 0, value))


def label(row, column, text):
    return record(0x204, pack("<HHHHB", row, column, 0, len(text), 0) + text.encode())


def xls(*sheets, head=b"", starts=None):
    """`head` and each sheet are records. `starts` overrides where the sheets are said to start."""

    def part(kind, records):
        return record(0x809, pack("<HH12x", 0x600, kind)) + records + record(0x0A)

    def first_part(starts):
        return part(5, head + b"".join(record(0x85, pack("<IHBBc", at, 0, 1, 0, b"T")) for at in starts))

    parts, true_starts = [part(0x10, sheet) for sheet in sheets], [len(first_part([0] * len(sheets)))]
    for each in parts[:-1]:
        true_starts.append(true_starts[-1] + len(each))
    file = io.BytesIO()
    XlsDoc().save(file, first_part(starts(true_starts) if starts else true_starts) + b"".join(parts))
    return file.getvalue()
