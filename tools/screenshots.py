"""Makes the README's pictures, from simulated games: `python -m tools.screenshots`. Needs Chromium."""

import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright
from sqlalchemy import select

from scorekeeper import create_app
from scorekeeper.history.sample import fill_family
from scorekeeper.models import Family, Game, db
from scorekeeper.settings import Settings
from tests.support.clients import Api
from tests.support.pad import Pad
from tests.support.serving import PHONE, Server, launch_chromium

FOLDER = Path(__file__).parent.parent / "docs" / "screenshots"
HANDS = [(0, 15, 25, 90), (10, 0, 70, 65), (5, 85, 0, 15), (0, 60, 15, 75), (20, 70, 10, 0)]


def take(page: Page, name: str, scheme: str) -> None:
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    # Long enough for the last key to stop looking pressed.
    page.wait_for_timeout(500)
    page.screenshot(path=FOLDER / f"{name}.png")


def tour(page: Page, api: Api, finished: str) -> None:
    game = api.play(api.start(), *HANDS)
    pad = Pad(page, game)
    pad.wait()
    take(page, "table", "light")
    pad.press("My screen", "Cy")
    take(page, "my-screen", "dark")
    pad.press("Whole table")
    pad.out("Ann")
    pad.keys(15)
    take(page, "pad", "light")

    page.goto("/referee?phase=2&ask=hand")
    for card in (7, 7, 7, 4, 5, 6, 11, 12, "Wild", "Skip", 2):
        pad.button(str(card)).last.tap()
    expect(page.get_by_text("20 points left").first).to_be_visible()
    take(page, "referee", "dark")

    page.goto(f"/games/{finished}")
    take(page, "winner", "light")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        app = create_app(Settings(data_dir=Path(folder), jobs=False))
        api, server = Api(app), Server(app)
        with app.app_context():
            fill_family(db.session.get(Family, api.id), 60, seed=4)
            games = db.session.scalars(select(Game).filter_by(status="finished").order_by(Game.started_at))
            *_, finished = (game.id for game in games if len(game.seats) == 4 and game.hand_count > 10)
        options = {"base_url": server.url, "timezone_id": "UTC", "device_scale_factor": 1.5}
        page = launch_chromium(playwright).new_context(**PHONE, **options).new_page()
        page.goto(api.link)
        tour(page, api, finished)
        server.stop()


if __name__ == "__main__":
    main()
