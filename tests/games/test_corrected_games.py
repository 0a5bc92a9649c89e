"""Seat changes and corrections of the rules follow the hands, also when those are corrected."""

import pytest

from tests.games.test_seat_changes import seats_of
from tests.importing.files import import_file, stored
from tests.support.clients import Api, codes, column, words
from tests.support.forms import change, games, try_change, undo
from tests.support.world import Page


def texts(game):
    return [line["text"] for line in game["changes"] if line["applied"]]


def join_form(member, game):
    return next(
        f.data
        for f in Page(member.get(seats_of(game))).forms
        if f.action.endswith("/join") and "name" in f.data
    )


@pytest.fixture
def game(api):
    return api.play(api.start("Ann", "Ben", "Cy", phases=[1, 2, 3]), (0, 5, 70))


@pytest.fixture
def ten_hands(api):
    """Ben left after the first hand, and has missed hands whose highest scores were 20 and 60."""
    game = api.play(api.start("Ann", "Ben", "Cy", progress="everyone_advances"), (0, 5, 70))
    return api.play(change(api, game, "leave", player="Ben"), (20, None, 0), (0, None, 60))


def test_someone_who_came_back_carries_on_from_their_corrected_hands(api, game):
    game = change(api, change(api, game, "leave", player="Ben"), "join", player="Ben")
    game = api.correct(api.play(game, (20, 0, 70)), 1, 0, 40, 70).json
    game = api.play(game, (5, 0, 70))
    assert (game["winners"], column(game, "total")) == (["Ann"], [25, 40, 210])
    assert texts(game) == ["Ben left", "Ben came back"]


def test_a_newcomer_follows_the_last_player_except_in_what_the_table_chose(api, game):
    joined = change(api, change(api, game, "join", player="Dee"), "join", player="Eve", total=30)
    joined = api.correct({**game, "version": joined["version"]}, 1, 0, 5, 20).json
    assert (column(joined, "total"), column(joined, "phase")) == ([0, 5, 20, 20, 30], [2] * 5)
    assert texts(joined) == ["Dee joined with 20 points", "Eve joined with 30 points"]


def test_a_total_given_for_someone_who_comes_back_holds(api, game):
    game = change(api, change(api, game, "leave", player="Ben"), "join", player="Ben", total=0)
    assert (column(game, "total"), column(game, "phase")) == ([0, 0, 70], [2, 2, 1])


def test_a_leaver_whose_name_is_typed_as_a_newcomer_keeps_their_progress(api, member, game):
    change(api, game, "leave", player="Ben")
    form = join_form(member, game) | {"name": "ben"}
    refused = member.post(f"{seats_of(game)}/join", form | {"total": "35"})
    assert "Ben carries on from their own hands" in words(refused)
    member.post(f"{seats_of(game)}/join", form)
    assert api.game(game)["players"] == game["players"]


def test_each_correction_of_the_rules_is_undone_alone(api):
    game = change(api, api.start(), "rules", rules={"phases": [1, 2, 3, 4, 5], "values": {"wild": 50}})
    game = undo(api, change(api, game, "rules", rules={"must_discard": True, "values": {"skip": 0}}), 0).json
    assert game["rules"] == api.start(must_discard=True, values={"skip": 0})["rules"]
    assert texts(game) == ["Rules corrected to: Must discard · Own card values"]


def test_a_correction_of_the_rules_that_needed_an_undone_one_no_longer_applies(api):
    game = change(api, api.start(), "rules", rules={"hand_size": 12})
    game = undo(api, change(api, game, "rules", rules={"phases": ["run11"]}), 0).json
    assert (game["rules"], texts(game), len(game["changes"])) == (api.start()["rules"], [], 1)


@pytest.mark.parametrize(("entered", "right", "completed"), [(60, 5, [1, 2]), (5, 60, [1])])
def test_a_switch_to_any_order_keeps_the_phases_of_corrected_hands(api, entered, right, completed):
    game = api.correct(api.play(api.start("Ann", "Ben"), (0, entered), (0, 5)), 1, 0, right).json
    game = change(api, game, "rules", rules={"progress": "any_order"})
    assert (column(game, "completed")[1], game["hands"][1]["flags"]) == (completed, [])


@pytest.mark.parametrize(
    ("kind", "body", "lines"),
    [
        ("sit_out", {"player": "Ben", "points": 25}, ["Ben sat out a hand for 25 points"]),
        ("leave", {"player": "Ben"}, ["Ben left"]),
        ("take_over", {"player": "Dee", "from": "Ben"}, ["Dee took over from Ben"]),
        ("end", {}, ["Ended early"]),
    ],
)
def test_sitting_out_no_longer_applies_once_it_is_overtaken(api, game, kind, body, lines):
    game = change(api, change(api, game, "sit_out", player="Ben", points=50), kind, **body)
    assert texts(game) == lines
    assert texts(undo(api, game).json) == ["Ben sat out a hand for 50 points"]


@pytest.mark.both_databases
def test_undone_hands_are_entered_again_with_the_players_who_played_them(api, member, game):
    game = api.play(game, (60, 0, 70))
    played = change(api, change(api, game, "leave", player="Ben"), "join", player="Dee")
    undone = api.delete(api.delete(played, 2).json, 1).json
    assert (column(undone, "name"), texts(undone)) == (["Ann", "Ben", "Cy"], [])
    assert "Ben left (waits for the hand" in words(member.get(f"/games/{game['id']}/sheet"))
    again = api.play(undone, (0, 5, 70), (60, 0, 70))
    assert (again["players"], again["hands"], texts(again)) == (
        played["players"],
        played["hands"],
        texts(played),
    )


def test_changes_stop_waiting_when_the_hand_is_brought_back_or_given_up(api, member, game):
    path = f"/games/{game['id']}"
    played = change(api, game, "leave", player="Ben")
    assert "would wait until hand 1 is saved again" in words(member.post(f"{path}/hands/1/delete"))
    api.delete(played, 1)
    restore = next(f.action for f in Page(member.get(f"{path}/log")).forms if f.action.endswith("restore"))
    member.post(restore, {"confirmed": "1"})
    assert api.game(game)["players"] == played["players"]
    api.delete(api.game(game), 1)
    assert "Stop waiting, and make them now" in words(member.get(seats_of(game)))
    member.post(seats_of(game, "stop_waiting"), {})
    assert column(api.game(game), "left") == [False, True, False]


def test_a_leaver_stays_last_when_the_last_hand_of_a_game_ended_early_is_deleted(api, game):
    game = change(api, change(api, api.play(game, (5, 0, 70)), "leave", player="Ann"), "end")
    assert api.delete(game, 2).json["winners"] == ["Ben"]


@pytest.mark.parametrize("body", [{"player": "Ben"}, {"player": "Dee", "from": "Ben"}])
def test_in_ten_hands_a_missed_hand_costs_its_highest_score_unless_agreed(api, ten_hands, body):
    kind = "take_over" if "from" in body else "join"
    back = change(api, ten_hands, kind, **body)
    assert (column(back, "total")[1], column(back, "phase")[1]) == (85, 4)
    assert texts(back)[-1].endswith("with 80 points for the missed hands")
    corrected = api.correct({**ten_hands, "version": back["version"]}, 3, 0, None, 90).json
    assert column(corrected, "total")[1] == 115
    assert column(change(api, undo(api, corrected).json, kind, missed=0, **body), "total")[1] == 5


def test_in_ten_hands_the_page_asks_what_the_missed_hands_cost(api, member, ten_hands):
    assert 'placeholder="80"' in member.get(seats_of(ten_hands)).text
    assert member.post(seats_of(ten_hands, "join"), {"name": "Ben"}).status_code == 422
    member.post(seats_of(ten_hands, "join"), {"player": 1, "missed": "100"})
    assert column(api.game(ten_hands), "total")[1] == 105
    assert codes(try_change(api, ten_hands, "join", player="Dee", missed=5)) == ["nothing_missed"]


@pytest.mark.parametrize(("agreed", "total"), [({}, 60), ({"points": 0}, 0), ({"points": 25}, 25)])
def test_in_ten_hands_sitting_out_costs_the_highest_score_unless_agreed(api, agreed, total):
    game = change(api, api.start(progress="everyone_advances"), "sit_out", player="Ben", **agreed)
    assert column(api.play(game, (0, None, 5, 60)), "total")[1] == total


@pytest.mark.parametrize("form", ["json", "csv", "xlsx"])
def test_an_imported_game_follows_corrections_like_the_original(app, api, ten_hands, form):
    game = change(api, change(api, ten_hands, "join", player="Ben"), "join", player="Dee")
    game = api.play(change(api, game, "sit_out", player="Ann"), (None, 0, 5, 60))
    game = change(api, change(api, game, "rules", rules={"decks": 2}), "rules", rules={"floating": True})
    game = api.play(change(api, game, "leave", player="Cy"), ({"out": True}, 5, None, 5))
    game = api.play(change(api, game, "join", player="Cy", missed=0), ({"out": True}, 5, 5, 5))
    api.delete(change(api, game, "leave", player="Dee"), 6)
    other = Api(app)
    assert import_file(other, api.call("GET", f"/export?format={form}").data)["notes"] == []
    assert form != "json" or stored(other) == stored(api)
    outcomes = []
    for family in (api, other):
        game = family.correct(
            {**games(family)[0], "players": ten_hands["players"]}, 3, {"out": True}, None, 90
        ).json
        game = family.correct(games(family)[0], 4, None, {"out": True}, 5, 100).json
        decks = next(place for place, line in enumerate(game["changes"]) if "decks" in line["text"])
        game = family.play(undo(family, game, decks).json, ({"out": True}, 5, 5, 5))
        outcomes.append((column(game, "total"), column(game, "left"), game["rules"]["decks"]))
    assert outcomes == [([120, 125, 170, 270], [False, False, False, True], 1)] * 2
