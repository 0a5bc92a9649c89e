"""Entering a hand."""

import pytest
from playwright.sync_api import expect

from tests.support.fingers import double_tap
from tests.support.pad import Pad, scores


@pytest.fixture
def game(api):
    return api.start()


@pytest.fixture
def pad(phone, game):
    return Pad(phone, game)


def test_each_key_states_its_outcome(api, game, phone, pad):
    headings = phone.locator(".totals h2")
    pad.out("Ann")
    expect(headings).to_have_text(["Ben laid, and moves up", "Ben stays on Phase 1"])
    pad.press("50+")
    expect(headings).to_have_text(["Ben laid, and moves up"] * 2)
    pad.keys(50, 50, 45)
    pad.expect_outcomes("Moves up", "Moves up", "Stays", "Moves up")
    pad.save()
    pad.expect_title("Hand 2")
    assert scores(api.game(game)) == [(0, True), (50, True), (50, False), (45, True)]


def test_another_total_for_someone_marked_as_laid_keeps_the_mark(pad):
    pad.out("Ann")
    pad.keys(5, 10, 50)
    pad.toggle_laid("Dee")
    pad.keys(55)
    pad.expect_entries(0, 5, 10, 55)
    pad.expect_laid("Dee", True)


@pytest.mark.parametrize(
    ("rules", "headings", "outcomes"),
    [
        ({"phases": [4]}, ["Ben laid the last phase", "Ben stays on Phase 4"], ["Finishes", "Stays"]),
        ({"progress": "everyone_advances"}, ["Ben laid", "Ben did not lay"], ["Laid", "Not laid"]),
    ],
)
def test_the_words_follow_the_rules_and_the_phase(api, phone, rules, headings, outcomes):
    pad = Pad(phone, api.start("Ann", "Ben", **rules))
    pad.out("Ann")
    pad.keys(60)
    expect(phone.locator(".totals h2")).to_have_text(headings)
    pad.expect_outcomes(*outcomes)


def test_typed_digits_that_fit_both_are_asked_about(phone, pad):
    pad.out("Ann")
    pad.press("120+")
    pad.keys(5, 0)
    pad.press("Done")
    expect(phone.locator("#prompt")).to_contain_text("Did Ben lay the phase?")
    pad.press("Laid")
    pad.expect_laid("Ben", True)


def test_totals_values_and_exact_cards_mix_in_one_hand(api, game, pad):
    pad.out("Ben")
    pad.press("120+")
    pad.keys(1, 3, 9)
    pad.press("Delete the last")
    pad.keys(5)
    pad.press("Done", "Numbers")
    pad.keys(7, "R", 11)
    pad.press("Cards")
    pad.keys("W")
    pad.press("Done", "Total")
    pad.keys(5)
    pad.expect_entries(135, 0, 40, 5)
    pad.save()
    pad.expect_title("Hand 2")
    assert api.game(game)["hands"][0]["results"]["Cy"]["cards"] == "R7 11 W"


def test_a_doubt_stands_beside_the_player_and_can_be_overruled(api, phone):
    game = api.start(phases=[6, 7])
    pad = Pad(phone, game)
    pad.out("Ann")
    expect(pad.button("20, not possible")).to_be_visible()
    pad.keys(20, 5, 60)
    pad.save()
    pad.expect_doubt("Ben", "On Phase 6 only one card can be left, so 20 points is not possible.")
    pad.expect_entries(0, 20, 5, 60)
    assert api.game(game)["hands"] == []
    pad.press("Save anyway")
    pad.expect_title("Hand 2")
    assert [flag["code"] for flag in api.game(game)["hands"][0]["flags"]] == ["impossible_total"]


def test_mending_a_doubted_total_clears_the_doubt(api, phone):
    game = api.start(phases=[6, 7])
    pad = Pad(phone, game)
    pad.hand("Ann", 20, 5, 60)
    pad.expect_doubt("Ben", "On Phase 6")
    pad.keys(25)
    expect(pad.button("Save anyway")).to_be_hidden()
    pad.save()
    pad.expect_totals(0, 25, 5, 60)


def test_the_reason_for_the_last_seats_doubt_stands_beside_save_anyway(api, phone):
    pad = Pad(phone, api.start(phases=[6, 7]))
    pad.hand("Ann", 5, 60, 20)
    reason = phone.locator("#banner").get_by_text("Dee: On Phase 6 only one card can be left")
    for part in (reason, pad.button("Save anyway"), pad.row("Dee").locator(".entry")):
        expect(part).to_be_in_viewport(ratio=1)


def test_the_keys_or_the_melds_of_whoever_is_doubted_next_open(api, member, phone):
    game = api.start(phases=[6, 7])
    member.send(f"/games/{game['id']}/draft", {"after": 0, "results": {"3": {"melds": "1 2 3 4 5 6 7 8 8"}}})
    pad, prompt = Pad(phone, game), phone.locator("#prompt b")
    pad.hand("Ben", 20, 30, 5)
    for name in ("Ann", "Cy"):
        pad.expect_doubt(name, "On Phase 6")
        expect(prompt).to_have_text(f"Points for {name}")
        pad.keys(10)
    expect(prompt).to_have_text("Cards that Dee laid")


def test_a_forgotten_player_is_named_and_shifts_no_column(api, game, pad):
    pad.out("Ann")
    pad.keys(15)
    pad.pick("Dee")
    pad.keys(90)
    pad.save()
    pad.expect_note("Cy", "Nothing is entered")
    pad.keys(25)
    pad.save()
    pad.expect_totals(0, 15, 25, 90)


def test_a_half_entered_hand_survives_a_reload(phone, pad):
    pad.out("Ann")
    pad.keys(15)
    pad.press("Cards")
    pad.keys("W", "high")
    phone.reload()
    pad.expect_entries(0, 15, 35, "")
    pad.keys("low")
    pad.expect_entries(0, 15, 40, "")


def test_a_double_tap_on_a_total_scores_one_player(phone, pad):
    pad.out("Ann")
    double_tap(pad.button("15"))
    pad.expect_entries(0, 15, "", "")


def test_a_double_tap_on_save_records_one_hand(api, game, pad):
    pad.out("Ann")
    pad.keys(15, 15, 15)
    double_tap(pad.button("Save hand"))
    pad.expect_title("Hand 2")
    expect(pad.button("Save hand")).to_be_hidden()
    pad.expect_entries("", "", "", "")
    assert len(api.game(game)["hands"]) == 1


def test_a_double_tap_on_a_digit_types_it_twice(pad):
    pad.out("Ann")
    pad.press("120+")
    double_tap(pad.button("5"))
    pad.expect_entries(0, 55, "", "")


def test_in_a_correction_the_out_cell_offers_the_names(api, game, phone):
    pad = Pad(phone, api.play(game, (0, 15, 25, 90)), strict=True)
    pad.tap(phone.get_by_role("link", name="Scores"))
    pad.tap(phone.locator("#hand-1 td a", has_text="Out"))
    pad.press("Cy went out")
    pad.keys(10)
    expect(phone.locator("[data-do=closeKeys]")).to_have_text("Who went out?")
    pad.pick("Cy")
    expect(pad.button("Cy went out")).to_have_attribute("aria-pressed", "true")
    pad.save()
    phone.wait_for_url("**/sheet*")
    assert scores(api.game(game)) == [(10, True), (15, True), (0, True), (90, False)]


def test_the_wrong_out_is_put_right_by_tapping_the_right_one(pad):
    pad.out("Ben")
    pad.keys(10)
    pad.out("Cy")
    pad.expect_entries(10, "", 0, "")
    pad.expect_current("Ben")


def test_a_total_that_a_wrong_out_covered_comes_back(api, game, pad):
    pad.out("Ann")
    pad.keys(15, 25)
    pad.out("Ben")
    pad.expect_entries("", 0, 25, "")
    pad.out("Ann")
    pad.expect_entries(0, 15, 25, "")
    pad.keys(90)
    pad.out("Cy")
    pad.keys(5)
    pad.save()
    pad.expect_title("Hand 2")
    assert scores(api.game(game)) == [(5, True), (15, True), (0, True), (90, False)]


def test_nobody_went_out(api, game, pad):
    pad.menu("Nobody went out")
    pad.keys(5, 10, 15, 60)
    pad.save()
    pad.expect_totals(5, 10, 15, 60)
    assert [flag["code"] for flag in api.game(game)["hands"][0]["flags"]] == ["nobody_out"]


def test_melds_are_checked_against_the_players_phase(api, game, pad):
    pad.out("Ann")
    pad.menu("Enter melds")
    pad.keys(7, 7, 7, 11, 11, 12)
    pad.press("Done")
    pad.expect_note("Ann", "set")
    expect(pad.row("Ann").locator(".note")).to_have_class("note warn")
    pad.pick("Ann")
    pad.press("Numbers", "Delete the last")
    pad.keys("W")
    pad.press("Done")
    pad.expect_note("Ann", "The melds are legal.")
    pad.press("Total")
    pad.keys(5, 10, 60)
    pad.save()
    pad.expect_title("Hand 2")
    assert api.game(game)["hands"][0]["results"]["Ann"]["melds"] == "7 7 7 11 11 W"


def test_a_correction_shows_melds_and_can_take_them_away(api, game, phone):
    api.play(game, ({"out": True, "melds": "7 7 7 + 9 9 9"}, 15, 25, 90))
    phone.goto(f"/games/{game['id']}/hands/1")
    pad = Pad(phone)
    pad.out("Ben")
    pad.keys(80)
    for _ in range(2):
        expect(pad.row("Ann").locator(".melds > span")).to_have_text(["777", "999"])
        pad.toggle_laid("Ann")
        expect(pad.row("Ann").locator(".melds")).to_be_hidden()
        pad.toggle_laid("Ann")
    pad.toggle_laid("Ann")
    pad.save()
    pad.press("Save the correction")
    phone.wait_for_url("**/sheet*")
    assert api.game(game)["hands"][0]["results"]["Ann"] == {
        "out": False,
        "laid": False,
        "phase": 1,
        "points": 80,
    }


def test_a_hand_is_not_called_saved_once_it_is_undone(api, game, phone, pad):
    pad.hand("Ann", 15, 25, 90)
    expect(phone.locator("#prompt")).to_contain_text("Hand 1 is saved.")
    api.delete(api.game(game), 1)
    pad.expect_title("Hand 1")
    expect(phone.locator("#prompt")).not_to_contain_text("saved")


def test_any_order_asks_which_phase_in_one_more_tap(api, phone):
    game = api.start("Ann", "Ben", "Cy", progress="any_order")
    pad = Pad(phone, game)
    pad.out("Ann")
    pad.keys(7, 10, 4, 80)
    pad.save()
    pad.expect_title("Hand 2")
    assert [player["completed"] for player in api.game(game)["players"]] == [[7], [4], []]
    pad.out("Ann")
    expect(phone.locator("[data-do=phase]:visible b")).to_have_text([str(n) for n in range(1, 11) if n != 7])


def test_with_face_values_the_key_that_opens_the_digits_states_the_outcome(api, phone):
    game = api.start("Ann", "Ben", "Cy", values={"low": "face", "high": "face"})
    pad = Pad(phone, game)
    pad.out("Ann")
    pad.press("Type the total")
    pad.keys(2, 3)
    pad.press("Done", "Cards")
    pad.keys(12, 3, "W")
    pad.save()
    pad.expect_title("Hand 2")
    assert scores(api.game(game)) == [(0, True), (23, False), (40, True)]


def test_a_floater_scores_nothing_and_is_not_out(api, phone):
    game = api.start("Ann", "Ben", floating=True)
    pad = Pad(phone, game)
    pad.hand("Ann", 0)
    pad.expect_title("Hand 2")
    assert api.game(game)["hands"][0]["results"]["Ben"] == {
        "out": False,
        "laid": True,
        "phase": 1,
        "points": 0,
    }


def test_a_hand_by_keyboard_alone_is_announced(api, game, phone, pad):
    pad.button("Ann went out").focus()
    phone.keyboard.press("Enter")
    for total in ("15", "25", "130"):
        phone.keyboard.type(total)
        phone.keyboard.press("Enter")
    expect(phone.locator("#said")).to_have_text("Dee: 130, not laid.")
    pad.button("Save hand").focus()
    phone.keyboard.press("Enter")
    expect(phone.locator("#said")).to_contain_text("Ann: Phase 2, 0 points. Ben: Phase 2, 15 points.")


def test_enter_saves_once_the_hand_is_ready_and_enters_nothing_by_itself(api, game, phone, pad):
    pad.button("Ann went out").focus()
    phone.keyboard.press("Enter")
    phone.keyboard.type("15\n\n25\n130\n")
    expect(phone.locator("#prompt")).to_contain_text("Ready to save")
    phone.keyboard.press("Enter")
    pad.expect_totals(0, 15, 25, 130)


def test_a_skip_is_marked_and_a_second_is_warned_of(api, game, phone, pad):
    for _ in range(2):
        pad.menu("Mark a Skip")
        pad.tap(phone.get_by_role("listitem").filter(has_text="Cy").get_by_role("button", name="Skip"))
    expect(phone.get_by_role("alert")).to_have_text("Cy must have a normal turn before being skipped again.")
    pad.press("Yes, go ahead")
    expect(pad.row("Cy")).to_contain_text("Skipped")
    assert api.game(game) == game
    pad.hand("Ann", 5, 10, 15)
    expect(pad.row("Cy")).not_to_contain_text("Skipped")


def test_the_referee_is_one_tap_away_and_loses_nothing(phone, pad):
    pad.out("Ann")
    pad.keys(15)
    pad.press("Cards")
    pad.keys("W")
    pad.tap(phone.get_by_role("link", name="Referee"))
    phone.wait_for_url("**/referee?seat=2")
    pad.tap(phone.get_by_role("link", name="Back"))
    pad.expect_entries(0, 15, 25, "")
    pad.expect_current("Cy")


def test_without_scripts_a_plain_form_does_the_job(api, game, new_phone):
    page = new_phone(api.link, java_script_enabled=False)
    page.goto(f"/games/{game['id']}")
    expect(page.locator("#dock")).to_be_hidden()
    page.get_by_role("link", name="Enter hand 1").click()
    page.get_by_role("group", name="Ann").get_by_label("Went out").check()
    for name, held in (("Ben", "15"), ("Cy", "2 5 9 10"), ("Dee", "400")):
        page.get_by_role("group", name=name).get_by_label("Points, or cards").fill(held)
    page.get_by_role("button", name="Save hand").click()
    expect(page.get_by_role("group", name="Dee")).to_contain_text("400 is not possible")
    page.get_by_role("group", name="Dee").get_by_label("Points, or cards").fill("90")
    page.get_by_role("button", name="Save hand").click()
    expect(page.locator(".score b")).to_have_text(["0", "15", "25", "90"])
