"""A hand is never lost or doubled, and never shown as saved before it is."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect
from sqlalchemy.exc import OperationalError

from tests.support.clients import column
from tests.support.pad import Pad, scores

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
    pad.expect_title("Ben deals")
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
    def expire(route):
        route.continue_(headers={**route.request.headers, "x-csrftoken": "expired"})

    phone.route("**/hands", expire, times=1)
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

    monkeypatch.setattr("scorekeeper.web.play.hands.record_hand", fail)
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text(f"{WAITING} The scores cannot be reached just now.")
    monkeypatch.undo()
    expect(banner).to_be_hidden()
    assert len(api.game(game)["hands"]) == 1


def test_an_impossible_total_is_questioned_at_save_without_the_server(api, phone, banner):
    game = api.start(phases=[3, 4, 5])
    pad = Pad(phone, game)
    phone.context.set_offline(True)
    pad.hand("Ann", 45, 25, 90)
    pad.expect_doubt("Ben", "On Phase 3 at most 2 cards can be left, so 45 points is not possible.")
    pad.expect_title("Hand 1")
    pad.press("Save anyway")
    pad.hand("Ben", 5, 10, 20)
    phone.context.set_offline(False)
    expect(banner).to_be_hidden()
    assert column(api.game(game), "total") == [5, 45, 35, 110]


def test_a_question_about_a_waiting_hand_leaves_the_pad_where_it_is(api, game, phone, pad, banner):
    phone.context.set_offline(True)
    pad.out("Ann")
    for _ in range(2):
        pad.keys(120, 2, 3, 0)
        pad.press("Done")
    pad.keys(90)
    pad.save()
    pad.hand("Ben", 5, 10, 20)
    pad.out("Cy")
    phone.context.set_offline(False)
    expect(banner).to_contain_text("There is a question about hand 1. Not saved yet: hand 2 waits")
    pad.keys(40)
    pad.expect_title("Hand 3")
    pad.expect_entries(40, "", 0, "")

    pad.press("Show it")
    pad.expect_title("Hand 1")
    pad.expect_doubt("Ben", "The deck does not hold enough cards")
    phone.reload()
    pad.keys(60)
    pad.save()
    pad.expect_totals(5, 60, 240, 110)
    expect(banner).to_be_hidden()
    pad.expect_entries(40, "", 0, "")
    assert len(api.game(game)["hands"]) == 2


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
    pad.press("Undo")
    expect(banner).to_contain_text("That needs a connection.")
    pad.tap(phone.get_by_role("link", name="Referee"))
    pad.hand("Ben", 5, 10, 20)
    expect(banner).to_contain_text("hand 2 waits")


def test_a_game_is_played_to_its_winner_through_a_tie_break_offline(api, phone, banner):
    game = api.play(api.start("Ann", "Ben", "Cy", phases=[1, 2]), (0, 10, 60))
    pad = Pad(phone, game)
    phone.context.set_offline(True)
    pad.hand("Ben", 10, 5)
    pad.expect_title("Tie-break")
    expect(phone.locator(".seat:visible bdi")).to_have_text(["Ann", "Ben"])
    expect(phone.locator("#tied")).to_contain_text("Tied on 10 points")
    pad.hand("Ben")
    expect(phone.locator("#outcome")).to_contain_text("Ben wins Not saved yet")
    expect(phone.locator("#pad")).to_be_hidden()
    phone.context.set_offline(False)
    expect(phone.locator("#live .winner")).to_contain_text("Ben wins")
    expect(phone.locator("#outcome")).to_be_hidden()
    expect(banner).to_be_hidden()


def test_the_sheet_so_far_opens_offline_and_any_waiting_hand_can_be_changed(api, game, phone, banner):
    pad = Pad(phone, api.play(game, (0, 15, 25, 90)))
    phone.context.set_offline(True)
    pad.hand("Ben", 5, 10, 20)
    pad.hand("Cy", 5, 60, 20)
    pad.tap(phone.get_by_role("link", name="Scores"))
    totals = [0, 15, 25, 90, 5, 15, 35, 110, 10, 75, 35, 130]
    expect(phone.locator("#sheet tbody b")).to_have_text([str(total) for total in totals])
    expect(phone.locator("#sheet tbody tr").nth(1)).to_have_text("Not saved yet")
    pad.tap(phone.locator("#sheet .waits button").first)
    pad.expect_title("Hand 2")
    pad.pick("Ann")
    pad.keys(15)
    pad.save()
    phone.context.set_offline(False)
    expect(banner).to_be_hidden()
    assert column(api.game(game), "total") == [20, 75, 35, 130]


def test_the_offline_sheet_shows_a_bonus_for_going_out(api, phone):
    pad = Pad(phone, api.play(api.start(out_bonus=10), (0, 15, 25, 90)))
    phone.context.set_offline(True)
    pad.hand("Ben", 5, 10, 20)
    pad.tap(phone.get_by_role("link", name="Scores"))
    expect(phone.locator("#sheet .scored em")).to_have_text(["-10", "-10"])


def test_a_score_on_the_offline_sheet_opens_that_players_keys(api, game, phone, pad, banner):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    pad.tap(phone.get_by_role("link", name="Scores"))
    pad.tap(phone.locator("#sheet .waits button", has_text="+15"))
    pad.keys(20)
    pad.expect_entries(0, 20, 25, 90)


def test_back_stays_on_the_pad_while_hands_wait_and_works_again_afterwards(api, game, phone, pad, banner):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text(WAITING)
    for total in (5, 10):
        phone.evaluate("history.back()")
        expect(banner).to_contain_text("That needs a connection.")
        phone.wait_for_function("() => history.state?.held")
        pad.pick("Ann")
        pad.keys(total)
    phone.context.set_offline(False)
    expect(banner).to_be_hidden()
    phone.evaluate("history.back()")
    expect(phone.get_by_role("link", name="New game")).to_be_visible()


def test_hands_that_wait_in_the_first_released_form_are_sent(api, game, phone, banner):
    api.play(game, (0, 15, 25, 90), (10, 0, 70, 20))
    version = api.delete(api.game(game), 2).json["version"]

    def hand(name, *totals, **more):
        entries = {seat: {"points": total} if total else {"out": True} for seat, total in enumerate(totals)}
        unsent = dict.fromkeys(entries, True)
        return {"id": name, "entries": entries, "unsent": unsent, "shared": {}, "problems": [], **more}

    waiting = {"queued": True, "waiting": True}
    stored = {
        f"hands:{game['id']}": [
            hand("a", 5, 0, 10, 20, after=2, **waiting),
            hand("b", 5, 5, 0, 50, **waiting),
            hand("c", 40, 0),
        ],
        f"hands:{game['id']}:1": [hand("d", 0, 20, 25, 90, seen=version, queued=True, fromTable=True)],
    }
    phone.evaluate("all => { for (const key in all) localStorage[key] = JSON.stringify(all[key]) }", stored)
    phone.reload()
    pad = Pad(phone)
    pad.tap(phone.get_by_role("link", name="not saved yet"))
    pad.expect_title("Hand 4")
    expect(banner).to_be_hidden()
    pad.expect_entries(40, 0, "", "")
    assert column(api.game(game), "total") == [10, 25, 35, 160]
    assert phone.evaluate("Object.keys(localStorage)") == [f"pad:{game['id']}"]


def test_hands_that_wait_in_the_second_released_form_are_sent(api, game, phone, banner):
    def hand(name, state, entries, **more):
        return {"id": name, "state": state, "entries": entries, "seen": {}, "problems": [], **more}

    totals = [(15, True), (50, False), (90, False)]
    entries = {0: {"out": True}} | {n: {"points": p, "laid": laid} for n, (p, laid) in enumerate(totals, 1)}
    hands = [
        hand("a", "waiting", entries, whole=True, receipt="r", tiebreak=False),
        hand("b", "partial", {1: {"points": 90}}),
        hand("c", "entering", {2: {"points": 5}}),
    ]
    stored = {"hands": hands, "follows": 0, "before": 0, "game": {"build": "earlier", "revision": 0}}
    phone.evaluate(
        "([key, all]) => { localStorage[key] = JSON.stringify(all) }", [f"pad:{game['id']}", stored]
    )
    pad = Pad(phone, game)
    expect(banner).to_contain_text("Hand 2 waits for Ann, Cy, Dee.")
    pad.expect_entries("", "", 5, "")
    pad.press("Enter it")
    pad.expect_entries("", 90, "", "")
    assert scores(api.game(game)) == [(0, True), *totals]


def test_a_browser_without_storage_says_so_and_still_sends(api, game, phone, banner):
    phone.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    pad = Pad(phone, game)
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    expect(banner).to_contain_text("keep this page open")
    phone.context.set_offline(False)
    expect(banner).to_be_hidden()
    assert len(api.game(game)["hands"]) == 1


def test_a_waiting_hand_says_what_to_do_about_someone_who_joined_since(api, game, member, phone, pad):
    phone.context.set_offline(True)
    pad.hand("Ann", 15, 25, 90)
    member.post(f"/games/{game['id']}/seats/join", {"name": "Eve"})
    phone.context.set_offline(False)
    pad.press("Show it")
    pad.expect_note("Eve", "let them sit it out")
    member.post(f"/games/{game['id']}/seats/sit-out", {"player": "4"})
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
    page.wait_for_function("() => locks === 1")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")
    assert page.evaluate("locks") == 2
    pad.hand("Ann", 15, 25, 90)
    kept = """async () => {
      const cache = await caches.open('game');
      const html = await (await cache.match(location.href))?.text();
      const files = performance.getEntriesByType('resource').filter(({name}) => name.includes('/assets/'));
      const whole = (await Promise.all(files.map(({name}) => cache.match(name)))).every(Boolean);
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
