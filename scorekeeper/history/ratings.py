"""Ratings, and the leaderboard.

OpenSkill's Bradley-Terry model reads a game as a result between each two players.
That makes a rating mean the same at any table. OpenSkill's usual model, Plackett-Luce, rates the same
skill further from the average the larger the tables it is seen at.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from .past_games import History, PastGame, Scope

START = 1000
#: Rating points for each unit of the model's mean.
SCALE = 20
#: A rating is provisional until its player has this many games.
SETTLED_AFTER = 5

# Half the usual doubt about skill and twice the usual luck: one evening's cards say little.
_MODEL = BradleyTerryFull(mu=25, sigma=25 / 6, beta=25 / 3)
#: The model's mean and spread, by player id.
_Skills = dict[int, tuple[float, float]]


@dataclass(frozen=True)
class Ratings:
    games: list[PastGame]
    #: Of each game's players, after it.
    skills: list[_Skills]

    @cached_property
    def latest(self) -> dict[int, float]:
        return {player: _rating(mean) for player, (mean, _) in _merged(self.skills).items()}

    def course(self, most: int) -> list[tuple[int, dict[int, float]]]:
        """Return (games played, everyone's rating) at up to `most` even steps, ending with the last game."""
        count, steps = len(self.games), min(most, len(self.games))
        found, so_far, done = [], dict[int, float](), 0
        for upto in (count * step // steps for step in range(1, steps + 1)):
            since = _merged(self.skills[done:upto])
            so_far, done = so_far | {player: _rating(mean) for player, (mean, _) in since.items()}, upto
            found.append((upto, so_far))
        return found


def ratings_in(history: History, scope: Scope) -> Ratings:
    """Return the ratings over the games in this scope. Everyone starts afresh with its first game."""
    return history.answer(("ratings", scope), lambda: _rate(scope.games(history)))


def _rate(games: list[PastGame]) -> Ratings:
    skills, known = [], dict[int, BradleyTerryFullRating]()
    for game in games:
        places = game.places()
        teams = [[known.get(player) or _MODEL.rating()] for player in places]
        # Anonymous players are no opponents.
        teams = _MODEL.rate(teams, ranks=[*places.values()]) if len(teams) > 1 else teams
        for player, (rated,) in zip(places, teams, strict=True):
            known[player] = rated
        skills.append({player: (known[player].mu, known[player].sigma) for player in places})
    return Ratings(games, skills)


def _merged(skills: list[_Skills]) -> _Skills:
    latest: _Skills = {}
    for after in skills:
        latest.update(after)
    return latest


def _rating(mean: float) -> float:
    return START + SCALE * (mean - _MODEL.mu)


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
