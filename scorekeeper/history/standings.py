"""Who is ahead over several games: in a series, for the crown, and in a cup."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import select

from ..games.cups import games_in_cup
from ..games.loading import LoadedGame
from ..models import Cup, Family, Game, Seat, db
from ..rules.state import Status
from .past_games import history_of

#: The most from the start of one game to the start of the next. A long game takes three hours.
EVENING = timedelta(hours=6)
#: A game from a sheet, another app or memory is part of no evening, whatever time it was given.
_SCORED_HERE = ~Game.zoneless & Game.fingerprint.is_(None)


class Series(NamedTuple):
    #: Of this game, counting from 1.
    number: int
    #: By seat, the most first, of those at this table who have won any. This game counts once it is won.
    wins: dict[int, int]


def series_at(loaded: LoadedGame) -> Series:
    """Return the series up to this game. It reads no game outside the series."""
    earlier = _earlier_winners(loaded.game)
    won = Counter(player for winners in earlier for player in winners)
    wins = {seat: won[player.id] + (seat in loaded.state.winners) for seat, player in loaded.players.items()}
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


#: Missing so many games in a row gives the crown up, or a visitor could take it away for good.
MAX_MISSED = 10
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
        .where(Seat.rank.is_not(None), ~Seat.player.has(anonymous=True))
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
            if player not in won and reign.missed + 1 < MAX_MISSED
        }
        at_stake = not away or not reigns.keys().isdisjoint(won)
        reigns = away | {
            player: Reign(reigns[player].wins + 1 if player in reigns else 1, game)
            for player in won
            if won[player] and at_stake
        }
    return reigns


class CupStanding(NamedTuple):
    player_id: int
    place: int
    games: int
    wins: int
    #: How many players they finished ahead of, over all those games.
    ahead_of: int


def cup_standings(family: Family, cup: Cup) -> list[CupStanding]:
    """Return everyone who finished one of its games, by wins and then by how many they finished ahead of."""
    ids = set(db.session.scalars(games_in_cup(family, cup).with_only_columns(Game.id)))
    games, wins, ahead_of = Counter[int](), Counter[int](), Counter[int]()
    for game in (game for game in history_of(family).games if game.id in ids):
        places = game.places()
        for player, place in places.items():
            games[player] += 1
            wins[player] += game.players[player].won
            ahead_of[player] += sum(place < other for other in places.values())
    marks = {player: (wins[player], ahead_of[player]) for player in games}
    standings = [
        CupStanding(player, 1 + sum(other > mark for other in marks.values()), games[player], *mark)
        for player, mark in marks.items()
    ]
    return sorted(standings, key=lambda standing: standing.place)
