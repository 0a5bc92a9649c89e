"""What can be said about a game besides its hands: when, where, and a note.

Lists and statistics sort by that time, and every export format carries it.
"""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sqlalchemy import select

from ..models import Game, db, now
from ..rules.events import Totals
from ..rules.problems import N_, quote, refuse
from ..storage.transactions import writing
from .loading import editing, replay_and_store
from .names import clean_text

MAX_PLACE = 100
MAX_NOTE = 2000
FIRST_YEAR = 1900
#: When a game counts as played if only its date is known.
MIDDAY = time(12)


def today(zone: tzinfo) -> date:
    return now().astimezone(zone).date()


class StartTimes:
    """Hands out start times that none of the family's games has, those in the bin included."""

    def __init__(self, family_id: str) -> None:
        query = select(Game.started_at, Game.zoneless).where(Game.family_id == family_id)
        self._began, self._taken = now(), set[datetime]()
        self._last_of_day = dict[date, datetime]()
        #: Where the search from each start ended, so that thousands of equal ones stay quick.
        self._reached = dict[datetime, datetime]()
        for start, zoneless in db.session.execute(query):
            self._take(start, zoneless)

    def at(self, wanted: datetime, *, zoneless: bool) -> datetime:
        """Take this time or, if a game has it, the next free one."""
        start = self._reached.get(wanted, wanted)
        while start in self._taken:
            # BG Stats keeps whole seconds. They are safe only where it is known when the date changes.
            second = start + timedelta(seconds=1)
            start = second if zoneless and second.date() == start.date() else start + timedelta.resolution
        self._reached[wanted] = start
        self._take(start, zoneless)
        return start

    def on(self, day: date, zone: tzinfo) -> tuple[datetime, bool]:
        """Take a time for a game known only by its date, and return it with whether it is zoneless.

        That is midday, or after the games entered for that date before. On the user's today it is the
        present, so that the game comes after those played so far and before those to come.
        """
        if day == today(zone):
            return self.at(self._began, zoneless=False), False
        first = datetime.combine(day, MIDDAY, UTC)
        return self.at(max(first, self._last_of_day.get(day, first)), zoneless=True), True

    def _take(self, start: datetime, zoneless: bool) -> None:
        self._taken.add(start)
        if zoneless:
            self._last_of_day[start.date()] = max(start, self._last_of_day.get(start.date(), start))


def read_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise refuse(
            "game_date_unreadable",
            N_("“%(text)s” is not a date. Write it as year-month-day, such as 2024-12-31."),
            text=quote(text),
        ) from None


def set_day(game: Game, day: date, zone: tzinfo) -> None:
    """Move the game to this day in this zone. Its time of day stays, and so an evening's order."""
    with writing(game.family):
        latest, zone = today(zone), UTC if game.zoneless else zone
        local = game.started_at.astimezone(zone)
        if day == local.date():
            return
        if not date(FIRST_YEAR, 1, 1) <= day <= latest:
            raise refuse(
                "game_date_out_of_range",
                N_("The date must be between the year %(year)s and today."),
                year=FIRST_YEAR,
            )
        moved = datetime.combine(day, local.time(), zone).astimezone(UTC)
        # In Greenland, the hour that the clocks skip is a day's last.
        if moved.astimezone(zone).date() > day:
            moved -= timedelta(hours=1)
        game.started_at = StartTimes(game.family_id).at(moved, zoneless=game.zoneless)
        game.undated = False
        mark_changed(game)


def set_place(game: Game, place: str) -> None:
    _set_text(game, "place", place, MAX_PLACE)


def set_note(game: Game, note: str) -> None:
    _set_text(game, "note", note, MAX_NOTE)


def name_winners(game: Game, seats: Collection[int]) -> None:
    """Set the winners of a game known only by its totals, where the lowest need not have won."""
    with editing(game) as loaded:
        totals = next((event for event in loaded.events if isinstance(event, Totals)), None)
        if totals is None:
            raise refuse(
                "winner_from_hands",
                N_("This game's winner follows from its hands. Correct a hand to change it."),
            )
        if not set(seats) <= loaded.players.keys():
            raise refuse("winner_not_seated", N_("Only someone who played in this game can be its winner."))
        if set(seats) != set(loaded.state.winners):
            [row] = [row for row in game.changes if row.position == totals.id]
            row.event = replace(totals, seats=tuple(sorted(set(seats))))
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
