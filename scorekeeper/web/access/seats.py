"""Whose phone a browser is. The cookie keeps one player for each family, so it holds from game to game.

A child, or a guest who is limited to their own cards, has `Role.PLAYER`, which lies below `Role.GUEST`.
"""

from collections.abc import Iterable

from flask import session

from ...errors import Forbidden
from ...models import Game
from ...rules.problems import N_, Problem
from .gate import OWN_CARDS_ONLY, current_role
from .grants import Role, my_child, my_player_id, remember_player


def my_seat(game: Game) -> int | None:
    """Return the seat of the player whose phone this is, if they have one in the game."""
    player_id = my_player_id(game)
    seat = next((seat for seat in game.seats if seat.player_id == player_id), None)
    if seat is None:
        return None
    freed = only_own_cards() and seat.player.times_freed != session.get("times_freed", 0)
    return None if freed and not my_child(game.family) else seat.number


def only_own_cards() -> bool:
    """Return whether this phone may enter nothing but its own player's cards."""
    return current_role() is Role.PLAYER


def choose_seat(game: Game, number: int | None) -> None:
    """Make this the phone of whoever has that seat, or nobody's.

    Raises `Forbidden` if it is limited to its own cards and has chosen before, unless that seat was freed.
    """
    if only_own_cards() and my_seat(game) not in (None, number):
        message = N_("This phone keeps its player, since it enters only their cards.")
        raise Forbidden(Problem.of("seat_fixed", message))
    player = next((seat.player for seat in game.seats if seat.number == number), None)
    remember_player(game, player.id if player else None)
    session["times_freed"] = player.times_freed if player else 0


def seats_freed(game: Game) -> int:
    """Return a number that changes whenever a seat that this phone may be held to is freed."""
    return sum(seat.player.times_freed for seat in game.seats) if only_own_cards() else 0


def may_enter(game: Game, seat: int) -> bool:
    """Return whether this phone may enter the cards of that seat."""
    return seat == my_seat(game) if only_own_cards() else current_role() >= Role.GUEST


def require_own(game: Game, seats: Iterable[int]) -> None:
    """Raise `Forbidden` if this phone is limited to its own cards and any of the seats is another's."""
    if not all(may_enter(game, seat) for seat in seats):
        raise Forbidden(OWN_CARDS_ONLY)
