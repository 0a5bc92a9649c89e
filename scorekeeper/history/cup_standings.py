"""Who is winning a cup."""

from collections import Counter
from typing import NamedTuple

from ..games.cups import games_in_cup
from ..models import Cup, Family, Game, db
from .past_games import history_of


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
