"""The little that must be read to decide who may open a game. Every phone asks for it every second."""

from contextlib import closing
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Engine, bindparam, select
from sqlalchemy.exc import SQLAlchemyError

from ..models import Family, Game, db
from ..models.base import ID_LENGTH


class Door(NamedTuple):
    family_id: str
    family_key: str
    family_deleted_at: datetime | None
    family_revision: str
    series: str
    round: int
    guest_secret: str
    view_secret: str
    scorers_from: int
    ended_at: datetime | None
    deleted_at: datetime | None
    revision: int


_QUERY = (
    select(Family.id, Family.key, Family.deleted_at, Family.revision)
    .add_columns(*(getattr(Game, name) for name in Door._fields[4:]))
    .join_from(Game, Family)
    .where(Game.id == bindparam("game_id"))
)


def door_of(game_id: str) -> Door | None:
    if len(game_id) != ID_LENGTH or not (game_id.isascii() and game_id.isalnum()):
        return None
    row = db.session.connection().execute(_QUERY, {"game_id": game_id}).first()
    return Door(*row) if row else None


class DoorWatch:
    """Asks the driver itself, and for one column, because this query is most of what a poll costs."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        mark = "?" if engine.dialect.paramstyle == "qmark" else "%s"
        self.query = (
            "SELECT 1 FROM game JOIN family ON family.id = game.family_id"
            " WHERE game.id = ? AND game.revision = ? AND guest_secret = ? AND view_secret = ?"
            " AND family.key = ? AND game.deleted_at IS NULL AND family.deleted_at IS NULL"
        ).replace("?", mark)

    def is_unchanged(self, game_id: str, door: Door, revision: int) -> bool:
        """The game is at this revision, and whoever the door let watch it still may. False on a failure."""
        values = (game_id, revision, door.guest_secret, door.view_secret, door.family_key)
        try:
            with closing(self.engine.raw_connection()) as connection, closing(connection.cursor()) as cursor:
                cursor.execute(self.query, values)
                return cursor.fetchone() is not None
        except (SQLAlchemyError, self.engine.dialect.loaded_dbapi.Error):
            return False
