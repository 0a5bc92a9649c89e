"""Many tables of a member and five guests. Every phone polls each second and enters its own score.

A table plays a hand every 20 seconds, which is some ten times as fast as people do.
"""

import asyncio
import re
import sys
import time
from collections import defaultdict
from random import Random
from tempfile import TemporaryDirectory

import psutil

from tests.support.processes import Process, environment

from .figures import p95, report
from .phones import Phone, hand, start_game

TABLES, PHONES, SECONDS_A_HAND = 50, 6, 20


class Evening:
    def __init__(self, server, seconds):
        self.server, self.seconds, self.rng = server, seconds, Random(0)
        self.process = psutil.Process(server.process.pid)
        self.times, self.errors, self.memory = defaultdict(list), 0, 0

    async def run(self):
        tables = []
        for _ in range(TABLES):
            key = self.server.client().found_family().key
            game = start_game(self.server, key, PHONES)
            host = await Phone(self.server.port).sit_down(key, game)
            invite = re.search(r"/join/([\w-]+)", (await host.send("GET", f"{host.table}/invite")).text)[1]
            guests = [await Phone(self.server.port).sit_down(invite, game) for _ in range(PHONES - 1)]
            tables.append([host, *guests])
        self.began, used = time.perf_counter(), sum(self.process.cpu_times()[:2])
        polls = [self.keep_polling(phone) for table in tables for phone in table]
        await asyncio.gather(*polls, *map(self.keep_playing, tables), self.watch_memory())
        self.busy = (sum(self.process.cpu_times()[:2]) - used) / self.seconds

    async def moments(self, gap):
        """By the clock, so that a slow server gets no fewer requests."""
        moment = self.rng.random() * gap
        while moment < self.seconds:
            await asyncio.sleep(self.began + moment - time.perf_counter())
            yield
            moment += gap

    async def measure(self, kind, request, *statuses):
        try:
            answer = await request
            self.times[kind].append(answer.seconds)
            self.errors += answer.status not in statuses
        except (OSError, ValueError):
            self.errors += 1

    async def keep_polling(self, phone):
        async for _ in self.moments(1):
            await self.measure("polls", phone.poll(), 200, 204)

    async def keep_playing(self, phones):
        number = seat = 0
        async for _ in self.moments(SECONDS_A_HAND / (PHONES + 1)):
            results = hand(number, PHONES)
            if seat < PHONES:
                entry = {str(seat): results[str(seat)]}
                await self.measure("entries", phones[seat].post("draft", after=number, results=entry), 200)
                seat += 1
            else:
                await self.measure(
                    "saves", phones[0].post("hands", id=number, after=number, results=results), 201
                )
                number, seat = number + 1, 0

    async def watch_memory(self):
        async for _ in self.moments(0.5):
            self.memory = max(self.memory, self.process.memory_info().rss / 1e6)


def main(seconds=60):
    with TemporaryDirectory() as folder, Process(environment(folder)) as server:
        evening = Evening(server, seconds)
        asyncio.run(evening.run())
    title = f"{TABLES} tables of {PHONES} phones for {seconds} s"
    report(title, f"{evening.errors} errors", "none", not evening.errors)
    for kind, times in evening.times.items():
        report(f"  p95 of {len(times):,} {kind}", f"{p95(times):.1f} ms", "under 100 ms", p95(times) < 100)
    report("  the server's memory at most", f"{evening.memory:.0f} MB", "under 150 MB", evening.memory < 150)
    report("  the server's share of one processor", f"{evening.busy:.0%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
