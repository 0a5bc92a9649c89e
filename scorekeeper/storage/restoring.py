"""Restores a backup, and moves its numbers past all that phones may remember."""

import secrets
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, Connection, NullPool, create_engine, func, inspect, select, text, update
from sqlalchemy.exc import DBAPIError

from ..models import Family, Game, Hand, db, new_id
from ..settings import StartupError
from .backups import UNFINISHED, Occasion, back_up, cause_of, copy_database, new_name, schema_version
from .damage import is_whole, record_damage
from .engine import BUSY_SECONDS, is_damaged, is_sqlite, make_durable, open_existing, set_up_sqlite
from .schema import migrate

#: The file in the data folder that holds the last restore's number, since the database may be lost.
LAST_RESTORE = "last-restore"
#: More than a game ever counts to. Over 4,000 restores fit into nine digits.
_GAP = 100_000
_MAX_COUNTER = 900_000_000
#: Tables whose ids appear in addresses and forms.
_NUMBERED = ("player", "rule_set", "import_batch", "log_entry")
_MAXIMA = ("SELECT max(revision) FROM game", *(f"SELECT max(id) FROM {table}" for table in _NUMBERED))


def highest_number(database: Path) -> int:
    """Return the highest revision or id that can still be read from an SQLite file, or 0."""
    found = [0]
    for query in _MAXIMA:
        with suppress(sqlite3.Error), closing(open_existing(database)) as connection:
            found += connection.execute(query).fetchone()
    return max(filter(_is_plausible, found))


def renumber(connection: Connection, data_dir: Path, above: int = 0) -> None:
    """Raise every version, revision and future id past `above` and past those of earlier restores."""
    record = data_dir / LAST_RESTORE
    known = [above, *(connection.scalar(text(query)) for query in _MAXIMA)]
    with suppress(FileNotFoundError, ValueError):
        known.append(int(record.read_text()))
    # The random part tells two restores of one backup apart even if the whole data folder was lost between.
    base = max(filter(_is_plausible, known)) + _GAP + secrets.randbelow(_GAP)
    record.write_text(str(base))

    shift = base - Game.base_version
    shift_of_hand = select(shift).where(Game.id == Hand.game_id).scalar_subquery()
    connection.execute(update(Hand).values(version=Hand.version + shift_of_hand))
    connection.execute(
        update(Game).values(version=Game.version + shift, revision=Game.revision + shift, base_version=base)
    )
    connection.execute(update(Family).values(revision=new_id()))
    for table in _NUMBERED:
        if is_sqlite(connection.engine):
            values = {"table": table, "base": base}
            connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
            connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :base)"), values)
        else:
            connection.execute(select(func.setval(func.pg_get_serial_sequence(table, "id"), base)))


def _is_plausible(number: object) -> bool:
    """An empty table gives None, and a damaged one anything."""
    return isinstance(number, int) and number < _MAX_COUNTER


#: For each table, what reads the secrets that links are made from, and what writes them.
#: A game and its rematches share theirs.
_SECRETS = {
    "SELECT key, id FROM family": "UPDATE family SET key = ? WHERE id = ?",
    "SELECT link_secret, id FROM player": "UPDATE player SET link_secret = ? WHERE id = ?",
    "SELECT DISTINCT guest_secret, view_secret, series FROM game": (
        "UPDATE game SET guest_secret = ?, view_secret = ? WHERE series = ?"
    ),
}


class Restored(NamedTuple):
    #: The file that keeps the old database, if there was one.
    kept: Path | None
    #: Links are the backup's again, because today's could not be read.
    links_returned: bool


def restore(backup: Path, database: Path, folder: Path) -> Restored:
    """Replace the database, but for today's links. A copy of the old one is kept in `folder`.

    Raises `StartupError`, having changed nothing, if the backup is damaged or cannot be put in place.
    """
    if database.exists() and backup.exists() and backup.samefile(database):
        raise StartupError(f"{backup} is the database itself; name a backup.")
    try:
        _check(backup)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=folder) as scratch:
            ready = Path(scratch, "ready.db")
            copy_database(backup, ready, check=False)
            usable = _open_in_wal_mode(database)
            _prepare(ready, backup, folder.parent, above=highest_number(database) if usable else 0)
            links_kept = usable and _copy_secrets(database, ready)
            kept = (_overwrite if usable else _replace_file)(ready, database, folder)
    except (OSError, sqlite3.Error) as error:
        raise StartupError(f"Cannot restore {backup} ({cause_of(error)}); nothing was changed.") from None
    record_damage(database, False)
    return Restored(kept, links_returned=not links_kept)


def _check(backup: Path) -> None:
    if not backup.is_file():
        raise StartupError(f"There is no file {backup}.")
    if schema_version(backup) is None:
        raise StartupError(f"{backup} is not a Scorekeeper backup; nothing was changed.")
    if not is_whole(backup):
        raise StartupError(f"{backup} is damaged; nothing was changed.")


def _prepare(ready: Path, backup: Path, data_dir: Path, above: int) -> None:
    """Migrate and renumber the copy, so that a running server finds it fit for use at once."""
    engine = create_engine(URL.create("sqlite", database=str(ready)), poolclass=NullPool)
    set_up_sqlite(engine)
    try:
        migrate(engine)
        if not set(db.metadata.tables) <= set(inspect(engine).get_table_names()):
            raise StartupError(f"{backup} is damaged; nothing was changed.")
        with engine.begin() as connection:
            renumber(connection, data_dir, above)
    except DBAPIError as error:
        raise StartupError(f"Cannot restore {backup} ({error.orig}); nothing was changed.") from None


def _copy_secrets(database: Path, ready: Path) -> bool:
    """Give the copy today's links, so that no replaced one opens again. Return whether all were read."""
    complete = True
    with closing(open_existing(database)) as live, closing(open_existing(ready)) as copy, copy:
        for read, write in _SECRETS.items():
            try:
                copy.executemany(write, live.execute(read))
            except sqlite3.DatabaseError as error:
                # A database of an earlier schema has no such links.
                complete = complete and "no such column" in str(error)
    return complete


def _open_in_wal_mode(database: Path) -> bool:
    """Return whether the database opens. In WAL mode it can be read while it is being overwritten."""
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
        make_durable(live)
        source.backup(live, pages=1, progress=keep_the_old)
    return kept[0]


def _replace_file(ready: Path, database: Path, folder: Path) -> Path | None:
    """Move a database that does not open into the folder as it is, and put `ready` in its place."""
    kept = new_name(folder, "damaged")
    Path(f"{database}-shm").unlink(missing_ok=True)
    # Its log goes too, or it would be applied to the new file.
    for suffix in ("", "-wal"):
        if Path(f"{database}{suffix}").exists():
            shutil.move(f"{database}{suffix}", f"{kept}{suffix}")
    copy_database(ready, database, check=False)
    _open_in_wal_mode(database)
    return kept if kept.exists() else None
