"""Sheets that look like another kind, and must not be read as it without a word."""

import pytest

from tests.importing.files import outcomes, read, refusal


def totals(answer):
    return [game["totals"] for game in outcomes(answer)]


def test_results_of_other_players_beside_the_first_are_other_games(api):
    text = "Game,Ann,Ben,,Game,Cy,Dee\n1,210,180,,1,100,250\n2,120,200,,2,300,90"
    assert totals(read(api, text)) == [
        *({"Ann": 210, "Ben": 180}, {"Ann": 120, "Ben": 200}),
        *({"Cy": 100, "Dee": 250}, {"Cy": 300, "Dee": 90}),
    ]


def test_names_that_come_again_begin_another_game(api):
    answer = read(api, "Hand,Ann,Ben,Ann,Ben\n1,0,15,20,0\n2,60,0,0,35")
    assert totals(answer) == [{"Ann": 60, "Ben": 15}, {"Ann": 20, "Ben": 35}]


@pytest.mark.parametrize("heading", ["Duration (min)", "Dauer in Minuten", "Play time", "Durée [h]"])
def test_a_length_of_time_is_no_player(api, heading):
    text = f"Date,Uwe,Eva,{heading},Winner\n2024-02-01,210,180,90,Eva\n2024-02-08,120,200,75,Uwe"
    assert totals(read(api, text)) == [{"Uwe": 210, "Eva": 180}, {"Uwe": 120, "Eva": 200}]


def test_an_id_in_fives_is_no_player(api):
    text = "Ann,Ben,Cy,Record ID\n0,15,60,5005\n20,0,35,5010\n10,55,0,5015\n0,25,70,5020"
    assert refusal(api, text)[0] == "column_unclear"
    assert totals(read(api, text, {"column.D": "skip"})) == [{"Ann": 30, "Ben": 95, "Cy": 165}]


def test_running_totals_with_a_bonus_are_not_added_up(api):
    text = "Hand,Ann,Ben,Cy\n1,40,0,60\n2,60,35,60\n3,35,75,85\n4,90,75,120\n5,110,100,120"
    assert refusal(api, text)[0] == "layout_unclear"


def test_a_date_that_parts_two_unfinished_games_can_be_overruled(api):
    text = "Date,Ann,Ben\n2024-12-24,0,15\n2024-12-24,20,0\n2024-12-25,10,0\n2024-12-25,0,25"
    assert len(read(api, text)["games"]) == 2
    assert totals(read(api, text, {"game.4": "same"})) == [{"Ann": 30, "Ben": 40}]
