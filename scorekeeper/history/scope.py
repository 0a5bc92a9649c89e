"""The part of the history that a page is about."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, tzinfo

from .past_games import History, PastGame


@dataclass(frozen=True)
class Scope:
    year: int | None = None
    #: The time zone in which `year` begins and ends.
    zone: tzinfo = UTC
    rules_key: str | None = None

    def games(self, history: History) -> list[PastGame]:
        games = history.games
        if self.year:
            games = [game for game in games if game.year(self.zone) == self.year]
        if self.rules_key:
            games = [game for game in games if game.rules_key == self.rules_key]
        return games


def years_played(history: History, zone: tzinfo) -> list[int]:
    """Return the years that have finished games, latest first."""
    return history.answer(
        ("years", zone), lambda: sorted({g.year(zone) for g in history.games}, reverse=True)
    )


def rules_played(games: list[PastGame]) -> dict[str, int]:
    """Return how many of these games were scored hand by hand under each `rules_key`, the most first."""
    return dict(Counter(game.rules_key for game in games if not game.totals_only).most_common())
