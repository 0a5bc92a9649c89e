"""Who wears the family's crown: the winner of a game, until they play one and someone else wins it."""

import threading
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import select

from ..models import Family, Game, Seat, db
from ..rules.state import Status

#: Missing so many games in a row gives the crown up, or a visitor could take it away for good.
MOST_MISSED = 10
#: How far back the crown is followed, so that a table costs the same after any number of games.
FOLLOWED_GAMES = 100


class Reign(NamedTuple):
    #: The games won in a row, from the one that took the crown to `last_game`.
    wins: int
    last_game: str
    #: The family's games since.
    missed: int = 0


@cached(LRUCache(1000), key=lambda family: (family.id, family.revision), lock=threading.Lock())
def champions(family: Family) -> dict[int, Reign]:
    """Return who wears the crown, by player id. A shared win shares it."""
    latest = (
        select(Game.id, Game.started_at)
        .where(Game.family_id == family.id, Game.deleted_at.is_(None), Game.status == Status.FINISHED.value)
        .where(~Game.undated)
        .order_by(Game.started_at.desc(), Game.id.desc())
        .limit(FOLLOWED_GAMES)
        .subquery()
    )
    seats = db.session.execute(
        select(Seat.game_id, Seat.player_id, Seat.won)
        .join(latest, latest.c.id == Seat.game_id)
        .where(Seat.rank.is_not(None))
        .order_by(latest.c.started_at, Seat.game_id, Seat.number)
    )
    by_game = groupby(seats, lambda seat: seat.game_id)
    return _follow((game, {seat.player_id: seat.won for seat in its}) for game, its in by_game)


def _follow(games: Iterable[tuple[str, dict[int, bool]]]) -> dict[int, Reign]:
    """Pass the crown along these games, each given as its id and whether each of its players won."""
    reigns: dict[int, Reign] = {}
    for game, won in games:
        if not any(won.values()):
            continue
        away = {
            player: reign._replace(missed=reign.missed + 1)
            for player, reign in reigns.items()
            if player not in won and reign.missed + 1 < MOST_MISSED
        }
        at_stake = not away or not reigns.keys().isdisjoint(won)
        reigns = away | {
            player: Reign(reigns[player].wins + 1 if player in reigns else 1, game)
            for player in won
            if won[player] and at_stake
        }
    return reigns
