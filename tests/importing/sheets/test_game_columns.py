"""Which of an Id, a game's number and a date ends a game."""

from itertools import count

import pytest

from tests.importing.files import as_csv, read, refusal
from tests.importing.sheets.shapes import DAYS, GAMES, NAMES, PLAYED, days, notes, played
from tests.importing.sheets.test_shapes import running


def sheet(headings, games=GAMES, dates=DAYS):
    """`headings` has the heading of each kind of column to write."""
    ids, rows = count(1), []
    for game, (hands, day) in enumerate(zip(games, dates, strict=True), 1):
        for hand, points in enumerate(hands, 1):
            evening = len(set(dates[:game]))
            cells = {"id": next(ids), "game": game, "hand": hand, "date": day, "evening": evening}
            cells["game of the evening"] = dates[:game].count(day)
            rows.append([*(cells[kind] for kind in headings), *points])
    return [[*headings.values(), *NAMES], *rows]


@pytest.mark.parametrize(
    "headings",
    [
        {"id": "Nr", "date": "Datum", "game": "Sitzung"},
        {"game": "Sesión", "id": "#", "date": "Fecha"},
        {"id": "Id", "game": "Numéro de la partie"},
        {"id": "Lp", "hand": "Kolo"},
        {"id": "Id", "date": "Date"},
        {"date": "Date"},
        {"evening": "Session", "game of the evening": "Game"},
        {"date": "Date", "game of the evening": "Game"},
    ],
    ids=lambda headings: "-".join(headings.values()),
)
def test_three_games_on_two_evenings(reader, headings):
    answer = read(reader, as_csv(sheet(headings)))
    assert (played(answer), notes(answer)) == (PLAYED, [])


def test_a_column_of_numbers_under_an_unknown_word_is_asked_about(reader):
    text = as_csv(sheet({"id": "Lp", "game": "Gra"}))
    assert refusal(reader, text) == ("column_unclear", "Column B: What is “Gra”?")
    assert played(read(reader, text, {"column.B": "game"})) == PLAYED


def test_an_id_gives_the_order_when_the_newest_row_is_first(reader):
    header, *rows = sheet({"id": "Id", "game": "Session"})
    assert played(read(reader, as_csv([header, *reversed(rows)]))) == PLAYED


@pytest.mark.parametrize("headings", [{"id": "Id"}, {"evening": "Session"}])
def test_games_that_only_an_id_runs_through_are_asked_about(reader, headings):
    text = as_csv(sheet(headings))
    assert refusal(reader, text) == (
        "game_or_gap",
        "Row 13: Does a new game start here, or does the one above go on?",
    )
    assert played(read(reader, text, {"game.13": "new"})) == PLAYED


@pytest.mark.parametrize("headings", [{"date": "Fecha"}, {"id": "Id", "date": "Datum"}])
@pytest.mark.parametrize("totals", [False, True])
def test_a_game_over_three_days_is_dated_by_the_first(reader, headings, totals):
    first, second = (running(game) if totals else game for game in GAMES[:2])
    dates = ["2022-01-01", "2022-01-02", "2022-01-09", "2022-02-01"]
    text = as_csv(sheet(headings, [first[:4], first[4:8], first[8:], second], dates))
    answer = read(reader, text, {"game": "same"})
    assert (played(answer), days(answer)) == (PLAYED[:2], [dates[0], dates[-1]])
    assert totals or refusal(reader, text)[0] == "game_or_gap"


def test_an_unfinished_game_with_one_number_and_two_dates_is_asked_about(reader):
    header, *rows = sheet({"game": "Game", "date": "Date"}, [GAMES[0][:3], GAMES[1][:3]], DAYS[1:])
    same = [[1, *row[1:]] for row in rows]
    text = as_csv([header, *same])
    assert refusal(reader, text)[0] == "game_or_gap"
    assert [hands for hands, _ in played(read(reader, text, {"game.5": "same"}))] == [6]


def test_two_evenings_that_would_make_one_game_are_asked_about(reader):
    games = [GAMES[0][:6], GAMES[0][6:], GAMES[1][:3], GAMES[2][:3], GAMES[1][3:6]]
    text = as_csv(sheet({"date": "Date"}, games, [f"2022-01-0{day}" for day in range(1, 6)]))
    assert [hands for hands, _ in played(read(reader, text, {"game.8": "new"}))] == [6, 5, 3, 3, 3]
    assert played(read(reader, text, {"game.8": "same"}))[0] == PLAYED[0]


def test_numbered_hands_can_be_divided_and_joined_too(reader):
    text = as_csv(sheet({"hand": "Hand"}, [GAMES[0][:6], GAMES[0][6:]], DAYS[:2]))
    assert played(read(reader, text, {"game.8": "same"})) == PLAYED[:1]
    assert [hands for hands, _ in played(read(reader, text, {"game.4": "new"}))] == [2, 4, 5]
