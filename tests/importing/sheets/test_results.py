"""The many ways to write down whole games. In these tables a slash ends a row."""

from io import BytesIO

import pytest

from tests.importing.files import as_workbook, outcomes, read, refusal
from tests.support.clients import words

FIRST, SECOND = {"Pam": 215, "Joe": 180}, {"Pam": 190, "Joe": 240}
WON = [(FIRST, ["Joe"]), (SECOND, ["Pam"])]
NOT_WON = [(FIRST, []), (SECOND, [])]
HEAD = "Date,Pam,Joe,Winner/2024-01-05,215,180,Joe/2024-02-09,190,240,Pam"


def games(reader, text, answers=()):
    answer = read(reader, text if isinstance(text, bytes) else text.replace("/", "\n"), answers)
    return [(game["totals"], game["winners"]) for game in outcomes(answer)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Date,1st,Score,2nd,Score/2024-01-05,Joe,180,Pam,215/2024-02-09,Pam,190,Joe,240", WON),
        ("Datum,1. Platz,Punkte,2. Platz,Punkte/5.1.2024,Joe,180,Pam,215/9.2.2024,Pam,190,Joe,240", WON),
        ("Date,Pam,Joe/2024-01-05,215,180*/2024-02-09,190*,240", WON),
        ("Date;Pam;Niveau;Joe;Niveau/5.1.2024;215;9;180;10/9.2.2024;190;10;240;8", WON),
        ("Date,First,Second/2024-01-05,Joe 180,Pam 215/2024-02-09,Pam (190),Joe: 240", WON),
        (
            "Date,1st,2nd/2024-01-05,Joe,Pam/2024-02-09,Pam,Joe",
            [(dict.fromkeys(FIRST), ["Joe"]), (dict.fromkeys(FIRST), ["Pam"])],
        ),
        (HEAD + "/2024-04-15,0,0/2024-05-15", WON),
        ("Name,Game 1,Game 2/Pam,215,190/Joe,180,240", NOT_WON),
        ("Pam,Joe,Date/215,180,2024-01-05/190,240,2024-02-09/405,420,2024", NOT_WON),
    ],
)
def test_it_needs_no_question(reader, text, expected):
    assert games(reader, text) == expected


@pytest.mark.parametrize(
    ("text", "code", "answers", "expected"),
    [
        (
            HEAD + "/Yahtzee/Date,Pam,Joe,Winner/2024-04-05,245,210,Pam",
            "other_titles",
            {"titles": "skip"},
            WON,
        ),
        (
            HEAD.replace("Winner", "Winner,Notes") + "/2024-04-05,245,210,Pam,Played scrabble instead",
            "other_titles",
            {"titles": "skip"},
            WON,
        ),
        (HEAD.replace("Winner", "Crown"), "column_unclear", {"column.D": "winner"}, WON),
        (HEAD + "/Record (2019),45,60", "row_unclear", {"line.4": "skip"}, WON),
        (
            "Date,Pam,Joe,Temp/2024-01-05,215,180,55/2024-02-09,190,240,60",
            "column_unclear",
            {"column.D": "skip"},
            NOT_WON,
        ),
        (
            "Date,Pam,Joe/2024-01-05,2,1/2024-02-09,1,2",
            "layout_unclear",
            {"layout": "wins"},
            [(dict.fromkeys(FIRST), ["Joe"]), (dict.fromkeys(FIRST), ["Pam"])],
        ),
        (
            "Date,Pam,Joe,Sue/2024-01-05,8,10,7/2024-02-09,10,7,9",
            "layout_unclear",
            {"layout": "phases"},
            [(dict.fromkeys([*FIRST, "Sue"]), ["Joe"]), (dict.fromkeys([*FIRST, "Sue"]), ["Pam"])],
        ),
    ],
)
def test_it_needs_one_question(reader, text, code, answers, expected):
    assert refusal(reader, text.replace("/", "\n"))[0] == code
    assert games(reader, text, answers) == expected


@pytest.mark.parametrize(
    ("text", "answers", "label", "line"),
    [
        (
            "Date,Pam,Joe/2024-01-05,8,10",
            {"layout": "phases"},
            "Phases, no totals",
            "Only the phases are known",
        ),
        ("Date,Winner/2024-01-05,Pam", {"lineup": "Pam, Joe"}, "No scores", "No scores are known"),
    ],
)
def test_a_game_without_totals_is_not_said_to_have_them(api, member, text, answers, label, line):
    sheet = (BytesIO(text.replace("/", "\n").encode()), "games.csv")
    assert api.call("POST", "/imports", data={"file": sheet, **answers}).status_code == 201
    [game] = api.call("GET", "/games").json["games"]
    assert label in words(member.get("/history"))
    assert line in words(member.get(f"/games/{game['id']}/sheet"))
    member.post(f"/games/{game['id']}/delete", {"confirmed": "1"})
    assert label in words(member.get("/history/bin"))


def test_a_worksheet_named_after_another_game_is_asked_about(reader):
    rows = [line.split(",") for line in HEAD.split("/")]
    book = as_workbook(Scores=rows, Rummy=[rows[0], ["2024-04-05", 245, 210, "Pam"]])
    assert refusal(reader, book)[0] == "other_titles"
    assert games(reader, book, {"titles": "skip"}) == WON
    assert len(games(reader, book, {"titles": "keep"})) == 3


def test_wins_counted_by_the_evening_are_not_taken_for_places(reader):
    text = "Date,Pam,Joe,Sue\n2024-01-05,2,1,0\n2024-01-12,0,1,0\n2024-01-19,1,0,2\n2024-01-26,1,1,0"
    assert refusal(reader, text)[0] == "layout_unclear"
