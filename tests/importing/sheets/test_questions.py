"""What is ambiguous is refused with its row and cause, and a key to answer it by."""

from datetime import date

import pytest

from scorekeeper.importing.dates import read_date
from tests.importing.files import as_workbook, import_file, outcomes, read, refusal, sample, send, stored

HEAD = "Hand,Ann,Ben,Cy\n1,0,10,60\n"


@pytest.mark.parametrize(
    ("text", "start", "answers", "totals"),
    [
        (HEAD + "2,,,70", "Row 3: The cells of Ann and Ben are blank", {"cell.B3": "5"}, [5, 10, 130]),
        (HEAD + "2,-,-,70", "Row 3: The cells of Ann and Ben are blank", {"cell.C3": "5"}, [0, 15, 130]),
        (HEAD + "2,0,,70", "Row 3: The cell of Ben is blank", {"cell.C3": "absent"}, [0, 10, 130]),
        (HEAD + "2,5,70", "Row 3: This row is shorter", {"missing.3": "Ben"}, [5, 10, 130]),
        (HEAD + "2,5,70", "Row 3: This row is shorter", {"missing.3": "cy"}, [5, 80, 60]),
        ("Ann,Ben,Cy\n5,10,\n5,70\n,5,5", "Row 3: This row is shorter", {"missing.3": "Ann"}, [5, 20, 75]),
        (HEAD + "2,5,0,7O", "Row 3, column D: “7O” cannot be read", {"cell.D3": "70"}, [5, 10, 130]),
        (HEAD + "2,5,0,25-\n3,0,5,5", "Row 3, column D: “25-” cannot", {"cell.D3": "-25"}, [5, 15, 40]),
        (HEAD + "2,5,0,(25)", "Row 3, column D: “(25)” cannot be read", {"cell.D3": "25"}, [5, 10, 85]),
        (HEAD + "2,5,0,7.5", "Row 3, column D: “7.5” cannot be read", {"cell.D3": "75"}, [5, 10, 135]),
        (HEAD + "2,5,0,5.000", "Row 3, column D: “5.000” cannot be read", {"cell.D3": "5"}, [5, 10, 65]),
        (HEAD + "2,5,0,70000", "Row 3, column D: “70000” cannot be read", {"cell.D3": "70"}, [5, 10, 130]),
        (
            HEAD + "2,,,\n3,5,0,70",
            "Row 3: What is “2”?",
            {"line.3": "skip"},
            [5, 10, 130],
        ),
        (HEAD + "1,0,10,60\n2,5,0,70", "Row 3: What is “1 0 10 60”?", {"line.3": "skip"}, [5, 10, 130]),
        (
            HEAD + "2,5,0,70\nBonus,20,20,20",
            "Row 4: What is “Bonus 20 20 20”?",
            {"line.4": "skip"},
            [5, 10, 130],
        ),
        (HEAD + "2,5,0,70,15", "Column E: What is “15”?", {"column.E": "skip"}, [5, 10, 130]),
        (HEAD + "2,0,15,70", "Row 2: It is not clear", {"layout.1": "running"}, [0, 15, 70]),
        (HEAD + "2,0,15,70", "Row 2: It is not clear", {"layout.1": "points"}, [0, 25, 130]),
        (
            "Ann,Ben,Mood\n0,10,3\n5,0,7\n0,15,4",
            "Column C: What is “Mood”?",
            {"column.C": "skip"},
            [5, 25],
        ),
        (
            "Ann,Ben,Dia\n0,10,60\n5,0,70",
            "Column C: What is “Dia”?",
            {"column.C": "keep"},
            [5, 10, 130],
        ),
        (
            "Ann,Ben\n0|2,10|2\n60|4,0|4",
            "Row 2, column A: Ann is on Phase 2",
            {"rules": '{"phases":[2,4]}'},
            [60, 10],
        ),
        (
            "Date,Ann,Ben,Winner\n2024-01-01,90,200,Al",
            "Row 2: The winner “Al”",
            {"winner.2": "Ann"},
            [90, 200],
        ),
        (
            "Date,Ann,Ben\n2024-13-45,90,200",
            "Row 2, column A: “2024-13-45”",
            {"date.A2": "2024-01-01"},
            [90, 200],
        ),
        (
            "Player,Hand 1,Hand 2\nAnn,0,\nBen,5,\nCy,60,70",
            "Column C: The cells of",
            {"cell.C2": "5"},
            [5, 5, 130],
        ),
    ],
)
def test_a_question_and_its_answer(reader, text, start, answers, totals):
    assert refusal(reader, text)[1].startswith(start)
    assert list(outcomes(read(reader, text, answers))[0]["totals"].values()) == totals


def test_a_problem_names_the_key_that_answers_it(reader):
    problems = send(
        reader, as_workbook(One=[["Ann", "Ben"], [0, 5]], Two=[["Ann", "Ben"], ["0", 5], [5, "?"]])
    ).json
    assert [(p["field"], p["message"][:22]) for p in problems["problems"]] == [
        ("cell.2!B3", "Two · Row 3, column B:")
    ]


def test_lines_that_all_drop_their_last_blank_are_not_asked_about(reader):
    answer = read(reader, "Ann,Ben,Cy\n,10,60\n5,70\n60,5")
    assert (outcomes(answer)[0]["totals"], len(answer["notes"])) == ({"Ann": 65, "Ben": 85, "Cy": 60}, 1)


def test_a_single_short_row_of_totals_is_asked_about(reader):
    text = "Date,Winner,Ann,Ben,Cy\n2024-01-01,Ann,90,200,300\n2024-01-02,Ann,95,210"
    assert refusal(reader, text)[0] == "row_short"
    assert outcomes(read(reader, text, {"missing.3": "Ben"}))[1]["totals"] == {"Ann": 95, "Cy": 210}


def test_a_formula_without_its_value_is_not_taken_for_going_out(reader):
    rows = [["Hand", "Ann", "Ben"], [1, "0", 10], [2, "=50+30", 5], ["Total", "=SUM(B2:B3)", "=SUM(C2:C3)"]]
    book = as_workbook(Scores=rows)
    assert refusal(reader, book)[1].startswith("Row 3, column B: A formula here was saved without its value.")
    assert outcomes(read(reader, book, {"cell.B3": "80"}))[0]["totals"] == {"Ann": 80, "Ben": 15}
    book = as_workbook(Scores=[*rows[:2], [2, "=B2+5", "=C2"]])
    assert refusal(reader, book)[1].startswith("Row 3, column B: A formula here")


def test_letters_that_may_be_another_alphabets_are_noted(reader):
    data = HEAD.replace("Ann", "Ayşe").encode("cp1254")
    assert "Check the spelling of the names" in read(reader, data)["notes"][0]
    assert "Ayşe" in outcomes(read(reader, data, {"encoding": "cp1254"}))[0]["totals"]


def test_a_running_total_that_falls_is_asked_about(reader):
    text = sample("running-totals.csv").replace(b"7,125,300,210,200", b"7,125,300,21,200")
    assert refusal(reader, text)[1].startswith("Row 8, column D: The running total falls from 120 to 21")
    assert outcomes(read(reader, text, {"cell.D8": "90"}))[0]["totals"]["Cy"] == 525


def test_blanks_can_all_mean_that_somebody_did_not_play(reader):
    game = read(reader, HEAD + "2,5,0,\n3,0,5,\n4,60,0,", {"blanks": "absent"})["games"][0]
    assert [(player["total"], player["left"]) for player in game["players"]] == [
        (65, False),
        (15, False),
        (60, True),
    ]
    assert not [hand for hand in game["hands"] if hand["flags"]]


@pytest.mark.parametrize(
    "text",
    [
        *("2025-04-03", "2025/4/3", "2025.04.03", "20250403", "2025-04-03T19:30:00+02:00", "2025年4月3日"),
        *(
            "3.4.2025",
            "03.04.25",
            "3. 4. 2025",
            "45750",
            "45750.8",
            "3 Apr 2025",
            "3-Apr-25",
            "3rd of April, 2025",
        ),
        *(
            "April 3, 2025",
            "Thursday, Apr. 3rd 2025 7:30 pm",
            "3. April 2025",
            "3 de abril de 2025",
            "3 avril 2025",
        ),
    ],
)
def test_the_usual_spellings_of_a_date(text):
    written = read_date(text)
    assert (written.read().date(), written.ambiguous) == (date(2025, 4, 3), False)


@pytest.mark.parametrize(
    ("other", "answers", "day"),
    [
        ("24/12/2024", {}, "2025-04-03"),
        ("12/24/2024", {}, "2025-03-04"),
        ("2024-12-24", {"dates": "dmy"}, "2025-04-03"),
        ("05/05/2024", {"dates": "mdy"}, "2025-03-04"),
    ],
)
def test_day_or_month_first_is_settled_by_another_date_or_by_the_user(reader, other, answers, day):
    text = f"Date,Ann,Ben,Winner\n03/04/2025,200,300,Ann\n{other},100,300,Ann"
    assert read(reader, text, answers)["games"][0]["started_at"].startswith(day)
    if answers:
        expected = (
            "Row 2, column A: The date “03/04/2025” is ambiguous: it could be April 3, 2025 or March 4, 2025."
        )
        assert refusal(reader, text) == ("date_ambiguous", expected)


def test_dates_that_contradict_each_other_settle_nothing(reader):
    text = "Date,Ann,Ben\n03/04/2025,200,300\n24/12/2024,100,300\n12/25/2024,100,200"
    assert refusal(reader, text)[0] == "date_ambiguous"


def test_a_title_gives_the_date_unless_it_is_about_the_file(reader):
    assert read(reader, sample("excel-german.csv"))["games"][0]["started_at"].startswith("2025-12-24")
    assert refusal(reader, "Played 03/04/2025\n" + HEAD)[0] == "date_ambiguous"
    assert not read(reader, "Exported 2001-02-03\n" + HEAD)["games"][0]["started_at"].startswith("2001")


def test_names_match_the_roster_and_can_be_corrected(api):
    api.start("Ann", "Benjamin")
    game = import_file(api, HEAD.replace("Ann", " ANN"), {"name.ben": "benjamin", "date": "2020-02-03"})[
        "games"
    ][0]
    assert game["started_at"].startswith("2020-02-03")
    assert [player["name"] for player in stored(api)["players"]] == ["Ann", "Benjamin", "Cy"]
    assert refusal(api, HEAD, {"name.Ben": "ann"})[0] == "player_twice"


@pytest.mark.parametrize(
    "answers",
    [{"layout": "sideways"}, {"date": "soon"}, {"rules": "{"}, {"name.Ann": "x" * 41}, {"dry_run": "maybe"}],
)
def test_an_answer_that_makes_no_sense_is_refused(reader, answers):
    assert next(iter(answers.values()))[:20] in refusal(reader, HEAD, answers)[1]


@pytest.mark.parametrize("text", ["about 215", "#VALUE!"])
def test_text_in_the_first_row_of_two_players_is_asked_about(reader, text):
    sheet = f"Date,Ann,Ben,Winner\n2024-03-19,{text},180,Ann\n2024-03-20,95,240,Ann\n"
    assert refusal(reader, sheet)[0] == "cell_unreadable"
    games = outcomes(read(reader, sheet, {"cell.B2": "215"}))
    assert [game["totals"] for game in games] == [{"Ann": 215, "Ben": 180}, {"Ann": 95, "Ben": 240}]
