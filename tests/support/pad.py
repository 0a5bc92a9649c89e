"""The table screen, used as a player uses it."""

import time

from playwright.sync_api import expect

from tests.support.fingers import wait_for_single_tap

_REACHABLE = """element => {
  const box = element.getBoundingClientRect();
  const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return box.top >= 0 && box.bottom <= innerHeight && element.contains(top) ? box.toJSON() : null;
}"""


class Pad:
    """Counts its taps. With `strict`, it fails on anything that would take scrolling to reach.

    `pause` is the seconds between finding a key and touching it, so that the search is not timed as the tap.
    """

    def __init__(self, page, game=None, *, strict=False, pause=0):
        self.page, self.strict, self.pause, self.taps = page, strict, pause, 0
        if game:
            page.goto(f"/games/{game['id']}")

    def wait(self):
        """Until the pad is drawn, and neither saving nor changing by itself."""
        expect(
            self.page.locator("body[data-hand] #dock:not([aria-busy]) #save:not([aria-busy])")
        ).to_be_attached()

    def tap(self, locator):
        expect(locator).to_be_visible()
        expect(self.page.locator("#dock[aria-busy]")).to_have_count(0)
        if not self.strict:
            locator.scroll_into_view_if_needed()
        box = locator.evaluate(_REACHABLE)
        assert box, f"{locator} is covered or needs scrolling"
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        wait_for_single_tap(locator)
        time.sleep(self.pause)
        self.page.touchscreen.tap(x, y)
        self.taps += 1

    def row(self, name):
        return self.page.locator(".seat").filter(has=self._named(name))

    def _named(self, name):
        return self.page.locator("bdi").get_by_text(name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.tap(self.button(name))

    def keys(self, *values):
        """Tap the keys of these values. Of a total and the "50+" above it, that is the total."""
        for value in values:
            self.tap(self.page.locator(f".keys:not([hidden]) > [value='{value}']:not([hidden])").last)

    def out(self, name):
        """Tap the player's name, going back to the names first if the keys are open."""
        self.wait()
        if self.page.locator("[data-do=closeKeys]").is_visible():
            self.tap(self.page.locator("[data-do=closeKeys]"))
        self.tap(self.page.locator("[data-do=out]:visible").filter(has=self._named(name)))

    def pick(self, name):
        self.tap(self.row(name).locator(".who"))

    def toggle_laid(self, name):
        self.tap(self.row(name).locator(".laid"))

    def menu(self, item):
        self.tap(self.page.locator("#menu > summary"))
        if self.page.locator("#rare:not([open])").get_by_text(item, exact=True).count():
            self.tap(self.page.locator("#rare > summary"))
        self.tap(self.page.locator("#menu").get_by_text(item, exact=True))

    def save(self):
        self.press("Save hand")

    def hand(self, out, *totals):
        self.out(out)
        self.keys(*totals)
        self.save()

    def expect_title(self, text):
        expect(self.page.locator("#live header")).to_contain_text(text)

    def expect_entries(self, *texts):
        expect(self.page.locator(".seat:visible .entry")).to_have_text([str(text) for text in texts])

    def expect_totals(self, *totals):
        expect(self.page.locator(".score b")).to_have_text([str(total) for total in totals])

    def expect_laid(self, name, laid):
        expect(self.row(name).locator(".laid")).to_have_attribute("aria-pressed", str(laid).lower())

    def expect_note(self, name, text):
        expect(self.row(name).locator(".note")).to_contain_text(text)

    def expect_doubt(self, name, text):
        expect(self.page.locator("#banner p")).to_contain_text(f"{name}: {text}")

    def expect_outcomes(self, *words):
        expect(self.page.locator(".seat:visible .outcome")).to_have_text(list(words))

    def expect_current(self, name):
        expect(self.row(name).locator(".who")).to_have_attribute("aria-current", "true")


def scores(game, number=1):
    """A saved hand as (points, laid) in seat order."""
    return [(r["points"], r["laid"]) for r in game["hands"][number - 1]["results"].values()]
