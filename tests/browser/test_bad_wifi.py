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


def losing_the_answer(server):
    def lose(route):
        url = route.request.url.replace(server.url, server.secure_url)
        route.fetch(url=url, headers=route.request.all_headers())
        route.abort()

    return lose


def wait_until_saved(api, game, phone):
    for _ in range(200):
        if api.game(game)["hands"]:
            return
        phone.wait_for_timeout(100)
    pytest.fail("The hand never reached the server")


def test_entry_goes_on_for_several_hands_and_each_is_sent_once(api, game, phone, pad, banner):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    expect(banner.locator("p")).to_have_text(WAITING)
    pad.expect_title("Ben deals, Cy starts")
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
    phone.route("**/live*", lambda route: route.abort())
    phone.route("**/hands", losing_the_answer(server))
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text(WAITING)
    wait_until_saved(api, game, phone)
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
    pad.expect_title("Hand 1")
    pad.expect_totals(0, 0, 0, 0)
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
    expect(banner).to_contain_text("This game has ended. Not saved: Ann 0, Ben 15, Cy 25, Dee 90")
    pad.press("Discard")
    expect(banner).to_be_hidden()


def test_a_waiting_hand_can_be_changed(api, game, phone, pad, banner):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    pad.hand("Ben", 5, 10, 20)
    pad.press("Change")
    pad.expect_title("Hand 2")
    pad.expect_entries(5, 0, 10, 20)
    pad.expect_totals(0, 15, 25, 90)
    pad.pick("Cy")
    pad.keys(30)
    pad.save()
    expect(banner).to_contain_text("hands 1, 2 wait")
    phone.context.set_offline(False)
    expect(banner).to_be_hidden()
    assert column(api.game(game), "total") == [5, 15, 55, 110]


def test_a_change_to_a_hand_that_had_arrived_unheard_is_not_lost(api, game, phone, pad, banner, server):
    phone.route("**/live*", lambda route: route.abort())
    phone.route("**/draft", lambda route: route.abort())
    phone.route("**/hands", losing_the_answer(server))
    pad.hand("Ann", 15, 25, 90)
    wait_until_saved(api, game, phone)
    pad.press("Change")
    pad.pick("Ben")
    pad.keys(20)
    pad.save()
    phone.unroute_all(behavior="wait")
    pad.press("Use mine")
    pad.expect_totals(0, 20, 25, 90)
    assert len(api.game(game)["hands"]) == 1


def test_no_link_or_form_leads_away_from_the_pad_while_offline(api, game, phone, banner):
    pad = Pad(phone, api.play(game, (0, 15, 25, 90)))
    phone.context.set_offline(True)
    expect(banner).to_contain_text("No connection")
    pad.menu("Undo hand 1")
    expect(banner).to_contain_text("That needs a connection.")
    pad.tap(phone.get_by_role("link", name="Score sheet"))
    pad.hand("Ben", 5, 10, 20)
    expect(banner).to_contain_text("hand 2 waits")


def test_a_waiting_hand_that_ends_the_game_closes_the_pad(api, phone, banner):
    pad = Pad(phone, api.start(phases=[1]))
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text("That was the last phase.")
    expect(phone.locator("#pad")).to_be_hidden()
    pad.expect_title("Hand 1")
    phone.context.set_offline(False)
    pad.expect_title("Result")
    expect(banner).to_be_hidden()


def test_a_waiting_hand_says_what_to_do_about_someone_who_joined_since(api, game, member, phone, pad):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    member.post(f"/games/{game['id']}/seats", {"kind": "join", "name": "Eve"})
    phone.context.set_offline(False)
    pad.expect_note("Eve", "let them sit it out")
    member.post(f"/games/{game['id']}/seats", {"kind": "sit_out", "seat": "4"})
    expect(pad.row("Eve")).to_contain_text("Sits this hand out")
    pad.save()
    pad.expect_totals(0, 15, 25, 90, 0)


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
