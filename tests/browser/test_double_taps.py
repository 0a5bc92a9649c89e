"""No control that appears under the finger takes the second half of a double tap."""

from playwright.sync_api import expect

from tests.support.fingers import double_tap
from tests.support.pad import Pad

# As the second tap of a finger would, as soon as the next page has the control. It notes what it has hit.
TAP_AGAIN = """([x, y]) => addEventListener("DOMContentLoaded", () => {
  const hit = document.elementFromPoint(x, y);
  const tap = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX: x, clientY: y });
  window.secondTap = [hit.textContent.trim(), hit.dispatchEvent(tap) ? "taken" : "dropped"];
})"""


def test_a_double_tap_on_undo_does_not_bring_the_hand_back(api, phone):
    game = api.play(api.start(), (0, 15, 25, 90), (10, 0, 70, 20))
    pad = Pad(phone, game)
    box = pad.button("Undo").bounding_box()
    place = [box["x"] + box["width"] / 2, box["y"] + box["height"] - 12]
    # However busy the machine is, no time passes between the two taps.
    phone.clock.set_fixed_time(1_800_000_000)
    phone.add_init_script(f"({TAP_AGAIN})({place})")
    phone.touchscreen.tap(*place)
    assert phone.wait_for_function("() => window.secondTap").json_value() == ["Bring it back", "dropped"]
    assert len(api.game(game)["hands"]) == 1


def test_a_double_tap_in_the_menu_does_not_reach_the_row_behind_it(api, phone):
    pad = Pad(phone, api.start())
    pad.tap(phone.locator("#menu > summary"))
    pad.tap(phone.locator("#rare > summary"))
    double_tap(pad.button("Enter melds"))
    expect(phone.locator("#prompt")).to_contain_text("Cards that Ann laid")


def test_a_double_tap_in_the_referee_takes_one_card_away_and_adds_two(phone):
    pad, cards = Pad(phone), phone.locator("#tray button")
    phone.goto("/referee?phase=2&ask=hand")
    for _ in range(2):
        double_tap(pad.button("7").last)
    expect(cards).to_have_count(4)
    double_tap(cards.first)
    expect(cards).to_have_count(3)
