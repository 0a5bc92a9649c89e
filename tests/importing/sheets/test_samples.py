"""Each sample sheet gives the same games however it was saved."""

import csv
import re

import pytest

from tests.importing.files import (
    EXPECTED,
    as_csv,
    as_workbook,
    import_file,
    outcomes,
    read,
    sample,
    sample_rows,
)


def cells(change):
    return lambda rows, *separator: as_csv([[change(cell) for cell in row] for row in rows], *separator)


def table(rows):
    """Without the title that one sample has."""
    return rows[2:] if rows[0][0].startswith("Phase 10") else rows


def zeros_as(mark):
    return cells(lambda cell: re.sub(r"^(0|-)(?=$|\|)", mark, cell))


WAYS = {
    "semicolons": lambda rows: as_csv(rows, ";"),
    "tabs": lambda rows: as_csv(rows, "\t"),
    "announced separator": lambda rows: "sep=;\r\n" + as_csv(rows, ";"),
    "all quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "Windows line ends": lambda rows: as_csv(rows, lineterminator="\r\n"),
    "old Mac line ends": lambda rows: as_csv(rows, lineterminator="\r"),
    "UTF-8 with a mark": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "UTF-16 without a mark": lambda rows: as_csv(rows, "\t").encode("utf-16-be"),
    "Mac Roman": lambda rows: as_csv(rows).encode("mac_roman"),
    "DOS": lambda rows: as_csv(rows).encode("cp850"),
    "keywords in capitals": cells(
        lambda c: re.sub(
            "Hand|Round|Runde|Score|Phase|Total|Summe|Winner|Date|Player", lambda m: m[0].upper(), c
        )
    ),
    "stray spaces": cells(lambda cell: f" {cell}\xa0 "),
    "empty rows": lambda rows: as_csv([line for row in rows for line in ([], row, [""] * 4)]),
    "empty columns": lambda rows: as_csv([["", row[0], "", *row[1:], ""] for row in rows]),
    "titles": lambda rows: as_csv(
        [["Our games, at Gran's"], ["Kept by", "Aunt May"], ["Pages", "2"], [], *rows]
    ),
    "a footer": lambda rows: as_csv([*rows, [], ["What a night"]]),
    "decimal points": cells(lambda cell: f"{cell}.0" if cell.isdigit() else cell),
    "decimal commas": lambda rows: cells(lambda cell: f"{cell},0" if cell.isdigit() else cell)(rows, ";"),
    "quoted decimal commas": cells(lambda cell: f"{cell},00" if cell.isdigit() else cell),
    "dashes": zeros_as("-"),
    "long dashes in Windows-1252": lambda rows: zeros_as("–")(rows).encode("cp1252"),
    "blanks": zeros_as(""),
    "columns reversed": lambda rows: as_csv([row[::-1] for row in rows]),
    "turned": lambda rows: as_csv(zip(*table(rows), strict=True)),
    "turned, with a title": lambda rows: as_csv([["Phase 10"], [], *zip(*table(rows), strict=True)]),
    "a workbook": lambda rows: as_workbook(Scores=rows),
    "in a code fence": lambda rows: f"```csv\n{as_csv(rows)}```\n",
}
#: Files with too few letters for their encoding to be guessed.
NOT_GUESSED = {
    ("points-bar-phase.csv", "long dashes in Windows-1252"): {"encoding": "cp1252"},
    **{
        (name, "UTF-16 without a mark"): {"encoding": "utf-16-be"}
        for name in ("points-bar-phase.csv", "excel-german.csv", "results-only.csv")
    },
}


@pytest.mark.both_databases
def test_the_samples_are_stored_as_they_were_read(api):
    for name, expected in EXPECTED.items():
        answer = import_file(api, sample(name))
        guessed = ["The text seems to be in Windows-1252. Check the spelling of the names."]
        notes = guessed if name == "excel-german.csv" else []
        assert (outcomes(answer), answer["notes"], answer["duplicates"]) == (expected, notes, 0)
        assert [api.game(game) for game in answer["games"]] == answer["games"]
        assert not [hand for game in answer["games"] for hand in game["hands"] if hand["flags"]]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_saved_another_way_is_the_same(reader, name, way):
    answer = read(reader, WAYS[way](sample_rows(name)), NOT_GUESSED.get((name, way), {}))
    assert outcomes(answer) == EXPECTED[name]
    if name == "results-only.csv":
        days = [game["started_at"][:10] for game in answer["games"]]
        assert days == ["2024-11-28", "2024-12-24", "2025-01-01"]


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_saved_another_way_is_a_duplicate(api, name):
    import_file(api, sample(name))
    for way in ("blanks", "columns reversed", "turned", "a workbook"):
        if (name, way) != ("excel-german.csv", "turned"):  # which drops its dated title
            answer = import_file(api, WAYS[way](sample_rows(name)))
            assert (answer["games"], answer["duplicates"], answer["id"]) == ([], len(EXPECTED[name]), None), (
                way
            )
