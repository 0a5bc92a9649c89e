"""The samples of shapes that real files have, and three whole games to make more from."""

import csv
import json

from openpyxl import load_workbook

from tests.importing.files import SAMPLES, outcomes

SHAPES = SAMPLES / "shapes"
EXPECTED = json.loads((SHAPES / "expected.json").read_text(encoding="utf-8"))


def rows_of(name):
    if name.endswith(".xlsx"):
        rows = load_workbook(SHAPES / name, data_only=True).active.values
        return [["" if cell is None else str(cell) for cell in row] for row in rows]
    return list(csv.reader((SHAPES / name).read_text(encoding="utf-8").splitlines()))


def played(answer):
    """Each game's number of hands and totals."""
    return [(game["hands"], game["totals"]) for game in outcomes(answer)]


def days(answer):
    return [game["started_at"][:10] for game in answer["games"]]


def notes(answer):
    """But for those on the impossible hands that `GAMES` has."""
    return [note for note in answer["notes"] if "flagged" not in note]


def expected(name):
    return [(game["hands"] or 0, game["totals"]) for game in EXPECTED[name]["games"]]


NAMES = rows_of("running-id.csv")[0][3:]
#: The points of each hand, in three whole games.
GAMES = [[row[3:] for row in rows_of("running-id.csv") if row[2] == number] for number in "123"]
PLAYED = expected("running-id.csv")
DAYS = [game["date"] for game in EXPECTED["running-id.csv"]["games"]]
