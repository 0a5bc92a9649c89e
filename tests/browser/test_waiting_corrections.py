"""A correction made without a connection waits like a hand, and one that was called off stays away."""

import pytest
from playwright.sync_api import expect

from tests.support.clients import column
from tests.support.pad import Pad


@pytest.fixture
def game(api):
    return api.start()


@pytest.fixture
def banner(phone):
    return phone.locator("#banner")


@pytest.fixture
def correction(api, game, phone):
    api.play(game, (0, 15, 25, 90), (10, 0, 70, 20))
    phone.goto(f"/games/{game['id']}/hands/1?seat=1")
    return Pad(phone)


@pytest.mark.parametrize("stores", [True, False])
def test_after_a_correction_saved_offline_the_phone_scores_on(api, game, phone, correction, banner, stores):
    if not stores:
        phone.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    phone.context.set_offline(True)
    correction.keys(80)
    correction.save()
    expect(banner).to_contain_text("the correction of hand 1 waits")
    correction.expect_title("Hand 3")
    correction.expect_totals(10, 80, 95, 110)
    correction.out("Ann")
    expect(phone.get_by_text("Ben stays on Phase 2")).to_be_visible()
    correction.keys(5, 10, 15)
    correction.save()
    expect(banner).to_contain_text("hand 3 waits")
    phone.context.set_offline(False)
    correction.press("Save the correction")
    expect(banner).to_be_hidden()
    assert column(api.game(game), "total") == [10, 85, 105, 125]
    assert phone.url.endswith(game["id"])


def test_a_correction_can_be_left_for_the_table_offline(phone, correction, banner):
    correction.keys(20)
    phone.context.set_offline(True)
    phone.wait_for_event("requestfailed")
    correction.tap(phone.get_by_role("link", name="Back"))
    correction.expect_title("Hand 3")
    correction.expect_totals(10, 15, 95, 110)


def test_a_correction_whose_screen_was_closed_is_sent_from_the_table(api, game, phone, correction, banner):
    phone.context.set_offline(True)
    correction.keys(20)
    correction.save()
    expect(banner).to_contain_text("the correction of hand 1 waits")
    pad = Pad(phone.context.new_page())
    phone.close()
    phone.context.set_offline(False)
    pad.page.goto("/")
    pad.tap(pad.page.get_by_role("link", name="not saved yet"))
    pad.expect_totals(10, 20, 95, 110)


def test_a_correction_left_at_its_question_does_not_ask_again(api, game, phone, correction):
    url = phone.url
    correction.keys(80)
    correction.save()
    expect(phone.locator("#ask")).to_be_visible()
    phone.go_back()
    phone.goto(url)
    correction.expect_entries(0, 15, 25, 90)
    expect(phone.locator("#ask")).to_be_hidden()
    assert column(api.game(game), "total") == [10, 15, 95, 110]
