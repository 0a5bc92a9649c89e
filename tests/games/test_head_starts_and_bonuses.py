"""Starting ahead, and points that no hand gave."""

import pytest

from tests.importing.files import import_file
from tests.support.clients import Api, codes, column, words
from tests.support.forms import change, games, send, try_change, undo

LILY = {"name": "Lily", "phase": 3, "total": 40}


def start(api, *players, **rules):
    return api.call("POST", "/games", {"players": players, "rules": rules})


def test_a_head_start_counts_shows_on_the_sheet_and_sets_no_record(api, member):
    game = start(api, "Ann", LILY, phases=[1, 2, 3]).json
    assert (column(game, "phase"), column(game, "total")) == ([1, 3], [0, 40])
    game = api.play(game, (5, 0))
    assert (game["winners"], column(game, "total")) == (["Lily"], [5, 40])
    assert "Lily started with 2 phases done and 40 points" in words(member.get(f"/games/{game['id']}/sheet"))
    records = words(member.get("/history/records"))
    assert ("Lily" in records, "Ann" in records) == (False, True)


def test_in_any_order_the_completed_phases_are_named(api):
    game = start(api, "Ann", {"name": "Lily", "completed": [7, 10]}, progress="any_order").json
    assert column(game, "completed") == [[], [7, 10]]


def test_ten_hands_taken_up_halfway_lasts_the_hands_that_are_left(api):
    players = [{"name": "Ann", "phase": 9, "total": 200}, {"name": "Ben", "phase": 9, "total": 100}]
    game = api.play(start(api, *players, progress="everyone_advances").json, (0, 60), (0, 5))
    assert (game["winners"], column(game, "total")) == (["Ben"], [200, 165])


def test_one_players_phases_count_for_nothing_once_the_game_is_corrected_to_ten_hands(api):
    game = change(api, start(api, "Ann", LILY).json, "rules", rules={"progress": "everyone_advances"})
    assert (column(game, "phase"), column(game, "total")) == ([1, 1], [0, 40])


@pytest.mark.parametrize(
    ("player", "rules", "code"),
    [
        (LILY | {"phase": 11}, {}, "unknown_phase"),
        (LILY, {"progress": "any_order"}, "phase_or_completed"),
        (LILY, {"progress": "everyone_advances"}, "one_phase_for_all"),
        (LILY | {"total": 1.5}, {}, "expected_number"),
        ({"name": "Lily", "completed": [2]}, {}, "completed_out_of_order"),
        ({"name": "Lily", "completed": [1]}, {"phases": [1]}, "nothing_left_to_play"),
        ({"phase": 2}, {}, "field_missing"),
    ],
)
def test_a_head_start_that_cannot_be_is_refused(api, player, rules, code):
    assert (codes(start(api, "Ann", player, **rules)), games(api)) == ([code], [])


def test_the_form_gives_head_starts_by_row_and_starts_one_game(api, member):
    page = member.get("/games/new")
    rows = {"name": ["Ann", "", "Lily"], "start_phase": ["", "", "3"], "start_total": ["", "", " 40"]}
    refused = send(member, page, head_starts="y", **rows | {"start_total": ["", "", "lots"]})
    assert (refused.status_code, "Lily" in words(refused), 'value="lots"' in refused.text) == (
        422,
        True,
        True,
    )
    for _ in range(2):
        send(member, page, head_starts="y", **rows)
    [game] = games(api)
    assert (column(game, "phase"), column(game, "total")) == ([1, 3], [0, 40])


def test_a_bonus_counts_for_the_winner_and_can_be_undone(api, member):
    game = api.play(api.start("Ann", "Ben", phases=[1, 2]), (0, 15))
    member.post(
        f"/games/{game['id']}/seats/adjust", {"player": 1, "bonus": 1, "points": 50, "note": "Dishes"}
    )
    game = api.play(game, (0, 5))
    assert (game["winners"], column(game, "total")) == (["Ben"], [0, -30])
    sheet = member.get(f"/games/{game['id']}/sheet")
    assert "Bonus for Ben: 50 points off (Dishes)" in words(sheet)
    assert undo(api, game).json["winners"] == ["Ann"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"points": 0}, "no_points"),
        ({"points": 10_000}, "expected_number"),
        ({"note": "x" * 61}, "text_too_long"),
    ],
)
def test_a_bonus_that_cannot_be_is_refused(api, body, code):
    assert codes(try_change(api, api.start(), "adjust", **{"player": "Ben", "points": 5} | body)) == [code]


@pytest.mark.parametrize("format", ["json", "csv", "xlsx", "bgsplay"])
def test_both_survive_export_and_import(app, api, format):
    game = start(api, "Ann", LILY, phases=[1, 2, 3]).json
    change(api, game, "adjust", player="Lily", points=-100, note="=1+1")
    change(api, game, "join", player="Cy")
    change(api, game, "adjust", player="Ann", points=25)
    game = api.play(api.game(game), (5, 0, 60))
    other = Api(app)
    import_file(
        other,
        api.call(
            "GET",
            f"/games/{game['id']}/export?format={format}"
            if format == "bgsplay"
            else f"/export?format={format}",
        ).data,
    )
    [copy] = games(other)
    assert (copy["winners"], column(copy, "total")) == (["Lily"], [30, -60, 60])
    if format != "bgsplay":
        assert [line["text"] for line in copy["changes"]] == [line["text"] for line in game["changes"]]


def test_a_bonus_after_the_last_hand_changes_the_winner(api, member):
    game = api.play(api.start("Ann", "Ben", phases=[1]), (0, 15))
    assert "Bonus or penalty" in words(member.get(f"/games/{game['id']}"))
    assert "can change the winner" in words(member.get(f"/games/{game['id']}/seats"))
    member.post(f"/games/{game['id']}/seats/adjust", {"player": 1, "bonus": 1, "points": 20})
    game = api.game(game)
    assert (game["winners"], game["reason"], column(game, "rank")) == (["Ben"], "lowest_finisher", [2, 1])
    assert "Ben takes the crown" in words(member.get(f"/games/{game['id']}/records"))
    assert undo(api, game).json["winners"] == ["Ann"]


def test_a_bonus_ends_a_needless_tie_break_and_can_start_one(api):
    game = api.play(api.start("Ann", "Ben", phases=[1, 2]), (0, 5), (5, 0))
    assert game["status"] == "tiebreak"
    game = change(api, game, "adjust", player="Ben", points=-10)
    assert game["winners"] == ["Ben"]
    game = change(api, game, "adjust", player="Ann", points=-10)
    assert api.play(game, (0, None))["winners"] == ["Ann"]
    game = change(api, game, "adjust", player="Ann", points=5)
    assert (game["winners"], game["hands"][-1]["counted"]) == (["Ben"], False)


def test_a_bonus_counts_after_an_early_end_and_not_in_an_abandoned_game(api):
    game = change(api, api.play(api.start("Ann", "Ben"), (0, 5)), "end")
    assert change(api, game, "adjust", player="Ann", points=10)["winners"] == ["Ben"]
    game = change(api, api.start("Ann", "Ben"), "abandon")
    assert codes(try_change(api, game, "adjust", player="Ann", points=10)) == ["game_over"]


def test_the_bonus_of_a_hand_that_no_longer_counts_goes_with_it_and_a_later_one_counts(api):
    game = api.play(api.start("Ann", "Ben", phases=[1]), (50, 60), force=True)
    game = change(api, api.play(game, (50, 60), force=True), "adjust", player="Ben", points=-100)
    game = api.correct(game, 1, 0, 15).json
    assert (game["winners"], column(game, "total")) == (["Ann"], [0, 15])
    game = change(api, game, "adjust", player="Ben", points=-20)
    assert (game["winners"], column(game, "total")) == (["Ben"], [0, -5])


def test_undoing_a_hand_says_what_becomes_of_its_bonus(api, member):
    game = change(api, api.play(api.start("Ann", "Ben"), (0, 5)), "adjust", player="Ann", points=-20)
    asked = member.post(f"/games/{game['id']}/hands/1/delete")
    assert "The bonus of 20 points for Ann stays" in words(asked)


def test_in_any_order_the_form_takes_the_ticked_phases_and_a_minus(api, member):
    rows = {"name": ["Ann", "Lily"], "start_completed": ["1:1", "1:3"], "start_total": ["", "−20"]}
    send(
        member, member.get("/games/new"), head_starts="y", progress="any_order", start_phase=["3", ""], **rows
    )
    [game] = games(api)
    assert (column(game, "completed"), column(game, "total")) == ([[], [1, 3]], [0, -20])


def test_a_head_start_is_given_and_changed_during_the_game(api, member):
    game = api.play(api.start("Ann", "Lily"), (0, 5))
    path, given = f"/games/{game['id']}/seats/head-start", {"player": 1, "phase": 3, "total": "-20"}
    assert "Lily would be on Phase 4, not Phase 2" in words(member.post(path, given))
    member.post(path, given | {"confirmed": 1})
    assert (column(api.game(game), "phase"), column(api.game(game), "total")) == ([2, 4], [0, -15])
    game = change(api, game, "head_start", player="Lily", phase=2)
    assert (column(game, "phase"), column(game, "total")) == ([2, 3], [0, 5])
    assert column(undo(api, game).json, "total") == [0, -15]
    change(api, game, "join", player="Cy")
    assert codes(try_change(api, game, "head_start", player="Cy", total=5)) == ["joined_later"]
