"""Mistakes that other scorekeepers make."""

import pytest

from tests.support.clients import column


@pytest.mark.parametrize("winner", ["Ann", "Ben"])
def test_a_tie_is_replayed_and_not_given_to_the_first_seat(api, winner):
    game = api.play(api.start("Ann", "Ben", "Cy", phases=[1, 2]), (0, 15, 60), (15, 0, 60))
    assert (game["status"], game["winners"], column(game, "rank")) == ("tiebreak", [], [1, 1, 3])
    response = api.call("POST", f"/games/{game['id']}/hands", {"results": {winner: {"out": True}}})
    game = response.json
    assert (game["status"], game["winners"]) == ("finished", [winner])
    assert (game["hands"][2]["counted"], column(game, "total")) == (True, [15, 15, 120])


def test_phases_rank_before_points(api):
    game = api.play(api.start("Ann", "Ben", "Cy"), (0, 50, {"points": 100, "laid": True}))
    assert (column(game, "total"), column(game, "rank")) == ([0, 50, 100], [1, 3, 2])


def test_undoing_on_phase_10_makes_nobody_win(api):
    on_ten = api.play(api.start("Ann", "Ben"), *[(0, 60)] * 9)
    for hand, status in (((60, 0), "playing"), ((0, 60), "finished")):
        game = api.play(on_ten, hand)
        assert game["status"] == status
        game = api.delete(game, 10).json
        assert (game["status"], game["winners"], game["players"]) == ("playing", [], on_ten["players"])


def test_hands_stay_numbered_in_order_after_corrections(api):
    game = api.play(api.start("Ann", "Ben"), (0, 55), (0, 60), (0, 65))
    game = api.correct(api.delete(game, 1).json, 2, 0, 70).json
    game = api.play(game, (0, 75), number=3)
    assert [(h["number"], h["results"]["Ben"]["points"]) for h in game["hands"]] == [
        (1, 60),
        (2, 70),
        (3, 75),
    ]
    assert game["next_hand"] == 4


def test_the_deal_goes_round_the_seats_whatever_the_ranks(api):
    game, dealers = api.start("Ann", "Ben", "Cy"), []
    for _ in range(4):
        game = api.play(game, (90, 70, 0))
        dealers.append(game["dealer"])
    assert dealers == ["Ben", "Cy", "Ann", "Ben"]
    assert (column(game, "name"), column(game, "rank")) == (["Ann", "Ben", "Cy"], [3, 2, 1])


def test_fifty_points_can_be_either(api):
    game = api.play(api.start(), (0, 50, {"points": 50, "laid": True}, "W W"))
    assert (column(game, "phase"), game["hands"][0]["flags"]) == ([2, 1, 2, 2], [])


def test_a_forgotten_player_is_named_and_no_column_shifts(api):
    game = api.start()
    assert [p["player"] for p in api.send_hand(game, 0, None, 25, 95, force=True).json["problems"]] == ["Ben"]
    backwards = {"Dee": {"points": 95}, "Cy": {"points": 25}, "Ben": {"points": 15}, "Ann": {"out": True}}
    path = f"/games/{game['id']}/hands"
    misspelt = api.call("POST", path, {"results": {**backwards, "Bem": {"points": 15}}})
    assert [problem["player"] for problem in misspelt.json["problems"]] == ["Bem"]
    assert column(api.call("POST", path, {"results": backwards}).json, "total") == [0, 15, 25, 95]


@pytest.mark.parametrize("hand", [(0, 400, 15), (0, "W " * 12, 15), (0, 230, 230), (0, "R7 R7", "R7")])
def test_what_the_deck_cannot_hold_is_not_accepted(api, hand):
    game = api.start("Ann", "Ben", "Cy")
    assert api.send_hand(game, *hand).status_code == 422
    assert api.game(game)["hands"] == []


@pytest.mark.parametrize("count", [8, 12])
def test_a_large_table_keeps_every_column(api, count):
    totals = [0, *range(50, 50 + 5 * (count - 1), 5)]
    game = api.play(api.start(*(f"Player {n}" for n in range(count)), decks=2), totals)
    assert (column(game, "total"), column(game, "rank")) == (totals, list(range(1, count + 1)))
