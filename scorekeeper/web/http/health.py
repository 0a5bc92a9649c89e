"""What pages and a monitor can tell about the database and its backups."""

from datetime import datetime

from flask import Blueprint, Flask
from sqlalchemy import select

from ...models import Family, db
from ...settings import current_settings
from ...storage.backups import backups_folder, database_file, last_good_backup, made_at
from ...storage.damage import is_known_damaged
from ..access import Role, needs
from .errors import STORAGE_DAMAGED, HTTPError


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


bp = Blueprint("health", __name__)


@bp.get("/healthz")
@needs(Role.STRANGER)
def healthz() -> dict[str, str]:
    db.session.execute(select(Family.id).limit(1))
    if database_is_damaged():
        raise HTTPError(503, STORAGE_DAMAGED)
    return {"status": "ok"}
