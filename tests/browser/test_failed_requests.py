"""No request of a page fails or is dropped unseen."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_setup import TABLE, button, choose
from tests.support.accessibility import faults
from tests.support.forms import games

FAILURES = {
    "no connection": lambda route: route.abort(),
    "a proxy's error": lambda route: route.fulfill(status=502, body="<p id='found'>Bad gateway"),
    "a hotel's login": lambda route: route.fulfill(body="<p>Welcome, guest", content_type="text/html"),
    "no answer": lambda route: None,
}


def notice(page):
    return page.get_by_text("Scorekeeper did not answer.")


@pytest.fixture
def history(api, phone):
    api.start("Ann", "Ben")
    api.start("Ann", "Cy")
    api.start("Cy", "Dee")
    phone.goto("/history")
    phone.get_by_text("Find a game").tap()
    return phone.locator("#found .list > a")


@pytest.fixture
def editor(phone):
    phone.goto("/games/new")
    phone.keyboard.type("Ann\nBen")
    choose(phone, "First 5")
    choose(phone, "Own list")
    return phone.locator("#phase-rows .number")


def hold(page, address):
    """Holds back htmx's requests. Returns the list that they gather in."""
    held = []
    page.route(address, lambda r: held.append(r) if "hx-request" in r.request.headers else r.continue_())
    return held


def release_last(page, held, count):
    for _ in range(100):
        if len(held) < count:
            page.wait_for_timeout(50)
    assert len(held) == count
    held[-1].continue_()


@pytest.mark.parametrize("failure", FAILURES)
def test_a_filter_that_fails_says_so_and_is_tried_again(phone, history, failure):
    phone.clock.install()
    phone.route("**/history?*", FAILURES[failure], times=1)
    with phone.expect_request("**/history?*"):
        phone.get_by_label("Player").select_option(label="Ben")
    if failure == "no answer":
        phone.clock.fast_forward(20_000)
    expect(notice(phone)).to_be_visible()
    expect(history).to_have_count(3)
    assert "player" not in phone.url
    button(phone, "Try again").tap()
    expect(history).to_have_count(1)
    expect(notice(phone)).to_be_hidden()
    phone.reload()
    expect(history).to_have_count(1)


def test_the_notice_suits_everyone_and_can_be_closed(phone, history):
    phone.context.set_offline(True)
    phone.get_by_label("Player").select_option(label="Ben")
    expect(notice(phone)).to_be_visible()
    assert faults(phone) == []
    button(phone, "Close").tap()
    expect(notice(phone)).to_be_hidden()


def test_the_last_of_three_quick_filters_is_shown(phone, history):
    held = hold(phone, "**/history?*")
    for name in ("Ann", "Cy", "Dee"):
        with phone.expect_request("**/history?*"):
            phone.get_by_label("Player").select_option(label=name)
    release_last(phone, held, 3)
    expect(history).to_have_count(1)
    expect(notice(phone)).to_be_hidden()


def test_quick_taps_in_the_phase_editor_all_count_and_start_waits_for_them(api, phone, editor):
    held = hold(phone, "**/games/new")
    for number in (1, 3):
        with phone.expect_request("**/games/new"):
            button(phone, f"Remove Phase {number}").tap()
    button(phone, "Start").tap()
    release_last(phone, held, 2)
    phone.wait_for_url(TABLE)
    assert games(api)[0]["rules"]["numbers"] == [2, 4, 5]


def test_a_failed_edit_is_made_only_if_it_is_tried_again(phone, editor):
    for failed, then, left in ((1, "Remove Phase 2", "1345"), (3, "Try again", "145")):
        phone.route("**/games/new", FAILURES["no connection"], times=1)
        button(phone, f"Remove Phase {failed}").tap()
        expect(notice(phone)).to_be_visible()
        button(phone, then).tap()
        expect(editor).to_have_text(list(left))


def test_the_winners_records_are_asked_for_until_they_come(api, phone):
    api.play(api.start("Ann", "Ben", phases=[1, 2]), (20, 0), (0, 60))
    game = api.play(api.start("Ann", "Ben", phases=[1, 2]), (0, 10), (0, 55))
    phone.route("**/records", FAILURES["no connection"], times=1)
    phone.goto(f"/games/{game['id']}")
    expect(phone.locator(".records")).to_contain_text("record")
