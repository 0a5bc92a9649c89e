"""How few taps the common tasks take, at 390×664 and without scrolling."""

from playwright.sync_api import expect

from tests.support.clients import column
from tests.support.pad import Pad, scores

REFERENCE = [(0, True), (15, True), (25, True), (90, False)]


def test_the_reference_hand_by_totals_takes_five_taps(api, phone):
    game = api.start()
    pad = Pad(phone, game, strict=True)
    pad.hand("Ann", 15, 25, 90)
    pad.expect_title("Hand 2")
    assert pad.taps == 5
    assert scores(api.game(game)) == REFERENCE


def test_the_reference_hand_by_card_values_takes_sixteen(api, phone):
    game = api.start()
    pad = Pad(phone, game, strict=True)
    pad.out("Ann")
    pad.press("Cards")
    pad.keys("low", "high")
    pad.press("Done")
    pad.keys("low", "low", "low", "high")
    pad.press("Done")
    pad.keys("high", "high", "S", "W")
    pad.press("The rest are low")
    pad.save()
    pad.expect_title("Hand 2")
    assert pad.taps == 16
    assert scores(api.game(game)) == REFERENCE


def test_changing_a_total_in_hand_one_after_hand_three(api, phone):
    game = api.play(api.start(), (0, 15, 25, 90), (10, 0, 70, 20), (0, 5, 10, 80))
    pad = Pad(phone, game, strict=True)
    pad.tap(phone.get_by_role("link", name="Scores"))
    pad.tap(phone.locator("#hand-1 td a").nth(1))
    pad.keys(20)
    pad.save()
    phone.wait_for_url("**/sheet*")
    assert pad.taps == 4
    assert column(api.game(game), "total") == [10, 25, 105, 190]


def test_a_change_that_moves_a_later_phase_says_so_and_takes_five(api, phone):
    game = api.play(api.start(), (0, 15, 25, 90), (10, 0, 70, 20), (0, 5, 10, 80))
    pad = Pad(phone, game, strict=True)
    pad.tap(phone.get_by_role("link", name="Scores"))
    pad.tap(phone.locator("#hand-1 td a").nth(1))
    pad.keys(80)
    pad.save()
    expect(phone.locator("#ask")).to_contain_text("Ben would be on Phase 3, not Phase 4.")
    assert api.game(game) == game
    pad.press("Save the correction")
    phone.wait_for_url("**/sheet*")
    assert pad.taps == 5
    assert column(api.game(game), "phase") == [4, 3, 3, 2]


def test_a_rematch_takes_one(api, phone):
    game = api.play(api.start(phases=[1]), (0, 15, 25, 90))
    pad = Pad(phone, game, strict=True)
    pad.press("Rematch")
    pad.expect_title("Hand 1")
    assert pad.taps == 1
    assert game["id"] not in phone.url
    pad.expect_totals(0, 0, 0, 0)


def test_six_players_fit_without_scrolling(api, phone):
    game = api.start("Ann", "Ben", "Cy", "Dee", "Eve", "Flo")
    pad = Pad(phone, game, strict=True)
    pad.hand("Flo", 5, 10, 15, 20, 55)
    pad.expect_totals(5, 10, 15, 20, 55, 0)
    assert phone.locator("main, html").evaluate_all(
        "all => all.map(e => e.scrollHeight - e.clientHeight)"
    ) == [0, 0]
