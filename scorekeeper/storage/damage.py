"""Finds damage in an SQLite file, and remembers it in a file that every process sees."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from ..settings import StartupError
from .engine import is_damaged, open_existing

HOW_TO_RESTORE = "Run `scorekeeper restore` to see which backups are good and to put one in its place."


class DamagedDatabase(StartupError):
    def __init__(self, database: Path) -> None:
        super().__init__(f"The database {database} is damaged, and cannot be backed up. {HOW_TO_RESTORE}")


def is_whole(file: Path) -> bool:
    """Read all of the file, and return whether its pages, indexes and references are in order.

    Raises `sqlite3.Error` if it cannot be read for another reason than damage.
    """
    try:
        with closing(open_existing(file)) as connection:
            # The report of a fault may quote bytes that are not text.
            connection.text_factory = bytes
            return (
                connection.execute("PRAGMA integrity_check(1)").fetchone() == (b"ok",)
                and connection.execute("PRAGMA foreign_key_check").fetchone() is None
            )
    except sqlite3.DatabaseError as error:
        if is_damaged(error):
            return False
        raise


def check_database(database: Path) -> None:
    """Check the database and record the outcome. Raises `DamagedDatabase`."""
    whole = is_whole(database)
    record_damage(database, not whole)
    if not whole:
        raise DamagedDatabase(database)


def record_damage(database: Path, damaged: bool = True) -> None:
    # A disk that cannot be written to has an error of its own to show.
    with suppress(OSError):
        if damaged:
            _marker(database).touch()
        else:
            _marker(database).unlink()


def is_known_damaged(database: Path) -> bool:
    """Return whether damage was found since the last restore or passed check. It reads no data."""
    return _marker(database).exists()


def _marker(database: Path) -> Path:
    return Path(f"{database}-damaged")
