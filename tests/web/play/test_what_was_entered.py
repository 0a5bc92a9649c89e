"""Recorded melds and cards are drawn, and the big screen says what each player needs."""

import re

import pytest

from tests.support.clients import Visitor, words

MELDS = "7 7 7 + 11 11 W"


def cards(page):
    return re.findall(r'class="card [^"]*"\srole="img"\saria-label="([^"]+)"', page.text)


@pytest.fixture
def game(api):
    first = ({"out": True, "melds": MELDS}, "3 12 S", 400)
    return api.play(api.start("Ann", "Ben", "Cy"), first, (0, 15, 60), force=True)


@pytest.fixture
def viewer(app, api, game):
    return Visitor(app, api.game_link(game, "view"))


def test_a_saved_hand_shows_everyones_cards_melds_and_flags(game, viewer):
    [first, _] = re.findall(r'href="([^"]*/sheet/\d+)"', viewer.get(f"/games/{game['id']}/sheet").text)
    page = viewer.get(first)
    assert cards(page) == ["7", "7", "7", "11", "11", "Wild as 11", "3", "12", "Skip"]
    assert "Cy Did not lay Phase 1. +400 Without the phase laid" in words(page)
    assert ('rel="next"' in page.text, 'rel="prev"' in page.text, "/hands/" in page.text) == (
        True,
        False,
        False,
    )


def test_melds_that_were_saved_against_the_rules_are_drawn_as_entered(api, member):
    game = api.play(api.start("Ann", "Ben"), ({"out": True, "melds": "7 7 8 + 9 9 9"}, 60), force=True)
    assert cards(member.get(f"/games/{game['id']}/sheet/1")) == ["7", "7", "8", "9", "9", "9"]


def test_the_big_screen_draws_melds_during_the_hand(member, game, viewer):
    member.post(f"/games/{game['id']}/referee/melds", {"seat": 2, "after": 2, "melds": MELDS})
    assert cards(viewer.get(f"/games/{game['id']}/board")) == ["7", "7", "7", "11", "11", "Wild as 11"]


def test_the_big_screen_tells_phases_from_ranks_and_shows_chances_when_asked(game, viewer):
    board = f"/games/{game['id']}/board"
    assert "Phase 3 Ann 1st" in words(viewer.get(board))
    assert "to win" not in words(viewer.get(board))
    viewer.post(f"{board}/chances", {"show": 1})
    assert "to win" in words(viewer.get(f"{board}/live"))


def test_inviting_asks_who_it_is_for_and_keeps_the_familys_code_apart(api, member, game):
    invite, key = f"/games/{game['id']}/invite", api.link.rpartition("/")[2]
    asked = member.get(invite)
    assert ("Family or guest?" in words(asked), key in asked.text) == (True, False)
    assert key in member.get(f"{invite}/family").text
