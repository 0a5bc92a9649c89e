"""A hand is never lost or doubled, and never shown as saved before it is."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect
from sqlalchemy.exc import OperationalError

from tests.support.clients import column
from tests.support.pad import Pad

WAITING = "Not saved yet: hand 1 waits on this phone."


@pytest.fixture
def game(api):
    return api.start()


@pytest.fixture
def pad(phone, game):
    return Pad(phone, game)


@pytest.fixture
def banner(phone):
    return phone.locator("#banner")


def test_entry_goes_on_for_several_hands_and_each_is_sent_once(api, game, phone, pad, banner):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_have_text(WAITING, use_inner_text=True)
    expect(pad.row("Ben")).to_contain_text("Set of 3 + run of 4")
    expect(pad.row("Dee")).to_contain_text("2 sets of 3")
    pad.hand("Ben", 5, 10, 20)
    expect(banner).to_contain_text("hands 1, 2 wait")
    pad.out("Cy")
    pad.keys(40)
    assert api.game(game)["hands"] == []
    phone.context.set_offline(False)
    expect(banner).to_be_hidden()
    pad.expect_title("Hand 3")
    pad.expect_entries(40, "", 0, "")
    assert column(api.game(game), "total") == [5, 15, 35, 110]


def test_a_save_whose_answer_is_lost_is_not_doubled(api, game, phone, pad, banner, server):
    def lose_answer(route):
        url = route.request.url.replace(server.url, server.secure_url)
        route.fetch(url=url, headers=route.request.all_headers())
        route.abort()

    phone.route("**/live*", lambda route: route.abort())
    phone.route("**/hands", lose_answer)
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text(WAITING)
    assert len(api.game(game)["hands"]) == 1
    phone.unroute_all(behavior="wait")
    expect(banner).to_be_hidden()
    pad.expect_totals(0, 15, 25, 90)
    assert len(api.game(game)["hands"]) == 1


def test_a_hand_outlasts_a_restart_and_a_reload(api, game, phone, pad, banner, server):
    server.stop()
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text(WAITING)
    with suppress(Error):
        phone.reload()
    pad = Pad(phone.context.new_page())
    phone.close()
    server.start()
    pad.page.goto("/")
    pad.tap(pad.page.get_by_role("link", name="not saved yet"))
    pad.expect_totals(0, 15, 25, 90)
    expect(pad.page.locator("#banner")).to_be_hidden()
    assert len(api.game(game)["hands"]) == 1


def test_an_expired_token_is_renewed(api, game, phone, pad):
    phone.evaluate("pad.csrf = 'expired'")
    pad.hand("Ann", 15, 25, 90)
    expect(phone.locator("#prompt")).to_contain_text("Hand 1 is saved.")
    assert len(api.game(game)["hands"]) == 1


@pytest.mark.parametrize("status", [200, 502])
def test_somebody_elses_page_is_not_taken_for_an_answer(phone, pad, banner, status):
    phone.route("**/games/**", lambda route: route.fulfill(status=status, body="<h1>Log in</h1>"))
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text(WAITING)
    phone.wait_for_timeout(1200)
    expect(phone.locator(".seat")).to_have_count(4)


def test_a_lost_database_keeps_the_hand_on_the_phone(api, game, pad, banner, monkeypatch):
    def fail(*_, **__):
        raise OperationalError("", {}, Exception("gone"))

    monkeypatch.setattr("scorekeeper.web.hands.record_hand", fail)
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text(f"{WAITING} The scores cannot be reached just now.")
    monkeypatch.undo()
    expect(banner).to_be_hidden()
    assert len(api.game(game)["hands"]) == 1


def test_a_waiting_hand_that_is_doubted_comes_back_ahead_of_the_next(api, game, phone, pad, banner):
    phone.context.set_offline(True)
    pad.out("Ann")
    pad.keys(95, 25, 90)
    pad.toggle_laid("Ben")
    pad.save()
    pad.hand("Ben", 5, 10, 20)
    phone.context.set_offline(False)
    pad.expect_note("Ben", "95 points is not possible")
    pad.keys(90)
    pad.toggle_laid("Ben")
    pad.save()
    pad.expect_title("Hand 3")
    expect(banner).to_be_hidden()
    assert column(api.game(game), "total") == [5, 90, 35, 110]


def test_a_waiting_hand_for_a_game_since_abandoned_is_shown_until_discarded(game, member, phone, pad, banner):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    member.post(f"/games/{game['id']}/abandon", {"confirmed": "1"})
    phone.context.set_offline(False)
    expect(banner).to_contain_text("This game has ended. Ann 0, Ben 15, Cy 25, Dee 90")
    pad.press("Discard")
    expect(banner).to_be_hidden()


def test_a_second_tab_does_not_wipe_a_waiting_hand(api, game, phone, pad, banner):
    other = Pad(phone.context.new_page(), game)
    phone.context.set_offline(True)
    phone.bring_to_front()
    pad.hand("Ann", 15, 25, 90)
    expect(other.page.locator("#banner")).to_contain_text(WAITING)
    phone.close()
    other.out("Cy")
    phone.context.set_offline(False)
    expect(other.page.locator("#banner")).to_be_hidden()
    assert column(api.game(game), "total") == [0, 15, 25, 90]


def test_over_https_the_game_opens_offline_and_the_screen_stays_on(api, game, new_phone, server):
    page = new_phone(base_url=server.secure_url)
    page.add_init_script("window.locks = 0; navigator.wakeLock.request = async () => { locks++ }")
    page.goto(api.link)
    pad = Pad(page, game)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")
    assert page.evaluate("locks") == 2
    pad.hand("Ann", 15, 25, 90)
    kept = """async () => {
      const cache = await caches.open('game');
      const html = await (await cache.match(location.href))?.text();
      const whole = (await cache.keys()).length == 3;
      return !!navigator.serviceWorker.controller && whole && html.includes('Hand 2');
    }"""
    for _ in range(100):
        if page.evaluate(kept):
            break
        page.wait_for_timeout(100)
    server.stop()
    page.goto("/")
    pad.expect_totals(0, 15, 25, 90)
    pad.hand("Ben", 5, 10, 20)
    expect(page.locator("#banner")).to_contain_text("hand 2 waits")
    server.start()
    expect(page.locator("#banner")).to_be_hidden()
    assert column(api.game(game), "total") == [5, 15, 35, 110]
