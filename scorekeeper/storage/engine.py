"""Connects to SQLite or PostgreSQL, with settings under which a commit outlasts a power cut."""

import errno
import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from flask import Flask
from sqlalchemy import URL, Connection, Engine, event, make_url
from sqlalchemy.exc import ArgumentError, DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from ..models import db
from ..settings import Settings, StartupError

BUSY_SECONDS = 20


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_dir / "scorekeeper.db"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername not in ("sqlite", "sqlite+pysqlite") or url.database in (None, "", ":memory:"):
        raise StartupError("SCOREKEEPER_DATABASE_URL must be sqlite:///FILE or postgresql://HOST/NAME.")
    # Flask would look for a relative path in its instance folder, inside the virtual environment.
    return url.set(database=str(Path(url.database or "").absolute()))


def connect(app: Flask, settings: Settings) -> None:
    url = database_url(settings)
    on_sqlite = url.get_backend_name() == "sqlite"
    options: dict[str, Any] = {"pool_size": 10, "hide_parameters": True}
    if on_sqlite:
        options["connect_args"] = {"timeout": BUSY_SECONDS}
    else:
        # Without these, a server that vanishes without a word holds every thread for minutes.
        timeouts = {"connect_timeout": 3, "keepalives_idle": 5, "tcp_user_timeout": 10_000}
        options |= {"pool_pre_ping": True, "connect_args": timeouts}
    app.config.update(SQLALCHEMY_DATABASE_URI=url, SQLALCHEMY_ENGINE_OPTIONS=options)
    try:
        db.init_app(app)
    except ImportError:
        raise StartupError("PostgreSQL needs a driver: install scorekeeper[hosted].") from None
    if on_sqlite:
        with app.app_context():
            set_up_sqlite(db.engine)


def set_up_sqlite(engine: Engine) -> None:
    event.listen(engine, "connect", _connect_sqlite)
    event.listen(engine, "begin", _begin_sqlite)


def watch_file(engine: Engine) -> None:
    """Make the engine fail while its SQLite file is missing, and reconnect when the file is replaced.

    SQLite would go on saving into a file that was deleted, or make an empty one in its place.
    """
    if not is_sqlite(engine):
        return
    path = Path(engine.url.database or "")

    def inode() -> int | None:
        try:
            return path.stat().st_ino
        except OSError:
            return None

    @event.listens_for(engine, "do_connect")
    def only_if_there(_dialect: object, record: ConnectionPoolEntry, *_arguments: object) -> None:
        record.info["inode"] = inode()
        if record.info["inode"] is None:
            raise sqlite3.OperationalError(f"{path} is not there")

    @event.listens_for(engine, "checkout")
    def still_the_same(_connection: object, record: ConnectionPoolEntry, _proxy: object) -> None:
        if record.info["inode"] != inode():
            raise DisconnectionError


def is_sqlite(engine: Engine) -> bool:
    return engine.dialect.name == "sqlite"


def is_damaged(error: BaseException | None) -> bool:
    """Return whether the driver's error means that the SQLite file is damaged."""
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT"))


def is_disk_full(error: BaseException | None) -> bool:
    """Return whether the driver's or the system's error means that the disk is full."""
    return (
        # The second is SQLite failing to grow the index of its log.
        getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "sqlstate", "") == "53100"
        or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT)
    )


def open_existing(database: Path) -> sqlite3.Connection:
    """Connect to an SQLite file without ever creating it."""
    mode = "rw" if os.access(database, os.W_OK) else "ro"
    return sqlite3.connect(f"{sqlite_uri(database.absolute())}?mode={mode}", uri=True, timeout=BUSY_SECONDS)


def fold_in_log(database: Path) -> None:
    """Move what SQLite's log holds into the database file, which people copy by itself. No save waits."""
    # The backup that follows reports a database that is missing or damaged.
    with suppress(sqlite3.Error), closing(open_existing(database)) as connection:
        make_durable(connection)
        # A reader that began before the last commit holds it back until that reader is done.
        for _ in range(20):
            busy, logged, moved = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if not busy and moved == logged:
                return
            time.sleep(0.1)


def sqlite_uri(path: PurePath) -> str:
    """Return the URI of an absolute path. SQLite refuses `as_uri`'s for a Windows network path."""
    return "file:" + quote(os.fsencode(path), safe="")


def make_durable(connection: sqlite3.Connection) -> None:
    """Have each commit wait until it is on the disk."""
    connection.execute("PRAGMA synchronous=FULL")
    # On macOS, a plain fsync leaves the data in the drive's cache.
    connection.execute("PRAGMA fullfsync=ON")


def _connect_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own transaction handling cannot say BEGIN IMMEDIATE.
    connection.isolation_level = None
    make_durable(connection)
    connection.execute("PRAGMA foreign_keys=ON")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
