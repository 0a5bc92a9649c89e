"""A row per player and hand."""

from itertools import count
from operator import itemgetter
from random import Random

import pytest

from tests.importing.files import as_csv, import_file, outcomes, read, refusal, sample_rows, send
from tests.importing.sheets.shapes import DAYS, GAMES, NAMES, PLAYED, days, notes, played

_IDS = count(1)
ENTRIES = [
    {"id": next(_IDS), "game": game, "date": day, "hand": hand, "player": name, "points": points}
    for game, (hands, day) in enumerate(zip(GAMES, DAYS, strict=True), 1)
    for hand, row in enumerate(hands, 1)
    for name, points in zip(NAMES, row, strict=True)
]
ORDERS = {
    "as played": ENTRIES,
    "newest first": ENTRIES[::-1],
    "by player": sorted(ENTRIES, key=itemgetter("player")),
    "by hand": sorted(ENTRIES, key=itemgetter("hand")),
    "shuffled": Random(1).sample(ENTRIES, len(ENTRIES)),
}
SHORT = "Round,Player,Score\n1,Ann,0\n1,Ben,15\n1,Cy,60\n"


def long(entries, **headings):
    return as_csv([headings.values(), *([entry[kind] for kind in headings] for entry in entries)])


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    "headings",
    [
        {"id": "Id", "game": "Game", "date": "Date", "hand": "Round", "player": "Name", "points": "Score"},
        {"player": "Spieler", "points": "Minuspunkte", "hand": "Runde", "game": "Spiel-Nr."},
        {"game": "Partida", "hand": "Número de ronda", "player": "Nombre del jugador", "points": "Puntos"},
        {"points": "Points", "player": "Nom du joueur", "date": "Date", "game": "Partie", "hand": "Manche"},
    ],
    ids=lambda headings: headings["player"],
)
def test_known_headings_in_any_order(reader, headings, order):
    answer = read(reader, long(ORDERS[order], **headings))
    assert (played(answer), notes(answer)) == (PLAYED, [])


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    "headings",
    [
        {"id": "Lp", "game": "Gra", "hand": "Runda", "player": "Gracz", "points": "Punkty"},
        {"points": "Pisteet", "hand": "Kierros", "player": "Pelaaja", "game": "Peli"},
    ],
    ids=lambda headings: headings["player"],
)
def test_in_another_language_the_columns_that_count_are_asked_about(reader, headings, order):
    text, roles = long(ORDERS[order], **headings), {"id": "skip", "game": "game", "hand": "hand"}
    answers = {f"column.{'ABCDE'[at]}": roles[kind] for at, kind in enumerate(headings) if kind in roles}
    assert [problem["field"] for problem in send(reader, text).json["problems"]] == [*answers]
    assert played(read(reader, text, answers)) == PLAYED


@pytest.mark.parametrize("order", ["as played", "newest first", "by player"])
def test_a_date_in_place_of_the_game(reader, order):
    answer = read(reader, long(ORDERS[order], date="Datum", hand="Runde", player="Wer", points="Punkte"))
    assert (played(answer), days(answer), notes(answer)) == (PLAYED, DAYS, [])


@pytest.mark.parametrize("order", ["as played", "by player"])
@pytest.mark.parametrize("key", [{"game": "Game"}, {"hand": "Hand"}, {"date": "Date"}])
def test_the_order_of_the_rows_in_place_of_a_column(reader, order, key):
    assert played(read(reader, long(ORDERS[order], **key, player="Player", points="Points"))) == PLAYED


@pytest.mark.parametrize("key", [{}, {"game": "Game"}])
def test_a_game_over_two_dates(reader, key):
    late = [{**e, "date": "2022-05-15"} if e["game"] == 3 and e["hand"] > 5 else e for e in ENTRIES]
    answer = read(reader, long(late, **key, date="Date", hand="Hand", player="Player", points="Points"))
    assert (played(answer), days(answer)) == (PLAYED, DAYS)


def test_it_is_a_duplicate_of_the_same_game_with_a_row_per_hand(api):
    header, *rows = sample_rows("points-bar-phase.csv")
    wide = read(api, as_csv([header, *rows]))
    seats = [position for position, cell in enumerate(rows[0]) if "|" in cell]
    entries = [[n, header[p], *row[p].split("|")] for n, row in enumerate(rows, 1) for p in seats]
    answer = import_file(api, as_csv([["Hand", "Player", "Points", "Phase"], *entries]))
    assert (outcomes(answer), answer["read_as"]) == (outcomes(wide), "Points per hand · With phases")
    assert import_file(api, as_csv([header, *rows]))["duplicates"] == 1


def test_a_row_per_player_and_whole_game(reader):
    text = "Date,Player,Total,Won\n2024-01-01,Ann,200,yes\n,Ben,180,no\n2024-01-02,Cy,310,\n,Dee,95,x"
    assert outcomes(read(reader, text)) == [
        {"hands": 0, "totals": {"Ann": 200, "Ben": 180}, "winners": ["Ann"]},
        {"hands": 0, "totals": {"Cy": 310, "Dee": 95}, "winners": ["Dee"]},
    ]


def test_sums_are_checked_and_other_columns_noted(reader):
    text = (
        SHORT.replace("Score", "Score,Mood")
        + "2,ann,5,glad\n2,Ben,0\n2,Cy,70\nTotal,Ann,5\nTotal,Ben,20\n,Total,150"
    )
    answer = read(reader, text)
    assert played(answer) == [(2, {"Ann": 5, "Ben": 15, "Cy": 130})]
    assert answer["notes"][:2] == [
        "Column D: “Mood” holds no scores, and was left out.",
        "Row 9: The total for Ben is given as 20, but the scores add up to 15.",
    ]


@pytest.mark.parametrize(
    ("rows", "start", "answers"),
    [
        ("2,Ann,5\n2,Ben,0\n2,Cy,7O", "Row 7, column C: “7O” cannot be read", {"cell.C7": "70"}),
        ("2,Ann,5\n2,Ben,0", "Row 5: The cell of Cy is blank", {"cell.5.Cy": "70"}),
        ("2,Ann,5\n2,Ben,0\n2,Cy,75\n2,Cy,70", "Row 8: Cy has another row", {"line.7": "skip"}),
        ("2,Ann,5\n2,Ben,0\n2,Cy,70\n2,,15", "Row 8: What is “2 15”?", {"line.8": "skip"}),
    ],
)
def test_questions_name_the_files_own_rows(reader, rows, start, answers):
    assert refusal(reader, SHORT + rows)[1].startswith(start)
    assert played(read(reader, SHORT + rows, answers)) == [(2, {"Ann": 5, "Ben": 15, "Cy": 130})]


@pytest.mark.parametrize("top", ["Details,,Values\nRound,Player,Score", "Round,Player,Score\n-,,-"])
def test_a_second_row_of_headings(reader, top):
    text = SHORT.replace("Round,Player,Score", top) + "2,Ann,5\n2.0,Ben,0\n2,Cy,70"
    assert played(read(reader, text)) == [(2, {"Ann": 5, "Ben": 15, "Cy": 130})]


def test_a_row_per_player_and_game_with_the_hands_along_it(reader):
    text = "Player,Hand 1,Hand 2\nAnn,0,5\nBen,10,0\nAnn,0,60\nBen,5,0"
    assert played(read(reader, text)) == [(2, {"Ann": 5, "Ben": 10}), (2, {"Ann": 60, "Ben": 5})]
