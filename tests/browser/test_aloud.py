"""The switches, and what is a few taps from the table."""

import re

from playwright.sync_api import expect

from tests.support.accessibility import faults
from tests.support.clients import column
from tests.support.pad import Pad

LISTEN = "window.heard = []; speechSynthesis.speak = ({text, lang}) => text && heard.push([lang, text])"


def test_a_phone_announces_hands_reads_its_phase_and_stays_on(api, new_phone):
    phone = new_phone(api.link, locale="en-GB")
    phone.add_init_script(LISTEN)
    pad = Pad(phone, api.start("Ann", "Ben"))
    pad.tap(phone.locator("#menu > summary"))
    phone.wait_for_load_state("networkidle")
    for switch in phone.get_by_role("switch").all():
        pad.tap(switch)
        expect(switch).to_be_checked()
    phone.reload()
    pad.hand("Ann", 60)
    pad.expect_title("Hand 2")
    pad.press("My screen")
    pad.pick("Ben")
    pad.press("Read it to me")
    assert phone.evaluate("heard") == [
        ["en-GB", "Ann moves up to Phase 2: Set of 3 + run of 4. Ben deals."],
        ["en-GB", "Phase 1: 2 sets of 3"],
    ]
    phone.wait_for_function("() => awake.currentTime > 0 && !(awake.paused || awake.muted || awake.loop)")


def test_a_seventh_player_joins_in_three_taps_and_a_row_leads_to_the_wrong_hand(api, phone):
    game = api.play(api.start("Ann", "Ben", "Cy", "Dee", "Eve", "Gran"), (0, 5, 10, 15, 20, 50))
    pad = Pad(phone, game, strict=True)
    pad.menu("Add a player")
    phone.get_by_label("Name").fill("Sam")
    pad.press("Join, playing with 2 decks")
    expect(pad.row("Sam")).to_be_attached()
    assert pad.taps == 3

    phone.get_by_role("link", name="Put Gran on another phase").tap()
    pad.tap(phone.get_by_role("link", name="2", exact=True))
    expect(pad.button("This one")).to_be_visible()
    assert faults(phone) == []
    pad.press("This one", "Yes, go ahead")
    phone.wait_for_url(re.compile(f"{game['id']}$"))
    assert column(api.game(game), "phase")[5] == 2


def test_a_table_at_rest_asks_a_third_as_often(api, phone):
    phone.clock.install()
    Pad(phone, api.start()).wait()
    phone.evaluate(
        "() => { window.asked = 0; fetch = async () => (asked++, new Response(null, {status: 204})) }"
    )

    def requests_in(seconds):
        phone.evaluate("asked = 0")
        for _ in range(seconds):
            phone.clock.run_for(1000)
        return phone.evaluate("asked")

    assert requests_in(25) >= 15
    assert 8 <= requests_in(30) <= 10
