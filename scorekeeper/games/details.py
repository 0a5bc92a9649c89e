"""What can be said about a game besides its hands: when, where, and a note."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, tzinfo

from ..families.names import clean_text
from ..models import Game
from ..rules.events import Totals
from ..rules.problems import quote, refuse
from ..storage.codec import dump_details
from ..storage.transactions import writing
from .start_times import StartTimes, today
from .table import editing, replay_and_store

MAX_PLACE = 100
MAX_NOTE = 2000
FIRST_YEAR = 1900


def read_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise refuse("game_date_unreadable", text=quote(text)) from None


def set_day(game: Game, day: date, zone: tzinfo) -> None:
    """Move the game to this day in this zone. Its time of day stays, and so an evening's order."""
    with writing(game.family):
        latest, zone = today(zone), UTC if game.zoneless else zone
        local = game.started_at.astimezone(zone)
        if day == local.date():
            return
        if not date(FIRST_YEAR, 1, 1) <= day <= latest:
            raise refuse("game_date_out_of_range", year=FIRST_YEAR)
        clock = moved = datetime.combine(day, local.time(), UTC)
        # The day may be on the other side of a change of the clocks, which the second pass settles.
        for _ in range(2):
            moved = clock - (moved.astimezone(zone).utcoffset() or timedelta())
        if moved.astimezone(zone).date() != day:
            moved += timedelta(hours=1)
        game.started_at = StartTimes(game.family_id).at(moved, zoneless=game.zoneless)
        game.undated = False
        mark_changed(game)


def set_place(game: Game, place: str) -> None:
    _set_text(game, "place", place, MAX_PLACE)


def set_note(game: Game, note: str) -> None:
    _set_text(game, "note", note, MAX_NOTE)


def name_winners(game: Game, seats: Collection[int]) -> None:
    """Set the winners of a game known only by its totals, where the lowest need not have won."""
    with editing(game) as table:
        totals = next((event for event in table.events if isinstance(event, Totals)), None)
        if totals is None:
            raise refuse("winner_from_hands")
        if not set(seats) <= table.players.keys():
            raise refuse("winner_not_seated")
        if set(seats) != set(table.state.winners):
            [row] = [row for row in game.changes if row.position == totals.id]
            row.details = dump_details(replace(totals, seats=tuple(sorted(set(seats)))))
            replay_and_store(game)


def mark_changed(game: Game) -> None:
    """Make the game's phones and the family's history load it again."""
    game.revision += 1
    game.family.history_changed()


def _set_text(game: Game, field: str, text: str, limit: int) -> None:
    with writing(game.family):
        # What an import brought may be longer than what can be typed here.
        if text.replace("\r\n", "\n") != getattr(game, field):
            setattr(game, field, clean_text(field, text, limit, lines=field == "note"))
            game.revision += 1
