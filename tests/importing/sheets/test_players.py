"""Columns that look like players and are none, and players whose names look like headings."""

import pytest

from tests.importing.files import EXPECTED, as_csv, as_workbook, outcomes, read, refusal, sample, sample_rows

RESULTS = [{"Ann": 100, "Ben": 200}, {"Ann": 130, "Ben": 220}]


def totals(answer):
    return [game["totals"] for game in outcomes(answer)]


def results(heading, first, second, *, last=True):
    rows = [
        ["Date", "Ann", "Ben", "Winner"],
        ["2024-12-24", 100, 200, "Ann"],
        ["2024-12-25", 130, 220, "Ann"],
    ]
    for row, cell in zip(rows, (heading, first, second), strict=True):
        row.insert(4 if last else 3, cell)
    return as_csv(rows)


@pytest.mark.parametrize("last", [True, False])
@pytest.mark.parametrize(
    "column",
    [
        ("Game length", 90, 75),
        ("Winning score", 100, 130),
        ("Low score", 100, 130),
        ("Margin", 100, 90),
        ("Differenz", 100, 90),
    ],
)
def test_a_known_figure_about_the_game_is_no_player(reader, column, last):
    answer = read(reader, results(*column, last=last))
    assert (totals(answer), answer["notes"]) == (RESULTS, [])


@pytest.mark.parametrize(
    ("column", "last"),
    [
        (("Cy", 310, 275), True),
        (("Best", 100, 130), False),
        (("Gap", 100, 90), False),
        (("Pot", 5, 10), False),
        (("Rounds", 15, 20), False),
    ],
)
def test_a_column_that_stands_apart_is_asked_about(reader, column, last):
    text, key = results(*column, last=last), "column.E" if last else "column.D"
    assert refusal(reader, text)[0] == "column_unclear"
    assert totals(read(reader, text, {key: "skip"})) == RESULTS
    assert totals(read(reader, text, {key: "keep"}))[1] == {**RESULTS[1], column[0]: column[2]}


def test_a_column_of_sums_with_a_slip_is_no_player(reader):
    text = sample("misread/sum-column.csv").decode()
    assert totals(read(reader, text.replace("10,20,0,30", "10,20,0,35"))) == totals(read(reader, text))


def test_someone_added_after_the_winners_column_who_has_won_is_a_player(reader):
    text = "Date,Ann,Ben,Winner,Cy\n2024-12-24,100,200,Ann,\n2024-12-25,130,220,Cy,95"
    assert totals(read(reader, text)) == [RESULTS[0], {**RESULTS[1], "Cy": 95}]


@pytest.mark.parametrize("name", ["Tot", "Suma", "Ort", "Pt", "Rang", "Dia", "Mes"])
@pytest.mark.parametrize("old", ["Ann", "Cy", "Dee"])
@pytest.mark.parametrize("file", ["per-hand.csv", "running-totals.csv"])
def test_a_player_named_like_a_heading(reader, file, old, name):
    text = sample(file).decode().replace(old, name)
    expected = {name if key == old else key: total for key, total in EXPECTED[file][0]["totals"].items()}
    assert totals(read(reader, text)) == [expected]


def test_a_winner_named_like_a_heading(reader):
    text = "Date,Ann,Ben,Tot,Winner\n2024-12-24,100,200,50,Tot"
    assert totals(read(reader, text)) == [{**RESULTS[0], "Tot": 50}]


@pytest.mark.parametrize("name", ["Tot", "Ort"])
def test_a_loser_named_like_a_heading_is_asked_about(reader, name):
    assert refusal(reader, f"Date,Ann,Ben,{name},Winner\n2024-12-24,100,200,255,Ann")[0] == "column_unclear"


def test_a_player_named_like_a_heading_with_a_column_of_phases(reader):
    answer = read(reader, sample("score-and-phase.csv").replace(b"Ben", b"Tot"))
    assert (totals(answer), answer["notes"]) == ([{"Ann": 390, "Tot": 635, "Cy": 505, "Dee": 400}], [])


def test_a_column_is_left_out_by_its_name(reader):
    answer = read(reader, results("Cy", 310, 275, last=False), {"player.cy": "skip"})
    assert (totals(answer), answer["notes"]) == (RESULTS, [])


@pytest.mark.parametrize("answers", [{"name.Zed": "Al"}, {"player.Zed": "skip"}])
def test_a_correction_for_nobody_is_noted(reader, answers):
    (note,) = read(reader, sample("per-hand.csv"), answers)["notes"]
    assert note.startswith("Nobody in this file is called “Zed”")


@pytest.mark.parametrize(
    "rows",
    [
        [["Player", "Games", "Wins", "Points"], ["Ann", 5, 2, 1500], ["Ben", 5, 3, 1400]],
        [["", "Ann", "Ben"], ["Punkte", 1500, 1400], ["Siege", 2, 3]],
    ],
)
def test_standings_are_no_games(reader, rows):
    book = as_workbook(Game=sample_rows("per-hand.csv"), Table=rows)
    assert refusal(reader, book)[1].startswith("Table · ")
    assert outcomes(read(reader, book, {"layout.2": "skip"})) == EXPECTED["per-hand.csv"]


@pytest.mark.parametrize(
    "text", ["Month,Rent,Food\nJan,800,300\nFeb,850,250", "Rent,Food\n800,300\n800,250\n800,410"]
)
def test_a_budget_is_not_taken_for_scores(reader, text):
    assert refusal(reader, text)[0] == "layout_unclear"


@pytest.mark.parametrize("out", ["-", "0", ""])
def test_a_few_rows_that_only_rise_may_be_running_totals(reader, out):
    text = "Round,Ann,Ben,Cy,Dee\n1,5,5,-,10\n2,-,85,25,80\n3,-,95,100,135".replace("-", out)
    assert refusal(reader, text)[0] == "layout_unclear"
    assert totals(read(reader, text, {"layout": "running"})) == [{"Ann": 5, "Ben": 95, "Cy": 100, "Dee": 135}]
