"""A family's finished games in memory, oldest first: what every statistic is worked out from.

Each process keeps those of the families that asked last, for as long as the family's revision stands.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, MutableMapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from typing import NamedTuple, TypeVar

from cachetools import LRUCache, cached
from sqlalchemy import select

from ..games.children import children_of
from ..games.stats import PlayerGameStats, load_stats
from ..models import Family, Game, Player, Seat, db
from ..rules.ruleset import Rules
from ..rules.state import Reason, Status

#: Over all the families that a process keeps. A larger family has the room to itself.
MAX_GAMES = 12_000
MAX_ANSWERS = 32

Answer = TypeVar("Answer")


class PastGame(NamedTuple):
    id: str
    started_at: datetime
    zoneless: bool
    rules_key: str
    reason: str
    hand_count: int
    #: By player id.
    players: dict[int, PlayerGameStats]
    #: False for a game known only by its totals, which do not say who came further.
    has_places: bool = True

    @property
    def totals_only(self) -> bool:
        return self.reason == Reason.REMEMBERED

    def day(self, zone: tzinfo) -> date:
        return (self.started_at if self.zoneless else self.started_at.astimezone(zone)).date()

    def places(self) -> dict[int, int]:
        """Return each player's place, by id. Where places are not known, all losers are second."""
        if not self.has_places:
            return {player: 1 if figures.won else 2 for player, figures in self.players.items()}
        return {player: figures.rank for player, figures in self.players.items() if figures.rank}


@dataclass
class History:
    """One family's finished games, with the statistics worked out from them so far."""

    revision: str
    games: list[PastGame]
    #: By `rules_key`.
    rules: dict[str, Rules]
    #: Their player ids.
    children: set[int] = field(default_factory=set)
    answers: MutableMapping[Hashable, object] = field(default_factory=lambda: LRUCache(MAX_ANSWERS))

    def answer(self, question: Hashable, work_out: Callable[[], Answer]) -> Answer:
        """Return what `work_out` gives, cached under `question`."""
        return cached(self.answers, key=lambda: question, lock=_lock)(work_out)()


#: By family id. Emptying it changes no answer.
histories = LRUCache[str, History](MAX_GAMES, lambda history: min(len(history.games) + 50, MAX_GAMES))
_lock = threading.Lock()


def history_of(family: Family) -> History:
    """Return the family's finished games as of its current revision."""
    with _lock:
        history = histories.get(family.id)
    if history is None or history.revision != family.revision:
        history = _read(family)
        with _lock:
            histories[family.id] = history
    return history


def _read(family: Family) -> History:
    finished = (Game.family_id == family.id, Game.deleted_at.is_(None), Game.status == Status.FINISHED.value)
    seats = select(Seat.game_id, Seat.number, Seat.player_id, Seat.phases_done).join(Game).where(*finished)
    player_ids, with_phases = defaultdict[str, dict[int, int]](dict), set[str]()
    for seat in db.session.execute(seats):
        player_ids[seat.game_id][seat.number] = seat.player_id
        if seat.phases_done:
            with_phases.add(seat.game_id)
    columns = (Game.id, Game.started_at, Game.zoneless, Game.rules_key, Game.reason, Game.hand_count)
    rows = db.session.execute(
        select(*columns, Game.stats).where(*finished).order_by(Game.started_at, Game.id)
    )
    anonymous = set(db.session.scalars(select(Player.id).filter_by(family_id=family.id, anonymous=True)))
    games, rules = [], {}
    for row in rows.all():
        seated = player_ids[row.id]
        players = {seated[seat]: own for seat, own in load_stats(row.stats).items() if seat in seated}
        has_places = row.reason != Reason.REMEMBERED or row.id in with_phases
        # A game known by its totals has no winner until somebody names one, and counts from then on.
        if any(own.won for own in players.values()):
            players = {player: own for player, own in players.items() if player not in anonymous}
            games.append(PastGame._make([*row[:-1], players, has_places]))
        if row.rules_key not in rules:
            rules[row.rules_key] = db.session.scalars(select(Game.rules).where(Game.id == row.id)).one()
    return History(family.revision, games, rules, {child.id for child in children_of(family.id)})


@dataclass(frozen=True)
class Scope:
    year: int | None = None
    #: The time zone in which `year` begins and ends.
    zone: tzinfo = UTC
    rules_key: str | None = None

    def games(self, history: History) -> list[PastGame]:
        games = history.games
        if self.year:
            games = [game for game in games if game.day(self.zone).year == self.year]
        if self.rules_key:
            games = [game for game in games if game.rules_key == self.rules_key]
        return games


def years_played(history: History, zone: tzinfo) -> list[int]:
    """Return the years that have finished games, latest first."""
    return history.answer(
        ("years", zone), lambda: sorted({g.day(zone).year for g in history.games}, reverse=True)
    )


def rules_played(games: list[PastGame]) -> dict[str, int]:
    """Return how many of these games were scored hand by hand under each `rules_key`, the most first."""
    return dict(Counter(game.rules_key for game in games if not game.totals_only).most_common())
