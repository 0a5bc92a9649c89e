"""What was changed in a game, and when."""

from enum import StrEnum

from sqlalchemy import select

from ..models import Game, LogEntry, Results, db


class Action(StrEnum):
    SAVED = "saved"
    CORRECTED = "corrected"
    DELETED = "deleted"
    RESTORED = "restored"
    CHANGED = "changed"
    CHANGE_UNDONE = "change_undone"


def sign_log_as(player_id: int | None) -> None:
    """Note whose phone makes the changes that follow in this database session."""
    db.session.info["player_id"] = player_id


def log_action(
    game: Game,
    action: Action,
    position: int,
    number: int | None = None,
    before: Results | None = None,
    after: Results | None = None,
) -> None:
    entry = LogEntry(
        game_id=game.id, action=action.value, position=position, number=number, before=before, after=after
    )
    entry.by_seat = game.seat_of(db.session.info.get("player_id"))
    db.session.add(entry)


def log_of(game: Game, limit: int | None = None) -> list[LogEntry]:
    """Return the game's log, newest first."""
    query = select(LogEntry).where(LogEntry.game_id == game.id).order_by(LogEntry.id.desc())
    return list(db.session.scalars(query.limit(limit)))
