import pytest

from tests.support.clients import codes, column

pytestmark = pytest.mark.both_databases


def test_a_new_game_is_as_documented(api):
    game = api.start("Ann", "Ben")
    assert game["status"] == "playing"
    assert (game["next_hand"], game["dealer"], game["winners"], game["hands"]) == (1, "Ann", [], [])
    assert [(p["name"], p["phase"], p["completed"], p["total"], p["rank"]) for p in game["players"]] == [
        ("Ann", 1, [], 0, 1),
        ("Ben", 1, [], 0, 1),
    ]


def test_totals_cards_and_melds_mix_in_one_hand(api):
    hand = ({"out": True, "melds": "7 7 7 + 11 11 W"}, 15, "2 5 9 10", {"points": 50, "laid": True})
    game = api.play(api.start(), hand)
    assert column(game, "total") == [0, 15, 25, 50]
    assert column(game, "phase") == [2, 2, 2, 2]
    assert (game["next_hand"], game["dealer"]) == (2, "Ben")
    assert game["hands"][0]["flags"] == []
    assert game["hands"][0]["results"]["Ben"] == {"out": False, "laid": True, "phase": 1, "points": 15}
    assert api.game(game) == game


def test_a_retry_saves_nothing_even_after_its_hand_was_deleted(api):
    game = api.play(api.start("Ann", "Ben"), (0, 15), id="one", number=1)
    assert api.send_hand(game, 0, 15, id="one", number=1).json == game
    game = api.delete(game, 1).json
    retry = api.send_hand(game, 0, 15, id="one", number=1)
    assert (retry.status_code, retry.json["hands"]) == (200, [])


def test_the_id_of_a_second_phone_that_agreed_is_known_too(api):
    game = api.play(api.start("Ann", "Ben"), (0, 15), id="mine", number=1)
    assert api.send_hand(game, 0, 15, id="theirs", number=1).status_code == 200
    api.delete(game, 1)
    assert api.send_hand(game, 0, 15, id="theirs", number=1).json["hands"] == []


def test_a_saved_number_is_compared_after_inference(api):
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    same = api.send_hand(game, {"out": True}, "3 11", number=1)
    assert (same.status_code, same.json) == (200, game)
    other = api.send_hand(game, 0, 20, number=1)
    assert (other.status_code, codes(other)) == (409, ["hand_differs"])
    assert api.game(game) == game


def test_a_number_beyond_the_next_and_a_finished_game_are_conflicts(api):
    game = api.start("Ann", "Ben", phases=[1])
    assert api.send_hand(game, 0, 60, number=2).status_code == 409
    game = api.play(game, (0, 60))
    assert (game["status"], game["winners"], game["next_hand"]) == ("finished", ["Ann"], None)
    assert api.send_hand(game, 0, 60, number=2).status_code == 409
    assert api.send_hand(game, 0, 60).status_code == 409
    assert api.send_hand(game, 0, 60, number=1).status_code == 200
