"""The screens of a game with the fullest table: accessible in both themes, and never overflowing."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults
from tests.support.pad import Pad

NAMES = ["Grandma Josephine Featherstonehaugh III.", "W" * 40, "محمد عبد الرحمن", "さくら", *"EFGHIJKL"]
FIRST_HAND = (0, 5, 10, 15, 20, 60, 70, 80, 5, 10, 15, 120)


@pytest.fixture
def game(api):
    return api.play(api.start(*NAMES, decks=2, phases=[1, 2]), FIRST_HAND)


def test_the_table_and_each_panel_of_the_pad(phone, game):
    pad = Pad(phone, game)
    assert faults(phone) == []
    pad.out("E")
    pad.keys(15, 70)
    assert faults(phone) == []
    for mode, keys in (("Cards", ["low", "W"]), ("Numbers", [7, "Y", "S"]), ("Total", [120, 4])):
        pad.press(mode)
        pad.keys(*keys)
        assert faults(phone) == [], mode
    pad.save()
    assert faults(phone) == []
    pad.menu("Choose my seat")
    assert faults(phone) == []


def test_the_menu(phone, game):
    pad = Pad(phone, game)
    pad.tap(phone.locator("#menu > summary"))
    pad.tap(phone.locator("#rare > summary"))
    assert faults(phone) == []


def test_choosing_a_phase(api, phone):
    pad = Pad(phone, api.start(*NAMES, decks=2, progress="any_order"))
    pad.out("E")
    assert faults(phone) == []


def test_a_waiting_hand_and_a_conflict(api, phone):
    game = api.start(*NAMES[:3])
    pad = Pad(phone, game)
    phone.context.set_offline(True)
    pad.hand(NAMES[0], 5, 10)
    expect(phone.locator("#banner")).to_contain_text("Not saved yet")
    assert faults(phone) == []
    pad.tap(phone.get_by_role("link", name="Scores"))
    assert faults(phone) == []
    pad.press("Close")
    api.play(game, (0, 5, 60))
    phone.context.set_offline(False)
    expect(phone.locator("#conflict")).to_be_visible()
    assert faults(phone) == []


@pytest.mark.parametrize("path", ["board", "invite", "invite/view", "skips", "hands/1", "log"])
def test_the_screens_around_the_table(phone, game, path):
    assert phone.goto(f"/games/{game['id']}/{path}").ok
    assert faults(phone) == []


def test_the_tie_break_and_the_winner(api, phone, game):
    api.play(game, (5, 0, *[60] * 10))
    pad = Pad(phone, game)
    pad.expect_title("Tie-break")
    assert faults(phone) == []
    pad.press("Share the win instead")
    pad.expect_title("Result")
    assert faults(phone) == []
    phone.goto(f"/games/{game['id']}/board")
    assert faults(phone) == []


def test_home_and_the_family_pages(phone, new_phone, game):
    for path in ("/", "/family", "/family/link", "/nowhere"):
        phone.goto(path)
        assert faults(phone) == [], path
    assert faults(new_phone("/")) == []


@pytest.mark.parametrize("count", [2, 6, 7, 12])
def test_the_big_screen_fills_a_television_without_scrolling(api, new_phone, count):
    game = api.start(*NAMES[:count], decks=2)
    tv = new_phone(api.game_link(game, "view"), viewport={"width": 1920, "height": 1080}, is_mobile=False)
    assert tv.evaluate("document.documentElement.scrollHeight") == 1080
    assert tv.locator(".name").first.evaluate("name => parseFloat(getComputedStyle(name).fontSize)") >= 44


def test_nine_players_can_each_be_marked_out_without_scrolling(api, phone):
    pad = Pad(phone, api.start(*NAMES[:9], decks=2), strict=True)
    pad.out(NAMES[8])
    pad.expect_laid(NAMES[8], True)
