"""The poll, and the unfinished hand that phones share."""

import html
import json
import re

import pytest

from tests.support.clients import Visitor, codes, poll_of, words


@pytest.fixture
def game(api):
    return api.start()


@pytest.fixture
def guest(app, api, game):
    return Visitor(app, api.game_link(game, "guest"))


def state(visitor, game):
    page = visitor.get(f"/games/{game['id']}/live").text
    return json.loads(html.unescape(re.search("data-state='([^']*)'", page)[1]))


def share(visitor, game, results, after=0):
    return visitor.send(f"/games/{game['id']}/draft", {"after": after, "results": results})


def test_the_poll_is_empty_until_something_visible_changes(api, member, game):
    url = poll_of(member, game)
    assert member.get(url).status_code == 204
    share(member, game, {"1": {"points": 15}})
    assert member.get(url).status_code == 200
    assert api.game(game)["version"] == game["version"]


def test_entries_for_different_players_never_overwrite_each_other(member, guest, game):
    share(member, game, {"1": {"points": 15}})
    share(guest, game, {"2": {"cards": "red 7, wild"}})
    assert state(member, game)["draft"] == {"1": {"points": 15}, "2": {"cards": "R7 W"}}


def test_the_latest_word_on_who_went_out_stands(member, guest, game):
    share(member, game, {"0": {"out": True}})
    share(guest, game, {"3": {"out": True}})
    assert state(member, game)["draft"] == {"3": {"out": True}}


def test_a_phone_that_is_behind_changes_nothing_and_gets_the_game(api, member, guest, game):
    revision = state(guest, game)["revision"]
    share(member, game, {"1": {"points": 15}})
    whole = {"0": {"out": True}, "1": {"points": 20}, "2": {"points": 5}, "3": {"points": 5}}
    for path in ("draft", "hands"):
        answer = guest.send(
            f"/games/{game['id']}/{path}", {"after": 0, "revision": revision, "results": whole}
        )
        assert answer.status_code == 409 and 'id="live"' in answer.json["html"]
    assert state(member, game)["draft"] == {"1": {"points": 15}}
    assert api.game(game) == game


def test_entries_do_not_outlast_a_change_of_the_hand_before_them(api, member, game):
    game = api.play(game, (0, 15, 25, 90), (10, 0, 70, 20), (0, 5, 5, 5))
    share(member, game, {"1": {"points": 15}}, after=3)
    game = api.delete(game, 1).json
    assert state(member, game)["draft"] == {"1": {"points": 15}}
    api.delete(game, 2)
    assert state(member, game)["draft"] == {}


def test_the_plain_form_leaves_out_a_total_that_an_out_covers(member, game):
    share(member, game, {"1": {"out": True, "points": 15}, "2": {"points": 25}})
    page = member.get(f"/games/{game['id']}/hands/form").text
    assert 'value="25"' in page and 'value="15"' not in page


def test_a_late_entry_never_slips_into_the_next_hand(api, member, game):
    api.play(game, (0, 15, 25, 90))
    assert share(member, game, {"1": {"points": 15}}).json["hand"] == 1
    assert codes(share(member, game, {"1": {"points": 20}})) == ["hand_differs"]
    assert state(member, game)["draft"] == {}


@pytest.mark.parametrize(
    ("results", "code"),
    [
        ({"9": {"points": 5}}, "unknown_player"),
        ({"1": {"melds": "low low low"}}, "number_needed"),
        ({"1": {"cards": "13"}}, "unreadable_card"),
        ({"1": 15}, "expected_object"),
    ],
)
def test_an_unreadable_entry_is_refused_and_spoils_no_screen(member, game, results, code):
    assert codes(share(member, game, results)) == [code]
    assert state(member, game)["draft"] == {}


def test_the_dealers_label_follows_the_seats_not_the_ranks(api, member, game):
    api.play(game, (90, 25, 15, 0))
    page = member.get(f"/games/{game['id']}").text
    assert "Dee leads · Ben deals" in page


def test_the_big_screen_says_counting_only_once_the_hand_is_over(member, game):
    member.post(f"/games/{game['id']}/skips/2")
    share(member, game, {"1": {"melds": "7 7 7 + 9 9 9"}})
    board = words(member.get(f"/games/{game['id']}/board"))
    assert "Skipped" in board and "Counting" not in board
    share(member, game, {"1": {"out": True}})
    assert words(member.get(f"/games/{game['id']}/board")).count("Counting") == 3


def test_the_big_screen_gives_no_chance_to_those_outside_a_tie_break(api, member):
    game = api.play(api.start("Ann", "Ben", "Cy", phases=[1, 2]), (0, 10, 60), (10, 0, 5))
    assert words(member.post(f"/games/{game['id']}/board/chances", {"show": 1})).count("to win") == 2
