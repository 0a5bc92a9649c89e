"""Games played to their end through the real pages."""

from playwright.sync_api import expect

from tests.support.clients import column
from tests.support.pad import Pad


def test_a_classic_game_from_the_first_deal_to_the_winner_and_next_week(api, phone, new_phone):
    phone.get_by_role("link", name="New game").tap()
    for place, name in enumerate(("Ann", "Ben", "Cy")):
        phone.get_by_role("textbox").nth(place).fill(name)
    phone.get_by_role("button", name="Start").tap()
    pad = Pad(phone)
    # Ann lays every hand at a cost. Ben misses once and ends on fewer points.
    for number in range(1, 11):
        pad.expect_title(f"Hand {number}")
        pad.expect_title(f"{('Ann', 'Ben', 'Cy')[(number - 1) % 3]} deals")
        pad.hand(*(("Cy", 25, 55) if number == 3 else ("Ben", 25, 100)))
    expect(phone.locator("#live .winner")).to_contain_text("Ann wins")
    expect(phone.locator("#live .winner")).to_contain_text(
        "The only one to complete Phase 10, which beats a lower"
    )
    pad.expect_totals(250, 55, 900)

    pad.menu("Undo hand 10")
    expect(phone.get_by_role("alert")).to_contain_text("Ann would no longer have won")
    pad.press("Yes, go ahead")
    pad.expect_title("Hand 10")
    pad.hand("Ann", 10, 100)
    expect(phone.locator("#live .winner")).to_contain_text("Ann wins")

    later = new_phone(api.link)
    later.get_by_role("link", name="Ann won").tap()
    Pad(later).expect_totals(225, 65, 900)


def tied(api):
    return api.play(api.start("Ann", "Ben", "Cy", phases=[1, 2]), (0, 10, 60), (10, 0, 5))


def test_a_tie_break_shows_only_the_tied_and_asks_only_who_went_out(api, phone):
    game = tied(api)
    pad = Pad(phone, game, strict=True)
    pad.expect_title("Tie-break")
    expect(phone.locator(".seat:visible bdi")).to_have_text(["Ann", "Ben"])
    pad.hand("Ben")
    expect(phone.locator("#live .winner")).to_contain_text("Ben wins Tied with Ann on 10 points")
    assert column(api.game(game), "total") == [10, 10, 65]


def test_a_tie_break_that_nobody_wins_is_dealt_again_and_can_be_shared(api, phone):
    game = tied(api)
    pad = Pad(phone, game)
    pad.menu("Nobody went out")
    pad.save()
    expect(phone.locator("#recap")).to_contain_text("Hand 3")
    pad.expect_title("Tie-break")
    pad.press("Share the win instead")
    expect(phone.locator("#live .winner")).to_contain_text("Ann and Ben win")


def test_ending_early_and_abandoning_can_be_taken_back(api, phone):
    game = api.play(api.start(), (0, 15, 25, 90))
    pad = Pad(phone, game)
    for item, said in (("End the game early", "Ann wins"), ("Abandon the game", "This game has no winner")):
        pad.menu("Change or end the game")
        pad.press(item, "Yes, go ahead")
        expect(phone.locator("#live .winner")).to_contain_text(said)
        pad.press("Reopen the game")
        pad.expect_title("Hand 2")


def test_the_winners_screen_mentions_a_broken_record_to_members_only(api, phone, new_phone):
    api.play(api.start("Ann", "Ben", phases=[1, 2]), (20, 0), (0, 60))
    game = api.play(api.start("Ann", "Ben", phases=[1, 2]), (0, 10))
    pad, guest = Pad(phone, game), new_phone(api.game_link(game, "guest"))
    pad.hand("Ann", 55)
    expect(phone.locator(".records")).to_contain_text("record")
    expect(guest.locator("#live .winner")).to_contain_text("Ann wins")
    expect(guest.locator(".records")).to_have_count(0)
