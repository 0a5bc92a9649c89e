"""XLS and ODS. LibreOffice saved one workbook as each of the three files in samples/saved."""

import io
import json
import zipfile
from datetime import date
from struct import pack, unpack_from

import pytest
import xlwt

from tests.importing.files import EXPECTED, import_file, outcomes, read, refusal, sample
from tests.importing.other_workbooks import FIVE, cell, label, number, ods, record, row, xls

SHAPES = json.loads(sample("shapes/expected.json"))
NAMES = row(cell("Ann") + cell("Ben"))
HAND = label(0, 0, "Ann") + label(0, 1, "Ben") + number(1, 0, 0) + number(1, 1, 60)
ONE_HAND = [{"hands": 1, "totals": {"Ann": 0, "Ben": 60}, "winners": []}]


@pytest.mark.parametrize("name", ["per-hand.ods", "per-hand.xls"])
def test_a_plain_sheet(reader, name):
    (game,), (expected,) = outcomes(read(reader, sample(f"shapes/{name}"))), SHAPES[name]["games"]
    assert (game["hands"], game["totals"]) == (expected["hands"], expected["totals"])


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_dates_merged_cells_formulas_comments_and_hidden_sheets(reader, kind):
    data = sample(f"saved/easter.{kind}")
    code, message = refusal(reader, data)
    assert (code, message.startswith("Fehler · Row 2, column C: “#")) == ("cell_unreadable", True)
    answer = read(reader, data, {"cell.3!C2": "15"})
    assert [(game["hands"], game["totals"]) for game in outcomes(answer)] == [
        (4, {"Jörg": 75, "Zoë Ann": 95, "Cy": 150}),
        (3, {"Ann": 5, "Ben": 35}),
    ]
    assert answer["games"][0]["started_at"].startswith("2024-04-03")
    assert "Alt: This worksheet is hidden, and was left out." in answer["notes"]


def test_the_same_sheet_in_another_format_is_a_duplicate(api):
    answers = [import_file(api, sample(f"saved/easter.{k}"), {"layout.3": "skip"}) for k in ("ods", "xls")]
    assert [(len(answer["games"]), answer["duplicates"]) for answer in answers] == [(1, 0), (0, 1)]


def test_repeated_rows_and_cells_keep_their_places(reader):
    names = row(cell("", 2) + cell("Ann") + cell("Ben") + cell("Cy"))
    hands = row(cell("", 2) + cell("60", 2) + cell("0"), 2) + row(cell("", 2) + cell("0") + FIVE + cell("?"))
    data = ods(row("", 3) + names + hands)
    assert refusal(reader, data)[1].startswith("Row 7, column E")
    assert outcomes(read(reader, data, {"cell.E7": "10"}))[0]["totals"] == {"Ann": 120, "Ben": 125, "Cy": 10}


def test_an_ods_formula_without_its_value_is_asked_about(reader):
    data = ods(
        NAMES + row(cell("0") + FIVE) + row(cell("", attributes='table:formula="of:=5+5"') + cell("0"))
    )
    assert refusal(reader, data)[1].startswith("Row 3, column A")
    assert outcomes(read(reader, data, {"cell.A3": "10"}))[0]["totals"] == {"Ann": 10, "Ben": 5}


def test_an_xls_from_a_mac_counts_its_days_from_1904(reader):
    book, file = xlwt.Workbook(), io.BytesIO()
    book.dates_1904, sheet = True, book.add_sheet("One")
    for column, values in enumerate(zip(["Date", "Ann", "Ben"], [date(2001, 2, 3), 215, 180], strict=True)):
        for line, value in enumerate(values):
            sheet.write(line, column, value, xlwt.easyxf(num_format_str="0" if column else "D/M/YY"))
    book.save(file)
    assert read(reader, file.getvalue())["games"][0]["started_at"].startswith("2001-02-03")


def test_a_hyperlink_over_four_billion_cells_is_passed_over(reader):
    link = pack("<4H", 0, 65_535, 0, 65_535)
    link += bytes.fromhex("d0c9ea79f9bace118c8200aa004ba90b 02000000 00000000")
    assert outcomes(read(reader, xls(HAND + record(0x1B8, link)))) == ONE_HAND


def test_an_xls_so_large_that_its_sectors_need_a_second_list(reader):
    assert outcomes(read(reader, xls(record(0xEC, bytes(8_000)) * 1_500 + HAND))) == ONE_HAND


def named(stream):
    old, new = (name.encode("utf-16-le").ljust(64, b"\0") for name in ("Workbook", stream))
    return xls(HAND).replace(old, new)


def in_a_circle():
    data = bytearray(xls(HAND))
    table = 512 * (unpack_from("<i", data, 76)[0] + 1)
    data[table : table + 4] = bytes(4)
    return bytes(data)


REFUSED = {
    "ODS with a password": (ods(NAMES, manifest="<manifest:encryption-data/>"), "workbook_locked"),
    "XLS with a password": (xls(HAND, head=record(0x2F, bytes(6))), "workbook_locked"),
    "XLSX with a password": (named("EncryptedPackage"), "workbook_locked"),
    "a letter in Word": (named("WordDocument"), "not_scores"),
    "empty ODS": (ods(row(cell("", 1024), 1_048_576)), "file_empty"),
    "empty XLS": (xls(b""), "file_empty"),
    "cut-off ODS": (sample("saved/easter.ods")[:9000], "workbook_damaged"),
    "cut-off XLS": (sample("saved/easter.xls")[:5000], "workbook_damaged"),
    "unclosed XML": (ods(NAMES + "<a>"), "workbook_damaged"),
    "entities": (ods(NAMES, before='<!DOCTYPE x [<!ENTITY a "a">]>'), "workbook_damaged"),
    "sectors in a circle": (in_a_circle(), "workbook_damaged"),
    "one worksheet listed twice": (xls(HAND, HAND, starts=lambda true: true[:1] * 2), "workbook_damaged"),
    "a text that leads back to itself": (
        xls(HAND, head=record(0xFC, pack("<iiHBicx", 1, 2**31 - 1, 1, 4, -8, b"a"))),
        "workbook_damaged",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_gets_a_message_with_the_cause(reader, name):
    data, code = REFUSED[name]
    assert refusal(reader, data)[0] == code


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
@pytest.mark.parametrize("name", ["results-only", "score-and-phase"])
def test_a_sample_as_libreoffice_saves_it(reader, name, kind):
    """Made by `soffice --headless --convert-to`."""
    assert outcomes(read(reader, sample(f"libreoffice/{name}.{kind}"))) == EXPECTED[f"{name}.csv"]


def test_a_strict_workbook_is_refused_as_that(reader):
    ordinary, strict = zipfile.ZipFile(io.BytesIO(sample("libreoffice/results-only.xlsx"))), io.BytesIO()
    usual = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    with zipfile.ZipFile(strict, "w") as archive:
        for name in ordinary.namelist():
            part = ordinary.read(name).replace(usual, b"http://purl.oclc.org/ooxml/spreadsheetml/main")
            archive.writestr(name, part)
    assert refusal(reader, strict.getvalue())[0] == "strict_workbook"
