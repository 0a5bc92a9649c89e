"""Sheets that mix the samples' traits. In these tables a slash ends a row."""

import pytest

from tests.importing.files import EXPECTED, as_csv, as_workbook, import_file, outcomes, read, sample_rows

TWO_HANDS = [{"hands": 2, "totals": {"Ann": 5, "Ben": 10, "Cy": 130}, "winners": []}]
UNFINISHED = "The sheet stops before anyone finishes, so the game is unfinished."


def sheet(text):
    return text.replace("/", "\n")


def laid(answer, name):
    return [hand["results"][name]["laid"] for hand in answer["games"][0]["hands"]]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Ben,Cy/0,10,60/5,0,70",
        "Ann,Ben,Cy/,10,60/5,,70",
        "Hand,Ann,Ben,Cy/-,-,-,-/1,out,10 pts,60/2,5,0,7e1",
        "Manche;Ann;Ben;Cy/1;–;10;60/2;5;–;70/Somme;5;10;130",
        "Ronda,Ann,Ben,Cy/1ª,0,10,60/2ª,5,0,70/Suma total,5,10,130",
        "Kolo,Ann,Ben,Cy/1,0,10,60/2,5,0,70/Razem,5,10,130",
        "Phase,Ann,Ben,Cy/1,0,10,60/2,5,0,70",
        "Spiel,Ann,Ben,Cy/1,0,10,60/2,5,0,70",
        "Hand,Ann,Ben,Cy/2,5,0,70/1,0,10,60",
        "Hand,Ann,Ben,Cy/Total,5,10,130/1,0,10,60/2,5,0,70/3,,,/4,,,",
        "Hand,Ann,Ben,Cy/1,0,10,60/2,5,0,70/,5,10,130",
        "Ann,Ben,Cy/0,10,60/5,0,70/5,10,130",
        "Hand,Ann,Ben,Cy,Total/1,0,10,60,70/2,5,0,70,75/Total points,5,10,130,145/Rank,1,2,3",
        "Hand,Ann,Ben,Cy/1,0,10,60/Hand,Ann,Ben,Cy/2,5,0,70",
        "Hand,Ann,Ben,Cy/0,0,0,0/1,0,10,60/2,5,10,130/3,5,10,130",
        "Date,Ann,Ben,Cy/2024-01-01,0,10,60/2024-01-01,5,0,70",
        "Hand,Ann,,Ben,,Cy,/,Score,Phase,Score,Phase,Score,Phase/1,0,1,10,1,60,1/2,5,2,0,2,70,1",
        ",Score,,,Phase,,/Hand,Ann,Ben,Cy,Ann,Ben,Cy/1,0,10,60,1,1,1/2,5,0,70,2,2,1",
        "Ann,Phase,Ben,Phase,Cy,Phase/0,1,10,1,60,1/5,2,0,2,70,1",
        "Punkte Ann,Ann (Phase),Ben_score,Cy's points/0,1,10,60/5,2,0,70",
        "Hand,Ann,Total,Ben,Total,Cy,Total/1,0,0,10,10,60,60/2,5,5,0,10,70,130",
        "Ann,Ben,Cy/0 (1),10 (1),60 (1)/5 (2),10 (2),130 (1)",
        "Ann,Ben,Cy/1|0,1|10,1|60/2|5,2|0,1|70",
        "Ann,0,5/Ben,10,0/Cy,60,70",
        ",1,2,Total/Ann,0,5,5/Ben,10,10,10/Cy,60,130,130",
        "Gracz,Kolo 1,Kolo 2,Razem/Ann,0,5,5/Ben,10,0,10/Cy,60,70,130",
        "Player,Hand 1,Hand 2/-,-,-/Ann,0,5/Ben,10,0/Cy,60,70/Total,70,75",
        "Player,R1 Score,R1 Phase,R2 Score,R2 Phase/Ann,0,1,5,2/Ben,10,1,0,2/Cy,60,1,70,1",
        "Ann,Ben,Cy/0,10,60/5,0,70/What a long evening that was! And a good one for all of us. Cake!\0",
        "Phase 10, again//Ann;Ben;Cy/0|1;10|1;60|1/5|2;-|2;70|1",
        "Hand Ann Ben Cy/1 0 10 60/2 5 0 70",
        "| Hand | Ann | Ben | Cy |/|---|---|---|---|/| 1 | 0 | 10 | 60 |/| 2 | 5 | 0 | 70 |",
    ],
)
def test_two_hands_however_they_are_laid_out(reader, text):
    answer = read(reader, sheet(text))
    assert (outcomes(answer), answer["notes"]) == (TWO_HANDS, [UNFINISHED])


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Ann,Ben/1,0,10/2,5,0/1,0,60",
        "Game,Ann,Ben/1,0,10/1,5,0/2,0,60",
        "Date,Ann,Ben/2024-01-01,0,10/2024-01-01,5,0/2024-01-02,0,60/Total,,",
        "Ann,Ben/0,10/5,0//Game 2/0,60",
        "Ann,Ben/0,10/5,0//Ben,Ann/60,0",
        "Player,Hand 1,Hand 2/Ann,0,5/Ben,10,0//Player,Hand 1/Ann,0/Ben,60",
    ],
)
def test_games_one_below_the_other(reader, text):
    assert [game["totals"] for game in outcomes(read(reader, sheet(text)))] == [
        {"Ann": 5, "Ben": 10},
        {"Ann": 0, "Ben": 60},
    ]


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        ("Datum;Ann;Ben;Cy;Sieger/28.11.2024;215;180;-;ann", ["Ann"]),
        ("Game,Ann,Ben,Rounds,Date,Winner/7,215,180,14,2024-11-28,Ann & Ben", ["Ann", "Ben"]),
        ("Date,Ann,Ben/2024-11-28,215,180", []),
        ("Name,Score/Ann,215/Ben,180/Winner: Ann", ["Ann"]),
    ],
)
def test_the_winner_of_totals_is_the_one_named_never_the_lowest(reader, text, winners):
    answer = read(reader, sheet(text))
    assert outcomes(answer) == [{"hands": 0, "totals": {"Ann": 215, "Ben": 180}, "winners": winners}]
    assert any("Cy has no scores" not in note for note in answer["notes"]) == (not winners)


def test_equal_results_on_one_day_are_two_games_in_the_files_order(api):
    text = sheet("Date,Ann,Ben,Winner/2024-01-01,200,300,Ann/2024-01-01,200,300,Ben/,100,300,Ann")
    assert len(import_file(api, text)["games"]) == 3
    assert [game["winners"] for game in api.call("GET", "/games").json["games"]] == [
        ["Ann"],
        ["Ben"],
        ["Ann"],
    ]
    assert import_file(api, text)["duplicates"] == 3


def test_phases_settle_who_laid_where_points_would_not(reader):
    assert laid(read(reader, sheet("Ann,Ben/0,50/5,0")), "Ben") == [False, True]
    assert laid(read(reader, sheet("Ann,Ben/0|1,50|1/5|2,0|2")), "Ben") == [True, True]


@pytest.mark.parametrize("text", ["0|2,50|2/60|2,0|3", "0|1,50|1/60|1,0|2"], ids=["reached", "completed"])
def test_phases_written_after_the_hand(reader, text):
    answer = read(reader, sheet(f"Ann,Ben/{text}"))
    assert (laid(answer, "Ann"), laid(answer, "Ben")) == ([True, False], [True, True])


def test_the_dealers_are_kept(reader):
    game = read(reader, sheet("Dealer,Ann,Ben,Cy/Ben,0,10,60/Ann,5,0,70"))["games"][0]
    assert game["dealer"] == "Ben"


def test_impossible_hands_are_kept_and_flagged(api):
    answer = import_file(api, sheet("Hand,Ann,Ben,Cy/1,0,10,60/2,0,0,70/3,5,10,15/4,0,33,60"))
    flags = [{flag["code"] for flag in hand["flags"]} for hand in api.game(answer["games"][0])["hands"]]
    assert flags == [set(), {"nobody_out", "impossible_total"}, {"nobody_out"}, {"impossible_total"}]
    assert answer["notes"][1].startswith("Hands 2, 3, and 4 are not possible")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "1,0,10,60/2,5,0,70/Total,5,20,130",
            "Row 4: The total for Ben is given as 20, but the scores add up to 10.",
        ),
        (
            "1,0,10,60/2,5,0,70/,5,20,130",
            "Row 4: The total for Ben is given as 20, but the scores add up to 10.",
        ),
        ("1,0,10,60/3,5,0,70", "Row 3: This is hand 3, where hand 2 should come."),
        ("1,0,10,60/2,5,0,70/Winner: Cy", "Row 4: The sheet names “Cy” as the winner"),
        ("1,0,10,60,pizza/2,5,0,70", "Column E: “pizza” holds no scores, and was left out."),
    ],
)
def test_what_does_not_agree_is_noted(reader, text, note):
    answer = read(reader, sheet(f"Hand,Ann,Ben,Cy/{text}"))
    assert outcomes(answer) == TWO_HANDS
    assert answer["notes"][0].startswith(note)


def test_hands_after_the_end_are_kept_but_not_counted(reader):
    answer = read(reader, as_csv([*sample_rows("per-hand.csv"), [17, 0, 5, 60, 70]]))
    assert outcomes(answer) == [{**EXPECTED["per-hand.csv"][0], "hands": 17}]
    assert answer["notes"] == ["The game ends with hand 16. One more is kept, but not counted."]


def test_the_row_after_a_tie_breaks_it(reader):
    rules = {"rules": '{"phases": [1, 2]}'}
    assert read(reader, sheet("Ann,Ben,Cy/0,5,60/5,0,60"), rules)["games"][0]["status"] == "tiebreak"
    answer = read(reader, sheet("Ann,Ben,Cy/0,5,60/5,0,60/15,0,"), rules)
    assert outcomes(answer) == [{"hands": 3, "totals": {"Ann": 5, "Ben": 5, "Cy": 120}, "winners": ["Ben"]}]


def test_an_unfinished_game_can_be_played_on_or_ranked(api, reader):
    text = sheet("Ann,Ben/0,60/70,0/0,80")
    assert read(reader, text, {"unfinished": "end"})["games"][0]["winners"] == ["Ann"]
    assert api.play(import_file(api, text)["games"][0], (5, 0))["next_hand"] == 5


def test_a_workbook_has_a_game_on_each_worksheet(reader):
    first = EXPECTED["per-hand.csv"][0]
    book = as_workbook(
        Notes=[["Bring snacks", "and a pencil"]],
        **{
            "24 Dec 2023": sample_rows("per-hand.csv"),
            "Empty": [],
            "Easter": sample_rows("running-totals.csv"),
        },
        Summary=[["Date", *first["totals"], "Winner"], ["2023-12-24", *first["totals"].values(), "Ben"]],
    )
    answer = read(reader, book)
    assert outcomes(answer) == [first, *EXPECTED["running-totals.csv"]]
    assert (answer["games"][0]["started_at"][:10], answer["duplicates"]) == ("2023-12-24", 1)
    assert answer["notes"] == ["Notes: No scores were found on this worksheet."]
    assert len(read(reader, book, {"layout.4": "skip"})["games"]) == 1


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("François", "Éloïse"), "cp1252"),
        (("Søren", "Åsa"), "cp1252"),
        (("Анна", "Борис"), "cp1251"),
        (("たろう", "はなこ"), "cp932"),
        (("=A1", "Agent 007"), "utf-32"),
    ],
)
def test_names_arrive_as_they_were_written(reader, names, encoding):
    answer = read(reader, f"Hand,{','.join(names)},Cy\n1,0,10,60\n2,5,0,70".encode(encoding))
    assert list(outcomes(answer)[0]["totals"]) == [*names, "Cy"]
    assert any("Check the spelling" in note for note in answer["notes"]) == (encoding != "utf-32")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(("José", "Zoë"), "cp1252"), (("Müller", "Begoña"), "mac_roman"), (("Łukasz", "Małgosia"), "cp1250")],
)
def test_an_encoding_that_is_given_overrides_the_guess(reader, names, encoding):
    data = f"Hand,{','.join(names)},Cy\n1,0,10,60\n2,5,0,70".encode(encoding)
    assert "Check the spelling" in read(reader, data)["notes"][0]
    answer = read(reader, data, {"encoding": encoding})
    assert (list(outcomes(answer)[0]["totals"]), answer["notes"]) == ([*names, "Cy"], [UNFINISHED])


def test_a_running_total_below_each_hand(reader):
    text = "Ann,Ben,Cy/0,10,60/5,0,15/5,10,75/0,20,10/5,30,85/10,0,65/15,30,150/0,5,5/15,35,155"
    assert outcomes(read(reader, sheet(text))) == [
        {"hands": 5, "totals": {"Ann": 15, "Ben": 35, "Cy": 155}, "winners": []}
    ]
