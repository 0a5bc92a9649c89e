"""Copies of the SQLite database, made through its backup API: a copy of the file would miss rows."""

import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from ..settings import CannotStart, Settings
from .engine import BUSY_SECONDS, database_url


class Occasion(StrEnum):
    MANUAL = "manual"
    DAILY = "daily"
    MIGRATION = "before-upgrade"
    RESTORE = "before-restore"


#: How many of each are kept. Those that somebody asked for are never removed.
KEPT = {Occasion.DAILY: 14, Occasion.MIGRATION: 5, Occasion.RESTORE: 5}
UNFINISHED = ".unfinished-"


def database_file(settings: Settings) -> Path | None:
    """None on PostgreSQL."""
    url = database_url(settings)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def backups_folder(settings: Settings) -> Path:
    return settings.data_dir / "backups"


def made_today(folder: Path, occasion: Occasion) -> bool:
    return any(folder.glob(f"{occasion}-{_local_time():%Y-%m-%d}-*.db"))


def new_name(folder: Path, label: str) -> Path:
    """Names of one label sort by age."""
    return folder / f"{label}-{_local_time():%Y-%m-%d-%H%M%S-%f}.db"


def back_up(database: Path, folder: Path, occasion: Occasion) -> Path:
    target = new_name(folder, occasion)
    copy_database(database, target)
    if occasion in KEPT:
        # The new one is spared by name, in case the clock was set back.
        others = sorted(set(folder.glob(f"{occasion}-*.db")) - {target}, reverse=True)
        for old in others[KEPT[occasion] - 1 :]:
            old.unlink(missing_ok=True)
    for left_by_a_crash in folder.glob(f"{UNFINISHED}*"):
        with suppress(OSError):
            if time.time() - left_by_a_crash.stat().st_mtime > 24 * 3600:
                shutil.rmtree(left_by_a_crash)
    return target


def copy_database(database: Path, target: Path) -> None:
    """One moment's state as one file, whole or not at all. Saves go on meanwhile."""
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as scratch:
            partial = Path(scratch, "copy.db")
            # It holds every family's key.
            partial.touch(mode=0o600)
            with closing(open_existing(database)) as source, closing(sqlite3.connect(partial)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")
            partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise CannotStart(f"Cannot copy {database} to {target} ({cause_of(error)}).") from None


def open_existing(database: Path) -> sqlite3.Connection:
    mode = "rw" if os.access(database, os.W_OK) else "ro"
    return sqlite3.connect(f"{database.absolute().as_uri()}?mode={mode}", uri=True, timeout=BUSY_SECONDS)


def cause_of(error: OSError | sqlite3.Error) -> str:
    return getattr(error, "strerror", None) or str(error)


def _local_time() -> datetime:
    return datetime.now().astimezone()
