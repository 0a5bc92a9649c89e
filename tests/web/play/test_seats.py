"""The forms of the Seats page."""

import pytest

from scorekeeper.web.forms import digests
from tests.support.clients import words
from tests.support.forms import change


@pytest.fixture
def game(api):
    return change(api, api.start("Ann", "Ben", "Cy", "Dee"), "leave", player="Dee")


@pytest.mark.parametrize(
    ("kind", "fields", "recorded"),
    [
        ("dealer", {"player": 1}, "dealer"),
        ("sit_out", {"player": 1, "points": " 25 "}, "sit_out"),
        ("leave", {"player": 1, "confirmed": 1}, "leave"),
        ("join", {"player": 3}, "join"),
        ("take_over", {"from": 1, "name": "Eve"}, "take_over"),
        ("join", {"pick": "Eve", "phase": 2, "total": ""}, "join"),
        ("reseat", {"players": [2, 0, 1], "shown": digests({"players": [0, 1, 2]})}, "reseat"),
    ],
)
def test_each_form_makes_its_change(api, member, game, kind, fields, recorded):
    assert member.post(f"/games/{game['id']}/seats/{kind.replace('_', '-')}", fields).status_code == 200
    assert [line["kind"] for line in api.game(game)["changes"]] == ["leave", recorded]


@pytest.mark.parametrize(
    ("action", "fields", "message"),
    [
        ("sit-out", {"player": 1, "points": "lots"}, "Points must be a whole number"),
        ("join", {"name": "Eve", "total": "few"}, "Points must be a whole number"),
        ("take-over", {"from": 1, "name": "Cy"}, "Cy"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(api, member, game, action, fields, message):
    page = member.post(f"/games/{game['id']}/seats/{action}", fields)
    assert page.status_code == 422
    assert message in words(page).partition("Ann")[0]
    assert all(f'value="{value}"' in page.text for value in fields.values())
    assert api.game(game) == game


def test_without_scripts_a_player_moves_up_before_the_order_is_saved(api, member, game):
    page = member.post(f"/games/{game['id']}/seats/reseat", {"players": [0, 1, 2], "up": 2})
    assert "Ann C Cy B Ben Save this order" in words(page)
    assert api.game(game) == game


def test_leaving_asks_first(api, member, game):
    asked = member.post(f"/games/{game['id']}/seats/leave", {"player": 1})
    assert (asked.status_code, "Ben leaves the game" in words(asked)) == (409, True)
    assert api.game(game) == game
