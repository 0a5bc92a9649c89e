"""Queries for the list of games and its filters."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo

from sqlalchemy import ColumnElement, Select, and_, func, or_, select

from ..games.listing import games_of
from ..games.names import name_key
from ..models import Cup, Family, Game, Seat, db
from ..rules.ruleset import Rules
from .past_games import Scope

YEARS = range(2, 9999)
MAX_CHOICES = 100


def games_in(family: Family, scope: Scope, player_id: int | None = None) -> Select[Game]:
    """Return a query for the family's games in this scope, of one player or of all."""
    query = games_of(family)
    if scope.year:
        query = query.where(_in_year(scope.year, scope.zone))
    if scope.rules_key:
        query = query.where(Game.rules_key == scope.rules_key)
    if player_id:
        query = query.where(Game.id.in_(select(Seat.game_id).where(Seat.player_id == player_id)))
    return query


def narrowed(games: Select[Game], places: Sequence[str], cup: str, words: str) -> Select[Game]:
    """Keep the games at any of these places, in this cup, and with all these words in their note."""
    if places:
        games = games.where(Game.place.in_(places))
    if cup:
        games = games.where(Game.cup.has(Cup.name == cup))
    for word in words.split():
        # Unlike LIKE, this ignores the case of every alphabet on SQLite too.
        games = games.where(Game.note != "", Game.note.regexp_match("(?i)" + re.escape(word)))
    return games


def places_listed(family: Family) -> dict[str, list[str]]:
    """Return the spellings of each place where the family has played, under the first of them."""
    listed = select(Game.place).where(_listed(family), Game.place != "").distinct().order_by(Game.place)
    found = defaultdict[str, list[str]](list)
    for place in db.session.scalars(listed):
        found[name_key(place)].append(place)
    return {found[key][0]: found[key] for key in sorted(found)[:MAX_CHOICES]}


def years_listed(family: Family, zone: tzinfo) -> list[int]:
    """Return the years that have games, latest first."""
    starts = db.session.execute(select(Game.started_at, Game.zoneless).where(_listed(family)))
    # At the very ends of the calendar, changing zones would overflow.
    years = {(at if zoneless else at.astimezone(zone)).year for at, zoneless in starts if at.year in YEARS}
    return sorted((year for year in years if year in YEARS), reverse=True)[:MAX_CHOICES]


def rules_listed(family: Family) -> dict[str, Rules]:
    """Return the rules of the family's games, by `rules_key`."""
    one_of_each = select(func.min(Game.id)).where(_listed(family)).group_by(Game.rules_key)
    listed = select(Game.rules_key, Game.rules).where(Game.id.in_(one_of_each)).order_by(Game.rules_key)
    return {row.rules_key: row.rules for row in db.session.execute(listed.limit(MAX_CHOICES))}


def _listed(family: Family) -> ColumnElement[bool]:
    return and_(Game.family_id == family.id, Game.deleted_at.is_(None))


def _in_year(year: int, zone: tzinfo) -> ColumnElement[bool]:
    def between(start: datetime, end: datetime) -> ColumnElement[bool]:
        return and_(Game.started_at >= start, Game.started_at < end)

    zoneless, local = (between(_new_year(year, each), _new_year(year + 1, each)) for each in (UTC, zone))
    return or_(and_(Game.zoneless, zoneless), and_(~Game.zoneless, local))


def _new_year(year: int, zone: tzinfo) -> datetime:
    midnight = datetime(year, 1, 1, tzinfo=UTC)
    return midnight - (midnight.astimezone(zone).utcoffset() or timedelta())
