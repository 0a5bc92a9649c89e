"""A family's games: those in its lists, and those that wait in the bin."""

import re
from contextlib import suppress
from datetime import datetime

from sqlalchemy import Select, delete, select, tuple_
from sqlalchemy.orm import selectinload

from ..errors import conflict
from ..models import Family, Game, db, now
from ..rules.problems import N_, refuse
from ..rules.state import Status
from ..storage.transactions import writing
from .details import mark_changed

UNDER_WAY = (Status.PLAYING, Status.TIEBREAK)


def games_of(family: Family) -> Select[Game]:
    """Return a query for the family's games that are not in the bin, newest first."""
    return (
        select(Game)
        .where(Game.family_id == family.id, Game.deleted_at.is_(None))
        .order_by(Game.started_at.desc(), Game.id.desc())
        .options(selectinload(Game.seats))
    )


def page_of(query: Select[Game], size: int, before: str | None = None) -> tuple[list[Game], str | None]:
    """Return a page of `games_of`, and the `before` of the next one."""
    if before:
        query = query.where(tuple_(Game.started_at, Game.id) < _read_place(before))
    games = list(db.session.scalars(query.limit(size + 1)))
    if len(games) <= size:
        return games, None
    last = games[size - 1]
    return games[:size], f"{last.started_at.year:04}{last.started_at:%m%d%H%M%S%f}_{last.id}"


def latest_rematch(game: Game) -> Game | None:
    later = select(Game).where(Game.series == game.series, Game.round > game.round, Game.deleted_at.is_(None))
    return db.session.scalar(later.order_by(Game.round.desc()).limit(1))


def _read_place(before: str) -> tuple[datetime, str]:
    match = re.fullmatch(r"([0-9]{20})_([a-z0-9]+)", before)
    with suppress(ValueError):
        if match:
            return datetime.strptime(match[1] + "Z", "%Y%m%d%H%M%S%f%z"), match[2]
    raise refuse("bad_page", N_("There is no such page of games. Start again from the first."))


def binned_games(family: Family) -> Select[Game]:
    """Return a query for the family's deleted games, the last one deleted first."""
    return (
        select(Game)
        .where(Game.family_id == family.id, Game.deleted_at.is_not(None))
        .order_by(Game.deleted_at.desc(), Game.started_at.desc(), Game.id.desc())
        .options(selectinload(Game.seats))
    )


def delete_game(game: Game) -> None:
    with writing(game.family):
        game.deleted_at = game.deleted_at or now()
        mark_changed(game)


def restore_game(game: Game) -> None:
    with writing(game.family):
        game.deleted_at = None
        mark_changed(game)


def erase_game(game: Game) -> None:
    with writing(game.family):
        if game.deleted_at is None:
            raise conflict("not_in_bin", N_("Only a game in the bin can be deleted for good."))
        db.session.execute(delete(Game).where(Game.id == game.id))
