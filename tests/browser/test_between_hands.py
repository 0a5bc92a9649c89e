"""The table while nobody is entering: the phases, the recap, and how it all fits."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults
from tests.support.clients import column
from tests.support.pad import Pad

SIX = ("Ann", "Ben", "Cy", "Dee", "Eve", "Flo")
FITS = "() => [...document.querySelectorAll('html, main')].every(e => e.scrollHeight <= e.clientHeight)"
LARGEST_TEXT = """row => [...row.querySelectorAll('*')]
  .filter(e => e.checkVisibility({visibilityProperty: true}))
  .map(e => [parseFloat(getComputedStyle(e).fontSize), e.closest('.tile') ? 'phase' : 'other'])
  .sort(([one, kind], [other]) => other - one || (kind == 'phase' ? 1 : -1))[0][1]"""


@pytest.mark.parametrize(
    ("count", "width", "height", "text", "language"),
    [(4, 360, 640, "150%", "de"), (6, 390, 664, "100%", "en")],
)
def test_everyone_fits_with_their_phase_largest(api, new_phone, count, width, height, text, language):
    phone = new_phone(api.link, viewport={"width": width, "height": height}, locale=language)
    pad = Pad(phone, api.start(*SIX[:count], phases=[2, 3, 4]), strict=True)
    phone.evaluate("size => { document.documentElement.style.fontSize = size }", text)

    def check(shown):
        expect(phone.locator(shown)).to_be_visible()
        phone.wait_for_function(FITS)
        expect(phone.locator(".goes-on")).to_have_count(0)
        assert pad.row("Ben").evaluate(LARGEST_TEXT) == "phase"

    check(".join img")
    pad.out("Ann")
    pad.keys(*[60, 5, 10, 15, 70][: count - 1])
    check("#save[data-ready]")
    pad.tap(phone.locator("#save"))
    check("#recap")


def test_a_list_shows_an_arrow_only_while_it_goes_on(api, phone):
    Pad(phone, api.start(*(f"P{n}" for n in range(12)), decks=2)).wait()
    arrow = "main => getComputedStyle(main, '::after').position === 'sticky'"
    main = phone.locator("main").element_handle()
    phone.wait_for_function(arrow, arg=main)
    main.evaluate("main => main.scrollTop = main.scrollHeight")
    phone.wait_for_function(f"main => !({arrow})(main)", arg=main)


def test_phases_drawings_and_the_recap_follow_a_hand_that_waits(api, phone):
    pad = Pad(phone, api.start(phases=[1, 4]))
    expect(phone.locator(".join img")).to_be_visible()
    phone.context.set_offline(True)
    pad.hand("Ben", 15, 25, 90)
    expect(phone.locator("#recap p")).to_have_text(
        "Hand 1: Ben went out. Moving up: Ann, Ben, Cy. Staying: Dee."
    )
    expect(phone.locator(".seat .tile")).to_have_text(["Phase 4"] * 3 + ["Phase 1"])
    expect(pad.row("Ann").locator(".card")).to_have_text(list("3456789"))
    expect(phone.locator(".seat:has(.last:visible) bdi")).to_have_text(["Ann", "Ben", "Cy"])
    expect(phone.locator(".join")).to_be_hidden()


def test_whoever_has_used_their_last_try_is_said_to_move_up(api, phone):
    said, first = "Hand 2: Ben went out. Moving up: Ben, Cy, Dee. Staying: Ann.", (0, 15, 60, 60)
    Pad(phone, api.play(api.start(max_tries=2), first, (60, 0, 25, 90)))
    expect(phone.locator("#recap p")).to_have_text(said)
    pad = Pad(phone, api.play(api.start(max_tries=2), first))
    phone.context.set_offline(True)
    pad.hand("Ben", 60, 25, 90)
    expect(phone.locator("#recap p")).to_have_text(said)


def test_undo_and_clear_are_taken_back_with_one_tap(api, phone):
    game = api.play(api.start(), (0, 15, 25, 90))
    pad = Pad(phone, game, strict=True)
    pad.press("Undo")
    expect(phone.get_by_text("Hand 1 was undone.")).to_be_visible()
    pad.press("Bring it back")
    pad.expect_title("Hand 2")
    pad.out("Cy")
    pad.keys(5, 60)
    pad.menu("Clear this hand")
    pad.expect_entries("", "", "", "")
    pad.press("Bring it back")
    pad.expect_entries(5, 60, 0, "")
    pad.pick("Dee")
    pad.keys(10)
    pad.save()
    pad.expect_title("Hand 3")
    assert column(api.game(game), "total") == [5, 75, 25, 100]


def test_recorded_melds_take_the_place_of_the_example(api, member, phone, new_phone):
    game = api.start()
    pad, viewer = Pad(phone, game), new_phone(api.game_link(game, "view"))
    member.send(f"/games/{game['id']}/draft", {"after": 0, "results": {"1": {"melds": "R4 4 W + 9 9 9"}}})
    for screen in (pad, Pad(viewer, game)):
        expect(screen.row("Ben").locator(".card:visible")).to_have_text(list("44W999"))


def test_on_a_tablet_the_sheet_stands_beside_the_table_and_leads_to_corrections(api, new_phone):
    tablet = new_phone(api.link, viewport={"width": 1180, "height": 820})
    pad = Pad(tablet, api.start(), strict=True)
    pad.hand("Ann", 15, 25, 90)
    expect(tablet.locator("#beside tbody a b")).to_have_text(["0", "15", "25", "90"])
    table, sheet = (tablet.locator(part).bounding_box() for part in ("#dock", "#beside"))
    assert table["x"] + table["width"] <= sheet["x"]
    assert faults(tablet) == []
    pad.tap(tablet.locator("#beside a").nth(1))
    pad.expect_title("Correct hand 1")
    pad.expect_current("Ben")
