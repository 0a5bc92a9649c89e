"""What a home server gives the pocket edition to take along, and what that backs up or sends home."""

from dataclasses import dataclass, replace
from datetime import tzinfo
from hashlib import sha256

from sqlalchemy import ColumnElement, func, select, true, update

from ..models import Family, Game, Player, Seat, SyncStatus, db
from ..storage.transactions import writing
from .document import clean_home_url
from .files import ExportFile, json_files, json_parts, named_files

#: A game is sent each time until the user says that it has arrived, since any one sending may be lost.
_NOT_AT_HOME = Game.sync_status != SyncStatus.ELSEWHERE


@dataclass(frozen=True)
class Homebound:
    """The games that are not known to be at home. Those in the bin are sent too, but not counted."""

    only_here: int
    #: Those of them that are in no backup either.
    unsaved: int
    sent: int
    #: Changes with any edit of them, so that a tap applies only to the states that it was made for.
    digest: str

    @property
    def count(self) -> int:
        return self.only_here + self.sent


def homebound(family: Family) -> Homebound:
    query = select(Game.sync_status, Game.deleted_at, Game.id, Game.edit_ids).order_by(Game.id)
    games = db.session.execute(query.where(Game.family_id == family.id, _NOT_AT_HOME)).all()
    counted = [game.sync_status for game in games if not game.deleted_at]
    digest = sha256(ascii([(game.id, game.edit_ids[-1:]) for game in games]).encode()).hexdigest()[:16]
    sent = counted.count(SyncStatus.SENT)
    return Homebound(len(counted) - sent, counted.count(SyncStatus.ONLY_HERE), sent, digest)


def count_games(family: Family) -> int:
    return (
        db.session.scalar(select(func.count()).where(Game.family_id == family.id, Game.deleted_at.is_(None)))
        or 0
    )


def files_to_take_along(family: Family, home_url: str, zone: tzinfo) -> list[ExportFile]:
    """Return the whole family, with the address that games are to be sent home to."""
    head, parts = json_parts(family)
    files = json_files(replace(head, home_url=home_url), parts)
    return named_files(files, "scorekeeper-take-along", "json", zone)


def files_to_back_up(family: Family, zone: tzinfo) -> list[ExportFile]:
    return named_files(json_files(*json_parts(family)), "scorekeeper-backup", "json", zone)


def files_to_send_home(family: Family, zone: tzinfo, *, everything: bool) -> list[ExportFile]:
    """Return the homebound games, or all.

    Other players and saved rules stay, or any that were deleted at home would return.
    """
    return _only(family, true() if everything else _NOT_AT_HOME, "scorekeeper-send-home", zone)


def files_of_game(game: Game, zone: tzinfo) -> list[ExportFile]:
    return _only(game.family, Game.id == game.id, "scorekeeper-game", zone)


def _only(family: Family, wanted: ColumnElement[bool], name: str, zone: tzinfo) -> list[ExportFile]:
    """Return these games, with their players and nobody else."""
    head, parts = json_parts(family, wanted)
    query = select(Player.name).join(Seat).join(Game).where(Game.family_id == family.id, wanted)
    seated = set(db.session.scalars(query.distinct()))
    head = replace(head, players=tuple(each for each in head.players if each.name in seated), rule_sets=())
    return named_files(json_files(head, parts), name, "json", zone)


def note_sent(family: Family, digest: str) -> None:
    """Record that the homebound games have left, unless one has been edited since that `digest`."""
    with writing(family):
        if homebound(family).digest == digest:
            _move(family, SyncStatus.ONLY_HERE, SyncStatus.SENT)
            _move(family, SyncStatus.BACKED_UP, SyncStatus.SENT)


def note_backed_up(family: Family, digest: str) -> None:
    """Record that a backup has left the phone, unless a game has been edited since that `digest`."""
    with writing(family):
        if homebound(family).digest == digest:
            _move(family, SyncStatus.ONLY_HERE, SyncStatus.BACKED_UP)


def note_arrived(family: Family) -> None:
    """Take the user's word that the games which were sent have been imported."""
    with writing(family):
        _move(family, SyncStatus.SENT, SyncStatus.ELSEWHERE)


def set_home_url(family: Family, text: str) -> None:
    """Store the home server's address, or forget it if the text is empty."""
    with writing(family):
        family.home_url = clean_home_url(text)


def _move(family: Family, old: SyncStatus, new: SyncStatus) -> None:
    games = update(Game).where(Game.family_id == family.id, Game.sync_status == old)
    db.session.execute(games.values(sync_status=new))
