"""A phone that belongs to one player, and one that is limited to that player's cards."""

import json

import pytest
from playwright.sync_api import expect

from tests.pad.scripts import data
from tests.support.accessibility import faults
from tests.support.clients import column
from tests.support.pad import Pad


@pytest.fixture
def game(api):
    return api.start()


def limit(member, game, on=1):
    assert member.post(f"/games/{game['id']}/invite/limit", {"own_cards_only": on}).status_code == 200


def expect_own(pad, name, news, phase):
    own = pad.page.locator("[data-own]")
    expect(own.locator("bdi, .news, .words")).to_have_text([name, news, phase])


def test_a_players_screen_says_what_they_need_and_leads_to_the_referee_and_the_table(api, game, new_phone):
    pad = Pad(new_phone(api.game_link(game, "guest")), strict=True)
    pad.press("Dee")
    expect_own(pad, "Dee", "You need:", "2 sets of 3")
    api.play(game, (0, 15, 25, 90))
    expect_own(pad, "Dee", "Once more:", "2 sets of 3")
    api.play(game, (0, 15, 25, 5))
    expect_own(pad, "Dee", "You made it! Next:", "Set of 3 + run of 4")
    expect(pad.page.locator("[data-own] .card")).to_have_text(["12"] * 3 + ["7", "8", "9", "10"])
    pad.wait()
    assert faults(pad.page) == []
    pad.tap(pad.page.get_by_role("link", name="Can I lay this?"))
    pad.page.wait_for_url("**/referee?seat=3&ask=hand")
    pad.tap(pad.page.get_by_role("link", name="Back"))
    pad.press("Whole table")
    pad.hand("Ann", 5, 10, 60)
    pad.expect_title("Hand 4")
    pad.press("My screen")
    expect_own(pad, "Dee", "Once more:", "Set of 3 + run of 4")


@pytest.mark.parametrize("chosen", ["offline", "only in storage"])
def test_a_seat_reaches_the_server_and_holds_in_another_game(api, game, phone, chosen):
    pad = Pad(phone, game)
    with phone.expect_response("**/my-seat"):
        if chosen == "offline":
            phone.context.set_offline(True)
            pad.press("My screen", "Cy")
            expect_own(pad, "Cy", "You need:", "2 sets of 3")
            phone.context.set_offline(False)
        else:
            page = phone.evaluate("fetch(location).then(answer => answer.text())")
            seat = {"series": data(page, "pad")["series"], "player": data(page, "state")["players"][2]["id"]}
            phone.evaluate("seat => { localStorage.seat = seat }", json.dumps(seat))
            phone.reload()
    phone.goto("/")
    phone.evaluate("localStorage.clear()")
    expect_own(Pad(phone, api.start("Cy", "Eve")), "Cy", "You need:", "2 sets of 3")


def test_a_limited_phone_enters_its_own_cards_and_is_offered_nothing_else(
    api, game, member, new_phone, phone
):
    limit(member, game)
    host, ben = Pad(phone, game), Pad(new_phone(api.game_link(game, "guest")))
    expect(ben.page.locator(".names [data-do=sit]")).to_have_text(["Ann", "Ben", "Cy", "Dee"])
    ben.press("Ben", "I am Ben")
    host.out("Ann")
    ben.expect_current("Ben")
    expect(ben.row("Cy").locator(".who")).to_be_disabled()
    expect(ben.page.locator("form[method=post], #save:visible, [data-do=chooseSeat]")).to_have_count(0)
    ben.keys(15)
    host.expect_entries(0, 15, "", "")
    ben.press("Back to “Who went out?”", "I went out")
    expect(ben.page.get_by_text("Another phone says that Ann went out.")).to_be_visible()
    expect(ben.page.locator(".asking button:visible")).to_have_text(["Ann went out"])
    assert faults(ben.page) == []


def test_a_limited_phone_confirms_its_seat_and_a_member_can_free_it(api, game, member, new_phone, phone):
    limit(member, game)
    host, ben = Pad(phone, game), Pad(new_phone(api.game_link(game, "guest")))
    with ben.page.expect_response("**/my-seat"):
        ben.press("Ann", "Back", "Cy", "I am Cy")
    host.menu("Invite other phones")
    host.tap(phone.get_by_text("Free a seat"))
    host.press("Free Cy's seat")
    ben.press("Ben", "I am Ben", "Count my cards")
    ben.keys(15)
    expect(ben.page.locator("[data-panel=entered] p")).to_have_text("15 points Ben laid, and moves up")
    Pad(phone, game).expect_entries("", 15, "", "")


@pytest.fixture
def held_up(api, game, member, new_phone):
    """Ben's phone, with a whole hand that was still waiting when the limit came."""
    pad = Pad(new_phone(api.game_link(game, "guest")))
    pad.press("Ben", "Whole table")
    pad.page.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    expect(pad.page.locator("#banner")).to_contain_text("Not saved yet")
    limit(member, game)
    pad.page.context.set_offline(False)
    expect(pad.page.locator("#banner")).to_contain_text(
        "keeps score. Not saved: Ann 0, Ben 15, Cy 25, Dee 90"
    )
    return pad


def test_a_hand_that_the_limit_held_up_is_sent_once_it_is_lifted(api, game, member, held_up):
    limit(member, game, on=0)
    expect(held_up.page.locator("#recap")).to_contain_text("Hand 1: Ann went out.")
    expect(held_up.button("Undo")).to_be_visible()
    assert column(api.game(game), "total") == [0, 15, 25, 90]


def test_of_a_hand_that_the_limit_held_up_the_own_cards_can_be_sent(game, phone, held_up):
    held_up.press("Keep only my cards")
    Pad(phone, game).expect_entries("", 15, "", "")
    expect(held_up.page.locator("#banner")).to_be_hidden()
