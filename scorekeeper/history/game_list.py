"""Queries for the list of games and its filters. All but the search of notes walk an index."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, tzinfo

from sqlalchemy import ColumnElement, Select, and_, bindparam, exists, or_, select

from ..games.listing import games_of
from ..games.names import name_key
from ..models import Cup, Family, Game, Seat, db
from ..rules.ruleset import Rules
from .past_games import Scope

YEARS = range(2, 9999)
MAX_CHOICES = 100
#: Up to here it is quicker to fetch a player's games than to look for them among the family's.
FEW_GAMES = 400
_DAY = timedelta(days=1)


def games_in(family: Family, scope: Scope, player_id: int | None = None) -> Select[Game]:
    """Return a query for the family's games in this scope, of one player or of all."""
    query = games_of(family)
    if scope.year:
        query = query.where(_in_year(scope.year, scope.zone))
    if scope.rules_key:
        query = query.where(Game.rules_key == scope.rules_key)
    if player_id:
        seats = select(Seat.game_id).where(Seat.player_id == player_id)
        if db.session.scalar(seats.offset(FEW_GAMES).limit(1)):
            # Adding nought keeps SQLite from going through all the player's seats for each game.
            return query.where(exists().where(Seat.game_id == Game.id, Seat.player_id + 0 == player_id))
        return query.where(Game.id.in_(seats))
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
    listed = select(Game.place).where(_listed(family), Game.place > bindparam("after"))
    listed, run = listed.order_by(Game.place).limit(1), db.session.connection().scalar
    found, place = dict[str, list[str]](), ""
    while len(found) < MAX_CHOICES and (place := run(listed, {"after": place}) or ""):
        found.setdefault(name_key(place), []).append(place)
    return {spellings[0]: spellings for _, spellings in sorted(found.items())}


def years_listed(family: Family, zone: tzinfo) -> list[int]:
    """Return the years that have games, latest first. Each query skips to the year before."""
    between = Game.started_at.between(bindparam("first"), bindparam("last"))
    dates = select(Game.started_at, Game.zoneless).where(_listed(family), between)
    newest, distinct = dates.order_by(Game.started_at.desc()).limit(1), dates.distinct()
    first, last = _new_year(YEARS.start, UTC) + _DAY, _new_year(YEARS.stop, UTC) - 2 * _DAY
    run, years = db.session.connection().execute, set[int]()
    while len(years) < MAX_CHOICES and (game := run(newest, {"first": first, "last": last}).first()):
        new_year = _new_year((game.started_at + _DAY).year, UTC)
        games, last = [game], new_year + _DAY
        if game.started_at <= last:
            # Around New Year the games of two years can lie in any order.
            games = list(run(distinct, {"first": new_year - _DAY, "last": last}))
            last = new_year - _DAY - timedelta.resolution
        years |= {(at if zoneless else at.astimezone(zone)).year for at, zoneless in games}
    return sorted((year for year in years if year in YEARS), reverse=True)


def rules_listed(family: Family) -> dict[str, Rules]:
    """Return the rules of the family's games, by `rules_key`."""
    listed = select(Game.rules_key, Game.rules).where(_listed(family)).order_by(Game.rules_key).limit(1)
    found, key = dict[str, Rules](), ""
    while len(found) < MAX_CHOICES and (
        row := db.session.execute(listed.where(Game.rules_key > key)).first()
    ):
        key, found[row.rules_key] = row.rules_key, row.rules
    return found


def _listed(family: Family) -> ColumnElement[bool]:
    return and_(Game.family_id == family.id, Game.deleted_at.is_(None))


def _in_year(year: int, zone: tzinfo) -> ColumnElement[bool]:
    def between(start: datetime, end: datetime) -> ColumnElement[bool]:
        return and_(Game.started_at >= start, Game.started_at < end)

    start, end = _new_year(year, UTC), _new_year(year + 1, UTC)
    local = between(_new_year(year, zone), _new_year(year + 1, zone))
    exact = or_(and_(Game.zoneless, between(start, end)), and_(~Game.zoneless, local))
    return and_(between(start - _DAY, end + _DAY), exact)


def _new_year(year: int, zone: tzinfo) -> datetime:
    midnight = datetime(year, 1, 1, tzinfo=UTC)
    return midnight - (midnight.astimezone(zone).utcoffset() or timedelta())
