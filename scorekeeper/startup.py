"""Opens the data folder and the database when the application starts."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from flask import Flask, request
from flask_migrate import Migrate
from sqlalchemy.exc import DBAPIError, OperationalError

from .games.upgrading import upgrade_games
from .models import db
from .settings import Settings, StartupError, current_settings, resource_folder
from .storage.backups import backups_folder, database_file, list_backups, schema_version
from .storage.damage import HOW_TO_RESTORE, DamagedDatabase, check_database
from .storage.engine import connect, is_damaged, is_disk_full, watch_file
from .storage.folder import DiskFull, make_private, preparing, stored_secret
from .storage.schema import migrate

#: A database of more bytes would hold up the start, and is checked in the background instead.
CHECKED_AT_START = 10_000_000


def open_storage(app: Flask, settings: Settings) -> None:
    """Connect, migrate and check the database, and set the secret. Raises `StartupError`."""
    connect(app, settings)
    Migrate(app, db, directory=str(resource_folder("migrations")))
    database = database_file(settings)
    with preparing(settings.data_dir), app.app_context():
        if database:
            _refuse_lost_database(database, backups_folder(settings))
        app.secret_key = settings.secret_key or stored_secret(settings.data_dir)
        try:
            _upgrade(settings)
        except (DBAPIError, sqlite3.Error) as error:
            if database or not (settings.outlasts_outage and isinstance(error, OperationalError)):
                raise cannot_open(error) from None
            app.logger.error("%s Requests get a 503 until it can be.", cannot_open(error))
            _upgrade_at_next_request(app, settings)
        finally:
            # A server that forks its workers after this must not share connections with them.
            db.engine.dispose()
        watch_file(db.engine)
    if database:
        make_private(database)
    if database and database.stat().st_size <= CHECKED_AT_START:
        try:
            check_database(database)
        except (DamagedDatabase, sqlite3.Error) as error:
            # It still serves, so that families can export what can be read.
            app.logger.error("%s", error)


def _upgrade(settings: Settings) -> None:
    migrate(db.engine, backups_folder(settings))
    upgrade_games()


def _upgrade_at_next_request(app: Flask, settings: Settings) -> None:
    upgraded = False

    @app.before_request
    def upgrade() -> None:
        nonlocal upgraded
        # The error page needs its styles.
        if not upgraded and request.blueprint not in (None, "assets"):
            _upgrade(settings)
            upgraded = True


def _refuse_lost_database(database: Path, folder: Path) -> None:
    if list_backups(folder) and _is_missing_or_empty(database):
        raise StartupError(
            f"The database {database} is missing, empty or overwritten, but it has backups."
            f" {HOW_TO_RESTORE} To start afresh instead, move the folder {folder} elsewhere."
        )


def _is_missing_or_empty(database: Path) -> bool:
    # Opening an empty file would delete the log beside it.
    if not database.exists() or not database.stat().st_size:
        return True
    # Opening it for the migration names any other trouble.
    with suppress(sqlite3.Error):
        return schema_version(database) is None
    return False


def cannot_open(error: DBAPIError | sqlite3.Error) -> StartupError:
    """Return the message for the terminal about a database that failed at the start."""
    cause, database = getattr(error, "orig", error), database_file(current_settings())
    if database and is_disk_full(cause):
        return DiskFull(database.parent)
    advice = f" {HOW_TO_RESTORE}" if is_damaged(cause) else ""
    return StartupError(f"Cannot open the database {db.engine.url} ({str(cause).splitlines()[0]}).{advice}")
