"""A table saves hands while others ask, as fast as they can, for the hardest odds or the longest sheet."""

import asyncio
from collections import Counter
from itertools import combinations_with_replacement, cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from scorekeeper import create_app
from scorekeeper.settings import Settings
from tests.support.clients import Api
from tests.support.long_games import long_game
from tests.support.processes import Process, environment

from .figures import p95, report
from .phones import Phone, hand, start_game

ODDS_CLIENTS, SHEET_CLIENTS, GAMES, HANDS, PLAYERS = 8, 16, 3, 30, 4
GROUPS = ("set2", "run2", "color2", "evenodd2", "colorrun2", "colorevenodd2")


async def play(server):
    """The seconds that each save of a game took."""
    phone, times = await Phone(server.port).sit_down(server.key, start_game(server, server.key, PLAYERS)), []
    for number in range(HANDS):
        saved = await phone.post("hands", id=number, after=number, results=hand(number, PLAYERS))
        assert saved.status == 201, saved.text
        times.append(saved.seconds)
        await asyncio.sleep(0.1)
    return times


async def play_beside(server, title, clients, paths):
    answers, done = Counter(), asyncio.Event()

    async def keep_asking(client):
        while not done.is_set():
            answers[(await client.send("GET", next(paths))).status] += 1

    crowd = asyncio.gather(*map(keep_asking, clients))
    times = [seconds for _ in range(GAMES) for seconds in await play(server)]
    done.set()
    await crowd
    worst = 1000 * max(times)
    report(f"  beside {len(clients)} {title}, p95 of {len(times)}", f"{p95(times):.0f} ms")
    report("    the slowest of those", f"{worst:.0f} ms", "under 250 ms", worst < 250)
    report("    their answers", str(dict(answers)))


async def measure(server, other_family, sheet):
    report("Saving a hand, undisturbed, p95", f"{p95(await play(server)):.0f} ms")
    phases = list(map("+".join, combinations_with_replacement(GROUPS, 5)))
    Random(0).shuffle(phases)
    odds = cycle(f"/api/v1/odds?phase={phase}&cards=30&decks=3" for phase in phases)
    await play_beside(
        server, "clients asking for odds", [Phone(server.port) for _ in range(ODDS_CLIENTS)], odds
    )
    readers = [Phone(server.port) for _ in range(SHEET_CLIENTS)]
    for reader in readers:
        await reader.send("GET", other_family.link)
    await play_beside(server, "loading a 500-hand sheet", readers, cycle([sheet]))


def main():
    with TemporaryDirectory() as folder:
        other_family = Api(create_app(Settings(Path(folder), jobs=False)))
        sheet = f"/games/{long_game(other_family)['id']}/sheet"
        with Process(environment(folder)) as server:
            asyncio.run(measure(server, other_family, sheet))


if __name__ == "__main__":
    main()
