"""Kills the server while hands are being saved, and looks for every hand that it had confirmed."""

import sqlite3
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.support.processes import Process, endless_hand, environment, marks_in

from .figures import report

WRITERS = 4


def save_until_killed(client, game, confirmed):
    for mark in count(1):
        try:
            response = client.call("POST", f"{game}/hands", endless_hand(mark))
        except (OSError, HTTPException, ValueError):
            return
        # The status line alone can arrive before the server dies, and is a confirmation too.
        assert response.status == 201, response.text
        confirmed.append(mark)


def kill_once(folder, rng):
    """The hands confirmed, by game."""
    with Process(environment(folder)) as server, ThreadPoolExecutor(WRITERS) as pool:
        client = server.client(server.key)
        confirmed = {client.start(): [] for _ in range(WRITERS)}
        writers = [pool.submit(save_until_killed, client, *game) for game in confirmed.items()]
        while not any(confirmed.values()) and not any(writer.done() for writer in writers):
            time.sleep(0.005)
        time.sleep(rng.uniform(0, 0.5))
        server.process.kill()
        for writer in writers:
            writer.result()
    return confirmed


def main(kills=50):
    rng, confirmed, missing, doubled = Random(0), {}, 0, 0
    with TemporaryDirectory() as folder:
        for _ in range(kills):
            confirmed |= kill_once(folder, rng)
        with Process(environment(folder)) as server:
            for game, marks in confirmed.items():
                found = Counter(marks_in(server.client(server.key).call("GET", game).json))
                missing += len(set(marks) - set(found))
                doubled += found.total() - len(found)
        with closing(sqlite3.connect(Path(folder, "scorekeeper.db"))) as database:
            [integrity] = database.execute("PRAGMA integrity_check").fetchone()
    title = f"{kills} times kill -9, {sum(map(len, confirmed.values())):,} hands confirmed"
    report(title, f"{missing} missing, {doubled} doubled", "none", not missing and not doubled)
    report("  the integrity check", integrity, "ok", integrity == "ok")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
