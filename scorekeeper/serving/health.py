"""What pages and the health check can tell about the database and its backups."""

from datetime import datetime

from flask import Flask

from ..settings import current_settings
from ..storage.backups import backups_folder, database_file, last_good_backup, made_at
from ..storage.damage import is_known_damaged


def install(app: Flask) -> None:
    for function in (database_is_damaged, makes_backups, last_backup_time):
        app.add_template_global(function)


def database_is_damaged() -> bool:
    database = database_file(current_settings())
    return database is not None and is_known_damaged(database)


def makes_backups() -> bool:
    """Return whether the app makes the backups. On PostgreSQL, whoever runs the server does."""
    settings = current_settings()
    return database_file(settings) is not None and settings.reachable and not settings.demo


def last_backup_time() -> datetime | None:
    """Return when the newest good backup was made, or None if there is none."""
    backup = last_good_backup(backups_folder(current_settings()))
    return made_at(backup) if backup else None
