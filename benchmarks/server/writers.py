"""16 writers on one game, each sending every hand twice. PostgreSQL needs SCOREKEEPER_TEST_POSTGRES."""

import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from tests.support.postgres import new_postgres_database
from tests.support.processes import SERVE, Process, endless_hand, environment, gunicorn, marks_in

from .figures import report

WRITERS, HANDS = 16, 160


def measure(title, command, database_url=None):
    with (
        TemporaryDirectory() as folder,
        Process(environment(folder, database_url, HOME=folder), command) as server,
    ):
        client = server.client().found_family()
        game, marks, began = client.start(), range(1, HANDS + 1), time.perf_counter()
        with ThreadPoolExecutor(WRITERS) as pool:
            sent = pool.map(
                lambda mark: client.call("POST", f"{game}/hands", endless_hand(mark)), sorted([*marks] * 2)
            )
            statuses = Counter(response.status for response in sent)
        seconds = time.perf_counter() - began
        found = Counter(marks_in(client.call("GET", game).json))
    lost, doubled = len(set(marks) - set(found)), found.total() - len(found)
    met = not lost and not doubled and statuses == {201: HANDS, 200: HANDS}
    report(f"{WRITERS} writers, {title}", f"{lost} lost, {doubled} doubled", "none", met)
    report(f"  {HANDS} hands sent twice in {seconds:.0f} s", str(dict(statuses)))


def main():
    measure("SQLite, waitress", SERVE)
    if server := os.environ.get("SCOREKEEPER_TEST_POSTGRES"):
        with new_postgres_database(server) as url:
            measure("PostgreSQL, 4 gunicorn workers", gunicorn(4), url)
    else:
        report(f"{WRITERS} writers, PostgreSQL", "not measured")


if __name__ == "__main__":
    main()
