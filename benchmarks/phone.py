"""The table screen as a phone meets it: `python -m benchmarks.phone`. Needs Chromium."""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from scorekeeper import create_app
from scorekeeper.settings import Settings
from tests.support.clients import Api
from tests.support.pad import Pad
from tests.support.serving import PHONE, Server, launch_chromium

NAMES = ("Ann", "Ben", "Cy", "Dee", "Eve", "Flo")
ROUNDS = 15
# The browser times each touch to the frame that shows its effect, and reports none under 16 ms.
WATCH = """() => {
  window.delays = {};
  new PerformanceObserver(list => {
    for (const {interactionId: id, duration} of list.getEntries())
      if (id) delays[id] = Math.max(delays[id] ?? 0, duration);
  }).observe({type: 'event', durationThreshold: 16});
}"""


def report(what: str, figure: float, target: float, unit: str) -> bool:
    print(f"{what}: {figure:.1f} {unit} (target {target:g}{'' if figure <= target else ', MISSED'})")
    return figure <= target


def open_phone(browser: Browser, server: Server, link: str) -> Page:
    page = browser.new_context(**PHONE, base_url=server.url, timezone_id="UTC").new_page()
    page.goto(link)
    return page


def weight(page: Page, path: str) -> list[bool]:
    """All that crosses the network until the screen is complete, headers and icons included."""
    # The page before must have finished loading, or its icon is counted too.
    page.wait_for_load_state("networkidle")
    devtools, sizes, figures = page.context.new_cdp_session(page), [], []
    devtools.send("Network.enable")
    devtools.send("Network.clearBrowserCache")
    devtools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    for _ in range(2):
        sizes.clear()
        page.goto(path)
        # A browser without a window asks for neither.
        page.locator("[rel=icon], [rel=manifest]").evaluate_all(
            "links => Promise.all(links.map(link => fetch(link.href).then(answer => answer.text())))"
        )
        page.wait_for_timeout(300)
        figures.append(sum(sizes) / 1000)
    return [report("First load", figures[0], 65, "kB"), report("Repeat visit", figures[1], 8, "kB")]


def slowed(page: Page) -> Pad:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.evaluate(WATCH)
    return Pad(page, pause=0.25)


def delays_of(what: str, pad: Pad) -> tuple[float, float]:
    """The median and the 95th percentile."""
    slow = list(pad.page.evaluate("delays").values())
    delays = sorted([16] * (pad.taps - len(slow)) + slow)
    p95, median = delays[int(len(delays) * 0.95)], statistics.median(delays)
    print(f"{pad.taps} taps on {what}, 4× throttled: median {median:g} ms, p95 {p95}, worst {delays[-1]}")
    return median, p95


def tap_delay(page: Page, blank: Page, undo: Callable[[], object]) -> list[bool]:
    """Against a page of one button. The two take turns, since a computer's speed drifts."""
    blank.set_content('<meta name=viewport content="width=device-width"><button onclick="this.innerText++">0')
    pad, bare = slowed(page), slowed(blank)
    for _ in range(ROUNDS):
        pad.out("Ann")
        for key in (5, 60, 10, "cards", "low", "W", "Done", "exact", 7, "R", "Done", "total"):
            pad.tap(pad.button(key) if key == "Done" else page.locator(f"#pad [value='{key}']:visible"))
        pad.save()
        expect(page.locator("#prompt")).to_contain_text("is saved")
        page.wait_for_timeout(250)
        undo()
        pad.expect_title("Hand 2")
        while bare.taps < pad.taps:
            bare.tap(blank.locator("button"))
    figures = zip(("median", "p95"), delays_of("the pad", pad), delays_of("a bare button", bare), strict=True)
    return [report(f"Tap to next frame, {what}", ms / least, 2, "times") for what, ms, least in figures]


def live_delay(one: Page, other: Page) -> bool:
    pad, delays, seeded = Pad(one), [], random.Random(1)
    pad.press("I count for everyone")
    for total in range(5, 105, 5):
        pad.pick("Ben")
        one.wait_for_timeout(seeded.random() * 1000)
        started = time.monotonic()
        pad.keys(total)
        other.locator("#seat-1 .entry").evaluate(
            """(box, total) => new Promise(function look(done) {
              box.textContent == total ? done() : setTimeout(look, 5, done);
            })""",
            total,
        )
        delays.append(time.monotonic() - started)
    return report(f"An entry shown on another phone, worst of {len(delays)}", max(delays), 1.5, "s")


def resting(page: Page) -> bool:
    """From the gaps between requests, once nobody has touched the table for a while."""
    times = []
    page.wait_for_timeout(22_000)
    page.on("request", lambda _: times.append(time.monotonic()))
    page.wait_for_timeout(20_000)
    return report(
        "Requests of a table at rest", 3600 * (len(times) - 1) / (times[-1] - times[0]), 1200, "an hour"
    )


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        app = create_app(Settings(data_dir=Path(folder)))
        api, server, browser = Api(app), Server(app), launch_chromium(playwright)
        game = api.play(api.start(*NAMES), (0, 15, 25, 90, 5, 70))
        path = f"/games/{game['id']}"
        phone = open_phone(browser, server, api.link)
        met = weight(phone, path)
        met.append(resting(phone))
        phone.close()
        phone = open_phone(browser, server, api.link)
        phone.goto(path)
        blank = open_phone(browser, server, "about:blank")
        met += tap_delay(phone, blank, lambda: api.delete(api.game(game), 2))
        phone.close()
        blank.close()
        met.append(live_delay(*(open_phone(browser, server, api.game_link(game, "guest")) for _ in range(2))))
        server.stop()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
