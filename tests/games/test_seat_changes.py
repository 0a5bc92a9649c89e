import pytest
from sqlalchemy import inspect

from scorekeeper.games import drafts
from scorekeeper.games.hands import record_hand
from scorekeeper.games.loading import editing
from scorekeeper.games.merging import merge_players
from scorekeeper.games.players import add_player, find_player
from scorekeeper.games.starting import start_game
from scorekeeper.models import Family, db
from scorekeeper.rules import replay_game
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.hands import Entry
from scorekeeper.rules.problems import Refused
from scorekeeper.web.forms import digests
from tests.support import changes
from tests.support.changes import undo_change
from tests.support.clients import Visitor, codes, column, words
from tests.support.forms import change, try_change, undo, without_version

#: A change as the API and as the page take it, the sheet's words for it, and a hand that may follow.
CHANGES = {
    "join": ({"player": "Eve"}, {"name": "Eve"}, "Eve joined with 95 points", (0, 5, 5, 5, 5)),
    "sit_out": (
        {"player": "Cy", "points": 20},
        {"player": 2, "points": "20"},
        "Cy sat out a hand for 20 points",
        (0, 5, None, 5),
    ),
    "leave": ({"player": "Ben"}, {"player": 1}, "Ben left", (0, None, 5, 5)),
    "take_over": (
        {"player": "Eve", "from": "Cy"},
        {"from": 2, "name": "Eve"},
        "Eve took over from Cy",
        (0, 5, 5, 5),
    ),
    "reseat": (
        {"players": ["Ben", "Ann", "Dee", "Cy"]},
        {"players": [1, 0, 3, 2], "shown": digests({"players": [0, 1, 2, 3]})},
        "New seats: Ben, Ann, Dee",
        (0, 5, 5, 5),
    ),
    "dealer": ({"player": "Dee"}, {"player": 3}, "Dee was made dealer", (0, 5, 5, 5)),
}


@pytest.fixture
def game(api):
    return api.play(api.start(), (0, 15, 25, 95))


def seats_of(game, kind=""):
    return f"/games/{game['id']}/seats/{kind.replace('_', '-')}".rstrip("/")


def standing(game):
    return [(p["name"], p["phase"], p["total"]) for p in game["players"] if not p["left"]], game["dealer"]


@pytest.mark.parametrize("kind", CHANGES)
def test_the_page_and_the_api_make_the_same_change_and_undo_it(api, member, game, kind):
    body, form, said, _ = CHANGES[kind]
    changed = change(api, game, kind, **body)
    assert changed["players"] != game["players"] or changed["dealer"] != game["dealer"]
    assert without_version(undo(api, changed).json) == without_version(game)
    member.post(seats_of(game, kind), {**form, "confirmed": 1})
    on_page = api.game(game)
    assert (on_page["players"], on_page["dealer"]) == (changed["players"], changed["dealer"])
    assert said in words(member.get(f"/games/{game['id']}/sheet"))
    assert said in words(member.get(seats_of(game)))
    back = member.post(
        f"/games/{game['id']}/changes/{on_page['changes'][0]['id']}/undo", {"next": seats_of(game)}
    )
    assert back.request.path == seats_of(game)
    assert without_version(api.game(game)) == without_version(game)


@pytest.mark.both_databases
def test_every_change_survives_the_correction_and_deletion_of_an_earlier_hand(api):
    expected = {
        "join": ([("Ann", 2, 0), ("Ben", 2, 5), ("Cy", 2, 5), ("Dee", 2, 5), ("Eve", 2, 5)], "Ben"),
        "sit_out": ([("Ann", 2, 0), ("Ben", 2, 5), ("Cy", 1, 20), ("Dee", 2, 5)], "Ben"),
        "leave": ([("Ann", 2, 0), ("Cy", 2, 5), ("Dee", 2, 5)], "Cy"),
        "take_over": ([("Ann", 2, 0), ("Ben", 2, 5), ("Eve", 2, 5), ("Dee", 2, 5)], "Ben"),
        "reseat": ([("Ben", 2, 0), ("Ann", 2, 5), ("Dee", 2, 5), ("Cy", 2, 5)], "Dee"),
        "dealer": ([("Ann", 2, 0), ("Ben", 2, 5), ("Cy", 2, 5), ("Dee", 2, 5)], "Ann"),
    }
    for kind, (body, _, _, hand) in CHANGES.items():
        first = api.play(api.start(), (0, 15, 25, 95))
        game = api.play(change(api, first, kind, **body), hand)
        corrected = api.correct({**first, "version": game["version"]}, 1, 10, 0, 25, 95).json
        gained = {
            new["name"]: new["total"] - old["total"]
            for new, old in zip(corrected["players"], game["players"], strict=True)
        }
        assert {name: points for name, points in gained.items() if points} == {"Ann": 10, "Ben": -15}
        game = api.delete(corrected, 1).json
        assert standing(game) == expected[kind], kind
        assert [(c["kind"], c["applied"], c["after_hand"]) for c in game["changes"]] == [(kind, True, 0)]
        assert game["hands"][0]["flags"] == []


def test_a_newcomer_starts_where_the_table_says(api, member, game):
    member.post(seats_of(game, "join"), {"name": "Eve", "phase": "4", "total": "70", "after": "0"})
    assert standing(api.game(game))[0][:2] == [("Ann", 2, 0), ("Eve", 4, 70)]
    game = api.play(api.start("Ann", "Ben", progress="any_order"), ({"out": True, "phase": 7}, 60))
    member.post(seats_of(game, "join"), {"pick": "Cy", "completed": ["9", "3"]})
    assert column(api.game(game), "completed") == [[7], [], [9, 3]]
    game = api.play(api.start("Ann", "Ben", progress="everyone_advances"), (0, 60))
    assert standing(change(api, game, "join", player="Cy"))[0][2] == ("Cy", 2, 60)


def test_someone_who_left_comes_back_where_they_stood(api, member, game):
    api.play(change(api, game, "leave", player="Ben"), (0, None, 5, 5))
    member.post(seats_of(game, "join"), {"player": 1})
    assert standing(api.game(game))[0][1] == ("Ben", 2, 15)


def test_undoing_a_take_over_hands_the_later_scores_back(api, game):
    game = api.play(change(api, game, "take_over", player="Eve", **{"from": "Cy"}), (0, 5, 10, 5))
    game = undo(api, game).json
    assert (standing(game)[0][2], game["hands"][1]["flags"]) == (("Cy", 3, 35), [])


@pytest.mark.both_databases
def test_a_half_entered_hand_goes_with_the_seat(family):
    game = start_game(family, ["Ann", "Ben"], CLASSIC).game
    changes.enter_draft(game, {1: {"points": 15}}, after=0)
    changes.mark_skipped(game, 1)
    table = changes.take_over(game, 1, "Cy")
    assert (drafts.draft_of(table), game.skipped) == ({2: Entry(points=15)}, [2])
    table = undo_change(game, table.events[-1].id)
    assert (drafts.draft_of(table), game.skipped) == ({1: Entry(points=15)}, [1])


def test_sitting_out_twice_is_one_change(api, game):
    change(api, game, "sit_out", player="Cy")
    again = try_change(api, game, "sit_out", player="cy")
    assert (again.status_code, len(again.json["changes"])) == (200, 1)


def test_the_seventh_player_raises_the_question_of_decks(api, member):
    game = api.start(*"ABCDEF")
    asked = member.post(seats_of(game, "join"), {"name": "Gus", "total": "35"})
    assert "say how many decks" in words(asked)
    assert ('value="Gus"' in asked.text, 'value="35"' in asked.text) == (True, True)
    member.post(seats_of(game, "join"), {"name": "A", "decks": "2"})
    assert api.game(game) == game
    member.post(seats_of(game, "join"), {"name": "Gus", "decks": "2"})
    assert (len(api.game(game)["players"]), api.game(game)["rules"]["decks"]) == (7, 2)


def test_no_undo_leaves_a_table_that_cannot_be_dealt(api):
    game = api.start(*"ABCDEFGHIJ")
    assert codes(try_change(api, game, "join", player="K")) == ["deck_too_small"]
    assert codes(undo(api, change(api, game, "join", player="K", decks=2), 0)) == ["undo_leaves_no_game"]
    for kind in ("leave", "sit_out"):
        game = change(api, change(api, api.start("A", "B"), "join", player="C"), kind, player="B")
        assert codes(undo(api, game, 0)) == ["undo_leaves_no_game"]


def test_a_guest_changes_seats_but_sees_no_roster_and_changes_no_rule(app, api, member):
    api.start("Secret Sue", "Ann")
    game = api.start(*"ABCDEF")
    guest, viewer = (Visitor(app, api.game_link(game, kind)) for kind in ("guest", "view"))
    assert "Secret Sue" in member.get(seats_of(game)).text
    assert "Secret Sue" not in guest.get(seats_of(game)).text
    guest.post(seats_of(game, "join"), {"name": "Gus", "decks": "3"})
    assert (column(api.game(game), "name")[-1], api.game(game)["rules"]["decks"]) == ("Gus", 1)
    assert guest.get(f"/games/{game['id']}/rules/edit").status_code == 403
    assert viewer.post(seats_of(game, "leave"), {"player": 0}).status_code == 403


def test_seats_are_reordered_without_a_script(api, member, game):
    page = member.post(seats_of(game, "reseat"), {"players": [0, 1, 2, 3], "up": "2"})
    assert "Change seats A Ann C Cy B Ben D Dee" in words(page)
    assert api.game(game) == game


def test_a_change_that_makes_no_sense_says_why_and_changes_nothing(api, member):
    game = api.start("Ann", "Ben")
    for body, code in [
        ({"kind": "dance"}, "unknown_choice"),
        ({"kind": "join"}, "field_missing"),
        ({"kind": "join", "player": "ann"}, "already_seated"),
        ({"kind": "join", "player": "Cy", "phase": 11}, "unknown_phase"),
        ({"kind": "join", "player": "Cy", "completed": [3]}, "completed_out_of_order"),
        ({"kind": "join", "player": "Cy", "completed": list(range(1, 11))}, "nothing_left_to_play"),
        ({"kind": "join", "player": "Cy", "phase": 2, "completed": [1]}, "phase_or_completed"),
        ({"kind": "join", "player": "Cy", "total": 0.5}, "expected_number"),
        ({"kind": "join", "player": "Cy", "after": "Zed"}, "unknown_player"),
        ({"kind": "leave", "player": "Ann"}, "too_few_left"),
        ({"kind": "sit_out", "player": "Ann"}, "too_few_left"),
        ({"kind": "take_over", "player": "Ben", "from": "Ann"}, "already_seated"),
        ({"kind": "reseat", "players": ["Ann", "Ann"]}, "order_incomplete"),
        ({"kind": "dealer", "player": "Ben", "version": 0}, "stale_version"),
        ({"kind": "share"}, "no_tie_now"),
        ({"kind": "end"}, "nothing_to_rank"),
    ]:
        assert codes(try_change(api, game, **body)) == [code], body
    for kind in CHANGES:
        for text in ("", "77", "\x00²"):
            form = dict.fromkeys(["player", "from", "name", "phase", "after", "players", "up", "total"], text)
            assert member.post(seats_of(game, kind), form).status_code == 422, (kind, text)
    assert api.game(game) == game


@pytest.mark.parametrize("kind", ["leave", "sit_out"])
def test_points_entered_for_this_hand_are_not_dropped_unasked(api, member, game, kind):
    member.send(f"/games/{game['id']}/draft", {"after": 1, "results": {"2": {"points": 80}}})
    asked = member.post(seats_of(game, kind), {"player": 2})
    assert "What is entered for Cy in this hand would not count." in words(asked)
    assert api.game(game)["version"] == game["version"]
    member.post(seats_of(game, kind), {"player": 2, "confirmed": "1"})
    assert api.game(game)["version"] > game["version"]


def test_a_request_replays_a_game_once_and_once_more_after_it_writes(api, member, game, monkeypatch):
    replays = []
    counted = lambda *arguments: replays.append(1) or replay_game(*arguments)  # noqa: E731
    monkeypatch.setattr("scorekeeper.games.loading.replay_game", counted)
    game = change(api, game, "join", player="Eve", decks=2)
    api.play(game, (0, 5, 5, 5, 5))
    assert (len(replays), game["rules"]["decks"]) == (4, 2)


def test_a_refusal_shows_the_game_as_loaded_unless_another_phone_has_changed_it(app, family):
    game = start_game(family, ["Ann", "Ben"], CLASSIC).game
    with pytest.raises(Refused), editing(game) as loaded:
        record_hand(loaded, {0: {"out": True}})
    assert loaded.after_rollback() is loaded
    changes.record_hand(game, {0: {"out": True}, 1: {"points": 5}})
    assert len(loaded.after_rollback().state.hands) == 1

    with pytest.raises(Refused), editing(game) as loaded:
        record_hand(loaded, {0: {"out": True}})
    # In a session of its own, which moves the game's revision but not its version.
    with app.app_context():
        theirs = db.session.get(Family, inspect(family).identity)
        merge_players(theirs, find_player(theirs, "Ben").id, add_player(theirs, "Zed").id)
    assert loaded.after_rollback().names == {0: "Ann", 1: "Zed"}
