"""The little that must be read to decide who may open a game. Every phone asks for it every second."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select

from ..models import Family, Game, db
from ..models.base import ID_LENGTH


class Door(NamedTuple):
    family_id: str
    family_key: str
    family_deleted_at: datetime | None
    series: str
    round: int
    guest_secret: str
    view_secret: str
    scorers_from: int
    ended_at: datetime | None
    deleted_at: datetime | None
    revision: int


_QUERY = (
    select(Family.id, Family.key, Family.deleted_at, *(getattr(Game, name) for name in Door._fields[3:]))
    .join_from(Game, Family)
    .where(Game.id == bindparam("game_id"))
)


def door_of(game_id: str) -> Door | None:
    if len(game_id) != ID_LENGTH or not (game_id.isascii() and game_id.isalnum()):
        return None
    with db.engine.connect() as connection:
        row = connection.execute(_QUERY, {"game_id": game_id}).first()
    return Door(*row) if row else None
