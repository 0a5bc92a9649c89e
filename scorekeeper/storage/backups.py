"""Checked copies of the SQLite database, and which of them to keep."""

import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from ..models import now
from ..settings import Settings, StartupError
from .damage import DamagedDatabase, is_whole, record_damage
from .engine import database_url, is_damaged, make_durable, open_existing


class Occasion(StrEnum):
    MANUAL = "manual"
    DAILY = "daily"
    MIGRATION = "before-upgrade"
    RESTORE = "before-restore"
    ERASURE = "before-erasing"


#: How many of the newest are kept; of daily ones, each day's last. Manual ones are never removed.
KEPT = {Occasion.DAILY: 14, Occasion.MIGRATION: 5, Occasion.RESTORE: 5, Occasion.ERASURE: 5}
#: Of older daily backups, the first of each month stays for so many months, and that of each year for good.
KEPT_MONTHS = 24
UNFINISHED = ".unfinished-"
_STAMP = "%Y-%m-%d-%H%M%S-%f"
_STAMPED_NAME = re.compile(r".*-(\d{4}-\d\d-\d\d-\d{6}-\d{6})")
#: What SQLite reports when it cannot make its files beside a database that it only wants to read.
_CANNOT_WRITE = ("SQLITE_CANTOPEN", "SQLITE_IOERR_SHM", "SQLITE_READONLY", "SQLITE_FULL")


def database_file(settings: Settings) -> Path | None:
    """Return the SQLite file, or None on PostgreSQL."""
    url = database_url(settings)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def backups_folder(settings: Settings) -> Path:
    return settings.data_dir / "backups"


def new_name(folder: Path, label: str) -> Path:
    """Return a path in the folder whose name holds the label and the present time."""
    return folder / f"{label}-{_local_time():{_STAMP}}.db"


def made_at(backup: Path) -> datetime:
    """Return the time in the backup's name or, if it has none, when the file was last written."""
    if named := _STAMPED_NAME.fullmatch(backup.stem):
        with suppress(ValueError, OSError, OverflowError):
            return datetime.strptime(named[1], _STAMP).astimezone()
    return datetime.fromtimestamp(backup.stat().st_mtime, _local_time().tzinfo)


def list_backups(folder: Path, label: str = "") -> list[Path]:
    """Return the backups whose names begin with the label, newest first, good or not."""
    return sorted(filter(Path.is_file, folder.glob(f"{label}*.db")), key=made_at, reverse=True)


def is_good(backup: Path) -> bool:
    """Return whether the file is a whole backup. A process reads it again only after it has changed."""
    try:
        status = backup.stat()
        return _is_good(backup, status.st_size, status.st_mtime_ns)
    except (OSError, sqlite3.Error):
        return False


@lru_cache(maxsize=256)
def _is_good(backup: Path, _size: int, _modified: int) -> bool:
    return schema_version(backup) is not None and is_whole(backup)


def last_good_backup(folder: Path) -> Path | None:
    """Return the newest good backup. One dated ahead of the clock may be of any age, so it does not count."""
    return next(
        (backup for backup in list_backups(folder) if made_at(backup) <= now() and is_good(backup)), None
    )


def schema_version(file: Path) -> str | None:
    """Return the last migration applied to the file, or None if it is no Scorekeeper database."""
    with closing(open_existing(file)) as connection:
        try:
            versions = connection.execute("SELECT version_num FROM alembic_version").fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_ERROR"):
                return None
            raise
    return str(versions[0][0]) if len(versions) == 1 else None


def back_up(database: Path, folder: Path, occasion: Occasion) -> Path:
    """Copy the database into the folder, thin out older copies, and return the new one.

    Raises `DamagedDatabase`, except before an upgrade or a restore: damage must not stop those,
    so the copy is kept under the label "damaged". Raises `StartupError` if no copy can be made.
    """
    target = new_name(folder, occasion)
    try:
        copy_database(database, target)
    except DamagedDatabase:
        if occasion not in (Occasion.MIGRATION, Occasion.RESTORE):
            raise
        target = new_name(folder, "damaged")
        copy_database(database, target, check=False)
        return target
    if occasion in KEPT:
        _thin_out(folder, occasion, target)
    for left_by_a_crash in folder.glob(f"{UNFINISHED}*"):
        with suppress(OSError):
            if time.time() - left_by_a_crash.stat().st_mtime > 24 * 3600:
                shutil.rmtree(left_by_a_crash)
    return target


def _thin_out(folder: Path, occasion: Occasion, newest: Path) -> None:
    """Remove surplus backups. One that is damaged, or dated ahead of the clock, neither counts nor goes."""
    earlier = [
        backup for backup in list_backups(folder, f"{occasion}-") if made_at(backup) <= made_at(newest)
    ]
    good = list(filter(is_good, earlier))
    kept = good[: KEPT[occasion]]
    if occasion is Occasion.DAILY:
        days = [next(copies) for _day, copies in groupby(good, lambda backup: made_at(backup).date())]
        kept = (
            days[: KEPT[occasion]] + _first_of_each("%Y-%m", days)[:KEPT_MONTHS] + _first_of_each("%Y", days)
        )
    for surplus in set(good) - set(kept):
        surplus.unlink(missing_ok=True)


def _first_of_each(period: str, newest_first: Iterable[Path]) -> list[Path]:
    return list({f"{made_at(backup):{period}}": backup for backup in newest_first}.values())


def copy_database(database: Path, target: Path, *, check: bool = True) -> None:
    """Write one moment's state as one file, whole or not at all. Saves go on meanwhile.

    Raises `DamagedDatabase` if the copy fails the check, and `StartupError` if none can be made.
    """
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as scratch:
            partial = Path(scratch, "copy.db")
            # It holds every family's key.
            partial.touch(mode=0o600)
            with (
                closing(_open_source(database, Path(scratch))) as source,
                closing(open_existing(partial)) as copy,
            ):
                make_durable(copy)
                source.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
            if not check or is_whole(partial):
                partial.replace(target)
                return
    except (OSError, sqlite3.Error) as error:
        if not is_damaged(error):
            raise StartupError(f"Cannot copy {database} to {target} ({cause_of(error)}).") from None
    record_damage(database)
    raise DamagedDatabase(database)


def _open_source(database: Path, scratch: Path) -> sqlite3.Connection:
    """Open the database or, where its disk is full or read-only, a copy of its files in `scratch`."""
    connection = open_existing(database)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if not error.sqlite_errorname.startswith(_CANNOT_WRITE):
            raise
        # No server can have it open either, so the files hold still. The log has the latest hands.
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{database}{suffix}", scratch / f"source.db{suffix}")
        return open_existing(scratch / "source.db")
    return connection


def cause_of(error: OSError | sqlite3.Error) -> str:
    return getattr(error, "strerror", None) or str(error)


def _local_time() -> datetime:
    return now().astimezone()
