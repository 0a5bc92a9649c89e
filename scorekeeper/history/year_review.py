"""What a family's year came to."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date

from ..games.names import name_key
from ..models import Family, Game, db, minutes_between
from .game_list import games_in
from .past_games import History, Scope, rules_played
from .records import Record, records_in


@dataclass
class PlayerYear:
    games: int = 0
    wins: int = 0
    phases_laid: int = 0
    outs: int = 0


@dataclass(frozen=True)
class YearReview:
    games: int
    hands: int
    #: Of the games whose length is known.
    minutes: int
    #: Its first day, and its games.
    busiest_month: tuple[date, int]
    #: With its games.
    favourite_place: tuple[str, int] | None
    #: The year's own, under the rules that were played most.
    records: list[Record]
    #: By id, whoever played most first.
    players: dict[int, PlayerYear]


def year_review(family: Family, history: History, scope: Scope) -> YearReview | None:
    """Return the review of the scope's year, or None if no game was finished in it."""
    games = scope.games(history)
    if not games:
        return None
    players = dict[int, PlayerYear]()
    for game in games:
        for player, figures in game.players.items():
            own = players.setdefault(player, PlayerYear())
            own.games += figures.rank is not None
            own.wins += figures.won
            own.phases_laid += sum(figures.lays)
            own.outs += figures.outs
    # The history has neither places nor lengths.
    query = games_in(family, scope).with_only_columns(Game.id, Game.place, Game.started_at, Game.ended_at)
    counted = {game.id for game in games}
    rows = [row for row in db.session.execute(query) if row.id in counted]
    places = Counter(name_key(row.place) for row in rows if row.place).most_common(1)
    spelt = {name_key(row.place): row.place for row in rows if row.place}
    return YearReview(
        games=len(games),
        hands=sum(game.hand_count for game in games),
        minutes=sum(minutes_between(row.started_at, row.ended_at) for row in rows),
        busiest_month=Counter(game.day(scope.zone).replace(day=1) for game in games).most_common(1)[0],
        favourite_place=next(((spelt[key], count) for key, count in places), None),
        records=records_in(history, replace(scope, rules_key=next(iter(rules_played(games)), None))),
        players=dict(sorted(players.items(), key=lambda item: -item[1].games)),
    )
