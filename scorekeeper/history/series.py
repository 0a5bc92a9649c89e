"""The games of one evening, and a game's rematches: "Game 3 · Dad 2, Mom 1"."""

import threading
from collections import Counter, defaultdict
from datetime import timedelta
from typing import NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import select

from ..games.table import Table
from ..models import Game, Seat, db
from ..rules.state import Status

#: The most from the start of one game to the start of the next. A long game takes three hours.
EVENING = timedelta(hours=6)
#: A game from a sheet, another app or memory is part of no evening, whatever time it was given.
_SCORED_HERE = ~Game.zoneless & Game.fingerprint.is_(None)


class Series(NamedTuple):
    #: Of this game, counting from 1.
    number: int
    #: By seat, the most first, of those at this table who have won any. This game counts once it is won.
    wins: dict[int, int]


def series_at(table: Table) -> Series:
    """Return the series up to this game. It reads no game outside the series."""
    earlier = _earlier_winners(table.game)
    won = Counter(player for winners in earlier for player in winners)
    wins = {seat: won[player.id] + (seat in table.state.winners) for seat, player in table.players.items()}
    return Series(len(earlier) + 1, {seat: count for seat, count in Counter(wins).most_common() if count})


# Every phone at the table asks after every entry.
@cached(LRUCache(1000), key=lambda game: (game.id, game.family.revision), lock=threading.Lock())
def _earlier_winners(game: Game) -> list[list[int]]:
    """Return the winners of each finished game that leads up to this one, as player ids.

    It goes back to the game's first match, then to what any of its players began within an `EVENING`
    before that, and so on from there.
    """
    scored_here = not (game.zoneless or game.fingerprint)
    players = [seat.player_id for seat in game.seats if not seat.late]
    earlier = (
        select(Game.series, Game.id, Game.started_at, Seat.player_id, Seat.won)
        .join(Game.seats)
        .where(Game.deleted_at.is_(None), Game.status == Status.FINISHED.value)
    )
    # Adding nought keeps SQLite from going through all the seats that these players ever had.
    related = earlier.where(Game.family_id == game.family_id, _SCORED_HERE, (Seat.player_id + 0).in_(players))
    winners, first = defaultdict[str, list[int]](list), game.started_at
    known, new = set[str](), {game.series}
    while new:
        known |= new
        for row in db.session.execute(earlier.where(Game.series.in_(new), Game.started_at < game.started_at)):
            winners[row.id] += [row.player_id] if row.won else []
            first = min(first, row.started_at)
        before = related.where(Game.started_at >= first - EVENING, Game.started_at < first)
        new = set(db.session.scalars(before)) - known if scored_here else set()
    return list(winners.values())
