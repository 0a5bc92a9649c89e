"""Saving a hand and opening the table page, with 1,000 and with 10,000 games in the same family.

The two servers take turns, so that whatever else the computer does slows both alike.
"""

import asyncio
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from scorekeeper import create_app
from scorekeeper.games.families import home_family
from scorekeeper.history.sample import fill_family
from scorekeeper.models import db
from scorekeeper.settings import Settings
from tests.support.processes import Process, environment

from .figures import p95, report
from .phones import Phone, hand, start_game

SIZES = FEW, MANY = 1_000, 10_000
GAMES, HANDS, PLAYERS = 20, 20, 4


def fill(folder, games):
    with create_app(Settings(folder)).app_context():
        fill_family(home_family(), games)
        db.session.close()
        db.engine.dispose()


async def play(servers):
    times = defaultdict(list)
    for game in range(1 + GAMES):
        phones = {
            size: await Phone(server.port).sit_down(server.key, start_game(server, server.key, PLAYERS))
            for size, server in servers.items()
        }
        for number in range(HANDS):
            for size in SIZES[:: 1 if number % 2 else -1]:
                phone = phones[size]
                saved = await phone.post("hands", id=number, after=number, results=hand(number, PLAYERS))
                page = await phone.look()
                assert (saved.status, page.status) == (201, 200), saved.text
                # The first game compiles the templates.
                if game:
                    times["Saving a hand", size].append(saved.seconds)
                    times["The table page", size].append(page.seconds)
    return times


def main():
    with ExitStack() as stack:
        folder, servers = Path(stack.enter_context(TemporaryDirectory())), {}
        for size in SIZES:
            fill(folder / str(size), size)
            servers[size] = stack.enter_context(Process(environment(folder / str(size))))
        times = asyncio.run(play(servers))
    for what in ("Saving a hand", "The table page"):
        few, many = (p95(times[what, size]) for size in SIZES)
        report(f"{what}, {MANY:,} games, p95 of {GAMES * HANDS}", f"{many:.1f} ms", "under 30 ms", many < 30)
        ratio = many / few
        report(f"  against {few:.1f} ms with {FEW:,}", f"{ratio:.2f}×", "at most 1.2×", ratio <= 1.2)


if __name__ == "__main__":
    main()
