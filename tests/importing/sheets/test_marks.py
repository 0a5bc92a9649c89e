"""Bonuses, stars, crosses, and zeros that mean "was not there"."""

import pytest

from tests.importing.files import import_file, outcomes, read, refusal
from tests.importing.sheets.shapes import played
from tests.importing.sheets.test_layouts import laid, sheet

RESULTS = "Date,Ann,Ben,Cy,Winner\n2024-01-01,200,0,300,Ann\n2024-01-02,210,180,250,Ben"


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Ben,Cy/0,10,60/5,-25,70",
        "Manche;Ann;Ben;Cy/1;0;10;60/2;5;−25 pts;70/Total;5;-15;130",
        "Ann,Ben,Cy/0|1,10|1,60|1/5|2,-25|2,70|1",
        "Hand,Ann,Ben,Cy/1,0,10,60/Bonus,,-25,/2,5,0,70",
        "Hand,Ann,Ben,Cy/1,0,10,60/2,5,0,70/,0,-25,0",
        "Hand,Ann,Ben,Cy/1,0,10,60/2,5,-15,130/Total,5,-15,130",
        "Round,Player,Score/1,Ann,0/1,Ben,10/1,Cy,60/2,Ann,5/2,Ben,-25/2,Cy,70",
    ],
)
def test_a_negative_score_is_a_bonus_for_whoever_went_out(api, text):
    answer = import_file(api, sheet(text))
    assert played(answer) == [(2, {"Ann": 5, "Ben": -15, "Cy": 130})]
    assert answer["notes"][0].endswith(": -25 was taken as a bonus for Ben.")
    hand = api.game(answer["games"][0])["hands"][1]
    assert (hand["results"]["Ben"]["out"], hand["results"]["Ben"]["points"], hand["flags"]) == (True, 0, [])


def test_a_bonus_in_the_last_hand_counts(reader):
    answer = read(reader, sheet("Ann,Ben/0,10/15,-25"), {"rules": '{"phases": [1, 2]}'})
    assert outcomes(answer) == [{"hands": 2, "totals": {"Ann": 15, "Ben": -15}, "winners": ["Ben"]}]


def test_a_total_below_zero(reader):
    assert played(read(reader, "Date,Ann,Ben,Winner\n2024-01-01,-15,200,Ann")) == [
        (0, {"Ann": -15, "Ben": 200})
    ]


def test_points_that_are_all_written_below_zero_are_no_bonuses(reader):
    answer = read(reader, sheet("Ann,Ben,Cy/0,-10,-60/-5,0,-70"))
    assert played(answer) == [(2, {"Ann": 5, "Ben": 10, "Cy": 130})]
    assert answer["notes"][0] == "Row 2: All points are below zero, so the minus signs were ignored."


@pytest.mark.parametrize("text", ["0*,50*/5*,0*/0*,50", "0,50 ✓/5 ✓,0/0,50", "0,*50/*5,50/5,100"])
def test_a_star_says_who_laid(reader, text):
    answer = read(reader, sheet(f"Ann,Ben/{text}"))
    assert (laid(answer, "Ben"), played(answer)) == ([True, True, False], [(3, {"Ann": 5, "Ben": 100})])


def test_stars_beside_a_full_hand_of_cards_do_not(reader):
    assert laid(read(reader, sheet("Ann,Ben/0,85*/5,0/0,100*")), "Ben") == [False, True, False]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Ben/X,10/5,x",
        "Hand,Ann,Ben/1,×,10/2,5,×",
        "Player,Hand 1,Hand 2/Ann,X,5/Ben,10,X",
        "Ann,Ben/out,10/5,out",
    ],
)
def test_an_x_went_out(reader, text):
    answer = read(reader, sheet(text))
    assert played(answer) == [(2, {"Ann": 5, "Ben": 10})]
    assert [hand["results"]["Ann"]["out"] for hand in answer["games"][0]["hands"]] == [True, False]


def test_an_x_beside_a_zero_is_asked_about(reader):
    assert refusal(reader, sheet("Ann,Ben,Cy/0,10,60/5,0,X"))[0] == "blank_beside_zero"


def test_an_x_among_totals_did_not_play(reader):
    assert played(read(reader, RESULTS.replace(",0,", ",x,")))[0] == (0, {"Ann": 200, "Cy": 300})


def test_x_is_also_a_name_and_a_tick_in_a_column_of_its_own(reader):
    assert played(read(reader, sheet("X,Y/0,10/5,0"))) == [(2, {"X": 5, "Y": 10})]
    assert played(read(reader, sheet("Ann,Laid,Ben,Laid/0,x,10,x/60,,0,x"))) == [(2, {"Ann": 60, "Ben": 10})]


def test_a_total_of_zero_did_not_play_unless_it_won_or_the_user_says_so(reader):
    answer = read(reader, RESULTS)
    assert played(answer)[0] == (0, {"Ann": 200, "Cy": 300})
    assert answer["notes"] == [
        "Row 2, column C: Ben has 0 points for a whole game, and was taken as not having played."
    ]
    for answer in (
        read(reader, RESULTS, {"cell.C2": "0"}),
        read(reader, RESULTS.replace("300,Ann", "300,Ben")),
    ):
        assert (played(answer)[0], answer["notes"]) == ((0, {"Ann": 200, "Ben": 0, "Cy": 300}), [])


@pytest.mark.parametrize("mark", ["n/a", "DNP"])
def test_words_for_not_having_played(reader, mark):
    assert played(read(reader, RESULTS.replace(",0,", f",{mark},")))[0] == (0, {"Ann": 200, "Cy": 300})
