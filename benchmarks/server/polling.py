"""An unchanged poll against a bare Flask route in the same server process, in alternating bursts.

All but a phone's first poll are answered ahead of Flask, which is how they can match the bare route.
"""

import asyncio
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tests.support.processes import ROOT, Process, environment

from .figures import report
from .phones import Phone, start_game

BURSTS, REQUESTS, AT_ONCE = 7, 800, 8


async def burst(server, phones, path):
    """Requests a second, and the server's processor time for each in microseconds."""

    async def keep_asking(phone):
        for _ in range(REQUESTS // len(phones)):
            assert (await phone.poll(path)).status == 204

    process = psutil.Process(server.process.pid)
    began, used = time.perf_counter(), sum(process.cpu_times()[:2])
    await asyncio.gather(*map(keep_asking, phones))
    return REQUESTS / (time.perf_counter() - began), 1e6 * (sum(process.cpu_times()[:2]) - used) / REQUESTS


async def compare(server):
    game = start_game(server, server.key, 4)
    phones = [await Phone(server.port).sit_down(server.key, game) for _ in range(AT_ONCE)]
    for count in (1, AT_ONCE):
        pairs = [
            [await burst(server, phones[:count], path) for path in (None, "/bare")] for _ in range(BURSTS)
        ]
        for name, bursts in zip(("An unchanged poll", "A bare route"), zip(*pairs, strict=True), strict=True):
            rate, cost = map(median, zip(*bursts, strict=True))
            report(f"{name}, {count} at once ({cost:.0f} µs of processor each)", f"{rate:,.0f} a second")
        ratio = median(poll[0] / bare[0] for poll, bare in pairs)
        report(f"  the poll's share, median of {BURSTS}", f"{ratio:.2f}", "at least 0.5", ratio >= 0.5)


def main():
    command = (sys.executable, "-m", "benchmarks.server.bare")
    with TemporaryDirectory() as folder, Process(environment(folder), command, ROOT) as server:
        asyncio.run(compare(server))


if __name__ == "__main__":
    main()
