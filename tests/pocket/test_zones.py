from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support.pocket import PATIENCE_MS


def test_times_are_by_the_phones_clock(pocket):
    """Pyodide has no time zones of its own. Nepal's is 45 minutes off the hour."""
    pocket.close()
    pocket.launch(timezone_id="Asia/Kathmandu").open().expect_text("h1", "Hand 2")
    sheet = pocket.app.locator("a[href$='/sheet']").first.get_attribute("href")
    pocket.go(sheet.removesuffix("sheet") + "log")
    shown = pocket.app.locator("time").first
    moment = datetime.fromisoformat(shown.get_attribute("datetime")).astimezone(ZoneInfo("Asia/Kathmandu"))
    expect(shown).to_contain_text(f"{moment:%M:%S}", timeout=PATIENCE_MS)
