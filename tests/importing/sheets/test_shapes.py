"""The shapes that real files have give the right games, however they were saved."""

from itertools import accumulate

import pytest

from tests.importing.files import as_csv, import_file, read, refusal
from tests.importing.sheets.shapes import (
    EXPECTED,
    GAMES,
    NAMES,
    PLAYED,
    SHAPES,
    days,
    expected,
    notes,
    played,
    rows_of,
)
from tests.importing.sheets.test_samples import WAYS

SHEETS = [name for name in EXPECTED if name.endswith((".csv", ".xlsx"))]
#: With so few letters, these are not always guessed.
NOT_GUESSED = {"UTF-16 without a mark": "utf-16-be", "long dashes in Windows-1252": "cp1252"}
TEMPLATE = "template-unused-seats.xlsx"


@pytest.mark.parametrize("name", [*SHEETS, "negative-points-bgstats.json"])
def test_a_shape_is_stored_as_it_was_read_and_known_again(api, name):
    answer = import_file(api, (SHAPES / name).read_bytes())
    assert played(answer) == expected(name)
    assert [api.game(game) for game in answer["games"]] == answer["games"]
    if dates := [game["date"] for game in EXPECTED[name]["games"] if game["date"]]:
        assert days(answer) == dates
    assert import_file(api, (SHAPES / name).read_bytes())["duplicates"] == len(expected(name))


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", SHEETS)
def test_a_shape_saved_another_way_is_the_same(reader, name, way):
    rows = rows_of(name)
    if (name, way) == (TEMPLATE, "columns reversed"):
        # A merged cell keeps its text on the left.
        rows[:3] = [[row[position ^ 1] for position in range(len(row))] for row in rows[:3]]
    answers = {"encoding": NOT_GUESSED[way]} if way in NOT_GUESSED else {}
    assert played(read(reader, WAYS[way](rows), answers)) == expected(name)


@pytest.mark.parametrize(
    "headings",
    [
        ("No. of players", "Rounds played"),
        ("# Players", "Hand count"),
        ("Spieleranzahl", "Anzahl der Runden"),
        ("Nº de jugadores", "Número de rondas"),
        ("Nombre de joueurs", "Nb manches"),
    ],
)
@pytest.mark.parametrize("games", [1, 5])
def test_counts_are_no_players(reader, headings, games):
    header, *rows = rows_of("count-columns.csv")
    header[2:4] = headings
    answer = read(reader, as_csv([header, *rows[:games]]))
    assert played(answer) == expected("count-columns.csv")[:games]


@pytest.mark.parametrize("games", [1, 2, 5])
def test_counts_under_unknown_headings_are_asked_about(reader, games):
    header, *rows = rows_of("count-columns.csv")
    text = as_csv([[*header[:2], "Liczba graczy", "Liczba rund", *header[4:]], *rows[:games]])
    assert refusal(reader, text)[1].startswith("Column C: ")
    assert refusal(reader, text, {"column.C": "skip"})[1].startswith("Column D: ")
    answer = read(reader, text, {"column.C": "skip", "column.D": "skip"})
    assert played(answer) == expected("count-columns.csv")[:games]


def running(hands):
    columns = (accumulate(map(int, column)) for column in zip(*hands, strict=True))
    return [list(row) for row in zip(*columns, strict=True)]


@pytest.mark.parametrize("heading", ["Hand", "Kolo", "Date"])
def test_totals_that_only_rise_are_running_totals(reader, heading):
    header, *rows = rows_of("rising-totals.csv")
    labelled = [["2024-01-01" if heading == "Date" else n, *row] for n, row in enumerate(rows, 1)]
    assert played(read(reader, as_csv([[heading, *header], *labelled]))) == expected("rising-totals.csv")


def test_a_few_rows_that_only_rise_are_asked_about(reader):
    text = "Ann,Ben\n90,80\n185,170\n260,200"
    assert refusal(reader, text)[0] == "layout_unclear"
    assert played(read(reader, text + "\n260,200,Summe")) == [(3, {"Ann": 260, "Ben": 200})]


def test_running_totals_start_again_without_a_gap(reader):
    assert played(read(reader, as_csv([NAMES, *(row for game in GAMES for row in running(game))]))) == PLAYED


@pytest.mark.parametrize(
    ("seats", "cell"),
    [
        (["Player 4", "Player 5"], ""),
        (["Jugador 4", "Jugador 5"], "0"),
        (["libre", "libre"], "-"),
        (["", ""], "0"),
    ],
)
@pytest.mark.parametrize("totals", [False, True])
def test_unused_seats_are_left_out(reader, seats, cell, totals):
    rows = [[*row, cell, cell] for row in (running(GAMES[0]) if totals else GAMES[0])]
    assert played(read(reader, as_csv([[*NAMES, *seats], *rows]))) == PLAYED[:1]


@pytest.mark.parametrize(
    "banner",
    [
        [["Phase 10 done", "Phase 4 done", "Phase 8 done"], [1, 3, 2]],
        [["En tête", "Dernier", "Deuxième"], [115, 580, 300]],
        [[115, 580, 300]],
    ],
)
def test_what_a_template_works_out_above_the_names_is_no_game(reader, banner):
    assert played(read(reader, as_csv([*banner, NAMES, *GAMES[0]]))) == PLAYED[:1]


def test_a_template_with_a_column_of_remarks(reader):
    rows = [[*row, "checked"] for row in rows_of(TEMPLATE)]
    assert played(read(reader, as_csv(rows))) == expected(TEMPLATE)


def test_hands_that_seldom_have_a_zero_are_not_taken_for_whole_games(reader):
    assert refusal(reader, as_csv(row[:-1] for row in rows_of("two-dates.csv")))[0] == "layout_unclear"


def beside(*blocks, gap=1):
    height = max(map(len, blocks))
    padded = [[*block, *[[]] * (height - len(block))] for block in blocks]
    widths = [max(map(len, block)) + gap for block in blocks]
    return [
        [cell for row, width in zip(rows, widths, strict=True) for cell in [*row, *[""] * (width - len(row))]]
        for rows in zip(*padded, strict=True)
    ]


def numbered(names, hands, first=1):
    return [["Runde", *names], *([number, *hand] for number, hand in enumerate(hands, first))]


@pytest.mark.parametrize("gap", [0, 1, 2])
def test_games_side_by_side_keep_their_own_titles(reader, gap):
    titles = ["2022-01-01", "2022-02-02", "2022-03-03"]
    blocks = [[[title], *numbered(NAMES, game)] for title, game in zip(titles, GAMES, strict=True)]
    answer = read(reader, as_csv(beside(*blocks, gap=gap)))
    assert (played(answer), days(answer), notes(answer)) == (PLAYED, titles, [])


def test_games_side_by_side_between_other_players_have_their_own_keys(reader):
    text = as_csv(beside([NAMES, *GAMES[0]], [["Ann", "Ben", "Cy"], *GAMES[1]]))
    answer = read(reader, text, {"date.2": "2020-01-01", "date.E2": "2020-02-02", "cell.F2": "90"})
    assert played(answer) == [PLAYED[0], (12, {"Ann": 275, "Ben": 335, "Cy": 450})]
    assert days(answer) == ["2020-01-01", "2020-02-02"]


def test_a_game_that_goes_on_beside_itself_is_noted(reader):
    text = as_csv(beside(numbered(NAMES, GAMES[0][:6]), numbered(NAMES, GAMES[0][6:], first=7)))
    assert "Row 2, column F: This is hand 7, where hand 1 should come." in read(reader, text)["notes"]


def test_totals_beside_a_game_are_no_second_game(reader):
    text = as_csv(beside([NAMES, *GAMES[0]], [NAMES, [*PLAYED[0][1].values()]]))
    assert played(read(reader, text)) == PLAYED[:1]


def test_an_empty_column_among_the_players_divides_nothing(reader):
    text = "Ann,Ben,,Cy,Dee\n0,5,,10,60\n5,10,,0,70\n0,5,,10,5"
    assert played(read(reader, text)) == [(3, {"Ann": 5, "Ben": 20, "Cy": 20, "Dee": 135})]
