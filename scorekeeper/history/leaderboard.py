"""The family's players, ranked by rating."""

from collections import Counter
from typing import NamedTuple

from .past_games import History
from .ratings import SETTLED_AFTER, ratings_in
from .scope import Scope


class LeaderboardRow(NamedTuple):
    player_id: int
    games: int
    wins: int
    rating: int
    place: int = 0

    @property
    def provisional(self) -> bool:
        return self.games < SETTLED_AFTER

    @property
    def win_rate(self) -> float:
        return self.wins / self.games


def leaderboard(history: History, scope: Scope) -> list[LeaderboardRow]:
    """Return a row for each player by rating. Provisional ones come last, so one lucky night cannot lead."""

    def work_out() -> list[LeaderboardRow]:
        ratings = ratings_in(history, scope)
        games = Counter(player for after in ratings.skills for player in after)
        wins = Counter(p for game in ratings.games for p, figures in game.players.items() if figures.won)
        rows = [LeaderboardRow(p, games[p], wins[p], round(rating)) for p, rating in ratings.latest.items()]
        # Equals stay in the order of their first games, which an export keeps, unlike their ids.
        rows.sort(key=lambda row: (row.provisional, -row.rating))
        firsts: dict[tuple[bool, int], int] = {}
        return [
            row._replace(place=firsts.setdefault((row.provisional, row.rating), place))
            for place, row in enumerate(rows, 1)
        ]

    return history.answer(("leaderboard", scope), work_out)
