"""What iPhones do differently, as far as Chromium can be made to do the same."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_referee import says, tap, tray

NOTCH = 47
_UNDER_THE_NOTCH = """notch => [...document.querySelectorAll('a, button, input, select, summary, h1, p, li')]
  .filter(e => e.checkVisibility() && !e.closest('.spoken, .scrolls'))
  .filter(e => { const box = e.getBoundingClientRect();
    return box.width && (box.left < notch || box.right > innerWidth - notch) })
  .map(e => e.outerHTML.slice(0, 80))"""


def restore(page):
    """What WebKit does on Back, where Chromium loads the page again."""
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")


@pytest.fixture
def sheet(api, phone):
    """A score sheet that is one hand behind. Returns the button for the hand that it takes for the last."""
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    phone.goto(f"/games/{game['id']}/sheet")
    phone.wait_for_function("document.cookie.includes('zone')")
    phone.reload()
    api.play(game, (20, 0))
    return phone.get_by_role("button", name="Undo hand")


def test_a_restored_page_cannot_be_used_until_it_is_current(phone, sheet):
    held = []
    phone.route("**/healthz", lambda route: held.append(route))
    with phone.expect_request("**/healthz"):
        restore(phone)
    expect(sheet).to_be_hidden()
    held[0].continue_()
    expect(sheet).to_have_text("Undo hand 2")


def test_a_page_restored_without_a_connection_says_that_it_may_be_out_of_date(phone, sheet, server):
    server.stop()
    restore(phone)
    expect(phone.get_by_text("may be out of date")).to_be_visible()
    expect(sheet).to_have_text("Undo hand 1")
    server.start()
    phone.get_by_role("button", name="Try again").tap()
    expect(sheet).to_have_text("Undo hand 2")


def test_a_restored_answer_to_a_form_does_not_send_it_again(phone, sheet):
    sheet.tap()
    expect(phone.get_by_role("alert")).to_be_visible()
    methods = set()
    phone.on("request", lambda request: methods.add(request.method))
    restore(phone)
    expect(sheet).to_have_text("Undo hand 2")
    assert methods == {"GET"}


def test_a_restored_referee_keeps_its_cards_and_catches_up_with_the_game(api, phone):
    game = api.start("Ann", "Ben")
    phone.goto(f"/games/{game['id']}/referee?seat=0")
    tap(phone, "7 7 7 9 9 9")
    says(phone, "Legal: Phase 1")
    api.play(game, (0, 15))
    restore(phone)
    expect(phone.locator("#heading")).to_contain_text("Phase 2")
    assert tray(phone) == "7 7 7 9 9 9"


def test_nothing_lies_under_the_notch_of_a_phone_on_its_side(api, new_phone):
    game = f"/games/{api.play(api.start(), (0, 15, 25, 95))['id']}"
    page = new_phone(api.link, viewport={"width": 724, "height": 340})
    insets = {"left": NOTCH, "right": NOTCH}
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    found = {}
    for path in ("/", "/games/new", "/history", "/referee", "/import", game, f"{game}/board"):
        page.goto(path)
        page.evaluate("document.getElementById('trouble')?.removeAttribute('hidden')")
        found[path] = page.evaluate(_UNDER_THE_NOTCH, NOTCH)
    assert found == {path: [] for path in found}


@pytest.mark.parametrize(("scripts", "rows"), [(True, 4), (False, 12)])
def test_new_game_has_its_spare_rows_only_without_scripts(api, new_phone, scripts, rows):
    page = new_phone(api.link, java_script_enabled=scripts)
    page.goto("/games/new")
    expect(page.locator("[name=name]:visible")).to_have_count(rows)
    page.goto("/referee")
    expect(page.locator("#keys")).to_be_visible(visible=scripts)
