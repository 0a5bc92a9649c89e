"""Connects to SQLite or PostgreSQL with the settings under which no write is lost."""

import sqlite3
from pathlib import Path
from typing import Any

from flask import Flask
from sqlalchemy import URL, Connection, Engine, event, make_url
from sqlalchemy.exc import ArgumentError, DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from ..models import db
from ..settings import CannotStart, Settings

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
        raise CannotStart("SCOREKEEPER_DATABASE_URL must be sqlite:///FILE or postgresql://HOST/NAME.")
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
        patience = {"connect_timeout": 3, "keepalives_idle": 5, "tcp_user_timeout": 10_000}
        options |= {"pool_pre_ping": True, "connect_args": patience}
    app.config.update(SQLALCHEMY_DATABASE_URI=url, SQLALCHEMY_ENGINE_OPTIONS=options)
    try:
        db.init_app(app)
    except ImportError:
        raise CannotStart("PostgreSQL needs a driver: install scorekeeper[hosted].") from None
    if on_sqlite:
        with app.app_context():
            set_up_sqlite(db.engine)


def set_up_sqlite(engine: Engine) -> None:
    event.listen(engine, "connect", _connect_sqlite)
    event.listen(engine, "begin", _begin_sqlite)


def watch_file(engine: Engine) -> None:
    """SQLite would go on saving into a file that was deleted, or make an empty one in its place."""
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
    return getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT")


def _connect_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver's own transaction handling cannot say BEGIN IMMEDIATE.
    connection.isolation_level = None
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA foreign_keys=ON")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
