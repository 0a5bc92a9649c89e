"""Several phones at one table, over plain HTTP."""

import pytest
from playwright.sync_api import expect

from tests.support.clients import column
from tests.support.pad import Pad, scores

HIDE = """hidden => {
  Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
  document.dispatchEvent(new Event('visibilitychange', {bubbles: true}));
}"""


@pytest.fixture
def game(api):
    return api.start()


@pytest.fixture
def host(phone, game):
    return Pad(phone, game)


@pytest.fixture
def join(api, game, new_phone):
    def join(seat="I count for everyone"):
        pad = Pad(new_phone(api.game_link(game, "guest")))
        pad.press(seat)
        return pad

    return join


def test_each_player_enters_their_own_and_anyone_saves(api, game, host, join):
    ben, cy = join("Ben"), join("Cy")
    assert not ben.page.evaluate("isSecureContext")
    assert ben.page.url.endswith(f"/games/{game['id']}")
    ben.press("Count my cards")
    ben.keys(15)
    cy.press("Count my cards", "Cards")
    cy.keys("low", "low")
    host.out("Ann")
    ben.expect_entries(0, 15, "", "")
    expect(ben.page.locator("#prompt")).to_contain_text("To come: Cy, Dee")
    cy.expect_entries(0, 15, 10, "")
    cy.keys("low", "high")
    cy.press("Done")
    host.pick("Dee")
    host.keys(90)
    ben.expect_entries(0, 15, 25, 90)
    ben.save()
    for pad in (host, ben, cy):
        pad.expect_totals(0, 15, 25, 90)
        pad.expect_entries("", "", "", "")
    host.out("Ben")
    cy.expect_current("Cy")
    assert len(api.game(game)["hands"]) == 1


def test_two_phones_that_tap_the_same_out_agree(host, join):
    ben = join("Ben")
    host.out("Ben")
    ben.expect_entries("", 0, "", "")
    ben.press("Back to “Who went out?”", "I went out")
    host.keys(5)
    for pad in (host, ben):
        pad.expect_entries(5, 0, "", "")


def test_the_pad_moves_on_from_a_player_who_has_entered_their_own(host, join):
    ben = join("Ben")
    host.out("Ann")
    host.expect_current("Ben")
    ben.keys(15)
    host.expect_current("Cy")
    host.keys(25)
    ben.expect_entries(0, 15, 25, "")


@pytest.mark.parametrize(
    ("choice", "total"), [("Another phone Ben: 15, laid.", 15), ("This phone Ben: 20, laid.", 20)]
)
def test_an_entry_never_replaces_another_phones_unseen(host, join, choice, total):
    ben = join("Ben")
    host.out("Ann")
    ben.expect_entries(0, "", "", "")
    host.page.context.set_offline(True)
    ben.keys(15)
    host.keys(20)
    join().expect_entries(0, 15, "", "")
    host.page.context.set_offline(False)
    host.press(choice)
    host.keys(25)
    for pad in (host, ben):
        pad.expect_entries(0, total, 25, "")


def test_a_total_covered_by_another_phones_wrong_out_comes_back(host, join):
    ben = join("Ben")
    ben.press("Count my cards")
    ben.keys(15)
    host.expect_entries("", 15, "", "")
    host.out("Ben")
    ben.expect_entries("", 0, "", "")
    ben.press("Back to “Who went out?”", "Whole table")
    ben.out("Ann")
    ben.press("Ben did not go out")
    host.expect_entries(0, 15, "", "")


def test_a_guest_enters_their_own_score_for_two_hands_offline(api, game, join):
    ben = join("Ben")
    ben.page.context.set_offline(True)
    ben.press("Count my cards")
    ben.keys(15)
    ben.press("Next hand")
    ben.expect_title("Hand 2")
    ben.press("Count my cards")
    ben.keys(20)
    api.play(game, (0, 15, 25, 90), (0, 20, 5, 10))
    ben.page.context.set_offline(False)
    ben.expect_title("Hand 3")
    expect(ben.page.locator("#banner, dialog").locator("visible=true")).to_have_count(0)
    assert column(api.game(game), "total") == [0, 35, 30, 100]


def test_three_seated_phones_play_three_hands_offline_and_nobody_saves(api, new_phone):
    game, hands = api.start("Ann", "Ben", "Cy"), [(0, 15, 60), (5, 0, 70), (80, 10, 0)]
    pads = [Pad(new_phone(api.game_link(game, "guest"))) for _ in range(3)]
    for seat, pad in enumerate(pads):
        pad.press(game["players"][seat]["name"])
        pad.page.context.set_offline(True)
        for totals in hands:
            pad.press("Count my cards" if totals[seat] else "I went out")
            pad.keys(*filter(None, [totals[seat]]))
            pad.press("Next hand")
    for pad in pads:
        pad.page.context.set_offline(False)
    for pad in pads:
        expect(pad.page.locator("#banner")).to_be_hidden()
        pad.expect_totals(85, 25, 130)
    assert len(api.game(game)["hands"]) == 3


@pytest.mark.parametrize("phases", [[1, 2], [1]])
def test_using_my_own_out_asks_for_the_points_of_whoever_was_out(api, new_phone, phases):
    game = api.start(phases=phases)
    ben = Pad(new_phone(api.game_link(game, "guest")))
    ben.press("Ben")
    ben.page.context.set_offline(True)
    ben.press("I went out")
    api.play(game, (0, 15, 25, 90))
    ben.page.context.set_offline(False)
    ben.press("Use mine")
    expect(ben.page.locator("#prompt")).to_contain_text("Points for Ann")
    ben.expect_entries("", 0, 25, 90)
    ben.keys(10)
    ben.save()
    if phases == [1]:
        ben.press("Save the correction")
    ben.expect_title("Result" if phases == [1] else "Hand 2")
    assert scores(api.game(game)) == [(10, True), (0, True), (25, True), (90, False)]


def test_a_tab_that_slept_through_two_hands_raises_no_conflict(api, game, host):
    sleeper = Pad(host.page.context.new_page(), game)
    sleeper.page.evaluate(HIDE, True)
    host.page.bring_to_front()
    for number in (2, 3):
        host.hand("Ann", 5, 10, 15)
        host.expect_title(f"Hand {number}")
    host.out("Ben")
    host.press("Cards")
    host.keys("W")
    sleeper.page.evaluate(HIDE, False)
    for pad in (sleeper, host):
        pad.expect_title("Hand 3")
        pad.expect_entries(25, 0, "", "")
        expect(pad.page.locator("dialog[open]")).to_have_count(0)


def test_undo_asks_before_it_clears_the_hand_that_was_begun(api, game, host):
    api.play(game, (0, 15, 25, 90), (10, 0, 70, 20))
    host.expect_title("Hand 3")
    with host.page.expect_response("**/draft"):
        host.out("Cy")
    host.menu("Fix a score")
    host.press("Undo hand 2")
    expect(host.page.get_by_role("alert")).to_contain_text("What is entered for hand 3 would be cleared.")
    host.press("Yes, go ahead")
    host.expect_title("Hand 2")
    host.expect_entries("", "", "", "")


@pytest.mark.parametrize(
    ("choice", "totals"), [("Use as hand 2", [5, 20, 25, 95]), ("Enter hand 2 first", [15, 20, 35, 105])]
)
def test_a_waiting_hand_is_not_taken_for_the_one_undone_before_it(api, game, host, choice, totals):
    game = api.play(game, (0, 15, 25, 90), (10, 0, 70, 20))
    host.expect_title("Hand 3")
    host.page.context.set_offline(True)
    host.hand("Cy", 5, 5, 5)
    api.delete(game, 2)
    host.page.context.set_offline(False)
    expect(host.page.locator("#undone")).to_contain_text("Ann 5, Ben 5, Cy 0, Dee 5")
    host.press(choice)
    if "first" in choice:
        host.hand("Ben", 10, 10, 10)
    expect(host.page.locator("#banner")).to_be_hidden()
    host.expect_totals(*totals)
    assert column(api.game(game), "total") == totals


def test_a_late_tap_does_not_land_in_the_next_hand(api, game, join):
    ben = join("Ben")
    ben.page.clock.install()
    ben.press("Count my cards")
    expect(ben.button("15")).to_be_visible()
    key = ben.button("15").bounding_box()
    api.play(game, (0, 10, 25, 90))
    expect(ben.page.locator(".paused")).to_have_text("Another phone saved hand 1, with 10 for Ben.")
    ben.page.touchscreen.tap(key["x"] + 9, key["y"] + 9)
    ben.expect_entries("", "", "", "")
    ben.page.clock.fast_forward(5_000)
    expect(ben.button("Count my cards")).to_be_visible()


def test_an_update_leaves_the_menu_and_the_scroll_position_alone(api, phone):
    game = api.start(*(f"P{n}" for n in range(12)), decks=2)
    pad = Pad(phone, game)
    phone.locator("main").evaluate("main => main.scrollTop = 120")
    phone.locator("#menu > summary").tap()
    api.play(game, (0, *[5] * 11))
    pad.expect_title("Hand 2")
    expect(phone.get_by_role("link", name="Fix a score")).to_be_visible()
    assert phone.locator("main").evaluate("main => main.scrollTop") == 120


def test_a_hidden_tab_stops_polling_and_catches_up_on_return(api, game, host):
    page, polls = host.page, []
    page.evaluate(HIDE, True)
    page.wait_for_timeout(300)
    page.on("request", lambda request: polls.append(request.url))
    api.play(game, (0, 15, 25, 90))
    page.wait_for_timeout(2300)
    assert polls == []
    page.evaluate(HIDE, False)
    host.expect_title("Hand 2")


def test_two_phones_saving_the_same_hand_record_it_once(api, game, host, join):
    guest = join()
    guest.page.context.set_offline(True)
    for pad in (guest, host):
        pad.hand("Ann", 15, 25, 90)
    host.expect_title("Hand 2")
    guest.page.context.set_offline(False)
    expect(guest.page.locator("#banner")).to_be_hidden()
    guest.expect_totals(0, 15, 25, 90)
    assert len(api.game(game)["hands"]) == 1


@pytest.mark.parametrize(
    ("choice", "totals"),
    [
        ("Keep the saved one", [0, 15, 25, 90]),
        ("Use mine", [0, 20, 25, 90]),
        ("Mine is another hand", [0, 35, 50, 180]),
    ],
)
def test_when_they_disagree_the_second_sees_both_and_chooses(api, game, host, choice, totals):
    host.page.context.set_offline(True)
    host.hand("Ann", 20, 25, 90)
    api.play(game, (0, 15, 25, 90))
    host.page.context.set_offline(False)
    expect(host.page.locator("#conflict tr.warn")).to_have_text("Ben 15, laid 20, laid")
    host.press(choice)
    host.expect_totals(*totals)
    expect(host.page.locator("#banner")).to_be_hidden()
    assert column(api.game(game), "total") == totals


def test_cards_being_counted_are_not_lost_when_another_phone_saves(api, game, join):
    ben = join("Ben")
    ben.press("Count my cards", "Cards")
    ben.keys("W")
    api.play(game, (0, 15, 25, 90))
    expect(ben.page.locator("#conflict tr.warn")).to_have_text("Ben 15, laid 25, laid")
    ben.press("Use mine")
    ben.expect_totals(0, 25, 25, 90)


def test_a_correction_from_a_stale_screen_shows_both_versions(api, game, phone):
    game = api.play(game, (0, 15, 25, 90))
    phone.goto(f"/games/{game['id']}/hands/1?seat=2")
    api.correct(game, 1, 0, 10, 25, 90)
    pad = Pad(phone)
    pad.keys(30)
    pad.save()
    expect(phone.locator("#conflict tr.warn")).to_have_text(["Ben 10, laid 15, laid", "Cy 25, laid 30, laid"])
    pad.press("Use mine")
    phone.wait_for_url("**/sheet*")
    assert scores(api.game(game)) == [(0, True), (15, True), (30, True), (90, False)]


def test_guests_and_viewers_follow_a_rematch(api, new_phone, phone):
    game = api.start(phases=[1])
    guest, screen = (new_phone(api.game_link(game, kind)) for kind in ("guest", "view"))
    Pad(guest).press("Ben")
    api.play(game, (0, 15, 25, 90))
    expect(screen.locator("h1")).to_have_text("Ann wins")
    host = Pad(phone, game)
    host.press("Rematch")
    host.expect_title("Hand 1")
    expect(guest).to_have_url(phone.url)
    expect(screen).to_have_url(f"{phone.url}/board")
    expect(guest.locator("[data-own] bdi")).to_have_text("Ben")


def test_a_viewer_can_change_nothing_and_sees_no_join_code(api, game, new_phone):
    screen = new_phone(api.game_link(game, "view"))
    expect(screen.locator("li").first).to_contain_text("Ann")
    for _ in range(2):
        assert "invite" not in screen.content() and "/join/" not in screen.content()
        expect(screen.locator("form:not([action$='/chances']), [data-do]")).to_have_count(0)
        screen.goto(f"/games/{game['id']}")


def test_replacing_the_guest_link_shuts_out_an_open_screen(host, join):
    guest = join()
    host.menu("Invite other phones")
    host.tap(host.page.get_by_text("Only this game and its rematches"))
    host.press("Replace the link", "Yes, go ahead")
    expect(guest.page.locator("h1")).to_have_text("Nothing here")


def test_corrected_rules_reach_the_pad_and_keep_what_was_entered(api, game, host):
    host.out("Ann")
    host.keys(15)
    changed = api.call(
        "POST", f"/games/{game['id']}/changes", {"kind": "rules", "rules": {"values": {"low": 1}}}
    )
    assert changed.status_code == 201
    expect(host.button("1")).to_be_visible()
    host.expect_entries(0, 15, "", "")
