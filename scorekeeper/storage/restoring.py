"""Puts a backup in the place of the SQLite database, also under a running server."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError

from ..models import db
from ..settings import CannotStart
from .backups import UNFINISHED, Occasion, back_up, cause_of, copy_database, new_name, open_existing
from .engine import BUSY_SECONDS, is_damaged, set_up_sqlite
from .schema import migrate


def restore(backup: Path, database: Path, folder: Path) -> Path | None:
    """Returns the file in `folder` that keeps what was replaced, if there was anything."""
    if database.exists() and backup.exists() and backup.samefile(database):
        raise CannotStart(f"{backup} is the database itself; name a backup.")
    try:
        _check(backup)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=folder) as scratch:
            ready = Path(scratch, "ready.db")
            copy_database(backup, ready)
            _upgrade(ready, backup)
            if _is_usable(database):
                return _overwrite(ready, database, folder)
            kept = _set_aside(database, folder)
            copy_database(ready, database)
            _is_usable(database)
            return kept
    except (OSError, sqlite3.Error) as error:
        raise CannotStart(f"Cannot restore {backup} ({cause_of(error)}); nothing was changed.") from None


def _check(backup: Path) -> None:
    if not backup.is_file():
        raise CannotStart(f"There is no file {backup}.")
    with closing(open_existing(backup)) as connection:
        try:
            versions = connection.execute("SELECT version_num FROM alembic_version").fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_ERROR"):
                raise
            versions = []
        if len(versions) != 1:
            raise CannotStart(f"{backup} is not a Scorekeeper backup; nothing was changed.")
        whole = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        if not whole or connection.execute("PRAGMA foreign_key_check").fetchone():
            raise CannotStart(f"{backup} is damaged; nothing was changed.")


def _upgrade(ready: Path, backup: Path) -> None:
    """A running server must find the schema that it knows."""
    engine = create_engine(URL.create("sqlite", database=str(ready)), poolclass=NullPool)
    set_up_sqlite(engine)
    try:
        migrate(engine)
        complete = set(db.metadata.tables) <= set(inspect(engine).get_table_names())
    except DBAPIError:
        complete = False
    if not complete:
        raise CannotStart(f"{backup} is damaged; nothing was changed.")


def _is_usable(database: Path) -> bool:
    """If it is, it is left in WAL mode, in which it can be read while it is being overwritten."""
    if not database.exists() or not database.stat().st_size:
        return False
    try:
        with closing(open_existing(database)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
    except sqlite3.DatabaseError as error:
        if is_damaged(error):
            return False
        raise
    return True


def _overwrite(ready: Path, database: Path, folder: Path) -> Path:
    kept: list[Path] = []
    deadline = time.monotonic() + BUSY_SECONDS

    def keep_the_old(status: int, _remaining: int, _total: int) -> None:
        # From the first page on the write lock is ours, so no hand slips in between keeping and replacing.
        if status == sqlite3.SQLITE_OK and not kept:
            kept.append(back_up(database, folder, Occasion.RESTORE))
        elif not kept and time.monotonic() > deadline:
            raise sqlite3.OperationalError("the database is busy")

    with closing(open_existing(ready)) as source, closing(open_existing(database)) as live:
        source.backup(live, pages=1, progress=keep_the_old)
    return kept[0]


def _set_aside(database: Path, folder: Path) -> Path | None:
    """What cannot be read is kept as it is. Its log goes too, or it would be applied to the new file."""
    kept = new_name(folder, "damaged")
    Path(f"{database}-shm").unlink(missing_ok=True)
    for suffix in ("", "-wal"):
        if Path(f"{database}{suffix}").exists():
            shutil.move(f"{database}{suffix}", f"{kept}{suffix}")
    return kept if kept.exists() else None
