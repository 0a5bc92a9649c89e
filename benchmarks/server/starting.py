"""From running the command to having the home page, by way of the printed link."""

import time
from statistics import median
from tempfile import TemporaryDirectory

from tests.support.processes import Process, environment

from .figures import report

RUNS = 5


def time_to_first_page(folder, bytecode):
    env = environment(folder, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=bytecode)
    began = time.perf_counter()
    with Process(env) as server:
        client = server.client()
        client.call("GET", f"/join/{server.key}")
        assert "New game" in client.call("GET", "/").text
        return time.perf_counter() - began


def main():
    runs = []
    with TemporaryDirectory() as bytecode:
        for _ in range(1 + RUNS):
            with TemporaryDirectory() as folder:
                runs.append([time_to_first_page(folder, bytecode) for _ in range(2)])
    # The first run compiled the modules, as pip does when it installs them.
    del runs[0]
    for start, times in zip(("first", "later"), zip(*runs, strict=True), strict=True):
        seconds = median(times)
        report(
            f"Command to first page, {start} start, median of {RUNS}",
            f"{seconds:.2f} s",
            "under 2 s",
            seconds < 2,
        )


if __name__ == "__main__":
    main()
