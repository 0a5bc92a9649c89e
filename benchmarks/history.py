"""How fast the history's pages answer with 1,000 and with 10,000 simulated games in one family.

Requests go through the whole app in this process, on SQLite, compressed, with no network between.
The first page after a start is asked of a real `scorekeeper serve`, started anew for each.
"""

import argparse
import re
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from sqlalchemy import select

from scorekeeper import create_app
from scorekeeper.games.families import home_family
from scorekeeper.games.listing import delete_game, games_of, page_of, restore_game
from scorekeeper.history import past_games
from scorekeeper.history.chances import forget_simulations
from scorekeeper.history.sample import fill_family
from scorekeeper.models import Game, db
from scorekeeper.settings import Settings
from tests.support.processes import Process, environment

SIZES = SMALL, LARGE = 1000, 10_000
P95_MS = 150
STARTS = 5


class Household:
    """A family with a database of its own, and a member's browser."""

    def __init__(self, folder, games):
        self.folder = folder / str(games)
        self.app = create_app(Settings(data_dir=self.folder))
        with self.app.app_context():
            family = home_family()
            fill_family(family, games, seed=1)
            key = family.key
            finished = select(Game.id).where(Game.status == "finished", Game.hand_count > 0)
            self.games = list(db.session.scalars(finished.order_by(Game.started_at)))
            middle = page_of(games_of(family), games // 2)[1]
        self.browser = self.app.test_client()
        self.browser.get(f"/join/{key}")
        listed = self.browser.get("/history").text
        year = re.findall(r'<option value="(\d{4})"', listed)[1]
        rules = re.search(r'<option value="(\w{12})">Classic<', listed)[1]
        self.sheets = cycle(self.games[:: len(self.games) // 100])
        self.pages = {
            "game list": "/history",
            "game list, halfway back": f"/history?before={middle}",
            "game list, filtered": f"/history?player=1&year={year}&rules={rules}",
            "game list, by place": "/history?place=The+campsite",
            "game list, searched": "/history?q=rain",
            "score sheet and charts": "/games/{game}/sheet",
            "leaderboard": "/history/leaderboard",
            "leaderboard of a year": f"/history/leaderboard?year={year}",
            "player": "/history/players/1",
            "records": "/history/records",
            "cups": "/history/cups",
            "year in review": f"/history/review?year={year}",
            "roster": "/roster",
            "bin": "/history/bin",
        }

    def visit(self, page, clock):
        path = self.pages[page].format(game=next(self.sheets))
        started = clock()
        response = self.browser.get(path, headers={"Accept-Encoding": "gzip"})
        elapsed = clock() - started
        assert response.status_code == 200, path
        return 1000 * elapsed

    def first_visit(self, page):
        """The milliseconds until the server answers at all, and those that the page then takes, in German."""
        began = time.perf_counter()
        with Process(environment(self.folder)) as server:
            client = server.client()
            client.call("GET", f"/join/{server.key}")
            path, started = self.pages[page].format(game=next(self.sheets)), time.perf_counter()
            assert client.call("GET", path, headers={"Accept-Language": "de"}).status == 200, path
            return 1000 * (started - began), 1000 * (time.perf_counter() - started)

    def warm(self):
        """Nothing has changed since the last visit."""

    def new_game(self):
        """The newest game comes or goes."""
        self._toggle(self.games[-2])

    def cold(self):
        """No figure or simulation is in memory."""
        past_games.histories.clear()
        forget_simulations()

    def _toggle(self, game_id):
        with self.app.app_context():
            game = db.session.get(Game, game_id)
            (restore_game if game.deleted_at else delete_game)(game)


def measure(households, page, state, visits, clock):
    """The sizes take turns, so that a busy moment slows both."""
    times = {size: [] for size in households}
    for household in households.values():
        household.visit(page, clock)
    for _ in range(visits):
        for size, household in households.items():
            state(household)
            times[size].append(household.visit(page, clock))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=20, help="of each page in each state")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is busy")
    options = parser.parse_args()
    clock, missed = time.process_time if options.cpu else time.perf_counter, False
    with tempfile.TemporaryDirectory() as folder:
        households = {size: Household(Path(folder), size) for size in SIZES}
        print(f"{'CPU' if options.cpu else 'Wall'} time in ms, {options.visits} visits each.")
        print(
            f"{'':25}{'state':10}{'p95, 1,000':>11}{'target':>8}{'p95, 10,000':>13}{'growth':>8}{'target':>8}"
        )
        for page in households[SMALL].pages:
            listing = page.startswith("game list")
            states = [Household.warm, Household.new_game, Household.cold]
            for state in states[: 1 if listing or page in ("roster", "bin") else 3]:
                times = measure(households, page, state, options.visits, clock)
                small, large = (quantiles(times[size], n=20, method="inclusive")[-1] for size in SIZES)
                growth = median(times[LARGE]) / median(times[SMALL])
                most = LARGE / SMALL
                miss = small >= P95_MS or growth > most
                missed |= miss
                print(
                    f"{page:25}{state.__name__.replace('_', ' '):10}{small:11.1f}{P95_MS:8}{large:13.1f}"
                    f"{growth:7.2f}×{most:7g}×{'  MISSED' if miss else ''}",
                    flush=True,
                )
        print("Growth is the median with 10,000 games over the median with 1,000.")
        print(f"The first page after a start with 1,000 games, in wall time, over {STARTS} starts:")
        for page in households[SMALL].pages:
            starts, times = zip(*(households[SMALL].first_visit(page) for _ in range(STARTS)), strict=True)
            missed |= (miss := max(times) >= P95_MS)
            print(
                f"{page:25}median {median(times):4.0f}, worst {max(times):4.0f}, target {P95_MS};"
                f" the start took {median(starts):.0f}{'  MISSED' if miss else ''}",
                flush=True,
            )
    return missed


if __name__ == "__main__":
    sys.exit(main())
