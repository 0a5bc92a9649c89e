"""The score sheet and its hands, the invitation and the big screen."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults


def long_game(api, players):
    points = [0, *[60] * (players - 1)]
    hands = [points[-turn % players :] + points[: -turn % players] for turn in range(18)]
    return api.play(api.start(*"ABCDEFG"[:players], decks=2), *hands)


@pytest.mark.parametrize("players", [4, 7])
def test_the_names_stay_in_view_as_the_sheet_scrolls(api, phone, players):
    phone.goto(f"/games/{long_game(api, players)['id']}/sheet")
    phone.locator("#hand-18 td").first.scroll_into_view_if_needed()
    expect(phone.locator("#hand-1")).not_to_be_in_viewport()
    expect(phone.locator(".sheet thead bdi").first).to_be_in_viewport()


def test_a_saved_hand_the_invitation_and_the_big_screen_are_accessible(api, phone):
    game = api.play(api.start("Ann", "Ben"), ({"out": True, "melds": "R7 B7 G7 + 11 11 W"}, "3 12 S"))
    phone.goto(f"/games/{game['id']}/sheet")
    phone.get_by_role("link", name="Hand 1", exact=True).tap()
    expect(phone.get_by_role("img", name="Wild as 11")).to_be_visible()
    assert faults(phone) == []
    phone.goto(f"/games/{game['id']}/invite")
    expect(phone.get_by_role("img", name="QR code")).to_be_hidden()
    phone.get_by_text("Only this game").tap()
    phone.get_by_role("button", name="Limit guests to their own cards").tap()
    expect(phone.get_by_text("enter only their own cards")).to_be_visible()
    assert faults(phone) == []
    phone.goto(f"/games/{game['id']}/board")
    assert faults(phone) == []
