"""Files that are too much, or no score files at all."""

import json
import os
import subprocess
import sys
from zipfile import ZIP_BZIP2

import pytest

from tests.importing.costly import BOOK, BY_EVERY_WAY, COSTLY, MB, members_of, workbook_with, zipped
from tests.importing.files import SAMPLES, outcomes, read, refusal, sample


@pytest.fixture(scope="module")
def capped_answers(tmp_path_factory):
    """What the API, the page and the command say to each costly file, in a process that has 300 MB."""
    if sys.platform != "linux":
        pytest.skip("Only Linux enforces a cap on memory")
    folder = tmp_path_factory.mktemp("costly")
    for name, (make, _) in COSTLY.items():
        (folder / f"{name}.upload").write_bytes(make())
    command = [sys.executable, "-m", "tests.importing.capped", folder]
    # Otherwise each thread reserves 64 MB of addresses, which the cap counts as memory.
    env = {**os.environ, "MALLOC_ARENA_MAX": "1"}
    done = subprocess.run(
        command, cwd=SAMPLES.parents[2], env=env, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.slow
@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_file_is_refused_by_a_limit_that_is_named(capped_answers, name):
    answers, (_, limit) = capped_answers[name], COSTLY[name]
    ways = ["api", "page", "command"] if name in BY_EVERY_WAY else ["api"]
    assert [way for way, text in answers.items() if limit in text] == ways


def test_brackets_and_commas_in_a_text_do_not_count(reader):
    data = {**json.loads(sample("bgstats.json")), "about": '\\"[{,' * 900_000 + "\\"}
    assert len(read(reader, data)["games"]) == 2


def test_empty_rows_do_not_count_as_filled(reader):
    assert outcomes(read(reader, sample("per-hand.csv") + b",,,,\n" * 60_000))[0]["hands"] == 16


@pytest.mark.parametrize("size", [20 * MB + 1, 21 * MB])
def test_a_file_over_20_mb(reader, size):
    assert refusal(reader, b"0" * size, status=413) == ("too_large", "That is too large: at most 20 MB.")


def test_a_file_of_20_mb_is_read(reader):
    data = sample("bgstats.json")
    assert len(read(reader, data + b" " * (20 * MB - len(data)))["games"]) == 2


def test_a_workbook_that_unpacks_past_100_mb(reader):
    assert "100 MB" in refusal(reader, zipped({"xl/workbook.xml": b" " * (100 * MB + 1)}), status=413)[1]


@pytest.mark.parametrize(
    "data",
    [
        "Date,Ann,Ben,Winner\n" + "2024-01-01,200,300,Ann\n2024-01-01,250,100,Ben\n" * 10_001,
        {"format": "scorekeeper", "version": 1, "games": [{}] * 20_001},
        {"games": [{"id": 1, "bggId": 1258}], "plays": [{"gameRefId": 1}] * 20_001},
    ],
    ids=["sheet", "export", "bgstats"],
)
def test_more_than_20000_games(reader, data):
    assert refusal(reader, data)[1].startswith("A file may hold at most 20,000 games.")


REFUSED = {
    "empty": (b"", "file_empty"),
    "spaces": (b" \r\n", "file_empty"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not_scores"),
    "noise": (bytes(range(256)) * 9, "not_scores"),
    "letter": ("Dear Ann,\nwe are 4, and 2 more, I think.\nBen", "not_scores"),
    "web page": ("<!doctype html><p>1,2,3", "not_scores"),
    "other JSON": ({"name": "x"}, "not_scores"),
    "deep JSON": ("[" * 100_000, "not_scores"),
    "measurements": ("x,y\n1.5,2.5\n3.5,4.1", "cell_unreadable"),
    "names only": ("Hand,Ann,Ben", "sheet_unfilled"),
    "people": ("name,age,height\nBob,30,180\nSue,41,165", "column_unclear"),
    "accounts": ("Date,Amount,Balance\n2024-01-01,12,1012\n2024-01-02,37,975", "layout_unclear"),
    "shopping": ("Date,Item,Qty,Price\n2024-01-01,Tea,10,5\n2024-01-02,Jam,20,15", "layout_unclear"),
    "no names": ("0,10,60\n5,0,70", "column_unclear"),
    "a name twice": ("Ann,ann\n0,10\n5,0", "column_unclear"),
    "13 players": (",".join("ABCDEFGIJKLMN") + "\n0" + ",5" * 12, "row_player_count"),
    "501 hands": ("Hand,Ann,Ben\n" + "".join(f"{n},0,60\n" for n in range(1, 502)), "sheet_too_long"),
    "an open quote": ('Ann,Ben\n0,"10\n5,0\n0,5', "open_quote"),
    "a gap between spaces": ("Ann Ben Cy\n0 10 60\n5 70", "uneven_row"),
    "cut-off JSON": (sample("bgstats.json")[:300], "json_damaged"),
    "cut-off workbook": (BOOK[:2000], "workbook_damaged"),
    "old Excel": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "workbook_damaged"),
    "OpenDocument": (zipped({"content.xml": "<x/>"}), "not_scores"),
    "Numbers": (zipped({"Index/Document.iwa": "x"}), "other_spreadsheet"),
    "bzip2, which unpacks without limit": (zipped(members_of(BOOK), ZIP_BZIP2), "workbook_damaged"),
    "a row far down": (workbook_with(b'<row r="17"', b'<row r="99999999999"'), "too_many_cells"),
    "entities": (
        workbook_with(b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "a">]><worksheet'),
        "workbook_damaged",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_no_score_file_gets_a_plain_message(reader, name):
    data, code = REFUSED[name]
    assert refusal(reader, data)[0] == code


def test_a_long_name_is_shortened(reader):
    assert "n" * 40 in outcomes(read(reader, f"Ann,{'n' * 41}\n0,10\n5,0"))[0]["totals"]


def test_a_workbook_that_understates_its_size_is_read_whole(reader):
    assert outcomes(read(reader, workbook_with(b'ref="A1:E17"', b'ref="A1:C3"')))[0]["hands"] == 16


def test_a_request_without_a_file(reader):
    assert reader.call("POST", "/imports", {"file": "x"}).json["problems"][0]["code"] == "one_file_needed"


@pytest.mark.slow
def test_starting_and_our_own_json_load_no_library_of_other_formats(tmp_path):
    code = """
import sys
from scorekeeper import create_app
from tests.support.clients import Api

api = Api(create_app())
with open("tests/importing/samples/export-version-1.json", "rb") as file:
    assert api.call("POST", "/imports", data={"file": file}).json["games"]
assert api.call("GET", "/export").json["games"]
print(*{"chardet", "lxml", "openpyxl", "xlrd"} & sys.modules.keys(), end="")
"""
    env = {**os.environ, "SCOREKEEPER_DATA_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], cwd=SAMPLES.parents[2], env=env) == b""
