"""Backups of Phase10Counter, made by altering the sample."""

import sqlite3
from contextlib import closing

from tests.importing.files import sample

BACKUP = sample("shapes/phase10counter-backup.db")


def altered(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(BACKUP)
        connection.executescript(script)
        return connection.serialize()


def many(count):
    """The FROM clause of that many rows, numbered by `n`."""
    return f"FROM (WITH s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s LIMIT {count}) SELECT n FROM s)"
