"""Cups: games that count together under a name, such as "Summer at the lake"."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Select, delete, exists, func, select

from ..errors import Missing
from ..models import Cup, Family, Game, db, now
from ..rules.problems import N_, Problem, quote, refuse
from ..rules.state import Status
from ..storage.transactions import writing
from .listing import UNDER_WAY, games_of
from .names import clean_text, name_key

MAX_CUP_NAME = 60
LONGEST_BREAK = timedelta(days=60)


class ListedCup(NamedTuple):
    cup: Cup
    #: Without the abandoned ones.
    games: int
    last_played: datetime

    @property
    def running(self) -> bool:
        """Whether new games are likely to count for it. People forget to award a cup."""
        return not self.cup.awarded and now() - self.last_played < LONGEST_BREAK


class CupRecord(NamedTuple):
    """A cup as a file has it."""

    name: str
    identities: tuple[str, ...] = ()
    decisions: int = 0


def clean_cup_name(text: str) -> str:
    """Return the name without stray spacing, or "" for no cup. Raises `Refused`."""
    name = clean_text("cup", text, MAX_CUP_NAME)
    return name if name_key(name) else ""


def require_name(name: str) -> str:
    if not name:
        raise refuse("cup_name_missing", N_("Give the cup a name."))
    return name


def cups_of(family: Family) -> dict[str, ListedCup]:
    """Return by name the family's cups that have a game outside the bin, the one played last first."""
    last_played = func.max(Game.started_at)
    rows = db.session.execute(
        select(Cup, func.count().filter(Game.status != Status.ABANDONED.value), last_played)
        .join(Game)
        .where(Cup.family_id == family.id, Game.deleted_at.is_(None))
        .group_by(Cup.id)
        .order_by(last_played.desc())
    )
    return {row[0].name: ListedCup(*row) for row in rows}


def find_cup(family: Family, name: str) -> Cup | None:
    """Return the cup of this name in any letter case, if it has a game, be that in the bin."""
    named = select(Cup).where(Cup.family_id == family.id, Cup.name_key == name_key(name))
    return db.session.scalar(named.where(exists().where(Game.cup_id == Cup.id)))


def cup_name(family: Family, text: str) -> str:
    """Return the name as the family's cup of that name spells it, or else as it was typed."""
    name = clean_cup_name(text)
    return cup.name if name and (cup := find_cup(family, name)) else name


def games_in_cup(family: Family, cup: Cup) -> Select[Game]:
    """Return a query for the games that count for the cup or will once they end, newest first."""
    return games_of(family).where(Game.cup_id == cup.id, Game.status != Status.ABANDONED.value)


def cup_after(game: Game) -> str:
    """Return the cup that a game following this one goes into: the same, if that is still running."""
    listed = cups_of(game.family).get(game.cup_name) if game.cup_id else None
    return listed.cup.name if listed and listed.running else ""


def find_or_add_cup(family: Family, text: str) -> Cup | None:
    """Return the cup of this name, which is added if new, or None for "". Call it inside `writing`."""
    name = clean_cup_name(text)
    return take_in_cups(family, [CupRecord(name)]).popitem()[1] if name else None


def take_in_cups(family: Family, records: Collection[CupRecord]) -> dict[CupRecord, Cup]:
    """Return the family's cup for each record, known by an identity or else by its name, or added.

    A cup keeps its name here, and takes a later award or reopening. Call it inside `writing`.
    """
    _drop_empty_cups(family)
    by_name = {cup.name_key: cup for cup in db.session.scalars(select(Cup).where(Cup.family_id == family.id))}
    by_identity = {identity: cup for cup in by_name.values() for identity in cup.identities}
    found = {}
    for record in records:
        key, new = name_key(record.name), tuple(own for own in record.identities if own not in by_identity)
        cup = next((by_identity[own] for own in record.identities if own in by_identity), by_name.get(key))
        if cup is None:
            cup = by_name[key] = Cup(family_id=family.id, name=record.name, name_key=key, decisions=0)
            db.session.add(cup)
            db.session.flush()
        cup.identities += new
        cup.decisions = max(cup.decisions, record.decisions)
        by_identity |= dict.fromkeys(new, cup)
        found[record] = cup
    return found


def set_cup(game: Game, text: str) -> None:
    """Put the game into the cup of this name, or with "" into none."""
    with writing(game.family):
        game.cup = find_or_add_cup(game.family, text)


def add_to_cup(family: Family, text: str, game_ids: Collection[str]) -> str:
    """Put these games into the cup of this name, and return the name as it is stored."""
    with writing(family):
        name = require_name(cup_name(family, text))
        games = db.session.scalars(games_of(family).where(Game.id.in_(game_ids))).all()
        if not games:
            raise refuse("cup_games_missing", N_("Tick at least one game."))
        cup = find_or_add_cup(family, name)
        for game in games:
            game.cup = cup
        return name


def require_cup(family: Family, name: str) -> ListedCup:
    """Return the listed cup of this name. Raises `Missing`."""
    if listed := cups_of(family).get(cup_name(family, name)):
        return listed
    message = N_("No game is in a cup called “%(name)s”. It may have been renamed.")
    raise Missing(Problem.of("no_such_cup", message, name=quote(name)))


def rename_cup(family: Family, name: str, text: str) -> str:
    """Rename the cup, and return the new name."""
    with writing(family):
        cup, new = require_cup(family, name).cup, require_name(clean_cup_name(text))
        if (other := find_cup(family, new)) and other is not cup:
            if other.name in cups_of(family):
                raise refuse(
                    "cup_name_taken", N_("There is already a cup called “%(name)s”."), name=quote(new)
                )
            raise refuse(
                "cup_in_bin", N_("A cup called “%(name)s” has its games in the bin."), name=quote(new)
            )
        _drop_empty_cups(family)
        cup.name, cup.name_key = new, name_key(new)
        return new


def set_awarded(family: Family, name: str, awarded: bool) -> None:
    """Award the cup or reopen it. Raises `Refused` for an award while one of its games is under way."""
    with writing(family):
        cup = require_cup(family, name).cup
        games = db.session.scalars(games_of(family).where(Game.cup_id == cup.id)).all()
        if awarded and any(game.status in UNDER_WAY for game in games):
            raise refuse(
                "cup_under_way",
                N_("A game of this cup is still under way. Finish it, or take it out of the cup."),
            )
        if awarded != cup.awarded:
            cup.decisions += 1
            # A cup travels with its games, so one of them has to be news to the other side.
            games[0].mark_edited()


def _drop_empty_cups(family: Family) -> None:
    """Free the names of the cups that have lost their last game."""
    db.session.execute(delete(Cup).where(Cup.family_id == family.id, ~exists().where(Game.cup_id == Cup.id)))
