"""Dates among other words and numbers, and those that are only part of one."""

import pytest

from tests.importing.files import as_workbook, import_file, read, refusal

GAME = "\nAnn,Ben,Winner\n100,200,Ann"


def days(answer):
    return [game["started_at"][:10] for game in answer["games"]]


@pytest.mark.parametrize(
    "title",
    [
        '"Phase 10 - Dec 24, 2025"',
        "Phase 10 December 24, 2025",
        "Phase 10,Dec 24 2025",
        "Phase 10 - 24-12-2025",
        "Phase10-24-12-25",
        "Phase 10 / 12/24/25",
        "Phase 10. 24.12.25",
        "Phase 10 24 Dec 25",
        "Game 2 Dec 24, 2025",
        "Game 2 Dec 24 25",
        "Game 2 - 24-12-25",
        "Game 24 Dec 2025",
        "Evening 3 Dec 24, 2025",
        "Spiel 24.12.25",
        "24 - 12 - 2025",
        "Date,Dec 24, 2025",
        "24.12.2025\nSeason 2025",
    ],
)
def test_other_numbers_in_a_title_are_no_part_of_its_date(reader, title):
    answer = read(reader, title + GAME)
    assert (days(answer), answer["notes"]) == (["2025-12-24"], [])


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("Phase 10, December 2019", "2019-12-01"),
        ("Game 2 - December 2019", "2019-12-01"),
        ("Easter 2021", "2021-01-01"),
        ("Dec 24-26, 2021", "2021-12-24"),
        ("2019\nPhase 10 - Dec 24", "2019-12-24"),
        ("Phase 10 am 31.02.2025", "2025-01-01"),
        ("Phase 10 - Dec 24", None),
        ("Game 2 Dec 24", None),
        ("Dec 24 - 12 players", None),
        ("Am 24.12.", None),
        ("31/02/25", None),
    ],
)
def test_part_of_a_date_is_used_and_noted(reader, title, day):
    answer = read(reader, title + GAME)
    (note,) = answer["notes"]
    assert "does not give a whole date" in note or "without a year" in note
    assert days(answer) == [day] if day else note.endswith("today's was used.")
    answer = read(reader, title + GAME, {"date": "2020-02-03"})
    assert (days(answer), answer["notes"]) == (["2020-02-03"], [])


@pytest.mark.parametrize(
    ("heading", "first", "second", "expected", "notes"),
    [
        ("Year", "2019", "2020", ["2019-01-01", "2020-01-01"], 1),
        ("Year", "2019", "2019", ["2019-01-01", "2019-01-01"], 1),
        ("Season", "2019", "2020", ["2019-01-01", "2020-01-01"], 1),
        ("Date", "2019", "2020-05-06", ["2019-01-01", "2020-05-06"], 1),
        ("Month", "March 2019", "04/2020", ["2019-03-01", "2020-04-01"], 1),
        ("Jahr,Monat", "2019,März", "2020,4", ["2019-03-01", "2020-04-01"], 1),
        ("Year,Month,Day", "2019,3,14", "2020,Apr,2", ["2019-03-14", "2020-04-02"], 0),
        ("Date,Year", "Mar 14,2019", "2.4.,2020", ["2019-03-14", "2020-04-02"], 0),
        ("Year,Date", "2019,2019-03-14", "2020,2020-04-02", ["2019-03-14", "2020-04-02"], 0),
    ],
)
def test_columns_of_years_and_months(reader, heading, first, second, expected, notes):
    answer = read(reader, f"{heading},Ann,Ben,Winner\n{first},100,200,Ann\n{second},150,205,Ben")
    assert (days(answer), len(answer["notes"])) == (expected, notes)


def test_an_impossible_date_in_a_cell_is_not_cut_down_to_its_year(reader):
    assert refusal(reader, "Date,Ann,Ben,Winner\n31.02.2025,100,200,Ann")[0] == "date_unreadable"


def test_worksheets_named_for_years(reader):
    rows = [["Ann", "Ben", "Winner"], [100, 200, "Ann"]]
    answer = read(reader, as_workbook(**{"2019": rows, "2020": rows}))
    assert days(answer) == ["2019-01-01", "2020-01-01"]
    assert answer["notes"] == [
        "2019: “2019” does not give a whole date, so January 1, 2019 was used. Likewise: 2020."
    ]


def test_equal_totals_in_another_year_are_another_game(api):
    for year in (2019, 2020):
        assert days(import_file(api, f"Year,Ann,Ben,Winner\n{year},100,200,Ann")) == [f"{year}-01-01"]


def test_dates_without_a_year_follow_the_others_or_are_asked_about(reader):
    text = "Date,Ann,Ben,Winner\nDec 24 2019,100,200,Ann\nDec 31,150,205,Ben\nJan 2,95,310,Ann"
    assert days(read(reader, text)) == ["2019-12-24", "2019-12-31", "2020-01-02"]
    assert refusal(reader, text.replace(" 2019", ""))[0] == "year_missing"
    assert days(read(reader, text.replace(" 2019", ""), {"year": "2019"})) == days(read(reader, text))
