import pytest

from scorekeeper.models import Game, db
from tests.support.changes import abandon, enter_draft
from tests.support.clients import codes, column

LAID = {"points": 50, "laid": True}


def result(game, name, number=1):
    return game["hands"][number - 1]["results"][name]


@pytest.mark.both_databases
def test_games_are_listed_newest_first_fifty_a_page(api):
    ids = [api.start("Ann", "Ben")["id"] for _ in range(52)][::-1]
    first = api.call("GET", "/games").json
    api.start("Ann", "Ben")
    second = api.call("GET", first["next"].partition("/api/v1")[2]).json
    assert [[game["id"] for game in page["games"]] for page in (first, second)] == [ids[:50], ids[50:]]
    assert second["next"] is None
    assert first["games"][0] == api.game({"id": ids[0]})
    assert api.call("GET", "/games?before=yesterday").status_code == 422


@pytest.mark.both_databases
def test_names_are_any_script_and_one_person_has_one_spelling(api):
    names = ["Ann", "李雷", "مريم", "Ö" * 40]
    assert column(api.start(*names), "name") == names
    game = api.start("Ben", " ann ")
    assert column(game, "name") == ["Ben", "Ann"]
    body = {"results": {"BEN": {"out": True}, "ann ": {"points": 5}}}
    assert column(api.call("POST", f"/games/{game['id']}/hands", body).json, "total") == [0, 5]
    assert codes(api.call("POST", "/games", {"players": ["Ann", "Ö" * 41]})) == ["text_too_long"]


def test_the_first_dealer_can_be_chosen(api):
    response = api.call("POST", "/games", {"players": ["Ann", "Ben", "Cy"], "dealer": "cy"})
    assert (response.json["dealer"], response.json["starter"]) == ("Cy", "Ann")
    assert response.location == f"/api/v1/games/{response.json['id']}"


@pytest.mark.parametrize(
    ("entry", "laid"),
    [
        (15, True),
        (50, False),
        (LAID, True),
        ("W W", True),
        ("1 2 4 4 7 9 10 12 S W", False),
        ({"points": 50, "melds": "7 7 7 + 9 9 9"}, True),
    ],
)
def test_laid_is_inferred_unless_given_or_implied_by_melds(api, entry, laid):
    game = api.play(api.start("Ann", "Ben"), (0, entry))
    assert (result(game, "Ben")["laid"], result(game, "Ann")["out"]) == (laid, True)
    assert column(game, "completed") == [[1], [1] * laid]


def test_with_floating_no_points_need_not_mean_out(api):
    ben = result(api.play(api.start("Ann", "Ben", floating=True), ({"out": True}, 0)), "Ben")
    assert ben == {"out": False, "laid": True, "phase": 1, "points": 0}
    assert api.send_hand(api.start("Ann", "Ben"), {"out": True}, 0).status_code == 422


def test_in_any_order_whoever_laid_says_which_phase(api):
    game = api.start("Ann", "Ben", progress="any_order")
    assert column(game, "phase") == [None, None]
    assert api.send_hand(game, 0, 60, force=True).status_code == 422
    game = api.play(game, ({"out": True, "phase": 6}, 60), ({"out": True, "phase": "set3+run4"}, 60))
    assert [sorted(done) for done in column(game, "completed")] == [[2, 6], []]
    assert api.send_hand(game, {"out": True, "phase": 6}, 60, force=True).status_code == 422


@pytest.mark.parametrize(
    "hand", [(0, 400), (0, 7), (0, "W " * 12), (60, 60), ({"out": True, "melds": "1 2 3 + 4 5 6"}, 60)]
)
def test_a_doubted_hand_is_saved_by_force_and_keeps_its_flags(api, hand):
    game = api.start("Ann", "Ben")
    doubted = api.send_hand(game, *hand)
    assert doubted.status_code == 422
    assert all(problem["forceable"] for problem in doubted.json["problems"])
    assert api.game(game) == game
    assert api.play(game, hand, force=True)["hands"][0]["flags"] == doubted.json["problems"]


@pytest.mark.parametrize(
    "hand",
    [
        (0, None),
        (0, 0),
        ({"out": True, "points": 5}, 15),
        ({"out": True, "laid": False}, 15),
        (0, -5),
        (0, {"points": 7.5}),
        (0, {"points": True}),
        (0, "13"),
        (0, {"cards": "3 11", "points": 20}),
        (0, {}),
    ],
)
def test_force_never_saves_a_refused_hand(api, hand):
    game = api.start("Ann", "Ben")
    refused = api.send_hand(game, *hand, force=True)
    assert refused.status_code == 422
    assert not any(problem["forceable"] for problem in refused.json["problems"])
    assert api.game(game) == game


@pytest.mark.both_databases
def test_a_correction_recomputes_what_follows_and_a_stale_one_is_refused(api):
    stale = api.play(api.start("Ann", "Ben"), (0, 15), (20, 0))
    game = api.correct(stale, 1, 0, 60).json
    assert (column(game, "total"), column(game, "phase")) == ([20, 60], [3, 2])
    assert (result(game, "Ben", 2)["phase"], game["version"]) == (1, stale["version"] + 1)
    for response in (api.correct(stale, 1, 0, 5), api.delete(stale, 1)):
        assert (response.status_code, codes(response)) == (409, ["stale_version"])
    assert api.correct(game, 1, 0, 400).status_code == 422
    assert [api.correct(game, 3, 0, 5).status_code, api.delete(game, 0).status_code] == [404, 404]
    for query in ("", "?version=", "?version=x", "?version=-1"):
        assert api.call("DELETE", f"/games/{game['id']}/hands/1{query}").status_code == 422
    assert api.game(game) == game


def test_hands_beyond_a_new_end_are_kept_uncounted(api):
    game = api.play(api.start("Ann", "Ben", phases=[1, 2]), (60, 0), (0, 60), (15, 0))
    assert game["winners"] == ["Ben"]
    game = api.correct(game, 1, 0, 60).json
    assert (game["winners"], column(game, "total")) == (["Ann"], [0, 120])
    assert [hand["counted"] for hand in game["hands"]] == [True, True, False]
    assert (column(game, "phase"), game["next_hand"]) == ([None, 1], None)


def test_a_later_hand_that_no_longer_fits_is_flagged(api):
    game = api.play(api.start("Ann", "Ben"), (0, 60), (0, {"points": 100, "laid": True}))
    game = api.correct(game, 1, 0, 15).json
    assert [[flag["player"] for flag in hand["flags"]] for hand in game["hands"]] == [[], ["Ben"]]
    assert column(game, "total") == [0, 115]


def test_the_version_ignores_what_is_only_being_entered(app, api):
    game = api.start("Ann", "Ben")
    with app.app_context():
        enter_draft(db.session.get(Game, game["id"]), {1: {"points": 15}}, after=0)
    assert api.game(game) == game


def test_an_abandoned_game_has_ended(app, api):
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    with app.app_context():
        abandon(db.session.get(Game, game["id"]))
    game = api.game(game)
    assert (game["status"], game["next_hand"], game["winners"]) == ("abandoned", None, [])
    assert api.send_hand(game, 0, 15).status_code == 409
