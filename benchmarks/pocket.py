"""The pocket edition: `python -m benchmarks.pocket`. Needs Chromium and npm."""

import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.phone import report
from scorekeeper import create_app
from scorekeeper.history.sample import fill_family
from scorekeeper.models import Family, db
from scorekeeper.pocket.build import build_pocket
from scorekeeper.settings import Settings
from tests.support.clients import Api
from tests.support.pocket import PATIENCE_MS, Host, PocketPhone

GAMES, OPENINGS, SAVES = 1000, 5, 9
# Notes the first frame in which the pad is drawn and not hidden, in the time of the shell's page.
WATCH_TABLE = """if (top === window) requestAnimationFrame(function watch() {
  const frame = document.querySelector("#app:not([hidden])");
  if (frame?.contentDocument.querySelector("body[data-hand]")) window.tableAt = performance.now();
  else requestAnimationFrame(watch);
})"""
SAVE_TIMES = """frames.app.performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith("/hands")).map(({ duration }) => duration)"""


def history_file(folder: Path) -> Path:
    app = create_app(Settings(folder / "server", jobs=False))
    api = Api(app)
    with app.app_context():
        fill_family(db.session.get(Family, api.id), GAMES)
    (folder / "history.json").write_bytes(api.call("GET", "/export").data)
    return folder / "history.json"


def save_time(phone: PocketPhone) -> float:
    """Start a game, and return the median milliseconds from sending a hand to the whole answer."""
    phone.go("games/new")
    phone.start_game("Ann", "Ben")
    for number in range(1, SAVES + 1):
        phone.play_hand(number, "Ann", 15)
    return statistics.median(phone.page.evaluate(SAVE_TIMES))


def reopen(phone: PocketPhone) -> tuple[float, float]:
    """Start the browser anew, and return the seconds until the table shows and until Python is awake."""
    phone.wait_until_table_is_kept()
    phone.close()
    phone.launch().context.add_init_script(WATCH_TABLE)
    phone.open().wait_until("window.tableAt")
    return phone.page.evaluate("tableAt") / 1000, phone.wait_until_awake() / 1000


def openings(phone: PocketPhone, stored: str) -> bool:
    tables, wakings = zip(*(reopen(phone) for _ in range(OPENINGS)), strict=True)
    print(f"Python awake, {stored}, median: {statistics.median(wakings):.1f} s")
    return report(f"Last table taking taps, {stored}, slowest of {OPENINGS}", max(tables), 1.5, "s")


def heap_megabytes(phone: PocketPhone) -> float:
    """WebAssembly's memory never shrinks, so this is the most since Python woke."""
    [worker] = phone.page.workers
    return worker.evaluate("heapBytes()") / 1e6


def measure(phone: PocketPhone, history: Path) -> list[bool]:
    phone.launch().visit_first()
    print(f"First visit, until Python is awake: {phone.wait_until_awake() / 1000:.1f} s")
    phone.host.stop()
    phone.expect_text("h1", "New game")
    empty = save_time(phone)
    met = [openings(phone, "one game")]

    phone.go("import")
    phone.app.locator("[type=file]").set_input_files(history)
    phone.app.get_by_role("button", name=f"Import {GAMES} games").click(timeout=5 * PATIENCE_MS)
    phone.app.get_by_text(f"{GAMES} games added").wait_for(timeout=5 * PATIENCE_MS)
    met.append(report(f"Heap after importing {GAMES} games", heap_megabytes(phone), 150, "MB"))
    full = save_time(phone)
    print(f"A save, median of {SAVES}: {empty:.0f} ms with no games, {full:.0f} ms with {GAMES}")
    met.append(report(f"A save with {GAMES} games against none", full / empty, 2, "times"))
    met.append(openings(phone, f"{GAMES} games"))
    phone.go("history/leaderboard")
    phone.expect_text("main", "Grandma")
    return [*met, report(f"Heap with the leaderboard of {GAMES} games", heap_megabytes(phone), 150, "MB")]


def main() -> int:
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(temporary)
        met = [report("Download", build_pocket(folder / "build") / 1e6, 10, "MB")]
        phone = PocketPhone(playwright.chromium, folder / "profile", Host(folder / "build", folder / "host"))
        try:
            met += measure(phone, history_file(folder))
        finally:
            phone.close()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
