"""What can happen in a game. A game is its seats and a list of these, in order."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from .hands import Result
from .ruleset import Rules


@dataclass(frozen=True)
class HandEvent:
    """A hand that was played, with each seat's result. `id` tells it from the game's other events."""

    id: int
    results: Mapping[int, Result]
    tiebreak: bool = False


class ChangeKind(StrEnum):
    """What can happen between hands. The comments say which fields of `ChangeEvent` each one uses."""

    JOIN = "join"  # `seat` sits down, or comes back, with `completed` and `points`, after seat `other`
    SIT_OUT = "sit_out"  # `seat` misses the next hand and takes `points` for it
    LEAVE = "leave"  # `seat` leaves
    TAKE_OVER = "take_over"  # `seat` carries on from where `other` stands
    RESEAT = "reseat"  # `seats` is the new order
    DEALER = "dealer"  # `seat` deals next
    RULES = "rules"  # the whole game is played with the `given` options of `rules`
    SHARE = "share"  # the tied `seats` share the win
    END = "end"  # ranked as it stands
    ABANDON = "abandon"
    TOTALS = "totals"  # known only by `totals` and perhaps `phases`, in seat order, and its winners, `seats`
    HEAD_START = "head_start"  # `seat` begins the game with `completed` and `points`
    ADJUST = "adjust"  # `seat` gets `points` for `note`: a penalty, or a bonus if they are negative


SEAT_CHANGES = (
    *(ChangeKind.JOIN, ChangeKind.SIT_OUT, ChangeKind.LEAVE),
    *(ChangeKind.TAKE_OVER, ChangeKind.RESEAT, ChangeKind.DEALER),
)


@dataclass(frozen=True)
class ChangeEvent:
    """Something that happened between hands, such as a player joining or the game being ended."""

    kind: ChangeKind
    id: int = 0
    seat: int | None = None
    other: int | None = None
    seats: tuple[int, ...] = ()
    completed: tuple[int, ...] = ()
    points: int = 0
    totals: tuple[int, ...] = ()
    rules: Rules | None = None
    #: What the table chose: `completed`, `points`, or options of `rules`. The replay works out the rest.
    #: With None all of it counts.
    given: tuple[str, ...] | None = None
    #: In ten hands, what the hands cost for which the seat stood empty. None: the highest score of each.
    missed: int | None = None
    #: How many undone hands have to be saved again before this takes effect.
    waits: int = 0
    note: str = ""
    #: How many phases each seat completed.
    phases: tuple[int, ...] = ()
    #: A bonus or penalty that was given when the game had ended, or was in its tie-break.
    after_end: bool = False

    def gives(self, name: str) -> bool:
        """Return whether the table chose this value, rather than leaving it to the replay."""
        return self.given is None or name in self.given


Event = HandEvent | ChangeEvent
