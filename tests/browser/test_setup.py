"""New game, the rules form, saved rule sets and the seats, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults
from tests.support.clients import column
from tests.support.forms import change, games

TABLE = re.compile(r"/games/\w{12}")
LONG_NAMES = [f"{letter}aximiliane-Wilhelmine Oberhausen-Schmid" for letter in "ABCDEFGHIJKL"]
_IN_REACH = """element => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return scrollY === 0 && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def touch(page, target):
    """One touch where the target is, which must be in view without scrolling."""
    assert target.evaluate(_IN_REACH)
    box = target.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def unfold(page):
    """New game shows only the name of its rules until asked."""
    for summary in page.locator("#change-rules:not([open]) > summary").all():
        summary.tap()


def choose(page, name, role="radio"):
    """Tap a control of the rules form, and wait for the form to be drawn again."""
    unfold(page)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role(role, name=name, exact=True).first.tap()
    expect(page.locator("#rules.htmx-request")).to_have_count(0)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def start(page, api):
    button(page, "Start").tap()
    page.wait_for_url(TABLE)
    return games(api)[0]


@pytest.mark.parametrize("known", [(), ("Eve", "Flo", "Gus", "Hal")])
def test_four_new_names_start_a_game_in_17_touches_and_keys(api, phone, known):
    if known:
        api.start(*known)
    touch(phone, phone.get_by_role("link", name="New game"))
    phone.wait_for_url("**/games/new*")
    # A phone may raise its keyboard only for a touch, whatever has the focus.
    touch(phone, phone.get_by_role("textbox", name="Player 1", exact=True))
    keys = "Ann\nBen\nCy\nDee"
    phone.keyboard.type(keys)
    touch(phone, button(phone, "Start"))
    phone.wait_for_url(TABLE)
    assert 3 + len(keys) <= 17
    assert column(games(api)[0], "name") == ["Ann", "Ben", "Cy", "Dee"]


def test_start_stays_above_the_keyboard(phone):
    phone.goto("/games/new")
    phone.evaluate("""() => {
      Object.defineProperty(visualViewport, "height", { value: 340 });
      visualViewport.dispatchEvent(new Event("resize"));
    }""")
    box, row = button(phone, "Start").bounding_box(), phone.locator("[name=name]").nth(3).bounding_box()
    assert row["y"] + row["height"] <= box["y"] <= 340 - box["height"]


def test_players_are_picked_ordered_and_given_the_deal(api, phone):
    api.start()
    phone.goto("/games/new")
    for name in ("Dee", "Ann", "Ben", "Cy", "Ann"):
        phone.get_by_role("checkbox", name=name).tap()
    phone.get_by_role("textbox", name="Player 4").fill("Eve")
    phone.get_by_label("Player 3 deals first").tap()
    phone.get_by_label("Move player 3 up").tap()
    phone.get_by_label("Remove player 1", exact=True).tap()
    expect(phone.get_by_role("checkbox", name="Dee")).not_to_be_checked()
    game = start(phone, api)
    assert (column(game, "name"), game["dealer"]) == (["Cy", "Ben", "Eve"], "Cy")


def test_a_double_tap_starts_one_game(api, phone):
    phone.goto("/games/new")
    phone.keyboard.type("Ann\nBen")
    button(phone, "Start").dblclick()
    phone.wait_for_url(TABLE)
    assert len(games(api)) == 1


def test_a_game_starts_without_scripts(api, new_phone):
    page = new_phone(api.link, java_script_enabled=False)
    page.goto("/games/new")
    unfold(page)
    page.get_by_role("radio", name="Own list").tap()
    page.get_by_label("Remove Phase 1", exact=True).tap()
    expect(page.get_by_label("Remove Phase 1", exact=True)).to_have_count(0)
    page.get_by_role("textbox", name="Player 1", exact=True).fill("Ann")
    page.get_by_role("textbox", name="Player 6").fill("Ben")
    page.keyboard.press("Enter")
    page.wait_for_url(TABLE)
    assert (column(games(api)[0], "name"), column(games(api)[0], "phase")) == (["Ann", "Ben"], [2, 2])


def test_variants_combine_and_classic_takes_them_back(api, phone):
    phone.goto("/games/new")
    phone.keyboard.type("Ann\nBen")
    unfold(phone)
    phone.get_by_text("Editions and house rules").tap()
    choose(phone, "Masters")
    expect(phone.locator("#rules-summary")).to_have_text("Masters, 10 phases")
    expect(phone.get_by_text("whether saved cards score")).to_be_visible()
    expect(phone.get_by_role("radio", name="Any order")).to_be_checked()
    choose(phone, "Odd")
    choose(phone, "Classic")
    for name in ("In order", "All 10"):
        expect(phone.get_by_role("radio", name=name)).to_be_checked()
    choose(phone, "Ten hands")
    # No waiting: Start must not depend on the redraw.
    phone.get_by_role("radio", name="First 5").tap()
    rules = start(phone, api)["rules"]
    assert (rules["edition"], rules["progress"], len(rules["phases"])) == ("classic", "everyone_advances", 5)


def test_a_rule_set_is_built_saved_and_played_in_one_tap(api, phone, server):
    phone.goto("/rule-sets/new")
    phone.get_by_label("Name").fill(LONG_NAMES[0])
    choose(phone, "Own list")
    choose(phone, "Clear the list", "button")
    server.stop()
    button(phone, "Add a phase").tap()
    expect(phone.get_by_text("did not answer")).to_be_visible()
    server.start()
    choose(phone, "Add a phase", "button")
    phone.get_by_label("Group 2", exact=True).select_option("run")
    expect(phone.get_by_text("Set of 3 + run of 3")).to_be_visible()
    phone.get_by_label("Cards in group 2").fill("13")
    phone.keyboard.press("Enter")
    expect(phone.get_by_text("the numbers stop at 12")).to_be_visible()
    phone.get_by_text("Editions and house rules").tap()
    choose(phone, "Flip")
    assert faults(phone) == []
    phone.get_by_label("Cards in group 2").fill("5")
    phone.get_by_label("Group 1", exact=True).select_option("")
    expect(phone.get_by_text("Run of 5")).to_be_visible()
    button(phone, "Save").tap()
    expect(button(phone, "Make default")).to_be_visible()
    assert faults(phone) == []
    phone.goto("/games/new")
    phone.keyboard.type("Ann\nBen")
    choose(phone, LONG_NAMES[0])
    assert start(phone, api)["rules"]["phases"] == ["run5"]


def test_twelve_long_names_fit_and_raise_the_question_of_decks(api, phone):
    api.start(*LONG_NAMES, decks=2)
    phone.goto("/games/new")
    phone.get_by_text("4 more players").tap()
    question = phone.get_by_role("group", name="How many decks?")
    for seated, name in enumerate(LONG_NAMES):
        expect(question).to_be_visible(visible=seated > 6)
        phone.get_by_role("checkbox", name=name).tap()
    phone.evaluate("scrollTo(0, 0)")
    touch(phone, question.get_by_role("radio", name="2"))
    choose(phone, "Other number")
    assert faults(phone) == []
    game = start(phone, api)
    assert (column(game, "name"), game["rules"]["decks"]) == (LONG_NAMES, 2)


def test_the_seats_change_by_tapping(api, phone):
    game = api.play(api.start(), (0, 15, 25, 95))

    def make(opening, *taps):
        phone.goto(f"/games/{game['id']}/seats")
        phone.locator("summary", has_text=opening).tap()
        for name in taps:
            button(phone, name).tap()

    make("Change seats", "Move Dee up", "Move Dee up", "Save this order")
    phone.wait_for_url(lambda url: "/seats" not in url)
    make("Add a player")
    phone.get_by_role("textbox", name="Name").fill("Eve")
    phone.keyboard.press("Enter")
    phone.wait_for_url(lambda url: "/seats" not in url)
    make("Cy", "Sits out a hand")
    phone.wait_for_url(lambda url: "/seats" not in url)
    now = api.game(game)
    assert (column(now, "name"), column(now, "total")) == (
        ["Ann", "Dee", "Ben", "Cy", "Eve"],
        [0, 95, 15, 25, 95],
    )
    phone.goto(f"/games/{game['id']}/seats")
    expect(phone.get_by_text("Sits out", exact=True)).to_be_visible()
    button(phone, "Undo").first.tap()
    expect(phone.get_by_text("Sits out", exact=True)).to_have_count(0)


def test_the_seats_and_a_correction_of_the_rules_suit_everyone(api, phone):
    api.start(LONG_NAMES[0][1:], "Ann")
    game = api.play(api.start(*LONG_NAMES, decks=2), (0, *[60] * 11))
    change(api, change(api, game, "leave", player=LONG_NAMES[1]), "sit_out", player=LONG_NAMES[3])
    phone.goto(f"/games/{game['id']}/seats")
    phone.evaluate("""() => document.querySelectorAll("details:first-child, details.panel").forEach(part => {
      part.removeAttribute("name");
      part.open = true;
    })""")
    assert faults(phone) == []
    phone.get_by_role("link", name="Change this game's rules").tap()
    choose(phone, "Even")
    button(phone, "Save").tap()
    expect(phone.get_by_text("would be on Phase 4, not Phase 2")).to_be_visible()
    assert faults(phone) == []
    button(phone, "Yes, go ahead").tap()
    phone.wait_for_url(lambda url: "/rules/edit" not in url)
    assert api.game(game)["rules"]["numbers"] == [2, 4, 6, 8, 10]


def test_add_player_opens_the_next_row(phone):
    phone.goto("/games/new")
    phone.get_by_role("textbox", name="Player 1", exact=True).tap()
    phone.keyboard.type("Ann\nBen\nCy\nDee")
    button(phone, "Add player").tap()
    expect(phone.get_by_role("textbox", name="Player 5")).to_be_focused()


def test_an_error_never_hides_behind_start(phone):
    phone.goto("/games/new")
    unfold(phone)
    phone.locator("#more-rules summary").tap()
    wild = phone.locator("[name=wild]")
    wild.fill("lots")
    wild.evaluate("input => scrollBy(0, input.getBoundingClientRect().bottom - innerHeight + 76)")
    wild.press("Enter")
    expect(phone.locator("#wild-error")).to_be_in_viewport(ratio=1)
    error, start = phone.locator("#wild-error").bounding_box(), button(phone, "Start").bounding_box()
    assert error["y"] + error["height"] <= start["y"]


def test_a_childs_head_start_shows_while_they_are_seated_and_follows_the_rules(api, phone):
    api.start("Mom", "Lily")
    phone.goto("/roster")
    phone.get_by_role("link", name="Lily").click()
    phone.get_by_label("A child").check()
    phone.get_by_label("Starts on phase").fill("3")
    phone.get_by_label("Starts on phase").press("Enter")
    expect(phone.get_by_role("status")).to_have_text("Saved.")
    phone.goto("/games/new")
    note = phone.locator("[data-child]")
    expect(note).to_be_hidden()
    phone.get_by_label("Player 1", exact=True).fill("lily")
    expect(note).to_have_text("Lily starts on Phase 3.")
    choose(phone, "Even")
    expect(note).to_have_text("Lily starts on Phase 6.")
    expect(note).to_be_visible()
