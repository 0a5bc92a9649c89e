"""Runs them all: `python -m benchmarks.server`."""

from . import kills, polling, saving, starting, tables, writers

for benchmark in (saving, polling, tables, writers, kills, starting):
    benchmark.main()
