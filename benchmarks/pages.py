"""The processor time of every page, for games at the stated limits: `python -m benchmarks.pages`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from scorekeeper import create_app
from scorekeeper.games.loading import MAX_EVENTS, MAX_HANDS
from scorekeeper.history.chances import forget_simulations
from scorekeeper.models import Game, db
from scorekeeper.settings import Settings
from tests.support.changes import end_early
from tests.support.clients import Visitor
from tests.support.long_games import long_game
from tests.support.world import World, routes

from .server.figures import report

TARGET_SECONDS = 0.5
#: Quicker pages are only counted.
SHOWN_SECONDS = 0.15


def cost(world, member, route):
    """The lesser of two visits, so that compiling a template does not count. Simulations start cold."""
    path, times = world.path(route, "long"), []
    for _ in range(2):
        forget_simulations()
        started = time.thread_time()
        member.get(path, headers={"Authorization": f"Bearer {world.api.key}"} if route.is_api else {})
        times.append(time.thread_time() - started)
    return min(times)


def measure(title, world, member):
    print(title)
    pages = [route for route in routes(world.app) if route.method == "GET"]
    costs = {str(route.rule): cost(world, member, route) for route in pages}
    for rule, seconds in sorted(costs.items(), key=lambda each: -each[1]):
        if seconds >= SHOWN_SECONDS:
            report(f"  {rule}", f"{seconds:.2f} s", f"{TARGET_SECONDS} s", seconds <= TARGET_SECONDS)
    report(
        f"  pages under {SHOWN_SECONDS} s", str(sum(seconds < SHOWN_SECONDS for seconds in costs.values()))
    )


def main():
    with TemporaryDirectory() as folder:
        world = World(create_app(Settings(Path(folder), jobs=False)))
        member = Visitor(world.app, world.api.link)
        changes = MAX_EVENTS - MAX_HANDS - 1
        world.games["long"] = long_game(world.api, penalties=changes, corrections=5000)
        measure(f"12 players, {MAX_HANDS} hands, {changes} changes, 5000 corrections", world, member)
        with world.app.app_context():
            end_early(db.session.get(Game, world.games["long"]["id"]))
        measure("The same game, finished", world, member)


if __name__ == "__main__":
    main()
