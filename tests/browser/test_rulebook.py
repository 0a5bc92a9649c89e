import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults


def test_the_rules_are_searched_and_changed_in_place(new_phone):
    page = new_phone("/welcome")
    page.get_by_role("link", name="Rules").tap()
    page.get_by_label("Search the rules").press_sequentially("without discard")
    expect(page.get_by_role("article").first).to_contain_text("You are out when")
    expect(page.get_by_label("Search the rules")).to_be_focused()
    page.locator("#house summary").tap()
    page.get_by_label("Floating").check()
    expect(page.get_by_role("article").first).to_contain_text("you float")
    assert faults(page) == []
    page.locator("#to-referee").tap()
    expect(page.locator("#heading")).to_contain_text("Floating")


def test_a_games_rules_are_accessible(api, phone):
    names = [f"{letter}ristobal Wolfeschlegelsteinhausen Jr" for letter in "ABCDEFGHIJKL"]
    game = api.start(*names, decks=2, edition="flip", phases=["colorevenodd4+evenodd3", "run9", 10])
    phone.goto(f"/games/{game['id']}/rules")
    expect(phone.locator("#rule-phase-1")).to_contain_text(names[-1])
    assert faults(phone) == []


@pytest.mark.parametrize("scripts", [True, False])
@pytest.mark.parametrize(("path", "button"), [("/rules", "Show these rules"), ("/referee", "Done")])
def test_unticking_must_discard_switches_floating_off(new_phone, path, button, scripts):
    page = new_phone(f"{path}?rules=classic&changes=classic&floating=1", java_script_enabled=scripts)
    if path == "/referee":
        page.locator("#heading").tap()
    page.locator("#house summary").tap()
    expect(page.get_by_text("Floating includes")).to_be_visible()
    page.get_by_label("Must discard").tap()
    if not scripts:
        page.get_by_role("button", name=button).tap()
    expect(page.get_by_label("Floating")).not_to_be_checked()
    expect(page.get_by_label("Must discard")).not_to_be_checked()


def test_slow_odds_arrive_as_their_phase_comes_into_view(api, phone):
    game = api.start(phases=["color2+color2+evenodd2+set2+set2"], decks=3)
    phone.goto(f"/games/{game['id']}/rules")
    phone.locator("#rule-phase-1").scroll_into_view_if_needed()
    expect(phone.locator("#rule-phase-1 .odds")).to_contain_text("dealt, estimated")
