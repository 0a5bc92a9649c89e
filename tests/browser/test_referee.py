import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults

NAMES = [f"{letter}ristobal Wolfeschlegelsteinhausen Jr" for letter in "ABCDEFGHIJKL"]
FITS = """() => document.documentElement.scrollHeight <= innerHeight
  && ['verdict', 'tray'].map(id => document.getElementById(id))
    .every(e => e.scrollHeight <= e.clientHeight + 1)"""


def tap(page, keys):
    for key in keys.split():
        page.locator(f'[data-colour="{key}"]' if key in "RBGY" else f'[data-key="{key}"]').tap()


def says(page, text):
    expect(page.locator("#verdict[aria-busy=false]")).to_contain_text(text)


def tray(page):
    return " ".join(page.locator("#tray button").evaluate_all("all => all.map(button => button.value)"))


def hold_answers(page):
    held = []
    page.route("**/referee", lambda route: held.append(route))
    return held


def test_a_stranger_has_a_run_of_seven_judged_in_seven_taps(new_phone):
    page = new_phone("/referee?phase=4")
    expect(page.locator("#colours")).to_be_hidden()
    tap(page, "9 3 4 W 7 8 5")
    says(page, "Legal: Phase 4")
    expect(page.get_by_role("img", name="Wild as 6")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Legal: Phase 4")
    page.get_by_role("button", name="Remove Wild").tap()
    says(page, "The run has a gap at 6.")
    assert page.evaluate("[location.search, localStorage.length]") == ["?phase=4&rules=classic", 0]


def test_fast_taps_lose_no_card_and_no_late_answer_is_shown(new_phone):
    page = new_phone("/referee")
    tap(page, "7 7 7 9 9 9")
    says(page, "Legal")
    held = hold_answers(page)
    tap(page, "9")
    page.locator("#said").fill("two wilds")
    tap(page, "S 2")
    expect(page.locator("#verdict")).to_have_css("opacity", "0")
    assert (tray(page), len(held)) == ("7 7 7 9 9 9 9 two wilds S 2", 1)
    # That answer says "Legal", of cards that have since changed.
    with page.expect_request("**/referee"):
        held[0].continue_()
    expect(page.locator("#verdict")).to_have_css("opacity", "0")
    held[1].continue_()
    says(page, "Not legal")
    assert tray(page) == "7 7 7 9 9 9 9 W W S 2"
    expect(page.locator("#tray .fault")).to_have_text(["S", "2"])


def test_cards_are_kept_while_the_server_is_away(new_phone):
    page = new_phone("/referee")
    page.context.set_offline(True)
    tap(page, "7 7 7 9 9 9")
    says(page, "cannot be reached")
    page.context.clear_cookies()
    page.context.set_offline(False)
    says(page, "Legal")


def test_text_is_judged_as_it_is_typed_and_can_be_mended(new_phone):
    page = new_phone("/referee")
    page.locator("#said").fill("three 7s, eleven, eleven, wild")
    says(page, "Legal")
    assert tray(page) == "7 7 7 11 11 W"
    page.locator("#said").fill("three 7s, elven")
    page.keyboard.press("Enter")
    says(page, "“elven” is not a card")
    page.get_by_role("button", name="Remove three 7s, elven").tap()
    expect(page.locator("#said")).to_have_value("three 7s, elven")


def test_a_colour_is_chosen_before_its_cards_or_after(new_phone):
    page = new_phone("/referee?phase=8", locale="en-US")
    tap(page, "1 3 3 7 9 10 W")
    says(page, "Which color?")
    tap(page, "B")
    says(page, "Legal: Phase 8")
    tap(page, "2 R 4")
    says(page, "rules out red 4")
    assert tray(page) == "B1 B3 B3 B7 B9 B10 W B2 R4"


def test_the_phase_and_rules_change_under_the_same_cards(new_phone):
    page = new_phone("/referee")
    tap(page, "5 5 5 + W W W")
    says(page, "Legal")
    page.locator("#heading").tap()
    page.locator("#house summary").tap()
    page.get_by_label("A natural card in every group").check()
    expect(page.locator("#house summary")).to_contain_text("A natural card")
    page.get_by_role("button", name="Done").tap()
    says(page, "By your house rule")
    page.locator("#heading").tap()
    page.get_by_label("Flip").check()
    page.get_by_role("radio", name="6 2 sets of 3").tap()
    says(page, "Legal: Phase 6")


def test_a_hit_on_a_group_entered_here(new_phone):
    page = new_phone("/referee")
    page.get_by_label("Can I hit?").tap()
    tap(page, "4 W 6 7")
    page.get_by_role("button", name="Now the cards to hit").tap()
    tap(page, "9 8")
    says(page, "Yes, they all fit")
    tap(page, "5")
    says(page, "A Wild already stands for 5")
    page.get_by_label("My hand").tap()
    page.get_by_label("Phase is down").tap()
    tap(page, "3 8 S")
    says(page, "You can go out!")


def test_a_meld_recorded_on_one_phone_can_be_hit_from_another(api, phone, new_phone):
    game = api.play(api.start(), (0, 15, 25, 95))
    table = f"/games/{game['id']}"
    other = new_phone(api.game_link(game, "view"))
    other.goto(f"{table}/referee?seat=2&ask=hand")
    phone.goto(f"{table}/referee?seat=3")
    phone.get_by_role("button", name="Ben").tap()
    tap(phone, "4 4 4 8 9 W 11")
    phone.get_by_role("button", name="Record it for Ben").tap()
    phone.wait_for_url(f"**{table}")
    tap(other, "2 2 2 1 2 3 4 7 12 W S")
    says(other, "You can go out!")
    expect(other.locator(".steps li")).to_contain_text(["Lay", "Ben", "Discard"])
    assert other.evaluate(FITS)
    phone.goto(f"{table}/referee?seat=1")
    says(phone, "Legal: Phase 2")
    tap(phone, "12")
    says(phone, "Record it for Ben")
    api.play(game, (5, 0, 95, 95))
    phone.get_by_role("button", name="Record it for Ben").tap()
    expect(phone.get_by_role("alert")).to_have_text("That hand has already been saved.")
    other.locator("#last").tap()
    expect(other.locator("#groups button")).to_have_count(0)


def test_a_recorded_meld_reopens_with_the_choice_of_player(api, phone):
    table = f"/games/{api.start()['id']}"
    phone.goto(f"{table}/referee?seat=1")
    tap(phone, "7 11 7 11 7 W")
    phone.get_by_role("button", name="Record it for Ben").tap()
    phone.wait_for_url(f"**{table}")
    phone.get_by_role("link", name="Referee").tap()
    says(phone, "Recorded for Ben.")
    assert phone.evaluate(FITS)
    phone.get_by_role("button", name="Cy").tap()
    says(phone, "Tap the cards to be laid")
    phone.get_by_role("button", name="Ben").tap()
    phone.get_by_role("button", name="Take back").tap()
    phone.wait_for_url(f"**{table}")
    phone.goto(f"{table}/referee?seat=1")
    says(phone, "Tap the cards to be laid")
    assert tray(phone) == ""


def test_cards_are_kept_for_their_tab_and_player_until_the_hand_ends(api, phone):
    game = api.start()
    referee = f"/games/{game['id']}/referee"
    phone.goto(f"{referee}?seat=2&ask=hit")
    tap(phone, "7 6 5 W")
    phone.reload()
    tap(phone, "8")
    expect(phone.get_by_role("img", name="Wild as 4")).to_be_visible()
    phone.get_by_label("My hand").tap()
    phone.get_by_label("Phase is down").tap()
    tap(phone, "3 9")
    phone.locator("#said").fill("skip")
    phone.locator("#rulebook").tap()
    phone.locator("#to-referee").tap()
    says(phone, "You can go out!")
    assert tray(phone) == "3 9 S"
    expect(phone.locator("#heading")).to_contain_text("Cy")

    tab = phone.context.new_page()
    tab.goto(f"{referee}?seat=2&ask=hand")
    assert tray(tab) == ""
    phone.goto(f"{referee}?seat=0&ask=hand")
    tap(phone, "12")
    assert tray(phone) == "12"
    expect(phone.locator("#groups button")).to_have_count(1)
    phone.goto(f"{referee}?seat=2&ask=hand")
    # The typed card joins the tray once the referee has read it.
    says(phone, "You can go out!")
    assert tray(phone) == "3 9 S"

    api.play(game, (0, 15, 25, 95))
    phone.goto(f"{referee}?seat=2&ask=hand")
    assert (tray(phone), phone.evaluate("Object.keys(sessionStorage)")) == ("", ["tap"])
    expect(phone.locator("#groups button")).to_have_count(0)


def test_without_a_game_the_cards_and_their_phase_survive_a_look_at_the_rules(new_phone):
    page = new_phone("/referee?phase=4")
    tap(page, "9 3 4 W 7 8 5")
    page.locator("#rulebook").tap()
    page.locator("#to-referee").tap()
    says(page, "Legal: Phase 4")


def test_the_referee_works_without_storage(new_phone):
    page = new_phone()
    page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error(); } })")
    page.goto("/referee")
    tap(page, "7 7 7 9 9 9")
    says(page, "Legal")


@pytest.mark.parametrize(
    ("query", "cards", "verdict"),
    [
        ("phase=8&ask=hand", "R1 R3 R5 B2 B4 B7 G3 Y4 W S G12", "3 cards missing"),
        ("phase=2&ask=hand", "7 7 7 4 5 6 11 12 W S 2", "20 points left"),
        ("phase=10&rules=master_de", "R1 R2 W 9 9 9 9 S 12", "Not legal"),
    ],
)
def test_pad_cards_and_verdict_fit_a_phone_together(new_phone, query, cards, verdict):
    page = new_phone(f"/referee?{query}")
    keys = page.locator("#keys").bounding_box()
    page.locator("#said").fill(cards)
    says(page, verdict)
    assert page.evaluate(FITS)
    assert page.locator("#keys").bounding_box() == keys


def test_the_referee_is_accessible(api, phone):
    game = api.start(*NAMES, decks=2, progress="any_order")
    phone.goto(f"/games/{game['id']}/referee?seat=0")
    assert faults(phone) == []
    tap(phone, "B 1 3 3 7 9 10 W")
    says(phone, "Legal: Phase 8")
    assert faults(phone) == []
    phone.get_by_role("button", name="Record it").tap()
    phone.wait_for_url(f"**/games/{game['id']}")
    phone.goto(f"/games/{game['id']}/referee?seat=1&ask=hand")
    phone.locator("#said").fill("R7 G7 Y7 R4 G4 Y4 B5 B6 S W Y12")
    says(phone, "Discard")
    assert faults(phone) == []
    phone.goto("/referee?ask=hit")
    tap(phone, "7 7 8")
    says(phone, "That is no group")
    assert faults(phone) == []
    phone.locator("#heading").tap()
    phone.locator("#house summary").tap()
    assert faults(phone) == []


def test_cards_are_tried_on_every_group_and_one_tap_clears_the_table(phone):
    phone.goto("/referee?ask=hit")
    for keys, then in ("777", "Add a group on the table"), ("1234", "My cards"), ("7", None):
        for key in keys:
            phone.locator(f"[data-key='{key}']").tap()
        if then:
            phone.get_by_role("button", name=then).tap()
    expect(phone.locator("#verdict")).to_contain_text("Yes, it fits")
    phone.get_by_role("button", name="Clear the table").tap()
    expect(phone.locator("#groups .card")).to_have_count(0)
