"""A game on its way in from a file: what will be stored, with names in place of ids."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from ...games.cups import CupRecord
from ...games.names import name_key
from ...models import Json
from ...rules.events import Event, Totals
from ...rules.replay import replay_game
from ...rules.ruleset import Rules
from ...rules.state import GameState
from .locations import Location


class PartialDateText(NamedTuple):
    """What the file has in place of a whole date."""

    text: str
    at: Location


class SourceCell(NamedTuple):
    """The cell of a score sheet that a number came from."""

    #: The one of the `Choices` that changes it, such as `cell.B7`.
    key: str
    #: Its number before any correction; with running totals, the total. None if it is blank or unreadable.
    written: int | None


@dataclass
class IncomingGame:
    """A game as a file has it.

    `cell_of(hand, seat)` returns the `SourceCell` of that seat's points in the hand whose `PlayedHand.number`
    is `hand`. In a game known only by its totals, `hand` is 0. It returns None if the file is no score sheet.
    Where a question has the same key, the question says what the answer means.
    """

    #: By seat number.
    names: list[str]
    rules: Rules
    #: Their ids are their positions, and the `undone` ones are among them.
    events: list[Event]
    at: Location
    #: None if the file does not say. Without a zone, it is what a clock on the wall showed.
    started_at: datetime | None = None
    place: str = ""
    note: str = ""
    dealer: int = 0
    uuid: str | None = None
    fingerprint: str | None = None
    #: Where the reader has replayed the game already.
    state: GameState | None = None
    #: What the file itself says that each seat ended on, to check against.
    totals: Mapping[int, int] = field(default_factory=dict)
    rough_date: PartialDateText | None = None

    # Only our own exports know the rest.
    late: frozenset[int] = frozenset()
    undone: frozenset[int] = frozenset()
    ended_at: datetime | None = None
    deleted_at: datetime | None = None
    #: The uuid of the game that began the series.
    rematch_of: str | None = None
    round: int = 1
    skipped: Sequence[int] = ()
    draft: Mapping[int, Json] = field(default_factory=dict)
    log: Sequence[Json] = ()
    #: As `Game.marks`. Spreadsheets and the exports of version 1.0 have none.
    marks: tuple[str, ...] = ()
    #: It is stored somewhere else just like this: it comes from an export, and the import alters nothing.
    stored_elsewhere: bool = False
    cup: CupRecord | None = None
    #: As `Game.undated`.
    undated: bool = False

    # Only score sheets know this.
    cell_of: Callable[[int, int], SourceCell | None] = field(default=lambda hand, seat: None, compare=False)

    def replay(self) -> GameState:
        first_seats = [seat for seat in range(len(self.names)) if seat not in self.late]
        live = [event for event in self.events if event.id not in self.undone]
        return replay_game(self.rules, first_seats, self.dealer, live)


def totals_only_events(
    totals: Sequence[int], winners: Sequence[int], phases: Sequence[int] = ()
) -> list[Event]:
    """Return the events of a game without hands. `phases` has how many each seat completed, if known."""
    return [Totals(id=1, seats=(*winners,), totals=(*totals,), phases=(*phases,))]


def fingerprint(names: Sequence[str], rows: Sequence[Sequence[int | None]], day: datetime | None) -> str:
    """Return a digest of the game that ignores the order of its columns, and of day and month."""
    columns = sorted((name_key(name), [row[seat] or 0 for row in rows]) for seat, name in enumerate(names))
    when = day and (day.year, sorted((day.month, day.day)))
    return sha256(json.dumps([columns, when]).encode()).hexdigest()[:32]
