"""Keeps a family's games in order by giving each a start time of its own.

Lists and statistics sort by that time, and every export format carries it.
"""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sqlalchemy import select

from ..models import Game, db, now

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
