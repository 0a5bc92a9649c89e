"""Merging two entries of the roster, and removing one, with the seats that they hold in games."""

from hashlib import sha256

from sqlalchemy import func, select, update

from ..errors import Unconfirmed, conflict
from ..models import Family, Game, Player, Seat, db
from ..rules.problems import N_, Nn_, Problem, refuse
from ..rules.state import GameState
from ..storage.transactions import writing
from .changes import renumber_seats
from .loading import load_game, replay_and_store
from .names import name_key
from .players import game_ids_of, player_by_id, redraw_games_of

#: How an identity begins that stands for a name which was merged away.
FORMER_NAME = "name-"
_SAT_TOGETHER = Nn_(
    "%(one)s and %(other)s sat in the same game, so they are two people and cannot be merged.",
    "%(one)s and %(other)s sat together in %(num)s games, so they are two people and cannot be merged.",
)
SeatsByGame = dict[Game, list[Seat]]


def former_name(name: str) -> str:
    """Return the identity by which imports know who has taken over the games of this name."""
    return FORMER_NAME + sha256(name_key(name).encode()).hexdigest()[:16]


def merge_players(family: Family, player_id: int, into_id: int, *, confirmed: bool = True) -> Player:
    """Give the first player's games to the second, remove the first, and return the second."""
    with writing(family):
        player, into = player_by_id(family, player_id), player_by_id(family, into_id)
        if player is into:
            raise refuse("merge_with_self", N_("Pick another player to merge with."))
        _forget_seats(_unused_seats(player, into))
        names = {"one": player.name, "other": into.name}
        shared = select(Game.deleted_at).where(*(Game.id.in_(game_ids_of(each)) for each in (player, into)))
        if together := list(db.session.scalars(shared)):
            if count := together.count(None):
                raise conflict("sat_together", _SAT_TOGETHER, count=count, **names)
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
    return _has_other_seats(player, _unused_seats(player))


def remove_player(family: Family, player_id: int, *, confirmed: bool = True) -> None:
    """Take someone off the roster. Raises `Conflict` if they have played."""
    with writing(family):
        player = player_by_id(family, player_id)
        unused = _unused_seats(player)
        if _has_other_seats(player, unused):
            raise conflict(
                "player_has_games",
                N_("%(name)s has played, so cannot be removed. Merge or retire them instead."),
                name=player.name,
            )
        if not confirmed:
            message = N_("%(name)s will be taken off the list of players.")
            raise Unconfirmed(Problem.of("would_remove_player", message, name=player.name))
        _forget_seats(unused)
        db.session.delete(player)
        family.history_changed()


def _unused_seats(*players: Player) -> SeatsByGame:
    """Return the players' seats that play no part in their games."""
    ids = [player.id for player in players]
    unused = SeatsByGame()
    for game in db.session.scalars(
        select(Game).join(Seat).where(Seat.player_id.in_(ids), Seat.late)
    ).unique():
        used = _seats_used(load_game(game).state)
        unused[game] = [s for s in game.seats if s.late and s.player_id in ids and s.number not in used]
    return {game: seats for game, seats in unused.items() if seats}


def _seats_used(state: GameState) -> set[int | None]:
    changed = {line.change.subject for line in state.changes if line.applied or line.pending}
    return changed.union(*(hand.results for hand in state.hands))


def _has_other_seats(player: Player, unused: SeatsByGame) -> bool:
    return db.session.scalar(select(func.count()).where(Seat.player_id == player.id)) != len(unused)


def _forget_seats(unused: SeatsByGame) -> None:
    for game, seats in unused.items():
        for seat in seats:
            _forget_seat(game, seat)
        replay_and_store(game)


def _forget_seat(game: Game, seat: Seat) -> None:
    """Remove an unused seat, and every mention of it in what was undone."""
    number = seat.number
    renumber_seats(game, lambda other: None if other == number else other)
    game.draft = [entry for entry in game.draft if entry.seat != number]
    game.skipped = [other for other in game.skipped if other != number]
    game.seats.remove(seat)
