"""Merging two entries of the roster, and removing one, with the seats that they hold in games."""

from hashlib import sha256

from sqlalchemy import func, select, update

from ..errors import Unconfirmed, conflict
from ..models import Family, Game, Player, Seat, db
from ..rules.problems import N_, Problem, refuse
from ..rules.state import PlayedChange
from ..storage.transactions import writing
from .changes import renumber_seats
from .loading import load_game, replay_and_store
from .names import name_key
from .players import game_ids_of, player_by_id, redraw_games_of

#: How an identity begins that stands for a name which was merged away.
FORMER_NAME = "name-"


def former_name(name: str) -> str:
    """Return the identity by which imports know who has taken over the games of this name."""
    return FORMER_NAME + sha256(name_key(name).encode()).hexdigest()[:16]


def merge_players(family: Family, player_id: int, into_id: int, *, confirmed: bool = True) -> Player:
    """Give the first player's games to the second, remove the first, and return the second."""
    with writing(family):
        player, into = player_by_id(family, player_id), player_by_id(family, into_id)
        if player is into:
            raise refuse("merge_with_self", N_("Pick another player to merge with."))
        for game, seat in [*unused_seats(player), *unused_seats(into)]:
            forget_seat(game, seat)
        names = {"one": player.name, "other": into.name}
        shared = select(Game.deleted_at).where(*(Game.id.in_(game_ids_of(each)) for each in (player, into)))
        if together := list(db.session.scalars(shared)):
            if count := together.count(None):
                raise conflict("sat_together", count=count, **names)
            message = N_(
                "%(one)s and %(other)s sat in the same game, which is now in the bin."
                " They can be merged once it is deleted for good."
            )
            raise conflict("sat_together_in_bin", message, **names)
        if not confirmed:
            message = N_(
                "All games of %(one)s will count for %(other)s, and the name %(one)s will go."
                " That cannot be undone."
            )
            raise Unconfirmed(Problem("would_merge", names, message=message))
        redraw_games_of(family, player)
        db.session.execute(update(Seat).where(Seat.player_id == player.id).values(player_id=into.id))
        into.retired = into.retired and player.retired
        into.emoji = into.emoji or player.emoji
        if player.is_child and not into.is_child:
            into.is_child, into.start_phase, into.start_bonus = True, player.start_phase, player.start_bonus
        into.identities = (*dict.fromkeys([*into.identities, *player.identities, former_name(player.name)]),)
        db.session.delete(player)
        return into


def has_played(player: Player) -> bool:
    """Return whether the player has a part in any game, those in the bin included."""
    return _count_seats(player) != len(unused_seats(player))


def _count_seats(player: Player) -> int:
    return db.session.scalar(select(func.count()).where(Seat.player_id == player.id)) or 0


def remove_player(family: Family, player_id: int, *, confirmed: bool = True) -> None:
    """Take someone off the roster. Raises `Conflict` if they have played."""
    with writing(family):
        player = player_by_id(family, player_id)
        unused = unused_seats(player)
        if _count_seats(player) != len(unused):
            raise conflict(
                "player_has_games",
                N_("%(name)s has played, so cannot be removed. Merge or retire them instead."),
                name=player.name,
            )
        if not confirmed:
            message = N_("%(name)s will be taken off the list of players.")
            raise Unconfirmed(Problem.of("would_remove_player", message, name=player.name))
        for game, seat in unused:
            forget_seat(game, seat)
        db.session.delete(player)
        family.history_changed()


def unused_seats(player: Player) -> list[tuple[Game, Seat]]:
    """Return the player's seats that play no part in their games."""
    query = select(Game, Seat).join(Seat).where(Seat.player_id == player.id, Seat.late)
    return [(game, seat) for game, seat in db.session.execute(query) if not _is_used(game, seat.number)]


def forget_seat(game: Game, seat: Seat) -> None:
    """Remove an unused seat, and every mention of it in what was undone. For use inside `writing`."""
    number = seat.number
    renumber_seats(game, lambda other: None if other == number else other)
    game.draft = [entry for entry in game.draft if entry.seat != number]
    game.skipped = [other for other in game.skipped if other != number]
    game.seats.remove(seat)
    replay_and_store(game)


def _is_used(game: Game, seat: int) -> bool:
    return any(
        line.change.subject == seat and (line.applied or line.pending)
        if isinstance(line, PlayedChange)
        else seat in line.results
        for line in load_game(game).state.timeline
    )
